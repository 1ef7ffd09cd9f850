//! A rubric with the teacher's own puzzle positions, or with a list of imports.

use serde_json::json;

use crate::classroom::*;
use crate::workspace::*;

const OWN: &str = "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\npositions = 'own.txt'";
const GRADE_OWN: &str = "grade --rubric set/rubric.toml --sandbox best-effort --json";

#[test]
fn own_positions_replace_the_tiers_and_the_folder_keeps_them() {
    let workspace = Workspace::new();
    workspace.write("set/rubric.toml", OWN).write("good.py", perfect()).write("late.py", perfect());
    workspace.write(
        "set/own.txt",
        "\u{feff}Position\r\n4, 5, 6\r\n\r\n# Harder\r\n5;7\r\n{4, 7, 9}\r\n",
    );
    workspace.bot("seven.py", "return 7 if 7 in remaining else 1");
    let marked = workspace.run(&format!("{GRADE_OWN} good.py seven.py --out out")).exits(0).json();
    assert_eq!(column(&marked, "/score"), json!([100.0, 33.33]));
    assert_eq!(marked["results"][0]["sections"][0]["tests"][1]["name"], "puzzle 2, {5, 7}");
    let feedback = workspace.read("out/seven/feedback.txt");
    assert!(
        feedback.contains("a practice puzzle") && !feedback.contains("were 5, 7,"),
        "{feedback}"
    );

    workspace
        .run(&format!("{GRADE_OWN} good.py --csv set/own.txt"))
        .exits(2)
        .tells("would overwrite");
    workspace.write("set/own.txt", "4,5,6\n5,7");
    workspace.run(&format!("{GRADE_OWN} late.py --out out")).exits(2).tells("add --regrade");
    let regraded = workspace.run(&format!("{GRADE_OWN} --out out --regrade")).exits(0).json();
    assert_eq!(column(&regraded, "/score"), json!([100.0, 50.0]));
    std::fs::remove_dir_all(workspace.path("set")).unwrap();
    let late =
        workspace.run("grade late.py --out out --sandbox best-effort --json").exits(0).json();
    assert_eq!(column(&late, "/sections/0/tests/1/name"), json!(["puzzle 2, {5, 7}"]));
}

#[test]
fn a_position_that_cannot_be_a_puzzle_stops_the_run_before_anybody_is_marked() {
    let workspace = Workspace::new();
    workspace.write("set/rubric.toml", OWN).write("good.py", perfect());
    let line = format!("{GRADE_OWN} good.py --out out");
    workspace.run(&line).exits(2).tells("set/own.txt");
    for (positions, cause) in [
        ("4,5,6\n4,5,11", "4, 5, 11: it has no winning move"),
        ("2,3", "2, 3: it has no winning move"),
        ("4,6", "4, 6: its numbers share a factor"),
        ("5,7\n7,5", "7, 5: it is the same position as 5, 7"),
        ("101,103", "more than the limit of 200 legal moves"),
        ("4,5\n4,8", "line 2: it contains 8"),
        ("# Nothing yet", "it has no openings"),
        (&"5,7\n".repeat(1001), "the limit is 1,000"),
    ] {
        workspace.write("set/own.txt", positions).run(&line).exits(2).tells(cause);
    }
    workspace
        .write("set/own.txt", "5,7")
        .run(&format!("{line} --max-move 20"))
        .exits(2)
        .tells("above --max-move 20");
    assert!(!workspace.path("out/grading.json").exists() && !workspace.path("out/good").exists());
    workspace.write("set/own.txt", "2,3");
    for kit in ["starter", "gradescope"] {
        let run = workspace.run(&format!("new kit --kit {kit} --rubric set/rubric.toml"));
        run.exits(2).tells("2, 3: it has no winning move");
    }
    workspace.write("set/rubric.toml", OWN.replace("'own.txt'", "[[5, 7]]"));
    workspace.run(&line).exits(2).tells("must be the name of a file");
}

#[test]
fn with_a_list_of_imports_only_a_listed_library_can_be_the_machines_fault() {
    let workspace = classroom();
    for (name, module) in
        [("ann", "math"), ("bo", "heapq"), ("cy", "not_listed"), ("di", "not_here")]
    {
        workspace.write(&format!("{name}.py"), format!("import {module}\n{}", perfect()));
    }
    let first =
        workspace.run(&format!("{GRADE} ann.py bo.py cy.py di.py --out out")).exits(0).json();
    assert_eq!(column(&first, "/score"), json!([100.0, 100.0, null, null]));

    let listed = format!("imports = ['math', 'not_here']\n{RUBRIC}");
    let regrade = format!("{GRADE} --out out --regrade");
    let run = workspace.write("rubric.toml", &listed).run(&regrade).exits(0);
    let marked = run.tells("heapq: bo\n  not_listed: cy").tells("the module not_here: di").json();
    assert_eq!(column(&marked, "/score"), json!([100.0, 100.0, 0.0, null]));
    assert_has(
        &workspace.read("out/bo/feedback.txt"),
        "does not allow: heapq, at line 1 of bo.py.",
    );
    assert_has(&workspace.read("out/cy/feedback.txt"), "Rewrite your bot without not_listed");
    assert_has(&workspace.read("out/report.html"), "1 student: imports heapq");

    workspace.write("rubric.toml", listed.replace("[puzzles]", "[puzzles]\nweight = 5"));
    let reweighted = workspace.run(&regrade).exits(0).tells("nothing was played").json();
    assert_eq!(
        column(&reweighted, "/unlisted_imports/0/module"),
        json!([null, "heapq", "not_listed", null])
    );
}
