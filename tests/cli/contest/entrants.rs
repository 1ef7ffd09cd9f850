//! What an entrant does: read the rules, upload, practise, and look at their games.

use itertools::Itertools;

use super::*;
use crate::zips::{files, zip};

#[test]
fn the_template_serves_its_own_rules_and_a_starter_that_is_accepted() {
    needs_landlock!();
    let workspace = Workspace::new();
    workspace.run("contest cup").exits(2).tells("sylver-judge new cup --kit contest");
    workspace.run("new cup --kit contest").exits(0).prints("sylver-judge contest cup");
    let settings = workspace.read("cup/contest.toml").replace("clock = 30", "clock = 12.5");
    workspace.write("cup/contest.toml", &settings);
    let link = workspace.run("contest cup --invite ' Ann  Lee' --json").exits(0).json();
    let token = text(&link["token"]);
    assert_eq!(
        (text(&link["name"]), text(&link["url"])),
        ("Ann Lee", &*format!("http://127.0.0.1:8458/#token={token}"))
    );
    workspace.run("contest cup --invite 'ann lee'").exits(2).tells("add --again");

    let cup = Cup::start(&workspace, "");
    beside(&workspace, "contest cup --listen 127.0.0.1:0").exits(2).tells("is already running");
    assert_has(&beside(&workspace, "contest cup --invite Bo").stdout, &cup.host);
    let version = workspace
        .program("python3")
        .args(["-c", "import sys; print(*sys.version_info[:3], sep='.', end='')"])
        .output();
    let python = format!("<dd>{}</dd>", String::from_utf8(version.unwrap().stdout).unwrap());
    for fact in
        ["12.5 s for each", "1,000,000", "at most 10M", "23:59 (UTC)", "new position", &python]
    {
        assert_has(&cup.get("/", "").text(), fact);
    }
    assert_eq!(cup.submit(token, "bot.py", cup.get("/bot.py", "").body)["status"], "accepted");

    // An edit takes effect at once, and a wrong one changes nothing.
    workspace.write(
        "cup/contest.toml",
        settings.replace("In this contest,", "<b>Prizes</b> (http://a.test)."),
    );
    wait_for("the announcement", || {
        cup.get("/", "").text().contains("&lt;b&gt;Prizes").then_some(())
    });
    assert_has(&cup.get("/", "").text(), "a.test</a>).");
    workspace.write("cup/contest.toml", settings.replace("deadline =", "dedline ="));
    wait_for("a warning", || workspace.read("log").contains("Did you mean deadline").then_some(()));
    assert_has(&cup.get("/", "").text(), "23:59 (UTC)");
}

#[test]
fn a_broken_upload_is_rejected_and_the_last_good_version_plays_on() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "");
    let (organiser, ann) = (cup.organiser(), cup.enter("ann", LARGEST));
    cup.enter("bo", RESIGNS);
    let before = cup.settled(&organiser, 2);
    assert!(names(&before) == ["ann", "bo"] && before[0]["wins"].as_u64() >= Some(8), "{before:?}");

    let export = zip(files!["ann_1_701_bot.py" => LARGEST, "bo_2_702_bot.py" => RESIGNS]);
    let crashes =
        "def nextMove(played, remaining, time):\n    print('thinking')\n    return 1 // 0";
    for (name, contents, why, log) in [
        ("bot.py", "def nextMove(:".as_bytes(), "SyntaxError", "line 1"),
        ("bot.py", crashes.as_bytes(), "when movesPlayed was [", "thinking\nTraceback"),
        (
            "bot.py",
            b"import no_such_library",
            "Use only the libraries that the rules list",
            "no_such_library",
        ),
        ("bot.py", b"def nextMove(a, b, c): return a[0]", "Return a number that is not a sum", ""),
        ("submissions.zip", &export, "Upload only one bot", ""),
        ("bot.zip", b"PK\x03\x04 and no more", "damaged", ""),
    ] {
        let receipt = cup.submit(&ann, name, contents);
        assert_has(text(&receipt["why"]), why);
        assert_has(text(&receipt["log"]), log);
        assert!(!receipt.to_string().contains(workspace.path("").to_str().unwrap()), "{receipt}");
    }
    assert_eq!(cup.settled(&organiser, 2), before);

    // The same program gains nothing, whatever its name, its comments or its packing.
    let cell = json!({"cell_type": "code", "source": LARGEST, "outputs": [], "metadata": {}});
    let notebook = json!({"cells": [cell], "nbformat": 4, "metadata": {}}).to_string();
    let zipped =
        zip(files!["v9/mine.py" => LARGEST.replace("    ", "\t"), "v9/README.md" => "Better!"]);
    for (name, contents) in [
        ("new.py", format!("# Better!\n{LARGEST}").into_bytes()),
        ("a.ipynb", notebook.into()),
        ("a.zip", zipped.clone()),
    ] {
        assert_eq!(cup.submit(&ann, name, contents)["same_as"], 1, "{name}");
    }
    assert_eq!(cup.upload(&ann, "a.zip", zipped).json()["is_new"], false);
    let mut after = cup.settled(&organiser, 2);
    assert_eq!(std::mem::replace(&mut after[0]["version"], json!(1)), 10);
    assert_eq!(after, before);

    // A new program has games of its own.
    cup.submit(&ann, "bot.py", RESIGNS);
    let after = cup.settled(&organiser, 2);
    let me = cup.get("/api/me", &ann).json();
    assert!(
        me["standing"]["wins"] == me["standing"]["losses"] && games_of(&me["standing"]) >= 8,
        "{after:?}"
    );
    let statuses = me["versions"].as_array().unwrap().iter().map(|it| &text(&it["status"])[..1]);
    assert_eq!(statuses.collect::<String>(), "arrrrrraaaa");
    let history = me["history"].as_array().unwrap().iter().map(|point| point["version"].as_u64());
    assert_eq!(history.dedup().collect_vec(), [Some(1), Some(11)]);
    cup.stop();
    workspace.run("verify cup/ladder").exits(0);
    let games = workspace.stored("cup/ladder");
    assert!(
        games.chunks(2).all(|pair| pair[0]["opening"] == pair[1]["opening"]
            && pair[0]["first"] == pair[1]["second"])
    );
    assert!(
        games.iter().map(|game| game["opening"].to_string()).unique().count() > games.len() / 4
    );
}

#[test]
fn forfeits_are_counted_beside_a_version_and_going_back_is_explained() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "");
    // It crashes only against the largest move, which the rival in its check never names.
    let fragile = "before = 0\ndef nextMove(played, remaining, time):\n    global before\n    assert played[-1] != before or before < 14, 'MINE'\n    before = remaining[-2]\n    return remaining[-1]";
    let (organiser, ann) = (cup.organiser(), cup.enter("ann", fragile));
    cup.enter("bo", LARGEST);
    cup.settled(&organiser, 2);
    let listed = cup.get("/api/games?bot=ann&only=forfeits", "").json()["games"].take();
    let forfeits =
        workspace.stored("cup/ladder").iter().filter(|it| it["reason"] == "crash").count();
    assert!(forfeits > 0 && listed.as_array().unwrap().len() == forfeits.min(25), "{listed}");
    assert_eq!(cup.get("/api/me", &ann).json()["versions"][0]["forfeits"], forfeits);
    assert_eq!(cup.get("/api/games?bot=bo&only=forfeits", "").json()["games"], json!([]));
    let game = |token| cup.get(&format!("/api/games/ladder/{}", listed[0]["id"]), token).text();
    assert_eq!([&ann, ""].map(|token| game(token).contains("MINE")), [true, false]);

    cup.submit(&ann, "bot.py", RESIGNS);
    assert_eq!(cup.submit(&ann, "bot.py", fragile)["goes_back_to"], 1);
}

/// It prints its secret, and what happens when it tries to read the folder.
fn talkative(secret: &str, folder: &str) -> String {
    format!(
        "import os\ntry:\n    print(os.listdir({folder:?}))\nexcept OSError as error:\n    print('{secret}', type(error).__name__)\n\
        def nextMove(played, remaining, time):\n    return remaining[-1]  # CODE\n"
    )
}

#[test]
fn entrants_see_their_own_prints_and_the_losing_move_and_nobody_sees_a_secret() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "[quotas]\npractice_per_day = 2");
    let folder = workspace.path("cup").display().to_string();
    let [ann, bo] = [("ann", "ANNS"), ("champion", "BOS")]
        .map(|(name, secret)| cup.enter(name, &talkative(secret, &folder)));
    let organiser = cup.organiser();
    let standings = cup.settled(&organiser, 2);
    let seen = |path: &str| {
        let texts = ["", &ann, &bo, &organiser].map(|token| cup.get(path, token).text());
        texts.map(|text| {
            ["ANNS PermissionError", "BOS PermissionError"]
                .map(|print| u8::from(text.contains(print)))
        })
    };
    assert_eq!(seen("/api/games/ladder/1"), [[0, 0], [1, 0], [0, 1], [1, 1]]);

    let lost = cup.get("/api/games?bot=ann&only=losses", "").json();
    let own = standings.iter().find(|it| it["bot"] == "ann").unwrap();
    assert_eq!(
        lost["games"].as_array().unwrap().len() as u64,
        own["losses"].as_u64().unwrap().min(25)
    );
    let turnings = lost["games"].as_array().unwrap().iter().map(|game| &game["turning"]);
    assert!(
        turnings.clone().all(|it| it["kind"] == "mistake" || it["kind"] == "opening"),
        "{lost}"
    );
    assert!(turnings.clone().any(|it| it["better"].is_u64()), "{lost}");

    cup.post("/api/practice", &ann, json!({"rival": "@human"}))
        .refuses(404, "one of @random_mover");
    for (number, rival) in ["champion", "@champion"].into_iter().enumerate() {
        cup.post("/api/practice", &ann, json!({"rival": rival})).json();
        let me = cup.until("/api/me", &ann, |me| me["practices"][0]["games"][3].is_u64());
        assert_eq!(
            (&me["practices"][0]["rival"], &me["practices_left"]),
            (&json!(rival), &json!(1 - number))
        );
    }
    cup.post("/api/practice", &ann, json!({"rival": "@parity"}))
        .refuses(429, "limit of 2 practice matches");
    assert_eq!(seen("/api/games/practice/1"), [[0, 0], [1, 0], [0, 0], [1, 1]]);
    assert_eq!(cup.get("/api/games/practice/1", &bo).status, 404);
    assert_eq!(cup.standings(), standings);

    let paths = [
        "/",
        "/api/contest",
        "/api/standings",
        "/api/me",
        "/api/organiser",
        "/api/bot?bot=ann",
        "/api/games?bot=ann",
        "/api/games/ladder/1",
        "/api/games/practice/1",
    ];
    let shown = paths
        .iter()
        .cartesian_product([&ann, &organiser])
        .map(|(path, token)| cup.get(path, token).text())
        .join("");
    cup.stop();
    let games = [workspace.stored("cup/ladder"), workspace.stored("cup/practice")].concat();
    for secret in games.iter().map(|game| game["seed"].to_string()).chain(["CODE".into(), folder]) {
        assert!(!shown.contains(&secret), "{secret}");
    }
    let stored = everything_in(&workspace, "cup") + &workspace.read("log") + &shown;
    assert!([ann, bo, organiser].iter().all(|token| !stored.contains(token)));
}
