//! The results of each combination so far, and which are still in the running.

use std::collections::HashMap;

use itertools::Itertools;

use super::Rated;
use crate::record::{Params, Record, Seat};
use crate::stats::{Pairs, paired};

pub struct Candidate {
    pub params: Params,
    pub is_dropped: bool,
    /// Its score in each pair of games.
    scores: Vec<f64>,
    pairs: Pairs,
    wins: u64,
    forfeits: u64,
}

impl Candidate {
    pub fn new(params: Params) -> Candidate {
        let (scores, pairs) = Default::default();
        Candidate { params, is_dropped: false, scores, pairs, wins: 0, forfeits: 0 }
    }

    /// Adds its two games from one opening, the first with it in the first seat. `openings` is how
    /// many different openings there have been.
    pub fn add(&mut self, games: &[Record; 2], openings: usize) {
        self.pairs.openings = openings;
        let mut score = 0.0;
        for (record, seat) in games.iter().zip(Seat::BOTH) {
            self.pairs.add(record, seat);
            self.wins += u64::from(record.was_won_by(seat));
            self.forfeits += u64::from(record.cause(seat).is_some());
            score += record.winning_seat().map_or(0.25, |winner| f64::from(winner == seat) / 2.0);
        }
        self.scores.push(score);
    }

    /// Its scores, less those of pairs that only repeated earlier ones move for move.
    fn evidence(&self) -> &[f64] {
        &self.scores[..self.scores.len() - self.mere_repeats() as usize]
    }

    pub fn mere_repeats(&self) -> u64 {
        self.pairs.mere_repeats()
    }

    /// Its lead over another in each pair that both played, and that was new to either.
    fn leads_over(&self, other: &Candidate) -> Vec<f64> {
        let count = self.evidence().len().max(other.evidence().len());
        self.scores
            .iter()
            .zip(&other.scores)
            .take(count)
            .map(|(own, others)| own - others)
            .collect()
    }

    fn always_forfeits(&self) -> bool {
        self.forfeits == 2 * self.scores.len() as u64
    }

    fn elo(&self) -> f64 {
        paired::rating(self.evidence()).0
    }
}

/// Finds the keys whose values never change a move.
pub struct IdleKeys {
    pub keys: Vec<String>,
    /// The moves that were played in this pair of games, by an idle key and all the other parameters.
    played: HashMap<(String, Params), [Vec<u32>; 2]>,
}

impl IdleKeys {
    /// Every key that has several values is idle until it is seen to matter.
    pub fn of(candidates: &[Candidate]) -> IdleKeys {
        let varies =
            |key: &&String| !candidates.iter().map(|candidate| &candidate.params[*key]).all_equal();
        let keys = candidates[0].params.keys().filter(varies).cloned().collect();
        IdleKeys { keys, played: HashMap::new() }
    }

    pub fn begin_pair(&mut self) {
        self.played.clear();
    }

    pub fn add(&mut self, params: &Params, games: &[Record; 2]) {
        let moves = games.each_ref().map(|game| game.moves.clone());
        self.keys.retain(|key| {
            let mut others = params.clone();
            others.remove(key);
            *self.played.entry((key.clone(), others)).or_insert_with(|| moves.clone()) == moves
        });
    }
}

/// The first of the best that are still running.
fn leader(candidates: &[Candidate]) -> usize {
    let running = candidates.iter().enumerate().filter(|(_, candidate)| !candidate.is_dropped);
    let best = running
        .min_by(|(_, a), (_, b)| b.elo().total_cmp(&a.elo()).then(a.forfeits.cmp(&b.forfeits)));
    best.expect("the leader is never dropped").0
}

pub fn drop_clear_losers(candidates: &mut [Candidate]) {
    let leader = leader(candidates);
    for index in candidates.iter().positions(|candidate| !candidate.is_dropped).collect_vec() {
        let leads = candidates[leader].leads_over(&candidates[index]);
        candidates[index].is_dropped = paired::is_clearly_behind(&leads, candidates.len() - 1);
    }
}

/// The leader comes first. One that was dropped played fewer openings, and so could be rated higher.
pub fn results(candidates: &[Candidate]) -> Vec<Rated> {
    let best = leader(candidates);
    let rate = |candidate: &Candidate| {
        let (elo, margin) = paired::rating(candidate.evidence());
        let Candidate { is_dropped: dropped, wins, forfeits, .. } = *candidate;
        let is_broken = candidate.always_forfeits() && !candidates[best].always_forfeits();
        let may_be_best = !dropped
            && !is_broken
            && !paired::is_shown_ahead(&candidates[best].leads_over(candidate));
        let (params, games) = (candidate.params.clone(), 2 * candidate.scores.len() as u64);
        Rated { params, elo, margin, games, wins, forfeits, dropped, may_be_best }
    };
    let mut results = candidates.iter().map(rate).collect_vec();
    results[..=best].rotate_right(1);
    results[1..].sort_by(|a, b| b.elo.total_cmp(&a.elo).then(a.forfeits.cmp(&b.forfeits)));
    results
}
