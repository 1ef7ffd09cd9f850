//! A contest of 300 entrants with a million stored games, on loopback.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::bench::*;
use crate::http::{bearer, send, upload};

const ENTRANTS: usize = 300;
/// Most of a game's time then goes on thinking, which keeps a core busy.
const BOT: &str =
    "def nextMove(played, remaining, time):\n    sum(range(500000))\n    return remaining[-1]\n";

struct Server {
    process: Child,
    host: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Server {
    fn start(bench: &Bench, folder: &str) -> Server {
        let words = bench.words(&format!("contest {folder} --listen 127.0.0.1:0"));
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(bench.folder.path());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Server { process, host: address["http://".len()..].trim_end_matches('/').into() }
    }

    fn get(&self, path: &str, token: &str) -> Value {
        send(&self.host, &format!("GET {path}"), &bearer(token), b"").unwrap().json()
    }

    fn games(&self) -> u64 {
        self.get("/api/contest", "")["games"].as_u64().unwrap()
    }

    fn wait_for_games(&self, games: u64) {
        let is_there =
            |_| (std::thread::sleep(Duration::from_millis(100)), self.games() >= games).1;
        assert!((0..3000).any(is_there), "the ladder has stopped");
    }

    /// Each request has a connection of its own, and they come 5 ms apart.
    fn standings_at_95th_percentile(&self) -> f64 {
        let time = |_| {
            std::thread::sleep(Duration::from_millis(5));
            seconds(|| {
                assert_eq!(send(&self.host, "GET /api/standings", "", b"").unwrap().status, 200)
            })
        };
        let mut times = Vec::from_iter((0..1000).map(time));
        times.sort_by(f64::total_cmp);
        times[950]
    }

    /// The server's own memory, without the pages of its binary, in MB.
    fn memory(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1e3
    }
}

/// Replaces the games with copies of real ones, in which every pair meets in turn.
fn write_games(bench: &Bench, real: &[Value], receipts: &[Value], count: usize) {
    let mut file =
        BufWriter::new(File::create(bench.folder.path().join("full/ladder/games.jsonl")).unwrap());
    for id in 1..=count {
        let first = id % ENTRANTS;
        let players = [first, (first + 1 + id / ENTRANTS % (ENTRANTS - 1)) % ENTRANTS];
        let (mut game, names) =
            (real[id * 7 % real.len()].clone(), players.map(|it| json!(format!("team{it}"))));
        game["winner"] = names[usize::from(game["winner"] != game["first"])].clone();
        for (seat, key) in ["first", "second"].into_iter().enumerate() {
            (game[key], game["bots"][seat]["name"]) = (names[seat].clone(), names[seat].clone());
            game["contest"]["receipts"][seat] = receipts[players[seat]].clone();
        }
        game["id"] = id.into();
        writeln!(file, "{game}").unwrap();
    }
}

pub fn crowded(bench: &Bench) {
    let settings =
        format!("[rules]\npython = {:?}\n[ladder]\ngames_per_version = 1000000", bench.python);
    for folder in ["empty", "full"] {
        bench.write(&format!("{folder}/contest.toml"), &settings);
    }
    let server = Server::start(bench, "full");
    let organiser = bench.json("contest full --organiser")["token"].take();
    let act = |action: &str| {
        let headers = bearer(organiser.as_str().unwrap()) + "Content-Type: application/json\r\n";
        let body = json!({"action": action}).to_string();
        send(&server.host, "POST /api/organiser", &headers, body.as_bytes()).unwrap().json();
    };
    // The checks then all come before the games.
    act("pause");
    let enter = |number: usize| {
        let token = bench.json(&format!("contest full --invite team{number}"))["token"].take();
        upload(&server.host, token.as_str().unwrap(), "", "bot.py", BOT.as_bytes()).unwrap().json()
            ["receipt"]
            .take()
    };
    let receipts = Vec::from_iter((0..ENTRANTS).map(enter));
    act("resume");
    server.wait_for_games(101);
    drop(server);
    let real =
        BufReader::new(File::open(bench.folder.path().join("full/ladder/games.jsonl")).unwrap());
    let real = Vec::from_iter(
        real.lines().take(101).map(|line| serde_json::from_str(&line.unwrap()).unwrap()),
    );

    let [tenth, million] = [100_000, 1_000_000].map(|count| {
        write_games(bench, &real, &receipts, count);
        let server = Server::start(bench, "full");
        server.wait_for_games(count as u64 + 40);
        server.memory()
    });
    report_memory(
        &format!("a contest of a million games; 100,000 take {tenth:.0} MB"),
        million,
        1.2 * tenth,
    );

    let latency = |folder: &str| {
        let server = Server::start(bench, folder);
        let (before, time) = (server.games(), server.standings_at_95th_percentile());
        let entrants = server.get("/api/standings", "")["standings"].as_array().unwrap().len();
        assert!(folder == "empty" || (entrants == ENTRANTS && server.games() > before));
        time
    };
    let [full, empty] = medians(5, [&|| latency("full"), &|| latency("empty")]);
    report_ratio("its standings at the 95th percentile / an empty one's", full, empty, 3.0);
    let restart = || seconds(|| drop(Server::start(bench, "full")));
    let [restart, report] = medians(3, [&restart, &|| bench.time("report full/ladder")]);
    report_ratio("its restart / report on its games", restart, report, 1.0);
}
