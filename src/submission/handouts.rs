//! The code that the judge or the teacher hands out, which is nobody's work.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::outline::Outline;

pub static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample_bots");
const STARTER: &str = include_str!("../kits/starter/bot.py");
pub const HANDOUTS_BOT: &str = include_str!("../kits/handout/starter.py");
pub const TRY_BOT: &str = include_str!("../kits/handout/try_bot.py");
const STARTERS_README: &str = include_str!("../kits/starter/README.md");

/// The library that every bot may import. A student may paste parts of it into their own file.
pub const LIBRARY: &str = include_str!("../../harness/numericalSemigroupLite.py");

/// Gives the handout's starter, for a page that offers it alone. It imports nothing, so every rubric
/// allows it. Its own first line speaks of the handout's other files.
pub fn lone_starter() -> String {
    let code = HANDOUTS_BOT.split_once('\n').map_or(HANDOUTS_BOT, |(_, code)| code);
    format!("\"\"\"My Sylver Coinage bot.\"\"\"\n{code}")
}

/// Gives the name of each sample bot, without `.py`, and its code.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    SAMPLES
        .files()
        .filter_map(|file| file.path().to_str()?.strip_suffix(".py").zip(file.contents_utf8()))
}

/// Gives the code of each starter that `new` writes.
pub fn starters() -> impl Iterator<Item = &'static str> {
    [STARTER, HANDOUTS_BOT, TRY_BOT].into_iter()
}

pub fn all() -> impl Iterator<Item = &'static str> {
    samples().map(|(_, source)| source).chain(starters())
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

/// The code that the teacher handed out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Starters(BTreeSet<Outline>);

impl Starters {
    pub fn add(&mut self, source: &str) {
        self.0.insert(Outline::of(source));
    }
}

/// Gives the code of the teacher's starters, and of the judge's own starter and samples.
pub(super) fn outlines(starters: Option<&Starters>) -> impl Iterator<Item = &Outline> {
    static OURS: LazyLock<Vec<Outline>> = LazyLock::new(|| all().map(Outline::of).collect());
    starters.into_iter().flat_map(|starters| &starters.0).chain(&*OURS)
}
