//! What the solver makes of one legal move.

use serde::Serialize;

use crate::cancel::Cancel;
use crate::game::{Board, Position};
use crate::solver::{Outcome, Resources, Solver};

#[derive(Serialize)]
pub struct Appraisal {
    /// Whether the move wins, or `None` if the solver does not know.
    pub wins: Option<bool>,
    pub outcome: Outcome,
    /// A move that wins, where this one does not.
    pub better: Option<u32>,
    /// If this is false, the appraisal is of the game without a cap, which may differ.
    pub holds_under_cap: bool,
}

impl Appraisal {
    pub const UNKNOWN: Appraisal =
        Appraisal { wins: None, outcome: Outcome::Unknown, better: None, holds_under_cap: true };

    /// `board` is as it was before the move.
    pub fn of(board: &Board, number: u32, states: u64, cancel: &Cancel) -> Appraisal {
        if !Position::is_quick_to_make(board.moves()) {
            return Appraisal::UNKNOWN;
        }
        let may_go_on = |_| !cancel.is_cancelled();
        let mut solver = Solver::new(Resources { may_go_on: &may_go_on, ..Resources::default() });
        solver.adopt_cap_if_small(board);
        let before = Position::new(board.moves());
        let after = match number {
            1 => Outcome::Win(None),
            _ => solver.outcome(&before.with(number), states),
        };
        let (wins, outcome) = match after {
            Outcome::Loss => (Some(true), Outcome::Win(None)),
            Outcome::Win(_) => (Some(false), solver.solve(&before, states)),
            Outcome::Unknown => return Appraisal::UNKNOWN,
        };
        let better = match outcome {
            Outcome::Win(better) => better.filter(|&better| board.is_legal(better)),
            _ => None,
        };
        Appraisal { wins, outcome, better, holds_under_cap: solver.speaks_for(&before, board) }
    }
}
