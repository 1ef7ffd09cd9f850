//! The P-positions of a region. A line holds at most one, since each of its positions leads to
//! those below it.

use super::region::{Count, Region};

/// A line has no P-position, because all its positions are won by a move in the last residue.
pub const WON_BELOW: Count = -1;
/// A line has no P-position, and no winning move in the last residue.
pub const LOST_NOWHERE: Count = Count::MAX;

pub struct Lines {
    /// The residues that choose a line, in the order of the levels.
    pub residues: Vec<usize>,
    /// The residue that runs along a line.
    pub last: usize,
    /// A tree with every level but the last. A branch plus a count gives the next branch, and in
    /// the end a line.
    pub branches: Vec<u32>,
    /// For each line, the last count of its P-position, or `WON_BELOW` or `LOST_NOWHERE`.
    pub losses: Vec<Count>,
}

impl Lines {
    pub fn new(region: &Region) -> Lines {
        let mut residues: Vec<usize> = region.levels.iter().map(|level| level.residue).collect();
        let last = residues.pop().expect("a region has levels");
        Lines { residues, last, branches: vec![0], losses: Vec::new() }
    }

    /// The number of a position's line.
    #[inline(always)]
    pub fn index<const LANES: usize>(&self, counts: &[Count; LANES]) -> usize {
        self.residues.iter().fold(0, |branch, &residue| {
            self.branches[branch].wrapping_add(counts[residue % LANES] as u32) as usize
        })
    }

    #[inline(always)]
    pub fn loss<const LANES: usize>(&self, counts: &[Count; LANES]) -> Count {
        self.losses[self.index(counts)]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.branches[..]) + size_of_val(&self.losses[..])
    }
}
