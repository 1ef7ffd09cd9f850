//! `solve`: who wins a position, how and why.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde::Serialize;

use super::values::{cap, memory, seconds};
use super::{Exit, console};
use crate::error::{Blame, Error, Result, write_failure};
use crate::game::{Position, parse_line, parse_numbers};
use crate::report::solution::solution;
use crate::rules::{Bytes, CAPS};
use crate::solver::{Analysis, Resources, Solver, Unproved, Wanted};
use crate::store::files::nameless_draft_for;
use crate::store::outputs::check_reports;
use crate::text::{counted, decoder, grouped};

const LONGEST_LINE: Bytes = Bytes(1 << 20);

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
    /// Read a position a line from stdin, and write a JSON line for each, keeping what is learnt
    #[arg(long, conflicts_with = "position")]
    batch: bool,
    #[command(flatten)]
    flags: SolveFlags,
    /// Write a proof of the outcome, which `verify FILE` checks. --time does not bound the writing
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    proof: Option<PathBuf>,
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

/// One solver for many questions, each with a deadline of its own.
pub struct Session<'a> {
    solver: Solver<'a>,
    deadline: &'a RwLock<Option<Instant>>,
    may_go_on: &'a (dyn Fn(u64) -> bool + Sync),
}

const SOUND: &str = "nothing that holds the lock can panic";

pub fn with_solver<T>(bar: &ProgressBar, work: impl FnOnce(&mut Session) -> T) -> T {
    let deadline = RwLock::new(None);
    let may_go_on = |states| {
        bar.set_position(states);
        deadline.read().expect(SOUND).is_none_or(|deadline| Instant::now() < deadline)
    };
    work(&mut Session { solver: Solver::default(), deadline: &deadline, may_go_on: &may_go_on })
}

impl Session<'_> {
    /// Answers for the moves so far, or says why they are no position.
    pub fn solve(&mut self, numbers: &[u32], flags: &SolveFlags) -> Result<Analysis, String> {
        let position = position_after(numbers, flags.max_move)?;
        self.allow(Some(Duration::from_secs_f64(flags.time)), flags.memory, flags.threads);
        self.solver.set_cap(flags.max_move);
        let wanted = Wanted { all_moves: flags.all, explanation: flags.explain };
        Ok(self.solver.analyse(&position, wanted, u64::MAX))
    }

    fn allow(&mut self, time: Option<Duration>, memory: Bytes, threads: u16) {
        *self.deadline.write().expect(SOUND) = time.map(|time| Instant::now() + time);
        let (bytes, threads, may_go_on) = (memory.0 as usize, threads.into(), self.may_go_on);
        self.solver.set_resources(Resources { bytes, threads, may_go_on });
    }

    /// An earlier file stays as it was unless the whole proof can be made.
    fn prove(&mut self, analysis: &Analysis, path: &Path, memory: Bytes) -> Result<()> {
        self.allow(None, memory, 1);
        let unwritten = |cause| write_failure(path, &cause);
        let mut draft = BufWriter::new(nameless_draft_for(path).map_err(unwritten)?);
        self.solver.prove(analysis, &mut draft).map_err(|why| {
            let why = match why {
                Unproved::Unwritten(cause) => return unwritten(cause),
                Unproved::Unknown => "the outcome is not known",
                Unproved::TooWide => "a proof needs a smallest number of at most 512",
                Unproved::TooLong => "a step of it would be longer than the limit of 64M",
                Unproved::OutOfMemory => "its replies could not all be found again. Raise --memory",
            };
            Error::Judge(format!("no proof was written, since {why}"))
        })?;
        let mut draft = draft.into_inner().map_err(|failure| unwritten(failure.into_error()))?;
        let copied = draft.rewind().and_then(|()| io::copy(&mut draft, &mut File::create(path)?));
        copied.map(drop).map_err(unwritten)
    }
}

pub fn no_position(cause: String) -> String {
    format!("that is no position: {cause}")
}

pub fn run(args: Args) -> Result<Exit> {
    if args.batch {
        return with_solver(&ProgressBar::hidden(), |session| batch(session, &args.flags));
    }
    check_reports(args.proof.iter(), &[])?;
    let bar = console::spinner(&format!("of at most {}s:", args.flags.time), "positions looked at");
    with_solver(&bar, |session| {
        let analysis = parse_numbers(&args.position.join(" "))
            .and_then(|numbers| session.solve(&numbers, &args.flags))
            .map_err(|cause| Error::Input(no_position(cause)))?;
        bar.suspend(|| match args.json {
            true => console::print_json(&analysis),
            false => console::print(&solution(&analysis, args.flags.all)),
        })?;
        args.proof.iter().try_for_each(|path| session.prove(&analysis, path, args.flags.memory))
    })
    .inspect_err(|_| bar.finish_and_clear())?;
    bar.finish_and_clear();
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

fn batch(session: &mut Session, flags: &SolveFlags) -> Result<Exit> {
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
            let (analysis, error) = match numbers.and_then(|numbers| session.solve(&numbers, flags))
            {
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
