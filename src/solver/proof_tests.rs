//! The prover and the checker against each other, and the checker against false claims.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::proof::check;

fn proof_of(moves: &[u32], cap: Option<u32>) -> Option<Vec<Value>> {
    let (mut solver, mut file) = (Solver::default(), Vec::new());
    solver.set_cap(cap);
    let analysis = solver.analyse(&Position::new(moves), Wanted::default(), 5_000_000);
    (analysis.outcome != Outcome::Unknown).then(|| {
        assert!(solver.prove(&analysis, &mut file).is_ok(), "{moves:?}");
        serde_json::Deserializer::from_slice(&file).into_iter().map(Result::unwrap).collect()
    })
}

fn holds(lines: &[Value]) -> bool {
    check(lines.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes()).is_ok()
}

#[test]
fn a_period_needs_every_one_of_its_steps() {
    let lines = proof_of(&[8, 10, 22], None).unwrap();
    let at = lines.iter().position(|line| line["period"].is_object()).unwrap();
    let steps = lines[at]["period"]["steps"].as_array().unwrap();
    assert!(holds(&lines) && steps.len() > 8);
    for (left_out, step) in steps.iter().enumerate() {
        let mut lines = lines.clone();
        lines[at]["period"]["steps"].as_array_mut().unwrap().remove(left_out);
        assert!(!holds(&lines), "{step}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(128))]

    #[test]
    fn whatever_is_solved_is_proved_and_its_opposite_is_not(
        moves in prop::collection::vec(2u32..13, 1..5),
        factor in 1u32..4,
        cap in prop::option::weighted(0.2, 3u32..24),
    ) {
        let moves: Vec<u32> = moves.iter().map(|number| number * factor).collect();
        if let Some(mut lines) = proof_of(&moves, cap) {
            prop_assert!(holds(&lines));
            let claim = &mut lines[0]["claim"];
            claim["outcome"] = json!(if claim["outcome"] == "P" { "N" } else { "P" });
            claim["winning_move"] = Value::Null;
            prop_assert!(!holds(&lines));
        }
    }

    #[test]
    fn what_the_checker_takes_for_paired_is_lost(base in 0usize..3, moves in prop::collection::vec(2u32..24, 0..5)) {
        let position = [&[[4, 6], [8, 12], [6, 9]][base][..], &moves].concat();
        let claim = json!({"format": 1, "claim": {"position": position, "outcome": "P"}});
        if holds(&[claim, json!({"lost": {"position": position, "kind": "paired", "replies": []}})]) {
            let (position, mut solver) = (Position::new(&position), Solver::default());
            let outcome = match position.gaps().filter(|_| !position.contains(2) && !position.contains(3)) {
                Some(gaps) => solver.search_finite(&position, &gaps, u64::MAX),
                None => solver.solve(&position, u64::MAX),
            };
            prop_assert_eq!(outcome, Outcome::Loss);
        }
    }
}
