//! The judge's side of the JSON lines, as docs/protocol.md describes them.

use std::fmt::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Interpreter;
use super::explain::Mishap;
use crate::game::Board;
use crate::player::source::Bundle;
use crate::rules::Remaining;

const VERSION: u32 = 1;
/// A list this sparse or short is cheaper to read as numbers than as bits.
const SPAN_PER_LISTED_NUMBER: u32 = 4;
const LONGEST_ALWAYS_LISTED: u32 = 200;
/// Dropping a run costs the harness about as much as this many bits of a new list.
const SPAN_PER_RUN: usize = 16;

pub enum Said {
    Hello,
    Ready,
    Move(i64),
    Resend,
}

/// The harness's account of what went wrong. The bot could have written any of it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Report {
    pub kind: String,
    pub summary: String,
    pub traceback: Option<String>,
    pub module: Option<String>,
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
    fault: Option<Box<Report>>,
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

pub fn load_request(interpreter: &Interpreter, bundle: &Bundle, home: &Path, seed: u64) -> Vec<u8> {
    line(&serde_json::json!({"load": {
        "folder": home.to_string_lossy(),
        "file": bundle.entry,
        "class": bundle.class,
        "seed": seed,
        "path": interpreter.path,
        "prefix": interpreter.prefix,
        "hooks": interpreter.hooks,
    }}))
}

/// What one harness has been told so far, so that a request need carry only the changes.
#[derive(Default)]
pub struct Conversation {
    turn: u64,
    moves_told: usize,
    holds_remaining: bool,
    must_reset: bool,
    is_warming_up: bool,
    new_seed: Option<u64>,
}

impl Conversation {
    pub fn start_lists_afresh(&mut self) {
        (self.moves_told, self.holds_remaining, self.must_reset) = (0, false, true);
    }

    pub fn begin_another_game(&mut self, seed: u64) {
        self.start_lists_afresh();
        self.new_seed = Some(seed);
    }

    pub fn warm_up_request(&mut self, cap: u32, remaining: Remaining, time: f64) -> Vec<u8> {
        self.is_warming_up = true;
        let request = self.turn_request(&Board::new(cap), remaining, time);
        self.start_lists_afresh();
        request
    }

    pub fn turn_request(&mut self, board: &Board, remaining: Remaining, time: f64) -> Vec<u8> {
        self.turn += 1;
        let mut request = TurnRequest {
            turn: self.turn,
            seed: self.new_seed.take(),
            reset: std::mem::take(&mut self.must_reset),
            warm_up: std::mem::take(&mut self.is_warming_up),
            played: &board.moves()[self.moves_told..],
            time,
            ..TurnRequest::default()
        };
        if board.is_finite() || remaining == Remaining::Always {
            let most_runs = 4 + board.largest_legal() as usize / SPAN_PER_RUN;
            let runs =
                self.holds_remaining.then(|| board.runs_removed_since(self.moves_told, most_runs));
            if let Some(runs) = runs.flatten() {
                request.drop = Some(runs.into_iter().map(|run| [run.start, run.end]).collect());
            } else if board.legal_count()
                <= LONGEST_ALWAYS_LISTED.max(board.largest_legal() / SPAN_PER_LISTED_NUMBER)
            {
                request.remaining = Some(board.legal_moves().collect());
            } else {
                request.remaining_bits =
                    Some(board.legal_words().rev().fold(String::new(), |mut digits, word| {
                        let _ = write!(digits, "{word:016x}");
                        digits
                    }));
            }
            self.holds_remaining = true;
        }
        self.moves_told = board.moves().len();
        line(&request)
    }

    pub fn understand(&self, line: &[u8]) -> Result<Said, Mishap> {
        let garbled = || Mishap::Garbled(String::from_utf8_lossy(line).into_owned());
        match serde_json::from_slice(line).map_err(|_| garbled())? {
            Line { protocol: Some(VERSION), .. } => Ok(Said::Hello),
            // Whatever its turn: an exception between two requests is reported under the earlier.
            Line { fault: Some(report), .. } => Err(Mishap::Reported(report)),
            Line { turn, .. } if turn != Some(self.turn) => Err(garbled()),
            Line { number: Some(number), .. } => Ok(Said::Move(number)),
            Line { ready: Some(true), .. } => Ok(Said::Ready),
            Line { resend: Some(true), .. } => Ok(Said::Resend),
            _ => Err(garbled()),
        }
    }
}
