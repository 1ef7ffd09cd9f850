//! Nothing that was stored is lost, mixed up or trusted in silence.

use serde_json::{Value, json};

use crate::interpreters::make_venv;
use crate::workspace::*;

const PUZZLES: &str =
    "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 2";
const GRADE: &str = "grade --rubric rubric.toml --sandbox best-effort --json";
const TOURNAMENT: &str = "tournament --games 2 --rounds 1 --sandbox best-effort";
const TWO_CLASSES: &str = "class A:\n    def nextMove(self, a, b): return 1\nclass B(A): pass";

fn column(rows: &Value, key: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| text(&row[key]).to_owned()).collect()
}

#[test]
#[ignore = "slow"]
fn namesakes_graded_one_by_one_each_keep_their_marks() {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", PUZZLES).write("two.py", TWO_CLASSES);
    workspace.bot("s1/bot.py", "return 1").bot("s2/bot.py", "return 1");
    let grade = |bots: &str, kept: u32| {
        let run = workspace.run(&format!("{GRADE} {bots} --out g")).exits(0);
        column(&run.tells(&format!("; {kept} marked already")).json()["results"], "bot")
    };
    assert_eq!(grade("s1/bot.py", 0), ["bot"]);
    let first = workspace.read("g/bot/marks.json");
    assert_eq!(grade("s2/bot.py", 0), ["s2/bot"]);
    assert_eq!(grade("s2/bot.py ./s1/../s1/bot.py", 2), ["s2/bot", "bot"]);
    workspace.bot("s2/bot.py", "return 2");
    assert_eq!(grade("s2/bot.py", 0), ["s2/bot"]);
    assert_eq!(
        (grade("two.py:A", 0), grade("two.py:B", 0)),
        (vec!["two".into()], vec!["two:B".into()])
    );
    // Moved, it is still known; but somebody else's work never replaces it.
    std::fs::rename(workspace.path("s1"), workspace.path("moved")).unwrap();
    assert_eq!(grade("moved/bot.py", 1), ["bot"]);
    workspace.bot("s3/bot.py", "return 3");
    assert_eq!(grade("s3/bot.py", 0), ["s3/bot"]);
    workspace.bot("s1/bot.py", "return 4");
    assert_eq!(grade("s1/bot.py", 0), ["s1/bot"]);
    assert_eq!(workspace.read("g/bot/marks.json"), first);
    workspace.bot("moved/bot.py", "return 5");
    assert_eq!(grade("moved/bot.py", 0), ["bot"]);
    // The grading itself may move too.
    std::fs::create_dir(workspace.path("term")).unwrap();
    std::fs::rename(workspace.path("g"), workspace.path("term/g")).unwrap();
    let again =
        workspace.bot("s3/bot.py", "return 6").run(&format!("{GRADE} s3/bot.py --out term/g"));
    assert_eq!(column(&again.json()["results"], "bot"), ["s3/bot"]);
}

#[test]
fn marks_and_other_games_never_share_a_folder() {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", PUZZLES).run("match @parity @theorist --out g/parity").exits(0);
    let games = workspace.read("g/parity/games.jsonl");
    workspace.run(&format!("{GRADE} @parity --out g")).exits(0).prints("parity-2");
    assert_eq!(workspace.read("g/parity/games.jsonl"), games);
    workspace.run("match @parity @theorist --out g/parity-2").exits(2).tells("a student's marks");
}

#[test]
fn a_bot_that_lacked_a_package_is_marked_afresh() {
    let workspace = Workspace::new();
    let packages = make_venv(&workspace, &*PYTHON);
    workspace.write("rubric.toml", PUZZLES).write("early.py", "from package import nextMove");
    workspace.bot(
        "late.py",
        "try: import package\nexcept ImportError as error: raise RuntimeError from error\nreturn 1",
    );
    let line = format!("{GRADE} early.py late.py --python venv --out g");
    for cause in column(&workspace.run(&line).json()["results"], "cause") {
        assert_has(&cause, "/venv/bin/python");
    }
    workspace.bot(&format!("{packages}/package.py"), "return 1");
    let again = workspace.run(&line).tells("0 marked already").json();
    assert!(again["results"].as_array().unwrap().iter().all(|row| row["cause"].is_null()));
    workspace.run(&line).tells("2 marked already");
}

#[test]
fn no_report_may_take_the_place_of_a_file_that_the_run_needs() {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", PUZZLES).write("openings.txt", "4,5");
    std::os::unix::fs::symlink("t/games.jsonl", workspace.path("link.csv")).unwrap();
    let (tournament, grade) =
        (format!("{TOURNAMENT} @parity @theorist --out t"), format!("{GRADE} @parity --out g"));
    for (command, reports) in [
        (&tournament, "--csv t/games.jsonl"),
        (&tournament, "--html x/../t/tournament.json"),
        (&tournament, "--csv link.csv"),
        (&tournament, "--markdown t"),
        (&tournament, "--csv same --html ./same"),
        (&tournament, "--openings openings.txt --csv openings.txt"),
        (&grade, "--gradescope g/grading.json"),
        (&grade, "--junit g/earlier/feedback.txt"),
        (&grade, "--csv same --junit same"),
        (&grade, "--share openings.txt --csv openings.txt"),
        (&grade, "--csv g/parity"),
    ] {
        workspace.run(&format!("{command} {reports}")).exits(2).tells("would overwrite");
        assert!(!workspace.path("t").exists() && !workspace.path("g/parity").exists(), "{reports}");
    }
    workspace
        .run(&format!("{tournament} --csv t/table.csv --markdown /dev/null --html /dev/null"))
        .exits(0);
}

#[test]
fn a_tournament_knows_its_bots_classes_and_ignores_their_junk() {
    let workspace = Workspace::new();
    workspace.write("two.py", TWO_CLASSES).bot("team/bot.py", "return 1");
    let line = format!("{TOURNAMENT} team --out t two.py");
    workspace.run(&format!("{line}:A")).exits(0);
    workspace.run(&format!("{line}:B")).exits(2).tells("two.class was \"A\", and is now \"B\"");
    for junk in [
        "thumbs.db",
        "desktop.ini",
        ".DS_Store",
        "env/pyvenv.cfg",
        "env/lib/x.py",
        "__pycache__/x.pyc",
    ] {
        workspace.write(&format!("team/{junk}"), "junk");
    }
    workspace.write("Thumbs.db", "junk");
    workspace.run(&format!("{line}:A Thumbs.db")).exits(0).tells("2 stored already");
}

#[test]
fn matches_with_one_seed_are_counted_unless_they_are_the_same() {
    let workspace = Workspace::new();
    for (out, flags) in [("a", "4,5"), ("b", "5,7"), ("c", "4,5 --clock 9"), ("again", "4,5")] {
        workspace
            .run(&format!(
                "match @parity @theorist --games 2 --seed 1 --out {out} --opening {flags}"
            ))
            .exits(0);
    }
    let same_rules = workspace.run("report a b again --json").json();
    assert_eq!((&same_rules["games"], &same_rules["differing_rules"]), (&json!(4), &json!({})));
    workspace.run("report a b c").prints("6 games").prints("clock was 30.0 or 9.0");
    workspace
        .write("both.jsonl", workspace.read("a/games.jsonl") + &workspace.read("b/games.jsonl"));
    assert_eq!(workspace.run("verify both.jsonl").exits(0).stderr, "");
}

#[test]
fn a_bots_entry_file_is_part_of_its_identity_and_its_junk_is_not() {
    let workspace = Workspace::new();
    workspace.bot("hw/a.py", "return remaining[-1]").bot("hw/b.py", "return remaining[-2]");
    let play = |file: &str, out: &str| {
        workspace
            .run(&format!("match hw:{file} @parity --opening 5,7 --seed 1 --out {out}"))
            .exits(0)
    };
    play("a.py", "m");
    play("b.py", "m");
    let review = workspace.run("review m").exits(0);
    review.prints("move hw:a.py --game m --id 1 ").prints("move hw:b.py --game m --id 2 ");

    workspace.write("hw/Thumbs.db", "junk");
    play("a.py", "again");
    assert_eq!(workspace.run("report m again --json").json()["games"], 2);
    assert_eq!(workspace.run("verify m again --json").json()["repeats"], 1);
}

#[test]
fn each_version_of_a_bot_has_its_own_row_and_replays() {
    let workspace = Workspace::new();
    workspace.write("two.py", TWO_CLASSES);
    for (body, class) in [("return 1", "A"), ("return 0", "B")] {
        workspace
            .bot("mine.py", body)
            .run(&format!("match mine.py two.py:{class} --out m"))
            .exits(0);
    }
    let report = workspace.run("report m --json --html page.html").exits(0).json();
    let mut rows = column(&report["standings"], "bot");
    rows.sort();
    let names: Vec<&str> = rows.iter().map(|row| row.split(" (").next().unwrap()).collect();
    assert_eq!((names, rows[0] == rows[1]), (vec!["mine", "mine", "two:A", "two:B"], false));
    assert!(!workspace.read("page.html").contains("To stay small"));
}

#[test]
fn a_record_that_does_not_hold_is_flagged_in_every_report() {
    let workspace = Workspace::new();
    workspace.run("match largest.py resigns.py --out m").exits(0);
    assert_eq!(workspace.run("report m --json").json()["unverified"], 0);
    let forged =
        workspace.read("m/games.jsonl").replace("\"winner\":\"largest\"", "\"winner\":\"resigns\"");
    workspace
        .write("m/games.jsonl", forged)
        .run("report m --markdown m.md --html m.html")
        .prints("sylver-judge verify");
    ["m.md", "m.html"]
        .iter()
        .for_each(|file| assert_has(&workspace.read(file), "failed verification"));
    assert_eq!(
        workspace.run("report m --json").tells("sylver-judge verify").json()["unverified"],
        1
    );
}

#[test]
fn a_match_that_is_stored_twice_gets_a_notice() {
    let workspace = Workspace::new();
    (0..2).for_each(|_| _ = workspace.run("match @parity @theorist --games 2 --seed 1 --out m"));
    assert_eq!(
        workspace.run("verify m --json").exits(0).tells("stored twice").json()["repeats"],
        2
    );
}

#[test]
fn utf16_is_read_and_never_added_to() {
    let workspace = Workspace::new();
    let saved = workspace.bot("Zoë.py", "return 0").run("match Zoë.py @parity --json").stdout;
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> =
            format!("\u{feff}{}\r\n", saved.trim()).encode_utf16().flat_map(order).collect();
        workspace
            .write("m/games.jsonl", &bytes)
            .run("verify m/games.jsonl")
            .exits(0)
            .prints("1 game checked");
        workspace.run("match @parity @parity --out m").exits(2).tells("Save it as UTF-8");
        assert_eq!(std::fs::read(workspace.path("m/games.jsonl")).unwrap(), bytes);
    }
}

#[test]
fn a_record_holds_its_cause_and_its_sentence_is_never_read() {
    let workspace = Workspace::new();
    let mut game = workspace.bot("bot.py", "return 5.0").game("bot.py @parity");
    let cause =
        json!({"kind": "not_an_integer", "value": "5.0", "type_name": "float", "stage": "playing"});
    assert_eq!((&game["bots"][0]["cause"], &game["bots"][0]["entry"]), (&cause, &json!("bot.py")));
    game = workspace.write("bot.py", "").game("bot.py @parity");
    game["detail"] = "parity could not be loaded".into();
    workspace.write("saved.json", game.to_string()).run("verify saved.json").exits(0);
    game["winner"] = "bot".into();
    workspace.write("saved.json", game.to_string()).run("verify saved.json").exits(1);
}
