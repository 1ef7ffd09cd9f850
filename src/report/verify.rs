//! What `verify` has found, as text.

use itertools::Itertools;

use crate::proof::{Claim, Proved, Theorem, Value};
use crate::text::{counted, grouped, listed, one_line};
use crate::verify::{CheckedProof, Event, Failure, Summary};

pub fn finding(event: &Event) -> String {
    match event {
        Event::ProofHolds(proof) => proof_text(proof),
        Event::ProofFails(Failure { path, line, detail, .. }) => format!(
            "{} line {line}: {detail}.\nThe proof is not valid. Write it again with `solve --proof`.\n",
            one_line(path, 500)
        ),
        Event::GameFails(Failure { path, line, id, detail }) => {
            let game = id.map(|id| format!(", game {id}")).unwrap_or_default();
            format!("{} line {line}{game}: {detail}\n", one_line(path, 500))
        }
    }
}

pub fn conclusion(&Summary { games, wrong, .. }: &Summary) -> String {
    let checked = counted(games, "game");
    match (games, wrong) {
        (0, _) => String::new(),
        (_, 0) => format!("{checked} checked: every move, time and result is valid.\n"),
        _ => format!(
            "{checked} checked: {wrong} failed verification. Play those again, or restore the file.\n"
        ),
    }
}

fn proof_text(
    CheckedProof { path, proved: Proved { claim, steps, theorems } }: &CheckedProof,
) -> String {
    let Claim { position, outcome, winning_move, max_move } = claim;
    let game =
        max_move.map_or("with no cap".into(), |cap| format!("with moves up to {}", grouped(cap)));
    let outcome = match (outcome, winning_move) {
        (Value::P, _) => "P".into(),
        (Value::N, None) => "N".into(),
        (Value::N, Some(number)) => format!("N, and that {number} wins"),
    };
    let names = theorems.iter().map(|theorem| match theorem {
        Theorem::Enders => "the theorem on enders",
        Theorem::Hutchings => "Hutchings' theorem",
        Theorem::QuietEnd => "the quiet end theorem",
        Theorem::Pairing => "the pairing of {8, 12} or of {6, 9}",
        Theorem::Periodicity => "periodicity",
    });
    let basis =
        if theorems.is_empty() { "the rules alone".into() } else { names.format("; ").to_string() };
    format!(
        "{} proves, in {}, that {{{}}} in the game {game} is {outcome}.\nIt relies on: {basis}.\n",
        one_line(path, 500),
        counted(steps, "step"),
        listed(position)
    )
}
