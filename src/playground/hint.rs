//! What the solver can say of a position while a visitor waits.

use std::time::Duration;

use serde_json::json;

use super::jobs::Job;
use crate::error::{Error, Result};
use crate::game::{Opening, Position};
use crate::solver::{Outcome, Resources, Solver};

const HINT_TIME: Duration = Duration::from_secs(3);

impl Job<'_> {
    pub fn hint(&self, moves: &Opening) -> Result<()> {
        let board =
            Opening::replay(moves.moves(), self.host.rules.max_move).map_err(Error::Input)?;
        let (page, cancel, started) = (self.page, self.cancel, self.page.now());
        let may_go_on = |_| page.now() - started < HINT_TIME && !cancel.is_cancelled();
        let mut solver = Solver::new(Resources { may_go_on: &may_go_on, ..Resources::default() });
        solver.adopt_cap_if_small(&board);
        let position =
            Position::is_quick_to_make(board.moves()).then(|| Position::new(board.moves()));
        let outcome =
            position.as_ref().map_or(Outcome::Unknown, |position| solver.solve(position, u64::MAX));
        let is_exact = position.is_some_and(|position| solver.speaks_for(&position, &board));
        let proviso = if is_exact { "" } else { " in the game without a cap" };
        let (number, text) = match outcome {
            Outcome::Win(Some(number)) if board.is_legal(number) => {
                (Some(number), format!("{number} wins{proviso}."))
            }
            Outcome::Win(_) => (
                None,
                format!(
                    "A theorem says that you can win{proviso}, but not how. Ask again after a move or two."
                ),
            ),
            Outcome::Loss => (
                None,
                format!(
                    "Every move loses against perfect play{proviso}. Leave many legal moves, and hope that your rival makes a mistake."
                ),
            ),
            Outcome::Unknown => (None, "The solver could not decide this position in time.".into()),
        };
        page.send(json!({"event": "end", "outcome": outcome, "move": number, "text": text}))
    }
}
