//! What an organiser publishes: `--site`, and the one page of `--html`.

use std::collections::BTreeMap;
use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::made_up::write_tournament;
use crate::tournament::browse;
use crate::workspace::*;

const RUN: &str =
    "tournament --games 2 --rounds 2 --opening 5,7 --seed 987654321 --sandbox best-effort";

/// Each file's text, by its path in the folder.
fn files_in(workspace: &Workspace, folder: &str) -> BTreeMap<String, String> {
    let root = workspace.path(folder);
    let paths = glob::glob(&format!("{}/**/*", root.display())).unwrap().flatten();
    let read = |path: std::path::PathBuf| {
        Some((path.strip_prefix(&root).ok()?.to_str()?.into(), fs::read_to_string(&path).ok()?))
    };
    paths.filter_map(read).collect()
}

/// The rows of every list whose name starts so.
fn rows(site: &BTreeMap<String, String>, list: &str) -> Vec<Value> {
    let parts = site.iter().filter(|(name, _)| name.starts_with(&format!("data/{list}")));
    let lines = parts.flat_map(|(_, text)| text.lines());
    lines.map(|line| serde_json::from_str(&line["row(".len()..line.len() - 2]).unwrap()).collect()
}

fn data_of(page: &str) -> Value {
    let json = page.split("type=\"application/json\">").nth(1).unwrap().split("</script>").next();
    serde_json::from_str(json.unwrap()).unwrap()
}

/// Forty bots whose long names differ only at the end. The last crashes in the very last game.
fn write_crowd(workspace: &Workspace, folder: &str, games: u64) {
    let name =
        |number| format!("University_of_Somewhere_Discrete_Mathematics_Section_B_team_{number:02}");
    let course = |id: u64| {
        let (moves, winner, reason) = match id {
            _ if id == 780 * 3 * games => (json!([]), "B", "crash"),
            _ if id % 7 < 3 => (json!([4, 2, 3]), "A", "forced_one"),
            _ => (json!([2, 3]), "B", "forced_one"),
        };
        json!({"format": 1, "first": "A", "second": "B", "opening": [], "times": vec![0.1; moves.as_array().unwrap().len()],
            "moves": moves, "winner": winner, "reason": reason, "rules": {"max_move": 1000}})
    };
    write_tournament(&workspace.path(folder), &(0..40).map(name).collect_vec(), games, course);
}

#[test]
fn a_site_has_every_bot_match_and_game_and_the_move_that_lost_each() {
    let workspace = Workspace::new();
    let line = format!(
        "{RUN} largest.py @champion resigns.py crashes.py --out t --site s --review --title 'A & B'"
    );
    workspace.run(&line).exits(0).tells("begins at s/index.html");
    let site = files_in(&workspace, "s");
    let count =
        |folder| site.keys().filter(|it| it.starts_with(folder) && it.ends_with(".html")).count();
    // Each of the six pairs has a page for each round, and one for both together.
    assert_eq!([count("bots/"), count("matches/")], [4, 6 * 3]);
    // The rounds are listed once for a pair, so that its pages do not grow with their number.
    let second_round = data_of(&site["matches/champion--largest--2.html"]);
    assert_eq!(second_round["matches"].as_array().unwrap().len(), 1);
    assert!(rows(&site, "rounds-champion--largest.").iter().map(|it| &it["round"]).eq([1, 2]));
    assert_has(&site["index.html"], "<title>A &amp; B</title>");
    let shown = rows(&site, "games-")
        .into_iter()
        .map(|game| (game["id"].as_u64(), game["moves"].to_string()));
    let stored = workspace
        .stored("t")
        .into_iter()
        .map(|game| (game["id"].as_u64(), game["moves"].to_string()));
    itertools::assert_equal(shown.sorted(), stored.sorted());
    let turnings = |bot: &str| {
        let losses = rows(&site, &format!("losses-{bot}."))
            .into_iter()
            .filter(|it| it["rival"] == "champion");
        losses.map(|loss| loss["turning"].clone()).collect_vec()
    };
    let mistake =
        json!({"kind": "mistake", "step": 1, "named": 23, "better": 8, "without_cap": false});
    let never_won = json!({"kind": "opening", "step": 0});
    assert_eq!(turnings("largest").iter().counts(), [(&mistake, 2), (&never_won, 2)].into());
    assert!(turnings("crashes").iter().map(|it| &it["kind"]).eq(["forfeit"; 4]));
}

/// Two bots play 5,100 games, so each move's share of the review is under a million positions.
/// Each game's first move throws away a win that takes more than that to find. In the games with odd
/// ids it is the move that lost, and 23 was better. In the others the winner made it, and 32 was better.
fn write_hard_games(workspace: &Workspace, folder: &str) {
    let course = |id: u64| {
        let (opening, moves, winner) = match id % 2 {
            1 => ([21, 28, 29, 30], vec![2, 3], "B"),
            _ => ([19, 26, 28, 30], vec![5, 2, 3], "A"),
        };
        json!({"format": 1, "first": "A", "second": "B", "opening": opening, "times": vec![0.1; moves.len()],
            "moves": moves, "winner": winner, "reason": "forced_one", "rules": {"max_move": 1000}})
    };
    write_tournament(&workspace.path(folder), &["a".into(), "b".into()], 1700, course);
}

/// Publishes a site, and gives the better first move that it shows in games 1 and 2.
fn better_first_moves(workspace: &Workspace, arguments: &str) -> [Option<u64>; 2] {
    let _ = fs::remove_dir_all(workspace.path("s"));
    workspace.run(&format!("report {arguments} --site s --review")).exits(0);
    let games = rows(&files_in(workspace, "s"), "games-a--b.0");
    [1, 2].map(|id| {
        let mistake = &games.iter().find(|game| game["id"] == id)?["mistakes"][0];
        mistake["better"].as_u64().filter(|_| mistake["step"] == 1)
    })
}

#[test]
#[ignore = "slow"]
fn the_losing_move_is_searched_in_full_and_a_kept_review_only_improves() {
    let workspace = Workspace::new();
    write_hard_games(&workspace, "t");
    assert_eq!(better_first_moves(&workspace, "t --states 1"), [None, None]);
    assert_eq!(better_first_moves(&workspace, "t"), [Some(23), None]);
    assert_eq!(better_first_moves(&workspace, "t --states 20000000"), [Some(23), Some(32)]);
    let kept = workspace.read("t/.reviews");
    assert_eq!(
        better_first_moves(&workspace, "t --states 1 --html page.html"),
        [Some(23), Some(32)]
    );
    let in_one_file = &data_of(&workspace.read("page.html"))["parts"]["games-a--b.0"][1];
    assert_eq!(in_one_file["mistakes"][0]["better"], 32);
    assert_eq!(workspace.read("t/.reviews"), kept, "a game was searched again");
    workspace.run("report t --csv t/.reviews").exits(2).tells("would overwrite");

    // A changed line is ignored, and a line that was cut short does not spoil the next.
    workspace.write("t/.reviews", kept.replace("better\":", "better\":1") + "\n" + &kept[1..60]);
    assert_eq!(better_first_moves(&workspace, "t"), [Some(23), None]);
    assert_eq!(better_first_moves(&workspace, "t --states 1"), [Some(23), None]);

    // Root may write to a read-only folder, but nobody can append to a folder.
    fs::remove_file(workspace.path("t/.reviews")).unwrap();
    fs::create_dir(workspace.path("t/.reviews")).unwrap();
    let run = workspace.run("report t --html page.html --review").exits(0);
    assert_eq!(run.stderr.matches("cannot write t/.reviews").count(), 1);
    assert_has(&workspace.read("page.html"), r#""better":23"#);
}

#[test]
fn reviews_stay_with_their_games_while_more_games_and_folders_are_added() {
    let workspace = Workspace::new();
    write_hard_games(&workspace, "all");
    let (plan, games) = (workspace.read("all/tournament.json"), workspace.read("all/games.jsonl"));
    for (folder, line) in ["one", "two"].into_iter().zip(games.lines()) {
        workspace.write(&format!("{folder}/tournament.json"), &plan);
        workspace.write(&format!("{folder}/games.jsonl"), format!("{line}\n"));
    }
    assert_eq!(better_first_moves(&workspace, "one two"), [Some(23), Some(32)]);
    assert_eq!(better_first_moves(&workspace, "two --states 1"), [None, Some(32)]);
    // There are now too many games to find the second one afresh.
    assert_eq!(better_first_moves(&workspace, "all two"), [Some(23), Some(32)]);
    assert_eq!(better_first_moves(&workspace, "all --states 1"), [Some(23), Some(32)]);
}

/// Publishes three sites: before any bot has a second version, after one has, and after both have.
fn publish_versions(workspace: &Workspace) -> [BTreeMap<String, String>; 3] {
    let play = |folder: &str, [ours, theirs]: [u32; 2]| {
        for (file, version) in [("mediumBot.py", ours), ("Tom & Jerry.py", theirs)] {
            workspace.bot(file, &format!("return remaining[-1]  # {version}"));
        }
        let flags = format!("--games 2 --opening 4,5 --out {folder}");
        workspace.run(&format!("match mediumBot.py 'Tom & Jerry.py' {flags}")).exits(0);
    };
    [("v1", [1, 1], "v1"), ("v2", [2, 1], "v2 v1"), ("v3", [2, 2], "v1 v3 v2")].map(
        |(folder, versions, folders)| {
            play(folder, versions);
            let pages = format!("--site {folder}-site --html {folder}.html");
            workspace.run(&format!("report {folders} {pages}")).exits(0);
            files_in(workspace, &format!("{folder}-site"))
        },
    )
}

#[test]
fn every_page_of_a_site_is_still_there_when_bots_get_more_versions() {
    for [before, after] in publish_versions(&Workspace::new()).iter().array_combinations() {
        let pages = before.keys().filter(|path| path.ends_with(".html"));
        assert_eq!(pages.filter(|&page| !after.contains_key(page)).join(" "), "");
        assert!(after.len() > before.len());
    }
}

#[test]
fn no_page_shows_a_path_or_a_seed_and_logs_only_if_asked() {
    let workspace = Workspace::new();
    let prints = "import os, random, sys\nprint('PRINTED', os.getcwd(), sys.prefix, sys.executable, sys.path)\n\
        print('int((lo+hi)/2 + hi/n) https://example.org/a/b')\n\
        random.choice([]) if len(played) % 2 else int('RAISED ' + os.getcwd())";
    workspace.bot("secret folder/a.py", prints).write("secret folder/b.py", "import not_installed");
    workspace
        .write("secret folder/c/readme.txt", "")
        .bot("secret folder/d.py", "import os\nreturn 'RETURNED ' + os.getcwd()");
    let bots = ["a.py", "b.py", "c", "d.py"]
        .map(|bot| format!("{:?}", workspace.path("secret folder").join(bot)));
    let flags = format!(
        "--python {} --out t --site quiet --html one/page.html --markdown one/s.md --csv one/s.csv",
        PYTHON.display()
    );
    workspace.run(&format!("{RUN} {} largest.py {flags}", bots.join(" "))).exits(0);
    workspace.run("report t --site loud --logs").exits(0);
    workspace.run("report t --html all/page.html --logs").exits(0);
    workspace.run(&format!("report {PROJECT}/tests/format-1 --site old --logs")).exits(0);
    let [quiet, loud, one, all, old] = ["quiet", "loud", "one", "all", "old"]
        .map(|it| files_in(&workspace, it).values().join("\n"));
    let prefix = PYTHON.parent().unwrap().parent().unwrap().join("lib");
    let seed = workspace.stored("t")[0]["seed"].to_string();
    for secret in [
        "secret folder",
        workspace.path("tmp").to_str().unwrap(),
        prefix.to_str().unwrap(),
        "987654321",
        &seed,
        "Fix the line",
    ] {
        assert!(
            [&quiet, &loud, &one, &all, &old].iter().all(|text| !text.contains(secret)),
            "{secret}"
        );
    }
    let ordinary = "int((lo+hi)/2 + hi/n) https://example.org/a/b";
    for log in ["PRINTED", "RAISED", "RETURNED", "Traceback", "…/random.py", ordinary] {
        assert_eq!(
            [&quiet, &one, &loud, &all].map(|text| text.contains(log)),
            [false, false, true, true],
            "{log}"
        );
    }
    assert_has(&one, "d returned a value of type str");
    assert_has(&quiet, "a raised ValueError");
    assert_has(&quiet, "no file in its submission defines nextMove");
    assert_has(&old, "broken could not be loaded");
}

#[test]
fn a_publication_replaces_the_last_and_nothing_else() {
    let workspace = Workspace::new();
    workspace
        .run(&format!("{RUN} largest.py @parity resigns.py --out t --html s/index.html"))
        .exits(0);
    workspace.write("s/CNAME", "mine").run("report t --site s").exits(0);
    let before = files_in(&workspace, "s");
    workspace
        .run(&format!("{RUN} largest.py @parity @theorist --out t --update --site s"))
        .exits(0);
    let after = files_in(&workspace, "s");
    let kept = "data/games-largest--parity--2.0.js";
    assert_eq!((&*after["CNAME"], &after[kept]), ("mine", &before[kept]));
    assert!(before.keys().filter(|it| it.ends_with(".html")).all(|page| after.contains_key(page)));
    // A cache must not answer a new page with old games.
    let edition = |page: &str| page.split("results.js?").nth(1).unwrap()[..8].to_owned();
    assert_ne!(edition(&before["bots/parity.html"]), edition(&after["bots/parity.html"]));
    assert_has(&after["matches/largest--resigns.html"], "no longer count");
    assert_has(&after["matches/largest--resigns--all.html"], "no longer count");
    assert!(after.values().all(|text| !text.contains("resigns")));

    workspace.bot("mine/bots/a.py", "return 1").write("other/index.html", "mine");
    for (flags, complaint) in [
        ("--site mine", "would replace mine/bots"),
        ("--site other", "would replace other/index.html"),
        ("--site .", "contains the seed"),
        ("--site s --csv s/data/a.csv", "would overwrite"),
        ("--site largest.py", "would overwrite largest.py"),
        ("--site s --title ' '", "from 1 to 200"),
    ] {
        workspace.run(&format!("report t {flags}")).exits(2).tells(complaint);
    }
    assert_eq!((files_in(&workspace, "s"), &*workspace.read("other/index.html")), (after, "mine"));
}

#[test]
fn the_one_page_keeps_games_of_every_bot_and_a_late_forfeit() {
    let workspace = Workspace::new();
    write_crowd(&workspace, "t", 4);
    workspace.run("report t --html page.html --review").exits(0);
    let page = workspace.read("page.html");
    assert_has(&page, "holds 5,000 of the 9,360 games");
    let data = data_of(&page);
    assert!(data["standings"].as_array().unwrap().iter().all(|bot| bot["loss_parts"] == 1));
    assert!(data["matches"].as_array().unwrap().iter().all(|pair| pair["parts"][0].is_array()));
    let rows =
        data["parts"].as_object().unwrap().values().flat_map(|part| part.as_array().unwrap());
    assert!(rows.filter(|row| row["reason"] == "crash").map(|row| &row["id"]).eq([9360; 2]));
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn an_entrant_finds_each_lost_game_in_a_browser() {
    let workspace = Workspace::new();
    let hostile = "print('</script><script>alert(2)</script>' + 'x' * 6000 + 'LAST WORDS')\n1 / 0";
    workspace.bot("<img src=x onerror=alert(1)>.py", hostile);
    let bots = "@champion largest.py hangs.py '<img src=x onerror=alert(1)>.py'";
    let flags = "--clock 2 --out t --review --logs --title '<i>League</i>'";
    workspace.run(&format!("{RUN} {bots} {flags} --site before")).exits(0);
    let bots = bots.replace("largest.py", "largest.py @theorist");
    workspace.run(&format!("{RUN} {bots} {flags} --update --site site --html page.html")).exits(0);
    browse(&workspace, "results.py", &[workspace.path("").display().to_string()]);
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn a_crowded_site_and_a_long_game_work_in_a_browser() {
    let workspace = Workspace::new();
    write_crowd(&workspace, "t", 20);
    workspace.run("report t --site site --html page.html").exits(0);
    workspace.run("match largest.py largest.py --opening 101,103 --out long").exits(0);
    workspace.run("report long --site long-site --html long.html").exits(0);
    publish_versions(&workspace);
    browse(&workspace, "crowded_results.py", &[workspace.path("").display().to_string()]);
}
