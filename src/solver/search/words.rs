//! Zeroed memory for the search's tables, which every thread may read and write.

use std::sync::atomic::AtomicU64;

pub const HUGE_PAGE: usize = 2 << 20;

/// It uses huge pages where it can, since nearly every look-up would otherwise miss the TLB.
#[cfg(unix)]
pub struct Words(memmap2::MmapMut, usize);

#[cfg(unix)]
impl Words {
    pub fn new(count: usize) -> Option<Words> {
        // Only a map of whole huge pages is placed on their boundaries.
        let unit = if count * 8 >= HUGE_PAGE / 16 { HUGE_PAGE } else { 8 };
        let map = memmap2::MmapMut::map_anon((count * 8).next_multiple_of(unit)).ok()?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Words(map, count))
    }

    #[inline(always)]
    pub fn get(&self) -> &[AtomicU64] {
        // SAFETY: the map is page-aligned, long enough, writable and private, and is never used as bytes.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.1) }
    }

    /// Gives the memory of the first `count` words back. They must not be used again.
    pub fn release(&mut self, count: usize) {
        let advice = memmap2::UncheckedAdvice::DontNeed;
        // SAFETY: `&mut self` shows that nothing else is looking at them.
        let _ = unsafe { self.0.unchecked_advise_range(advice, 0, count * 8) };
    }
}

/// WebAssembly has no memory maps, and cannot give memory back.
#[cfg(not(unix))]
pub struct Words(Vec<AtomicU64>);

#[cfg(not(unix))]
impl Words {
    pub fn new(count: usize) -> Option<Words> {
        let mut words = Vec::new();
        words.try_reserve_exact(count).ok()?;
        words.resize_with(count, AtomicU64::default);
        Some(Words(words))
    }

    pub fn get(&self) -> &[AtomicU64] {
        &self.0
    }

    pub fn release(&mut self, _: usize) {}
}
