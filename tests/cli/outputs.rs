//! No output lands on an input, no file is left half written, and a stopped run shows what it has.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use nix::sys::signal::Signal;

use crate::workspace::*;

const GRADE: &str = "grade --rubric quick.toml";
const PLAY: &str = "tournament --games 2 --rounds 1";
const BOT: &str = "def nextMove(a, b): return 1";

fn classroom() -> Workspace {
    let workspace = Workspace::new();
    let rubric = "[robustness]\nweight = 0\n[puzzles]\nweight = 0\n[games]\nper_opponent = 1\n";
    workspace.write("quick.toml", format!("{rubric}opponents = ['rival']"));
    for folder in ["subs/al", "subs/bo", "rival", "given"] {
        workspace
            .write(&format!("{folder}/bot.py"), BOT)
            .write(&format!("{folder}/book.csv"), "4,5");
    }
    workspace.write("seed.txt", "7").write("subs/cy.txt", BOT).write("subs/di.py", BOT);
    workspace
}

fn all_files(workspace: &Workspace) -> Vec<(std::path::PathBuf, Option<Vec<u8>>)> {
    let paths = glob::glob(&format!("{}/**/*", workspace.path("").display())).unwrap().flatten();
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn no_output_replaces_an_input_or_lands_in_somebodys_submission() {
    let workspace = classroom();
    symlink("subs/al/book.csv", workspace.path("link.csv")).unwrap();
    workspace.write("own.py", format!("import given\n{BOT}")).write("hw/gradebook.csv", "ID,HW");
    let (overwrite, enter, apart) = ("would overwrite", "Choose a place outside it", "kept apart");
    let before = all_files(&workspace);
    for (command, flags, cause) in [
        (GRADE, "subs/al --csv subs/al/book.csv", overwrite),
        (GRADE, "subs/al --junit link.csv", overwrite),
        (GRADE, "subs/al --gradescope subs/bo/../al/book.csv", overwrite),
        (GRADE, "subs/al subs/cy.txt --csv subs/cy.txt", overwrite),
        (GRADE, "subs/al --seed-file seed.txt --csv seed.txt", overwrite),
        (GRADE, "subs/al --csv rival/book.csv", overwrite),
        (GRADE, "subs/al --starter given --csv given/book.csv", overwrite),
        (GRADE, "subs/al --share given --csv given/book.csv", overwrite),
        (GRADE, "subs/al --out hw --gradebook hw/gradebook.csv --column HW", overwrite),
        (GRADE, "subs/al subs/bo --csv subs/al/marks.csv", enter),
        (GRADE, "subs/al subs/bo --out subs/al", enter),
        (GRADE, "subs/al subs/bo --out subs/al/feedback", enter),
        (GRADE, "subs/al --out subs/al", enter),
        (GRADE, "subs/al subs/bo --out subs", apart),
        (GRADE, "subs/al --out subs", apart),
        (GRADE, "subs/cy.txt subs/di.py --out subs/", apart),
        ("check", "subs/al --junit subs/al/book.csv", overwrite),
        ("check", "own.py --junit given/book.csv", overwrite),
        ("check", "subs/al --seed-file seed.txt --junit seed.txt", overwrite),
        ("match", "subs/al @parity --out subs/al", enter),
        (PLAY, "subs/al subs/bo --out t --csv subs/bo/book.csv", overwrite),
        (PLAY, "subs/al subs/cy.txt --out t --markdown subs/cy.txt", overwrite),
        (PLAY, "subs/al --gauntlet given --out t --html given/book.csv", overwrite),
        (PLAY, "subs/al subs/bo --out t --seed-file seed.txt --csv seed.txt", overwrite),
        (PLAY, "subs/al subs/bo --out t --openings given/book.csv --csv given/book.csv", overwrite),
        (PLAY, "subs/al subs/bo --out t --csv t/.copies/x.csv", overwrite),
        (PLAY, "subs/al subs/bo --out t --site subs/al/site", enter),
        (PLAY, "subs/al subs/bo --out subs/bo", enter),
        (PLAY, "subs/al subs/bo --out t --site subs", "must stay private"),
    ] {
        workspace.run(&format!("{command} {flags}")).exits(2).tells(cause);
        assert!(all_files(&workspace) == before, "{flags}");
    }
}

#[test]
fn a_later_command_spares_the_inputs_that_it_does_not_name_again() {
    let workspace = classroom();
    workspace.write("export.csv", "Student,ID,HW\nAl,al,\n");
    let book = "--gradebook export.csv --column HW --points 10";
    workspace.run(&format!("{GRADE} subs/al subs/bo --out g {book}")).exits(0);
    workspace.run(&format!("{PLAY} subs/al subs/bo --out t --openings given/book.csv")).exits(0);
    workspace.run("match subs/al @parity --out m").exits(0);
    let before = all_files(&workspace);
    for command in [
        "grade --out g --csv subs/al/book.csv",
        "grade --out g --csv export.csv",
        &format!("{GRADE} subs/di.py --out g --junit subs/bo/book.csv"),
        "report g --markdown subs/al/book.csv",
        "tournament --out t --csv subs/bo/book.csv",
        "tournament subs/al subs/bo --out t --update --csv given/book.csv",
        "report t --site subs/al --logs",
        "report m --csv subs/al/book.csv",
    ] {
        workspace.run(command).exits(2);
        assert!(all_files(&workspace) == before, "{command}");
    }
}

#[test]
fn a_second_run_replaces_its_own_reports_and_no_bot_sees_them() {
    let workspace = classroom();
    let lists = "import os\nassert sorted(os.listdir()) == ['book.csv', 'bot.py']\nreturn 1";
    workspace.bot("subs/al/bot.py", lists).write("subs/al/seed.txt", "7");
    let in_folder = |flags: &str| {
        let flags = flags.split(' ').map(|flag| format!("--{flag} subs/al/{flag}.txt"));
        format!("subs/al --seed-file subs/al/seed.txt {}", Vec::from_iter(flags).join(" "))
    };
    for command in [
        format!("{GRADE} {} --out subs/al/out", in_folder("csv junit gradescope")),
        format!("{PLAY} @parity {} --out subs/al/out", in_folder("csv markdown html")),
    ] {
        for _ in 0..2 {
            assert!(!workspace.run(&command).exits(0).stdout.contains("crash"));
        }
        fs::remove_dir_all(workspace.path("subs/al")).unwrap();
        workspace.bot("subs/al/bot.py", lists).write("subs/al/seed.txt", "7");
        workspace.write("subs/al/book.csv", "");
    }
    // A glob matches what the first run wrote.
    let outputs = "--csv subs/marks.csv --out subs/feedback";
    workspace.run(&format!("{GRADE} subs/bo subs/di.py {outputs}")).exits(0);
    let again = format!("{GRADE} subs/bo subs/di.py subs/feedback subs/marks.csv {outputs}");
    workspace.run(&again).exits(0).tells("2 marked already");
    workspace.run(&format!("{PLAY} subs/bo subs/di.py --out subs/t --site subs/site")).exits(0);
    workspace.write("subs/ed/games.jsonl", "").write("subs/ed/src/bot.py", BOT);
    let all = "subs/bo subs/di.py subs/ed subs/feedback subs/marks.csv subs/site subs/t";
    let listed = workspace.run(&format!("grade {all} --list --json")).tells("the judge wrote it");
    assert_eq!(listed.json()["results"].as_array().unwrap().len(), 3);
}

#[test]
fn a_file_is_replaced_whole_even_through_a_link_and_keeps_its_permissions() {
    let workspace = Workspace::new();
    workspace.run("solve 4 5 --proof proof").exits(0);
    fs::set_permissions(workspace.path("proof"), Permissions::from_mode(0o600)).unwrap();
    symlink("proof", workspace.path("link")).unwrap();
    for name in ["proof", "link"] {
        // Whoever has the earlier file open would see it change, if it were written in place.
        let (earlier, mut seen) = (workspace.read("proof"), String::new());
        let mut held = fs::File::open(workspace.path("proof")).unwrap();
        workspace.run(&format!("solve 5 {} --proof {name}", name.len() + 2)).exits(0);
        held.read_to_string(&mut seen).unwrap();
        assert!(seen == earlier && workspace.read("proof") != earlier);
        assert_eq!(workspace.path("proof").metadata().unwrap().mode() & 0o777, 0o600);
    }
    assert!(workspace.path("link").is_symlink());

    let mut shell = workspace.program("bash");
    shell.args(["-c", "echo kept >log; sylver-judge solve 2 3 --proof /dev/stdout >>log"]);
    workspace.finish(shell, "").exits(0);
    assert!(workspace.read("log").starts_with("kept\n") && workspace.read("log").contains("claim"));
}

#[test]
fn only_its_owner_can_read_a_file_that_holds_a_seed() {
    let workspace = classroom();
    workspace.run(&format!("{GRADE} subs/al --out g")).exits(0);
    workspace.run(&format!("{PLAY} subs/al subs/bo --out t")).exits(0);
    for file in ["g/grading.json", "t/tournament.json"] {
        assert_eq!(workspace.path(file).metadata().unwrap().mode() & 0o77, 0);
    }
}

#[test]
fn a_seed_that_everybody_can_read_is_left_to_its_owner_and_group_by_the_next_run() {
    let workspace = classroom();
    for (line, file) in [
        (format!("{GRADE} subs/al --out g"), "g/grading.json"),
        (format!("{PLAY} subs/al subs/bo --out t"), "t/tournament.json"),
    ] {
        workspace.run(&line).exits(0);
        fs::set_permissions(workspace.path(file), Permissions::from_mode(0o644)).unwrap();
        workspace.run(&line).exits(0);
        assert_eq!(workspace.path(file).metadata().unwrap().mode() & 0o777, 0o640, "{file}");
    }
}

/// Presses Ctrl-C once a bot has begun to wait, and gives stdout and stderr.
fn interrupt(workspace: &Workspace, line: &str) -> [String; 2] {
    let mut command = workspace.command(line);
    let mut judge = Started(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    workspace.home_with("started");
    judge.signal(Signal::SIGINT);
    let stdout = std::io::read_to_string(judge.0.stdout.take().unwrap()).unwrap();
    let stderr = std::io::read_to_string(judge.0.stderr.take().unwrap()).unwrap();
    assert_eq!(judge.0.wait().unwrap().signal(), Some(Signal::SIGINT as i32));
    [stdout, stderr]
}

#[test]
fn ctrl_c_shows_what_was_finished_and_names_no_winner() {
    let workspace = classroom();
    let waits = "open('started', 'w'); __import__('time').sleep(25)";
    workspace.bot("bot.py", &format!("if played[:1] in ([11], [16]): {waits}\nreturn 1"));
    workspace.bot("slow.py", waits).write("openings.txt", "4 5\n5 7\n11 13");
    let play = "match bot.py largest.py --openings openings.txt";
    let [stdout, _] = interrupt(&workspace, play);
    assert_has(&stdout, "bot 0 - 4 largest\nThe match was stopped after 4 games.");
    for flag in ["--json", "--quiet"] {
        let [stdout, stderr] = interrupt(&workspace, &format!("{play} {flag}"));
        assert_eq!(stdout, "");
        assert_has(&stderr, "bot 0 - 4 largest");
    }
    assert_has(&interrupt(&workspace, "check bot.py --jobs 1")[1], "Stopped after ");
    let [_, stderr] = interrupt(&workspace, &format!("{GRADE} subs/al slow.py --jobs 1"));
    assert_has(&stderr, "a run can be continued.\n  al: 0.00");
}
