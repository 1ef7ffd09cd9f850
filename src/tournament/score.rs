//! The running score of a match, in memory that does not grow with its games.

use std::collections::BTreeMap;

use crate::player::Reason;
use crate::referee::Record;

pub struct Score<'a> {
    pub names: [&'a str; 2],
    pub games: u64,
    pub wins: [u64; 2],
    pub losses: BTreeMap<Reason, [u64; 2]>,
    /// Each bot's first forfeit of each kind, without its moves.
    pub first_forfeits: Vec<Record>,
}

impl<'a> Score<'a> {
    pub fn new(names: [&'a str; 2]) -> Score<'a> {
        Score { names, games: 0, wins: [0; 2], losses: BTreeMap::new(), first_forfeits: Vec::new() }
    }

    pub fn add(&mut self, record: &Record) {
        self.games += 1;
        let mut is_first_of_its_kind = false;
        for (index, name) in self.names.into_iter().enumerate() {
            if record.was_won_by(name) {
                self.wins[index] += 1;
            } else {
                let losses = &mut self.losses.entry(record.reason).or_default()[index];
                is_first_of_its_kind |= *losses == 0;
                *losses += 1;
            }
        }
        if is_first_of_its_kind && record.reason.is_forfeit() {
            self.first_forfeits.push(Record {
                moves: Vec::new(),
                times: Vec::new(),
                ..record.clone()
            });
        }
    }

    pub fn winner(&self) -> Option<&'a str> {
        let [a, b] = self.wins;
        (a != b).then(|| self.names[usize::from(b > a)])
    }
}

impl std::fmt::Display for Score<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} - {} {}", self.names[0], self.wins[0], self.wins[1], self.names[1])
    }
}
