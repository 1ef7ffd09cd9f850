//! The running score of a match, in memory that does not grow with its games.

use std::collections::BTreeMap;

use crate::record::{Reason, Record, Seat};

/// With fewer games, one seat wins nearly all of them by chance too often.
const LEAST_GAMES_FOR_A_PATTERN: u64 = 8;

/// Gives the seat that won at least 85% of the games, whichever bot had it.
pub fn deciding_seat(wins_by_seat: [u64; 2], games: u64) -> Option<Seat> {
    let decides = |seat: &Seat| 20 * wins_by_seat[*seat] >= 17 * games;
    Seat::BOTH.into_iter().find(decides).filter(|_| games >= LEAST_GAMES_FOR_A_PATTERN)
}

#[derive(Default)]
pub struct Score {
    pub names: [String; 2],
    pub games: u64,
    pub wins: [u64; 2],
    pub wins_by_seat: [u64; 2],
    pub losses: BTreeMap<Reason, [u64; 2]>,
    /// Each bot's first forfeit of each kind, without its moves, and the first bot's seat in it.
    pub first_forfeits: Vec<(Record, Seat)>,
}

impl Score {
    pub(super) fn new(names: [&str; 2]) -> Score {
        let names = names.map(String::from);
        Score { names, ..Score::default() }
    }

    /// `seat` is the seat of the first bot.
    pub(super) fn add(&mut self, record: &Record, seat: Seat) {
        self.games += 1;
        let mut is_first_of_its_kind = false;
        for (index, seat) in [seat, seat.other()].into_iter().enumerate() {
            if record.was_won_by(seat) {
                self.wins[index] += 1;
                self.wins_by_seat[seat] += 1;
            } else {
                let losses = &mut self.losses.entry(record.reason).or_default()[index];
                is_first_of_its_kind |= *losses == 0;
                *losses += 1;
            }
        }
        if is_first_of_its_kind && record.reason.is_forfeit() {
            let brief = Record { moves: Vec::new(), times: Vec::new(), ..record.clone() };
            self.first_forfeits.push((brief, seat));
        }
    }

    pub fn deciding_seat(&self) -> Option<Seat> {
        deciding_seat(self.wins_by_seat, self.games)
    }

    pub fn winner(&self) -> Option<&str> {
        let [a, b] = self.wins;
        (a != b).then(|| &*self.names[usize::from(b > a)])
    }
}
