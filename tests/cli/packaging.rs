//! One submission, in the shapes in which people hand it in.

use serde_json::Value;

use crate::workspace::*;
use crate::zips::*;

const SEVEN: &str = "def nextMove(a, b): return 7\n";
const WRONG: &str = "def nextMove(a, b): return 9\n";
const PICK: &str = "def pick(): return 7\n";

fn caller(import: &str) -> String {
    format!("{import}\ndef nextMove(a, b): return pick()\n")
}

fn reader(path: &str) -> String {
    format!("MOVE = int(open({path}).read())\ndef nextMove(a, b): return MOVE\n")
}

/// Each is tried as a folder and as a zip, which must be one bot that opens with 7.
fn assert_all_play(shapes: Vec<Files>) {
    let workspace = Workspace::new();
    for (index, files) in shapes.into_iter().enumerate() {
        files
            .iter()
            .for_each(|(name, bytes)| _ = workspace.write(&format!("{index}/{name}"), bytes));
        let names = Vec::from_iter(files.iter().take(5).map(|(name, _)| name.clone()));
        workspace.write(&format!("{index}.ZIP"), zip(files));
        let run = workspace.run(&format!("match {index} {index}.ZIP --json"));
        let game = &run.json()["games"][0];
        // The second then names 7 too, which is illegal.
        assert!(game["moves"][0] == 7 && game["forfeit"]["returned"] == "7", "{names:?}: {game}");
        assert_eq!(game["bots"][0]["sha256"], game["bots"][1]["sha256"], "{names:?}");
    }
}

fn listed(workspace: &Workspace, arguments: &str) -> Vec<Value> {
    let run = workspace.run(&format!("grade {arguments} --list --json")).exits(0);
    run.json()["results"].as_array().unwrap().clone()
}

#[test]
fn the_bot_is_found_among_whatever_lies_beside_it() {
    let starter = std::fs::read(format!("{PROJECT}/src/kits/starter/bot.py")).unwrap();
    let mut with_venv =
        files!["a/b/bot.py" => SEVEN, "a/env/pyvenv.cfg" => "", "a/env/lib/bot.py" => WRONG];
    with_venv.extend((0..2100).map(|number| (format!("a/env/lib/m{number}.py"), Vec::new())));
    let base = "class Base:\n  def nextMove(self, a, b): return 9";
    assert_all_play(vec![
        with_venv,
        files!["Bot.PY" => SEVEN, "report.pdf" => "%PDF", "other.py" => WRONG],
        files!["bot (1).py.txt" => SEVEN],
        files!["my bot.txt" => SEVEN, "README.txt" => WRONG],
        files!["sylver.py" => SEVEN, "test_sylver.py" => WRONG, "sylver - Copy.py" => WRONG, "old/bot.py" => WRONG],
        files!["bot.py" => starter, "mine.py" => SEVEN],
        files!["bot.py" => PICK, "player.py" => caller("from bot import pick")],
        files!["r-main/README.md" => "", "r-main/src/bot.py" => SEVEN, "r-main/ideas/mcts.py" => WRONG, "r-main/.git/bot.py" => WRONG],
        files!["base.py" => base, "mine.py" => "from base import Base\nclass Mine(Base):\n  def nextMove(self, a, b): return 7"],
        files!["mine.py" => SEVEN, "util.py" => "def f():\n  nextMove = 1", "mine (1).py" => SEVEN],
        files!["hw.py" => SEVEN, "hw.ipynb" => notebook(&[WRONG]), ".ipynb_checkpoints/hw-checkpoint.py" => WRONG],
        files![format!("{}bot.py", "d/".repeat(30)) => SEVEN],
        files!["test.py" => WRONG, "Archive.zip" => zip(files!["in.zip" => zip(files!["hw\\bot.py" => SEVEN, "__MACOSX/hw/._bot.py" => "\0"])])],
    ]);
}

#[test]
fn a_bot_finds_its_modules_and_its_data_as_it_did_at_home() {
    let pickled = "import pickle\nclass Book: move = 7\nBOOK = pickle.load(open('book.pkl', 'rb'))\ndef nextMove(a, b): return BOOK.move\n";
    let pickle = "c__main__\nBook\n)R.";
    let unzips = "import zipfile\ndef pick(): return int(zipfile.ZipFile('data.zip').read('n'))";
    assert_all_play(vec![
        files!["p/__init__.py" => "", "p/bot.py" => caller("import random\nrandom.seed\nfrom .tactics import pick"), "p/tactics.py" => PICK, "p/random.py" => ""],
        files!["p/bot.py" => caller("from p.tactics import pick"), "p/tactics.py" => PICK],
        files!["setup.py" => "", "src/p/__init__.py" => "from .play.bot import *", "src/p/play/bot.py" => caller("from ..tactics import pick"), "src/p/tactics.py" => PICK],
        files!["README" => "", "src/bot.py" => caller("from src.tactics import pick"), "src/tactics.py" => PICK],
        files!["README" => "", "p/__init__.py" => caller("from . import tactics\npick = tactics.pick"), "p/tactics.py" => PICK],
        files!["bot.py" => caller("from tactics import pick"), "tactics (2).PY" => PICK],
        files!["README" => "", "src/bot.py" => reader("'book.txt'"), "src/book.txt" => "7"],
        files!["src/bot.py" => reader("f'book{1}.txt'"), "book1.txt" => "7"],
        files!["bot.py" => reader("'Data\\\\Book.TXT'"), "data/book.txt" => "7"],
        files!["bot.py" => pickled, "book.pkl" => pickle],
        files!["hw.ipynb" => notebook(&[pickled]), "book.pkl" => pickle],
        files!["p/bot.py" => format!("from . import x\n{pickled}"), "p/x.py" => "", "book.pkl" => pickle],
        files!["hw.zip" => zip(files!["bot.py" => caller(unzips)]), "data.zip" => zip(files!["n" => "7"])],
    ]);
    let workspace = Workspace::new();
    workspace
        .write("book.txt", "7")
        .write("r/README", "")
        .write("r/src/bot.py", reader("'book.txt'"));
    assert_eq!(workspace.game("r resigns.py --share book.txt")["moves"][0], 7);
    workspace.write("p/bot.py", caller("from .tactics import pick")).write("p/tactics.py", PICK);
    assert_eq!(workspace.game("p/bot.py resigns.py")["moves"][0], 7);
}

#[test]
fn a_notebook_runs_without_jupyter() {
    let colab = "from google.colab import drive\ndrive.mount('/content')\nfrom IPython.display import HTML\ndisplay(HTML('x'))";
    let exported = "\"\"\"hw.ipynb\n\nAutomatically generated by Colab.\n\"\"\"\n!pip install x\n# %%time\n# def pick(): return 7\n";
    let third_format =
        serde_json::json!({"worksheets": [{"cells": [{"cell_type": "code", "input": [SEVEN]}]}]});
    let mut many = vec!["n = 0"; 9];
    many.extend(["n = 7", "def nextMove(a, b): return n"]);
    assert_all_play(vec![
        files!["Copy of hw.IPYNB" => notebook(&["%matplotlib inline\n!pip install x\nx = !ls", WRONG, colab, "%%bash\nls (", &format!("%%time\n{SEVEN}")])],
        files!["hw.ipynb.json" => notebook(&many)],
        files!["hw.ipynb" => notebook(&[&format!("%%writefile tactics.py\n{PICK}"), "del pick", &caller("from tactics import pick")])],
        files!["bot.py" => notebook(&[SEVEN])],
        files!["old.ipynb" => third_format.to_string()],
        files!["hw.py" => caller(exported)],
        files!["hw.py" => format!("#!/usr/bin/env python\n# In[1]:\nget_ipython().system('ls')\n{SEVEN}")],
    ]);
}

#[test]
fn a_traceback_names_the_cell_and_shows_its_line() {
    let workspace = Workspace::new();
    for (cell, reason, line) in [
        ("%time\ndef nextMove(a, b): return 1 / 0", "crash", "return 1 / 0"),
        ("!ls\nx = (1 +* 2)", "load_error", "x = (1 +* 2)"),
    ] {
        let game = workspace
            .write("hw.ipynb", notebook(&["import math", cell]))
            .game("hw.ipynb resigns.py");
        let traceback = text(&game["bots"][0]["traceback"]);
        assert_lost(&game, reason, "Fix the line");
        ["\"hw.ipynb/cell 3.py\", line 2", line]
            .iter()
            .for_each(|part| assert_has(traceback, part));
    }
}

#[test]
fn what_is_ambiguous_lists_its_candidates_and_can_be_picked() {
    let workspace = Workspace::new();
    workspace.write("hw.zip", zip(files!["hw/v1/bot.py" => WRONG, "hw/v2/bot.py" => SEVEN]));
    workspace.run("check hw.zip").exits(2).tells("define nextMove: v1/bot.py, v2/bot.py");
    assert_eq!(workspace.game("hw.zip:v2/bot.py resigns.py")["moves"][0], 7);
    assert_eq!(listed(&workspace, "hw.zip --entry hw=v1/bot.py")[0]["chosen"], "v1/bot.py");
    workspace
        .run("grade hw.zip --list --entry hw=v3.py")
        .exits(2)
        .tells("Pick one of: v1/bot.py, v2/bot.py");
    workspace.run("grade hw.zip --list --entry who=a.py").exits(2).tells("name or id who");
}

#[test]
fn a_misspelt_next_move_gets_a_did_you_mean() {
    let workspace = Workspace::new();
    for (source, name) in [
        ("def nextmove(a, b): pass", "nextmove"),
        ("class Bot:\n  def next_move(self, a, b): pass\n  def move(self): pass", "next_move"),
        ("def nextMvoe(a, b): pass", "nextMvoe"),
    ] {
        let game = workspace
            .write("s/mine.py", source)
            .write("s/samples/a.py", WRONG)
            .game("s/mine.py resigns.py");
        assert_lost(&game, "load_error", &format!("It has {name}: did you mean nextMove?"));
    }
    workspace.write("s/mine.py", "def next_move(a, b): pass");
    assert_lost(&workspace.game("s resigns.py"), "load_error", "did you mean");
    assert_lost(
        &workspace.write("s/bot.py", "def moves(): pass").game("s/bot.py resigns.py"),
        "load_error",
        "Add nextMove(",
    );
}

#[test]
fn nothing_in_a_zip_reaches_outside() {
    let workspace = Workspace::new();
    let outside = workspace.path("outside");
    let lists = "import os\nprint(sorted(os.listdir('.')))\ndef nextMove(a, b): return 7";
    let entries = files![
        "bot.py" => WRONG, "../../../outside" => "x", outside.display().to_string() => "x", "C:\\drive" => "x",
        "clash" => "x", "clash/in" => "x", "bot.py" => lists, "link" => "/etc",
    ];
    // Made on Unix, with the mode of a link.
    let hostile = patched(patched(zip(entries), 5, &[3]), 40, &0o120_777u16.to_le_bytes());
    let game = workspace.write("h.zip", hostile).game("h.zip resigns.py");
    assert_has(output(&game), "['bot.py', 'clash', 'drive', 'outside'");
    assert!(!output(&game).contains("link") && !outside.exists());
}

#[test]
fn a_bad_archive_costs_only_its_owner_and_an_unreadable_one_no_mark() {
    let workspace = Workspace::new();
    workspace.write(
        "r.toml",
        "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 1",
    );
    let plain = || zip(files!["bot.py" => SEVEN]);
    let with = |name: &str| zip(files!["bot.py" => SEVEN, name => "x".repeat(5000)]);
    let huge = (3u32 << 30).to_le_bytes();
    let nested = (0..7).fold(plain(), |inner, _| zip(files!["in.zip" => inner]));
    let many = |ending: &str, count| {
        zip((0..count).map(|n| (format!("{n}.{ending}"), zip(Vec::new()))).collect())
    };
    let cases: [(Vec<u8>, &str, bool); 12] = [
        (patched(with("data"), 24, &huge), "limit of 100M", true),
        (patched(zip(files!["in.zip" => plain()]), 24, &huge), "limit of 1G", true),
        (nested, "limit of 5 zips inside one another", true),
        (many("zip", 21), "limit of 20 zips", true),
        (many("dat", 2001), "limit of 2,000 files", true),
        (with(&"n".repeat(300)), "limit of 255 bytes", true),
        (patched(with("data"), 24, &[9, 0, 0, 0]), "damaged", false),
        (plain()[..40].to_vec(), "damaged", false),
        (patched(plain(), 8, &[9]), "has a password", false),
        (patched(plain(), 10, &[14]), "packed as", false),
        (zip(files!["hw.rar" => "Rar!"]), "packed as rar", false),
        (zip(files!["hw.ipynb" => "<html>", "util.py" => ""]), "damaged", false),
    ];
    let mut line = "grade --rubric r.toml --sandbox best-effort --json good.zip".to_owned();
    for (index, (bytes, ..)) in cases.iter().enumerate() {
        workspace.write(&format!("{index}.zip"), bytes);
        line += &format!(" {index}.zip");
    }
    // A film that takes it past the limit is left out, and not read.
    let good = zip(files!["bot.py" => "def nextMove(a, b): return 1", "demo.mp4" => ""]);
    let results = &workspace
        .write("good.zip", patched(good, 24, &huge))
        .run(&line)
        .exits(0)
        .tells("no mark yet for 6; 7;")
        .json()["results"];
    assert!(results[0]["cause"].is_null(), "{}", results[0]);
    for (index, (_, cause, is_zero)) in cases.into_iter().enumerate() {
        assert_has(text(&results[index + 1]["cause"]), cause);
        assert_eq!(results[index + 1]["score"].as_f64(), is_zero.then_some(0.0), "{cause}");
    }
}

#[test]
fn a_file_that_the_machine_withholds_gets_no_mark_and_takes_none_away() {
    use std::os::unix::fs::PermissionsExt;
    let workspace = Workspace::for_each_user("").pop().unwrap();
    if workspace.uid.is_none() && nix::unistd::geteuid().is_root() {
        return;
    }
    workspace.write(
        "r.toml",
        "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 1",
    );
    let line = "grade a/ b.py --rubric r.toml --sandbox best-effort --json --out out";
    workspace.write("a/bot.py", SEVEN).write("b.py", SEVEN).run(line).exits(0);
    let before = workspace.read("out/a/marks.json");
    std::fs::set_permissions(workspace.path("a/bot.py"), PermissionsExt::from_mode(0o000)).unwrap();
    let results = &workspace.run(line).exits(3).tells("Permission denied").json()["results"];
    assert!(results[0]["score"].is_null() && results[1]["score"].is_number());
    assert_eq!(workspace.read("out/a/marks.json"), before);
    workspace
        .run("tournament a b.py --out t --sandbox best-effort")
        .exits(2)
        .tells("cannot read a/bot.py");
}
