//! `verify`: referees stored games again, and checks proofs.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::caller::Caller;
use crate::error::{Blame, Result};
use crate::proof::{self, Flaw, Proved};
use crate::referee::verify;
use crate::store::files::start_of;
use crate::store::{expand_gradings, games_files, read_games};
use crate::text::{decoded, decoder, grouped, one_line};

#[derive(Default, Serialize)]
pub struct Summary {
    pub passed: bool,
    pub games: u64,
    /// How many games are an earlier one again, under another id or in another file.
    repeats: u64,
    /// How many games failed verification.
    #[serde(skip)]
    pub wrong: u64,
    /// How many lines are not records at all.
    #[serde(skip)]
    pub damaged: u64,
}

pub enum Event {
    ProofHolds(CheckedProof),
    ProofFails(Failure),
    GameFails(Failure),
}

#[derive(Serialize)]
pub struct CheckedProof {
    pub path: String,
    #[serde(flatten)]
    pub proved: Proved,
}

#[derive(Serialize)]
pub struct Failure {
    pub path: String,
    pub line: u64,
    /// It is `None` unless the line is a game's record.
    pub id: Option<u64>,
    pub detail: String,
}

pub fn run(
    paths: &[PathBuf],
    caller: Caller,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<Summary> {
    let is_proof = |path: &Path| proof::is_proof(decoded(&start_of(path, 200)).as_bytes());
    let (proofs, games): (Vec<_>, Vec<_>) =
        games_files(&expand_gradings(paths))?.into_iter().partition(|it| is_proof(it));
    let (mut summary, mut proofs_hold, mut in_any_file) =
        (Summary::default(), true, HashSet::new());
    for path in &proofs {
        let event = check_proof(path)?;
        proofs_hold &= matches!(event, Event::ProofHolds(_));
        listen(event)?;
    }
    for path in games {
        let mut in_this_file = HashSet::new();
        read_games(&path, |entry| {
            let (id, detail) = match entry.game {
                Err(damage) => {
                    summary.damaged += 1;
                    (None, damage.to_string())
                }
                Ok(record) => {
                    summary.games += 1;
                    let is_new = in_this_file.insert(record.setup() ^ record.id);
                    summary.repeats +=
                        u64::from(!in_any_file.insert(record.fingerprint()) && is_new);
                    let verdict =
                        if is_new { verify(&record) } else { Err("it is stored twice".into()) };
                    let Err(detail) = verdict else { return Ok(()) };
                    summary.wrong += 1;
                    (Some(record.id), detail)
                }
            };
            let path = path.display().to_string();
            listen(Event::GameFails(Failure { path, line: entry.line, id, detail }))
        })?;
    }
    if summary.games + summary.damaged == 0 && proofs.is_empty() {
        refuse!("there are no games to verify there. Store some with `match --out DIR`");
    }
    if summary.repeats > 0 {
        caller.note(format!(
            "{} of these repeat an earlier game, with the same bots, rules, seed and moves. A match may be stored twice: play with another --seed for new games",
            grouped(summary.repeats)
        ));
    }
    Ok(Summary { passed: summary.wrong + summary.damaged == 0 && proofs_hold, ..summary })
}

fn check_proof(path: &Path) -> Result<Event> {
    let file = File::open(path).or_input(|| format!("cannot read {}", path.display()))?;
    let path = path.display().to_string();
    match proof::check(BufReader::with_capacity(1 << 16, decoder(file))) {
        Ok(proved) => Ok(Event::ProofHolds(CheckedProof { path, proved })),
        Err((line, Flaw::Wrong(detail))) => {
            Ok(Event::ProofFails(Failure { path, line, id: None, detail }))
        }
        Err((line, Flaw::Refused(why))) => {
            Err(input_error!("{path} line {line}: {}", one_line(&why, 300)))
        }
    }
}
