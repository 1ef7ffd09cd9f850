//! The champion's move in a position that it cannot solve.
//!
//! Nearly every position is won by the player to move, so the game goes to whoever can solve one
//! first. The champion leaves a *problem*: a position that it could only just solve, and in which
//! it has seen a search fail. It solves the position only after the rival has moved.
//!
//! The problems that follow a lone prime are so few that a book could hold them all. So it first
//! makes *detours*: random moves that leave positions which nobody can solve.

use super::{BYTES, Champion};
use crate::game::{Board, Position};
use crate::solver::Outcome;

/// A far longer list of legal moves would choke a rival, and not outplay it.
pub const LONGEST_PROBLEM: u64 = 1400;
const LONGEST_DETOUR: u64 = 3 * LONGEST_PROBLEM;
/// Of the states that are left, this share is kept for solving the problem.
const PROBLEM_SHARE: f64 = 0.55;
/// This share goes on making sure that a problem has no easy answer.
const TRIAL_SHARE: f64 = 0.12;
/// A problem is drawn from those that are at least this fraction of the hardest.
const EASIEST_DRAWN: f64 = 0.55;
/// A larger move mostly leaves more, so the list of problems ends after this many that leave too much.
const MOST_MISSES: usize = 40;
/// A detour must leave a position this many times harder than the champion can solve.
const LEAST_DETOUR: u64 = 4;
const MOST_DETOURS_TRIED: usize = 16;

/// A detour lies between two multiples of the largest move that would leave a problem.
struct Detour {
    from: f64,
    to: f64,
    /// The share of the states that goes on making sure that it has no easy answer.
    trial_share: f64,
}

/// A small reply makes the first three into sums, and so cannot win. They cost the champion next to
/// nothing, while a rival that searches them spends its clock. The last stays part of the problem.
const DETOURS: [Detour; 4] = [
    Detour { from: 16.0, to: 20.0, trial_share: 0.005 },
    Detour { from: 13.0, to: 16.0, trial_share: 0.005 },
    Detour { from: 10.0, to: 13.0, trial_share: 0.005 },
    Detour { from: 1.3, to: 2.0, trial_share: 0.08 },
];

struct Child {
    number: u32,
    /// About what solving the position after that move would take.
    states: u64,
    is_a_problem: bool,
}

impl Champion {
    pub(super) fn play_unsolved(&mut self, position: &Position, board: &Board) -> Option<u32> {
        let mut children = self.children(position, board);
        let problems = children.iter().filter(|child| child.is_a_problem);
        let Some(largest) = problems.clone().map(|child| child.number).max() else {
            return self.resist(position, board);
        };
        let hardest = problems.map(|child| child.states).max().unwrap_or(0);
        // A detour below the smallest number would make every later problem far easier.
        let unit = largest.max(position.generators().first().copied().unwrap_or(0));
        while let Some(detour) = DETOURS.get(self.detours) {
            self.detours += 1;
            let moves = self.detour_moves(position, board, unit, detour);
            if let Ok(number) = self.first_that_holds(position, moves, detour.trial_share) {
                return Some(number);
            }
        }
        // If no hard problem holds, a move that leaves more is better than an easy problem.
        children.sort_by_cached_key(|child| match child.is_a_problem {
            true if child.states as f64 >= hardest as f64 * EASIEST_DRAWN => {
                (0, self.luck(child.number))
            }
            false => (1, child.states),
            true => (2, hardest - child.states),
        });
        let moves = children.into_iter().map(|child| child.number).collect();
        self.first_that_holds(position, moves, TRIAL_SHARE).map_or_else(|slowest| slowest, Some)
    }

    /// Estimates what each small move leaves, and goes a little past the last problem.
    fn children(&mut self, position: &Position, board: &Board) -> Vec<Child> {
        let (most_states, mut children, mut misses) = (self.share(PROBLEM_SHARE), Vec::new(), 0);
        // Any bot knows the reply to 4.
        for number in board.legal_moves().filter(|&number| number > 4) {
            let child = position.with(number);
            let gaps = self.solver.gaps(&child).filter(|gaps| gaps.count() <= LONGEST_PROBLEM);
            let gaps = gaps.filter(|_| self.solver.speaks_for(&child, board));
            misses += 1;
            if let Some(plan) = gaps.and_then(|gaps| self.solver.plan(&gaps)) {
                let is_a_problem = plan.states <= most_states && plan.fits_in(BYTES);
                children.push(Child { number, states: plan.states, is_a_problem });
                misses = if is_a_problem { 0 } else { misses };
            }
            if misses == MOST_MISSES {
                break;
            }
        }
        children
    }

    /// Gives some moves that would do for this detour, in random order.
    fn detour_moves(
        &mut self,
        position: &Position,
        board: &Board,
        unit: u32,
        detour: &Detour,
    ) -> Vec<u32> {
        let [from, to] = [detour.from, detour.to].map(|times| (times * f64::from(unit)) as u32);
        // A larger move would leave too long a list.
        let numbers = from..to.min(2 * LONGEST_DETOUR as u32);
        let mut moves = Vec::from_iter(numbers.filter(|&number| board.is_legal(number)));
        moves.sort_by_cached_key(|&number| self.luck(number));
        let least_states = LEAST_DETOUR * self.left();
        let is_fit = |&number: &u32| {
            let gaps = self.solver.gaps(&position.with(number));
            gaps.filter(|gaps| gaps.count() <= LONGEST_DETOUR).is_some_and(|gaps| {
                self.solver.plan(&gaps).is_none_or(|plan| plan.states > least_states)
            })
        };
        moves
            .into_iter()
            .take(8 * MOST_DETOURS_TRIED)
            .filter(is_fit)
            .take(MOST_DETOURS_TRIED)
            .collect()
    }

    /// Gives the first move to which a trial finds no winning reply. If there is none, the error
    /// holds the move whose reply took longest to find.
    fn first_that_holds(
        &mut self,
        position: &Position,
        moves: Vec<u32>,
        trial_share: f64,
    ) -> Result<u32, Option<u32>> {
        let states = self.share(trial_share);
        let until = self.solver.spent() + states + states / 2;
        let mut slowest = None;
        for number in moves {
            let before = self.solver.spent();
            if !self.finds_a_win(&position.with(number), states.min(self.solver.left(until))) {
                return Ok(number);
            }
            slowest = slowest.max(Some((self.solver.spent() - before, number)));
        }
        Err(slowest.map(|(_, number)| number))
    }

    /// Searches a position as a rival would, from the smallest move upwards.
    fn finds_a_win(&mut self, position: &Position, states: u64) -> bool {
        let until = self.solver.spent() + states;
        let Some(gaps) = self.solver.gaps(position) else { return false };
        for number in gaps.numbers().skip(1) {
            let left = self.solver.left(until);
            match self.solver.outcome(&position.with(number), left) {
                Outcome::Loss => return true,
                Outcome::Win(_) if left > 0 => {}
                _ => break,
            }
        }
        false
    }
}
