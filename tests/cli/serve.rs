//! The playground, on a server that the test starts: its guards over HTTP, its flows in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::layers::{children_of, without_landlock};
use crate::tournament::browse;
use crate::workspace::*;

struct Playground {
    judge: Started,
    host: String,
    query: String,
}

/// A response that is still being read.
struct Response {
    status: u16,
    body: BufReader<TcpStream>,
}

impl Playground {
    fn start(workspace: &Workspace, arguments: &str) -> Playground {
        Playground::of(workspace.start(&format!("serve --port 0 {arguments}")))
    }

    fn of(mut judge: Started) -> Playground {
        let address =
            BufReader::new(judge.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, query) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Playground { judge, host: host.into(), query: query.into() }
    }

    /// Written by hand, since a client library would not send a wrong Host. HTTP/1.0 keeps
    /// the body free of chunks.
    fn send(&self, line: &str, headers: &str, body: &str) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let head = format!(
            "{line} HTTP/1.0\r\n{headers}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        // A refusal may come before the whole body has gone.
        let _ = stream.write_all((head + body).as_bytes());
        let mut body = BufReader::new(stream);
        let head: Vec<String> =
            body.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        Response { status: head[0][9..12].parse().unwrap(), body }
    }

    fn post(&self, route: &str, body: Value) -> Response {
        self.send(
            &format!("POST /api/{route}{}", self.query),
            &format!("Host: {}\r\n", self.host),
            &body.to_string(),
        )
    }

    /// `found` is a `check` event.
    fn repeat(&self, bot: &Value, found: &Value) -> Response {
        let mut request = bot.clone();
        (request["check"], request["seed"]) = (found["name"].clone(), found["seed"].clone());
        self.post("repeat", request)
    }
}

impl Response {
    fn events(&mut self) -> impl Iterator<Item = Value> {
        let lines = self.body.by_ref().lines().take(10_000);
        lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    fn until(&mut self, event: &str) -> Value {
        self.events().find(|found| found["event"] == event).expect(event)
    }

    fn all(&mut self, event: &str) -> Vec<Value> {
        self.events().filter(|found| found["event"] == event).collect()
    }

    /// The moves since the last `start`, its opening included, and the `end`.
    fn last_game(&mut self) -> (Vec<u64>, Value) {
        let mut moves = Vec::new();
        for event in self.events() {
            match text(&event["event"]) {
                "start" => moves = serde_json::from_value(event["opening"].clone()).unwrap(),
                "move" => moves.extend(event["move"].as_u64()),
                _ => return (moves, event),
            }
        }
        panic!("the game has no end");
    }

    #[track_caller]
    fn assert_refused(mut self, status: u16, text: &str) {
        let mut body = String::new();
        let _ = self.body.read_to_string(&mut body);
        assert_eq!(self.status, status, "{body}");
        assert_has(&body, text);
    }
}

#[test]
fn only_its_own_page_with_the_token_is_answered() {
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "");
    assert!(
        server.host.starts_with("127.0.0.1:")
            && server.query != Playground::start(&workspace, "").query
    );
    let (page, own) = (format!("GET /{}", server.query), format!("Host: {}\r\n", server.host));
    assert_eq!(
        server.send(&page, &format!("{own}Origin: http://{}\r\n", server.host), "").status,
        200
    );
    for line in [
        "GET /",
        "GET /?token=",
        "GET /?token=00000000000000000000000000000000",
        "POST /api/check",
        "GET /nowhere",
    ] {
        server.send(line, &own, "").assert_refused(403, "token");
    }
    server.send(&page, "Host: rebound.example\r\n", "").assert_refused(403, "Host");
    server.send(&page, "", "").assert_refused(403, "Host");
    for origin in ["null", "http://127.0.0.1:1", "http://other.example"] {
        server
            .send(&page, &format!("{own}Origin: {origin}\r\n"), "")
            .assert_refused(403, "other sites");
    }
}

#[test]
fn no_request_names_a_path_or_passes_a_limit() {
    needs_landlock!();
    let workspace = Workspace::new();
    let server = Playground::start(workspace.bot("secret.py", "return 1"), "");
    let own = format!("Host: {}\r\n", server.host);
    server
        .send(&format!("GET /../secret.py{}", server.query), &own, "")
        .assert_refused(404, "no such page");
    for rival in ["secret.py", "secret", "@human"] {
        server
            .post("game", json!({"rival": rival, "first": true}))
            .assert_refused(400, "no such rival");
    }
    server
        .post("game", json!({"rival": "parity", "first": true, "opening": "4,8"}))
        .assert_refused(400, "8 = 2×4");
    server.post("game", json!([])).assert_refused(422, "error");
    server.post("check", json!({"source": "#".repeat(21 << 20)})).assert_refused(413, "20M");
    server.post("check", json!({"source": "#".repeat(64 << 20)})).assert_refused(413, "64M");
    for name in ["../x.py", "/x.py", "a/../../x.py", ""] {
        let files = json!([{"name": "bot.py"}, {"name": name}]);
        server
            .post("check", json!({"files": files}))
            .assert_refused(400, "inside the bot's folder");
    }
    for path in ["/web/../secret.py", "/web/%2e%2e%2fmod.rs", "/web/index.html"] {
        server.send(&format!("GET {path}"), &own, "").assert_refused(404, "no such page");
    }
    server.post("move", json!({"game": 99, "move": "5"})).assert_refused(404, "over");
    let hangs = json!({"source": "import time\ndef nextMove(a, b): time.sleep(99)"});
    let _jobs = [0, 1].map(|_| server.post("check", hangs.clone()));
    server.post("hint", json!({"moves": "4,5"})).assert_refused(429, "2 checks or hints");
    let _games =
        [0, 1, 2].map(|_| server.post("game", json!({"rival": "champion", "first": true})));
    server.post("game", json!({"rival": "champion", "first": true})).assert_refused(429, "3 games");
}

#[test]
fn a_game_takes_moves_in_turn_and_explains_a_slip() {
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "largest.py");
    let mut game =
        server.post("game", json!({"rival": "largest", "first": true, "opening": "4,5"}));
    let id = game.until("start")["game"].clone();
    let mut slips = Vec::new();
    for typed in ["13", "11", "6", "2"] {
        slips.push(game.until("turn")["slip"].clone());
        assert_eq!(server.post("move", json!({"game": id, "move": typed})).status, 204);
    }
    assert_eq!(json!(slips), json!([null, "You cannot play 13 = 2×4 + 5. Try again.", null, null]));
    assert_eq!(game.until("end")["winner"], "You");
    assert_eq!(server.post("hint", json!({"moves": "4,5"})).until("end")["move"], 11);
    let hint = server.post("hint", json!({"moves": "4"})).until("end");
    assert_eq!(hint["text"], "6 wins in the game without a cap.");
}

#[test]
fn a_closed_connection_or_a_stopped_server_ends_the_bots() {
    needs_landlock!();
    let workspace = Workspace::new();
    let mut server = Playground::start(&workspace, "--clock 500");
    let request = json!({"rival": "parity", "first": true, "source": "import time\ndef nextMove(a, b): open('started', 'w'); time.sleep(400)"});
    let game = server.post("game", request.clone());
    let home = workspace.home_with("started");
    assert_eq!(children_of(&server.judge).len(), 2);
    drop(game);
    wait_for("the bots to end", || {
        (children_of(&server.judge).is_empty() && !home.exists()).then_some(())
    });
    let _game = server.post("game", request);
    workspace.home_with("started");
    server.judge.signal(Signal::SIGINT);
    server.judge.0.wait().unwrap();
    assert!(workspace.leftovers().is_empty());
}

#[test]
fn pasted_code_never_runs_without_the_whole_sandbox() {
    let workspace = Workspace::new();
    without_landlock(&workspace, workspace.command("serve --port 0"), "")
        .exits(3)
        .tells("no landlock layer");
    Playground::start(&workspace, "--sandbox off")
        .post("check", json!({"source": ""}))
        .assert_refused(403, "whole sandbox");
}

#[test]
fn a_table_that_has_a_game_can_always_start_another() {
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "largest.py");
    let at = |table: u64, opening: &str| {
        let request =
            json!({"rival": "largest", "first": true, "table": table, "opening": opening});
        server.post("game", request)
    };
    let mut games = [1, 2, 3].map(|table| at(table, ""));
    let ids = games.each_mut().map(|game| game.until("start")["game"].clone());
    at(4, "").assert_refused(429, "3 games");
    at(2, "4,8").assert_refused(400, "8 = 2×4");
    let name_five = |game: &mut Response, id: &Value| {
        game.until("turn");
        assert_eq!(server.post("move", json!({"game": id, "move": "5"})).status, 204);
    };
    name_five(&mut games[1], &ids[1]);

    let mut again = [0; 5].map(|_| at(2, "4,5"));
    assert_eq!(again.each_ref().map(|game| game.status), [200; 5]);
    assert_eq!(again[4].until("start")["opening"], json!([4, 5]));
    server.post("move", json!({"game": ids[1], "move": "6"})).assert_refused(404, "over");
    at(4, "").assert_refused(429, "3 games");
    name_five(&mut games[0], &ids[0]);
}

#[test]
#[ignore = "slow"]
fn any_game_of_a_check_is_repeated_move_for_move() {
    needs_landlock!();
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "--max-move 500");
    let source = "import random\ndef nextMove(played, left):\n    print(random.random())\n    if len(played) > 2: raise ValueError(random.random())\n    return random.choice(left[-9:] or [n for n in (211, 223, 227) if n not in played])\n";
    let bot = json!({"source": source, "file": "awkward.py"});
    let checks = server.post("check", bot.clone()).all("check");
    assert_eq!(checks.len(), 25);
    let failures: Vec<_> = checks.iter().filter(|check| check["status"] == "fail").collect();
    assert!(failures.len() > 10 && failures[0]["traceback"].is_string());
    for found in failures {
        let mut game = server.repeat(&bot, found);
        let (moves, end) = game.last_game();
        assert_eq!(json!(moves), found["position"], "{}", found["name"]);
        assert_eq!(end["check"]["reproduce"], found["reproduce"]);
        assert_eq!(end["winner"], "awkward-2");
        if found["same_as"].is_null() {
            assert_eq!(end["check"]["account"], found["account"]);
        }
    }
    let unknown = json!({"name": "no such", "seed": 1});
    server.repeat(&bot, &unknown).assert_refused(400, "no such check");
}

#[test]
fn a_repeat_ends_on_the_game_that_the_check_goes_by() {
    needs_landlock!();
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "");
    let found = json!({"name": "endgame with 1, 2, 3 and 7 left", "seed": 1});
    let source = std::fs::read_to_string(format!("{PROJECT}/tests/bots/sets_up_at_the_start.py"));
    let source = source.unwrap();
    let (moves, end) = server.repeat(&json!({"source": source}), &found).last_game();
    assert_eq!(moves, [4, 5, 6]);
    assert_eq!([&end["reason"], &end["check"]["status"]], ["crash", "warn"]);
    let mended = source.replace("len(played) < 2", "True");
    let (moves, end) = server.repeat(&json!({"source": mended}), &found).last_game();
    assert_eq!((moves[3], text(&end["check"]["status"])), (7, "pass"));
}

#[test]
fn a_pass_is_a_fix_only_if_chance_cannot_explain_it() {
    needs_landlock!();
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "");
    let bot = |fails_if: &str| {
        format!("import os\ndef nextMove(a, b):\n    assert not ({fails_if})\n    return 3\n")
    };
    let evidence = |before: &str, source: &str| {
        let found = json!({"name": "endgame with 1 and 3 left", "seed": 1});
        let request = json!({"source": source, "before": {"source": before}});
        server.repeat(&request, &found).until("end")["check"]["evidence"].clone()
    };
    assert_eq!(evidence(&bot("True"), &bot("False")), "fixed");
    assert_eq!(evidence(&bot("False"), &format!("# Fixed?\n{}", bot("False"))), "same_code");
    assert_eq!(evidence(&bot("0"), &bot("False")), "chance");
    assert_eq!(evidence(&bot("True"), &bot("1")), json!(null));
    // One repeat in about 2.3 passes at first and then fails, so 60 without that never happen.
    let by_chance = bot("os.urandom(1)[0] < 128");
    assert!((0..60).any(|_| evidence(&bot("True"), &by_chance) == "fails_sometimes"));
}

#[test]
fn a_practice_mark_is_what_grade_gives_with_that_seed() {
    needs_landlock!();
    let workspace = Workspace::new();
    let rubric = "[robustness]\nweight = 0\n[puzzles]\nper_tier = 1\n[games]\nweight = 0\n";
    workspace.write("rubric.toml", rubric);
    workspace.run("grade largest.py --rubric rubric.toml --seed 5 --out marks").exits(0);
    let read = |name| std::fs::read_to_string(workspace.path(name)).unwrap();
    let request = json!({"source": read("largest.py"), "file": "largest.py", "seed": 5});
    let server = Playground::start(&workspace, "--rubric rubric.toml");
    let end = server.post("mark", request.clone()).until("end");
    assert_eq!(text(&end["html"]), read("marks/largest/feedback.html"));
    let without = Playground::start(&workspace, "").post("mark", request).until("error");
    assert_has(text(&without["text"]), "has no rubric");
}

#[test]
fn a_check_goes_by_the_rubric_and_gives_up_on_a_bot_that_loops() {
    needs_landlock!();
    let workspace = Workspace::new();
    workspace.write("rubric.toml", "imports = []\n[robustness]\nclock = 0.1\n");
    let server = Playground::start(&workspace, "--rubric rubric.toml");
    let source = "import time\ndef nextMove(a, b): time.sleep(99)";
    let end = server.post("check", json!({"source": source})).until("end");
    assert_eq!(
        text(&end["text"]),
        "Your bot does not pass: 4 failures and 0 warnings, from 2 causes, in 4 checks. It ran out of time 3 times, so the other checks were skipped. It had the assignment's clock of 0.1 s."
    );
}

#[test]
fn a_practice_mark_says_when_an_opponent_gives_games_away() {
    needs_landlock!();
    let workspace = Workspace::new();
    let rubric = "[robustness]\nweight = 0\n[puzzles]\nweight = 0\n[games]\nopponents = ['ta.py']\nper_opponent = 1";
    workspace.bot("ta.py", "return 0").write("rubric.toml", rubric);
    let server = Playground::start(&workspace, "--rubric rubric.toml");
    let end =
        server.post("mark", json!({"source": "def nextMove(a, b): return b[-1]"})).until("end");
    assert_has(text(&end["notes"][0]), "An opponent forfeited a game");
}

#[test]
fn a_crash_from_the_start_is_not_also_put_down_to_starting_in_mid_game() {
    needs_landlock!();
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "--max-move 100");
    // It crashes on its first call, which a warm-up forgives.
    let source = "calls = []\ndef nextMove(a, b):\n    calls.append(a)\n    return 1 / (len(calls) - 1) and (b[-1] if b else 89 if 97 in a else 97)\n";
    let checks = server.post("check", json!({"source": source})).all("check");
    assert!(checks.iter().any(|check| check["status"] == "warn"));
    for check in &checks[1..] {
        assert!(check["status"] == "pass" || check["same_as"] == "moves first", "{check}");
    }
}

#[test]
#[ignore = "slow"]
fn the_commands_that_are_shown_run_on_the_authors_own_file() {
    needs_landlock!();
    let workspace = Workspace::new();
    workspace.write("table.txt", "7");
    let server = Playground::start(&workspace, "--share table.txt");
    let source = "import random\ndef nextMove(a, b):\n    raise ValueError(open('table.txt').read(), random.random())\n";
    let longest = format!("{}.py", "é".repeat(126));
    let names = ["my bot (1).py", "it's \"$x\".py", "機器人.py", "-x.py", "random.py", "BOT.PY"];
    for file in names.into_iter().chain(["@awkward:1.py", ".x.py", "a\\b.py", &longest]) {
        workspace.write(file, source);
        let bot = json!({"source": source, "file": file});
        let end = server.repeat(&bot, &json!({"name": "rival opens 101", "seed": 1})).until("end");
        let traceback = text(&end["check"]["traceback"]);
        let as_run = file.replace(".PY", ".py").replace(" (1)", "");
        assert_has(traceback, &format!("File \"{as_run}\", line 3"));
        let raised = traceback.lines().last().unwrap();
        assert_has(raised, "ValueError: ('7', 0.");
        for command in ["reproduce", "move_command"] {
            let mut shell = workspace.program("sh");
            let done = shell.args(["-c", text(&end["check"][command])]).output().unwrap();
            assert_has(&String::from_utf8_lossy(&done.stdout), raised);
        }
        // The next would import a random.py that lay beside it.
        std::fs::remove_file(workspace.path(file)).unwrap();
    }
}

#[test]
fn a_bots_file_name_is_never_a_path() {
    needs_landlock!();
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "");
    let too_long = format!("{}.py", "x".repeat(253));
    for (file, cause) in [
        ("../x.py", "folder"),
        ("/x.py", "folder"),
        ("..", "followed by .py"),
        (".py", "followed by .py"),
        ("xéé", "followed by .py"),
        ("x\0.py", "control"),
        ("x\n.py", "control"),
        (&too_long, "255 bytes"),
    ] {
        let request = json!({"source": "", "file": file, "rival": "parity", "first": true, "check": "moves first", "seed": 1});
        for route in ["check", "game", "repeat"] {
            server.post(route, request.clone()).assert_refused(400, cause);
        }
    }
}

#[test]
fn a_watched_game_comes_back_with_its_seed() {
    needs_landlock!();
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "");
    let source = "import random\ndef nextMove(a, b): print(random.random()); return 1";
    let mut request = json!({"rival": "parity", "first": false, "source": source});
    let mut game = server.post("game", request.clone());
    let (start, end) = (game.until("start"), game.until("end"));
    assert_eq!(start["names"], json!(["parity", "Your bot"]));
    assert_ne!(server.post("game", request.clone()).until("end")["logs"], end["logs"]);
    (request["seed"], request["file"]) = (start["seed"].clone(), json!("parity.py"));
    let again = server.post("game", request).until("end");
    assert_eq!((&again["logs"], text(&again["winner"])), (&end["logs"], "parity"));
    assert_has(text(&again["reproduce"]), "sylver-judge match @parity parity.py --seed ");
}

#[test]
fn the_usual_port_is_taken_if_it_is_free() {
    let workspace = Workspace::new();
    let [first, second] = [0, 1].map(|_| Playground::of(workspace.start("serve")));
    assert_ne!(first.host, second.host);
    assert!(TcpListener::bind("127.0.0.1:8457").is_err());
    let port = second.host.rsplit(':').next().unwrap();
    Workspace::new().run(&format!("serve --port {port}")).exits(2).tells("choose another --port");
}

/// Each script starts the servers that it needs.
fn use_in_a_browser(script: &str) {
    browse(&Workspace::new(), script, &[]);
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_is_played_by_hand() {
    use_in_a_browser("playground_play.py");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_finds_and_repeats_a_crash() {
    use_in_a_browser("playground_bot.py");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_opens_and_gives_back_files() {
    use_in_a_browser("playground_files.py");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_keeps_games_and_edits() {
    use_in_a_browser("playground_keeping.py");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_takes_edits_as_they_are_meant() {
    use_in_a_browser("playground_editing.py");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_measures_a_bots_strength() {
    use_in_a_browser("playground_strength.py");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_takes_folders_zips_and_notebooks() {
    browse(&Workspace::new(), "playground_projects.py", &["serve".into()]);
}
