//! Ladders of made-up entrants, paired and rated by the contest's own code.

use itertools::Itertools;

use super::super::events::{Event, Status, Upload};
use super::super::facts::Facts;
use super::super::games::Summary;
use super::super::ladder::{Ratings, Tally};
use super::super::tokens::Hash;
use super::*;
use crate::record::Seat;

struct Ladder {
    facts: Facts,
    tally: Tally,
    ratings: Ratings,
    matchmaker: Matchmaker,
    seed: Seed,
    draws: u64,
}

impl Ladder {
    /// Each entrant's version has the entrant's own number.
    fn new(entrants: usize, seed: u64) -> Ladder {
        // Every receipt then names a file that exists.
        let mut facts = Facts::new(".".into());
        for number in 0..entrants {
            let (name, receipt) = (number.to_string(), "./".repeat(number + 1));
            let upload = Upload {
                receipt: receipt.clone(),
                file: name.clone(),
                size: 0,
                sha256: name.clone(),
            };
            let status = Status::Accepted { program: name.clone(), note: None };
            let invited = Event::Invited { name: name.clone(), token: Hash::of_token(&name) };
            for event in
                [invited, Event::Uploaded { name, upload }, Event::Checked { receipt, status }]
            {
                facts.apply(event, jiff::Timestamp::UNIX_EPOCH).unwrap();
            }
        }
        let (tally, ratings, matchmaker) = Default::default();
        let mut ladder =
            Ladder { facts, tally, ratings, matchmaker, seed: seed.try_into().unwrap(), draws: 0 };
        ladder.rate();
        ladder
    }

    fn draw(&mut self) -> Seed {
        self.draws += 1;
        self.seed.derive("draw", self.draws)
    }

    fn uniform(&mut self) -> f64 {
        (self.draw().value() as f64 + 0.5) / (Seed::LARGEST as f64 + 1.0)
    }

    fn rate(&mut self) {
        self.ratings = self.tally.evidence(&self.facts).rate(self.ratings.strengths.clone(), 50);
    }

    fn choose(&mut self) -> [usize; 2] {
        let (chance, players) = (self.draw(), self.ratings.standings.iter().collect_vec());
        let met = |a: &Standing, b: &Standing| {
            self.tally.games_between([a.version, b.version], &self.facts)
        };
        self.matchmaker.choose(&players, |_| true, met, chance).unwrap().map(|it| it.account)
    }

    /// Plays two games, in which the first entrant is `lead` Elo stronger.
    fn play(&mut self, versions: [usize; 2], lead: f64) {
        for _ in 0..2 {
            let has_lost = self.uniform() > 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
            let (at, winner) =
                (jiff::Timestamp::UNIX_EPOCH, Some(Seat::BOTH[usize::from(has_lost)]));
            self.tally.add(
                Summary { id: 1, at, versions, winner, is_forfeit: false, elo: [0.0; 2] },
                &self.facts,
            );
        }
    }
}

/// Plays 50 games for each of 500 entrants. Gives the rank correlation with their true strengths,
/// and how many of the true top ten are in the ladder's.
fn simulate(seed: u64, is_random: bool) -> (f64, usize) {
    const ENTRANTS: usize = 500;
    let mut ladder = Ladder::new(ENTRANTS, seed);
    let mut normal =
        || (-2.0 * ladder.uniform().ln()).sqrt() * (std::f64::consts::TAU * ladder.uniform()).cos();
    let truth = (0..ENTRANTS).map(|_| 200.0 * normal()).collect_vec();
    for _round in 0..25 {
        let shuffled = (0..ENTRANTS).sorted_by_cached_key(|_| ladder.draw().value()).collect_vec();
        for (number, random) in shuffled.chunks(2).enumerate() {
            let pair = if is_random { [random[0], random[1]] } else { ladder.choose() };
            ladder.play(pair, truth[pair[0]] - truth[pair[1]]);
            if !is_random {
                ladder.matchmaker.finish(pair, 0.1, [0.0; 2]);
            }
            // A real ladder is rated again more often than this.
            if !is_random && number % 125 == 124 {
                ladder.rate();
            }
        }
    }
    ladder.rate();
    let true_rank = |account: usize| 1 + truth.iter().filter(|&&it| it > truth[account]).count();
    let ranks = ladder.ratings.standings.iter().map(|it| (it.rank, true_rank(it.account)));
    let squares: usize = ranks.clone().map(|(shown, real)| shown.abs_diff(real).pow(2)).sum();
    let correlation = 1.0 - 6.0 * squares as f64 / (ENTRANTS * (ENTRANTS.pow(2) - 1)) as f64;
    (correlation, ranks.filter(|&(shown, real)| shown <= 10 && real <= 10).count())
}

/// SYLVER_SIMULATIONS sets the number of runs, and `--ignored --nocapture` shows the figures.
#[test]
#[ignore = "slow"]
fn fifty_games_each_rank_500_entrants_and_find_the_top_better_than_random_pairs() {
    let runs: u64 = std::env::var("SYLVER_SIMULATIONS").map_or(6, |runs| runs.parse().unwrap());
    let [chosen, random] = [false, true].map(|is_random| {
        let (correlations, found): (Vec<_>, Vec<_>) = (0..runs).map(|seed| simulate(seed, is_random)).unzip();
        let mean = correlations.iter().sum::<f64>() / runs as f64;
        let found = found.iter().sum::<usize>() as f64 / runs as f64;
        let reaching = correlations.iter().filter(|&&it| it >= 0.96).count();
        println!("random: {is_random}; correlation {mean:.4}, at least 0.96 in {reaching} of {runs}; top ten {found:.2}");
        (mean, found)
    });
    assert!(chosen.0 >= 0.96 && chosen.1 > random.1, "{chosen:?} {random:?}");
}

#[test]
fn a_slow_bot_that_always_has_a_new_version_leaves_the_others_a_core() {
    const SLOW: usize = 0;
    let mut ladder = Ladder::new(4, 1);
    let (mut cores, mut quick_pairs) = ([(0.0, None); 2], 0);
    for step in 0..20_000 {
        let (now, last) = cores.iter_mut().min_by(|a, b| f64::total_cmp(&a.0, &b.0)).unwrap();
        if let Some((pair, seconds)) = last.take() {
            // The slow bot takes its time while it starts, where no clock counts it.
            ladder.matchmaker.finish(pair, seconds, [0.0; 2]);
            ladder.play(pair, 0.0);
            ladder.rate();
        }
        if *now > 1200.0 {
            break;
        }
        let slow = ladder.ratings.standings.iter_mut().find(|it| it.account == SLOW).unwrap();
        slow.provisional = true;
        if step % 500 == 0 {
            ladder.matchmaker.by_account.iter_mut().take(1).for_each(|turns| turns.version = None);
        }
        let pair = ladder.choose();
        let seconds = if pair.contains(&SLOW) { 60.0 } else { 0.25 };
        quick_pairs += u32::from(!pair.contains(&SLOW));
        (*now, *last) = (*now + seconds, Some((pair, seconds)));
    }
    // In the simulated time, one core could play at most 4,800 pairs.
    assert!(quick_pairs >= 4500, "{quick_pairs}");
    assert!(ladder.ratings.of_account(SLOW).unwrap().games >= 10);
}
