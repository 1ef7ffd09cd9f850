//! The champion's move where it is lost, or has no problem to set: the one that is hardest to answer.

use std::cmp::Reverse;

use super::Champion;
use super::unsolved::LONGEST_PROBLEM;
use crate::game::{Board, Gaps, Position};
use crate::solver::Outcome;

/// With a larger smallest number a state takes several times longer than the search counts.
const WIDEST_QUICK: u32 = 32;
const MOST_MOVES_TRIED: usize = 3000;
/// Roughly what a unit of `effort` costs.
const STATES_AN_EFFORT: f64 = 10.0;
/// Where a theorem says that each move loses, one is solved only if it is this much harder than the last.
const STRIDE: f64 = 1.3;
/// Of the hardest problems, this many are looked at closely.
const SHORTLIST: usize = 6;

/// A move that loses, and the reply that beats it.
struct Problem {
    number: u32,
    child: Position,
    reply: u32,
}

enum MoveSearch {
    Win(u32),
    Problems {
        solved: Vec<Problem>,
        /// The first move that was beyond the search.
        unsolved: Option<u32>,
    },
}

/// About how many positions lie below this one. Each residue counts for less than its legal moves,
/// since most choices among them are no position. So {5, 251} is as hard as {7, 81}.
fn effort(gaps: &Gaps) -> f64 {
    gaps.counts().iter().map(|&count| f64::from(count.max(1) + 2) / 3.0).product()
}

impl Champion {
    pub(super) fn resist(&mut self, position: &Position, board: &Board) -> Option<u32> {
        let is_wide = position.generators().first().is_some_and(|&least| least > WIDEST_QUICK);
        let share = self.share(if is_wide && position.gcd() == 1 { 1.0 / 9.0 } else { 1.0 / 3.0 });
        match self.search_moves(position, board, share) {
            MoveSearch::Win(number) => Some(number),
            MoveSearch::Problems { solved, unsolved } => self.pose(solved, unsolved, share),
        }
    }

    /// Estimates the search in states, very roughly. Gives `None` for an infinite position.
    fn cost(&self, position: &Position) -> Option<f64> {
        self.solver.gaps(position).map(|gaps| STATES_AN_EFFORT * effort(&gaps))
    }

    /// Solves what each move leaves, from the smallest, which leaves least, until `states` are spent.
    fn search_moves(&mut self, position: &Position, board: &Board, states: u64) -> MoveSearch {
        let until = self.solver.spent() + states;
        let (mut solved, mut unsolved) = (Vec::new(), None);
        let mut next_cost = 0.0;
        for number in board.legal_moves().filter(|&number| number > 3).take(MOST_MOVES_TRIED) {
            let child = position.with(number);
            let Some(gaps) = self.solver.gaps(&child) else { continue };
            let (cost, is_short) =
                (STATES_AN_EFFORT * effort(&gaps), gaps.count() <= LONGEST_PROBLEM);
            let is_known_to_lose = matches!(self.solver.by_theorem(&child), Outcome::Win(_));
            if is_known_to_lose && is_short && cost < next_cost {
                continue;
            }
            let is_worth_it = (is_short || !is_known_to_lose)
                && cost < 30.0 * states as f64
                && self.solver.speaks_for(&child, board);
            let left = until.saturating_sub(self.solver.spent());
            match is_worth_it.then(|| self.solver.solve(&child, left)) {
                Some(Outcome::Loss) => return MoveSearch::Win(number),
                Some(Outcome::Win(Some(reply))) => {
                    solved.extend(is_short.then_some(Problem { number, child, reply }))
                }
                // Any bot knows the reply to 4.
                _ if number == 4 => continue,
                _ => {
                    unsolved = Some(number).filter(|_| is_short || solved.is_empty());
                    break;
                }
            }
            if until <= self.solver.spent() {
                break;
            }
            // The seed varies the steps, and so the problem.
            next_cost = cost * (1.0 + (STRIDE - 1.0) * (self.luck(number) % 200) as f64 / 100.0);
        }
        MoveSearch::Problems { solved, unsolved }
    }

    /// A rival must prove the position that its reply leaves, so the hardest of those is best.
    fn pose(&mut self, mut solved: Vec<Problem>, unsolved: Option<u32>, share: u64) -> Option<u32> {
        let hardness = |champion: &Champion, problem: &Problem| {
            champion.cost(&problem.child.with(problem.reply)).unwrap_or(0.0) as u64
        };
        solved.sort_by_cached_key(|problem| {
            (Reverse(hardness(self, problem)), self.luck(problem.number))
        });
        let mut best = None;
        for mut problem in solved.into_iter().take(SHORTLIST) {
            let is_guessed = self.look_closely(&mut problem, share / (4 * SHORTLIST as u64));
            best = best.max(Some((!is_guessed, hardness(self, &problem), problem.number)));
        }
        match best {
            Some((true, hardness, number)) if hardness > share / 200 => Some(number),
            _ => unsolved.or(best.map(|(.., number)| number)),
        }
    }

    /// Finds the least reply, which a rival would find first. Says whether the largest number
    /// wins too, since many bots name that when in doubt.
    fn look_closely(&mut self, problem: &mut Problem, states: u64) -> bool {
        let Some(gaps) = self.solver.gaps(&problem.child) else { return false };
        let until = self.solver.spent() + states;
        let mut wins = |reply: u32| {
            let left = until.saturating_sub(self.solver.spent());
            reply == problem.reply
                || self.solver.outcome(&problem.child.with(reply), left) == Outcome::Loss
        };
        let is_guessed = wins(gaps.largest() as u32);
        let least = gaps.numbers().skip(1).find(|&reply| wins(reply));
        problem.reply = least.unwrap_or(problem.reply);
        is_guessed
    }
}
