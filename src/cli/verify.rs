//! `verify`: referees stored games again, and checks proofs.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Exit, console};
use crate::error::{Blame, Error, Result};
use crate::proof::{self, Flaw};
use crate::referee::Audit;
use crate::report::proof::ProofReport;
use crate::store::{games_files, read_games};
use crate::text::{counted, decoder, grouped, one_line};

/// Referee stored games again, and name any whose moves, times or result do not hold; or check a proof
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge verify results")]
pub struct Args {
    /// Folders that --out wrote, games.jsonl files, saved output of `match --json`, or what `solve --proof` wrote
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    passed: bool,
    games: u64,
    failures: Vec<Failure>,
    /// How many games are an earlier one again, under another id or in another file.
    repeats: u64,
    /// Those that hold.
    proofs: Vec<ProofReport>,
}

#[derive(Serialize)]
struct Failure {
    path: String,
    line: u64,
    /// `None` for a line that is not a record at all.
    id: Option<u64>,
    detail: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut summary = Summary::default();
    let (mut wrong, mut damaged) = (0u64, 0u64);
    let mut audit = Audit::default();
    let (proofs, games): (Vec<_>, Vec<_>) =
        games_files(&args.paths)?.into_iter().partition(|it| is_proof(it));
    proofs.iter().try_for_each(|path| check_proof(path, &mut summary, args.json))?;
    for path in games {
        audit.begin_file();
        read_games(&path, |entry| {
            let (id, detail) = match entry.game {
                Err(damage) => {
                    damaged += 1;
                    (None, damage.to_string())
                }
                Ok(record) => {
                    summary.games += 1;
                    let Err(detail) = audit.check(&record) else { return Ok(()) };
                    wrong += 1;
                    (Some(record.id), detail)
                }
            };
            let failure =
                Failure { path: path.display().to_string(), line: entry.line, id, detail };
            if args.json {
                summary.failures.push(failure);
                return Ok(());
            }
            let game = id.map(|id| format!(", game {id}")).unwrap_or_default();
            console::print(&format!(
                "{} line {}{game}: {}\n",
                one_line(&failure.path, 500),
                failure.line,
                failure.detail
            ))
        })?;
    }
    summary.repeats = audit.repeats;
    if summary.games + damaged == 0 && proofs.is_empty() {
        return Err(Error::Input(
            "there are no games to verify there. Store some with `match --out DIR`".into(),
        ));
    }
    if summary.repeats > 0 {
        console::note(&format!(
            "note: {} of these repeat an earlier game, with the same bots, rules, seed and moves. A match may be stored twice: play with another --seed for new games",
            grouped(summary.repeats)
        ));
    }
    summary.passed = wrong + damaged == 0 && summary.proofs.len() == proofs.len();
    if args.json {
        console::print_json(&summary)?;
    } else if wrong > 0 {
        console::print(&format!(
            "{} checked: {wrong} did not hold. Play those again, or restore the file.\n",
            counted(summary.games, "game")
        ))?;
    } else if summary.games > 0 {
        console::print(&format!(
            "{} checked: every move, time and result holds.\n",
            counted(summary.games, "game")
        ))?;
    }
    if damaged > 0 {
        return Err(Error::Input(format!(
            "{} could not be read; each is named with the results",
            counted(damaged, "line")
        )));
    }
    Ok(Exit::gated_on(summary.passed))
}

/// A pipe can be read only once, and is taken for games.
fn is_proof(path: &Path) -> bool {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| decoder(file).take(100).read_to_end(&mut start));
    }
    proof::is_proof(&start)
}

fn check_proof(path: &Path, summary: &mut Summary, is_for_json: bool) -> Result<()> {
    let shown = path.display().to_string();
    let file = File::open(path).or_input(|| format!("cannot read {shown}"))?;
    let text = match proof::check(BufReader::with_capacity(1 << 16, decoder(file))) {
        Ok(proved) => {
            let report = ProofReport::new(shown, proved);
            let text = report.text();
            summary.proofs.push(report);
            text
        }
        Err((line, Flaw::Wrong(detail))) => {
            let text = format!(
                "{} line {line}: {detail}.\nThe proof does not hold. Write it again with `solve --proof`.\n",
                one_line(&shown, 500)
            );
            summary.failures.push(Failure { path: shown, line, id: None, detail });
            text
        }
        Err((line, Flaw::Refused(why))) => {
            return Err(Error::Input(format!("{shown} line {line}: {}", one_line(&why, 300))));
        }
    };
    if is_for_json { Ok(()) } else { console::print(&text) }
}
