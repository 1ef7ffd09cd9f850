//! What the check of a proof has shown.

use itertools::Itertools;
use serde::Serialize;

use crate::proof::{Claim, Proved, Theorem, Value};
use crate::text::{counted, grouped, listed, one_line};

#[derive(Serialize)]
pub struct ProofReport {
    path: String,
    #[serde(flatten)]
    claim: Claim,
    steps: u64,
    theorems: Vec<Theorem>,
}

impl ProofReport {
    pub fn new(path: String, Proved { claim, steps, theorems }: Proved) -> ProofReport {
        ProofReport { path, claim, steps, theorems: theorems.into_iter().collect() }
    }

    pub fn text(&self) -> String {
        let Claim { position, outcome, winning_move, max_move } = &self.claim;
        let game = max_move
            .map_or("with no cap".into(), |cap| format!("with moves up to {}", grouped(cap)));
        let outcome = match (outcome, winning_move) {
            (Value::P, _) => "P".into(),
            (Value::N, None) => "N".into(),
            (Value::N, Some(number)) => format!("N, and that {number} wins"),
        };
        let theorems = self.theorems.iter().map(|theorem| match theorem {
            Theorem::Enders => "the theorem on enders",
            Theorem::Hutchings => "Hutchings' theorem",
            Theorem::QuietEnd => "the quiet end theorem",
            Theorem::Pairing => "the pairing of {8, 12} or of {6, 9}",
            Theorem::Periodicity => "periodicity",
        });
        let basis = if self.theorems.is_empty() {
            "the rules alone".into()
        } else {
            theorems.format("; ").to_string()
        };
        format!(
            "{} proves, in {}, that {{{}}} in the game {game} is {outcome}.\nIt relies on: {basis}.\n",
            one_line(&self.path, 500),
            counted(self.steps, "step"),
            listed(position)
        )
    }
}
