//! What a short match shows about two bots, in a form that a beginner can read.

use std::cmp::Ordering;

use serde::Serialize;

use super::elo::NORMAL_QUANTILE;

/// A match may stop early when the score is this many standard errors from even. It is looked at
/// after every pair, so the bar is much higher than at the end.
const ERRORS_TO_STOP: f64 = 3.5;
const LEAST_PAIRS_TO_STOP: u64 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Stronger,
    Weaker,
    Unclear,
}

#[derive(Debug, Serialize)]
pub struct Strength {
    /// The first bot's share of the games, from 0 to 1.
    pub score: f64,
    /// Half the width of a 95% interval for the score.
    pub margin: f64,
    pub standing: Standing,
    #[serde(skip)]
    pub is_settled: bool,
}

impl Strength {
    /// `counts` are those of `Pairs::samples`.
    pub fn of(counts: &[u64; 5]) -> Strength {
        let pairs: u64 = counts.iter().sum();
        let sum = |power| -> f64 {
            (0..)
                .zip(counts)
                .map(|(at, &count)| (f64::from(at) / 4.0).powi(power) * count as f64)
                .sum()
        };
        let score = if pairs == 0 { 0.5 } else { sum(1) / pairs as f64 };
        // A few pairs that went alike show no spread, which is not the same as certainty. So the
        // spread is measured with one more pair won, and one more lost.
        let padded = (pairs + 2) as f64;
        let variance = (sum(2) + 1.0) / padded - ((sum(1) + 1.0) / padded).powi(2);
        let error = (variance / pairs.max(1) as f64).sqrt();
        let (margin, lead) = (NORMAL_QUANTILE * error, score - 0.5);
        let standing = match lead.total_cmp(&0.0) {
            _ if lead.abs() <= margin => Standing::Unclear,
            Ordering::Greater => Standing::Stronger,
            _ => Standing::Weaker,
        };
        let is_settled = pairs >= LEAST_PAIRS_TO_STOP && lead.abs() > ERRORS_TO_STOP * error;
        Strength { score, margin, standing, is_settled }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    /// How often 2,000 matches of up to 20 pairs call the first bot stronger, and weaker.
    fn conclusions(chance_to_win: f64) -> [f64; 2] {
        let seed = Seed::try_from(1).unwrap();
        let mut draws = (0..).map(|n| seed.derive("game", n).value() as f64 / Seed::LARGEST as f64);
        let mut play = || {
            let mut counts = [0; 5];
            while counts.iter().sum::<u64>() < 20 && !Strength::of(&counts).is_settled {
                counts[2 * draws.by_ref().take(2).filter(|&it| it < chance_to_win).count()] += 1;
            }
            Strength::of(&counts).standing
        };
        let all = Vec::from_iter((0..2000).map(|_| play()));
        [Standing::Stronger, Standing::Weaker]
            .map(|wanted| all.iter().filter(|&&it| it == wanted).count() as f64 / 2000.0)
    }

    #[test]
    fn equal_bots_are_seldom_told_apart_and_a_weaker_one_hardly_ever_wins() {
        let [stronger, weaker] = conclusions(0.5);
        assert!(stronger + weaker < 0.06, "{stronger} {weaker}");
        let [stronger, weaker] = conclusions(0.75);
        assert!(stronger > 0.85 && weaker == 0.0, "{stronger} {weaker}");
    }

    #[test]
    fn one_pair_proves_nothing() {
        for counts in [[0; 5], [0, 0, 0, 0, 1], [1, 0, 0, 0, 0], [0, 0, 50, 0, 0]] {
            let strength = Strength::of(&counts);
            assert!(
                strength.standing == Standing::Unclear && strength.margin > 0.0,
                "{strength:?}"
            );
        }
    }
}
