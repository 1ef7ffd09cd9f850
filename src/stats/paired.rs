//! Ratings of several bots that played the same pairs of games against one rival, and tests of
//! which is better. A score is a bot's share of one pair's points.

use super::{ELO_A_LOG_ODDS, NORMAL_QUANTILE};

/// The chance that the best bot is dropped, or that one of two equal bots is called the better.
const ERROR_RATE: f64 = 0.025;
/// The two-sided normal quantile for `ERROR_RATE`.
const STRICT_QUANTILE: f64 = 2.241_403;
/// The shares of its capital that each of three gamblers stakes on a pair.
const STAKES: [f64; 3] = [0.2, 0.5, 0.9];

/// The mean and its standard error. Half a sample of each extreme is added, so that a few samples
/// that are all alike do not look like certainty.
fn mean_and_error(samples: &[f64], extremes: [f64; 2]) -> (f64, f64) {
    let weighted = samples.iter().map(|&it| (it, 1.0)).chain(extremes.map(|it| (it, 0.5)));
    let count = samples.len() as f64 + 1.0;
    let mean = weighted.clone().map(|(it, weight)| it * weight).sum::<f64>() / count;
    let variance = weighted.map(|(it, weight)| (it - mean).powi(2) * weight).sum::<f64>() / count;
    (mean, (variance / count).sqrt())
}

/// The Elo difference to the rival, and its 95% margin.
pub fn rating(scores: &[f64]) -> (f64, f64) {
    let (mean, error) = mean_and_error(scores, [0.0, 1.0]);
    let slope = ELO_A_LOG_ODDS / (mean * (1.0 - mean));
    (ELO_A_LOG_ODDS * libm::log(mean / (1.0 - mean)), NORMAL_QUANTILE * error * slope)
}

/// Whether a bot is so far behind one of its `others` that it can stop playing. `leads` are that
/// other's scores less its own. This may be asked after every pair: if the other is no better, a bet
/// on it is at best fair, and so seldom multiplies its stake many times (Ville's inequality).
pub fn is_clearly_behind(leads: &[f64], others: usize) -> bool {
    let capital = |stake: f64| leads.iter().map(|lead| (stake * lead).ln_1p()).sum::<f64>().exp();
    STAKES.map(capital).iter().sum::<f64>() / STAKES.len() as f64 >= others as f64 / ERROR_RATE
}

/// Whether the leads show that a bot is the better. This may be asked only once, at the end.
pub fn is_shown_ahead(leads: &[f64]) -> bool {
    let (mean, error) = mean_and_error(leads, [-1.0, 1.0]);
    mean > STRICT_QUANTILE * error
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    #[test]
    fn a_rating_has_a_margin_even_after_a_clean_sweep() {
        let scores = [vec![0.0; 96], vec![0.5; 111], vec![1.0; 136]].concat();
        // fastchess gives 40.70 ± 30.43 for these.
        let (elo, margin) = rating(&scores);
        assert!((elo - 40.70).abs() < 0.2 && (margin - 30.43).abs() < 0.2, "{elo} ± {margin}");
        let (elo, margin) = rating(&[1.0; 9]);
        assert!(
            (511.0..512.0).contains(&elo) && (400.0..600.0).contains(&margin),
            "{elo} ± {margin}"
        );
    }

    /// The share of 1,000 runs of 100 pairs in which the first bot is found to be the better.
    fn found_better(chances: [f64; 2]) -> f64 {
        let run = |run: u64| {
            let seed = Seed::try_from(run).unwrap();
            let mut draws =
                (0..).map(|n| seed.derive("game", n).value() as f64 / Seed::LARGEST as f64);
            let mut score =
                |chance| draws.by_ref().take(2).filter(|&it| it < chance).count() as f64;
            let leads =
                Vec::from_iter((0..100).map(|_| (score(chances[0]) - score(chances[1])) / 2.0));
            (1..=100).any(|pairs| is_clearly_behind(&leads[..pairs], 1)) || is_shown_ahead(&leads)
        };
        (0..1000).filter(|&number| run(number)).count() as f64 / 1000.0
    }

    #[test]
    fn equal_bots_are_seldom_parted_and_unequal_ones_usually_are() {
        let (equal, unequal) = (found_better([0.5, 0.5]), found_better([0.65, 0.45]));
        assert!(equal <= 0.035 && unequal > 0.9, "{equal} and {unequal}");
    }
}
