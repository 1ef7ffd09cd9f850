//! What the organiser does while the ladder runs.

use super::*;

#[test]
fn links_and_join_codes_can_be_revoked_and_a_pause_stops_all_bots() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "");
    let (old_organiser, organiser) = (cup.organiser(), cup.organiser());
    cup.get("/api/organiser", &old_organiser).refuses(401, "revoked");
    let act = |action: Value| cup.act(&organiser, action).json();
    let ann = text(&act(json!({"action": "invite", "name": "Anm"}))["token"]).to_owned();
    act(json!({"action": "rename", "name": "Anm", "new_name": "Ann"}));
    assert_eq!(cup.get("/api/me", &ann).json()["name"], "Ann");
    act(json!({"action": "revoke", "name": "Ann"}));
    cup.upload(&ann, "bot.py", LARGEST).refuses(401, "Ask the organiser");
    let ann = token_from(&workspace, "--invite ann --again");

    let code = text(&act(json!({"action": "new_join_code"}))["code"]).to_owned();
    let join =
        |code: &str, name: &str| cup.post("/api/join", "", json!({"code": code, "name": name}));
    join(&code, "ÁNN").refuses(409, "already an entrant called Ann");
    let bo =
        text(&join(&code.to_lowercase().replace('-', " "), "../Bo").json()["token"]).to_owned();
    act(json!({"action": "stop_joining"}));
    join(&code, "Cy").refuses(403, "no longer works");
    assert!(!everything_in(&workspace, "cup").contains(&code));

    act(json!({"action": "pause"}));
    cup.upload(&ann, "mine.py", LARGEST).json();
    cup.upload(&bo, "bot.py", RESIGNS).json();
    cup.stop();
    let cup = Cup::start(&workspace, "");
    assert_has(text(&cup.get("/api/contest", "").json()["news"]), "paused");
    let queue = cup.get("/api/organiser", &organiser).json();
    assert_eq!(
        [&queue["running"], &queue["waiting"]],
        [&json!([]), &json!(["The check of Ann (version 1)", "The check of ../Bo (version 1)"])]
    );
    cup.act(&organiser, json!({"action": "resume"})).json();
    assert_eq!(names(&cup.settled(&organiser, 2)), ["Ann", "../Bo"]);

    workspace.write("entries.zip", cup.get("/api/organiser/entries.zip", &organiser).body);
    assert!(
        workspace
            .program("python3")
            .args(["-m", "zipfile", "-e", "entries.zip", "entries"])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(everything_in(&workspace, "entries/entries"), [LARGEST, RESIGNS].concat());
    assert_has(&workspace.read("entries/entrants.csv"), "../Bo,entries/bo~");
    cup.act(&organiser, json!({"action": "rename", "name": "Ann", "new_name": "Di"}))
        .refuses(409, "cannot be renamed");
}

#[test]
fn a_void_game_and_a_disqualified_entrant_stop_counting_also_after_a_restart() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "");
    let (organiser, _, bo) = (cup.organiser(), cup.enter("ann", LARGEST), cup.enter("bo", RESIGNS));
    let cy = cup.enter("cy", &RESIGNS.replace('1', "2 - 1"));
    let before = cup.settled(&organiser, 3);
    let totals = |standings: &[Value]| standings.iter().map(games_of).sum::<u64>() / 2;

    let game = json!({"stage": "ladder", "id": cup.get("/api/games?bot=bo&only=losses", "").json()["games"][0]["id"]});
    let appeal = || cup.post("/api/appeals", &bo, json!({"game": game, "message": "PRIVATE"}));
    appeal().json();
    appeal().refuses(409, "already");
    cup.act(&organiser, json!({"action": "rule", "game": game, "is_void": true, "reason": "x"}))
        .refuses(409, "Replay the game first");
    let case = cup.void(&organiser, &game);
    assert_eq!(
        [&case["appeals"][0]["message"], &case["replay"]["is_same"]],
        [&json!("PRIVATE"), &json!(true)]
    );
    appeal().refuses(409, "void already");
    let voided = cup.settled(&organiser, 3);
    assert_eq!(totals(&voided), workspace.stored("cup/ladder").len() as u64 - 1, "{before:?}");
    let summary =
        cup.until("/api/contest", "", |it| it["rulings"][0]["reason"] == "<b>A power cut</b>");
    assert!(!summary.to_string().contains("PRIVATE"));

    cup.act(&organiser, json!({"action": "disqualify", "name": "cy", "reason": " "}))
        .refuses(400, "a reason");
    cup.act(&organiser, json!({"action": "disqualify", "name": "cy", "reason": "A copy"})).json();
    cup.upload(&cy, "bot.py", LARGEST).refuses(403, "A copy");
    let without = cup.settled(&organiser, 2);
    let counts =
        |it: &&Value| it["first"] != "cy" && it["second"] != "cy" && it["id"] != game["id"];
    assert_eq!(
        totals(&without),
        workspace.stored("cup/ladder").iter().filter(counts).count() as u64
    );
    cup.stop();
    let cup = Cup::start(&workspace, "");
    assert_eq!(cup.standings(), without);
    cup.act(&organiser, json!({"action": "reinstate", "name": "cy"})).json();
    assert_eq!(
        totals(&cup.settled(&organiser, 3)),
        workspace.stored("cup/ladder").len() as u64 - 1
    );
    cup.stop();

    // Games under other rules are never mixed in.
    let earlier = workspace.stored("cup/ladder").len();
    workspace.write(
        "cup/contest.toml",
        workspace.read("cup/contest.toml").replace("[rules]", "[rules]\nclock = 9"),
    );
    workspace
        .run("contest cup --listen 127.0.0.1:0")
        .exits(2)
        .tells("clock was 30.0, and is now 9.0")
        .tells("--new-rules");
    let cup = Cup::start(&workspace, "--new-rules");
    assert_eq!(
        totals(&cup.settled(&organiser, 3)),
        (workspace.stored("cup/ladder").len() - earlier) as u64
    );
}
