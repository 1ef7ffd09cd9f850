//! Who may use which address, and the limits on what they send.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::http::{FORM_HEADER, form, send};
use super::*;
use crate::layers::without_landlock;

#[test]
fn a_contest_runs_only_in_the_whole_sandbox() {
    let workspace = Workspace::new();
    write_settings(&workspace, "");
    for mode in ["off", "best-effort"] {
        let run = without_landlock(
            &workspace,
            workspace.command("contest cup --listen 127.0.0.1:0"),
            mode,
        );
        let run = run.exits(3).tells("needs the whole sandbox");
        assert!(run.stdout.is_empty() && !run.stderr.contains("best-effort"), "{}", run.stderr);
    }
    workspace.run("contest cup --sandbox off").exits(2);
    workspace.run("contest --help").prints("127.0.0.1:8458]");
}

#[test]
fn every_route_is_tried_as_a_stranger_as_another_entrant_and_from_another_site() {
    needs_landlock!();
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "");
    let (organiser, ann, other) = (cup.organiser(), cup.enter("ann", LARGEST), cup.invite("cy"));
    cup.enter("bo", RESIGNS);
    cup.settled(&organiser, 2);
    cup.post("/api/practice", &ann, json!({"rival": "bo"})).json();
    let me = cup.until("/api/me", &ann, |me| me["practices"][0]["games"][0].is_u64());
    let receipt = format!("GET /api/submissions/{}", text(&me["versions"][0]["receipt"]));
    let appeal = json!({"game": {"stage": "ladder", "id": 1}, "message": "Unfair"}).to_string();

    // The statuses are for a stranger, for another entrant, for Ann and for the organiser.
    let routes: [(&str, &[u8], [u16; 4]); 20] = [
        ("GET /", b"", [200; 4]),
        ("GET /api/standings", b"", [200; 4]),
        ("GET /api/contest", b"", [200; 4]),
        ("GET /bot.py", b"", [200; 4]),
        ("GET /web/main.js", b"", [200; 4]),
        ("GET /final/", b"", [307; 4]),
        ("GET /final/index.html", b"", [404; 4]),
        ("GET /api/bot?bot=ann", b"", [200; 4]),
        ("GET /api/games?bot=ann", b"", [200; 4]),
        ("GET /api/games/ladder/1", b"", [200; 4]),
        ("GET /api/games/practice/1", b"", [401, 404, 200, 200]),
        ("POST /api/join", br#"{"code": "", "name": "di"}"#, [403; 4]),
        ("GET /api/me", b"", [401, 200, 200, 403]),
        ("POST /api/submissions", &form("bot.py", b""), [401, 400, 400, 403]),
        (&receipt, b"", [401, 404, 200, 403]),
        ("POST /api/practice", br#"{"rival": "bo"}"#, [401, 409, 200, 403]),
        ("POST /api/appeals", appeal.as_bytes(), [401, 403, 200, 403]),
        ("GET /api/organiser", b"", [401, 403, 403, 200]),
        ("POST /api/organiser", br#"{"action": "resume"}"#, [401, 403, 403, 200]),
        ("GET /api/organiser/entries.zip", b"", [401, 403, 403, 200]),
    ];
    let source =
        std::fs::read_to_string(format!("{PROJECT}/src/contest/server/routes.rs")).unwrap();
    // Two addresses are in the list twice.
    assert_eq!(source.matches(".route(").count(), routes.len() - 2, "a route is not in this test");
    for (line, body, statuses) in routes {
        let kind = if body.starts_with(b"--") {
            FORM_HEADER
        } else {
            "Content-Type: application/json\r\n"
        };
        let ask = |token: &str, more: &str| {
            send(&cup.host, line, &(bearer(token) + kind + more), body).unwrap()
        };
        for origin in ["https://example.org", "null", "http://127.0.0.1:1"] {
            for token in [&ann, &organiser] {
                ask(token, &format!("Origin: {origin}\r\n")).refuses(403, "other sites");
            }
        }
        let own = format!("Origin: http://{}\r\n", cup.host);
        let answers = ["", &other, &ann, &organiser].map(|token| ask(token, &own));
        assert_eq!(answers.each_ref().map(|it| it.status), statuses, "{line}");
        assert!(
            answers.iter().all(|it| it.head.contains("frame-ancestors 'none'")
                && !it.head.contains("access-control"))
        );
        // A token counts only in its header.
        if statuses[0] == 401 {
            assert_eq!(ask("0123", "").status, 401, "{line}");
            let line = format!("{line}?token={ann}");
            assert_eq!(
                send(&cup.host, &line, &format!("Cookie: token={ann}\r\n{kind}"), body)
                    .unwrap()
                    .status,
                401
            );
        }
    }
    for path in [
        "/contest.toml",
        "/ledger.jsonl",
        "/ladder/games.jsonl",
        "/web/..%2f..%2fmod.rs",
        "/api/games/ladder/0",
        "/api/games/ladder/99999999999999999999",
    ] {
        assert_eq!(cup.get(path, &organiser).status, 404, "{path}");
    }
}

#[test]
fn each_limit_refuses_clearly_and_stores_nothing() {
    needs_landlock!();
    let workspace = Workspace::new();
    let quotas =
        "[quotas]\nupload_size = '4K'\nuploads_per_day = 2\ndisk_per_entrant = '5K'\nentrants = 2";
    let cup = Cup::new(&workspace, quotas);
    let (ann, sized) =
        (cup.invite("ann"), |size: usize| LARGEST.to_owned() + &"#".repeat(size - LARGEST.len()));
    // The second is refused by its header, while the client is still sending.
    for size in [4097, 8 << 20] {
        cup.upload(&ann, "bot.py", sized(size)).refuses(413, "at most 4K");
    }
    cup.upload(&ann, "bot.py", "").refuses(400, "empty");
    let send_form = |body: &[u8]| {
        send(&cup.host, "POST /api/submissions", &(bearer(&ann) + FORM_HEADER), body).unwrap()
    };
    send_form(&form("bot.py", LARGEST.as_bytes())[..120]).refuses(400, "cut short");
    send_form(
        b"--edge\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\nbot.py\r\n--edge--\r\n",
    )
    .refuses(400, "file=@bot.py");
    cup.post("/api/submissions", &ann, json!({})).refuses(400, "multipart");
    cup.post("/api/practice", &ann, json!({"rival": "x".repeat(20_000)})).refuses(413, "too large");
    assert_eq!(std::fs::read_dir(workspace.path("cup/uploads")).unwrap().count(), 0);

    assert_eq!(cup.submit(&ann, "../../cup/contest.toml", sized(4096))["file"], "contest.toml");
    cup.upload(&ann, "bot.py", sized(2000)).refuses(413, "the limit of 5K");
    cup.upload(&ann, "bot.py", LARGEST).json();
    cup.upload(&ann, "bot.py", RESIGNS)
        .refuses(429, "limit of 2 uploads in 24 hours. Try again after");
    let bo = cup.invite("bo");
    // Requests that store nothing have a limit too.
    let mut answers = (0..200).map(|_| cup.upload(&bo, "bot.py", ""));
    answers.find(|it| it.status != 400).unwrap().refuses(429, "60 uploads in a minute");
    beside(&workspace, "contest cup --invite cy").exits(2).tells("limit of 2 entrants");
    cup.stop();

    // A restart forgets no quota.
    let cup = Cup::new(&workspace, &format!("{quotas}\ndisk = '4K'"));
    assert_eq!(cup.upload(&ann, "bot.py", RESIGNS).status, 429);
    cup.upload(&bo, "bot.py", RESIGNS).refuses(507, "nothing was stored");
    wait_for("a warning", || {
        workspace.read("log").contains("Raise disk under [quotas]").then_some(())
    });
    cup.stop();
    let cup = Cup::new(&workspace, "[dates]\nopens = 2099-01-01\ntimezone = 'UTC'");
    cup.upload(&bo, "bot.py", RESIGNS).refuses(403, "opens on Thursday 1 January 2099");
}

#[test]
fn slow_clients_and_a_hanging_check_block_nobody() {
    needs_landlock!();
    let workspace = Workspace::new();
    write_settings(&workspace, "");
    // This leaves room for fewer than 150 connections.
    let mut limited = workspace.program("sh");
    limited.args([
        "-c",
        "ulimit -n 520; exec sylver-judge contest cup --listen 127.0.0.1:0 --jobs 1 --nice 2",
    ]);
    let cup = Cup::of(&workspace, limited);
    let (ann, bo) = (cup.invite("ann"), cup.invite("bo"));
    for number in 0..3 {
        cup.upload(
            &bo,
            "bot.py",
            format!("import time\ndef nextMove(a, b, c): time.sleep(90{number})"),
        )
        .json();
    }
    let begin = |start: &str| {
        let mut stream = TcpStream::connect(&cup.host).unwrap();
        stream.write_all(start.as_bytes()).map(|()| stream).unwrap()
    };
    let body = form("bot.py", LARGEST.as_bytes());
    let mut slow_upload = begin(&format!(
        "POST /api/submissions HTTP/1.0\r\n{}{FORM_HEADER}Content-Length: {}\r\n\r\n",
        bearer(&ann),
        body.len()
    ));
    wait_for("the upload to begin", || {
        (std::fs::read_dir(workspace.path("cup/uploads")).unwrap().count() == 4).then_some(())
    });
    let starts = [
        "",
        "GET / HTTP/1.1\r\nHost",
        "POST /api/join HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{",
    ];
    let mut idle = Vec::new();
    for start in starts.iter().cycle().take(300) {
        idle.push(begin(start));
        if idle.len() % 50 == 0 {
            assert_eq!(cup.get("/", "").status, 200);
        }
    }
    // The oldest idle connection has been closed, and the older upload has not.
    assert_eq!(idle[0].read(&mut [0]).unwrap_or(0), 0);
    let mut answer = String::new();
    slow_upload.write_all(&body).and_then(|()| slow_upload.read_to_string(&mut answer)).unwrap();
    assert_has(&answer, "\"receipt\"");
    cup.until("/api/me", &ann, |me| me["versions"][0]["status"] == "accepted");
    assert_eq!(cup.get("/api/me", &bo).json()["versions"][2]["status"], "checking");

    // Bots give way to the pages, also when they are forked.
    let log = cup.submit(
        &ann,
        "bot.py",
        "import os\nraise ValueError(os.getpriority(os.PRIO_PROCESS, 0) >= 2)",
    );
    assert_has(text(&log["why"]), "ValueError: True");
}
