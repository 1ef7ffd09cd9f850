//! The deadline, the final, and the static site.

use super::*;

const FINAL: &str = "[final]\nentrants = 2\ngames = 4\nrounds = 1\n";

fn close(workspace: &Workspace, more: &str) {
    write_settings(
        workspace,
        &format!("[dates]\ndeadline = {}\n{FINAL}{more}", jiff::Timestamp::now()),
    );
}

/// The name with digits would be taken for a student's number in an ordinary report.
fn three_entrants(cup: &Cup) -> [String; 3] {
    let prints = format!("print('MY PRINT')\n{LARGEST}");
    let resigns_later = LARGEST.replace("[-1]", "[-1] if len(remaining) > 8 else 1");
    [("<b>ann 1234567", &*prints), ("bo", &resigns_later), ("cy", RESIGNS)]
        .map(|(name, code)| cup.enter(name, code))
}

#[test]
#[ignore = "slow"]
fn after_the_deadline_the_best_play_an_ordinary_tournament_and_all_is_published() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, FINAL);
    let (organiser, [ann, _, cy]) = (cup.organiser(), three_entrants(&cup));
    let ladder = cup.settled(&organiser, 3);
    write_settings(&workspace, &format!("[dates]\ndeadline = 2020-01-01T10:00:00Z\n{FINAL}"));
    cup.until("/api/organiser", &organiser, |it| {
        it["problems"].to_string().contains("Check the year")
    });
    assert_eq!(cup.get("/api/contest", "").json()["phase"], "open");
    close(&workspace, "");
    let over = cup.until("/api/contest", "", |it| it["has_final_site"] == true);
    assert_eq!((text(&over["phase"]), &over["finalists"]), ("over", &json!(names(&ladder)[..2])));
    cup.upload(&ann, "bot.py", RESIGNS).refuses(403, "deadline has passed");
    assert_has(&cup.get("/final/index.html", "").text(), "&lt;b&gt;ann 1234567");
    for path in [
        "/final/tournament.json",
        "/final/games.jsonl",
        "/final/..%2fharness/x.js",
        "/final/%2fetc/x.js",
    ] {
        assert_eq!(cup.get(path, "").status, 404, "{path}");
    }
    assert_has(&cup.get("/api/games/final/1", &ann).text(), "MY PRINT");
    assert_eq!([&cy, ""].map(|token| cup.get("/api/games/final/1", token).status), [404, 401]);

    cup.until("/api/organiser", &organiser, |it| it["problems"] == json!([]));

    // A void game of the final is played again.
    let times =
        || workspace.stored("cup/final").iter().find(|it| it["id"] == 1).map(|it| it.to_string());
    let first_try = times();
    assert_eq!(
        cup.void(&organiser, &json!({"stage": "final", "id": 1}))["replay"]["is_same"],
        true
    );
    wait_for("the game", || times().filter(|now| Some(now) != first_try.as_ref()));
    assert_eq!(workspace.read("cup/final/void-games.jsonl").lines().count(), 1);

    // The next on the ladder takes the place of a finalist who is disqualified.
    let (out, next) = (names(&ladder)[1], names(&ladder)[2]);
    cup.act(&organiser, json!({"action": "disqualify", "name": out, "reason": "<i>A copy"})).json();
    let over = cup
        .until("/api/contest", "", |it| it["final"].to_string().contains(&format!("\"{next}\"")));
    let standings = cup.standings();
    cup.stop();
    workspace.run("verify cup/final").exits(0);
    workspace.run("replay cup/final 5").exits(0).prints("came out the same");
    let report = workspace.run("report cup/final --json").exits(0).json();
    assert_eq!(report["standings"][0]["wins"], over["final"][0]["wins"]);

    for site in ["cup", ".", "cup/final/site"] {
        workspace.run(&format!("contest cup --site {site}")).exits(2).tells("a separate folder");
    }
    workspace.run("contest cup --site public").exits(0);
    workspace.run("contest cup --site public").exits(0).prints("public/index.html");
    let (front, all) = (workspace.read("public/index.html"), everything_in(&workspace, "public"));
    for part in [
        "final/index.html",
        "ladder/index.html",
        "&lt;i&gt;A copy",
        "&lt;b&gt;A power cut",
        "30 s for each",
    ] {
        assert_has(&front, part);
    }
    let elo = format!("{:+.0} <", standings[0]["elo"].as_f64().unwrap());
    let ladder = workspace.read("public/ladder/index.html");
    assert!(ladder.contains(&elo) && !ladder.contains("Points"), "{elo}");
    assert_has(&everything_in(&workspace, "public/ladder/data"), "\"kind\":\"mistake\"");
    let games =
        [workspace.stored("cup/ladder"), workspace.stored("cup/final"), vec![report]].concat();
    for secret in games
        .iter()
        .map(|it| it["seed"].to_string())
        .chain(["MY PRINT".into(), "remaining[-1]".into()])
    {
        assert!(!all.contains(&secret) && !workspace.read("log").contains(&secret), "{secret}");
    }
}

#[test]
fn a_final_can_be_played_in_shards_and_a_wrong_deadline_can_be_taken_back() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "");
    let (ann, _) = (cup.enter("ann", LARGEST), cup.enter("bo", RESIGNS));
    close(&workspace, "play_here = false");
    cup.until("/api/contest", "", |it| text(&it["news"]).contains("0 of 4 games"));
    beside(&workspace, "new cup --kit slurm").exits(0);
    let run_shard = |shard: &str| {
        let mut job = workspace.program("./tournament.sbatch");
        job.current_dir(workspace.path("cup")).args(["--from", "final"]);
        let done = job
            .envs([("SLURM_ARRAY_TASK_ID", shard), ("SLURM_ARRAY_TASK_MAX", "2")])
            .output()
            .unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    };
    run_shard("1");
    cup.until("/api/contest", "", |it| {
        text(&it["news"]).contains("2 of 4 games") && it["final"].is_null()
    });
    run_shard("2");
    let over = cup.until("/api/contest", "", |it| it["phase"] == "over");
    assert_eq!(
        over["final"][0],
        json!({"rank": 1, "bot": "ann", "points": 3, "wins": 4, "losses": 0})
    );
    assert_eq!(workspace.read("cup/final/games.jsonl"), "");
    beside(&workspace, "tournament --from cup/final --shard 2/2 --out cup/shards/1")
        .exits(2)
        .tells("Choose another --out");
    beside(&workspace, "tournament --from cup --out t").exits(2).tells("contains no tournament");

    write_settings(&workspace, FINAL);
    wait_for("a warning", || workspace.read("log").contains("the final had begun").then_some(()));
    cup.upload(&ann, "bot.py", RESIGNS).refuses(403, "closed");
    for folder in ["shards", "final"] {
        std::fs::rename(workspace.path("cup").join(folder), workspace.path(folder)).unwrap();
    }
    cup.until("/api/contest", "", |it| it["phase"] == "open" && it["final"].is_null());
    cup.upload(&ann, "bot.py", RESIGNS).json();
}

#[test]
fn an_upload_from_before_the_deadline_is_checked_and_rated_before_the_finalists_are_chosen() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, FINAL);
    let (organiser, late) = (cup.organiser(), cup.invite("late"));
    cup.enter("ann", RESIGNS);
    cup.enter("bo", RESIGNS);
    cup.settled(&organiser, 2);
    cup.act(&organiser, json!({"action": "pause"})).json();
    cup.upload(&late, "bot.py", LARGEST).json();
    close(&workspace, "play_here = false");
    cup.until("/api/contest", "", |it| it["phase"] == "closing");
    cup.act(&organiser, json!({"action": "resume"})).json();
    let summary = cup.until("/api/contest", "", |it| it["phase"] == "final");
    // The other two are too close to tell apart, so they have played on.
    let standings = cup.standings();
    assert_eq!(
        [&summary["finalists"][0], &standings[0]["provisional"]],
        [&json!("late"), &json!(false)]
    );
    assert!(standings[1..].iter().all(|it| games_of(it) >= 16), "{standings:?}");
}
