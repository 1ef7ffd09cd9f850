//! The teacher's own puzzle positions, each of which the solver checks.

use std::collections::HashMap;

use itertools::Itertools;

use super::puzzles::Puzzle;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Opening, Position};
use crate::seed::Seed;
use crate::solver::Solver;
use crate::text::{grouped, listed};

const MOST_POSITIONS: usize = 1000;
const MOST_LEGAL_MOVES: u32 = 200;
/// The solver's budget for one position. It takes about five seconds.
const MOST_STATES: u64 = 200_000_000;
const MOST_PROBLEMS_NAMED: usize = 10;

/// Finds every winning move of each position. The error names the positions that cannot be puzzles.
pub fn solve(seed: Seed, positions: &[Vec<u32>], cap: u32, cancel: &Cancel) -> Result<Vec<Puzzle>> {
    if positions.len() > MOST_POSITIONS {
        let [count, limit] = [positions.len(), MOST_POSITIONS].map(grouped);
        refuse!("puzzles.positions has {count} positions, and the limit is {limit}. Remove some");
    }
    let (mut solver, mut seen) = (Solver::default(), HashMap::new());
    let (mut puzzles, mut problems) = (Vec::new(), Vec::new());
    for moves in positions {
        cancel.check()?;
        let solved = small_position(moves, cap).and_then(|(opening, position)| {
            if let Some(first) = seen.insert(position.generators().to_vec(), moves) {
                return Err(format!("it is the same position as {}", listed(first)));
            }
            let answers = solver.all_wins(&position, MOST_STATES);
            match answers.ok_or("it is too hard for the solver to find all its winning moves")? {
                answers if answers.is_empty() => Err("it has no winning move".into()),
                // The seed follows the position, so that a regrade plays only the new positions.
                answers => Ok(Puzzle::new(opening, answers, seed.derive(&position.to_string(), 0))),
            }
        });
        match solved {
            Ok(puzzle) => puzzles.push(puzzle),
            Err(why) => problems.push(format!("\n  {}: {why}", shown(moves))),
        }
        if problems.len() == MOST_PROBLEMS_NAMED {
            break;
        }
    }
    if !problems.is_empty() {
        refuse!(
            "these lines of the rubric's puzzles.positions cannot be puzzles:{}\nRemove or replace them. `sylver-judge solve` shows whether a position has a winning move",
            problems.iter().join("")
        );
    }
    Ok(puzzles)
}

fn shown(moves: &[u32]) -> String {
    if moves.is_empty() { "the empty position".into() } else { listed(moves) }
}

/// A puzzle must have so few legal moves that the solver can try them all.
fn small_position(moves: &[u32], cap: u32) -> Result<(Opening, Position), String> {
    let board = Opening::replay(moves, cap)?;
    if !board.is_finite() {
        return Err("its numbers share a factor, so it has infinitely many legal moves".into());
    }
    if board.legal_count() > MOST_LEGAL_MOVES {
        return Err(format!("it has more than the limit of {MOST_LEGAL_MOVES} legal moves"));
    }
    let position = Position::new(moves);
    if !position.fits_under(cap) {
        return Err(format!("some of its legal moves are above --max-move {cap}"));
    }
    Ok((Opening::new(moves.to_vec(), cap)?, position))
}
