//! Whether two submissions are the same program, whatever their names, comments and layout.

use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::lexer::{Token, tokens, with_plain_newlines};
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

/// Keeps each line's tokens and how deeply it is indented.
fn bare_code(source: &str) -> String {
    let source = with_plain_newlines(source);
    let (mut bare, mut line_start, mut indents) = (String::new(), Some(0), Vec::new());
    for (at, token) in tokens(&source) {
        if token == Token::Mark('\n') {
            line_start = Some(at + 1);
            continue;
        }
        if let Some(indent) = line_start.take().map(|start| at - start) {
            indents.truncate(indents.partition_point(|&outer| outer < indent));
            indents.push(indent);
            bare += &format!("\n{}", indents.len());
        }
        match token {
            Token::Word(word) => bare.extend([" ", word]),
            Token::Text(text) => bare.extend([" \"", text, "\""]),
            Token::Mark(mark) => bare.push(mark),
        }
    }
    bare
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_and_comments_change_nothing_and_code_does() {
        let code = bare_code("if a:\n    b = '#'\n    c(1)\n");
        assert_eq!(code, bare_code("# v2\r\nif a :\r\n\r\n\tb=\"#\" # why\r\n\tc( 1 )"));
        for other in ["if a:\n    b = '#'\nc(1)\n", "if a:\n    b = '# '\n    c(1)\n"] {
            assert_ne!(code, bare_code(other));
        }
    }
}
