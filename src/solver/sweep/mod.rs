//! The value of every position that can follow a long, narrow one, such as {5, 614} or {7, 130}.
//!
//! There a search spends its time in trying hundreds of moves in each position. A sweep goes through
//! all the positions from the smallest upwards, and tries one move for each residue.

mod layer;
mod lines;
mod moves;
mod pass;
mod region;
#[cfg(test)]
mod tests;

use lines::Lines;
use pass::Pass;
use region::{Count, MOST_LANES, Region};

use super::search::{Allowance, Portable, Searched, Space};
use crate::game::Gaps;

/// Up to this modulus a sweep is much faster than a search.
pub const WIDEST_WORTH_IT: usize = 9;
/// Up to this one it is about as fast, and the champion uses it because its cost is known beforehand.
pub const WIDEST: usize = 13;
/// Within this much memory, every index of a sweep fits in 32 bits.
const MOST_BYTES: usize = 960 << 20;

/// An estimate of what a sweep would take. For a position that is too wide for one, `states` is
/// still a fair guide to the longest that a search can take.
pub struct Plan {
    region: Region,
    pub states: u64,
    pub bytes: u64,
}

/// What a sweep of this size costs, in the states of a search. It is the same on every machine.
fn states(region: &Region, lines: f64, positions: f64) -> u64 {
    let levels = region.levels.len() as f64;
    (lines * levels * (levels + 8.0) / 10.5 + positions * levels / 330.0) as u64
}

impl Plan {
    /// Gives `None` for a position that is too wide or too long to estimate.
    pub fn new(gaps: &Gaps) -> Option<Plan> {
        let region = Region::below(gaps.counts())?;
        let size = region.size();
        let marks = size.positions_held * (region.levels.len() - 1) as f64 / 8.0;
        // The tree has fewer branches than lines, unless the lines are very short.
        let bytes = (4.0 * size.lines + 4.0 * size.lines_held + marks) as u64;
        Some(Plan { states: states(&region, size.lines, size.positions), bytes, region })
    }

    /// What making the estimate costs, in states.
    pub fn cost_of_making(gaps: &Gaps) -> u64 {
        100 * (gaps.counts().len() as u64).min(32).pow(2)
    }

    /// The states that a sweep is given, since the estimate may be too low.
    pub fn states_at_most(&self) -> u64 {
        self.states.saturating_add(self.states / 4)
    }

    pub fn fits_in(&self, bytes: usize) -> bool {
        self.bytes <= bytes.min(MOST_BYTES) as u64 / 5 * 4
    }

    /// The states for which a search is tried first. It may be lucky, and what it proves helps with
    /// later positions. The wider the position, the less a sweep gains on it.
    pub fn head_start(&self) -> u64 {
        match self.region.top.len() {
            ..=7 => self.states / 4,
            8 => self.states / 2,
            _ => self.states.saturating_mul(2),
        }
    }

    /// Gives the sweep, unless the allowance ran out, and what was spent.
    pub fn run(self, allowance: &Allowance) -> (Option<Sweep>, Searched) {
        let (lines, spent) = match self.region.top.len() {
            ..=8 => Pass::<8>::run(&self.region, allowance),
            _ => Pass::<MOST_LANES>::run(&self.region, allowance),
        };
        (lines.map(|lines| Sweep { top: self.region.top, lines }), spent)
    }
}

pub struct Sweep {
    top: Vec<Count>,
    lines: Lines,
}

impl Sweep {
    pub fn bytes(&self) -> usize {
        self.lines.bytes()
    }

    /// Gives a position's counts, if the sweep covers it.
    fn counts_of(&self, gaps: &Gaps) -> Option<[Count; MOST_LANES]> {
        let (modulus, mut counts) = (self.top.len(), [0; MOST_LANES]);
        if gaps.counts().len() == modulus {
            for (lane, &count) in gaps.counts().iter().enumerate() {
                counts[lane] = Count::try_from(count).ok().filter(|&it| it <= self.top[lane])?;
            }
        } else {
            for number in gaps.numbers() {
                let lane = number as usize % modulus;
                counts[lane] = Some(counts[lane] + 1).filter(|&count| count <= self.top[lane])?;
            }
        }
        Some(counts)
    }

    /// Finds the least winning move of a position, if the sweep covers it.
    pub fn solve(&self, gaps: &Gaps) -> Option<Searched> {
        const STATES_A_MOVE: u64 = 4;
        type State = [u64; MOST_LANES * size_of::<Count>() / 8];
        let state: State = bytemuck::cast(self.counts_of(gaps)?);
        let is_lost = |state: State| {
            let counts: [Count; MOST_LANES] = bytemuck::cast(state);
            self.lines.loss(&counts) == counts[self.lines.last]
        };
        let (space, largest) = (Portable::<u16>::new(self.top.len() as u32), gaps.largest() as u32);
        let mut states = STATES_A_MOVE;
        let mut wins = |&number: &u32| {
            states += STATES_A_MOVE;
            is_lost(space.after(state, number, largest))
        };
        let answer = if is_lost(state) { None } else { gaps.numbers().skip(1).find(&mut wins) };
        Some(Searched { answer: Some(answer), states, is_out_of_memory: false })
    }
}
