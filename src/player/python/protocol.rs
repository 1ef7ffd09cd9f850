//! The judge's side of the JSON lines, as docs/protocol.md describes them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::inspection::{Inspection, Order};
use super::{Host, credit};
use crate::record::{EntryProblem, FailedCell, Params};
use crate::referee::Turn;
use crate::sandbox::{EXCUSED_FILE, TurnEnd};
use crate::submission::{Bundle, Layout};
use crate::text::one_line;

const VERSION: u32 = 1;
/// A list this sparse or short is cheaper to read as numbers than as bits.
const SPAN_PER_LISTED_NUMBER: u32 = 4;
const LONGEST_ALWAYS_LISTED: u32 = 200;
/// Dropping a run costs the harness about as much as this many bits of a new list.
const SPAN_PER_RUN: usize = 16;
const MOST_FAILED_CELLS: usize = 20;

pub enum Message {
    Hello,
    Ready,
    Move(i64),
    Resend,
}

/// What came in place of the message that was due.
pub enum Failure {
    Reported(Box<FaultReport>),
    Process(TurnEnd),
    Garbled(String),
    /// A well-formed message that does not answer the request.
    OutOfPlace,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    NotAnInteger,
    OutOfRange,
    NoEntry,
    Exit,
    TooComplex,
    Breakpoint,
    MissingModule,
    WrongCase,
    NewerPython,
    SourceEncoding,
    DataEncoding,
    Keyboard,
    Memory,
    Disk,
    DiskFull,
    Threads,
    OpenFiles,
    RefusedProcess,
    RefusedNetwork,
    RefusedFile,
    RefusedCall,
    #[default]
    #[serde(other)]
    Exception,
}

/// The harness's account of what went wrong. The bot could have written any of it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct FaultReport {
    pub kind: FaultKind,
    pub exception: String,
    pub summary: String,
    pub place: Option<String>,
    pub problem: EntryProblem,
    pub names: String,
    pub traceback: Option<String>,
    pub module: Option<String>,
    /// The module's right spelling, the version of Python, or the file, as the kind needs.
    pub detail: String,
    pub value: String,
    #[serde(rename = "type")]
    pub type_name: String,
}

#[derive(Deserialize)]
struct Line {
    protocol: Option<u32>,
    turn: Option<u64>,
    ready: Option<bool>,
    #[serde(rename = "move")]
    number: Option<i64>,
    resend: Option<bool>,
    fault: Option<Box<FaultReport>>,
}

#[derive(Default, Serialize)]
struct TurnRequest<'a> {
    turn: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reset: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    warm_up: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inspect: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<f64>,
    played: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    remaining: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remaining_bits: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drop: Option<Vec<[u32; 2]>>,
    time: f64,
}

fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("requests hold only strings and numbers");
    line.push(b'\n');
    line
}

/// A path as Python spells it: a byte that is not UTF-8 becomes a lone surrogate.
fn python_path(path: &Path) -> Box<RawValue> {
    let mut json = String::from('"');
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        let quoted = serde_json::json!(chunk.valid()).to_string();
        json += &quoted[1..quoted.len() - 1];
        json.extend(chunk.invalid().iter().map(|byte| format!("\\udc{byte:02x}")));
    }
    RawValue::from_string(json + "\"").expect("it is one JSON string")
}

/// Where the harness finds what is installed.
pub struct Installation<'a> {
    pub bytecode: Option<&'a Path>,
    pub hooks: &'a [(PathBuf, String)],
    pub path: &'a [PathBuf],
    pub prefix: &'a Path,
}

#[derive(Serialize)]
struct Load<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    bytecode: Option<Box<RawValue>>,
    class: Option<&'a str>,
    excused: Box<RawValue>,
    file: &'a str,
    folder: Box<RawValue>,
    hooks: Vec<(Box<RawValue>, &'a String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inspection: Option<Order>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<&'a Layout>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modules: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<&'a Params>,
    path: Vec<Box<RawValue>>,
    prefix: Box<RawValue>,
    seed: u64,
    /// The seconds allowed for loading, which a notebook's harness needs to stop a slow cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    startup: Option<f64>,
}

impl<'a> Load<'a> {
    fn without_a_bot(host: &'a Host, home: &Path) -> Load<'a> {
        let Installation { bytecode, hooks, path, prefix } = host.installation();
        Load {
            bytecode: bytecode.map(python_path),
            class: None,
            excused: python_path(&home.join(EXCUSED_FILE)),
            file: "",
            folder: python_path(home),
            hooks: hooks.iter().map(|(folder, line)| (python_path(folder), line)).collect(),
            inspection: None,
            layout: None,
            modules: None,
            params: None,
            path: path.iter().map(|folder| python_path(folder)).collect(),
            prefix: python_path(prefix),
            seed: 0,
            startup: None,
        }
    }
}

pub fn preload_order(host: &Host, home: &Path, modules: &[String], params: &Params) -> Vec<u8> {
    line(&Load { modules: Some(modules), params: Some(params), ..Load::without_a_bot(host, home) })
}

pub fn load_request(
    host: &Host,
    bundle: &Bundle,
    params: Option<&Params>,
    home: &Path,
    seed: u64,
    inspection: Option<Inspection>,
    allowance: Duration,
) -> Vec<u8> {
    let load = Load {
        class: bundle.class.as_deref(),
        file: &bundle.entry,
        inspection: inspection.map(Inspection::order),
        layout: Some(&bundle.layout).filter(|&layout| *layout != Layout::default()),
        params,
        seed,
        startup: bundle.layout.notebook.then_some(allowance.as_secs_f64()),
        ..Load::without_a_bot(host, home)
    };
    line(&std::collections::BTreeMap::from([("load", load)]))
}

/// How long the harness says that it took to bring the lists up to date. A bot could have lied.
pub fn upkeep_in(reply: &[u8]) -> Duration {
    #[derive(Deserialize)]
    struct Upkeep {
        upkeep: f64,
    }
    let seconds = serde_json::from_slice(reply).map_or(0.0, |Upkeep { upkeep }| upkeep);
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

/// Gives the failed cells that a reply to `load` lists. A bot could have written any of it.
pub fn failed_cells_in(reply: &[u8]) -> Vec<FailedCell> {
    #[derive(Deserialize)]
    struct Cells {
        failed_cells: Vec<FailedCell>,
    }
    let cells = serde_json::from_slice(reply).map_or(Vec::new(), |it: Cells| it.failed_cells);
    let tamed = cells.into_iter().take(MOST_FAILED_CELLS).map(|failed| FailedCell {
        cell: failed.cell,
        summary: one_line(&failed.summary, 300),
        missing_module: failed.missing_module.map(|module| one_line(&module, 100)),
    });
    tamed.collect()
}

/// A line to send, and how much of the turn that it starts may be free.
pub struct Request {
    pub line: Vec<u8>,
    pub credit: Duration,
}

impl From<Vec<u8>> for Request {
    fn from(line: Vec<u8>) -> Request {
        Request { line, credit: Duration::ZERO }
    }
}

/// What one harness has been told so far, so that a request need carry only the changes.
#[derive(Default)]
pub struct Conversation {
    /// Whether long lists must be copied for the bot.
    copies_lists: bool,
    /// The credit that this game's turns have been given so far.
    pub credit_used: Duration,
    turn: u64,
    moves_told: usize,
    holds_remaining: bool,
    must_reset: bool,
    is_warming_up: bool,
    new_seed: Option<u64>,
    pub begins_inspection: bool,
}

impl Conversation {
    pub fn new(copies_lists: bool) -> Conversation {
        Conversation { copies_lists, ..Conversation::default() }
    }

    pub fn start_lists_afresh(&mut self) {
        (self.moves_told, self.holds_remaining, self.must_reset) = (0, false, true);
    }

    pub fn begin_another_game(&mut self, seed: u64) {
        self.start_lists_afresh();
        (self.new_seed, self.credit_used) = (Some(seed), Duration::ZERO);
    }

    pub fn reload_request(&mut self) -> Request {
        self.turn += 1;
        let request =
            serde_json::json!({"turn": self.turn, "reload": true, "seed": self.new_seed.take()});
        line(&request).into()
    }

    pub fn warm_up_request(&mut self, turn: &Turn) -> Request {
        self.is_warming_up = true;
        let request = self.turn_request(turn);
        self.start_lists_afresh();
        request
    }

    pub fn turn_request(&mut self, turn: &Turn) -> Request {
        let board = turn.board;
        self.turn += 1;
        let mut request = TurnRequest {
            turn: self.turn,
            seed: self.new_seed.take(),
            reset: std::mem::take(&mut self.must_reset),
            warm_up: std::mem::take(&mut self.is_warming_up),
            inspect: std::mem::take(&mut self.begins_inspection),
            played: &board.moves()[self.moves_told..],
            time: turn.time_argument(),
            ..TurnRequest::default()
        };
        let (mut credit, mut listed) = (Duration::ZERO, 0);
        if turn.lists_legal_moves() {
            listed = board.legal_count();
            let most_runs = 4 + board.largest_legal() as usize / SPAN_PER_RUN;
            let runs =
                self.holds_remaining.then(|| board.runs_removed_since(self.moves_told, most_runs));
            if let Some(runs) = runs.flatten() {
                credit = credit::for_dropping(&runs, listed);
                request.drop = Some(runs.into_iter().map(|run| [run.start, run.end]).collect());
            } else if board.legal_count()
                <= LONGEST_ALWAYS_LISTED.max(board.largest_legal() / SPAN_PER_LISTED_NUMBER)
            {
                request.remaining = Some(board.legal_moves().collect());
            } else {
                let bytes = Vec::from_iter(board.legal_words().rev().flat_map(u64::to_be_bytes));
                request.remaining_bits = Some(hex::encode(bytes));
            }
            self.holds_remaining = true;
        }
        self.moves_told = board.moves().len();
        if self.copies_lists {
            credit += credit::for_copying([self.moves_told, listed as usize]);
        } else {
            credit = credit
                .min(credit::for_a_game(turn.rules.max_move).saturating_sub(self.credit_used));
        }
        let credit = if credit < credit::LEAST { Duration::ZERO } else { credit };
        request.credit = (!credit.is_zero()).then_some(credit.as_secs_f64());
        Request { line: line(&request), credit }
    }

    pub fn understand(&self, line: &[u8]) -> Result<Message, Failure> {
        let garbled = || Failure::Garbled(String::from_utf8_lossy(line).into_owned());
        match serde_json::from_slice(line).map_err(|_| garbled())? {
            Line { protocol: Some(VERSION), .. } => Ok(Message::Hello),
            // Whatever its turn: an exception between two requests is reported under the earlier.
            Line { fault: Some(report), .. } => Err(Failure::Reported(report)),
            Line { turn, .. } if turn != Some(self.turn) => Err(garbled()),
            Line { number: Some(number), .. } => Ok(Message::Move(number)),
            Line { ready: Some(true), .. } => Ok(Message::Ready),
            Line { resend: Some(true), .. } => Ok(Message::Resend),
            _ => Err(garbled()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Opening;
    use crate::rules::Rules;

    #[test]
    fn a_games_credit_runs_out_and_the_next_game_has_its_own() {
        let (rules, mut conversation) = (Rules::default(), Conversation::default());
        let credit_for_a_costly_move = |conversation: &mut Conversation| {
            conversation.start_lists_afresh();
            let moves = [999_999, 1_000_000, 500_001];
            let credits = [2, 3].map(|count| {
                let board = Opening::replay(&moves[..count], rules.max_move).unwrap();
                conversation.turn_request(&Turn::first(&board, &rules)).credit
            });
            credits[1].as_micros()
        };
        assert_eq!(credit_for_a_costly_move(&mut conversation), 499);
        conversation.credit_used = Duration::from_micros(59_999_900);
        assert_eq!(credit_for_a_costly_move(&mut conversation), 100);
        conversation.begin_another_game(1);
        assert_eq!(credit_for_a_costly_move(&mut conversation), 499);
    }

    #[test]
    fn a_forged_list_of_failed_cells_is_bounded_and_printable() {
        let cell = serde_json::json!({"cell": 1, "summary": "\u{1b}\n".repeat(500)});
        let cells = failed_cells_in(&line(&serde_json::json!({"failed_cells": vec![cell; 50]})));
        assert_eq!(cells.len(), MOST_FAILED_CELLS);
        assert_eq!(cells[0].summary, "\\u{1b}\\n".repeat(150) + "…");
        assert_eq!(failed_cells_in(br#"{"failed_cells":[{"cell":-1}]}"#), []);
    }

    #[test]
    fn a_claim_that_makes_no_sense_earns_nothing() {
        for claim in ["-1", "1e999", "1e300", "null", "\"1\""] {
            assert!(upkeep_in(format!(r#"{{"upkeep":{claim}}}"#).as_bytes()).is_zero(), "{claim}");
        }
        assert_eq!(upkeep_in(br#"{"move":5,"upkeep":0.25}"#), Duration::from_millis(250));
    }
}
