//! The strongest built-in play: a proved win, or else the hardest problem that it can follow.
//!
//! It works to a budget of states, so a seed and a clock fix its play on any machine.

mod lost;
mod unsolved;

use super::{Outcome, Resources, Solver, sweep};
use crate::game::{Board, Position};
use crate::seed::Seed;

/// How many states the champion may search for each second on its clock. Its real speed is about
/// five times this.
const STATES_A_SECOND: f64 = 10e6;
/// A longer clock adds nothing, since the tables would outgrow their memory.
const LONGEST_CLOCK_USED: f64 = 60.0;
const BYTES: usize = 512 << 20;
/// A sweep gains most on a search in the positions that follow this move.
const FIRST_MOVE: u32 = 5;

pub struct Champion {
    solver: Solver<'static>,
    seed: Seed,
    budget: u64,
    /// How many of `unsolved::DETOURS` are behind it.
    detours: usize,
}

impl Champion {
    /// `clock` is the seconds for the whole game.
    pub fn new(seed: Seed, clock: f64) -> Champion {
        let resources = Resources { bytes: BYTES, ..Resources::default() };
        let solver = Solver { periodicity: None, widest_swept: 0, ..Solver::new(resources) };
        let budget = (clock.min(LONGEST_CLOCK_USED) * STATES_A_SECOND) as u64;
        Champion { solver, seed, budget, detours: 0 }
    }

    /// A legal move, and not 1 unless nothing else is left.
    pub fn choose(&mut self, board: &Board) -> u32 {
        self.solver.adopt_cap_if_small(board);
        if board.is_finite() {
            self.solver.set_cap(Some(board.cap()));
        }
        if board.moves().is_empty() && self.solver.cap.is_none() {
            return FIRST_MOVE;
        }
        let position = Position::new(board.moves());
        let chosen = match self.solve(&position) {
            Outcome::Win(Some(number)) if board.is_legal(number) => Some(number),
            Outcome::Loss if self.solver.gaps(&position).is_some() => self.resist(&position, board),
            _ => self.play_unsolved(&position, board),
        };
        let largest = Some(board.largest_legal()).filter(|&largest| largest > 3);
        chosen.or(largest).or_else(|| board.legal_moves().nth(1)).unwrap_or(1)
    }

    /// Spends all that is left on a position that will surely yield to that, and little on any other.
    fn solve(&mut self, position: &Position) -> Outcome {
        let outcome = self.solver.solve(position, self.least_states());
        if matches!(outcome, Outcome::Loss | Outcome::Win(Some(_))) {
            return outcome;
        }
        let plan = self.solver.gaps(position).and_then(|gaps| self.solver.plan(&gaps));
        if !plan.is_some_and(|plan| plan.states_at_most() <= self.left() && plan.fits_in(BYTES)) {
            return self.solver.solve(position, self.share(0.02));
        }
        self.solver.widest_swept = sweep::WIDEST;
        let outcome = self.solver.solve(position, self.left());
        self.solver.widest_swept = 0;
        outcome
    }

    /// Each move gets this many states, even once the budget is spent.
    fn least_states(&self) -> u64 {
        self.budget / 2000
    }

    fn left(&self) -> u64 {
        self.budget.saturating_sub(self.solver.spent())
    }

    fn share(&self, of_what_is_left: f64) -> u64 {
        ((self.left() as f64 * of_what_is_left) as u64).max(self.least_states())
    }

    fn luck(&self, number: u32) -> u64 {
        self.seed.derive("champion", number.into()).value()
    }
}
