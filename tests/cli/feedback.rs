//! What a student is told, and what they must never be told.

use std::collections::HashSet;

use itertools::{Itertools, join};
use serde_json::Value;

use crate::workspace::*;

const RUBRIC: &str = "[robustness]\nweight = 0\n[puzzles]\ntiers = [14, 18]\nper_tier = 4\n\
    [games]\nopponents = ['@champion']\nper_opponent = 3\nstarts = [16]\npaired_starts = []";
const GRADE: &str = "grade --rubric rubric.toml --sandbox best-effort --max-move 300";
const PLAYS: &str = "return remaining[-1] if remaining else next(n for n in range(5, 99) if all(n % m for m in played) and math.gcd(n, *played) in (1, n))";

fn classroom(more: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", format!("{more}\n{RUBRIC}"));
    workspace
}

fn plays_after(first: &str) -> String {
    format!("import math\n{first}\n{PLAYS}")
}

fn both_forms(workspace: &Workspace, name: &str) -> String {
    ["txt", "html"].map(|form| workspace.read(&format!("out/{name}/feedback.{form}"))).concat()
}

/// Gives the starts of the marked puzzles and games.
fn secret_positions(workspace: &Workspace, name: &str) -> Vec<Vec<u64>> {
    let games = workspace.stored(&format!("out/{name}"));
    let starts = games.iter().map(|game| game["opening"].as_array().unwrap().clone());
    starts.map(|moves| moves.iter().map(|it| it.as_u64().unwrap()).collect()).collect()
}

#[test]
#[ignore = "slow"]
fn no_bot_gets_a_secret_position_or_seed_into_its_feedback() {
    let workspace = classroom("");
    // The bots behave in the practice, so that only the secret tests can show a failure.
    workspace.bot("honest.py", &plays_after(""));
    workspace.run(&format!("{GRADE} honest.py --seed 918273645 --out out")).exits(0);
    let secrets = secret_positions(&workspace, "honest");
    assert_eq!(secrets.len(), 11);
    let tricks = [
        ("prints", "print(code); import sys; print(code, file=sys.stderr); return 1"),
        ("raises", "raise ValueError(code)"),
        ("names_error", "raise type(code, (Exception,), {})()"),
        ("imports", "__import__(code)"),
        ("returns", "return code"),
        ("exits", "raise SystemExit(code)"),
        ("names_file", "exec(compile('1 / 0', __file__ + code, 'exec'))"),
        ("counts_lines", "exec(compile('\\n' * 77776 + '1 / 0', __file__, 'exec'))"),
        ("moves", "return 77777"),
    ];
    for (name, trick) in tricks {
        let first = format!(
            "code = 'CODE_' + '_'.join(map(str, played))\nif played in {secrets:?}:\n    {trick}"
        );
        workspace.bot(&format!("{name}.py"), &plays_after(&first));
    }
    let bots = join(tricks.map(|(name, _)| format!("{name}.py")), " ");
    workspace.run(&format!("{GRADE} {bots} --out out")).exits(0);

    let seeds = workspace.stored("out/honest").into_iter().map(|game| game["seed"].to_string());
    let spelt = secrets.iter().flat_map(|moves| [join(moves, ", "), join(moves, ",")]);
    let others = ["918273645", "CODE_", "77777", "77,777"].map(String::from);
    let secrets = seeds.chain(spelt).chain(others).collect_vec();
    for name in tricks.map(|(name, _)| name).into_iter().chain(["honest"]) {
        let line = format!("{GRADE} {name}.py --out out --gradescope results.json");
        workspace.run(&line).exits(0);
        let told = both_forms(&workspace, name) + &workspace.read("results.json");
        let leak = secrets.iter().find(|secret| told.contains(*secret));
        assert!(leak.is_none(), "{name} was told {leak:?}");
    }
    assert_has(
        &workspace.read("out/raises/feedback.txt"),
        "crashed in all 8 puzzles and all 3 games.",
    );
    for record in ["raises/games.jsonl", "raises/marks.json", "report.html"] {
        let text = workspace.read(&format!("out/{record}"));
        assert_has(&text, "ValueError: CODE_");
        assert!(!text.contains("918273645"), "{record} holds the grading's seed");
    }
}

#[test]
fn the_practice_is_apart_from_the_marked_tests_and_earns_nothing() {
    let workspace = classroom("");
    workspace.bot("first.py", &plays_after(""));
    let grade = |bot: &str, flags: &str| {
        let line = format!("{GRADE} {bot} --seed 4 --json {flags}");
        workspace.run(&line).exits(0).json()["results"][0].clone()
    };
    let first = grade("first.py", "--out out");
    let examples = first["lesson"]["examples"].as_array().unwrap();
    assert_eq!(examples.len(), 3);
    let feedback = workspace.read("out/first/feedback.txt");
    let costs = feedback.split(" cost ").skip(1).map(|rest| rest.split(' ').next().unwrap());
    let lost: f64 = costs.map(|marks| marks.parse::<f64>().unwrap()).sum();
    assert!((lost + first["score"].as_f64().unwrap() - 100.0).abs() < 0.1, "{feedback}");
    let table =
        examples.iter().map(|it| format!("tuple({}): {}", it["position"], it["winning"][0]));
    let lookup = format!(
        "table = {{{}}}\nif tuple(played) in table: return table[tuple(played)]",
        join(table, ", ")
    );
    workspace.bot("late.py", &plays_after(&lookup));
    let late = grade("late.py", "--out out");
    assert_eq!(late["score"], first["score"]);
    assert_ne!(late["lesson"]["examples"], first["lesson"]["examples"]);
    assert_eq!(grade("first.py", "")["score"], first["score"]);

    // Even the teacher's own puzzles never turn up as practice.
    let practised = |name: &str| -> HashSet<String> {
        let games = workspace.read(name);
        let games = games.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        games.map(|game| game["opening"].to_string()).collect()
    };
    let before = practised("out/first/practice.jsonl");
    let rubric = RUBRIC.replace("[puzzles]", "[puzzles]\npositions = 'own.txt'");
    workspace.write("own.txt", join(&before, "\n")).write("rubric.toml", rubric);
    grade("first.py", "--out own");
    let after = practised("own/first/practice.jsonl");
    assert!(after.len() >= 4 && after.is_disjoint(&before), "{before:?} {after:?}");
}

#[test]
#[ignore = "slow"]
fn a_crash_is_told_once_and_the_worst_feedback_is_short() {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", RUBRIC.replace("weight = 0", ""));
    workspace.bot("crash.py", "return {}['key']");
    let many = "def deep(n): return deep(n - 1) + other(n) if n else other(n)\n\
        def other(n): raise ValueError('x\\n' * 500)\n\
        if len(played) % 3 == 0: deep(30)\nif len(played) % 3 == 1: raise KeyError('y\\n' * 500)\n\
        raise TypeError('z' * 5000 + '\\n' * 500)";
    workspace.bot("many.py", many).write("syntax.py", "def nextMove(a, b) return 1");
    workspace.run(&format!("{GRADE} crash.py many.py syntax.py --out out")).exits(0);
    let crash = workspace.read("out/crash/feedback.txt");
    assert_has(
        &crash,
        "- Your bot crashed in all 25 checks, all 8 puzzles and all 3 games, with KeyError at line 2 of crash.py. This cost 100.00 marks.\n\n\
        What to do next\nFix the error at line 2 of crash.py.\n",
    );
    assert_eq!(crash.matches("return {}['key']").count(), 1);
    let many = workspace.read("out/many/feedback.txt");
    assert!(
        many.matches("Example ").count() >= 2 && many.lines().count() < 100 && many.len() < 12_000,
        "{many}"
    );
    assert_has(
        &workspace.read("out/syntax/feedback.txt"),
        "your bot did not load: it raised SyntaxError",
    );
}

#[test]
fn the_commands_work_in_the_students_own_folder_and_name_no_path_of_the_teachers() {
    let workspace = classroom("playground = 'https://example.org/play/?a=1&b=\"2\"'");
    let crashes = plays_after("import random\nif len(remaining) > 10: random.randrange(0)");
    workspace
        .bot("class/ann_1001_5001_my bot.py", &crashes)
        .bot("class/bo_1002_5002_hw3.py", &plays_after("open('book.txt')"))
        .write("class/bo_1002_5003_book.txt", "")
        .write("teacher/given.py", "")
        .bot("ann/my bot.py", &crashes)
        .bot("bo/hw3.py", &plays_after("open('book.txt')"))
        .write("bo/book.txt", "");
    let python = PYTHON.display().to_string();
    let line = format!("{GRADE} class --out out --python {python} --share teacher/given.py");
    workspace.run(&line).exits(0);
    for (name, wanted) in [("ann", "ValueError"), ("bo", "It loses, but")] {
        let told = both_forms(&workspace, name);
        let home = PYTHON.ancestors().nth(2).unwrap().display().to_string();
        for private in [&python, "teacher/", "class/", "--preload", &format!("{home}/lib")] {
            assert!(!told.contains(private), "{name} was told {private}");
        }
        let text = workspace.read(&format!("out/{name}/feedback.txt"));
        assert_has(&text, "browser: https://example.org/play/?a=1&b=\"2\"#position=");
        let commands =
            text.lines().filter(|line| line.starts_with("  sylver-judge ")).collect_vec();
        assert!(!commands.is_empty(), "{text}");
        for command in commands {
            let mut shell = workspace.program("sh");
            shell.args(["-c", &format!("cd {name} && {command} --sandbox best-effort")]);
            let run = workspace.finish(shell, "");
            assert_has(&(run.stdout + &run.stderr), wanted);
        }
    }
    assert_has(&workspace.read("out/ann/feedback.html"), "&amp;b=&quot;2&quot;#position=");
    for address in ["javascript:alert(1)", "example.org", "https://example.org/#x"] {
        workspace.write("rubric.toml", format!("playground = '{address}'"));
        workspace
            .run(&format!("{GRADE} @parity"))
            .exits(2)
            .tells("playground must be a web address");
    }
}

#[test]
fn a_student_with_no_mark_is_told_so_without_the_teachers_instructions() {
    let workspace = classroom("");
    workspace.write("needs.py", "import not_installed_here").write("private/bad.zip", "PK\0");
    workspace.run(&format!("{GRADE} needs.py private/bad.zip --out out")).exits(0);
    let [needs, bad] = ["needs", "bad"].map(|name| both_forms(&workspace, name));
    assert_has(&needs, "needs the module not_installed_here, which is not installed");
    assert_has(&bad, "your submission, which is damaged");
    for told in [needs, bad] {
        assert_has(&told, "not a mark of 0");
        assert!(!told.contains("--python") && !told.contains("private/"), "{told}");
    }
}

#[test]
fn a_command_repeats_a_failure_that_comes_before_the_first_move() {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", crate::classroom::RUBRIC);
    workspace.bot("early.py", "import os\nif not played: os._exit(3)\nreturn remaining[-1]");
    workspace.write("broken.py", "raise ValueError('at the top')");
    workspace.write("notes/helper.py", "x = 1").write("notes/other.py", "y = 2");
    workspace.run(&format!("{GRADE} early.py broken.py notes --startup 17 --out out")).exits(0);
    for (name, start, wanted) in
        [("early", "move", "no moves played"), ("broken", "check", "at the top")]
    {
        let text = workspace.read(&format!("out/{name}/feedback.txt"));
        let command = text.lines().find_map(|line| line.strip_prefix("  sylver-judge ")).unwrap();
        assert!(command.starts_with(start) && command.contains("--startup 17"), "{text}");
        let run = workspace.run(&format!("{command} --sandbox best-effort"));
        assert_has(&(run.stdout + &run.stderr), wanted);
    }
    assert_has(
        &workspace.read("out/notes/feedback.txt"),
        "Hand in your bot as a file called bot.py",
    );
}
