//! Bradley–Terry ratings on the Elo scale.
//!
//! Each bot is given one imaginary drawn game against a rival rated 0. That keeps every rating
//! finite after a clean sweep, and is lost among real games.
//!
//! The model takes games to be independent, and the two games of an opening are not. So margins are
//! "sandwich" estimates: each pair's score is given the variance that its samples really show.

use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::Evidence;
use super::elo::NORMAL_QUANTILE;
use super::evidence::{Meeting, Pair};

pub const ELO_A_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
/// A few samples say little of their own variance. So a pair's is drawn towards the field's, and
/// the field's towards the model's, with the weight of this much variance: about four even games.
const PRIOR_WEIGHT: f64 = 1.0;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Rating {
    /// The rating, measured from the mean of the field.
    pub elo: f64,
    /// Half the width of its 95% interval, if the bot's samples can give one.
    pub elo_margin: Option<f64>,
}

/// Rates the bots that are numbered from 0 up to `bots`.
pub fn rate(bots: usize, evidence: &Evidence) -> Vec<Rating> {
    let curvature = |strengths: &DVector<f64>| {
        let curvature = variances(evidence, strengths, |_, _| 1.0).cholesky();
        curvature.expect("the imaginary games make it positive definite")
    };
    let mut strengths = DVector::zeros(bots);
    // Newton's method, with steps kept short enough not to overshoot.
    for _ in 0..100 {
        let step = curvature(&strengths).solve(&slope(evidence, &strengths));
        let longest = step.amax();
        strengths += step / (longest / 2.0).max(1.0);
        if longest < 1e-7 {
            break;
        }
    }
    let spreads = evidence.meetings().map(|(pair, it)| Spread::of(it, pair, &strengths));
    let add = |a: Spread, b: Spread| Spread { seen: a.seen + b.seen, model: a.model + b.model };
    let in_field = spreads.reduce(add).map_or(1.0, |spread| spread.ratio(1.0));
    let scores = variances(evidence, &strengths, |pair, meeting| {
        Spread::of(meeting, pair, &strengths).ratio(in_field)
    });
    let inverse = curvature(&strengths).inverse();
    let covariance = &inverse * scores * &inverse;
    let with_the_mean = covariance.column_mean();
    let rating = |(bot, shows_a_spread): (usize, bool)| {
        let variance = covariance[(bot, bot)] - 2.0 * with_the_mean[bot] + with_the_mean.mean();
        Rating {
            elo: in_elo(strengths[bot] - strengths.mean()),
            elo_margin: shows_a_spread.then(|| in_elo(NORMAL_QUANTILE * variance.max(0.0).sqrt())),
        }
    };
    show_a_spread(bots, evidence).enumerate().map(rating).collect()
}

/// Converts to Elo points, and rounds to a tenth.
pub fn in_elo(log_odds: f64) -> f64 {
    (log_odds * ELO_A_LOG_ODDS * 10.0).round() / 10.0 + 0.0
}

pub(super) fn chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// The variance of one game. It is not written p(1 - p), which rounds to 0 for a runaway leader.
pub fn variance_of_a_game(lead: f64) -> f64 {
    chance(lead) * chance(-lead)
}

/// The variance of a pair's score, if their games were independent.
fn variance_in_model(meeting: &Meeting, [a, b]: Pair, strengths: &DVector<f64>) -> f64 {
    let games: u64 = meeting.counted_wins().iter().sum();
    games as f64 * variance_of_a_game(strengths[a] - strengths[b])
}

/// The slope of the log-likelihood.
fn slope(evidence: &Evidence, strengths: &DVector<f64>) -> DVector<f64> {
    let mut slope = strengths.map(|strength| 0.5 - chance(strength));
    for ([a, b], meeting) in evidence.meetings() {
        let ([won, lost], lead) = (meeting.counted_wins(), strengths[a] - strengths[b]);
        let surplus = won as f64 * chance(-lead) - lost as f64 * chance(lead);
        slope[a] += surplus;
        slope[b] -= surplus;
    }
    slope
}

/// The covariances of the bots' scores, where each pair's is `ratio` times the model's. With a
/// ratio of 1, this is also the curvature of the log-likelihood, with its sign reversed.
fn variances(
    evidence: &Evidence,
    strengths: &DVector<f64>,
    ratio: impl Fn(Pair, &Meeting) -> f64,
) -> DMatrix<f64> {
    let mut matrix = DMatrix::from_diagonal(&strengths.map(variance_of_a_game));
    for (pair @ [a, b], meeting) in evidence.meetings() {
        let variance = ratio(pair, meeting) * variance_in_model(meeting, pair, strengths);
        (matrix[(a, b)], matrix[(b, a)]) = (-variance, -variance);
        matrix[(a, a)] += variance;
        matrix[(b, b)] += variance;
    }
    // Keeps rounding from making it singular.
    &matrix + DMatrix::from_diagonal(&(matrix.diagonal() * 1e-13))
}

/// How far samples lie from their own mean, as a sum of squares, and what the model expects.
struct Spread {
    seen: f64,
    model: f64,
}

impl Spread {
    fn of(meeting: &Meeting, pair: Pair, strengths: &DVector<f64>) -> Spread {
        let total = |value: &dyn Fn(f64, f64) -> f64| -> f64 {
            meeting.samples().map(|it| it.count * value(it.games, it.wins)).sum()
        };
        let (count, mean) = (total(&|_, _| 1.0), total(&|_, wins| wins) / total(&|games, _| games));
        Spread {
            seen: total(&|games, wins| (wins - games * mean).powi(2)),
            // The mean was taken from the samples, which uses one of them up.
            model: variance_in_model(meeting, pair, strengths) * (1.0 - 1.0 / count).max(0.0),
        }
    }

    fn ratio(&self, prior: f64) -> f64 {
        (self.seen + PRIOR_WEIGHT * prior) / (self.model + PRIOR_WEIGHT)
    }
}

/// Says of each bot whether it has two samples that differ. Samples that are all alike show no
/// spread, which is not the same as certainty.
fn show_a_spread(bots: usize, evidence: &Evidence) -> impl Iterator<Item = bool> {
    let mut seen = vec![(0.0, f64::MAX, f64::MIN); bots];
    for ([a, b], meeting) in evidence.meetings() {
        for samples in meeting.samples() {
            let share = samples.wins / samples.games;
            for (bot, share) in [(a, share), (b, 1.0 - share)] {
                let (count, worst, best) = seen[bot];
                seen[bot] = (count + samples.count, share.min(worst), share.max(best));
            }
        }
    }
    // A count that repeats have scaled down need not be exact.
    seen.into_iter().map(|(count, worst, best)| count > 1.99 && worst < best)
}
