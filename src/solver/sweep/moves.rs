//! The moves of one residue, made on a whole line at once.
//!
//! The additions here cannot overflow. They wrap so that a build which checks for that still makes
//! vector instructions of them.

use std::array::from_fn;

use super::region::{Count, LARGEST_COUNT};

/// Replaces a line's last count, so that it lowers none of the others.
pub const UNBOUNDED: Count = LARGEST_COUNT + 1;

/// The counts of a line, ready for moves.
pub struct Line<'a, const LANES: usize> {
    counts: &'a [Count; LANES],
    /// It starts with two copies of the counts, so that a rotation of them is a slice.
    twice: [[Count; LANES]; 2],
    /// No position of the line has a larger count.
    largest: Count,
}

impl<'a, const LANES: usize> Line<'a, LANES> {
    #[inline(always)]
    pub fn new(counts: &'a [Count; LANES], modulus: usize, largest_last: Count) -> Self {
        let mut twice = [*counts; 2];
        twice.as_flattened_mut()[modulus..][..LANES].copy_from_slice(counts);
        let known = counts.map(|count| if count == UNBOUNDED { largest_last } else { count });
        Line { counts, twice, largest: known.into_iter().fold(0, Count::max) }
    }
}

pub struct Moves<const LANES: usize> {
    /// For each multiple of the residue: where the rotated counts start in two copies of the
    /// counts, and the laps that each gains.
    multiples: Vec<(usize, [Count; LANES])>,
    /// For each lane: the least multiple that leads there from the last residue, and its laps.
    times_from_last: [Count; LANES],
    laps_from_last: [Count; LANES],
}

impl<const LANES: usize> Moves<LANES> {
    pub fn new(modulus: usize, residue: usize, last: usize) -> Self {
        let multiple = |times: usize| {
            let (step, start) = (times * residue, modulus - times * residue % modulus);
            (start, from_fn(|lane| (((lane + start) % modulus + step) / modulus) as Count))
        };
        let times = |lane| {
            (1..modulus).find(|times| lane != last && (last + times * residue) % modulus == lane)
        };
        let laps = |times| ((last + times * residue) / modulus) as Count;
        Moves {
            multiples: (1..modulus).map(multiple).collect(),
            times_from_last: from_fn(|lane| times(lane).unwrap_or(0) as Count),
            laps_from_last: from_fn(|lane| times(lane).map_or(UNBOUNDED, laps)),
        }
    }

    /// The counts after the move of `laps` whole laps.
    #[inline(always)]
    pub fn play(&self, line: &Line<LANES>, laps: Count) -> [Count; LANES] {
        let mut child = *line.counts;
        let mut whole: Count = 0;
        for (start, gained) in &self.multiples {
            whole = whole.wrapping_add(laps);
            if whole >= line.largest {
                break;
            }
            let rotated = &line.twice.as_flattened()[*start..][..LANES];
            for lane in 0..LANES {
                let sum = rotated[lane].wrapping_add(gained[lane]).wrapping_add(whole);
                child[lane] = child[lane].min(sum);
            }
        }
        child
    }

    /// After that move, no count exceeds the last count by more than this.
    #[inline(always)]
    pub fn reach_of_last(&self, laps: Count) -> [Count; LANES] {
        from_fn(|lane| {
            self.times_from_last[lane].wrapping_mul(laps).wrapping_add(self.laps_from_last[lane])
        })
    }
}
