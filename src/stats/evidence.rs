//! The games of many bots as statistical samples, in whatever order they are read.
//!
//! As in a match, the two games of an opening are one sample, and two bots that only ever repeat
//! their games have each of those counted once.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};

use crate::record::{Reason, Record, Seat};

/// How a game is related to the other games between the same two bots.
#[derive(Clone, Copy)]
pub struct Pairing {
    /// Two games with the same number, from opposite seats, make a sample. Where no schedule gives
    /// a number, a game is paired with the next one from its opening.
    pub sample: Option<u64>,
    /// If this is false, the game need not be remembered.
    pub may_repeat: bool,
}

/// The numbers of two bots, the lower first. Scores are those of the first.
pub type Pair = [usize; 2];

#[derive(Default)]
pub struct Evidence {
    meetings: BTreeMap<Pair, Meeting>,
    /// The games that wait for the other game of their sample: the first bot's seat, and its wins.
    unpaired: HashMap<(Pair, u64), (Seat, usize)>,
    /// A hash of how each game went, by a hash of its bots, their seats and its opening.
    courses: HashMap<u64, u64>,
    hasher: RandomState,
}

#[derive(Default)]
pub struct Meeting {
    /// How many samples of one game, and of two, had each number of wins.
    samples: [[u64; 3]; 2],
    wins: [u64; 2],
    /// The wins in the games that repeat no earlier one.
    first_wins: [u64; 2],
    has_varied: bool,
    have_both_loaded: bool,
}

/// A group of samples that had the same result.
pub struct Samples {
    pub games: f64,
    pub wins: f64,
    /// How many they count as, once repeats are taken out.
    pub count: f64,
}

impl Evidence {
    /// `bots` are the numbers of the game's bots, in seat order.
    pub fn add(&mut self, record: &Record, bots: [usize; 2], pairing: Pairing) {
        let Some(winning_seat) = record.winning_seat() else { return };
        let seat = if bots[0] < bots[1] { Seat::First } else { Seat::Second };
        let (pair, winner) = ([bots[seat], bots[seat.other()]], usize::from(winning_seat != seat));
        let meeting = self.meetings.entry(pair).or_default();
        meeting.wins[winner] += 1;
        meeting.have_both_loaded |= record.reason != Reason::LoadError;
        let mut earlier = None;
        if pairing.may_repeat && !meeting.has_varied {
            let course = self.hasher.hash_one((&record.moves, winner));
            earlier = self.courses.insert(self.hasher.hash_one((bots, &record.opening)), course);
            meeting.has_varied = earlier.is_some_and(|earlier| earlier != course);
        }
        meeting.first_wins[winner] += u64::from(earlier.is_none());

        let wins = usize::from(winner == 0);
        let sample =
            (pair, pairing.sample.unwrap_or_else(|| self.hasher.hash_one(&record.opening)));
        match self.unpaired.remove(&sample) {
            Some((other_seat, other_wins)) if other_seat != seat => {
                meeting.samples[0][other_wins] -= 1;
                meeting.samples[1][other_wins + wins] += 1;
            }
            _ => {
                meeting.samples[0][wins] += 1;
                self.unpaired.insert(sample, (seat, wins));
            }
        }
    }

    pub fn meetings(&self) -> impl Iterator<Item = (Pair, &Meeting)> {
        self.meetings.iter().map(|(&pair, meeting)| (pair, meeting))
    }

    /// How many games only repeat an earlier one, and so do not count. Failures to load are left out,
    /// since more openings would not help with them.
    pub fn repeats(&self) -> u64 {
        let repeats = |meeting: &Meeting| sum(meeting.wins) - sum(meeting.counted_wins());
        self.meetings.values().filter(|meeting| meeting.have_both_loaded).map(repeats).sum()
    }
}

fn sum([a, b]: [u64; 2]) -> u64 {
    a + b
}

impl Meeting {
    /// Bots that play by chance repeat some games by chance. Those are evidence, and all count.
    pub fn counted_wins(&self) -> [u64; 2] {
        if self.has_varied { self.wins } else { self.first_wins }
    }

    pub fn samples(&self) -> impl Iterator<Item = Samples> {
        let weight = sum(self.counted_wins()) as f64 / sum(self.wins) as f64;
        let of_size =
            move |(games, counts): (u8, [u64; 3])| {
                (0u8..).zip(counts).filter(|&(_, count)| count > 0).map(move |(wins, count)| {
                    Samples { games: games.into(), wins: wins.into(), count: count as f64 * weight }
                })
            };
        (1..).zip(self.samples).flat_map(of_size)
    }
}
