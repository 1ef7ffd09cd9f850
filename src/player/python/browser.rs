//! Python bots in the static playground, where Pyodide runs each in a worker.
//!
//! Where that Python can do less than the real judge's, the game has no result, as after any
//! failure of the judge. The bot is not to blame.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::diagnose::Context;
use super::protocol::{Failure, FaultKind, FaultReport, Installation};
use super::{Bot, Launched, PythonBot};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::record::{CauseKind, Limit};
use crate::rules::{HASH_SEED, Rules};
use crate::sandbox::{Console, MEMORY, Process, Scratch, TurnEnd};
use crate::seed::Seed;
use crate::submission::Shared;
use crate::text::{one_line, shortened};

const TOO_DEEP: &str = "went deeper into a recursion than a browser allows";
/// Python in a browser counts items in 32 bits, and then fails with one of these messages.
const NEEDS_64_BITS: [&str; 3] = ["index-sized integer", "C ssize_t", "to C long"];

pub struct Interpreter {
    pub version: String,
    pub command: PathBuf,
    pub copies_lists: bool,
}

pub struct Host<'a> {
    pub rules: Rules,
    pub interpreter: Interpreter,
    pub scratch: &'a Scratch,
    pub shared: Vec<Shared>,
    pub(super) known_paths: Vec<String>,
}

impl<'a> Host<'a> {
    pub fn new(scratch: &'a Scratch, rules: Rules, version: String) -> Host<'a> {
        let interpreter = Interpreter { version, command: "Pyodide".into(), copies_lists: false };
        let rules = Rules { hash_seed: Some(HASH_SEED), ..rules };
        Host { rules, interpreter, scratch, shared: Vec::new(), known_paths: Vec::new() }
    }

    pub(super) fn launch(
        &self,
        bot: Bot,
        _: Seed,
        rules: &Rules,
        _: Option<Console>,
        _: &Cancel,
    ) -> Result<Launched> {
        let process = Process::start(bot.bundle.files.folder(), rules);
        Ok(Launched { process, startup_used: Duration::ZERO })
    }

    pub(super) fn layer_names(&self) -> Vec<String> {
        vec!["browser".into()]
    }

    /// The harness finds these for itself.
    pub(super) fn installation(&self) -> Installation<'_> {
        Installation { bytecode: None, hooks: &[], path: &[], prefix: Path::new("") }
    }

    pub(super) fn trace(&self, _: &str, _: &str, _: &[u8]) {}
}

impl Context<'_> {
    /// The traceback follows the first line.
    fn difference(&self, what: &str, traceback: Option<&str>) -> Error {
        judge_error!(
            "{} {what}. That is a limit of this page, and it may not be a fault in the bot. Only the installed sylver-judge can judge this bot\n{}",
            self.name,
            shortened(traceback.unwrap_or_default(), 10_000)
        )
    }

    pub(super) fn process(&self, end: TurnEnd) -> Result<CauseKind> {
        match end {
            TurnEnd::OutOfTime | TurnEnd::Backstop => Ok(CauseKind::OutOfTime),
            TurnEnd::Exited(status) => Ok(CauseKind::EndedProcess { status }),
            TurnEnd::Line(_) => Ok(CauseKind::UnexpectedOutput),
            TurnEnd::Died(error) if error.contains("call stack") || error.contains("recursion") => {
                Err(self.difference(TOO_DEEP, None))
            }
            TurnEnd::Died(error) => {
                Err(self
                    .difference(&format!("stopped its Python ({})", one_line(&error, 200)), None))
            }
        }
    }

    pub(super) fn is_confined(&self) -> bool {
        true
    }

    pub(super) fn limit_behind(&self, report: &FaultReport) -> Result<Option<Limit>> {
        let says = |words: &str| report.summary.contains(words);
        let what = match (report.kind, &*report.exception) {
            (FaultKind::Disk, _) => return Ok(Some(Limit::Disk)),
            (FaultKind::Threads, _) => "starts a thread, which Python cannot do in a browser".into(),
            (FaultKind::Memory, _) => format!(
                "needs more memory than the {MEMORY} that it can have here. The real judge allows {}",
                self.rules.memory
            ),
            (FaultKind::MissingModule, _) => {
                let module = one_line(report.module.as_deref().unwrap_or("a module"), 100);
                return Err(judge_error!(
                    "{} imports {module}, which this page does not have. If it is a file of your own, open that file too. If it is a library, check its spelling: the real judge may have it\n{}",
 self.name,
                    shortened(report.traceback.as_deref().unwrap_or_default(), 10_000)
                ));
            }
            (_, "RecursionError") if says("Stack overflow") => TOO_DEEP.into(),
            (_, "OverflowError") if NEEDS_64_BITS.into_iter().any(says) => {
                "uses a size or an index above 2,147,483,647, the most that Python allows in a browser".into()
            }
            _ => return Ok(None),
        };
        Err(self.difference(&what, report.traceback.as_deref()))
    }
}

impl PythonBot<'_> {
    pub(super) fn after_failure_to_start(&mut self, failure: Option<Failure>) -> Result<()> {
        let cause = match failure {
            Some(Failure::Process(TurnEnd::Died(error))) => one_line(&error, 200),
            _ => "it did not answer".into(),
        };
        Err(judge_error!(
            "Python could not start in this browser ({cause}). Close some tabs, and try again"
        ))
    }
}
