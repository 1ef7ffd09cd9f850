//! What it means when a bot's process dies, passes a limit or cannot start.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::sys::signal::Signal;

use super::PythonBot;
use super::diagnose::Context;
use super::protocol::{Failure, FaultKind, FaultReport};
use crate::error::Result;
use crate::record::{CauseKind, Limit, Stage};
use crate::sandbox::{Layer, TurnEnd};
use crate::text::quoted;

/// How programs speak of running out of memory. A bot could print any of them for another reason.
const OUT_OF_MEMORY: [&str; 7] = [
    "memoryerror",
    "std::bad_alloc",
    "memory allocation",
    "cannot allocate memory",
    "out of memory",
    "failed to map segment",
    "failed to allocate",
];
/// The last words of libraries that were refused one large block, and whether they then abort:
/// those of C++, Rust, Python itself, OpenBLAS and the dynamic loader.
const REFUSED_A_BLOCK: [(&str, bool); 5] = [
    ("an instance of 'std::bad_alloc'", true),
    ("memory allocation of ", true),
    ("fatal python error", true),
    ("openblas", false),
    ("for thread-local data", false),
];

impl Context<'_> {
    pub(super) fn process(&self, end: TurnEnd) -> Result<CauseKind> {
        Ok(match end {
            // OpenBLAS retries for ever when it cannot get its buffers.
            TurnEnd::OutOfTime if self.stage == Stage::Loading && self.was_short_of_memory() => {
                CauseKind::OverLimit { limit: Limit::Memory }
            }
            TurnEnd::OutOfTime => CauseKind::OutOfTime,
            TurnEnd::Backstop => CauseKind::Blocked,
            TurnEnd::Exceeded(limit) => CauseKind::OverLimit { limit },
            TurnEnd::Ended(status) => self.died(status),
            TurnEnd::HungUp => CauseKind::ClosedPipe,
            TurnEnd::UnexpectedOutput | TurnEnd::Line(_) => CauseKind::UnexpectedOutput,
        })
    }

    fn died(&self, status: ExitStatus) -> CauseKind {
        let last_words = self.output.lines().rev().take(5).collect::<String>().to_lowercase();
        let is_a_librarys = REFUSED_A_BLOCK.iter().any(|&(words, aborts)| {
            last_words.contains(words) && aborts == (status.signal() == Some(libc::SIGABRT))
        });
        let is_believed = self.was_short_of_memory() || (is_a_librarys && self.limits_memory());
        let out_of_memory = CauseKind::OverLimit { limit: Limit::Memory };
        match status.signal().map(|number| Signal::try_from(number).map_err(|_| number)) {
            Some(Ok(Signal::SIGXFSZ)) => CauseKind::OverLimit { limit: Limit::Disk },
            _ if is_believed && speaks_of_memory(&last_words) => out_of_memory,
            Some(Ok(Signal::SIGSEGV | Signal::SIGABRT)) if self.was_short_of_memory() => {
                out_of_memory
            }
            Some(Ok(signal @ (Signal::SIGSEGV | Signal::SIGBUS | Signal::SIGABRT))) => {
                CauseKind::Aborted { signal: signal.to_string() }
            }
            Some(Ok(signal)) => CauseKind::Killed { signal: signal.to_string() },
            Some(Err(number)) => CauseKind::Killed { signal: format!("signal {number}") },
            None => CauseKind::EndedProcess { status: status.code().unwrap_or_default() },
        }
    }

    /// C code that is refused memory seldom says so.
    fn was_short_of_memory(&self) -> bool {
        let limit = self.rules.memory.0;
        self.limits_memory() && self.peak_memory + (limit / 3).min(48 << 20) > limit
    }

    fn limits_memory(&self) -> bool {
        self.host.sandbox.limits_memory()
    }

    fn has(&self, layer: Layer) -> bool {
        self.host.sandbox.layers().contains(&layer)
    }

    pub(super) fn is_confined(&self) -> bool {
        self.has(Layer::Seccomp) || self.has(Layer::Landlock)
    }

    pub(super) fn limit_behind(&self, report: &FaultReport) -> Result<Option<Limit>> {
        let scratch = self.host.scratch;
        if report.kind == FaultKind::DiskFull && !scratch.has_room_for(self.rules.disk) {
            return Err(judge_error!("the disk is full: {}", scratch.write_failure()));
        }
        let may_be_memory = matches!(report.kind, FaultKind::TooComplex | FaultKind::Threads)
            || report.exception == "SystemError";
        Ok(match report.kind {
            _ if !self.has(Layer::Rlimits) => None,
            _ if may_be_memory && self.was_short_of_memory() => Some(Limit::Memory),
            FaultKind::Memory => self.limits_memory().then_some(Limit::Memory),
            FaultKind::Disk => Some(Limit::Disk),
            FaultKind::Threads => Some(Limit::Threads),
            FaultKind::OpenFiles => Some(Limit::OpenFiles),
            _ => None,
        })
    }
}

impl PythonBot<'_> {
    /// A fork that could not lock itself in is replaced by a fresh process.
    pub(super) fn after_failure_to_start(&mut self, failure: Option<Failure>) -> Result<()> {
        if self.process().is_forked() {
            self.host.forks.give_up();
            self.launch()?;
            return self.await_harness();
        }
        let what = match failure {
            Some(Failure::Process(TurnEnd::Ended(status))) => format!("ended with {status}"),
            _ => "did not answer".to_owned(),
        };
        let (output, memory) = (self.process().take_output(), self.rules.memory);
        let advice = match speaks_of_memory(&output) && self.host.sandbox.limits_memory() {
            true => format!("It needs more than {memory} to start: raise --memory"),
            false => "Choose another --python; `sylver-judge doctor` may say more".into(),
        };
        let interpreter = &self.host.interpreter;
        Err(judge_error!(
            "{} (Python {}) {what} before any bot was loaded.\n{}{advice}",
            interpreter.command.display(),
            interpreter.version,
            quoted(&output),
        ))
    }
}

pub fn speaks_of_memory(output: &str) -> bool {
    let output = output.to_lowercase();
    OUT_OF_MEMORY.iter().any(|words| output.contains(words))
}
