//! A match's games as statistical samples, two to a sample.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::record::{Record, Seat};

#[derive(Default)]
pub struct Pairs {
    /// How many openings have been played, including this pair's.
    pub openings: usize,
    /// The first bot's half points in this pair's first game, and that game's fingerprint.
    half_pair: Option<(usize, u64)>,
    /// The fingerprint of the first pair played from each opening.
    first_lap: Vec<u64>,
    in_first_lap: [u64; 5],
    in_all: [u64; 5],
    has_varied: bool,
}

impl Pairs {
    pub fn of(openings: usize) -> Pairs {
        Pairs { openings, ..Pairs::default() }
    }

    /// Games must come in the order played. `seat` is the seat of the first bot.
    pub fn add(&mut self, record: &Record, seat: Seat) {
        let half_points =
            if record.winner.is_none() { 1 } else { 2 * usize::from(record.was_won_by(seat)) };
        let earlier = self.half_pair.take();
        let mut hasher = DefaultHasher::new();
        (earlier, &record.moves, half_points).hash(&mut hasher);
        let Some((earlier_points, _)) = earlier else {
            self.half_pair = Some((half_points, hasher.finish()));
            return;
        };
        match self.first_lap.get(self.played() as usize % self.openings) {
            Some(&first) => self.has_varied |= first != hasher.finish(),
            None => {
                self.first_lap.push(hasher.finish());
                self.in_first_lap[earlier_points + half_points] += 1;
            }
        }
        self.in_all[earlier_points + half_points] += 1;
    }

    fn played(&self) -> u64 {
        self.in_all.iter().sum()
    }

    /// How many pairs have only repeated an earlier one, if every one so far has.
    pub fn mere_repeats(&self) -> u64 {
        if self.has_varied { 0 } else { self.played() - self.first_lap.len() as u64 }
    }

    /// Counts the pairs by score, worst first. Repeats by deterministic bots are not counted.
    pub fn samples(&self) -> &[u64; 5] {
        if self.has_varied { &self.in_all } else { &self.in_first_lap }
    }
}
