//! The playground, on a server that the test starts: its guards over HTTP, its flows in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::sandbox::{LANDLOCK, children_of, without};
use crate::tournament::browse;
use crate::workspace::*;

struct Playground {
    judge: Started,
    address: String,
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
        let mut judge = workspace.start(&format!("serve {arguments}"));
        let address =
            BufReader::new(judge.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, query) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Playground { judge, host: host.into(), query: query.into(), address }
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
}

impl Response {
    fn until(&mut self, event: &str) -> Value {
        let events = self
            .body
            .by_ref()
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        events.take(10_000).find(|found| found["event"] == event).expect(event)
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
    server.post("check", json!({"source": "#".repeat(300_000)})).assert_refused(413, "256K");
    server.post("check", json!({"source": "#".repeat(1 << 20)})).assert_refused(413, "1M");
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
    workspace
        .finish(without(&[LANDLOCK], workspace.command("serve")), "")
        .exits(3)
        .tells("no landlock layer");
    Playground::start(&workspace, "--sandbox off")
        .post("check", json!({"source": ""}))
        .assert_refused(403, "whole sandbox");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_playground_works_in_a_browser() {
    let workspace = Workspace::new();
    let server = Playground::start(&workspace, "largest.py --seed 1 --clock 300");
    browse(&workspace, "playground.py", &[server.address.clone(), server.judge.0.id().to_string()]);
}
