//! A Python bot as a `Player`: one sandboxed process or worker, spoken to through the harness.

mod credit;
mod diagnose;
mod inspection;
mod protocol;
mod stack;

// Each side has a `Host`, and says what a failure of its own means.
cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod bytecode;
        mod compiler;
        mod forks;
        mod function;
        mod host;
        mod interpreter;
        mod preload;
        mod process_faults;
        mod template;

        pub use function::FunctionBot;
        pub use host::{Host, HostSettings};
        pub use interpreter::Interpreter;
        pub use preload::Preload;
    } else {
        mod browser;

        pub use browser::Host;
    }
}

use std::time::Duration;

pub use inspection::Inspection;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::{Board, Opening};
use crate::record::{FailedCell, Params, Stage};
use crate::referee::{Fault, FunctionTime, Game, Player, Reply, Turn};
use crate::rules::{self, LONGEST_CLOCK, Rules};
use crate::sandbox::{Console, Process, TurnEnd};
use crate::seed::Seed;
use crate::submission::Bundle;
use protocol::{Conversation, Failure, Message, Request};

/// How long the interpreter may take to reach the harness. This is on no bot's clock.
const BOOT_ALLOWANCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    User,
    /// It needs wider limits than a fork can have, and imports that are not done already.
    Compiler,
}

/// Whose process the host is to start.
#[derive(Clone, Copy)]
struct Bot<'a> {
    bundle: &'a Bundle,
    params: Option<&'a Params>,
    owner: Owner,
}

struct Launched {
    process: Process,
    /// The time that a template spent on the bot's imports, which counts against `--startup`.
    startup_used: Duration,
}

impl Host<'_> {
    pub fn game(&self, id: u64, seed: Seed, opening: &Opening) -> Game {
        let sandbox = self.layer_names();
        Game { id, seed, opening: opening.clone(), rules: self.rules.clone(), sandbox }
    }
}

pub struct PythonBot<'a> {
    host: &'a Host<'a>,
    bundle: &'a Bundle,
    name: &'a str,
    cancel: &'a Cancel,
    seed: Seed,
    /// The rules of this game, whose clocks may differ from the host's.
    rules: Rules,
    process: Option<Process>,
    /// The last game's. It is reaped later, so that the two bots' memory is freed at once.
    dying: Option<Process>,
    /// Whether the process has been through `load`, which it outlives only under --keep-alive.
    is_loaded: bool,
    startup_used: Duration,
    owner: Owner,
    conversation: Conversation,
    /// The stack that it printed when its time ran out.
    stack: Option<String>,
    /// Whether it has yet to answer a request.
    is_running: bool,
    turns: u64,
    failed_cells: Vec<FailedCell>,
    params: Option<&'a Params>,
    pub(super) inspection: Option<Inspection>,
    /// Whether a process that is kept alive runs the bot's file again for each game.
    pub(super) reloads: bool,
}

impl<'a> PythonBot<'a> {
    pub fn new(
        host: &'a Host<'a>,
        bundle: &'a Bundle,
        name: &'a str,
        cancel: &'a Cancel,
    ) -> PythonBot<'a> {
        PythonBot {
            host,
            bundle,
            name,
            cancel,
            seed: Seed::default(),
            rules: host.rules.clone(),
            process: None,
            dying: None,
            is_loaded: false,
            startup_used: Duration::ZERO,
            owner: Owner::User,
            conversation: Conversation::default(),
            stack: None,
            is_running: false,
            turns: 0,
            failed_cells: Vec::new(),
            params: None,
            inspection: None,
            reloads: false,
        }
    }

    pub fn with_params(self, params: &'a Params) -> PythonBot<'a> {
        PythonBot { params: Some(params).filter(|params| !params.is_empty()), ..self }
    }

    fn start(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        self.dying = None;
        self.rules.clone_from(rules);
        (self.seed, self.turns) = (seed, 0);
        if self.is_loaded {
            self.conversation.begin_another_game(seed.value());
        } else {
            self.conversation = Conversation::new(self.host.interpreter.copies_lists);
            self.failed_cells.clear();
            self.launch()?;
        }
        Ok(())
    }

    fn bot(&self) -> Bot<'a> {
        Bot { bundle: self.bundle, params: self.params, owner: self.owner }
    }

    fn launch(&mut self) -> Result<()> {
        let Launched { process, startup_used } =
            self.host.launch(self.bot(), self.seed, &self.rules, self.console(), self.cancel)?;
        (self.process, self.startup_used) = (Some(process), startup_used);
        Ok(())
    }

    fn process(&mut self) -> &mut Process {
        self.process.as_mut().expect("the referee prepares a player first")
    }

    fn console(&self) -> Option<Console> {
        self.inspection?.console()
    }

    /// A person at a debugger may take all day.
    fn allowed(&self, allowance: Duration) -> Duration {
        self.console().map_or(allowance, |_| rules::duration(LONGEST_CLOCK))
    }

    fn reset_clock(&mut self, allowance: Duration) {
        let (kind, allowance) = (self.rules.clock_kind, self.allowed(allowance));
        self.process().reset_clock(kind, allowance);
    }

    fn ask(
        &mut self,
        request: &Request,
        limit: Duration,
    ) -> Result<(Result<Message, Failure>, Duration)> {
        self.host.trace(self.name, "<-", &request.line);
        let (cancel, limit) = (self.cancel, self.allowed(limit));
        let Request { line, credit } = request;
        self.is_running = true;
        let exchange =
            self.process().exchange(line, limit, *credit, protocol::upkeep_in, cancel)?;
        self.is_running = false;
        self.stack = exchange.stack;
        self.conversation.credit_used += exchange.credit;
        let message = match exchange.end {
            TurnEnd::Line(line) => {
                self.host.trace(self.name, "->", &line);
                if !self.is_loaded && self.bundle.layout.notebook {
                    self.failed_cells = protocol::failed_cells_in(&line);
                }
                self.conversation.understand(&line)
            }
            end => Err(Failure::Process(end)),
        };
        Ok((message, exchange.charged))
    }

    fn blame(&mut self, message: Result<Message, Failure>, stage: Stage) -> Result<Fault> {
        let failure = message.err().unwrap_or(Failure::OutOfPlace);
        let output = self.process().peek_output();
        let peak_memory = self.process().peak_memory();
        let (dump, files) = (self.stack.take(), &self.bundle.files);
        let stack = dump.and_then(|dump| {
            let stack = stack::traceback("time ran out", &dump, self.process().home(), files);
            stack.or_else(|| (stage == Stage::Playing).then(|| stack::absent(self.turns)))
        });
        let (host, rules, bundle, output) = (self.host, &self.rules, self.bundle, &output);
        let context =
            diagnose::Context { host, name: self.name, rules, bundle, stage, output, peak_memory };
        let fault = context.fault(failure)?;
        Ok(Fault { traceback: fault.traceback.or(stack), ..fault })
    }

    fn ask_off_the_clock(
        &mut self,
        request: &Request,
        seconds: f64,
        stage: Stage,
    ) -> Result<Option<Fault>> {
        let allowance = rules::duration(seconds);
        self.reset_clock(allowance);
        match self.ask(request, allowance)?.0 {
            Ok(Message::Ready) => Ok(None),
            message => self.blame(message, stage).map(Some),
        }
    }

    /// None of the bot's code has run yet, so a failure here is never the bot's.
    fn await_harness(&mut self) -> Result<()> {
        self.reset_clock(BOOT_ALLOWANCE);
        match self.ask(&Vec::new().into(), BOOT_ALLOWANCE)?.0 {
            Ok(Message::Hello) => Ok(()),
            other => self.after_failure_to_start(other.err()),
        }
    }
}

impl Player for PythonBot<'_> {
    fn prepare(&mut self, seed: Seed, rules: &Rules) -> Result<()> {
        #[cfg(unix)]
        compiler::compile_libraries_of(self.bundle, self.host, self.cancel)?;
        self.start(seed, rules)
    }

    fn load(&mut self) -> Result<Option<Fault>> {
        let rules = self.rules.clone();
        if !self.is_loaded {
            self.await_harness()?;
            let allowance = rules::duration(rules.startup).saturating_sub(self.startup_used);
            self.reset_clock(allowance);
            let home = self.process().home().to_owned();
            let (host, bundle, inspection) = (self.host, self.bundle, self.inspection);
            let (seed, allowed) = (self.seed.value(), self.allowed(allowance));
            let request =
                protocol::load_request(host, bundle, self.params, &home, seed, inspection, allowed);
            match self.ask(&request.into(), allowance)?.0 {
                Ok(Message::Ready) => {
                    self.is_loaded = true;
                    #[cfg(unix)]
                    host.forks.note_load(self.bot());
                }
                message => return self.blame(message, Stage::Loading).map(Some),
            }
        } else if self.reloads {
            let request = self.conversation.reload_request();
            if let Some(fault) = self.ask_off_the_clock(&request, rules.startup, Stage::Loading)? {
                return Ok(Some(fault));
            }
        }
        if rules.warm_up {
            let empty = Board::new(rules.max_move);
            let request = self.conversation.warm_up_request(&Turn::first(&empty, &rules));
            if let Some(fault) =
                self.ask_off_the_clock(&request, rules.warm_up_allowance(), Stage::WarmingUp)?
            {
                return Ok(Some(fault));
            }
        }
        self.reset_clock(rules::duration(rules.clock));
        Ok(None)
    }

    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        let mut charged = Duration::ZERO;
        let mut may_resend = true;
        self.turns += 1;
        let answer = loop {
            let time_left = turn.time_left.saturating_sub(charged);
            let request = self.conversation.turn_request(&Turn { time_left, ..*turn });
            let (message, took) = self.ask(&request, time_left)?;
            charged += took;
            match message {
                Ok(Message::Move(number)) => break Ok(number),
                Ok(Message::Resend) if std::mem::take(&mut may_resend) => {
                    self.conversation.start_lists_afresh()
                }
                Err(Failure::Process(TurnEnd::Backstop)) => {
                    charged = charged.max(turn.time_left);
                    break Err(self.blame(message, Stage::Playing)?);
                }
                message => break Err(self.blame(message, Stage::Playing)?),
            }
        };
        Ok(Reply { answer, charged })
    }

    fn finish(&mut self, forfeited: bool) -> String {
        let output = self.take_output();
        if forfeited || !self.rules.keep_alive {
            if let Some(process) = self.process.take() {
                process.kill();
                self.dying = Some(process);
            }
            self.is_loaded = false;
        }
        output
    }

    fn take_output(&mut self) -> String {
        self.process.as_mut().map(Process::take_output).unwrap_or_default()
    }

    fn interrupt(&mut self) -> Option<String> {
        let process = self.process.as_mut().filter(|_| self.is_running)?;
        let dump = process.end_with_notice();
        stack::traceback("it was stopped", &dump, process.home(), &self.bundle.files)
    }

    fn known_paths(&self) -> Vec<String> {
        let home = self.process.iter().map(|process| process.home().to_string_lossy().into());
        home.chain(self.host.known_paths.iter().cloned()).collect()
    }

    fn failed_cells(&self) -> Vec<FailedCell> {
        // A module that lies beside the bot is not a library that could be installed.
        let is_library = |module: &String| self.bundle.left_out(Some(module), "").is_none();
        let cells = self.failed_cells.iter().cloned();
        cells
            .map(|it| FailedCell { missing_module: it.missing_module.filter(is_library), ..it })
            .collect()
    }

    fn begin_inspection(&mut self) {
        self.conversation.begins_inspection = self.inspection.is_some();
    }

    fn take_profile(&mut self) -> Option<Vec<FunctionTime>> {
        let is_profiled = matches!(self.inspection, Some(Inspection::Profile));
        let process = self.process.as_mut().filter(|_| is_profiled)?;
        process.end_with_notice();
        inspection::read_profile(process.home())
    }
}

/// The move that a fresh conversation takes this line for.
#[cfg(test)]
pub fn move_in(line: &[u8]) -> Option<i64> {
    match Conversation::default().understand(line) {
        Ok(Message::Move(number)) => Some(number),
        _ => None,
    }
}
