//! The moves known to lose in each position of the path, and the P-positions that show it.
//!
//! If m loses to r, they leave a P-position Q. Take any other move that is a sum in Q and is not
//! r. It cannot make r a sum, since r is a minimal generator of Q. So after it m still loses to r,
//! and the position inherits that refutation.

use bytemuck::cast_slice;

use super::space::{BLOCK, Lane, Space, State};

/// One position's share of the stacks.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    first: usize,
    pub blocks: usize,
}

impl Frame {
    fn end(self) -> usize {
        self.first + self.blocks
    }
}

/// A move, as the place that it has in a position's counts.
#[derive(Clone, Copy)]
pub struct Place<L> {
    residue: usize,
    lap: L,
}

pub struct Refuted<L> {
    modulus: u32,
    /// The modulus, rounded up so that rows can be written four at a time.
    rows: usize,
    /// A bit for each move, in blocks.
    moves: Vec<u64>,
    /// For each block and residue, that residue's count in each move's Q, with r left legal.
    /// Held this way round, one comparison finds all that a move inherits.
    counts: Vec<[L; BLOCK]>,
}

impl<L: Lane> Refuted<L> {
    pub fn new(modulus: u32) -> Self {
        let rows = (modulus as usize).next_multiple_of(4);
        Refuted { modulus, rows, moves: Vec::new(), counts: Vec::new() }
    }

    #[inline(always)]
    pub fn place(&self, number: u32) -> Place<L> {
        let (lap, residue) = (number / self.modulus, number % self.modulus);
        Place { residue: residue as usize, lap: L::saturated(lap) }
    }

    /// A frame above `parent`, whose moves must all be set. `None` if it would pass `most_bytes`.
    #[inline(always)]
    pub fn push(&mut self, parent: Frame, blocks: usize, most_bytes: usize) -> Option<Frame> {
        let frame = Frame { first: parent.end(), blocks };
        if self.moves.len() < frame.end() {
            let rows = frame.end() * self.rows;
            (rows * size_of::<[L; BLOCK]>() <= most_bytes).then_some(())?;
            self.moves.resize(frame.end(), 0);
            self.counts.resize(rows, [L::FULL; BLOCK]);
        }
        let from = parent.first * self.rows;
        let copied = from..from + blocks.min(parent.blocks) * self.rows;
        self.counts.copy_within(copied, frame.first * self.rows);
        Some(frame)
    }

    #[inline(always)]
    pub fn moves(&self, frame: Frame, block: usize) -> u64 {
        self.moves[frame.first + block]
    }

    #[inline(always)]
    pub fn set_moves(&mut self, frame: Frame, block: usize, moves: u64) {
        self.moves[frame.first + block] = moves;
    }

    #[inline(always)]
    pub fn holds(&self, frame: Frame, number: u32) -> bool {
        self.moves(frame, number as usize / BLOCK) >> (number as usize % BLOCK) & 1 == 1
    }

    /// The moves of one block that still lose after the move at `place`.
    #[inline(always)]
    pub fn inherited<const W: usize>(
        &self,
        space: &impl Space<W, Lane = L>,
        frame: Frame,
        place: Place<L>,
        block: usize,
    ) -> u64 {
        let counts = &self.counts[(frame.first + block) * self.rows + place.residue];
        self.moves(frame, block) & space.at_most(counts, place.lap)
    }

    /// Notes that each of two moves loses to the other, since together they leave `loss`.
    #[inline(always)]
    pub fn add<const W: usize>(&mut self, frame: Frame, pair: [u32; 2], loss: &State<W>) {
        for [number, reply] in [pair, [pair[1], pair[0]]] {
            // An older refutation is inherited more often.
            if self.holds(frame, number) {
                continue;
            }
            let (block, bit) = (frame.first + number as usize / BLOCK, number as usize % BLOCK);
            let reply = self.place(reply);
            self.moves[block] |= 1 << bit;
            let rows = &mut self.counts[block * self.rows..][..self.rows];
            let counts = cast_slice::<u64, L>(loss).as_chunks::<4>().0;
            for (rows, counts) in rows.as_chunks_mut::<4>().0.iter_mut().zip(counts) {
                (0..4).for_each(|row| rows[row][bit] = counts[row]);
            }
            rows[reply.residue][bit] = L::saturated(reply.lap.into() + 1);
        }
    }
}
