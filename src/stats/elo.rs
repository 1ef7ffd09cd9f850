//! The Elo difference of a match, and the sequential test that stops one early.
//!
//! Two games from one opening with seats swapped are one sample. The test is the generalised
//! sequential probability ratio test on logistic Elo, as in the chess tool fastchess.

use serde::Serialize;

/// This quantile gives 95% intervals.
pub const NORMAL_QUANTILE: f64 = 1.959_964;
const ERROR_RATE: f64 = 0.05;

/// How many samples had each score, in equal steps from 0 to 1.
type Counts<'a> = &'a [u64];

fn scored(counts: Counts<'_>) -> impl Iterator<Item = (f64, f64)> + Clone {
    let step = 1.0 / (counts.len() - 1) as f64;
    counts.iter().enumerate().map(move |(index, &count)| (index as f64 * step, count as f64))
}

fn elo_of(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

/// A figure that the samples cannot give is `None`.
#[derive(Debug, Serialize)]
pub struct Elo {
    pub difference: Option<f64>,
    pub margin: Option<f64>,
    /// The likelihood that the first bot is the stronger.
    pub superiority: Option<f64>,
    pub samples: u64,
}

impl Elo {
    pub fn of(counts: Counts) -> Elo {
        let samples: u64 = counts.iter().sum();
        let average = |value: &dyn Fn(f64) -> f64| {
            scored(counts).map(|(score, count)| value(score) * count).sum::<f64>() / samples as f64
        };
        let mean = average(&|score| score);
        // Samples that are all alike show no spread, which is not the same as certainty.
        let error = Some((average(&|score| (score - mean).powi(2)) / samples as f64).sqrt())
            .filter(|&error| error > 0.0);
        let margin = |error: f64| {
            let reach = NORMAL_QUANTILE * error;
            Some((elo_of(mean + reach)? - elo_of(mean - reach)?) / 2.0)
        };
        let superiority = error
            .map(|error| (1.0 + libm::erf((mean - 0.5) / error / std::f64::consts::SQRT_2)) / 2.0);
        Elo { difference: elo_of(mean), margin: error.and_then(margin), superiority, samples }
    }
}

/// Is the first bot `elo1` stronger than the second, or only `elo0`?
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Better,
    NotBetter,
    Undecided,
}

#[derive(Debug, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    /// The test stops when `llr` is this far from 0.
    pub bound: f64,
    pub result: Decision,
}

impl std::str::FromStr for Sprt {
    type Err = String;

    fn from_str(text: &str) -> Result<Sprt, String> {
        let number = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        match text.split_once(',').map(|(low, high)| (number(low), number(high))) {
            Some((Some(elo0), Some(elo1))) if elo0 < elo1 => Ok(Sprt { elo0, elo1 }),
            _ => {
                Err("give two Elo differences from -1000 to 1000, the smaller first, such as 0,50"
                    .into())
            }
        }
    }
}

impl Sprt {
    pub fn state(self, counts: Counts) -> SprtState {
        let has_samples = counts.iter().any(|&count| count > 0);
        let llr = if has_samples {
            log_likelihood(counts, self.elo1) - log_likelihood(counts, self.elo0)
        } else {
            0.0
        };
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        let result = match llr {
            _ if llr >= bound => Decision::Better,
            _ if llr <= -bound => Decision::NotBetter,
            _ => Decision::Undecided,
        };
        SprtState { test: self, llr, bound, result }
    }
}

/// Of the likeliest distribution whose mean is this Elo's score, up to a constant. That has
/// the chances p / (1 + θ(score - mean)), for the θ that makes their mean right.
fn log_likelihood(counts: Counts, elo: f64) -> f64 {
    const UNSEEN: f64 = 1e-3;
    let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    let terms = scored(counts).map(|(score, count)| (score - mean, count.max(UNSEEN)));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..60 {
        let theta = (low + high) / 2.0;
        let excess: f64 =
            terms.clone().map(|(offset, count)| count * offset / (1.0 + theta * offset)).sum();
        *(if excess > 0.0 { &mut low } else { &mut high }) = theta;
    }
    -terms.map(|(offset, count)| count * (1.0 + (low + high) / 2.0 * offset).ln()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(found: f64, expected: f64) {
        assert!((found / expected - 1.0).abs() < 0.01, "{found} is not {expected}");
    }

    /// The values are from the tests of fastchess.
    #[test]
    fn figures_agree_with_fastchess() {
        for (counts, expected) in [
            (&[96, 111, 136][..], [40.70, 30.43, 0.9960]),
            (&[3, 0, 5, 0, 1], [-78.52, 162.75, 0.1444]),
            (&[332, 433, 498, 333, 334], [-8.64, 10.33, 0.0505]),
        ] {
            let elo = Elo::of(counts);
            [elo.difference, elo.margin, elo.superiority]
                .into_iter()
                .zip(expected)
                .for_each(|(found, expected)| assert_near(found.unwrap(), expected));
        }
        let state = Sprt { elo0: 0.5, elo1: 2.5 }.state(&[223, 9863, 21279, 10037, 246]);
        assert_near(state.llr, -3.07);
        assert_eq!(state.result, Decision::NotBetter);
    }

    #[test]
    fn no_certainty_is_claimed_from_samples_that_are_all_alike() {
        let sweep = Elo::of(&[0, 0, 0, 0, 9]);
        assert_eq!((sweep.difference, sweep.margin, sweep.superiority), (None, None, None));
        assert_eq!((Elo::of(&[0, 0, 9, 0, 0]).margin, Elo::of(&[0; 5]).difference), (None, None));
        let test = Sprt { elo0: 0.0, elo1: 50.0 };
        assert_eq!(
            [2, 40].map(|pairs| test.state(&[0, 0, 0, 0, pairs]).result),
            [Decision::Undecided, Decision::Better]
        );
    }
}
