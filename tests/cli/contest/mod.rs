//! `contest`, on servers that the tests start.

mod browsers;
mod durability;
mod entrants;
mod final_round;
mod guards;
mod http;
mod organiser;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use http::{Answer, bearer};
use serde_json::{Value, json};

use crate::workspace::*;

const LARGEST: &str = "def nextMove(played, remaining, time):\n    return remaining[-1]\n";
const RESIGNS: &str = "def nextMove(played, remaining, time):\n    return 1\n";
/// Forked processes and small openings make the games quick.
const QUICK_RULES: &str = "[rules]\nmax_move = 40\n";
const SHORT_LADDER: &str = "[ladder]\nprovisional_games = 4\ngames_per_version = 8\n";

/// At their usual priority, the games would hardly run beside the other tests.
const SERVE: &str = "--listen 127.0.0.1:0 --nice 0";

/// A contest in the folder `cup`.
struct Cup<'a> {
    workspace: &'a Workspace,
    judge: Started,
    host: String,
}

fn write_settings(workspace: &Workspace, more: &str) {
    workspace.write(
        "cup/contest.toml",
        format!("title = '<i>Cup</i>'\n{more}\n{QUICK_RULES}{SHORT_LADDER}"),
    );
}

/// Runs a command beside a server, whose temporary files are no leftovers.
fn beside(workspace: &Workspace, line: &str) -> Run {
    let done = workspace.command(line).output().unwrap();
    let [stdout, stderr] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: done.status.code().unwrap_or(-1), stdout, stderr }
}

fn token_from(workspace: &Workspace, flags: &str) -> String {
    text(&beside(workspace, &format!("contest cup {flags} --json")).exits(0).json()["token"]).into()
}

impl<'a> Cup<'a> {
    fn new(workspace: &'a Workspace, settings: &str) -> Cup<'a> {
        write_settings(workspace, settings);
        Cup::start(workspace, "")
    }

    fn start(workspace: &'a Workspace, flags: &str) -> Cup<'a> {
        Cup::of(workspace, workspace.command(&format!("contest cup {SERVE} {flags}")))
    }

    /// All that the server says is added to the file `log`.
    fn of(workspace: &'a Workspace, mut command: Command) -> Cup<'a> {
        let log = File::options().append(true).create(true).open(workspace.path("log")).unwrap();
        let mut judge = Started(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let address = BufReader::new(judge.0.stdout.take().unwrap()).lines().next();
        let address = address.unwrap_or_else(|| panic!("{}", workspace.read("log"))).unwrap();
        Cup { workspace, judge, host: address["http://".len()..].trim_end_matches('/').into() }
    }

    fn stop(mut self) {
        self.judge.signal(nix::sys::signal::Signal::SIGTERM);
        self.judge.0.wait().unwrap();
    }

    fn invite(&self, name: &str) -> String {
        token_from(self.workspace, &format!("--invite {}", shell_words::quote(name)))
    }

    fn organiser(&self) -> String {
        token_from(self.workspace, "--organiser")
    }

    fn get(&self, path: &str, token: &str) -> Answer {
        http::send(&self.host, &format!("GET {path}"), &bearer(token), b"").unwrap()
    }

    fn post(&self, path: &str, token: &str, body: Value) -> Answer {
        let headers = bearer(token) + "Content-Type: application/json\r\n";
        http::send(&self.host, &format!("POST {path}"), &headers, body.to_string().as_bytes())
            .unwrap()
    }

    fn act(&self, token: &str, action: Value) -> Answer {
        self.post("/api/organiser", token, action)
    }

    fn upload(&self, token: &str, name: &str, contents: impl AsRef<[u8]>) -> Answer {
        http::upload(&self.host, token, "", name, contents.as_ref()).unwrap()
    }

    /// Gives the receipt, once the upload has been checked.
    fn submit(&self, token: &str, name: &str, contents: impl AsRef<[u8]>) -> Value {
        let answer = http::upload(&self.host, token, "?wait", name, contents.as_ref()).unwrap();
        let receipt: Value = serde_json::from_slice(&answer.body).unwrap();
        assert_eq!(
            answer.status,
            if receipt["status"] == "accepted" { 200 } else { 422 },
            "{receipt}"
        );
        receipt
    }

    /// Invites an entrant whose bot is accepted, and gives the token.
    fn enter(&self, name: &str, code: &str) -> String {
        let token = self.invite(name);
        let receipt = self.submit(&token, "bot.py", code);
        assert_eq!(receipt["status"], "accepted", "{receipt}");
        token
    }

    #[track_caller]
    fn until(&self, path: &str, token: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(path, || {
            std::thread::sleep(std::time::Duration::from_millis(40));
            Some(self.get(path, token).json()).filter(&holds)
        })
    }

    fn standings(&self) -> Vec<Value> {
        self.get("/api/standings", "").json()["standings"].as_array().unwrap().clone()
    }

    /// Waits until the ladder has this many bots and needs no more games, and gives its standings.
    #[track_caller]
    fn settled(&self, organiser: &str, bots: usize) -> Vec<Value> {
        self.until("/api/standings", "", |it| it["standings"].as_array().unwrap().len() == bots);
        self.until("/api/organiser", organiser, |it| it["is_settled"] == true);
        self.standings()
    }

    /// Replays a game, and then rules it void.
    fn void(&self, organiser: &str, game: &Value) -> Value {
        self.act(organiser, json!({"action": "replay", "game": game})).json();
        let replayed =
            self.until("/api/organiser", organiser, |it| it["cases"][0]["replay"].is_object());
        self.act(organiser, json!({"action": "rule", "game": game, "is_void": true, "reason": "<b>A power cut</b>"})).json();
        replayed["cases"][0].clone()
    }
}

fn names(standings: &[Value]) -> Vec<&str> {
    standings.iter().map(|standing| text(&standing["bot"])).collect()
}

fn games_of(standing: &Value) -> u64 {
    standing["wins"].as_u64().unwrap() + standing["losses"].as_u64().unwrap()
}

/// All the text in a folder of the workspace.
fn everything_in(workspace: &Workspace, folder: &str) -> String {
    let files =
        glob::glob(&format!("{}/**/*", workspace.path(folder).display())).unwrap().flatten();
    files
        .flat_map(std::fs::read)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .collect()
}
