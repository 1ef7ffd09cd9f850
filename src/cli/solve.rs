//! `solve`: who wins a position, how and why.

use std::io::{BufRead, BufReader, Read};
use std::sync::RwLock;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde::Serialize;

use super::values::{cap, memory, seconds};
use super::{Exit, console};
use crate::error::{Blame, Error, Result};
use crate::game::{Position, parse_line, parse_numbers};
use crate::report::solution::solution;
use crate::rules::{Bytes, CAPS};
use crate::solver::{Analysis, Resources, Solver, Wanted};
use crate::text::{counted, decoder, grouped};

const LONGEST_LINE: Bytes = Bytes(1 << 20);

/// Say who wins a position, how and why
#[derive(clap::Args)]
#[command(after_help = "\
P means that the player to move loses, and N that they win.

Examples:
  sylver-judge solve 4 5 --explain
  sylver-judge solve 16,23,36 --threads 2
  sylver-judge solve 6 9 --max-move 100 --all
  sylver-judge solve --batch < positions.txt")]
pub struct Args {
    /// The moves so far: 4 5, 4,5, "{4, 5}" or "[4,5]"; "{}" is the empty position
    #[arg(required_unless_present = "batch", value_name = "N", allow_negative_numbers = true)]
    position: Vec<String>,
    /// Read a position a line from stdin, and write a JSON line for each, keeping what is learnt
    #[arg(long, conflicts_with = "position")]
    batch: bool,
    #[command(flatten)]
    flags: SolveFlags,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(clap::Parser)]
pub struct SolveFlags {
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Lay out the cliques, and for a P-position the reply to each move
    #[arg(long)]
    explain: bool,
    /// Solve the game in which no move may exceed N [default: no cap]
    #[arg(long, value_name = "N", value_parser = cap)]
    max_move: Option<u32>,
    /// Answer "unknown" after this long on one position
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0, value_parser = seconds)]
    time: f64,
    /// The most that the search's tables may take
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = memory)]
    memory: Bytes,
    /// Threads to search with
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

/// Answers for the moves so far, or says why they are no position.
pub type Solve<'a> = dyn FnMut(&[u32], &SolveFlags) -> Result<Analysis, String> + 'a;

/// All the questions of `work` go to one solver, each with a deadline of its own.
pub fn with_solver<T>(bar: &ProgressBar, work: impl FnOnce(&mut Solve) -> T) -> T {
    const SOUND: &str = "nothing that holds the lock can panic";
    let deadline = RwLock::new(Instant::now());
    let may_go_on = |states| {
        bar.set_position(states);
        Instant::now() < *deadline.read().expect(SOUND)
    };
    let mut solver = Solver::default();
    work(&mut |numbers, flags| {
        let position = position_after(numbers, flags.max_move)?;
        *deadline.write().expect(SOUND) = Instant::now() + Duration::from_secs_f64(flags.time);
        let (bytes, threads) = (flags.memory.0 as usize, flags.threads.into());
        solver.set_resources(Resources { bytes, threads, may_go_on: &may_go_on });
        solver.set_cap(flags.max_move);
        let wanted = Wanted { all_moves: flags.all, explanation: flags.explain };
        Ok(solver.analyse(&position, wanted, u64::MAX))
    })
}

pub fn no_position(cause: String) -> String {
    format!("that is no position: {cause}")
}

pub fn run(args: Args) -> Result<Exit> {
    if args.batch {
        return with_solver(&ProgressBar::hidden(), |solve| batch(solve, &args.flags));
    }
    let bar = console::spinner(&format!("of at most {}s:", args.flags.time), "positions looked at");
    let analysis = parse_numbers(&args.position.join(" "))
        .and_then(|numbers| with_solver(&bar, |solve| solve(&numbers, &args.flags)));
    bar.finish_and_clear();
    let analysis = analysis.map_err(|cause| Error::Input(no_position(cause)))?;
    if args.json {
        console::print_json(&analysis)?;
    } else {
        console::print(&solution(&analysis, args.flags.all))?;
    }
    Ok(Exit::Success)
}

#[derive(Serialize)]
struct BatchLine {
    line: u64,
    #[serde(flatten)]
    analysis: Option<Analysis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

fn batch(solve: &mut Solve, flags: &SolveFlags) -> Result<Exit> {
    let unreadable = || "cannot read stdin".to_owned();
    let mut stdin = std::io::stdin().lock();
    // The decoder waits for three bytes, and a first question may have only two.
    let is_marked = stdin.fill_buf().or_input(unreadable)?.first().is_some_and(|b| !b.is_ascii());
    let mut input: Box<dyn BufRead> =
        if is_marked { Box::new(BufReader::new(decoder(stdin))) } else { Box::new(stdin) };
    let (mut line, mut bad, mut bytes) = (0, 0, Vec::new());
    while (&mut input).take(LONGEST_LINE.0).read_until(b'\n', &mut bytes).or_input(unreadable)? > 0
    {
        let positions = if bytes.len() as u64 == LONGEST_LINE.0 && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').or_input(unreadable)?;
            vec![Some(Err(format!("the line is longer than the limit of {LONGEST_LINE}")))]
        } else {
            String::from_utf8_lossy(bytes.trim_ascii_end()).split('\r').map(parse_line).collect()
        };
        bytes.clear();
        for numbers in positions {
            line += 1;
            let Some(numbers) = numbers else { continue };
            let (analysis, error) = match numbers.and_then(|numbers| solve(&numbers, flags)) {
                Ok(analysis) => (Some(analysis), None),
                Err(cause) => (None, Some(no_position(cause))),
            };
            bad += u64::from(error.is_some());
            if !console::offer_json(&BatchLine { line, analysis, error })? {
                return Ok(Exit::Success);
            }
        }
    }
    if bad > 0 {
        return Err(Error::Input(format!(
            "{} held no position, and the rest were solved. Each has an \"error\" in the output",
            counted(bad, "line")
        )));
    }
    Ok(Exit::Success)
}

fn position_after(numbers: &[u32], cap: Option<u32>) -> Result<Position, String> {
    let largest = cap.unwrap_or(*CAPS.end());
    if numbers.contains(&1) {
        return Err("naming 1 ends the game. Leave it out".into());
    }
    if let Some(number) = numbers.iter().find(|&&number| number > largest) {
        return Err(format!(
            "{number} is over the limit of {}. Use smaller numbers",
            grouped(largest)
        ));
    }
    if !Position::is_quick_to_make(numbers) {
        return Err(format!(
            "its smallest number times their count is over the limit of {}. Use fewer",
            grouped(Position::MOST_WORK)
        ));
    }
    Ok(Position::new(numbers))
}
