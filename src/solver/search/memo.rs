//! The P-positions that the search has proved, and how much room they may take.
//! Most questions have the answer no, which a sieve gives from the processor's cache.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::space::State;
use super::table::{Sieve, SieveView, Table, hash};

const FIRST_SLOTS: usize = 1 << 12;
/// Up to this size the table grows fourfold. Beyond it memory matters more than the copying.
const SMALL_BYTES: usize = 1 << 20;

pub struct Memo<const W: usize> {
    sieve: Sieve,
    table: Table<W>,
    count: AtomicUsize,
}

pub struct Losses<'a, const W: usize> {
    sieve: SieveView<'a>,
    table: &'a Table<W>,
}

impl<const W: usize> Losses<'_, W> {
    #[inline(always)]
    pub fn holds(&self, state: &State<W>) -> bool {
        let hash = hash(state);
        self.sieve.may_hold(hash) && self.table.holds(state, hash)
    }
}

impl<const W: usize> Memo<W> {
    const BYTES_A_SLOT: usize = 8 * W + Sieve::BYTES_A_SLOT;

    pub fn new() -> Option<Self> {
        let (sieve, table) = (Sieve::new(FIRST_SLOTS)?, Table::new(FIRST_SLOTS)?);
        Some(Memo { sieve, table, count: AtomicUsize::new(0) })
    }

    #[inline(always)]
    pub fn losses(&self) -> Losses<'_, W> {
        Losses { sieve: self.sieve.view(), table: &self.table }
    }

    /// Whether it was new.
    pub fn add_loss(&self, state: &State<W>) -> bool {
        let hash = hash(state);
        self.sieve.view().add(hash);
        self.table.insert(state, hash)
    }

    /// Threads count what they added in batches, to keep off each other's cache lines.
    pub fn count(&self, added: usize) {
        self.count.fetch_add(added, Relaxed);
    }

    /// Whether `more` entries would crowd the table.
    pub fn needs_room(&self, more: usize) -> bool {
        self.count.load(Relaxed) + more > self.table.capacity() / 2
    }

    pub fn bytes(&self) -> usize {
        self.table.capacity() * Self::BYTES_A_SLOT
    }

    /// `None` if that would take more than `most_bytes`, or more than the machine has.
    pub fn make_room(&mut self, more: usize, most_bytes: usize) -> Option<()> {
        while self.needs_room(more) {
            let slots = self.table.capacity();
            let wanted = slots * if self.bytes() < SMALL_BYTES { 4 } else { 2 };
            let larger = wanted.min(most_bytes / Self::BYTES_A_SLOT);
            let sieve = (larger > slots + slots / 8).then(|| Sieve::new(larger))??;
            self.table.grow(larger, |hash| sieve.view().add(hash))?;
            self.sieve = sieve;
        }
        Some(())
    }
}
