//! Whether two submissions are the same program, whatever their names, comments and layout.

use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::lexer::bare_code;
use super::{Bundle, names};
use crate::text::decoded;

impl Bundle {
    /// Gives a hash that ignores the files' names, reports, comments, spaces and empty lines.
    pub fn program_hash(&self) -> io::Result<String> {
        let mut hashes = Vec::new();
        for name in self.files.file_names() {
            let is_entry = name.starts_with(Path::new(&self.entry));
            let bytes = self.files.bytes_of(name)?;
            let bytes = match is_entry || names::is_script(name) {
                true => bare_code(&decoded(&bytes)).into_bytes(),
                false if names::is_writing(name) => continue,
                false => bytes,
            };
            if !bytes.is_empty() {
                hashes.push(format!("{is_entry} {}", hex::encode(Sha256::digest(bytes))));
            }
        }
        hashes.sort();
        Ok(hex::encode(Sha256::digest(hashes.concat())))
    }
}
