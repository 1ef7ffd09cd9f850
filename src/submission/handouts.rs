//! The code that the judge itself hands out, which is nobody's work.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

pub static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample_bots");
const STARTER: &str = include_str!("../kits/starter/bot.py");
const STARTERS_README: &str = include_str!("../kits/starter/README.md");

pub fn all() -> impl Iterator<Item = &'static str> {
    let samples = SAMPLES.files().filter(|file| file.path().extension() == Some("py".as_ref()));
    samples.filter_map(|file| file.contents_utf8()).chain([STARTER])
}

/// Whether a file with this hash is one that the judge hands out. Only its line endings may differ.
pub fn is_exact_copy(sha256: &str) -> bool {
    static HASHES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let texts = all().chain([STARTERS_README]);
        let copies = texts.flat_map(|text| [text.to_owned(), text.replace('\n', "\r\n")]);
        copies.map(|copy| hex::encode(Sha256::digest(copy))).collect()
    });
    HASHES.iter().any(|hash| hash == sha256)
}

pub fn is_untouched(source: &str) -> bool {
    all().any(|handout| handout.split_whitespace().eq(source.split_whitespace()))
}
