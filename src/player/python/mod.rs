//! A Python bot as a `Player`: one sandboxed process, spoken to through the harness.

mod bytecode;
mod credit;
mod explain;
mod host;
mod interpreter;
mod protocol;
mod stack;

use std::time::Duration;

pub use host::{Host, HostSettings};
pub use interpreter::Interpreter;

use super::source::Bundle;
use super::{Fault, Player, Reply};
use crate::error::{Error, Result};
use crate::game::Board;
use crate::rules::{self, Rules, TimeArg};
use crate::sandbox::{Outcome, Process};
use crate::seed::Seed;
use crate::text::quoted;
use explain::{Mishap, Phase};
use protocol::{Conversation, Request, Said};

/// For the interpreter to reach the harness. That is the judge's affair, on nobody's clock.
const BOOT_ALLOWANCE: Duration = Duration::from_secs(60);

pub struct PythonBot<'a> {
    host: &'a Host<'a>,
    bundle: &'a Bundle,
    name: &'a str,
    seed: u64,
    /// This game's, which may differ from the host's in its clocks.
    rules: Rules,
    process: Option<Process>,
    /// Whether the process has been through `load`, which it outlives only under --keep-alive.
    is_loaded: bool,
    conversation: Conversation,
    /// What it printed when its time ran out, and it was asked where it was.
    stack: Option<String>,
    /// In this game.
    turns: u64,
}

impl<'a> PythonBot<'a> {
    pub fn new(host: &'a Host<'a>, bundle: &'a Bundle, name: &'a str) -> PythonBot<'a> {
        PythonBot {
            host,
            bundle,
            name,
            seed: 0,
            rules: host.rules.clone(),
            process: None,
            is_loaded: false,
            conversation: Conversation::default(),
            stack: None,
            turns: 0,
        }
    }

    fn start(&mut self, seed: Seed, rules: &Rules, with_shared: bool) -> Result<()> {
        self.rules.clone_from(rules);
        (self.seed, self.turns) = (seed.value(), 0);
        if self.is_loaded {
            self.conversation.begin_another_game(self.seed);
        } else {
            self.conversation = Conversation::new(self.host.interpreter.copies_lists);
            self.process = Some(self.host.launch(self.bundle, seed, rules, with_shared)?);
        }
        Ok(())
    }

    fn process(&mut self) -> &mut Process {
        self.process.as_mut().expect("the referee prepares a player first")
    }

    fn ask(
        &mut self,
        request: &Request,
        limit: Duration,
    ) -> Result<(Result<Said, Mishap>, Duration)> {
        self.host.trace(self.name, "<-", &request.line);
        let exchange = self.process().exchange(&request.line, limit, request.credit)?;
        self.stack = exchange.stack;
        let said = match exchange.outcome {
            Outcome::Line(line) => {
                self.host.trace(self.name, "->", &line);
                self.conversation.understand(&line)
            }
            outcome => Err(Mishap::Process(outcome)),
        };
        Ok((said, exchange.charged))
    }

    fn blame(&mut self, said: Result<Said, Mishap>, phase: Phase) -> Result<Fault> {
        let mishap = said.err().unwrap_or(Mishap::OutOfPlace);
        let output = self.process().peek_output();
        let peak_memory = self.process().peak_memory();
        let (dump, files) = (self.stack.take(), &self.bundle.files);
        let stack = dump.and_then(|dump| {
            let stack = stack::traceback(&dump, self.process().home(), files);
            stack.or_else(|| (phase == Phase::Playing).then(|| stack::absent(self.turns)))
        });
        let fault = explain::Context {
            host: self.host,
            rules: &self.rules,
            bundle: self.bundle,
            phase,
            output: &output,
            peak_memory,
        }
        .fault(mishap)?;
        Ok(Fault { traceback: fault.traceback.or(stack), ..fault })
    }

    /// None of the bot's code has run yet, so a failure here is never the bot's.
    fn await_harness(&mut self) -> Result<()> {
        let kind = self.rules.clock_kind;
        self.process().reset_clock(kind, BOOT_ALLOWANCE);
        let trouble = match self.ask(&Vec::new().into(), BOOT_ALLOWANCE)?.0 {
            Ok(Said::Hello) => return Ok(()),
            Err(Mishap::Process(Outcome::Ended(status))) => format!("ended with {status}"),
            _ => "did not answer".to_owned(),
        };
        let (output, memory) = (self.process().take_output(), self.rules.memory);
        let cure = match explain::speaks_of_memory(&output) && self.host.sandbox.limits_memory() {
            true => format!("It needs more than {memory} to start: raise --memory"),
            false => "Choose another --python; `sylver-judge doctor` may say more".into(),
        };
        let interpreter = &self.host.interpreter;
        Err(Error::Judge(format!(
            "{} (Python {}) {trouble} before any bot was loaded.\n{}{cure}",
            interpreter.executable.display(),
            interpreter.version,
            quoted(&output),
        )))
    }
}

impl Player for PythonBot<'_> {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        self.host.compile_libraries_of(self.bundle)?;
        self.start(seed, rules, true)
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        let rules = self.rules.clone();
        if !self.is_loaded {
            self.await_harness()?;
            let allowance = rules::duration(rules.startup);
            self.process().reset_clock(rules.clock_kind, allowance);
            let home = self.process().home().to_owned();
            let request = protocol::load_request(self.host, self.bundle, &home, self.seed).into();
            match self.ask(&request, allowance)?.0 {
                Ok(Said::Ready) => self.is_loaded = true,
                said => return self.blame(said, Phase::Loading).map(Some),
            }
        }
        if rules.warm_up {
            let allowance = rules::duration(rules.warm_up_allowance());
            self.process().reset_clock(rules.clock_kind, allowance);
            let time = if rules.time_arg == TimeArg::Left { rules.clock } else { 0.0 };
            let request = self.conversation.warm_up_request(rules.max_move, rules.remaining, time);
            match self.ask(&request, allowance)?.0 {
                Ok(Said::Ready) => {}
                said => return self.blame(said, Phase::WarmingUp).map(Some),
            }
        }
        self.process().reset_clock(rules.clock_kind, rules::duration(rules.clock));
        Ok(None)
    }

    fn choose(&mut self, board: &Board, time_left: Duration) -> Result<Reply> {
        let Rules { clock, time_arg, remaining, .. } = self.rules;
        let mut charged = Duration::ZERO;
        let mut may_resend = true;
        self.turns += 1;
        let answer = loop {
            let left = time_left.saturating_sub(charged);
            let shown = match time_arg {
                TimeArg::Left => left,
                TimeArg::Used => rules::duration(clock).saturating_sub(left),
            };
            let request = self.conversation.turn_request(board, remaining, rules::seconds(shown));
            let (said, took) = self.ask(&request, left)?;
            charged += took;
            match said {
                Ok(Said::Move(number)) => break Ok(number),
                Ok(Said::Resend) if std::mem::take(&mut may_resend) => {
                    self.conversation.start_lists_afresh()
                }
                Err(Mishap::Process(Outcome::Backstop)) => {
                    charged = charged.max(time_left);
                    break Err(self.blame(said, Phase::Playing)?);
                }
                said => break Err(self.blame(said, Phase::Playing)?),
            }
        };
        Ok(Reply { answer, charged })
    }

    fn finish(&mut self, forfeited: bool) -> String {
        let output = self.process.as_mut().map(Process::take_output);
        if forfeited || !self.rules.keep_alive {
            self.process = None;
            self.is_loaded = false;
        }
        output.unwrap_or_default()
    }
}

/// Whether a fresh conversation takes this line for a message.
#[cfg(test)]
pub fn understands(line: &[u8]) -> bool {
    Conversation::default().understand(line).is_ok()
}
