//! Who wins a position: by theorem where there is one, else by exact search. It never guesses,
//! and does no I/O.

mod analysis;
mod champion;
mod cliques;
mod draw;
mod finite;
mod infinite;
mod periodicity;
mod prover;
mod search;
mod sweep;
mod theorems;
mod why;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

pub use analysis::{Analysis, Wanted};
pub use champion::Champion;
pub use draw::{PAIRED_SIZES, SIZES as DRAWN_SIZES, draw_paired};
pub use prover::Unproved;

use crate::game::{Board, Gaps, Position};
use periodicity::Periodicity;
use search::{Search, Shape};
use sweep::Sweep;
use theorems::{Pairing, is_ender, large_prime_factor};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// P: the player to move loses.
    Loss,
    /// N, with a winning move unless only a theorem says so.
    Win(Option<u32>),
    Unknown,
}

impl Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Outcome::Loss => "P",
            Outcome::Win(_) => "N",
            Outcome::Unknown => "unknown",
        })
    }
}

/// What the solver may use, beside the states that each question is given.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub bytes: usize,
    pub threads: usize,
    /// It is called often with the states spent so far, and stops the search by answering false.
    pub may_go_on: &'a (dyn Fn(u64) -> bool + Sync),
}

impl Default for Resources<'_> {
    /// One thread and no deadline, so that the answers are the same on every machine.
    fn default() -> Self {
        Resources { bytes: 256 << 20, threads: 1, may_go_on: &|_| true }
    }
}

/// Remembers what it has proved, so related questions get cheaper.
pub struct Solver<'a> {
    resources: Resources<'a>,
    cap: Option<u32>,
    searches: BTreeMap<Shape, Box<dyn Search>>,
    /// The latest sweep, which answers for every position that it covers.
    sweep: Option<Sweep>,
    /// No position with a larger smallest number is swept.
    widest_swept: usize,
    infinite: HashMap<Vec<u32>, infinite::Progress>,
    /// `None` for the champion, which does not spend its budget on long positions.
    periodicity: Option<Periodicity>,
    spent: u64,
    ran_out_of_memory: bool,
}

/// What making a position and trying the theorems on it costs, in states.
const STATES_A_QUESTION: u64 = 100;

impl Default for Solver<'_> {
    fn default() -> Self {
        Solver::new(Resources::default())
    }
}

impl<'a> Solver<'a> {
    pub fn new(resources: Resources<'a>) -> Solver<'a> {
        Solver {
            resources,
            cap: None,
            searches: BTreeMap::new(),
            sweep: None,
            widest_swept: sweep::WIDEST_WORTH_IT,
            infinite: HashMap::new(),
            periodicity: Some(Periodicity::default()),
            spent: 0,
            ran_out_of_memory: false,
        }
    }

    pub fn set_resources(&mut self, resources: Resources<'a>) {
        self.resources = resources;
    }

    /// What has been proved stays valid: a capped position is searched as the finite one it is.
    pub fn set_cap(&mut self, cap: Option<u32>) {
        self.cap = cap;
    }

    /// Prepares for advice in a real game. The cap counts if the capped game is small enough to
    /// search. Otherwise the theory of the game without a cap is the better guide.
    pub fn adopt_cap_if_small(&mut self, board: &Board) {
        const SMALL: u32 = 200;
        self.cap = (board.legal_count() <= SMALL).then_some(board.cap());
    }

    /// Whether answers about this position are those of the game on `board`, cap and all.
    pub fn speaks_for(&self, position: &Position, board: &Board) -> bool {
        self.cap.is_some() || position.fits_under(board.cap())
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Looks for a winning move even where a theorem settles the outcome.
    pub fn solve(&mut self, position: &Position, states: u64) -> Outcome {
        let until = self.spent.saturating_add(states);
        let outcome = self.by_theorem(position);
        if matches!(outcome, Outcome::Loss | Outcome::Win(Some(_))) {
            return outcome;
        }
        let searched = match self.gaps(position) {
            Some(gaps) => self.search_finite(position, &gaps, until),
            None => self.deepen(position, until),
        };
        if searched == Outcome::Unknown { outcome } else { searched }
    }

    /// Does as `solve` does, but accepts a theorem that names no winning move.
    pub fn outcome(&mut self, position: &Position, states: u64) -> Outcome {
        match self.by_theorem(position) {
            Outcome::Unknown => self.solve(position, states),
            outcome => outcome,
        }
    }

    /// The legal moves of this game, if they are finitely many.
    fn gaps(&self, position: &Position) -> Option<Gaps> {
        self.cap.map(|cap| position.gaps_up_to(cap)).or_else(|| position.gaps())
    }

    /// Whether the cap takes nothing away, so that theorems about the game without one apply.
    fn is_uncapped(&self, position: &Position) -> bool {
        self.cap.is_none_or(|cap| position.fits_under(cap))
    }

    pub fn by_theorem(&mut self, position: &Position) -> Outcome {
        let smallest = position.generators().first().copied().unwrap_or(0);
        self.spent += STATES_A_QUESTION + u64::from(smallest) * position.generators().len() as u64;
        match (position.contains(2), position.contains(3)) {
            (true, true) => return Outcome::Loss,
            (true, false) => return Outcome::Win(Some(3)),
            (false, true) => return Outcome::Win(Some(2)),
            (false, false) => {}
        }
        if self.is_uncapped(position) {
            // Every prime divides the empty position's gcd of 0.
            let prime =
                if position.gcd() == 0 { Some(5) } else { large_prime_factor(position.gcd()) };
            if let Some(prime) = prime {
                return if position.contains(prime) {
                    Outcome::Loss
                } else {
                    Outcome::Win(Some(prime))
                };
            }
            if Pairing::of(position).is_some() {
                return Outcome::Loss;
            }
            if let Some(number) = Pairing::move_from(position) {
                return Outcome::Win(Some(number));
            }
        }
        if self.gaps(position).is_some_and(|gaps| is_ender(&gaps)) {
            Outcome::Win(None)
        } else {
            Outcome::Unknown
        }
    }

    fn left(&self, until: u64) -> u64 {
        if (self.resources.may_go_on)(self.spent) { until.saturating_sub(self.spent) } else { 0 }
    }
}

#[cfg(test)]
mod proof_tests;
#[cfg(test)]
mod tests;
