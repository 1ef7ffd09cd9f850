//! The list of similar code: disguises, rings, handed-out code, the samples and earlier years.

use std::os::unix::fs::PermissionsExt;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::classroom::*;
use crate::workspace::*;
use crate::zips::{files, notebook, zip};

const BOTS: &str = include_str!("../similar/bots.txt");
const STARTER: &str = include_str!("../../src/kits/starter/bot.py");
const SEARCHER: &str = include_str!("../../sample_bots/searcher.py");
const NO_PAIRS: [&str; 0] = [];

/// Gives the title and the code of each bot whose title starts with `kind`.
fn bots(kind: &str) -> Vec<(&'static str, &'static str)> {
    let sections = BOTS.split("\n=== ").skip(1).map(|it| it.split_once('\n').unwrap());
    sections.filter(|(title, _)| title.starts_with(kind)).collect()
}

fn bot(title: &str) -> &'static str {
    bots(title)[0].1
}

/// Writes the honest bots, and gives their names as arguments.
fn write_honest(workspace: &Workspace, count: usize) -> String {
    let write = |(index, (_, code)): (usize, (_, &str))| {
        workspace.write(&format!("honest{index}.py"), code);
        format!("honest{index}.py")
    };
    bots("honest").into_iter().take(count).enumerate().map(write).join(" ")
}

fn grade(workspace: &Workspace, arguments: &str) -> Value {
    workspace.run(&format!("{GRADE} {arguments}")).exits(0).json()
}

fn pairs(graded: &Value) -> Vec<String> {
    let names = |pair: &Value| format!("{} {}", text(&pair["bots"][0]), text(&pair["bots"][1]));
    graded["similar"].as_array().unwrap().iter().map(names).collect()
}

#[test]
#[ignore = "slow"]
fn each_of_ten_disguises_is_found_among_honest_bots() {
    let workspace = classroom();
    let honest = write_honest(&workspace, 8);
    workspace.write("original.py", bot("original"));
    assert_eq!(pairs(&grade(&workspace, &format!("{honest} original.py --out out"))), NO_PAIRS);
    assert_eq!(bots("disguise").len(), 10);
    for (title, code) in bots("disguise") {
        workspace.write("copy.py", code);
        assert_eq!(pairs(&grade(&workspace, "copy.py --out out")), ["copy original"], "{title}");
    }
}

#[test]
fn the_closest_pair_comes_first_and_no_mark_changes() {
    let workspace = classroom();
    workspace.write("a.py", bot("original")).write("b.py", bot("disguise: changed operators"));
    workspace.write("c.py", bot("honest 1")).write("d.py", bot("honest 1"));
    let graded = grade(&workspace, "a.py b.py c.py d.py");
    assert_eq!(pairs(&graded), ["c d", "a b"]);
    assert_eq!(graded["similar"][0]["score"], 1.0);
    assert!((0.4..1.0).contains(&graded["similar"][1]["score"].as_f64().unwrap()));
    assert_eq!(graded["results"][2]["score"], grade(&workspace, "c.py")["results"][0]["score"]);
}

#[test]
fn a_ring_is_not_taken_for_common_code_even_if_it_is_most_of_the_class() {
    let workspace = classroom();
    let honest = write_honest(&workspace, 3);
    let ring = (0..10).map(|index| format!("ring{index}")).collect_vec();
    for (name, (_, code)) in ring.iter().zip(bots("disguise")) {
        workspace.write(&format!("{name}.py"), code);
    }
    let all = format!("{honest} {}.py --out out", ring.join(".py "));
    let listed = pairs(&grade(&workspace, &all));
    assert_eq!(listed.iter().flat_map(|it| it.split(' ')).sorted().dedup().collect_vec(), ring);
    assert!(listed.len() <= 35, "{listed:?}");

    let shown = workspace.run("grade --out out").exits(0).prints("report.html");
    assert_eq!(shown.stdout.matches(" matches ").count(), 5);
    shown.prints(&format!("and {} more pairs", listed.len() - 5));
}

#[test]
fn a_library_that_the_whole_class_pasted_hides_no_copy_and_makes_none() {
    let workspace = classroom();
    let library = bot("original").replace("nextMove", "example");
    let own = bots("honest").into_iter().map(|it| it.1).chain([bot("honest 1")]);
    for (index, code) in own.enumerate() {
        workspace.write(&format!("{index}.py"), format!("{library}{code}"));
    }
    let all = (0..9).map(|index| format!("{index}.py")).join(" ");
    assert_eq!(pairs(&grade(&workspace, &all)), ["0 8"]);
}

#[test]
fn a_starter_counts_for_nothing_in_later_runs_too() {
    let workspace = classroom();
    let edited =
        |idea: &str| STARTER.replace("        # Your ideas", &format!("        {idea}\n        #"));
    workspace.write("a.py", STARTER).write("b.py", STARTER);
    workspace.write("c.py", edited("if not movesPlayed: return 5"));
    workspace.write("d.py", edited("if len(movesPlayed) == 0: return 7"));
    assert_eq!(pairs(&grade(&workspace, "a.py b.py c.py d.py")), NO_PAIRS);

    // The teacher's starter sets some variables that only the students' code reads.
    let settings = "LIMIT = max(len(str(n)) * 3 for n in range(1, 40) if n % 7 > 2) + 4\n\
        ORDER = sorted([n * n - 1 for n in range(LIMIT) if n & 1], key=lambda n: -n % 5)[1:]\n\
        FIRST = min(sum(ORDER[:k]) // (k + 1) for k in range(2, len(ORDER))) or abs(LIMIT - 3)\n";
    let given = format!("{settings}{}", bot("original"));
    workspace.write("given.py", &given).write("e.py", given.replace("return 5", "return FIRST"));
    workspace.write("f.py", given.replace("<= 18", "<= FIRST"));
    assert_eq!(pairs(&grade(&workspace, "e.py f.py")), ["e f"]);
    assert_eq!(pairs(&grade(&workspace, "e.py f.py --starter given.py --out out")), NO_PAIRS);
    std::fs::remove_file(workspace.path("given.py")).unwrap();
    assert_eq!(pairs(&workspace.run("grade --out out --json").exits(0).json()), NO_PAIRS);
}

#[test]
fn copies_of_a_sample_are_listed_with_the_sample_unless_it_was_handed_out() {
    let workspace = classroom();
    let disguised =
        SEARCHER.replace("position", "board").replace(": int", "").replace("< 0", "<= -1");
    workspace.write("a.py", SEARCHER).write("b.py", disguised).write("given.py", SEARCHER);
    workspace
        .write("c.py", include_str!("../../sample_bots/random_mover.py").replace("factor", "g"));
    let graded = grade(&workspace, "a.py b.py c.py @parity --out out");
    assert_eq!(pairs(&graded), ["a @searcher", "c @random_mover", "b @searcher"]);
    assert_has(text(&graded["similar"][0]["why"]), "100% of the sample bot @searcher (searcher.py");
    assert_eq!(workspace.run("grade --out out --json").json()["similar"], graded["similar"]);
    assert_eq!(pairs(&grade(&workspace, "a.py b.py --starter given.py")), NO_PAIRS);
}

#[test]
fn earlier_work_is_read_in_every_form_and_is_never_marked() {
    let workspace = classroom();
    let (original, other) = (bot("original"), bot("honest 1"));
    let (helpers, main) = original.split_at(original.find("def nextMove").unwrap());
    let inner = zip(files!["hw/bot.py" => main, "hw/helpers.py" => helpers]);
    let export = files!["ann_1_7_hw.zip" => inner, "bo_2_8_a.py" => other, "cy_3_9_a.py" => other];
    workspace.write("new.py", bot("disguise: junk")).write("2025.zip", zip(export));
    workspace.write("years/2024/ann/bot.py", original).write("years/2024/bo/bot.py", other);
    workspace.write("old.ipynb", notebook(&[helpers, main])).write("ann.py", original);
    grade(&workspace, "ann.py --out marked");
    std::fs::remove_file(workspace.path("ann.py")).unwrap();
    for (path, name) in [
        ("2025.zip", "2025.zip/ann_1_7_hw.zip/hw"),
        ("years", "years/2024/ann/bot.py"),
        ("old.ipynb", "old.ipynb"),
        ("marked", "marked/ann"),
    ] {
        let graded = grade(&workspace, &format!("new.py --compare-with {path} --csv marks.csv"));
        assert_eq!(pairs(&graded), [format!("new {name}")]);
        assert_has(text(&graded["similar"][0]["why"]), &format!("the earlier work {name}"));
        assert_eq!(column(&graded, "/bot"), json!(["new"]));
        assert!(!workspace.read("marks.csv").contains(name));
    }
}

#[test]
fn earlier_work_is_kept_privately_for_late_work() {
    let workspace = classroom();
    workspace.write("work/old/ann.py", bot("original")).write("work/old/bo.zip", "damaged");
    workspace.write("work/new/cy.py", bot("honest 1")).write("late.py", bot("disguise: type"));
    let first = format!("{GRADE} work/new/cy.py --compare-with work --out out");
    for _ in 0..2 {
        let run = workspace.run(&first).exits(0).tells("not compared: work/old/bo.zip");
        assert_eq!(pairs(&run.json()), NO_PAIRS);
    }
    std::fs::remove_dir_all(workspace.path("work")).unwrap();
    assert_eq!(pairs(&grade(&workspace, "late.py --out out")), ["late work/old/ann.py"]);
    let again = workspace.run("grade --out out --json").exits(0).json();
    assert_eq!(pairs(&again), ["late work/old/ann.py"]);
    assert_eq!(column(&again, "/bot"), json!(["cy", "late"]));
    assert!(!workspace.read("out/late/feedback.txt").contains("ann"));
    assert_eq!(workspace.path("out/.copies").metadata().unwrap().permissions().mode() & 0o77, 0);
}

#[test]
fn a_wrong_path_to_earlier_work_is_refused_before_anybody_is_marked() {
    let workspace = classroom();
    workspace.write("new.py", perfect()).write("notes/readme.txt", "No code.");
    workspace.write("broken.zip", "PK\x03\x04").write("old.rar", "Rar!");
    for (path, cause) in [
        ("missing", "cannot find --compare-with missing"),
        ("notes", "holds no Python code"),
        ("notes/readme.txt", "holds no Python code"),
        ("broken.zip", "no code that can be read"),
        ("old.rar", "no code that can be read"),
    ] {
        workspace
            .run(&format!("{GRADE} new.py --compare-with {path} --out out"))
            .exits(2)
            .tells(cause);
        assert!(!workspace.path("out/new").exists());
    }
}

#[test]
fn students_of_a_release_that_kept_no_copies_are_still_compared() {
    let workspace = classroom();
    for (from, to) in [("format-1-identities/grading", "second"), ("format-1/grading", "first")] {
        let from = format!("{PROJECT}/tests/{from}");
        assert!(workspace.program("cp").args(["-R", &from, to]).status().unwrap().success());
    }
    workspace.run("grade --out first").exits(0).tells("not checked for similar code: folder;");

    // The stored bots are too short to match, so Ann gets a fingerprint of that version, which was
    // made of the original bot.
    workspace.write("second/ann/fingerprint.json", include_str!("../similar/fingerprint-1.json"));
    workspace.write("new.py", bot("disguise: comments"));
    assert_eq!(
        pairs(&grade(&workspace, "new.py --compare-with second --out out")),
        ["new second/ann"]
    );
    assert_eq!(pairs(&workspace.run("grade --out out --json").json()), ["new second/ann"]);

    workspace.write("second/bo/fingerprint.json", workspace.read("second/ann/fingerprint.json"));
    let own = workspace.run("grade --out second --json").exits(0).tells("kept no copy").json();
    assert_eq!(pairs(&own), ["ann bo"]);
}
