//! The results of each combination so far, and which are still in the running.

use itertools::Itertools;

use super::Rated;
use crate::record::{Params, Record, Seat};
use crate::stats::{Pairs, paired};

pub struct Runner {
    pub params: Params,
    pub is_dropped: bool,
    /// Its score in each pair of games.
    scores: Vec<f64>,
    pairs: Pairs,
    wins: u64,
    forfeits: u64,
}

impl Runner {
    pub fn new(params: Params) -> Runner {
        let (scores, pairs) = Default::default();
        Runner { params, is_dropped: false, scores, pairs, wins: 0, forfeits: 0 }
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
    fn leads_over(&self, other: &Runner) -> Vec<f64> {
        let count = self.evidence().len().max(other.evidence().len());
        self.scores
            .iter()
            .zip(&other.scores)
            .take(count)
            .map(|(own, others)| own - others)
            .collect()
    }

    fn elo(&self) -> f64 {
        paired::rating(self.evidence()).0
    }
}

/// The first of the best that are still running.
fn leader(runners: &[Runner]) -> usize {
    let running = runners.iter().enumerate().filter(|(_, runner)| !runner.is_dropped);
    let best = running.min_by(|(_, a), (_, b)| b.elo().total_cmp(&a.elo()));
    best.expect("the leader is never dropped").0
}

pub fn drop_clear_losers(runners: &mut [Runner]) {
    let leader = leader(runners);
    for index in runners.iter().positions(|runner| !runner.is_dropped).collect_vec() {
        let leads = runners[leader].leads_over(&runners[index]);
        runners[index].is_dropped = paired::is_clearly_behind(&leads, runners.len() - 1);
    }
}

/// The leader comes first. One that was dropped played fewer openings, and so could be rated higher.
pub fn results(runners: &[Runner]) -> Vec<Rated> {
    let best = leader(runners);
    let rate = |runner: &Runner| {
        let (elo, margin) = paired::rating(runner.evidence());
        let Runner { is_dropped: dropped, wins, forfeits, .. } = *runner;
        let may_be_best = !dropped && !paired::is_shown_ahead(&runners[best].leads_over(runner));
        let (params, games) = (runner.params.clone(), 2 * runner.scores.len() as u64);
        Rated { params, elo, margin, games, wins, forfeits, dropped, may_be_best }
    };
    let mut results = runners.iter().map(rate).collect_vec();
    results[..=best].rotate_right(1);
    results[1..].sort_by(|a, b| b.elo.total_cmp(&a.elo));
    results
}
