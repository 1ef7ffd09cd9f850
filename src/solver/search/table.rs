//! A set of positions, shared by all threads. Whole keys are kept, so a hit is never a guess.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::space::State;
use super::words::{HUGE_PAGE, Words};

/// WebAssembly has no instruction for a product of 128 bits, and takes many steps over one.
const HAS_WIDE_PRODUCT: bool = cfg!(target_pointer_width = "64");

#[inline(always)]
pub fn hash<const W: usize>(state: &State<W>) -> u64 {
    let mut hash = 0;
    for &[low, high] in state.as_chunks().0 {
        hash = mix(low ^ hash, high);
    }
    hash
}

#[inline(always)]
fn mix(low: u64, high: u64) -> u64 {
    const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];
    if HAS_WIDE_PRODUCT {
        let product = u128::from(low ^ ODD[0]) * u128::from(high ^ ODD[1]);
        return product as u64 ^ (product >> 64) as u64;
    }
    let sum = low.wrapping_mul(ODD[0]).rotate_left(32) ^ high.wrapping_mul(ODD[1]);
    let product = (sum ^ sum >> 29).wrapping_mul(ODD[0]);
    product ^ product >> 32
}

#[inline(always)]
fn scale(hash: u64, range: usize) -> usize {
    if !HAS_WIDE_PRODUCT {
        return (((hash >> 32) * range as u64) >> 32) as usize;
    }
    ((u128::from(hash) * range as u128) >> 64) as usize
}

/// Linear probing over slots that are written once. Words are stored inverted, and no lane is
/// ever all ones, so a word that is still zero matches nothing: a reader needs no lock.
pub struct Table<const W: usize> {
    words: Words,
}

impl<const W: usize> Table<W> {
    pub fn new(slots: usize) -> Option<Self> {
        Some(Table { words: Words::new(slots * W)? })
    }

    #[inline(always)]
    fn slots(&self) -> &[[AtomicU64; W]] {
        self.words.get().as_chunks().0
    }

    pub fn capacity(&self) -> usize {
        self.slots().len()
    }

    /// The free slot at which a look-up from `at` ends, or `None` if it finds the position.
    #[inline(always)]
    fn probe(&self, state: &State<W>, mut at: usize) -> Option<usize> {
        let slots = self.slots();
        loop {
            let Some(slot) = slots.get(at) else {
                at = 0;
                continue;
            };
            // This is read only once, since another thread may be filling the slot.
            let first = slot[0].load(Relaxed);
            let differing =
                (1..W).fold(!first ^ state[0], |bits, i| bits | !slot[i].load(Relaxed) ^ state[i]);
            if differing == 0 {
                return None;
            } else if first == 0 {
                return Some(at);
            }
            at += 1;
        }
    }

    #[inline(always)]
    pub fn holds(&self, state: &State<W>, hash: u64) -> bool {
        self.probe(state, scale(hash, self.capacity())).is_none()
    }

    /// Says whether the state was new. The caller keeps the table from filling up.
    pub fn insert(&self, state: &State<W>, hash: u64) -> bool {
        let mut from = scale(hash, self.capacity());
        while let Some(at) = self.probe(state, from) {
            let slot = &self.slots()[at];
            if slot[0].compare_exchange(0, !state[0], Relaxed, Relaxed).is_ok() {
                (1..W).for_each(|word| slot[word].store(!state[word], Relaxed));
                return true;
            }
            from = at;
        }
        false
    }

    /// Slots are in the order of their hashes, so the old table is given back as fast as the
    /// new one fills, and the two never take their full size at once.
    pub fn grow(&mut self, slots: usize, mut visit: impl FnMut(u64)) -> Option<()> {
        let mut old = std::mem::replace(self, Table::new(slots)?);
        let stride = HUGE_PAGE / (8 * W);
        for start in (0..old.capacity()).step_by(stride) {
            let end = old.capacity().min(start + stride);
            for slot in old.slots()[start..end].iter().filter(|slot| slot[0].load(Relaxed) != 0) {
                let state = std::array::from_fn(|word| !slot[word].load(Relaxed));
                let hash = hash(&state);
                self.insert(&state, hash);
                visit(hash);
            }
            old.words.release(end * W);
        }
        Some(())
    }
}

/// A Bloom filter, small enough to stay in the processor's cache.
pub struct Sieve(Words);

/// The bits that a hash sets in its word. Looking them up is quicker than making them.
static PATTERNS: [u64; 1024] = {
    let (mut patterns, mut index, mut random) = ([0u64; 1024], 0, 1u64);
    while index < patterns.len() {
        random = random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        patterns[index] |= 1 << (random >> 58);
        index += (patterns[index].count_ones() == 4) as usize;
    }
    patterns
};

impl Sieve {
    pub const BYTES_A_SLOT: usize = 1;

    pub fn new(slots: usize) -> Option<Sieve> {
        Words::new(1 << (slots * Self::BYTES_A_SLOT / 8).ilog2()).map(Sieve)
    }

    pub fn try_clone(&self) -> Option<Sieve> {
        let copy = Words::new(self.0.get().len())?;
        copy.get()
            .iter()
            .zip(self.0.get())
            .for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
        Some(Sieve(copy))
    }

    #[inline(always)]
    pub fn view(&self) -> SieveView<'_> {
        let words = self.0.get();
        assert!(!words.is_empty(), "this spares each look-up its bounds check");
        SieveView(words)
    }
}

pub struct SieveView<'a>(&'a [AtomicU64]);

impl SieveView<'_> {
    #[inline(always)]
    fn place(&self, hash: u64) -> (&AtomicU64, u64) {
        let (word, pattern) = (hash as usize / PATTERNS.len(), hash as usize % PATTERNS.len());
        (&self.0[word & (self.0.len() - 1)], PATTERNS[pattern])
    }

    #[inline(always)]
    pub fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = self.place(hash);
        word.load(Relaxed) & bits == bits
    }

    pub fn add(&self, hash: u64) {
        let (word, bits) = self.place(hash);
        word.fetch_or(bits, Relaxed);
    }
}
