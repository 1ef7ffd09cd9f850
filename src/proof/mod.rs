//! Certificates of who wins a position, and their checker. docs/proofs.md gives the format.
//!
//! Nothing here comes from the solver: a proof rests on this folder and the named theorems alone.

mod checker;
mod period;
mod sums;
mod theorems;

use std::collections::BTreeSet;
use std::io::{BufRead, Read};

use serde::{Deserialize, Serialize};

use checker::Checker;
pub use checker::{ENDER, Kind, WIDEST, moves_to_answer};
pub use sums::Sums;
pub use theorems::Theorem;

pub const FORMAT: u32 = 1;
pub const LONGEST_LINE: u64 = 64 << 20;

/// The first line of a proof.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub claim: Claim,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub position: Vec<u32>,
    pub outcome: Value,
    /// If there is none, an N-position must be an ender.
    pub winning_move: Option<u32>,
    pub max_move: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    P,
    N,
}

/// Each further line of a proof. It may rely only on the lines before it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// This position is P.
    Lost { position: Vec<u32>, kind: Kind, replies: Vec<u32> },
    /// In this position of even numbers the odd move `number` loses, as all smaller ones do.
    Odd { position: Vec<u32>, number: u32, reply: u32 },
    /// These steps hold at every multiple of `length` higher too.
    Period { start: u32, length: u32, steps: Vec<Step> },
}

#[derive(serde::Serialize)]
pub struct Proved {
    #[serde(flatten)]
    pub claim: Claim,
    pub steps: u64,
    pub theorems: BTreeSet<Theorem>,
}

pub enum Flaw {
    /// It does not prove its claim.
    Wrong(String),
    /// It cannot be checked: it is past a limit, in another format, or unreadable.
    Refused(String),
}

/// Tells a proof by the start of its file. Stored games never have this key.
pub fn is_proof(start: &[u8]) -> bool {
    let start = start[..start.len().min(40)].split(|&byte| byte == b'\n').next();
    String::from_utf8_lossy(start.unwrap_or_default()).contains("\"claim\"")
}

/// A flaw comes with the number of its line.
pub fn check(mut file: impl BufRead) -> Result<Proved, (u64, Flaw)> {
    let (mut line, mut number) = (Vec::new(), 0);
    let mut checker: Option<Checker> = None;
    loop {
        line.clear();
        let read = file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
        match read.map_err(|cause| (number + 1, Flaw::Refused(cause.to_string())))? as u64 {
            0 => break,
            LONGEST_LINE => {
                return Err((
                    number + 1,
                    Flaw::Refused("it is longer than the limit of 64M".into()),
                ));
            }
            _ => number += 1,
        }
        let checked = match &mut checker {
            _ if line.trim_ascii().is_empty() => Ok(()),
            Some(checker) => parse(&line).and_then(|step| checker.add(&step)),
            None => read_claim(&line).and_then(Checker::new).map(|new| checker = Some(new)),
        };
        checked.map_err(|flaw| (number, flaw))?;
    }
    let checker = checker.ok_or_else(|| Flaw::Refused("it is empty".into()));
    checker.and_then(Checker::conclude).map_err(|flaw| (number, flaw))
}

fn read_claim(line: &[u8]) -> Result<Claim, Flaw> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    match parse(line)? {
        Version { format } if format == u64::from(FORMAT) => Ok(parse::<Header>(line)?.claim),
        Version { format } => Err(Flaw::Refused(format!(
            "it is in format {format}, and this version reads format {FORMAT}. Upgrade sylver-judge"
        ))),
    }
}

fn parse<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, Flaw> {
    serde_json::from_slice(line).map_err(|error| match error.is_eof() {
        true => Flaw::Wrong("it is cut short".into()),
        false => Flaw::Refused(format!("it is not a valid line of a proof: {error}")),
    })
}
