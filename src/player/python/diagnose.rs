//! Turns what went wrong with a bot into the cause of its forfeit.

use super::Host;
use super::protocol::{Failure, FaultKind, FaultReport};
use crate::error::Result;
use crate::record::{CauseKind, Hint, Stage, is_huge};
use crate::referee::Fault;
use crate::rules::Rules;
use crate::submission::Bundle;
use crate::text::{one_line, shortened};

pub struct Context<'a> {
    pub host: &'a Host<'a>,
    #[cfg_attr(unix, allow(dead_code, reason = "only a browser's messages name the bot"))]
    pub name: &'a str,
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
            Failure::Process(end) => (self.process(end)?, None),
            Failure::Garbled(line) => (CauseKind::GarbledReply { line: one_line(&line, 60) }, None),
            Failure::OutOfPlace => (CauseKind::ReplyOutOfTurn, None),
        };
        let mut fault = fault_of(kind, self.stage, traceback);
        if self.stage != Stage::Playing && self.bundle.is_folder() {
            fault.cause.file = Some(one_line(&self.bundle.entry, 80));
        }
        Ok(fault)
    }

    fn reported(&self, report: &FaultReport) -> Result<CauseKind> {
        Ok(match self.limit_behind(report)? {
            Some(limit) => CauseKind::OverLimit { limit },
            None => cause_in(report, self.bundle.class.as_deref(), self.hint(report)),
        })
    }

    fn hint(&self, report: &FaultReport) -> Option<Hint> {
        let is_confined = self.is_confined();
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

pub fn fault_of(kind: CauseKind, stage: Stage, traceback: Option<String>) -> Fault {
    let returned = match &kind {
        CauseKind::HugeMove { value } | CauseKind::NotAnInteger { value, .. } => {
            Some(value.clone()).filter(|_| stage == Stage::Playing)
        }
        _ => None,
    };
    let traceback = traceback.map(|text| shortened(&text, 10_000));
    Fault { returned, traceback, ..Fault::new(kind, stage) }
}

/// `class` is the one that was picked by name, and `hint` explains the report if it is of an exception.
pub fn cause_in(report: &FaultReport, class: Option<&str>, hint: Option<Hint>) -> CauseKind {
    let (summary, value) = (one_line(&report.summary, 1000), one_line(&report.value, 100));
    match report.kind {
        FaultKind::OutOfRange if is_huge(&value) => CauseKind::HugeMove { value },
        FaultKind::NotAnInteger => {
            CauseKind::NotAnInteger { value, type_name: one_line(&report.type_name, 100) }
        }
        FaultKind::NoEntry => CauseKind::NoEntry {
            problem: report.problem,
            names: one_line(&report.names, 1000),
            class: class.map(|class| one_line(class, 100)),
        },
        FaultKind::Exit => CauseKind::CalledExit { summary },
        _ => {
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
    }
}

/// The bot could have named any version, so the hint is given only if `found` really is older.
fn newer_python(needed: &str, found: &str) -> Option<Hint> {
    let minor = |version: &str| version.strip_prefix("3.")?.split('.').next()?.parse::<u8>().ok();
    let needed = minor(needed).filter(|&needed| minor(found).is_some_and(|it| it < needed))?;
    Some(Hint::NeedsNewerPython { needed: format!("3.{needed}"), found: found.to_owned() })
}
