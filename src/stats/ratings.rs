//! Bradley–Terry ratings on the Elo scale.
//!
//! Each bot is given one imaginary drawn game against a rival rated 0. That keeps every rating
//! finite after a clean sweep, and is lost among real games. Intervals come from the curvature
//! of the likelihood at its peak.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

use super::elo::NORMAL_QUANTILE;

const ELO_A_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Rating {
    /// The rating, measured from the mean of the field.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub elo_margin: f64,
}

/// `wins[a][b]` is how often a beat b.
pub fn rate(wins: &[Vec<u64>]) -> Vec<Rating> {
    let mut strengths = DVector::zeros(wins.len());
    let factored = |curvature: DMatrix<f64>| {
        curvature.cholesky().expect("the imaginary games make it positive definite")
    };
    // Newton's method, with steps kept short enough not to overshoot.
    for _ in 0..100 {
        let (slope, curvature) = derivatives(wins, &strengths);
        let step = factored(curvature).solve(&slope);
        let longest = step.amax();
        strengths += step / (longest / 2.0).max(1.0);
        if longest < 1e-7 {
            break;
        }
    }
    let covariance = factored(derivatives(wins, &strengths).1).inverse();
    let with_the_mean = covariance.column_mean();
    let in_elo = |log_odds: f64| (log_odds * ELO_A_LOG_ODDS * 10.0).round() / 10.0 + 0.0;
    let rating = |bot: usize| {
        let variance = covariance[(bot, bot)] - 2.0 * with_the_mean[bot] + with_the_mean.mean();
        Rating {
            elo: in_elo(strengths[bot] - strengths.mean()),
            elo_margin: in_elo(NORMAL_QUANTILE * variance.max(0.0).sqrt()),
        }
    };
    (0..wins.len()).map(rating).collect()
}

/// The slope of the log-likelihood, and its curvature with the sign reversed.
fn derivatives(wins: &[Vec<u64>], strengths: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
    let count = wins.len();
    let chance = |difference: f64| 1.0 / (1.0 + (-difference).exp());
    // Not p(1 - p), which rounds to 0 for a runaway leader.
    let spread = |difference: f64| chance(difference) * chance(-difference);
    let mut slope = strengths.map(|strength| 0.5 - chance(strength));
    let mut curvature = DMatrix::from_diagonal(&strengths.map(spread));
    for (a, b) in (0..count).cartesian_product(0..count).filter(|(a, b)| a != b) {
        let (games, lead) = ((wins[a][b] + wins[b][a]) as f64, strengths[a] - strengths[b]);
        slope[a] += wins[a][b] as f64 - games * chance(lead);
        curvature[(b, a)] = -games * spread(lead);
        curvature[(a, a)] += games * spread(lead);
    }
    // Keeps rounding from making it singular.
    (slope, &curvature + DMatrix::from_diagonal(&(curvature.diagonal() * 1e-13)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_wins_in_four_are_191_elo() {
        let ratings = rate(&[vec![0, 7500], vec![2500, 0]]);
        // The difference has a standard error of 1 / sqrt(10000 × 3/4 × 1/4) in log odds.
        assert_eq!([ratings[0].elo, ratings[1].elo, ratings[0].elo_margin], [95.4, -95.4, 3.9]);
    }

    #[test]
    fn a_clean_sweep_and_a_bot_without_games_get_finite_ratings() {
        let many = 1_000_000;
        let ratings = rate(&[vec![0, many, many, 0], vec![0, 0, many, 0], vec![0; 4], vec![0; 4]]);
        assert!(ratings.iter().all(|rating| rating.elo.is_finite()
            && rating.elo_margin > 0.0
            && rating.elo_margin.is_finite()));
        assert!(
            ratings[0].elo > ratings[1].elo + 1000.0 && ratings[1].elo > ratings[2].elo + 1000.0
        );
    }
}
