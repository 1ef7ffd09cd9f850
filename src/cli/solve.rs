//! `solve`: who wins a position, how and why.

use std::time::{Duration, Instant};

use super::values::{cap, memory, seconds};
use super::{Exit, console};
use crate::error::{Error, Result};
use crate::game::{Position, parse_numbers};
use crate::report::solution::solution;
use crate::rules::{Bytes, CAPS};
use crate::solver::{Resources, Solver, Wanted};
use crate::text::grouped;

/// Say who wins a position, how and why
#[derive(clap::Args)]
#[command(after_help = "\
P means that the player to move loses, and N that they win.

Examples:
  sylver-judge solve 4 5 --explain
  sylver-judge solve 16,23,36 --threads 2
  sylver-judge solve 6 9 --max-move 100 --all")]
pub struct Args {
    /// The moves so far: 4 5, 4,5, "{4, 5}" or "[4,5]"; "{}" is the empty position
    #[arg(required = true, value_name = "N", allow_negative_numbers = true)]
    position: Vec<String>,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Lay out the cliques, and for a P-position the reply to each move
    #[arg(long)]
    explain: bool,
    /// Solve the game in which no move may exceed N [default: no cap]
    #[arg(long, value_name = "N", value_parser = cap)]
    max_move: Option<u32>,
    /// Answer "unknown" after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0, value_parser = seconds)]
    time: f64,
    /// The most that the search's tables may take
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = memory)]
    memory: Bytes,
    /// Threads to search with
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let position = read_position(&args)
        .map_err(|cause| Error::Input(format!("that is no position: {cause}")))?;
    let (started, time) = (Instant::now(), Duration::from_secs_f64(args.time));
    let bar = console::spinner(&format!("of at most {}s:", args.time), "positions looked at");
    let may_go_on = |states| {
        bar.set_position(states);
        started.elapsed() < time
    };
    let mut solver = Solver::new(Resources {
        bytes: args.memory.0 as usize,
        threads: args.threads.into(),
        may_go_on: &may_go_on,
    });
    solver.set_cap(args.max_move);
    let analysis = solver.analyse(
        &position,
        Wanted { all_moves: args.all, explanation: args.explain },
        u64::MAX,
    );
    bar.finish_and_clear();
    if args.json {
        console::print_json(&analysis)?;
    } else {
        console::print(&solution(&analysis, args.all))?;
    }
    Ok(Exit::Success)
}

fn read_position(args: &Args) -> Result<Position, String> {
    let numbers = parse_numbers(&args.position.join(" "))?;
    let largest = args.max_move.unwrap_or(*CAPS.end());
    if numbers.contains(&1) {
        return Err("naming 1 ends the game. Leave it out".into());
    }
    if let Some(number) = numbers.iter().find(|&&number| number > largest) {
        return Err(format!(
            "{number} is over the limit of {}. Use smaller numbers",
            grouped(largest)
        ));
    }
    if !Position::is_quick_to_make(&numbers) {
        return Err(format!(
            "its smallest number times their count is over the limit of {}. Use fewer",
            grouped(Position::MOST_WORK)
        ));
    }
    Ok(Position::new(&numbers))
}
