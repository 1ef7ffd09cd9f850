//! `solve --proof`, and `verify` on what it writes.

use serde_json::{Value, json};

use crate::workspace::*;

fn proof_of(workspace: &Workspace, position: &str) -> String {
    workspace.run(&format!("solve {position} --time 200 --proof p.jsonl")).exits(0);
    workspace.read("p.jsonl")
}

#[test]
fn each_kind_of_position_has_a_proof_that_names_its_theorems() {
    let workspace = Workspace::new();
    for (position, outcome, theorems) in [
        ("2 3", "P", json!([])),
        ("4 5 6 7", "P", json!(["pairing"])),
        ("4 5", "N", json!([])),
        ("13 16 140", "P", json!(["enders"])),
        ("{}", "N", json!(["hutchings"])),
        ("999983", "P", json!(["hutchings"])),
        ("8", "N", json!(["pairing"])),
        ("6 9 --max-move 40", "N", json!(["enders"])),
        ("{} --max-move 12", "N", json!([])),
        ("8 14", "P", json!(["enders", "quiet_end"])),
        ("8 10 22", "P", json!(["enders", "periodicity"])),
        ("10 16 24", "P", json!(["enders", "quiet_end", "periodicity"])),
    ] {
        proof_of(&workspace, position);
        let report = workspace.run("verify p.jsonl --json").exits(0).json();
        let proof = &report["proofs"][0];
        let relied_on = proof["theorems"].as_array().unwrap();
        assert_eq!(proof["outcome"], outcome, "{position}");
        assert!(theorems.as_array().unwrap().iter().all(|it| relied_on.contains(it)), "{proof}");
        assert_eq!(
            relied_on.contains(&json!("periodicity")),
            theorems.to_string().contains("period")
        );
    }
    let run = workspace.run("verify p.jsonl").prints("{10, 16, 24} in the game with no cap is P");
    run.prints("the quiet end theorem");
    workspace.run("solve 101 103 --time 0.01 --proof ender").exits(0);
    workspace.run("verify ender").exits(0).prints("is N.\nIt relies on: the theorem on enders.");
}

#[test]
fn an_unknown_outcome_leaves_an_earlier_proof_alone() {
    let workspace = Workspace::new();
    let proof = proof_of(&workspace, "4 5");
    let run = workspace.run("solve 16 --time 0.05 --proof p.jsonl").exits(3).prints("is unknown");
    run.tells("no proof was written");
    assert_eq!(workspace.read("p.jsonl"), proof);
    workspace.run("solve 4 5 --proof largest.py").exits(2).tells("would overwrite");
}

#[test]
fn a_proof_that_was_tampered_with_is_rejected_with_the_place() {
    let workspace = Workspace::new();
    let proof = proof_of(&workspace, "8 10 22");
    let lines: Vec<Value> = proof.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (last, period) =
        (lines.len() - 1, lines.iter().position(|it| it["period"].is_object()).unwrap());
    let rejects = |text: String, place: usize, cause: &str| {
        let run = workspace.write("bad", text).run("verify bad").exits(1);
        run.prints(&format!("bad line {}: ", place + 1)).prints(cause);
    };
    let changed = |line: usize, change: &dyn Fn(&mut Value)| {
        let mut lines = lines.clone();
        change(&mut lines[line]);
        lines.iter().map(|line| format!("{line}\n")).collect::<String>()
    };
    let pop = |list: &mut Value| _ = list.as_array_mut().unwrap().pop();
    rejects(proof[..proof.len() - 9].into(), last, "cut short");
    rejects(proof.split_inclusive('\n').take(last).collect(), last - 1, "ends before its claim");
    rejects(changed(last, &|it| pop(&mut it["lost"]["replies"])), last, "lacks a reply to 14");
    rejects(
        changed(last, &|it| it["lost"]["replies"][1] = json!(8)),
        last,
        "8 is not a legal reply to 4",
    );
    rejects(
        changed(last, &|it| it["lost"]["replies"][1] = json!(7)),
        last,
        "no earlier step shows",
    );
    rejects(changed(last, &|it| it["lost"]["kind"] = json!("short")), last, "is not short");
    rejects(changed(period, &|it| it["period"]["length"] = json!(4)), period, "outside it");
    rejects(changed(period, &|it| it["period"]["length"] = json!(16)), period, "lacks an odd move");
    rejects(changed(period, &|it| pop(&mut it["period"]["steps"])), period, "not among its steps");
    rejects(changed(period, &|it| it["period"]["steps"] = json!([])), last, "loses in {8, 10, 22}");
    rejects(changed(0, &|it| it["claim"]["position"] = json!([8, 10])), last, "before its claim");
}

#[test]
fn a_hostile_file_is_refused_within_the_limits() {
    let workspace = Workspace::new();
    let claim =
        |position: Value| json!({"format": 1, "claim": {"position": position, "outcome": "P"}});
    let step = |position: Value| json!({"lost": {"position": position, "kind": "finite", "replies": [3, 2]}});
    for (text, code, cause) in [
        (format!("{}\n{}", claim(json!([4, 5])), "[".repeat(65 << 20)), 2, "limit of 64M"),
        (
            format!("{}\n{}", claim(json!([4])), r#"{"period":{"steps":["#.repeat(9999)),
            2,
            "recursion",
        ),
        (claim(json!([4_000_000_000u32])).to_string(), 2, "limit of 10,000,000"),
        (claim(json!(vec![9_999_999; 99])).to_string(), 2, "limit of 100,000,000"),
        (format!("{}\n{}", claim(json!([600])), step(json!([601]))), 2, "limit of 512"),
        (format!("{}\n{}", claim(json!([512])), step(json!([u32::MAX]))), 1, "line 2"),
        (r#"{"format":2,"claim":7}"#.into(), 2, "Upgrade sylver-judge"),
    ] {
        let run = workspace.write("bad", text).run("verify bad").exits(code);
        assert_has(&(run.stdout + &run.stderr), cause);
    }
}
