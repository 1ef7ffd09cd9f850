//! The first champion, which stored runs and the classic rubric still meet. Its moves never change:
//! tests/format-1/champion.txt pins them.

use super::{Outcome, Solver};
use crate::game::{Board, Position};
use crate::seed::Seed;

/// About two seconds' worth.
const STATES_A_GAME: u64 = 150_000_000;
const LEAST_STATES_A_MOVE: u64 = 300_000;
/// A position with this many legal moves is beyond most bots, and mostly within the search.
const HARD_SIZE: u64 = 110;
/// It names no larger number to set a problem: it would choke a rival, not outplay it.
const LARGEST_PROBLEM_MOVE: u32 = 100;
/// Past this many legal moves a search rarely ends, so little is spent on it.
const HOPELESS_SIZE: u64 = 400;

pub struct Veteran {
    solver: Solver<'static>,
    seed: Seed,
}

impl Veteran {
    pub fn new(seed: Seed) -> Veteran {
        Veteran { solver: Solver::default().without_periodicity(), seed }
    }

    /// A legal move, and not 1 unless nothing else is left.
    pub fn choose(&mut self, board: &Board) -> u32 {
        let position = Position::new(board.moves());
        self.solver.adopt_cap_if_small(board);
        if board.moves().is_empty() && self.solver.cap.is_none() {
            // A larger prime wins too, but the win would be too deep to find.
            return [5, 7][self.luck(0) as usize % 2];
        }
        let is_worth_searching =
            self.solver.gaps(&position).is_some_and(|gaps| gaps.count() <= HOPELESS_SIZE);
        let share = STATES_A_GAME.saturating_sub(self.solver.spent())
            / if is_worth_searching { 5 } else { 30 };
        let chosen = match self.solver.solve(&position, share.max(LEAST_STATES_A_MOVE)) {
            Outcome::Win(Some(number)) if board.is_legal(number) => Some(number),
            Outcome::Loss if is_worth_searching => self.hardest_to_answer(&position, board),
            _ => self.nearest_hard_size(&position, board),
        };
        chosen.or_else(|| board.legal_moves().nth(1)).unwrap_or(1)
    }

    fn luck(&self, number: u32) -> u64 {
        self.seed.derive("champion", number.into()).value()
    }

    fn size(&self, position: &Position) -> Option<u64> {
        self.solver.gaps(position).map(|gaps| gaps.count())
    }

    /// In a lost game: the move with the fewest winning replies, and among those the one that
    /// leaves most to work out. Many bots name the largest number when in doubt, so a move
    /// that this beats comes last.
    fn hardest_to_answer(&mut self, position: &Position, board: &Board) -> Option<u32> {
        const CONSIDERED: usize = 10;
        let mut children: Vec<_> =
            board.legal_moves().skip(3).map(|number| (number, position.with(number))).collect();
        children.sort_by_cached_key(|(number, child)| {
            (std::cmp::Reverse(self.size(child)), self.luck(*number))
        });
        let ease = |(number, child): (u32, Position)| {
            let largest = child.gaps_up_to(board.cap()).largest() as u32;
            let replies = self.solver.all_wins(&child, LEAST_STATES_A_MOVE);
            (
                replies.map_or((false, 1), |replies| (replies.contains(&largest), replies.len())),
                number,
            )
        };
        children
            .into_iter()
            .take(CONSIDERED)
            .map(ease)
            .min_by_key(|(ease, _)| *ease)
            .map(|(_, number)| number)
    }

    /// Out of its depth, or lost by a theorem: steers to a size at which it expects to solve
    /// the next position and the rival does not.
    fn nearest_hard_size(&mut self, position: &Position, board: &Board) -> Option<u32> {
        let wanted =
            self.size(position).map_or(HARD_SIZE, |size| HARD_SIZE.min(size * 4 / 5)).max(1);
        let numbers =
            board.legal_moves().skip(3).take_while(|&number| number <= LARGEST_PROBLEM_MOVE);
        let distance = |number: u32| {
            let size = self.size(&position.with(number))?.max(1);
            // Within a quarter of the wanted size all are as good, and the seed chooses.
            Some((4 * size.max(wanted) / size.min(wanted), self.luck(number), number))
        };
        let sizeable = numbers.filter_map(distance).min().map(|(.., number)| number);
        sizeable.or(Some(board.largest_legal()).filter(|&largest| largest > 3))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_makes_every_move_that_the_first_release_made() {
        let games = include_str!("../../tests/format-1/champion.txt").lines().skip(1);
        let replayed = games.map(|line| {
            let (seed, cap, seat, opening, moves): (u64, u32, usize, Vec<u32>, Vec<u32>) =
                serde_json::from_str(line).unwrap();
            let seed = Seed::try_from(seed).unwrap().derive("seat", seat as u64);
            let (mut veteran, mut board) = (Veteran::new(seed), Board::new(cap));
            opening.iter().for_each(|&number| _ = board.play(number.into()));
            for (index, number) in moves.into_iter().enumerate() {
                assert!(index % 2 != seat || veteran.choose(&board) == number, "{index} of {line}");
                let _ = board.play(number.into());
            }
        });
        assert!(replayed.count() > 250);
    }
}
