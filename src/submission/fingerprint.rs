//! A bot's code as hashes that stay the same under other names, comments and layout.
//!
//! Gradings store these, so a change to the hash needs a new `VERSION`.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::lexer::{Token, tokens, with_plain_newlines};

const VERSION: u32 = 1;
/// The tokens in a run. That is about two lines, and so more than an idiom.
const RUN: usize = 12;
/// Some 10,000 lines of code. The rest of a larger bot is not compared.
const MOST_RUNS: usize = 50_000;
const KEYWORDS: &str = "and as assert break class continue def del elif else except False finally for \
    global if in is lambda None nonlocal not or raise return True try while with yield";
/// When called, these tell `min` from `max`. As variables they are names like any other.
const CALLS: &str = "abs all any append choice enumerate extend filter gcd get int len list map max \
    min next pop randint range remove reversed set sort sorted sum tuple zip";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fingerprint {
    version: u32,
    pub files: Vec<String>,
    /// The runs are sorted by hash, and each appears once.
    pub runs: Vec<Run>,
}

/// Its hash, its file's index, and the lines on which it starts and ends.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Run(pub u64, pub u16, pub u32, pub u32);

#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Fixed(&'a str),
    Mark(char),
    Name(&'a str),
}

impl Fingerprint {
    pub fn of(files: impl Iterator<Item = (String, String)>) -> Fingerprint {
        let (mut names, mut runs) = (Vec::new(), BTreeMap::new());
        for (index, (name, source)) in (0..=u16::MAX).zip(files) {
            let source = with_plain_newlines(&source);
            // No run crosses into another function, so their order does not matter.
            for function in parts(&source)
                .chunk_by(|_, (next, _)| !matches!(next, Part::Fixed("def" | "class")))
            {
                // Runs wrap around, so that a change at either end costs as many as one in the middle.
                let ring = [function, &function[..RUN.min(function.len()) - 1]].concat();
                for run in ring.windows(RUN.min(function.len())).take(MOST_RUNS - runs.len()) {
                    let lines = run.iter().map(|&(_, line)| line).minmax();
                    let (first, last) = lines.into_option().unwrap_or_default();
                    let hash = hash_of(run);
                    runs.entry(hash).or_insert(Run(hash, index, first, last));
                }
            }
            names.push(name);
        }
        Fingerprint { version: VERSION, files: names, runs: runs.into_values().collect() }
    }

    pub fn is_current(&self) -> bool {
        self.version == VERSION && self.runs.iter().all(|run| usize::from(run.1) < self.files.len())
    }
}

/// Gives the tokens that count, with their lines. Imports differ with the files' names, strings
/// hold docstrings, and formatters move brackets and commas, so all those are left out.
fn parts(source: &str) -> Vec<(Part<'_>, u32)> {
    let is_one_of = |word: &str, all: &str| all.split(' ').any(|one| one == word);
    let (mut parts, mut line, mut counted) = (Vec::new(), 1, 0);
    let (mut is_import, mut depth) = (false, 0usize);
    for ((start, token), (next_start, next)) in
        tokens(source).chain([(0, Token::Mark('\n'))]).tuple_windows()
    {
        line += source[counted..start].matches('\n').count() as u32;
        counted = start;
        match token {
            Token::Mark('(') => depth += 1,
            Token::Mark(')') => depth = depth.saturating_sub(1),
            Token::Mark('\n' | ';') => is_import &= depth > 0,
            Token::Word("import" | "from") => (is_import, depth) = (true, 0),
            _ if is_import => {}
            Token::Mark(',') | Token::Text(_) => {}
            Token::Mark(mark) => {
                parts.extend((!mark.is_whitespace()).then_some((Part::Mark(mark), line)))
            }
            // Skip the f of an f-string.
            Token::Word(word)
                if matches!(next, Token::Text(_))
                    && start + word.len() == next_start
                    && !is_one_of(word, KEYWORDS) => {}
            Token::Word(word) => {
                // `math.gcd` and a bare `gcd` differ only in how they were imported.
                let is_number = word.starts_with(|c: char| c.is_ascii_digit());
                let last = word.rsplit('.').next().filter(|_| !is_number).unwrap_or(word);
                let is_defined = matches!(parts.last(), Some((Part::Fixed("def"), _)));
                let is_call = next == Token::Mark('(') && !is_defined && is_one_of(last, CALLS);
                let is_fixed = is_number || is_call || is_one_of(word, KEYWORDS);
                parts.push((if is_fixed { Part::Fixed(last) } else { Part::Name(last) }, line));
            }
        }
    }
    parts
}

/// A name is hashed as the place where it first appears in the run.
fn hash_of(run: &[(Part, u32)]) -> u64 {
    let mut hasher = Sha256::new();
    for (part, _) in run {
        match part {
            Part::Fixed(word) => hasher.update(word),
            Part::Mark(mark) => hasher.update(mark.encode_utf8(&mut [0; 4])),
            Part::Name(_) => {
                hasher.update([run.iter().take_while(|(other, _)| other != part).count() as u8])
            }
        }
        hasher.update([0xff]);
    }
    hasher.finalize()[..6].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}
