//! What the search has proved, and how much room that may take.
//!
//! P-positions are rare, and finding one among a position's children settles it. So they have
//! a table of their own, behind a sieve that answers most questions from the cache.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::space::State;
use super::table::{Sieve, SieveView, Table};

const FIRST_SLOTS: usize = 1 << 12;
/// Up to this size a table grows fourfold. Beyond it memory matters more than the copying.
const SMALL_BYTES: usize = 1 << 20;

pub struct Memo<const W: usize> {
    sieve: Sieve,
    losses: Table<W>,
    /// Each with its winning move, where that fits in the spare lane.
    pub wins: Table<W>,
    loss_count: AtomicUsize,
    win_count: AtomicUsize,
}

/// The positions in which the player to move is known to lose.
pub struct Losses<'a, const W: usize> {
    sieve: SieveView<'a>,
    table: &'a Table<W>,
}

impl<const W: usize> Losses<'_, W> {
    #[inline(always)]
    pub fn holds(&self, state: &State<W>, hash: u64) -> bool {
        self.sieve.may_hold(hash) && self.table.get(state, hash).is_some()
    }
}

fn is_crowded<const W: usize>(table: &Table<W>, count: usize) -> bool {
    count > table.capacity() / 4 * 3
}

impl<const W: usize> Memo<W> {
    pub fn new(note_bits: u64) -> Option<Self> {
        Some(Memo {
            sieve: Sieve::new(FIRST_SLOTS)?,
            losses: Table::new(FIRST_SLOTS, 0)?,
            wins: Table::new(FIRST_SLOTS, note_bits)?,
            loss_count: AtomicUsize::new(0),
            win_count: AtomicUsize::new(0),
        })
    }

    #[inline(always)]
    pub fn losses(&self) -> Losses<'_, W> {
        Losses { sieve: self.sieve.view(), table: &self.losses }
    }

    /// Whether it was new.
    pub fn add_loss(&self, state: &State<W>, hash: u64) -> bool {
        self.sieve.view().add(hash);
        self.losses.insert(state, hash, 0, true)
    }

    /// Threads count what they added in batches, to keep off each other's cache lines.
    pub fn count(&self, wins: usize, losses: usize) {
        self.win_count.fetch_add(wins, Relaxed);
        self.loss_count.fetch_add(losses, Relaxed);
    }

    /// Whether `more` entries in either table would crowd it.
    pub fn needs_room(&self, more: usize) -> bool {
        is_crowded(&self.losses, self.loss_count.load(Relaxed) + more)
            || is_crowded(&self.wins, self.win_count.load(Relaxed) + more)
    }

    pub fn bytes(&self) -> usize {
        (self.losses.capacity() + self.wins.capacity()) * 8 * W + self.losses.capacity() * 2
    }

    /// `None` if that would take more than `most_bytes`, or more than the machine has.
    pub fn make_room(&mut self, more: usize, most_bytes: usize) -> Option<()> {
        while self.needs_room(more) {
            let spare_slots = most_bytes.saturating_sub(self.bytes()) / (8 * W + 2);
            let larger = |table: &Table<W>| {
                let slots = table.capacity();
                let wanted = if slots * 8 * W < SMALL_BYTES { 3 * slots } else { slots / 2 };
                (spare_slots > slots / 8).then(|| slots + wanted.min(spare_slots))
            };
            if is_crowded(&self.wins, *self.win_count.get_mut() + more) {
                self.wins.grow(larger(&self.wins)?, drop)?;
            } else {
                let slots = larger(&self.losses)?;
                let sieve = Sieve::new(slots)?;
                self.losses.grow(slots, |hash| sieve.view().add(hash))?;
                self.sieve = sieve;
            }
        }
        Some(())
    }
}
