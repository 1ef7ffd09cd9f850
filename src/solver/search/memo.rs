//! The P-positions that the search has proved, and how much room they may take.
//! Most questions have the answer no, which a sieve gives from the processor's cache.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::space::State;
use super::table::{Sieve, SieveView, Table, hash};

const FIRST_SLOTS: usize = 1 << 12;
/// Up to this size the table grows fourfold. Beyond it memory matters more than the copying.
const SMALL_BYTES: usize = 1 << 20;
/// Every sieve is written for every P-position, so further threads share these.
const MOST_SIEVES: usize = 4;

pub struct Memo<const W: usize> {
    /// These are copies of one sieve, since a core is faster at reading what no other reads.
    sieves: Vec<Sieve>,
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
    pub fn new() -> Option<Self> {
        let (sieve, table) = (Sieve::new(FIRST_SLOTS)?, Table::new(FIRST_SLOTS)?);
        Some(Memo { sieves: vec![sieve], table, count: AtomicUsize::new(0) })
    }

    /// Gives each thread a sieve, as far as memory allows, and says how many there are.
    pub fn share_among(&mut self, threads: usize) -> usize {
        while self.sieves.len() < threads.min(MOST_SIEVES)
            && let Some(copy) = self.sieves[0].try_clone()
        {
            self.sieves.push(copy);
        }
        self.sieves.len()
    }

    #[inline(always)]
    pub fn losses(&self, sieve: usize) -> Losses<'_, W> {
        Losses { sieve: self.sieves[sieve].view(), table: &self.table }
    }

    /// Says whether the state was new.
    pub fn add_loss(&self, state: &State<W>) -> bool {
        let hash = hash(state);
        self.sieves.iter().for_each(|sieve| sieve.view().add(hash));
        self.table.insert(state, hash)
    }

    /// Threads count what they added in batches, to keep off each other's cache lines.
    pub fn count(&self, added: usize) {
        self.count.fetch_add(added, Relaxed);
    }

    pub fn needs_room(&self, more: usize) -> bool {
        self.count.load(Relaxed) + more > self.table.capacity() / 2
    }

    fn bytes_a_slot(&self) -> usize {
        8 * W + self.sieves.len() * Sieve::BYTES_A_SLOT
    }

    pub fn bytes(&self) -> usize {
        self.table.capacity() * self.bytes_a_slot()
    }

    /// `None` if that would take more than `most_bytes`, or more than the machine has.
    pub fn make_room(&mut self, more: usize, most_bytes: usize) -> Option<()> {
        while self.needs_room(more) {
            let slots = self.table.capacity();
            let wanted = slots * if self.bytes() < SMALL_BYTES { 4 } else { 2 };
            let larger = wanted.min(most_bytes / self.bytes_a_slot());
            (larger > slots + slots / 8).then_some(())?;
            let sieves: Vec<_> =
                self.sieves.iter().map(|_| Sieve::new(larger)).collect::<Option<_>>()?;
            self.table
                .grow(larger, |hash| sieves.iter().for_each(|sieve| sieve.view().add(hash)))?;
            self.sieves = sieves;
        }
        Some(())
    }
}
