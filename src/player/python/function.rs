//! A function or a class that the Python package was handed, and that runs in the caller's process.
//!
//! The package gives the judge a socket as its stdin. A request is a line with the function's slot,
//! the seconds that it may take, and a request of the usual protocol. The answer is a line with the
//! seconds that it took, and a reply of that protocol. It is the user's own code, so it is believed.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use super::diagnose::{cause_in, fault_of};
use super::protocol::{Conversation, Failure, Message};
use crate::error::{Blame, Result};
use crate::game::Board;
use crate::record::{CauseKind, Stage};
use crate::referee::{Fault, Player, Reply, Turn};
use crate::rules::{self, Rules};
use crate::seed::Seed;

static SOCKET: LazyLock<Option<Mutex<BufReader<File>>>> = LazyLock::new(|| {
    let stdin = File::from(std::io::stdin().as_fd().try_clone_to_owned().ok()?);
    stdin.metadata().ok()?.file_type().is_socket().then(|| Mutex::new(BufReader::new(stdin)))
});

pub struct FunctionBot {
    slot: u8,
    seed: u64,
    rules: Rules,
    is_loaded: bool,
    conversation: Conversation,
}

impl FunctionBot {
    pub fn new(slot: u8) -> FunctionBot {
        let (rules, conversation) = Default::default();
        FunctionBot { slot, seed: 0, rules, is_loaded: false, conversation }
    }

    /// Whether the judge was started by a caller that can run functions.
    pub fn has_a_caller() -> bool {
        SOCKET.is_some()
    }

    fn ask(
        &self,
        request: &[u8],
        allowed: Duration,
        stage: Stage,
    ) -> Result<(Result<Message, Fault>, Duration)> {
        let gone = || "the Python program that called the judge has stopped answering".to_owned();
        let socket = SOCKET.as_ref().and_then(|socket| socket.lock().ok());
        let mut socket = socket.ok_or_else(|| judge_error!("{}", gone()))?;
        let heading = format!("{} {} ", self.slot, allowed.as_secs_f64());
        socket.get_mut().write_all(&[heading.as_bytes(), request].concat()).or_judge(gone)?;
        let mut line = String::new();
        socket.read_line(&mut line).or_judge(gone)?;
        let parts =
            line.split_once(' ').and_then(|(took, reply)| Some((took.parse().ok()?, reply)));
        let (took, reply) = parts.ok_or_else(|| judge_error!("{}", gone()))?;
        let took = rules::duration(took);
        let message = match self.conversation.understand(reply.as_bytes()) {
            Err(Failure::Reported(report)) if took >= allowed => {
                Err(fault_of(CauseKind::OutOfTime, stage, report.traceback))
            }
            Err(Failure::Reported(report)) => {
                Err(fault_of(cause_in(&report, None, None), stage, report.traceback))
            }
            Ok(Message::Ready) if took >= allowed => Err(Fault::new(CauseKind::OutOfTime, stage)),
            Ok(message) => Ok(message),
            Err(_) => {
                return Err(judge_error!(
                    "sylver-judge and its Python package have different versions. Install the wheel again"
                ));
            }
        };
        Ok((message, took))
    }
}

impl Player for FunctionBot {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        self.seed = seed.value();
        self.rules.clone_from(rules);
        match self.is_loaded {
            true => self.conversation.begin_another_game(self.seed),
            false => self.conversation = Conversation::default(),
        }
        Ok(())
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        let Rules { startup, clock_kind, max_move, warm_up, .. } = self.rules;
        if !self.is_loaded {
            let load = serde_json::json!({"load": {"seed": self.seed, "clock_kind": clock_kind, "max_move": max_move}});
            let request = format!("{load}\n");
            match self.ask(request.as_bytes(), rules::duration(startup), Stage::Loading)?.0 {
                Ok(_) => self.is_loaded = true,
                Err(fault) => return Ok(Some(fault)),
            }
        }
        if !warm_up {
            return Ok(None);
        }
        let empty = Board::new(max_move);
        let request = self.conversation.warm_up_request(&Turn::first(&empty, &self.rules));
        let allowed = rules::duration(self.rules.warm_up_allowance());
        Ok(self.ask(&request.line, allowed, Stage::WarmingUp)?.0.err())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        // It asks again only if it has lost its lists, and a fresh request holds them whole.
        loop {
            let request = self.conversation.turn_request(turn);
            match self.ask(&request.line, turn.time_left, Stage::Playing)? {
                (Ok(Message::Move(number)), charged) => {
                    return Ok(Reply { answer: Ok(number), charged });
                }
                (Err(fault), charged) => return Ok(Reply { answer: Err(fault), charged }),
                (Ok(_), _) => self.conversation.start_lists_afresh(),
            }
        }
    }

    fn finish(&mut self, forfeited: bool) -> String {
        self.is_loaded &= self.rules.keep_alive && !forfeited;
        String::new()
    }
}
