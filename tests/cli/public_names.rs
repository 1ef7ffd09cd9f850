//! What a class's tournament publishes: no student's id, and the names of `--names`.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::workspace::*;
use crate::zips::{files, zip};

const PLAY: &str = "tournament --games 2 --rounds 1 --max-move 50 --sandbox best-effort";
const PUBLISH: &str =
    "--site pub/site --html pub/one.html --markdown pub/s.md --csv pub/s.csv --logs --json";
const BOT: &str = "def nextMove(a, b): return b[-1] if b else 7 if 5 in a else 5\n";
const CRASHES: &str = "print(__file__, 'by Ann Lee, 47110')\nraise ValueError(__file__)\n";

fn class() -> Workspace {
    let workspace = Workspace::new();
    let export = files![
        "leeann_47110_9001_AnnLee.py" => format!("{BOT}{CRASHES}"),
        "leeann_58220_9002_bot.py" => BOT,
        "ozbo_69330_9003_bot.py" => BOT,
    ];
    for (name, contents) in &export {
        workspace.write(&format!("unzipped/{name}"), contents);
    }
    workspace.write("class.zip", zip(export)).write("pub/.keep", "");
    workspace
}

/// Gives the name and the text of every published file, in lower case.
fn published(workspace: &Workspace) -> String {
    let files = ignore::Walk::new(workspace.path("pub")).flatten();
    let files = files.map(|entry| entry.into_path()).filter(|path| path.is_file());
    let text = |path: std::path::PathBuf| {
        format!("{}\n{}", path.display(), fs::read_to_string(&path).unwrap()).to_lowercase()
    };
    files.map(text).collect()
}

#[track_caller]
fn assert_hidden(workspace: &Workspace, secrets: &[&str]) {
    let all = published(workspace);
    for secret in secrets {
        // A time or a hash may hold the same digits.
        let is_apart =
            |at: usize| !all[..at].ends_with(|c: char| c.is_ascii_hexdigit() || c == '.');
        let found = all.match_indices(secret).find(|&(at, _)| is_apart(at));
        assert!(found.is_none(), "{:?}", found.and_then(|(at, _)| all.get(at - 80..at + 40)));
    }
}

/// Gives each bot's published name by its first id, or else by its stored name.
fn shown(document: &Value) -> BTreeMap<String, String> {
    let pair = |it: &Value| {
        let (key, name) = (it.pointer("/student_ids/0"), it.get("published_as"));
        (text(key.unwrap_or(&it["bot"])).into(), text(name.unwrap_or(&it["bot"])).into())
    };
    document["standings"].as_array().unwrap().iter().map(pair).collect()
}

#[test]
fn no_id_is_published_from_an_export_or_its_files_or_the_bare_games() {
    let ids = ["47110", "58220", "69330"];
    let loose = "unzipped/leeann_47110_9001_AnnLee.py unzipped/leeann_58220_9002_bot.py";
    for bots in ["class.zip", loose] {
        let workspace = class();
        let run = workspace.run(&format!("{PLAY} {bots} --out t {PUBLISH}")).exits(0);
        let names = shown(&run.json());
        let mut namesakes = [&names["47110"], &names["58220"]];
        namesakes.sort();
        assert_eq!(namesakes, ["leeann", "leeann 2"]);
        assert_hidden(&workspace, &ids);
        assert_has(&published(&workspace), "valueerror");
        workspace.run("report t").prints("published as").prints("47110");

        workspace.write("bare.jsonl", workspace.read("t/games.jsonl"));
        workspace.run(&format!("report bare.jsonl {}", PUBLISH.replace("--logs", ""))).exits(0);
        assert_hidden(&workspace, &ids);
    }
}

#[test]
fn a_login_stays_hidden_with_only_the_plan_or_only_the_copies() {
    let workspace = class();
    let attempt = |login: &str| format!("HW_{login}_attempt_2026-01-05-23-59-00_{login}.py");
    let export = files![attempt("qlee") => format!("{BOT}1 / 0"), attempt("woz") => BOT];
    workspace.write("logins.zip", zip(export));
    let run = workspace.run(&format!("{PLAY} logins.zip --out t {PUBLISH}")).exits(0);
    let names = shown(&run.json());
    assert!(names["qlee"].starts_with("Entrant ") && names["qlee"] != names["woz"]);
    assert_hidden(&workspace, &["qlee", "woz"]);

    let mut plan: Value = serde_json::from_str(&workspace.read("t/tournament.json")).unwrap();
    workspace.write("u/tournament.json", plan.to_string());
    workspace.write("u/games.jsonl", workspace.read("t/games.jsonl"));
    plan.as_object_mut().unwrap().remove("student_ids").unwrap();
    workspace.write("t/tournament.json", plan.to_string());
    for folder in ["t", "u"] {
        assert_eq!(shown(&workspace.run(&format!("report {folder} {PUBLISH}")).json()), names);
        assert_hidden(&workspace, &["qlee", "woz"]);
    }
}

#[test]
fn an_update_never_passes_a_name_to_another_student() {
    let workspace = class();
    let update = |bots: &str| {
        let run = workspace.run(&format!("{PLAY} {bots} --out t --update {PUBLISH}"));
        shown(&run.exits(0).json())
    };
    let before = update("class.zip");
    let later = files![
        "leeann_58220_9002_bot.py" => BOT,
        "leeann_10440_9004_bot.py" => BOT,
        "ozbo_20550_9005_bot.py" => BOT,
    ];
    workspace.write("later.zip", zip(later));
    let after = update("later.zip");
    assert_eq!(after["58220"], before["58220"]);
    assert_eq!([&after["10440"], &after["20550"]], ["leeann 3", "ozbo 2"]);
    assert_hidden(&workspace, &["47110", "58220", "69330", "10440", "20550"]);
    assert_eq!(update("class.zip"), before);
}

#[test]
fn pseudonyms_replace_every_real_name_and_stay_text() {
    let workspace = class();
    workspace.write("names.csv", "47110,<b>Dragon</b>\n58220,=1+1\n");
    let line = format!("{PLAY} --export class.zip @parity --out t --names names.csv {PUBLISH}");
    let names = shown(&workspace.run(&line).exits(0).tells("Add a row for: ozbo").json());
    assert_eq!([&names["47110"], &names["parity"]], ["<b>Dragon</b>", "parity"]);
    assert!(names["69330"].starts_with("Entrant "));
    assert_hidden(&workspace, &["47110", "leeann", "annlee", "ozbo"]);
    for page in ["pub/one.html", "pub/site/index.html", "pub/s.md"] {
        assert!(
            workspace.read(page).contains("Dragon") && !workspace.read(page).contains("<b>Dragon")
        );
    }
    assert_has(&workspace.read("pub/s.csv"), "'=1+1");

    for page in ["--site pub/site", "--html pub/one.html"] {
        workspace.run(&format!("report t {page}")).exits(2).tells("Pass --names FILE again");
    }
    workspace.run("report t --names names.csv --csv names.csv").exits(2);
    workspace.write("pub/site/names.csv", "47110,Dragon");
    workspace
        .run("report t --names pub/site/names.csv --site pub/site")
        .exits(2)
        .tells("who is behind each published name");
}

#[test]
fn the_table_is_read_as_teachers_write_it_or_refused_with_the_cause() {
    let workspace = class();
    workspace.write("n.csv", "nobody,Elf\n");
    workspace.run(&format!("{PLAY} class.zip --out t --names n.csv")).exits(2).tells("\"nobody\"");
    assert!(!workspace.path("t/tournament.json").exists());
    workspace.run(&format!("{PLAY} class.zip --out t")).exits(0);
    let report = |table: &str| workspace.write("n.csv", table).run("report t --names n.csv --json");
    for table in [
        "47110,Public Enemy\n69330,Elf",
        "\u{feff}League names\r\n\r\nID;Name\r\n47110.0; Public Enemy\r\n;\r\n069330;Elf\r\n",
        "name\tid\nPublic Enemy\t47110\nElf\t69330",
        "Matrikel,Spitzname,\nleeann (47110),Public Enemy,\n\"Oz, Bo\",Elf,",
        "Student,Section,ID,Show as\nAnn,1,47110,Public Enemy\nAnn,1,58220,\nBo,2,69330,Elf",
    ] {
        let names = shown(&report(table).exits(0).json());
        assert_eq!([&names["47110"], &names["69330"]], ["Public Enemy", "Elf"], "{table}");
    }
    for (table, cause) in [
        ("47110,Elf\n47110,Orc", "has two rows"),
        ("47110,Elf\n69330,elf", "would both be shown"),
        ("leeann,Elf", "could be"),
        ("47110,Elf\n4711,Orc", "the id or name \"4711\""),
        ("ozbo,69330", "looks like an id"),
        ("ozbo,bo@example.edu", "looks like an id"),
        ("id,name,section\n47110,Ann,A", "\"show as\""),
        ("id,name\n47110,Lee, Ann", "more cells than the header"),
        ("47110,\"Elf\n69330,Orc", "never closed"),
        ("id,name\n", "no name to show"),
        ("", "no row with two columns"),
    ] {
        report(table).exits(2).tells(cause);
    }
}
