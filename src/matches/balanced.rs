//! `--openings @balanced`: won positions from easy to hard. Each is played from both seats, so a
//! bot gains on its rival only where it finds a win that the rival misses.

use std::collections::HashSet;

use crate::error::Result;
use crate::game::{Opening, Position};
use crate::seed::Seed;
use crate::solver::Solver;

/// Counts of legal moves, mixed so that a short match meets the whole range. A stored tournament
/// draws its openings again to resume, so these never change.
const SIZES: [u32; 10] = [32, 52, 24, 40, 64, 28, 46, 20, 36, 58];
const MOST_OPENINGS: u64 = 10_000;
/// Too few positions fit under a lower cap.
pub const LEAST_CAP: u32 = 30;

/// Draws one opening, whose size the seed chooses too.
pub fn balanced_opening(seed: Seed, cap: u32) -> Option<Opening> {
    let size = SIZES[(seed.derive("size", 0).value() % SIZES.len() as u64) as usize];
    Solver::default().draw_won(seed, size.min(cap / 2), cap, |_| true)
}

/// Draws different openings, each only when it is needed. Under a small cap they run out sooner.
/// None of them is among the `seen` ones, which are given by their moves.
pub fn balanced_openings(
    seed: Seed,
    cap: u32,
    mut seen: HashSet<Vec<u32>>,
) -> Result<impl Iterator<Item = Opening>> {
    if cap < LEAST_CAP {
        refuse!("--openings @balanced needs a --max-move of at least {LEAST_CAP}");
    }
    let draw = move |(number, size): (u64, u32)| {
        let is_new = |position: &Position| seen.insert(position.generators().to_vec());
        // A position's largest legal move can be twice the count of its legal moves.
        let (seed, size) = (seed.derive("balanced opening", number), size.min(cap / 2));
        Solver::default().draw_won(seed, size, cap, is_new)
    };
    Ok((0..MOST_OPENINGS).zip(SIZES.into_iter().cycle()).map_while(draw).fuse())
}
