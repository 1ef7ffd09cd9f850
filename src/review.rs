//! Finds the moves in a finished game that threw away a won position.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::game::{Board, Position};
use crate::record::{BuiltIn, Record, Seat};
use crate::solver::{Outcome, Solver};

/// For one position, unless the user asks for more: about half a second.
pub const DEFAULT_STATES: u64 = 20_000_000;
/// A position with more legal moves is not even tried.
const LARGEST_TRIED: u32 = 600;
/// Going back through a game its positions only grow, so after this many failures it stops.
const FAILURES_ALLOWED: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Mistake {
    /// The index into the record's `moves`.
    pub index: usize,
    pub bot: String,
    /// The minimal generators before the move.
    pub position: Vec<u32>,
    #[serde(rename = "move")]
    pub number: u32,
    /// A move that would have kept the win.
    pub better: u32,
}

/// Over the finite positions in which a bot moved, whose every legal move is within the cap.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Accuracy {
    pub decided: u64,
    /// Those of the decided positions that it could have won.
    pub winnable: u64,
    pub mistakes: u64,
    pub undecided: u64,
    /// The share of the decided positions in which it threw nothing away.
    pub accuracy: Option<f64>,
}

pub struct Reviewer {
    solver: Solver<'static>,
    states: u64,
    pub bots: BTreeMap<String, Accuracy>,
}

impl Reviewer {
    pub fn new(states: u64) -> Reviewer {
        Reviewer { solver: Solver::default(), states, bots: BTreeMap::new() }
    }

    /// The record must have passed `verify`.
    pub fn review(&mut self, record: &Record) -> Vec<Mistake> {
        let mut tallies = [Accuracy::default(), Accuracy::default()];
        let mut mistakes = Vec::new();
        let mut failures = 0;
        // From the end, so that each search finds the later positions already solved.
        for (index, position) in finite_positions(record).into_iter().rev() {
            let seat = Seat::to_move_after(index);
            if is_scripted(record, seat) {
                continue;
            }
            let tally = &mut tallies[seat];
            let number = record.moves[index];
            let judged = position
                .filter(|_| failures < FAILURES_ALLOWED)
                .and_then(|position| Some((self.judge(&position, number)?, position)));
            let Some((judgement, position)) = judged else {
                tally.undecided += 1;
                failures += 1;
                continue;
            };
            tally.decided += 1;
            tally.winnable += u64::from(judgement != Judgement::AlreadyLost);
            if let Judgement::ThrewAway(better) = judgement {
                tally.mistakes += 1;
                let bot = record.names()[seat].to_owned();
                mistakes.push(Mistake {
                    index,
                    bot,
                    position: position.generators().to_vec(),
                    number,
                    better,
                });
            }
        }
        for (seat, tally) in Seat::BOTH.into_iter().zip(tallies) {
            if is_scripted(record, seat) {
                continue;
            }
            let total = self.bots.entry(record.names()[seat].to_owned()).or_default();
            total.decided += tally.decided;
            total.winnable += tally.winnable;
            total.mistakes += tally.mistakes;
            total.undecided += tally.undecided;
            total.accuracy =
                (total.decided > 0).then(|| 1.0 - total.mistakes as f64 / total.decided as f64);
        }
        mistakes.reverse();
        mistakes
    }

    fn judge(&mut self, position: &Position, number: u32) -> Option<Judgement> {
        let after = if number == 1 {
            Outcome::Win(None)
        } else {
            self.solver.outcome(&position.with(number), self.states)
        };
        match after {
            Outcome::Loss => Some(Judgement::Kept),
            Outcome::Unknown => None,
            Outcome::Win(_) => match self.solver.solve(position, self.states) {
                Outcome::Loss => Some(Judgement::AlreadyLost),
                Outcome::Win(better) => better.map(Judgement::ThrewAway),
                Outcome::Unknown => None,
            },
        }
    }
}

#[derive(PartialEq)]
enum Judgement {
    Kept,
    AlreadyLost,
    ThrewAway(u32),
}

/// Each move made with a gcd of 1, and its position unless that is too large or the cap matters.
fn finite_positions(record: &Record) -> Vec<(usize, Option<Position>)> {
    let mut board = Board::new(record.rules.max_move);
    let mut position: Option<Position> = None;
    let mut found = Vec::new();
    for (count, &number) in record.opening.iter().chain(&record.moves).enumerate() {
        if let Some(index) = count.checked_sub(record.opening.len()).filter(|_| board.is_finite()) {
            if position.is_none() && board.legal_count() <= LARGEST_TRIED {
                position = Some(Position::new(board.moves()));
            }
            let is_within_cap = |position: &&Position| position.fits_under(board.cap());
            found.push((index, position.as_ref().filter(is_within_cap).cloned()));
        }
        position = position.map(|position| position.with(number));
        let _ = board.play(number.into());
    }
    found
}

/// `@awkward` does not try to win: in a puzzle it resigns.
fn is_scripted(record: &Record, seat: Seat) -> bool {
    record.bot(seat).is_some_and(|bot| bot.identity.built_in == Some(BuiltIn::Awkward))
}
