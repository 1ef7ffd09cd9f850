//! `solve`: runs the solver on typed positions, within a time and a memory limit.

use std::io::{BufRead, BufReader, BufWriter, Read, Seek};
use std::path::Path;
use std::sync::RwLock;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::error::{Blame, Error, Result, write_failure};
use crate::game::{Position, parse_line, parse_numbers};
use crate::rules::{Bytes, CAPS};
use crate::solver::{Analysis, Resources, Solver, Unproved, Wanted};
use crate::store::files::{Writing, nameless_draft_for};
use crate::store::outputs::check_reports;
use crate::text::{counted, decoder, grouped};

const LONGEST_LINE: Bytes = Bytes(1 << 20);
const NEVER_POISONED: &str = "nothing that holds the lock can panic";

#[derive(Clone, Copy)]
pub struct Options {
    pub wanted: Wanted,
    pub max_move: Option<u32>,
    /// The time allowed for each position.
    pub time: Duration,
    pub memory: Bytes,
    pub threads: usize,
}

#[derive(Serialize)]
pub struct BatchLine {
    line: u64,
    #[serde(flatten)]
    analysis: Option<Analysis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// Solves one position. `progress` hears how many positions have been looked at, from any thread,
/// and `show` gets the answer before the proof is written.
pub fn run(
    position: &str,
    options: &Options,
    proof: Option<&Path>,
    progress: fn(u64),
    show: impl FnOnce(&Analysis) -> Result<()>,
) -> Result<()> {
    check_reports(proof.map(Path::to_owned).iter(), &[])?;
    with_session(progress, |session| {
        let analysis = session.solve(parse_numbers(position), options).map_err(Error::Input)?;
        show(&analysis)?;
        proof.map_or(Ok(()), |path| session.prove(&analysis, path, options.memory))
    })
}

/// Solves a position a line, for as long as `answer` says that somebody is reading.
pub fn run_batch(
    mut input: impl BufRead,
    options: &Options,
    answer: impl Fn(&BatchLine) -> Result<bool>,
) -> Result<()> {
    let unreadable = || "cannot read stdin".to_owned();
    // The decoder waits for three bytes, and a first question may have only two.
    let is_marked = input.fill_buf().or_input(unreadable)?.first().is_some_and(|b| !b.is_ascii());
    let mut input: Box<dyn BufRead> =
        if is_marked { Box::new(BufReader::new(decoder(input))) } else { Box::new(input) };
    let (mut line, mut bad, mut bytes) = (0, 0, Vec::new());
    with_session(drop, |session| {
        while (&mut input)
            .take(LONGEST_LINE.0)
            .read_until(b'\n', &mut bytes)
            .or_input(unreadable)?
            > 0
        {
            let positions = if bytes.len() as u64 == LONGEST_LINE.0 && !bytes.ends_with(b"\n") {
                input.skip_until(b'\n').or_input(unreadable)?;
                vec![Some(Err(format!("the line is longer than the limit of {LONGEST_LINE}")))]
            } else {
                String::from_utf8_lossy(bytes.trim_ascii_end())
                    .split('\r')
                    .map(parse_line)
                    .collect()
            };
            bytes.clear();
            for numbers in positions {
                line += 1;
                let Some(solved) = numbers.map(|numbers| session.solve(numbers, options)) else {
                    continue;
                };
                bad += u64::from(solved.is_err());
                if !answer(&BatchLine {
                    line,
                    error: solved.as_ref().err().cloned(),
                    analysis: solved.ok(),
                })? {
                    return Ok(());
                }
            }
        }
        match bad {
            0 => Ok(()),
            _ => Err(input_error!(
                "{} had no valid position, and the rest were solved. Each has an \"error\" in the output",
                counted(bad, "line")
            )),
        }
    })
}

/// One solver for many questions, each with a deadline of its own.
pub struct Session<'a> {
    solver: Solver<'a>,
    deadline: &'a RwLock<Option<Instant>>,
    may_go_on: &'a (dyn Fn(u64) -> bool + Sync),
}

pub fn with_session<T>(progress: fn(u64), work: impl FnOnce(&mut Session) -> T) -> T {
    let deadline = RwLock::new(None);
    let may_go_on = |states| {
        progress(states);
        deadline.read().expect(NEVER_POISONED).is_none_or(|deadline| Instant::now() < deadline)
    };
    work(&mut Session { solver: Solver::default(), deadline: &deadline, may_go_on: &may_go_on })
}

impl Session<'_> {
    /// Answers for the moves that were parsed, or says why they are no position.
    pub fn solve(
        &mut self,
        moves: Result<Vec<u32>, String>,
        options: &Options,
    ) -> Result<Analysis, String> {
        let position = moves.and_then(|moves| position_after(&moves, options.max_move));
        let position =
            position.map_err(|cause| format!("that is not a valid position: {cause}"))?;
        self.allow(Some(options.time), options.memory, options.threads);
        self.solver.set_cap(options.max_move);
        Ok(self.solver.analyse(&position, options.wanted, u64::MAX))
    }

    fn allow(&mut self, time: Option<Duration>, memory: Bytes, threads: usize) {
        *self.deadline.write().expect(NEVER_POISONED) = time.map(|time| Instant::now() + time);
        let (bytes, may_go_on) = (memory.0 as usize, self.may_go_on);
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
            judge_error!("no proof was written, since {why}")
        })?;
        let mut draft = draft.into_inner().map_err(|failure| unwritten(failure.into_error()))?;
        draft.rewind().map_err(unwritten)?;
        Writing::USUAL.write(path, draft)
    }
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
            "the smallest number times the count of numbers is over the limit of {}. Use fewer numbers",
            grouped(Position::MOST_WORK)
        ));
    }
    Ok(Position::new(numbers))
}
