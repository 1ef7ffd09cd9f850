//! Nothing that was acknowledged is lost: to a kill, to a full disk, or in a copy of the folder.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::*;

/// Each receipt is among the entrant's versions, whose check ends well, and has its file.
fn assert_kept(cup: &Cup, folder: &str, token: &str, receipts: &[Value]) {
    let me = cup.until("/api/me", token, |me| {
        me["versions"].as_array().unwrap().iter().all(|it| it["status"] != "checking")
    });
    for receipt in receipts {
        let version = &me["versions"][receipt["version"].as_u64().unwrap() as usize - 1];
        assert_eq!(
            [&version["receipt"], &version["status"]],
            [&receipt["receipt"], &json!("accepted")]
        );
        let file = std::fs::read(
            cup.workspace.path(folder).join("uploads").join(text(&receipt["receipt"])),
        );
        assert_eq!(hex::encode(Sha256::digest(file.unwrap())), receipt["sha256"]);
    }
}

/// SYLVER_KILLS sets the number of kills.
#[test]
#[ignore = "slow"]
fn kills_at_random_moments_lose_no_upload_and_no_game() {
    let kills: u64 = std::env::var("SYLVER_KILLS").map_or(15, |kills| kills.parse().unwrap());
    let workspace = Workspace::new();
    write_settings(&workspace, "[quotas]\nuploads_per_day = 10000");
    let (organiser, tokens) = (
        token_from(&workspace, "--organiser"),
        ["ann", "bo", "cy"].map(|name| token_from(&workspace, &format!("--invite {name}"))),
    );
    let (mut receipts, mut games_shown) = ([const { Vec::new() }; 3], 0);
    for kill in 0..kills {
        let cup = Cup::start(&workspace, "");
        let games = || {
            Some(http::send(&cup.host, "GET /api/contest", "", b"").ok()?)
                .and_then(|it| serde_json::from_slice::<Value>(&it.body).ok()?["games"].as_u64())
        };
        assert!(games().unwrap() >= games_shown);
        let random = Sha256::digest(kill.to_string());
        let entrant = usize::from(random[0] % 3);
        // Most kills come in the middle of an upload, and the rest among checks and games.
        let (lead, delay) = match random[1] % 4 {
            0 => (Duration::ZERO, Duration::from_millis(3 * u64::from(random[2]))),
            _ => (
                Duration::from_millis(random[3].into()),
                Duration::from_micros(40 * u64::from(random[2])),
            ),
        };
        std::thread::sleep(lead);
        games_shown = games().unwrap();
        let answers = std::thread::scope(|scope| {
            let uploads = scope.spawn(|| {
                let code = |number| format!("{LARGEST}version = {kill}, {number}\n");
                let send = |number| {
                    http::upload(&cup.host, &tokens[entrant], "", "bot.py", code(number).as_bytes())
                        .ok()
                };
                Vec::from_iter((0..2).map_while(send))
            });
            std::thread::sleep(delay);
            cup.judge.signal(nix::sys::signal::Signal::SIGKILL);
            uploads.join().unwrap()
        });
        receipts[entrant].extend(answers.iter().map(Answer::json));
    }
    let cup = Cup::start(&workspace, "");
    tokens
        .iter()
        .zip(&receipts)
        .for_each(|(token, receipts)| assert_kept(&cup, "cup", token, receipts));
    let acknowledged: usize = receipts.iter().map(Vec::len).sum();
    println!(
        "{kills} kills; {acknowledged} of {} uploads were acknowledged; {games_shown} games were shown",
        2 * kills
    );
    assert!(acknowledged > 0);
    cup.until("/api/organiser", &organiser, |it| {
        it["is_settled"] == true && it["problems"] == json!([])
    });
    cup.stop();
    let ids = workspace.stored("cup/ladder").into_iter().map(|game| game["id"].as_u64().unwrap());
    assert!(
        ids.clone().eq(1..=ids.len() as u64)
            && ids.len() % 2 == 0
            && ids.len() as u64 >= games_shown
    );
    workspace.run("verify cup/ladder").exits(0);
}

#[test]
#[ignore = "needs root, for a mount namespace"]
fn a_full_disk_refuses_uploads_and_loses_nothing() {
    let workspace = Workspace::new();
    write_settings(&workspace, "");
    let [organiser, ann, bo] =
        ["--organiser", "--invite ann", "--invite bo"].map(|it| token_from(&workspace, it));
    // The shell keeps the mount, so that the server can be killed and started again on it.
    let mut mount = workspace.program("unshare");
    mount.args(["--mount", "sh", "-c", "mkdir small && mount -t tmpfs -o size=2m none small && cp -r cup small/ && echo && exec sleep 200"]);
    let mut keeper = Started(mount.stdout(Stdio::piped()).spawn().unwrap());
    BufReader::new(keeper.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let small = format!("/proc/{}/root{}", keeper.0.id(), workspace.path("small").display());
    let start = || {
        let mut server = workspace.program("nsenter");
        server.args(["--mount", "--target", &keeper.0.id().to_string(), "sylver-judge", "contest"]);
        server.arg(workspace.path("small/cup")).args(SERVE.split(' '));
        Cup::of(&workspace, server)
    };
    let cup = start();
    let first = cup.submit(&ann, "bot.py", LARGEST);
    let second = cup.upload(&bo, "bot.py", RESIGNS).json();
    // The disk fills up in the middle of this upload, and then among the games.
    assert_eq!(cup.upload(&ann, "bot.py", "#".repeat(3 << 20)).status, 503);
    let filler = format!("{small}/filler");
    assert!(std::fs::write(&filler, vec![1; 3 << 20]).is_err());
    cup.upload(&ann, "bot.py", RESIGNS).refuses(507, "disk is full");
    drop(cup);

    let cup = start();
    cup.until("/api/organiser", &organiser, |it| {
        it["problems"].to_string().contains("Free some space")
    });
    assert_eq!(cup.get("/", "").status, 200);
    std::fs::remove_file(filler).unwrap();
    let folder = format!("{small}/cup");
    assert_kept(&cup, &folder, &ann, &[first]);
    assert_kept(&cup, &folder, &bo, &[second]);
    let standings = cup.settled(&organiser, 2);
    assert_eq!((&standings[0]["bot"], &standings[0]["losses"]), (&json!("ann"), &json!(0)));
    assert_eq!(games_of(&standings[0]), workspace.stored(&format!("{folder}/ladder")).len() as u64);
    assert_eq!(cup.submit(&ann, "bot.py", RESIGNS)["version"], 2);
}

#[test]
fn a_copy_of_the_folder_is_a_backup_even_if_its_parts_are_of_different_ages() {
    needs_landlock!();
    let workspace = Workspace::new();
    let shell = |line: &str| {
        assert!(workspace.program("sh").args(["-ec", line]).status().unwrap().success())
    };
    let cup = Cup::new(&workspace, "");
    let (organiser, ann, _) =
        (cup.organiser(), cup.enter("ann", LARGEST), cup.enter("bo", RESIGNS));
    let early = cup.settled(&organiser, 2);
    shell("cp -r cup early");
    cup.submit(&ann, "bot.py", RESIGNS);
    let late = cup.settled(&organiser, 2);
    drop(cup);
    shell("mv cup late");

    for (older_part, version) in
        [("contest.toml", 2), ("uploads", 1), ("ledger.jsonl", 1), ("ladder", 2)]
    {
        shell(&format!(
            "rm -rf cup; cp -r late cup; rm -r cup/{older_part}; cp -r early/{older_part} cup/"
        ));
        let cup = Cup::start(&workspace, "");
        let standings = cup.settled(&organiser, 2);
        assert_eq!(cup.get("/api/me", &ann).json()["standing"]["version"], version, "{older_part}");
        match older_part {
            "contest.toml" => assert_eq!(standings, late),
            "ledger.jsonl" => assert_eq!(standings, early),
            _ => assert!(standings.iter().all(|it| games_of(it) >= 8), "{standings:?}"),
        }
        assert_eq!(cup.get("/api/organiser", &organiser).json()["problems"], json!([]));
    }
}
