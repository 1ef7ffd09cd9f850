//! `verify`: referees stored games again, and checks proofs.

use std::path::PathBuf;

use serde::Serialize;

use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::report::verify::{conclusion, finding};
use crate::text::counted;
use crate::verify::{self, CheckedProof, Event, Failure, Summary};

/// Check that saved games follow the rules, or that a proof is correct
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge verify results")]
pub struct Args {
    /// Folders that --out wrote, games.jsonl files, saved output of `match --json`, or what `solve --proof` wrote
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    failures: Vec<Failure>,
    proofs: Vec<CheckedProof>,
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let (mut failures, mut proofs) = (Vec::new(), Vec::new());
    let summary = &verify::run(&args.paths, caller, |event| {
        match event {
            _ if !args.json => console::print(&finding(&event))?,
            Event::ProofHolds(proof) => proofs.push(proof),
            Event::ProofFails(failure) | Event::GameFails(failure) => failures.push(failure),
        }
        Ok(())
    })?;
    console::show(args.json, &Document { summary, failures, proofs }, || conclusion(summary))?;
    if summary.damaged > 0 {
        let lines = counted(summary.damaged, "line");
        refuse!("{lines} could not be read; each is named with the results");
    }
    Ok(Exit::gated_on(summary.passed))
}
