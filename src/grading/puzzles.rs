//! Won positions, drawn from a seed and solved once for the whole class.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::rubric::Puzzles;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::{Opening, Position};
use crate::seed::Seed;
use crate::solver::{Outcome, Solver};

const STATES_A_PUZZLE: u64 = 20_000_000;
const MOST_DRAWS: u64 = 20_000;
/// After this many draws a tier may repeat a position: small ones are few.
const DRAWS_BEFORE_REPEATS: u64 = 2000;

#[derive(Clone)]
pub struct Puzzle {
    pub opening: Opening,
    /// Every winning move.
    pub answers: Vec<u32>,
    pub seed: Seed,
    /// A winning reply to each other move, worked out when somebody first needs one.
    replies: Arc<OnceLock<BTreeMap<u32, u32>>>,
}

impl Puzzle {
    /// `None` for a move that wins, and for 1.
    pub fn reply_to(&self, number: u32) -> Option<u32> {
        let all = || {
            let (position, mut solver) = (Position::new(self.opening.moves()), Solver::default());
            let moves =
                position.gaps().map(|gaps| gaps.numbers().collect::<Vec<_>>()).unwrap_or_default();
            let reply = |number| match solver.solve(&position.with(number), STATES_A_PUZZLE) {
                Outcome::Win(reply) => Some((number, reply?)),
                _ => None,
            };
            moves.into_iter().filter(|&number| number > 1).filter_map(reply).collect()
        };
        self.replies.get_or_init(all).get(&number).copied()
    }
}

pub fn draw(seed: Seed, wanted: &Puzzles, cap: u32, cancel: &Cancel) -> Result<Vec<Puzzle>> {
    let tiers = if wanted.weight > 0.0 { &wanted.tiers[..] } else { &[] };
    let draw = if wanted.varied { draw_varied } else { draw_classic };
    draw(seed, tiers, wanted.per_tier, cap, cancel)
}

/// A guess should seldom be right.
fn is_fair(position: &Position, answers: &[u32]) -> bool {
    let moves = position.gaps().map_or(0, |gaps| gaps.count());
    !answers.is_empty() && 4 * (answers.len() as u64) < moves
}

fn draw_varied(
    seed: Seed,
    tiers: &[u32],
    count: u32,
    cap: u32,
    cancel: &Cancel,
) -> Result<Vec<Puzzle>> {
    let (mut solver, mut seen, mut puzzles) = (Solver::default(), HashSet::new(), Vec::new());
    for &tier in tiers {
        let wanted = puzzles.len() + count as usize;
        while puzzles.len() < wanted {
            cancel.check()?;
            let seed = seed.derive("puzzle", seen.len() as u64);
            let is_new = |position: &Position| seen.insert(position.generators().to_vec());
            let opening = solver.draw_won(seed.derive("draw", 0), tier, cap, is_new).ok_or_else(|| {
                Error::Input(format!(
                    "there are not {count} puzzles with {tier} legal moves under --max-move {cap}. Raise that, or change the rubric's tiers"
                ))
            })?;
            let position = Position::new(opening.moves());
            let answers = solver.all_wins(&position, u64::MAX).unwrap_or_default();
            if is_fair(&position, &answers) {
                puzzles.push(Puzzle { opening, answers, seed, replies: Arc::default() });
            }
        }
    }
    Ok(puzzles)
}

/// `count` puzzles for each tier, which is about how many legal moves they have.
fn draw_classic(
    seed: Seed,
    tiers: &[u32],
    count: u32,
    cap: u32,
    cancel: &Cancel,
) -> Result<Vec<Puzzle>> {
    let mut solver = Solver::default();
    let mut puzzles: Vec<Puzzle> = Vec::new();
    for &tier in tiers {
        for _ in 0..count {
            cancel.check()?;
            let seed = seed.derive("puzzle", puzzles.len() as u64);
            let found = (0..MOST_DRAWS).find_map(|attempt| {
                let position = random_position(seed.derive("draw", attempt), tier, cap)?;
                let is_repeat =
                    puzzles.iter().any(|puzzle| puzzle.opening.moves() == position.generators());
                let answers = (!is_repeat || attempt > DRAWS_BEFORE_REPEATS)
                    .then(|| solver.all_wins(&position, STATES_A_PUZZLE))??;
                let opening = Opening::new(position.generators().to_vec(), cap).ok()?;
                is_fair(&position, &answers).then_some(Puzzle {
                    opening,
                    answers,
                    seed,
                    replies: Arc::default(),
                })
            });
            puzzles.push(found.ok_or_else(|| {
                Error::Input(format!("no puzzle with {tier} legal moves fits under --max-move {cap}. Use smaller tiers in the rubric"))
            })?);
        }
    }
    Ok(puzzles)
}

/// Plays random moves until about `tier` are left. Marks rest only on positions that the cap
/// leaves whole.
fn random_position(seed: Seed, tier: u32, cap: u32) -> Option<Position> {
    let size = u64::from(tier);
    let mut position = Position::default();
    for turn in 0..size {
        let range = if turn == 0 { 3 + size.min(40) / 4 } else { 2 * size };
        position = position.with(4 + (seed.derive("move", turn).value() % range) as u32);
        match position.gaps() {
            Some(gaps) if gaps.count() <= size + size / 8 => {
                return (gaps.count() + size / 8 >= size && gaps.largest() <= cap.into())
                    .then_some(position);
            }
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn puzzles_rise_by_tier_and_repeat_with_their_seed() {
        let drawn = |seed: u64| -> Vec<Opening> {
            let puzzles =
                draw_classic(seed.try_into().unwrap(), &[5, 24], 4, 1000, &Cancel::default())
                    .unwrap();
            puzzles.into_iter().map(|puzzle| puzzle.opening).collect()
        };
        let sizes: Vec<u64> = drawn(1)
            .iter()
            .map(|opening| Position::new(opening.moves()).gaps().unwrap().count())
            .collect();
        assert!(
            sizes[..4] == [5; 4] && sizes[4..].iter().all(|size| (21..=27).contains(size)),
            "{sizes:?}"
        );
        assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
    }
}
