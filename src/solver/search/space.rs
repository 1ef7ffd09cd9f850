//! Finite positions as the search holds them: for each residue of the smallest generator,
//! how many numbers of that residue are legal. These are the position's Kunz coordinates.
//!
//! Adding `d` to every sum rotates the residues by `d` and raises each count by the laps
//! made, and a move keeps the lesser of old and new. Doing so for d = n, 2n, 4n... plays n.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// The counts, packed into words.
pub type State<const W: usize> = [u64; W];

/// Moves are handled this many at a time, as the bits of a word.
pub const BLOCK: usize = 64;

pub trait Lane: Pod + Ord + Into<u32> + TryFrom<u32> + Send + Sync {
    /// No count has this value, so a saturated sum is larger than every count.
    const FULL: Self;

    fn saturated(value: u32) -> Self {
        Self::try_from(value).unwrap_or(Self::FULL)
    }
}

impl Lane for u8 {
    const FULL: u8 = u8::MAX;
}

impl Lane for u16 {
    const FULL: u16 = u16::MAX;
}

pub trait Space<const W: usize>: Sync {
    type Lane: Lane;

    /// Gets ready for moves up to this one.
    fn reach(&mut self, _largest: u32) {}

    /// The smallest generator of the position that the search started from.
    fn modulus(&self) -> u32;

    /// The legal numbers of one block, as bits.
    fn legal(&self, state: State<W>, block: usize) -> u64;

    /// The counts that are at most `lap`, as bits.
    fn at_most(&self, counts: &[Self::Lane; BLOCK], lap: Self::Lane) -> u64;

    /// The position after a move. No legal number exceeds `largest`.
    fn after(&self, state: State<W>, number: u32, largest: u32) -> State<W>;

    /// Runs `work` with this space's instructions enabled, so that moves can be inlined in it.
    #[inline(always)]
    fn with_features<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Plain Rust, for any processor and any width.
pub struct Portable<L> {
    modulus: u32,
    /// A bit at every multiple of the modulus.
    comb: u64,
    lane: PhantomData<L>,
}

impl<L> Portable<L> {
    pub fn new(modulus: u32) -> Portable<L> {
        let comb = (0..BLOCK).step_by(modulus as usize).map(|bit| 1 << bit).sum();
        Portable { modulus, comb, lane: PhantomData }
    }
}

impl<L: Lane, const W: usize> Space<W> for Portable<L> {
    type Lane = L;

    fn modulus(&self) -> u32 {
        self.modulus
    }

    fn at_most(&self, counts: &[L; BLOCK], lap: L) -> u64 {
        /// Multiplying by it gathers the low bits of eight bytes in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let flags = counts.map(|count| u8::from(count <= lap));
        let eights = flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
        eights.rfold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER) >> 56)
    }

    fn legal(&self, state: State<W>, block: usize) -> u64 {
        let (counts, first) = (cast_slice::<u64, L>(&state), (block * BLOCK) as u32);
        let mut residue = first % self.modulus;
        let mut bits = 0;
        for offset in 0..self.modulus.min(BLOCK as u32) {
            let least_sum = counts[residue as usize].into() * self.modulus + residue;
            bits |= self.comb << offset & !u64::MAX.unbounded_shl(least_sum.saturating_sub(first));
            residue = if residue + 1 == self.modulus { 0 } else { residue + 1 };
        }
        bits
    }

    fn after(&self, mut state: State<W>, number: u32, largest: u32) -> State<W> {
        let modulus = self.modulus as usize;
        let mut step = number;
        // The modulus times the move is a sum already.
        while step <= largest && step / number < self.modulus {
            let (laps, turn) = (step / self.modulus, step as usize % modulus);
            let before = state;
            let (staying, wrapping) =
                cast_slice::<u64, L>(&before)[..modulus].split_at(modulus - turn);
            let (low, high) = cast_slice_mut::<u64, L>(&mut state)[..modulus].split_at_mut(turn);
            for (counts, sources, laps) in [(high, staying, laps), (low, wrapping, laps + 1)] {
                for (count, &source) in counts.iter_mut().zip(sources) {
                    *count = (*count).min(L::saturated(source.into() + laps));
                }
            }
            step *= 2;
        }
        state
    }
}
