//! Won positions, drawn from a seed out of millions.
//!
//! A draw rests only on who wins, never on what the search spent, so tuning that changes none.

use super::theorems::Pairing;
use super::{Outcome, Solver};
use crate::game::{Opening, Position};
use crate::seed::Seed;

const MOST_ATTEMPTS: u64 = 3000;
pub const SIZES: std::ops::RangeInclusive<u32> = 10..=80;
pub const PAIRED_SIZES: std::ops::RangeInclusive<u32> = 20..=80;

impl Solver<'_> {
    /// One with `size` legal moves, none over `cap`, that `is_wanted`. It is not won by the
    /// largest number, nor by a move that takes a third of the rest, so neither a guess nor a table
    /// of small positions wins it. The solver must have no cap.
    pub fn draw_won(
        &mut self,
        seed: Seed,
        size: u32,
        cap: u32,
        mut is_wanted: impl FnMut(&Position) -> bool,
    ) -> Option<Opening> {
        (0..MOST_ATTEMPTS).find_map(|attempt| {
            let position = random_position(seed.derive("attempt", attempt), size);
            let gaps = position.gaps()?;
            let opening = Opening::new(position.generators().to_vec(), cap).ok()?;
            let is_shallow = |number: u32, child: &Position| {
                u64::from(number) == gaps.largest()
                    || child.gaps().is_some_and(|left| 3 * left.count() < 2 * gaps.count())
            };
            let is_fit = position.fits_under(cap)
                && gaps.numbers().skip(1).all(|number| {
                    let child = position.with(number);
                    !is_shallow(number, &child) || self.outcome(&child, u64::MAX) != Outcome::Loss
                })
                && matches!(self.outcome(&position, u64::MAX), Outcome::Win(_))
                && is_wanted(&position);
            is_fit.then_some(opening)
        })
    }
}

/// A game of {8, 12} with about `size` legal moves, in which one pair has just been broken.
/// Whoever knows the pairing wins it without a search.
pub fn draw_paired(seed: Seed, size: u32, cap: u32) -> Option<Opening> {
    let pairing = Pairing::EightTwelve;
    (0..MOST_ATTEMPTS).find_map(|attempt| {
        let seed = seed.derive("attempt", attempt);
        let pick = |step| 9 + (seed.derive("step", step).value() % u64::from(2 * size)) as u32;
        let [a, b, c] = [0, 1, 2].map(pick);
        let played = [a, pairing.mate(a), b, pairing.mate(b), c];
        let opening = Opening::new([&pairing.base()[..], &played].concat(), cap).ok()?;
        let position = Position::new(opening.moves());
        let gaps = position.gaps()?;
        let is_fit = gaps.count().abs_diff(size.into()) <= 1
            && position.fits_under(cap)
            && Pairing::move_from(&position).is_some_and(|win| u64::from(win) < gaps.largest());
        is_fit.then_some(opening)
    })
}

/// Starts with every number from the smallest on as a sum, and takes random generators back.
/// Random moves from the empty position would reach far fewer positions.
fn random_position(seed: Seed, size: u32) -> Position {
    let pick = |step: u32, choices: u64| seed.derive("step", step.into()).value() % choices;
    // A larger smallest number gives more positions, and a far longer search.
    let most = u64::from((size * 3 / 5 + 1).min(6 + 239 / size));
    let smallest = (most - pick(0, most / 3 + 1)) as usize;
    // These are the least sums in each residue. The first of them stands for 0.
    let mut sums: Vec<usize> = (smallest..2 * smallest).collect();
    for step in smallest as u32..=size {
        let is_generator = |&residue: &usize| {
            let others = (1..smallest).filter(|&part| part != residue);
            others
                .map(|part| sums[part] + sums[(residue + smallest - part) % smallest])
                .all(|sum| sum != sums[residue])
        };
        let generators: Vec<usize> = (1..smallest).filter(is_generator).collect();
        sums[generators[pick(step, generators.len() as u64) as usize]] += smallest;
    }
    Position::new(&sums.into_iter().map(|sum| sum as u32).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn draws_are_won_deep_and_seldom_alike() {
        let (mut solver, mut seen) = (Solver::default(), HashSet::new());
        for seed in 0..300 {
            let opening = solver.draw_won(seed.try_into().unwrap(), 24, 40, |_| true).unwrap();
            let position = Position::new(opening.moves());
            let (gaps, wins) = (position.gaps().unwrap(), solver.all_wins(&position, u64::MAX));
            assert!(gaps.count() == 24 && gaps.largest() <= 40);
            let left = wins.unwrap().into_iter().map(|win| position.with(win).gaps().unwrap());
            assert!(left.map(|gaps| gaps.count()).min().is_some_and(|least| least >= 16));
            seen.insert(opening.moves().to_vec());
        }
        assert!(seen.len() > 290, "{}", seen.len());
    }

    #[test]
    fn every_size_can_be_drawn_and_a_paired_start_is_won() {
        let mut solver = Solver::default();
        for size in SIZES {
            let seed = u64::from(size).try_into().unwrap();
            assert!(solver.draw_won(seed, size, 1000, |_| true).is_some(), "{size}");
            if PAIRED_SIZES.contains(&size) {
                let position = Position::new(draw_paired(seed, size, 1000).unwrap().moves());
                let gaps = position.gaps().unwrap();
                let searched = solver.search_finite(&position, &gaps, u64::MAX);
                assert!(matches!(searched, Outcome::Win(_)), "{position}");
            }
        }
    }
}
