//! The solved positions, shared by all threads. Whole keys are kept, so a hit is never a guess.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::MmapMut;

use super::space::State;

/// Zeroed words, on huge pages where there are any: nearly every look-up would miss the TLB.
struct Words(MmapMut, usize);

const HUGE_PAGE: usize = 2 << 20;

impl Words {
    fn new(count: usize) -> Option<Words> {
        // Only a map of whole huge pages is placed on their boundaries.
        let unit = if count * 8 >= HUGE_PAGE / 16 { HUGE_PAGE } else { 8 };
        let map = MmapMut::map_anon((count * 8).next_multiple_of(unit)).ok()?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Words(map, count))
    }

    #[inline(always)]
    fn get(&self) -> &[AtomicU64] {
        // SAFETY: the map is page-aligned, long enough, writable and private, and is never used as bytes.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.1) }
    }

    /// Gives the memory of the first `count` words back. They read as zeros afterwards.
    fn release(&mut self, count: usize) {
        // SAFETY: `&mut self` shows that nothing else is looking at them.
        let _ = unsafe {
            self.0.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, 0, count * 8)
        };
    }
}

#[inline(always)]
pub fn hash<const W: usize>(state: &State<W>) -> u64 {
    let mut hash = 0;
    for &[low, high] in state.as_chunks().0 {
        let product = u128::from(low ^ hash ^ 0x9e37_79b9_7f4a_7c15)
            * u128::from(high ^ 0xd1b5_4a32_d192_ed03);
        hash = product as u64 ^ (product >> 64) as u64;
    }
    hash
}

#[inline(always)]
fn scale(hash: u64, range: usize) -> usize {
    ((u128::from(hash) * range as u128) >> 64) as usize
}

/// Linear probing over slots that are written once. Words are stored inverted, and no lane is
/// ever all ones, so a word that is still zero matches nothing: a reader needs no lock.
pub struct Table<const W: usize> {
    words: Words,
    /// The bits of the first word that hold a note about the position, and not its key.
    note_bits: u64,
}

impl<const W: usize> Table<W> {
    pub fn new(slots: usize, note_bits: u64) -> Option<Self> {
        Some(Table { words: Words::new(slots * W)?, note_bits })
    }

    #[inline(always)]
    fn slots(&self) -> &[[AtomicU64; W]] {
        self.words.get().as_chunks().0
    }

    pub fn capacity(&self) -> usize {
        self.slots().len()
    }

    /// The start of a cache line, so that most look-ups need only that line.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        scale(hash, self.capacity()) & !(8usize.div_ceil(W) - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        let slot = self.slots().as_ptr().wrapping_add(self.home(hash));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch is a hint, and every x86-64 processor has SSE.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_NTA }>(slot.cast());
        }
        let _ = slot;
    }

    /// The position's note, or the free slot at which the look-up ended.
    #[inline(always)]
    fn probe(&self, state: &State<W>, mut at: usize) -> Result<u64, usize> {
        let slots = self.slots();
        loop {
            let Some(slot) = slots.get(at) else {
                at = 0;
                continue;
            };
            let first = slot[0].load(Relaxed);
            if first == 0 {
                return Err(at);
            }
            let rest = (1..W)
                .fold(0, |differing, word| differing | (!slot[word].load(Relaxed) ^ state[word]));
            if (!first ^ state[0]) & !self.note_bits | rest == 0 {
                return Ok(!first & self.note_bits);
            }
            at += 1;
        }
    }

    #[inline(always)]
    pub fn get(&self, state: &State<W>, hash: u64) -> Option<u64> {
        self.probe(state, self.home(hash)).ok()
    }

    /// Whether it was new. The caller keeps the table from filling up.
    #[inline(always)]
    pub fn insert(&self, state: &State<W>, hash: u64, note: u64, is_shared: bool) -> bool {
        let mut from = self.home(hash);
        while let Err(at) = self.probe(state, from) {
            let (slot, first) = (&self.slots()[at], !(state[0] | note));
            if !is_shared {
                slot[0].store(first, Relaxed);
            } else if slot[0].compare_exchange(0, first, Relaxed, Relaxed).is_err() {
                from = at;
                continue;
            }
            (1..W).for_each(|word| slot[word].store(!state[word], Relaxed));
            return true;
        }
        false
    }

    /// Slots are in the order of their hashes, so the old table is given back as fast as the
    /// new one fills, and the two never take their full size at once.
    pub fn grow(&mut self, slots: usize, mut visit: impl FnMut(u64)) -> Option<()> {
        let mut old = std::mem::replace(self, Table::new(slots, self.note_bits)?);
        let stride = HUGE_PAGE / (8 * W);
        for start in (0..old.capacity()).step_by(stride) {
            let end = old.capacity().min(start + stride);
            for slot in old.slots()[start..end].iter().filter(|slot| slot[0].load(Relaxed) != 0) {
                let mut state = std::array::from_fn(|word| !slot[word].load(Relaxed));
                let note = state[0] & self.note_bits;
                state[0] ^= note;
                let hash = hash(&state);
                self.insert(&state, hash, note, false);
                visit(hash);
            }
            old.words.release(end * W);
        }
        Some(())
    }
}

/// A Bloom filter, small enough to stay in the processor's cache.
pub struct Sieve(Words);

impl Sieve {
    /// For a table of this many slots.
    pub fn new(slots: usize) -> Option<Sieve> {
        Words::new(slots / 4).map(Sieve)
    }

    #[inline(always)]
    pub fn view(&self) -> SieveView<'_> {
        SieveView(self.0.get())
    }
}

pub struct SieveView<'a>(&'a [AtomicU64]);

impl SieveView<'_> {
    #[inline(always)]
    fn place(&self, hash: u64) -> (&AtomicU64, u64) {
        (
            &self.0[scale(hash, self.0.len())],
            1 << (hash % 64) | 1 << (hash / 64 % 64) | 1 << (hash / 4096 % 64),
        )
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
