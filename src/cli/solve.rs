//! `solve`: who wins a position, how and why.

use std::path::PathBuf;
use std::time::Duration;

use super::{Exit, console};
use crate::error::Result;
use crate::report::solution::solution;
use crate::rules::Bytes;
use crate::setup::values::{cap, memory, seconds};
use crate::solver::Wanted;
use crate::solving;

/// Say who wins a position, how and why
#[derive(clap::Args)]
#[command(after_help = "\
P means that the player to move loses, and N that they win.

Examples:
  sylver-judge solve 4 5 --explain
  sylver-judge solve 16,23,36 --threads 2
  sylver-judge solve 8 10 22 --proof 8-10-22.proof
  sylver-judge solve 6 9 --max-move 100 --all
  sylver-judge solve --batch < positions.txt")]
pub struct Args {
    /// The moves so far: 4 5, 4,5, "{4, 5}" or "[4,5]"; "{}" is the empty position
    #[arg(required_unless_present = "batch", value_name = "N", allow_negative_numbers = true)]
    position: Vec<String>,
    /// Read one position from each line of stdin, and write a line of JSON for each
    #[arg(long, conflicts_with = "position")]
    batch: bool,
    #[command(flatten)]
    flags: SolveFlags,
    /// Write a proof of the outcome, which `verify FILE` checks. Writing it may take longer than --time
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    proof: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Parser)]
pub struct SolveFlags {
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Show which moves answer each other; for a lost position, show the winning reply to each move
    #[arg(long)]
    explain: bool,
    /// Solve the game in which no move may exceed N [default: no cap]
    #[arg(long, value_name = "N", value_parser = cap)]
    max_move: Option<u32>,
    /// Answer "unknown" after this long on one position
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0, value_parser = seconds)]
    time: f64,
    /// The most memory that the search may use
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = memory)]
    memory: Bytes,
    /// How many threads to search with
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

impl SolveFlags {
    pub fn resolve(&self) -> solving::Options {
        solving::Options {
            wanted: Wanted { all_moves: self.all, explanation: self.explain },
            max_move: self.max_move,
            time: Duration::from_secs_f64(self.time),
            memory: self.memory,
            threads: self.threads.into(),
        }
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let options = &args.flags.resolve();
    if args.batch {
        solving::run_batch(std::io::stdin().lock(), options, console::offer_json)?;
    } else {
        let progress = |states| console::progress(states, None, "positions looked at");
        let show = |it: &_| console::show(args.json, it, || solution(it, args.flags.all));
        solving::run(&args.position.join(" "), options, args.proof.as_deref(), progress, show)?;
    }
    Ok(Exit::Success)
}
