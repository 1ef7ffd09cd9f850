//! The code that the judge itself hands out, which is nobody's work.

use include_dir::{Dir, include_dir};

pub static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample_bots");
const STARTER: &str = include_str!("../kits/starter/bot.py");

pub fn all() -> impl Iterator<Item = &'static str> {
    let samples = SAMPLES.files().filter(|file| file.path().extension() == Some("py".as_ref()));
    samples.filter_map(|file| file.contents_utf8()).chain([STARTER])
}

pub fn is_untouched(source: &str) -> bool {
    all().any(|handout| handout.split_whitespace().eq(source.split_whitespace()))
}
