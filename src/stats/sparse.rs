//! Bradley–Terry strengths for a ladder, where there are thousands of players and each meets few.
//!
//! `ratings` inverts a matrix of all the players, to get exact margins. This takes Newton steps
//! by conjugate gradients instead, so its work grows only with the pairs that have met.

use super::ratings::{chance, variance_of_a_game};

/// What two players have won against each other. The games may be imaginary ones, for a prior.
#[derive(Clone, Copy)]
pub struct Results {
    pub player: usize,
    /// `None` stands for a rival whose strength is fixed at 0.
    pub rival: Option<usize>,
    pub wins: [f64; 2],
}

/// Strengths are natural logarithms of odds.
pub struct Fit {
    pub strengths: Vec<f64>,
    /// One over the variance of each strength, if those of its rivals were known.
    pub precisions: Vec<f64>,
}

const MOST_STEPS: usize = 100;
const MOST_DIRECTIONS: usize = 200;
/// This is about a thousandth of an Elo point.
const TOLERANCE: f64 = 5e-6;

impl Results {
    fn difference(&self, values: &[f64]) -> f64 {
        values[self.player] - self.rival.map_or(0.0, |rival| values[rival])
    }

    fn add(&self, totals: &mut [f64], own: f64, rivals: f64) {
        totals[self.player] += own;
        self.rival.into_iter().for_each(|rival| totals[rival] += rivals);
    }
}

/// Each player must be linked to the fixed rival, through results in which both sides have won.
/// `strengths` is a first guess, and has one value for each player.
pub fn fit(results: &[Results], mut strengths: Vec<f64>) -> Fit {
    let mut precisions = vec![0.0; strengths.len()];
    for _ in 0..MOST_STEPS {
        let mut slope = vec![0.0; strengths.len()];
        precisions.fill(0.0);
        let weigh = |pair: &Results| {
            let ([won, lost], lead) = (pair.wins, pair.difference(&strengths));
            let surplus = won - (won + lost) * chance(lead);
            let weight = (won + lost) * variance_of_a_game(lead);
            pair.add(&mut slope, surplus, -surplus);
            pair.add(&mut precisions, weight, weight);
            weight
        };
        let weights = Vec::from_iter(results.iter().map(weigh));
        let step = newton_step(results, &weights, &precisions, slope);
        let longest = step.iter().fold(0.0, |longest, it| it.abs().max(longest));
        // A long step could overshoot.
        let scale = longest.max(1.0);
        strengths.iter_mut().zip(step).for_each(|(strength, step)| *strength += step / scale);
        if longest < TOLERANCE {
            break;
        }
    }
    Fit { strengths, precisions }
}

/// Solves curvature × step = slope, closely enough for the next step to do the rest.
fn newton_step(
    results: &[Results],
    weights: &[f64],
    diagonal: &[f64],
    slope: Vec<f64>,
) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let scaled = |rest: &[f64]| Vec::from_iter(rest.iter().zip(diagonal).map(|(a, b)| a / b));
    let (mut step, mut direction, mut rest) = (vec![0.0; slope.len()], scaled(&slope), slope);
    let mut size = dot(&rest, &direction);
    let small_enough = size * 1e-6;
    for _ in 0..MOST_DIRECTIONS {
        if size <= small_enough {
            break;
        }
        let mut effect = vec![0.0; step.len()];
        for (pair, weight) in results.iter().zip(weights) {
            let pull = weight * pair.difference(&direction);
            pair.add(&mut effect, pull, -pull);
        }
        let length = size / dot(&direction, &effect);
        step.iter_mut().zip(&direction).for_each(|(step, it)| *step += length * it);
        rest.iter_mut().zip(&effect).for_each(|(rest, it)| *rest -= length * it);
        let next = scaled(&rest);
        let earlier = std::mem::replace(&mut size, dot(&rest, &next));
        direction.iter_mut().zip(next).for_each(|(it, next)| *it = next + size / earlier * *it);
    }
    step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_has_the_odds_of_its_links_from_any_first_guess() {
        let link =
            |player: usize| Results { player, rival: player.checked_sub(1), wins: [3.0, 1.0] };
        let results = Vec::from_iter((0..30).map(link));
        for guess in [0.0, 5.0, -5.0] {
            let Fit { strengths, precisions } = fit(&results, vec![guess; 30]);
            for (player, strength) in (1..).zip(strengths) {
                assert!((strength - f64::from(player) * 3f64.ln()).abs() < 1e-4, "{strength}");
            }
            assert!((precisions[29] - 0.75).abs() < 1e-4);
        }
    }
}
