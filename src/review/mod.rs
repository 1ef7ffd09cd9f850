//! Finds the moves in a finished game that threw away a won position.

#[cfg(unix)]
mod kept;
#[cfg(unix)]
mod run;

use std::collections::BTreeMap;

#[cfg(unix)]
pub use kept::KeptReviews;
#[cfg(unix)]
pub use run::{Finding, Options, Origin, ReviewedGame, run};
use serde::{Deserialize, Serialize};

use crate::game::{Board, Position};
use crate::record::{BuiltIn, Record, Seat};
use crate::solver::{Outcome, Solver};

/// The budget for one position, which takes about half a second.
pub const DEFAULT_STATES: u64 = 20_000_000;
/// A position with more legal moves gets no full search.
const LARGEST_TRIED: u32 = 600;
/// Going back through a game its positions only grow, so after this many failures it stops.
const FAILURES_ALLOWED: u32 = 2;
/// Beyond the full search, so many moves from the start get the theorems and a glance.
const EARLY_MOVES: usize = 40;
const GLANCES_IN_A_SEARCH: u64 = 50;
/// An early position is left if its smallest move times its moves is more: it is slow to make.
const MOST_EARLY_WORK: usize = 3_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// The index into the record's `moves`.
    pub index: usize,
    pub bot: String,
    /// The minimal generators before the move.
    pub position: Vec<u32>,
    #[serde(rename = "move")]
    pub number: u32,
    /// A move that would have kept the win, unless a theorem says only that there is one.
    pub better: Option<u32>,
    /// Whether the cap takes moves away here, so that the verdict is of the game without one.
    pub without_cap: bool,
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Review {
    pub mistakes: Vec<Mistake>,
    /// Indexes into the record's `moves`.
    pub unjudged: Vec<usize>,
}

#[cfg(unix)]
impl Review {
    /// Joins two reviews of one game. Each move gets the fuller verdict, and `self`'s if both are full.
    fn merged(self, other: Review) -> Review {
        let mut mistakes = [self.mistakes, other.mistakes].concat();
        mistakes.sort_by_key(|mistake| (mistake.index, mistake.better.is_none()));
        mistakes.dedup_by_key(|mistake| mistake.index);
        let mut unjudged = self.unjudged;
        unjudged.retain(|index| other.unjudged.binary_search(index).is_ok());
        Review { mistakes, unjudged }
    }
}

/// How many positions the search may look at for one move.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Budget {
    /// This is for the move that lost a game on the board, and for the moves after it, which must
    /// be judged to find it. That move is the loser's last mistake, or its last undecided move.
    pub losing_move: u64,
    pub other_moves: u64,
}

impl Budget {
    pub fn for_every_move(states: u64) -> Budget {
        Budget { losing_move: states, other_moves: states }
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize)]
pub struct Accuracy {
    pub decided: u64,
    /// How many of the decided positions it could have won.
    pub winnable: u64,
    pub mistakes: u64,
    pub undecided: u64,
    /// How many of the decided positions were judged as if there were no cap.
    pub without_cap: u64,
    /// The share of the decided positions in which it threw nothing away.
    pub accuracy: Option<f64>,
}

pub struct Reviewer {
    solver: Solver<'static>,
    budget: Budget,
    pub bots: BTreeMap<String, Accuracy>,
}

impl Reviewer {
    pub fn new(states: u64) -> Reviewer {
        Reviewer::with_budget(Budget::for_every_move(states))
    }

    pub fn with_budget(budget: Budget) -> Reviewer {
        Reviewer { solver: Solver::default(), budget, bots: BTreeMap::new() }
    }

    /// The record must have passed `verify`.
    pub fn review(&mut self, record: &Record) -> Review {
        let mut tallies = [Accuracy::default(), Accuracy::default()];
        let mut review = Review::default();
        let mut failures = 0;
        // This is the loser's seat, until the move that lost has been found.
        let mut loser =
            record.winning_seat().filter(|_| !record.reason.is_forfeit()).map(Seat::other);
        // It goes from the end, so that each search finds the later positions already solved.
        for (index, turn) in turns(record).into_iter().enumerate().rev() {
            let seat = Seat::to_move_after(index);
            if is_scripted(record, seat) {
                continue;
            }
            let (tally, number) = (&mut tallies[seat], record.moves[index]);
            let Budget { losing_move, other_moves } = self.budget;
            let budget = if loser.is_some() { losing_move } else { other_moves };
            let judged = turn.and_then(|Turn { position, is_small }| {
                let is_searched = is_small && failures < FAILURES_ALLOWED;
                let states = match (is_searched, index < EARLY_MOVES) {
                    (true, _) => budget,
                    (false, true) => budget / GLANCES_IN_A_SEARCH,
                    (false, false) => 0,
                };
                let judgement = self.judge(&position, number, states);
                failures += u32::from(is_searched && judgement.is_none());
                Some((judgement?, position))
            });
            let cap = record.rules.max_move;
            // A win that only a move over the cap keeps was never the bot's to throw away.
            let Some((judgement, position)) = judged.filter(
                |(judgement, _)| !matches!(judgement, Judgement::ThrewAway(Some(win)) if *win > cap),
            ) else {
                tally.undecided += 1;
                review.unjudged.push(index);
                loser.take_if(|loser| *loser == seat);
                continue;
            };
            let without_cap = !position.fits_under(cap);
            tally.decided += 1;
            tally.without_cap += u64::from(without_cap);
            tally.winnable += u64::from(judgement != Judgement::AlreadyLost);
            if let Judgement::ThrewAway(better) = judgement {
                tally.mistakes += 1;
                loser.take_if(|loser| *loser == seat);
                let (bot, position) = (record.names()[seat].into(), position.generators().into());
                review.mistakes.push(Mistake { index, bot, position, number, better, without_cap });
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
            total.without_cap += tally.without_cap;
            total.accuracy =
                (total.decided > 0).then(|| 1.0 - total.mistakes as f64 / total.decided as f64);
        }
        review.mistakes.reverse();
        review.unjudged.reverse();
        review
    }

    fn judge(&mut self, position: &Position, number: u32, states: u64) -> Option<Judgement> {
        if self.solver.by_theorem(position) == Outcome::Loss {
            return Some(Judgement::AlreadyLost);
        }
        let after = if number == 1 {
            Outcome::Win(None)
        } else {
            self.solver.outcome(&position.with(number), states)
        };
        match after {
            Outcome::Loss => Some(Judgement::Kept),
            Outcome::Unknown => None,
            Outcome::Win(_) => match self.solver.solve(position, states) {
                Outcome::Loss => Some(Judgement::AlreadyLost),
                Outcome::Win(better) => Some(Judgement::ThrewAway(better)),
                Outcome::Unknown => None,
            },
        }
    }
}

#[derive(PartialEq)]
enum Judgement {
    Kept,
    AlreadyLost,
    ThrewAway(Option<u32>),
}

struct Turn {
    position: Position,
    is_small: bool,
}

/// Gives the position before each move. It is `None` where the position is too large to make, or so
/// small that the cap would turn it into another game.
fn turns(record: &Record) -> Vec<Option<Turn>> {
    let mut board = Board::new(record.rules.max_move);
    record.opening.iter().for_each(|&number| _ = board.play(number.into()));
    let mut small: Option<Position> = None;
    let turn = |(index, &number): (usize, &u32)| {
        let moves = board.moves();
        if small.is_none() && board.is_finite() && board.legal_count() <= LARGEST_TRIED {
            small = Some(Position::new(moves));
        }
        let work = || moves.iter().min().map_or(0, |&least| least as usize * moves.len());
        let turn = match small.take() {
            Some(position) => {
                small = Some(position.with(number));
                position.fits_under(board.cap()).then_some(Turn { position, is_small: true })
            }
            None => (index < EARLY_MOVES && work() <= MOST_EARLY_WORK)
                .then(|| Turn { position: Position::new(moves), is_small: false }),
        };
        let _ = board.play(number.into());
        turn
    };
    record.moves.iter().enumerate().map(turn).collect()
}

/// `@awkward` does not try to win: in a puzzle it resigns.
fn is_scripted(record: &Record, seat: Seat) -> bool {
    record.bot(seat).is_some_and(|bot| bot.identity.built_in == Some(BuiltIn::Awkward))
}
