//! The `grade` command.

use serde_json::Value;

use crate::workspace::*;

const SHORT: &str = "[robustness]\nweight = 0\n[puzzles]\ntiers = [12, 16]\nper_tier = 4\n[games]\nopponents = ['@random_mover']\nper_opponent = 4";
const GRADE: &str = "grade --rubric rubric.toml --sandbox best-effort";

fn classroom() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", SHORT);
    workspace
}

fn scores(document: &Value) -> Vec<f64> {
    document["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["score"].as_f64().unwrap())
        .collect()
}

#[test]
#[ignore = "slow"]
fn the_default_rubric_ranks_the_samples_well_apart() {
    let workspace = Workspace::new();
    let rubric = workspace.run("grade --print-rubric").exits(0).stdout;
    let line = format!(
        "{GRADE} resigns.py @random_mover @parity @theorist @searcher --seed 1 --max-move 2000 --json"
    );
    let scores = scores(&workspace.write("rubric.toml", rubric).run(&line).exits(0).json());
    assert!(scores[0] < 1.0 && scores.windows(2).all(|pair| pair[1] > pair[0] + 5.0), "{scores:?}");
}

#[test]
#[ignore = "slow"]
fn the_built_in_rubrics_give_all_to_perfect_play_and_little_for_resigning() {
    let workspace = Workspace::new();
    workspace.bot("gives_up.py", "return next((n for n in (2, 3) if n not in played), 1)");
    for (base, bot, marks) in [
        ("@default", "gives_up.py", 0.0..=12.0),
        ("@advanced", "gives_up.py", 0.0..=12.0),
        ("@default", "@champion", 100.0..=100.0),
    ] {
        // The test build's champion is slow enough to earn a warning about its time.
        let robustness = if bot == "@champion" { "weight = 0" } else { "" };
        let rubric = format!(
            "base = '{base}'\n[robustness]\n{robustness}\n[puzzles]\nper_tier = 2\n[games]\nper_opponent = 6"
        );
        let line = format!("{GRADE} {bot} --seed 3 --max-move 2000 --clock-kind cpu --json");
        let score = scores(&workspace.write("rubric.toml", rubric).run(&line).exits(0).json())[0];
        assert!(marks.contains(&score), "{bot} earns {score} on {base}");
    }
}

#[test]
fn a_rubric_without_a_base_builds_on_the_default_and_a_start_must_fit_the_cap() {
    let workspace = Workspace::new();
    let rubric = "[robustness]\nweight = 0\n[puzzles]\nweight = 0\n\
                  [games]\nopponents = ['@champion']\nper_opponent = 2";
    for (base, kept) in [("base = '@default'", 0), ("", 1)] {
        workspace.write("rubric.toml", format!("{base}\n{rubric}"));
        let run = workspace.run(&format!("{GRADE} @parity --out out")).exits(0);
        run.tells(&format!("{kept} marked already"));
    }
    let game = &workspace.stored("out/parity")[0];
    assert!(game["bots"][1]["version"] == 3 && game["opening"][0].is_number());
    workspace.run(&format!("{GRADE} @parity --max-move 12")).exits(2).tells("games.starts");
    workspace.run("grade @parity --rubric @classic").exits(2).tells("from @default, @advanced\n");
}

#[test]
fn without_a_submission_the_stored_marks_take_overrides_and_are_written_again() {
    let workspace = classroom();
    let marked =
        scores(&workspace.run(&format!("{GRADE} @parity largest.py --out out --json")).json());
    let feedback = workspace.read("out/parity/feedback.txt");
    std::fs::remove_file(workspace.path("out/parity/feedback.txt")).unwrap();
    workspace.write("out/overrides.csv", "student,mark,reason\nlargest,77,appeal\n");
    assert_eq!(scores(&workspace.run("grade --out out --json").exits(0).json()), [77.0, marked[0]]);
    assert_eq!(workspace.read("out/parity/feedback.txt"), feedback);
    workspace.run(&format!("{GRADE} --out out --pass 100")).exits(1).tells("--rubric is not used");
    for (flags, cause) in [
        ("--out nowhere --csv marks.csv", "has no stored marks"),
        ("--out out/parity", "has no stored marks"),
        ("--out out --csv out/parity/marks.json", "would overwrite"),
        ("--out out --student 1", "<BOT|--export <PATH>>"),
        ("--out out --gradescope results.json", "<BOT>"),
        ("--csv marks.csv", "<BOT>"),
    ] {
        workspace.run(&format!("grade {flags}")).exits(2).tells(cause);
    }
    assert!(!workspace.path("nowhere").exists() && !workspace.path("marks.csv").exists());
}

#[test]
fn a_seed_repeats_the_marks_whatever_the_company_or_the_jobs() {
    let workspace = classroom();
    let alone = scores(&workspace.run(&format!("{GRADE} @parity --seed 5 --jobs 1 --json")).json());
    let together = scores(
        &workspace
            .run(&format!("{GRADE} @searcher @parity @parity --seed 5 --jobs 3 --json"))
            .json(),
    );
    assert_eq!(together, [100.0, alone[0], alone[0]]);
    workspace.run(&format!("{GRADE} @searcher --seed 5 --pass 100")).exits(0);
    workspace.run(&format!("{GRADE} @searcher resigns.py --seed 5 --pass 1")).exits(1);
}

#[test]
fn a_bot_is_shown_the_empty_position_before_a_puzzle_and_its_answer_is_unused() {
    let workspace = classroom();
    workspace.bot("bot.py", "print(len(played) > 0)\nreturn remaining[-1] if played else None");
    workspace.run(&format!("{GRADE} bot.py --out out")).exits(0);
    let puzzle: Value =
        serde_json::from_str(workspace.read("out/bot/games.jsonl").lines().next().unwrap())
            .unwrap();
    assert_eq!((output(&puzzle), puzzle["forfeit"].is_null()), ("False\nTrue\n", true));
}

#[test]
#[ignore = "slow"]
fn every_submission_gets_a_row_with_its_cause() {
    let workspace = classroom();
    workspace
        .write(
            "class/Zoë Ng.py",
            "\u{feff}def nextMove(a, b):\r\n    return b[-1] if b else 4 + len(a)\r\n",
        )
        .write("class/empty.py", "");
    workspace
        .write("class/=cmd().py", "import mine")
        .write("class/mine.py", "")
        .write("class/README.md", "")
        .write("class/team/notes.txt", "");
    workspace
        .bot("class/loop.py", "import time; time.sleep(99)")
        .bot("class/random_mover.py", "return 1");
    std::fs::File::create(workspace.bot("class/big/bot.py", "pass").path("class/big/data"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    let mut shell = workspace.program("sh");
    shell.args([
        "-c",
        &format!(
            "sylver-judge {GRADE} class/* --clock 0.5 --startup 2 --max-move 2000 --csv marks.csv --junit junit.xml --out out"
        ),
    ]);
    workspace
        .finish(shell, "")
        .exits(0)
        .tells("skipped class/mine.py: it is a helper")
        .tells("skipped class/README.md")
        .prints("Zoë Ng");
    let csv = workspace.read("marks.csv");
    assert_eq!(
        (csv.lines().next(), csv.lines().count()),
        (Some("bot,score,puzzles,games,cause"), 8)
    );
    for (start, cause) in [
        ("'=cmd(),0.00", "mine.py is in the same folder"),
        ("big,0.00", "limit of 100M"),
        ("empty,0.00", "no nextMove"),
        ("loop,0.00", "out of time"),
        ("team,0.00", "defines nextMove"),
    ] {
        assert_has(csv.lines().find(|row| row.starts_with(start)).expect(start), cause);
    }
    assert_has(&workspace.read("out/loop/marks.json"), "Not played");
    assert_has(&workspace.read("junit.xml"), "<testsuite name=\"Zoë Ng\"");
    workspace.run("verify out/random_mover out/loop 'out/Zoë Ng'").exits(0);
}

#[test]
fn an_interrupted_run_resumes_with_its_seed_and_refuses_other_rules() {
    let workspace = classroom();
    workspace.bot("slow.py", "import time; time.sleep(99)");
    let line = format!("{GRADE} @parity slow.py --jobs 1 --out out --json");
    let judge = workspace.start(&line);
    wait_for("the first student", || {
        workspace.path("out/parity/marks.json").exists().then_some(())
    });
    drop(judge);
    workspace.bot("slow.py", "return 1").write("out/parity/feedback.txt", "kept");
    let resumed = workspace.run(&line).exits(0).tells("1 marked already").json();
    assert_eq!(workspace.read("out/parity/feedback.txt"), "kept");
    assert_eq!(
        scores(&resumed),
        scores(
            &workspace
                .run(&format!("{GRADE} @parity slow.py --json --seed {}", resumed["seed"]))
                .json()
        )
    );
    workspace.bot("slow.py", "return 2").run(&line).tells("1 marked already");
    workspace.run(&format!("{line} --clock 9")).exits(2).tells("clock was 30.0, and is now 9.0");
}

#[test]
fn gradescope_gets_its_file_on_every_path() {
    let workspace = classroom();
    let results = || -> Value { serde_json::from_str(&workspace.read("results.json")).unwrap() };
    workspace.run(&format!("{GRADE} @searcher --seed 5 --gradescope results.json")).exits(0);
    assert_eq!(
        (&results()["score"], &results()["tests"][0]["max_score"], &results()["output_format"]),
        (&100.0.into(), &40.0.into(), &"text".into())
    );
    for (arguments, code, cause) in [
        ("missing.py", 2, "cannot find"),
        ("@parity --python false", 3, "Install Python"),
        ("@parity @parity", 2, "for one submission"),
    ] {
        workspace.run(&format!("{GRADE} {arguments} --gradescope results.json")).exits(code);
        assert_has(text(&results()["output"]), cause);
    }
    workspace
        .write("rubric.toml", "[games]\nwieght = 1")
        .run(&format!("{GRADE} @parity"))
        .exits(2)
        .tells("games.wieght");
}

#[test]
fn no_slip_overwrites_somebodys_work_or_hands_out_marks() {
    let workspace = classroom();
    workspace
        .bot("carol.py", "return 1")
        .bot("carol/bot.py", "return 1")
        .write("joe.py", "def nextmove(a, b): pass")
        .write("eve.py", "import joe");
    workspace
        .run(&format!("{GRADE} --csv carol.py carol"))
        .exits(2)
        .tells("would overwrite carol.py");
    workspace
        .run(&format!("{GRADE} carol carol.py joe.py eve.py --out out"))
        .exits(0)
        .prints("carol.py")
        .prints("joe");
    workspace.run(&format!("{GRADE} carol.py --out out")).exits(0).tells("1 marked already");
    workspace.run("report out/carol --csv out/carol/games.jsonl").exits(2).tells("would overwrite");
    workspace
        .write("rubric.toml", SHORT.replace("@random_mover", "joe.py"))
        .run(&format!("{GRADE} carol.py"))
        .exits(2)
        .tells("the rubric's opponent joe could not be loaded");
}

#[test]
fn an_opponent_that_hangs_does_not_cost_the_student_the_other_games() {
    let workspace = Workspace::new();
    let rubric = "[robustness]\nweight = 0\n[puzzles]\nweight = 0\n\
        [games]\nopponents = ['slow.py']\nper_opponent = 4\nclock = 0.5";
    workspace.write("rubric.toml", rubric).bot("slow.py", "import time\ntime.sleep(60)");
    assert_eq!(scores(&workspace.run(&format!("{GRADE} @parity --json")).exits(0).json()), [100.0]);
}

#[test]
fn an_opponent_that_forfeits_is_warned_of_and_a_changed_one_is_refused() {
    let workspace = classroom();
    workspace
        .write("rubric.toml", SHORT.replace("@random_mover", "rival.py"))
        .bot("rival.py", "1 / 0");
    let line = format!("{GRADE} @parity --out out");
    workspace.run(&line).exits(0).tells("free marks. Fix or replace it: rival raised");
    std::fs::remove_file(workspace.path("out/parity/feedback.txt")).unwrap();
    workspace.run(&line).exits(0).tells("0 marked already");
    workspace.bot("rival.py", "return 1").run(&line).exits(2).tells("opponents.rival was");
}

#[test]
fn the_empty_position_before_a_puzzle_is_not_on_the_puzzles_clock() {
    let workspace = Workspace::new();
    let rubric = "[robustness]\nweight = 0\n[games]\nweight = 0\n\
        [puzzles]\ntiers = [12]\nper_tier = 1\nclock = 0.5";
    workspace
        .write("rubric.toml", rubric)
        .bot("bot.py", "import time\ntime.sleep(not played)\nreturn 1");
    let line = format!("{GRADE} bot.py --json");
    workspace.run(&line).exits(0).prints("It named 1");
    workspace.run(&format!("{line} --startup 0.7")).exits(0).prints("0.7 s are allowed for that");
}

#[test]
fn what_students_hand_in_beside_or_around_a_bot_costs_them_nothing() {
    let workspace = classroom();
    workspace.bot("ann.py", "return 1").write("ann.pdf", "%PDF").write("bob.zip", "PK\0");
    workspace.bot("cy/project/bot.py", "return 1").write("cy/__MACOSX/junk", "");
    workspace.write("di/bot.py", "");
    let run = workspace.run(&format!("{GRADE} ann.pdf ann.py bob.zip cy di --json")).exits(0);
    let document = run.tells("skipped ann.pdf").json();
    let [ann, bob, cy, di] = [0, 1, 2, 3].map(|row| &document["results"][row]);
    assert!(ann["bot"] == "ann" && cy["bot"] == "cy" && cy["cause"].is_null());
    assert_has(text(&bob["cause"]), "bob.zip, which is damaged");
    assert!(bob["score"].is_null());
    assert_has(text(&di["cause"]), "bot.py defines no nextMove");
    for file in ["ann.pdf", "bob.zip"] {
        workspace.run(&format!("{GRADE} --csv {file} ann.py")).exits(2).tells("would overwrite");
    }
}

const ROBUSTNESS: &str = "[puzzles]\nweight = 0\n[games]\nweight = 0";

#[test]
fn games_too_short_to_show_an_early_failure_earn_nothing() {
    let workspace = Workspace::new();
    let plays = "return remaining[-1] if remaining else next(n for n in (5, 7, 11, 13) if all(m % n for m in played[:1]) and n not in played)";
    for (name, turn, failure) in
        [("second", 2, "1 / 0"), ("third", 3, "return 1"), ("late", 40, "1 / 0")]
    {
        let body = format!(
            "nextMove.n = getattr(nextMove, 'n', 0) + 1\nif nextMove.n >= {turn}: {failure}\n{plays}"
        );
        workspace.bot(&format!("{name}.py"), &body);
    }
    let line =
        format!("{GRADE} second.py third.py late.py --max-move 2000 --seed 1 --json --out g");
    let scores = scores(&workspace.write("rubric.toml", ROBUSTNESS).run(&line).json());
    assert!(scores[..2] == [0.0; 2] && scores[2] > 40.0, "{scores:?}");
    assert_has(&workspace.read("g/second/marks.json"), "ended before the bot's turn 2");
}

#[test]
fn a_full_stop_in_a_name_cuts_no_sentence_short() {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", ROBUSTNESS).bot("A. B/bot.py", "return None");
    workspace.run(&format!("{GRADE} 'A. B' --max-move 200 --out g")).exits(0);
    let wanted =
        r#"as in \"moves first\": A. B returned None of type NoneType, which is not an int""#;
    assert_has(&workspace.read("g/A. B/marks.json"), wanted);
}
