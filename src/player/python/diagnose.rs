//! Turns what went wrong in a bot's process into the cause of its forfeit.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::sys::signal::Signal;

use super::Host;
use super::protocol::{Failure, FaultKind, FaultReport};
use crate::error::Result;
use crate::record::{Cause, CauseKind, Hint, Limit, Stage, is_huge};
use crate::referee::Fault;
use crate::rules::Rules;
use crate::sandbox::{Layer, TurnEnd};
use crate::submission::Bundle;
use crate::text::{one_line, shortened};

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

pub struct Context<'a> {
    pub host: &'a Host<'a>,
    pub rules: &'a Rules,
    pub bundle: &'a Bundle,
    pub stage: Stage,
    pub output: &'a str,
    pub peak_memory: u64,
}

impl Context<'_> {
    pub fn fault(&self, failure: Failure) -> Result<Fault> {
        let (kind, traceback) = match failure {
            Failure::Reported(report) => (self.reported(&report)?, report.traceback),
            Failure::Process(end) => (self.process(end), None),
            Failure::Garbled(line) => (CauseKind::GarbledReply { line: one_line(&line, 60) }, None),
            Failure::OutOfPlace => (CauseKind::ReplyOutOfTurn, None),
        };
        let is_playing = self.stage == Stage::Playing;
        let returned = match &kind {
            CauseKind::HugeMove { value } | CauseKind::NotAnInteger { value, .. } => {
                Some(value.clone()).filter(|_| is_playing)
            }
            _ => None,
        };
        let file =
            (!is_playing && self.bundle.is_folder()).then(|| one_line(&self.bundle.entry, 80));
        Ok(Fault {
            cause: Cause { kind, stage: self.stage, file }.into(),
            returned,
            traceback: traceback.map(|text| shortened(&text, 10_000)),
        })
    }

    fn process(&self, end: TurnEnd) -> CauseKind {
        match end {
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
        }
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

    fn reported(&self, report: &FaultReport) -> Result<CauseKind> {
        let scratch = self.host.scratch;
        if report.kind == FaultKind::DiskFull && !scratch.has_room_for(self.rules.disk) {
            return Err(judge_error!("the disk is full: {}", scratch.write_failure()));
        }
        if let Some(limit) = self.limit_behind(report).filter(|_| self.has(Layer::Rlimits)) {
            return Ok(CauseKind::OverLimit { limit });
        }
        let (summary, value) = (one_line(&report.summary, 1000), one_line(&report.value, 100));
        Ok(match report.kind {
            FaultKind::OutOfRange if is_huge(&value) => CauseKind::HugeMove { value },
            FaultKind::NotAnInteger => {
                CauseKind::NotAnInteger { value, type_name: one_line(&report.type_name, 100) }
            }
            FaultKind::NoEntry => CauseKind::NoEntry {
                problem: report.problem,
                names: one_line(&report.names, 1000),
                class: self.bundle.class.as_deref().map(|class| one_line(class, 100)),
            },
            FaultKind::Exit => CauseKind::CalledExit { summary },
            _ => {
                let hint = self.hint(report);
                let is_missing = matches!(hint, Some(Hint::NotInstalled(_)));
                let module = report.module.as_deref().filter(|_| is_missing);
                CauseKind::Raised {
                    exception: one_line(&report.exception, 100),
                    summary,
                    place: report.place.as_deref().map(|place| one_line(place, 300)),
                    hint,
                    module: module.map(|module| one_line(module, 100)),
                }
            }
        })
    }

    fn limit_behind(&self, report: &FaultReport) -> Option<Limit> {
        let may_be_memory = matches!(report.kind, FaultKind::TooComplex | FaultKind::Threads)
            || report.exception == "SystemError";
        match report.kind {
            _ if may_be_memory && self.was_short_of_memory() => Some(Limit::Memory),
            FaultKind::Memory => self.limits_memory().then_some(Limit::Memory),
            FaultKind::Disk => Some(Limit::Disk),
            FaultKind::Threads => Some(Limit::Threads),
            FaultKind::OpenFiles => Some(Limit::OpenFiles),
            _ => None,
        }
    }

    fn hint(&self, report: &FaultReport) -> Option<Hint> {
        let is_confined = self.has(Layer::Seccomp) || self.has(Layer::Landlock);
        let left_out = self.bundle.left_out(report.module.as_deref(), &report.summary);
        left_out.or(match report.kind {
            FaultKind::RefusedProcess => is_confined.then_some(Hint::ForbiddenProcess),
            FaultKind::RefusedNetwork => is_confined.then_some(Hint::ForbiddenNetwork),
            FaultKind::RefusedFile => is_confined.then_some(Hint::ForbiddenFile),
            FaultKind::RefusedCall => is_confined.then_some(Hint::ForbiddenCall),
            FaultKind::TooComplex => Some(Hint::TooComplex),
            FaultKind::Breakpoint => Some(Hint::Breakpoint),
            FaultKind::Keyboard if self.stage == Stage::Loading => Some(Hint::InputWhileLoading),
            FaultKind::Keyboard => Some(Hint::InputWhilePlaying),
            FaultKind::SourceEncoding => Some(Hint::SourceEncoding(one_line(&report.detail, 200))),
            FaultKind::DataEncoding => Some(Hint::DataEncoding),
            FaultKind::WrongCase => Some(Hint::WrongCase(one_line(&report.detail, 100))),
            FaultKind::NewerPython => newer_python(&report.detail, &self.host.interpreter.version),
            _ if self.stage == Stage::Loading
                && report.place.is_none()
                && !self.bundle.entry.ends_with(".py")
                && !self.bundle.layout.notebook =>
            {
                Some(Hint::NotPython)
            }
            _ if report.summary.contains("null bytes") => Some(Hint::NotText),
            FaultKind::MissingModule => {
                Some(Hint::NotInstalled(self.host.interpreter.command.display().to_string()))
            }
            _ => None,
        })
    }
}

/// The bot could have named any version, so the hint is given only if `found` really is older.
fn newer_python(needed: &str, found: &str) -> Option<Hint> {
    let minor = |version: &str| version.strip_prefix("3.")?.split('.').next()?.parse::<u8>().ok();
    let needed = minor(needed).filter(|&needed| minor(found).is_some_and(|it| it < needed))?;
    Some(Hint::NeedsNewerPython { needed: format!("3.{needed}"), found: found.to_owned() })
}

pub fn speaks_of_memory(output: &str) -> bool {
    let output = output.to_lowercase();
    OUT_OF_MEMORY.iter().any(|words| output.contains(words))
}
