//! Simulated tournaments between bots of known strength, to see how often a 95% interval holds it.

use itertools::Itertools;

use super::{Evidence, Pairing, Rating, rate};
use crate::record::Record;
use crate::seed::Seed;

/// How the games of one opening depend on each other.
#[derive(Clone, Copy, Debug)]
enum Play {
    Independent,
    /// The first seat has an advantage, from 0 for none to 1 for the largest that keeps the true odds.
    SeatDecides(f64),
    /// Whoever understands an opening wins it from both seats.
    WinsBoth,
    /// The bots are deterministic, and go round this many openings.
    Repeats(u64),
}

struct Simulation {
    record: Record,
    evidence: Evidence,
}

impl Simulation {
    fn new() -> Simulation {
        let record = serde_json::json!({"format": 1, "id": 1, "seed": 1, "first": "1", "second": "2",
            "opening": [], "moves": [], "times": [], "winner": null, "reason": "forced_one", "rules": {}});
        Simulation {
            record: serde_json::from_value(record).unwrap(),
            evidence: Evidence::default(),
        }
    }

    /// Adds both games of a sample. `wins` says whether `a` wins from the first seat and the second.
    fn add(&mut self, [a, b]: [usize; 2], sample: u64, opening: u64, wins: [bool; 2]) {
        self.record.opening = vec![opening as u32];
        for (bots, has_first_won) in [([a, b], wins[0]), ([b, a], !wins[1])] {
            self.record.winner = Some(if has_first_won { "1" } else { "2" }.into());
            let pairing = Pairing { sample: Some(sample), may_repeat: true };
            self.evidence.add(&self.record, bots, pairing);
        }
    }
}

fn uniform(seed: Seed, draw: u64) -> f64 {
    seed.derive("draw", draw).value() as f64 / (Seed::LARGEST + 1) as f64
}

/// Gives each bot's true rating, and what was made of `samples` openings for each pair.
fn simulate(seed: Seed, bots: usize, samples: u64, play: Play) -> Vec<(f64, Rating)> {
    let elos = (0..bots).map(|bot| 300.0 * uniform(seed, bot as u64)).collect_vec();
    let mut simulation = Simulation::new();
    for (number, pair @ [a, b]) in (0..).zip((0..bots).array_combinations()) {
        let chance = 1.0 / (1.0 + 10f64.powf((elos[b] - elos[a]) / 400.0));
        for sample in 0..samples {
            let opening =
                if let Play::Repeats(openings) = play { sample % openings } else { sample };
            let seed = seed.derive("pair", number).derive("opening", opening);
            let wins = match play {
                Play::Independent | Play::Repeats(_) => [0, 1].map(|it| uniform(seed, it) < chance),
                Play::WinsBoth => [uniform(seed, 0) < chance; 2],
                Play::SeatDecides(advantage) => {
                    // The chances from the two seats still average the true one.
                    let reach = advantage * chance.min(1.0 - chance);
                    [uniform(seed, 0) < chance + reach, uniform(seed, 1) < chance - reach]
                }
            };
            simulation.add(pair, sample, opening, wins);
        }
    }
    let mean = elos.iter().sum::<f64>() / bots as f64;
    elos.iter().map(|elo| elo - mean).zip(rate(bots, &simulation.evidence)).collect()
}

/// Run it with `--ignored --nocapture` to see the table that docs/performance.md summarises.
#[test]
#[ignore = "slow"]
fn intervals_hold_the_truth_about_95_times_in_100() {
    for (bots, samples, play) in [
        (2, 150, Play::Independent),
        (6, 150, Play::Independent),
        (6, 6, Play::Independent),
        (12, 1, Play::Independent),
        (2, 150, Play::SeatDecides(0.9)),
        (6, 20, Play::SeatDecides(0.9)),
        (2, 150, Play::WinsBoth),
        (6, 20, Play::WinsBoth),
        (6, 150, Play::Repeats(10)),
        (12, 150, Play::Repeats(1)),
    ] {
        let seeds = (0..2400 / bots as u64).map(|seed| seed.try_into().unwrap());
        let ratings = seeds.flat_map(|seed| simulate(seed, bots, samples, play));
        let holds = |(truth, it): (f64, Rating)| Some((it.elo - truth).abs() <= it.elo_margin?);
        let trials = ratings.filter_map(holds).collect_vec();
        let share = trials.iter().filter(|&&held| held).count() as f64 / trials.len() as f64;
        let games = 2 * samples;
        println!("{bots} bots, {games} games a pair, {play:?}: {share:.3} of {}", trials.len());
        assert!(trials.len() > 2300 && (0.93..0.97).contains(&share), "{play:?}: {share}");
    }
}

fn rate_samples(bots: usize, samples: &[([usize; 2], [bool; 2], u64)]) -> Vec<Rating> {
    let (mut simulation, mut numbers) = (Simulation::new(), 0..);
    for &(pair, wins, count) in samples {
        numbers.by_ref().take(count as usize).for_each(|it| simulation.add(pair, it, it, wins));
    }
    rate(bots, &simulation.evidence)
}

#[test]
fn three_wins_in_four_independent_games_are_191_elo() {
    let counts = [([true, true], 2700), ([true, false], 1800), ([false, false], 300)];
    let ratings = rate_samples(2, &counts.map(|(wins, count)| ([0, 1], wins, count)));
    // The difference has a standard error of 1 / sqrt(9600 × 3/4 × 1/4) in log odds.
    assert_eq!((ratings[0].elo, ratings[1].elo, ratings[0].elo_margin), (95.4, -95.4, Some(4.0)));
}

#[test]
fn a_clean_sweep_and_a_bot_without_games_get_finite_ratings_and_no_margin() {
    let ratings = rate_samples(4, &[[0, 1], [0, 2], [1, 2]].map(|pair| (pair, [true; 2], 500_000)));
    assert!(ratings.iter().all(|rating| rating.elo.is_finite()));
    assert!(ratings[0].elo > ratings[1].elo + 1000.0 && ratings[1].elo > ratings[2].elo + 1000.0);
    let has_margin =
        ratings.iter().map(|it| it.elo_margin.is_some_and(|it| it > 0.0 && it.is_finite()));
    assert_eq!(has_margin.collect_vec(), [false, true, false, false]);
}

#[test]
fn a_seat_that_wins_every_game_gives_no_margin() {
    let ratings = rate_samples(2, &[([0, 1], [true, false], 150)]);
    assert_eq!((ratings[0].elo, ratings[0].elo_margin), (0.0, None));
}
