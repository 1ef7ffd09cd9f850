//! Bradley–Terry ratings on the Elo scale.
//!
//! Each bot is given one imaginary drawn game against a rival rated 0. That keeps every rating
//! finite after a clean sweep, and is lost among real games. Intervals come from the curvature
//! of the likelihood at its peak.

use serde::Serialize;

use super::elo::NORMAL_QUANTILE;

const ELO_A_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Rating {
    /// Against the field's mean.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub elo_margin: f64,
}

/// `wins[a][b]` is how often a beat b.
pub fn rate(wins: &[Vec<u64>]) -> Vec<Rating> {
    let count = wins.len();
    let chance = |difference: f64| 1.0 / (1.0 + (-difference).exp());
    let mut strengths = vec![0.0; count];
    let mut covariance = Vec::new();
    // Newton's method, with steps kept short enough not to overshoot.
    for _ in 0..100 {
        let mut slope = vec![0.0; count];
        let mut curvature = vec![vec![0.0; count]; count];
        for a in 0..count {
            let against_imaginary = chance(strengths[a]);
            slope[a] = 0.5 - against_imaginary;
            curvature[a][a] = against_imaginary * (1.0 - against_imaginary);
            for b in (0..count).filter(|&b| b != a) {
                let (games, expected) =
                    ((wins[a][b] + wins[b][a]) as f64, chance(strengths[a] - strengths[b]));
                slope[a] += wins[a][b] as f64 - games * expected;
                curvature[a][b] = -games * expected * (1.0 - expected);
                curvature[a][a] -= curvature[a][b];
            }
        }
        covariance = inverse(curvature);
        let steps: Vec<f64> =
            covariance.iter().map(|row| row.iter().zip(&slope).map(|(a, b)| a * b).sum()).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        strengths
            .iter_mut()
            .zip(steps)
            .for_each(|(strength, step)| *strength += step / (longest / 2.0).max(1.0));
        if longest < 1e-7 {
            break;
        }
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / count as f64;
    let with_the_mean: Vec<f64> = covariance.iter().map(|row| mean(row)).collect();
    let in_elo = |log_odds: f64| (log_odds * ELO_A_LOG_ODDS * 10.0).round() / 10.0 + 0.0;
    let rating = |bot: usize| {
        let variance = covariance[bot][bot] - 2.0 * with_the_mean[bot] + mean(&with_the_mean);
        Rating {
            elo: in_elo(strengths[bot] - mean(&strengths)),
            elo_margin: in_elo(NORMAL_QUANTILE * variance.max(0.0).sqrt()),
        }
    };
    (0..count).map(rating).collect()
}

/// Gauss–Jordan in place. The matrix is positive definite, so it needs no pivoting.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        matrix[at] = pivot_row;
    }
    matrix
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
