//! Won positions, drawn from a seed and solved once for the whole class.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::own_puzzles;
use super::rubric::Puzzles;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Opening, Position};
use crate::seed::Seed;
use crate::solver::{DRAWN_SIZES, Outcome, Solver};

const STATES_A_PUZZLE: u64 = 20_000_000;

#[derive(Clone)]
pub struct Puzzle {
    pub opening: Opening,
    pub answers: Vec<u32>,
    pub seed: Seed,
    /// A winning reply to each other move, worked out when somebody first needs one.
    replies: Arc<OnceLock<BTreeMap<u32, u32>>>,
}

impl Puzzle {
    pub fn new(opening: Opening, answers: Vec<u32>, seed: Seed) -> Puzzle {
        Puzzle { opening, answers, seed, replies: Arc::default() }
    }

    /// Gives how many legal moves it has.
    pub fn size(&self) -> u32 {
        Position::new(self.opening.moves()).gaps().map_or(0, |gaps| gaps.count() as u32)
    }

    /// Gives the reply that beats a move, or `None` for a winning move and for 1.
    pub fn reply_to(&self, number: u32) -> Option<u32> {
        let all = || {
            let (position, mut solver) = (Position::new(self.opening.moves()), Solver::default());
            let moves =
                position.gaps().map(|gaps| gaps.numbers().collect::<Vec<_>>()).unwrap_or_default();
            let reply = |number| match solver.solve(&position.with(number), STATES_A_PUZZLE) {
                Outcome::Win(reply) => Some((number, reply?)),
                _ => None,
            };
            moves.into_iter().filter(|&number| number > 1).filter_map(reply).collect()
        };
        self.replies.get_or_init(all).get(&number).copied()
    }
}

/// A puzzle is fair if a guess is seldom right.
fn is_fair(position: &Position, answers: &[u32]) -> bool {
    let moves = position.gaps().map_or(0, |gaps| gaps.count());
    !answers.is_empty() && 4 * (answers.len() as u64) < moves
}

/// Draws fair puzzles that differ from each other.
#[derive(Default)]
struct Drawer {
    solver: Solver<'static>,
    seen: HashSet<Vec<u32>>,
    /// How many positions it has drawn, with those that were not fair.
    drawn: u64,
}

impl Drawer {
    /// Gives `None` if there are no more puzzles with `size` legal moves.
    fn next(&mut self, seed: Seed, size: u32, cap: u32) -> Option<Puzzle> {
        loop {
            let seed = seed.derive("puzzle", self.drawn);
            let is_new = |position: &Position| self.seen.insert(position.generators().to_vec());
            let opening = self.solver.draw_won(seed.derive("draw", 0), size, cap, is_new)?;
            self.drawn += 1;
            let position = Position::new(opening.moves());
            let answers = self.solver.all_wins(&position, u64::MAX).unwrap_or_default();
            if is_fair(&position, &answers) {
                return Some(Puzzle::new(opening, answers, seed));
            }
        }
    }
}

pub fn draw(seed: Seed, wanted: &Puzzles, cap: u32, cancel: &Cancel) -> Result<Vec<Puzzle>> {
    if wanted.weight == 0.0 {
        return Ok(Vec::new());
    }
    if !wanted.positions.is_empty() {
        return own_puzzles::solve(seed, &wanted.positions, cap, cancel);
    }
    let (mut drawer, count) = (Drawer::default(), wanted.per_tier);
    let sizes = wanted.tiers.iter().flat_map(|&tier| std::iter::repeat_n(tier, count as usize));
    let draw = |tier| {
        cancel.check()?;
        drawer.next(seed, tier, cap).ok_or_else(|| {
            input_error!(
                "there are fewer than {count} puzzles with {tier} legal moves under --max-move {cap}. Raise --max-move, or change the rubric's tiers"
            )
        })
    };
    sizes.map(draw).collect()
}

/// Draws a puzzle of about each size that is not among `taken`, as long as there is one.
pub fn draw_apart(
    seed: Seed,
    sizes: impl Iterator<Item = u32>,
    taken: &HashSet<Vec<u32>>,
    cap: u32,
) -> Vec<Puzzle> {
    let mut drawer = Drawer { seen: taken.clone(), ..Drawer::default() };
    let sizes = sizes.map(|size| size.clamp(*DRAWN_SIZES.start(), *DRAWN_SIZES.end()));
    sizes.filter_map(|size| drawer.next(seed, size, cap)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn puzzles_rise_by_tier_and_repeat_with_their_seed() {
        let drawn = |seed: u64| -> Vec<Opening> {
            let wanted = Puzzles {
                weight: 1.0,
                clock: 1.0,
                tiers: vec![12, 24],
                per_tier: 4,
                positions: Vec::new(),
                positions_file: None,
            };
            let puzzles =
                draw(seed.try_into().unwrap(), &wanted, 1000, &Cancel::default()).unwrap();
            puzzles.into_iter().map(|puzzle| puzzle.opening).collect()
        };
        let sizes: Vec<u64> = drawn(1)
            .iter()
            .map(|opening| Position::new(opening.moves()).gaps().unwrap().count())
            .collect();
        assert_eq!(sizes, [[12; 4], [24; 4]].concat());
        assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
    }
}
