//! `--openings @balanced`: won positions from easy to hard. Each is played from both seats, so a
//! bot gains on its rival only where it finds a win that the rival misses.

use std::collections::HashSet;

use crate::error::Result;
use crate::game::{Opening, Position};
use crate::seed::Seed;
use crate::solver::Solver;

const MOST_OPENINGS: u64 = 10_000;

/// How hard the openings are. A stored tournament draws its openings again to resume, so a level's
/// figures never change.
#[derive(Clone, Copy, PartialEq)]
pub struct Level {
    pub name: &'static str,
    /// Counts of legal moves, mixed so that a short match meets the whole range.
    sizes: [u32; 10],
    /// Too few of its positions fit under a lower cap.
    pub least_cap: u32,
}

impl Level {
    pub const BALANCED: Level =
        Level { name: "@balanced", sizes: [32, 52, 24, 40, 64, 28, 46, 20, 36, 58], least_cap: 30 };
    pub const ALL: [Level; 3] = [
        Level::BALANCED,
        Level {
            name: "@balanced:hard",
            sizes: [80, 104, 66, 92, 125, 72, 98, 60, 86, 114],
            least_cap: 250,
        },
        Level {
            name: "@balanced:expert",
            sizes: [150, 180, 130, 250, 165, 140, 290, 125, 195, 330],
            least_cap: 660,
        },
    ];

    pub fn named(name: &str) -> Option<Level> {
        Level::ALL.into_iter().find(|level| level.name.eq_ignore_ascii_case(name))
    }

    pub fn harder(self) -> Option<Level> {
        Level::ALL.into_iter().skip_while(|&level| level != self).nth(1)
    }

    pub fn most_legal_moves(self) -> u32 {
        self.sizes.into_iter().max().unwrap_or_default()
    }

    /// Draws one opening, whose size the seed chooses too. What the solver remembers changes only
    /// how long that takes.
    pub fn opening(self, seed: Seed, cap: u32, solver: &mut Solver) -> Option<Opening> {
        let size = self.sizes[(seed.derive("size", 0).value() % self.sizes.len() as u64) as usize];
        solver.draw_won(seed, size.min(cap / 2), cap, |_| true)
    }

    /// Draws different openings, each only when it is needed. Under a small cap they run out sooner.
    /// None of them is among the `seen` ones, which are given by their moves.
    pub fn openings(
        self,
        seed: Seed,
        cap: u32,
        mut seen: HashSet<Vec<u32>>,
    ) -> Result<impl Iterator<Item = Opening>> {
        if cap < self.least_cap {
            refuse!("--openings {} needs a --max-move of at least {}", self.name, self.least_cap);
        }
        let draw = move |(number, size): (u64, u32)| {
            let is_new = |position: &Position| seen.insert(position.generators().to_vec());
            // A position's largest legal move can be twice the count of its legal moves.
            let (seed, size) = (seed.derive("balanced opening", number), size.min(cap / 2));
            Solver::default().draw_won(seed, size, cap, is_new)
        };
        Ok((0..MOST_OPENINGS).zip(self.sizes.into_iter().cycle()).map_while(draw).fuse())
    }
}
