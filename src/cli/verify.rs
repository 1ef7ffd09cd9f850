//! `verify`: referees stored games again.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;

use super::{Gate, console};
use crate::error::{Error, Result};
use crate::referee::verify;
use crate::store::{games_files, read_games};
use crate::text::{counted, one_line};

/// Referee stored games again, and name any whose moves, times or result do not hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge verify results")]
pub struct Args {
    /// Folders that --out wrote, games.jsonl files, or saved output of `match --json`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Findings {
    passed: bool,
    games: u64,
    failures: Vec<Failure>,
}

#[derive(Serialize)]
struct Failure {
    path: String,
    line: u64,
    /// `None` for a line that is not a record at all.
    id: Option<u64>,
    detail: String,
}

pub fn run(args: Args) -> Result<Gate> {
    let mut findings = Findings::default();
    let (mut wrong, mut damaged) = (0u64, 0u64);
    for path in games_files(&args.paths)? {
        let mut seen = HashSet::new();
        read_games(&path, |entry| {
            let (id, detail) = match entry.game {
                Err(damage) => {
                    damaged += 1;
                    (None, damage.to_string())
                }
                Ok(record) => {
                    findings.games += 1;
                    let is_new = seen.insert((record.id, record.seed.value()));
                    let verdict =
                        if is_new { verify(&record) } else { Err("it is stored twice".into()) };
                    let Err(detail) = verdict else { return Ok(()) };
                    wrong += 1;
                    (Some(record.id), detail)
                }
            };
            let failure =
                Failure { path: path.display().to_string(), line: entry.line, id, detail };
            if args.json {
                findings.failures.push(failure);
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
    if findings.games + damaged == 0 {
        return Err(Error::Input(
            "there are no games to verify there. Store some with `match --out DIR`".into(),
        ));
    }
    findings.passed = wrong + damaged == 0;
    if args.json {
        console::print_json(&findings)?;
    } else if wrong > 0 {
        console::print(&format!(
            "{} checked: {wrong} did not hold. Play those again, or restore the file.\n",
            counted(findings.games, "game")
        ))?;
    } else if findings.games > 0 {
        console::print(&format!(
            "{} checked: every move, time and result holds.\n",
            counted(findings.games, "game")
        ))?;
    }
    if damaged > 0 {
        return Err(Error::Input(format!(
            "{} could not be read; each is named with the results",
            counted(damaged, "line")
        )));
    }
    Ok(Gate::passed_if(findings.passed))
}
