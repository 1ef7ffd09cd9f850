//! Turns what went wrong in a bot's process into a verdict that tells its author what to do.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::sys::signal::Signal;

use super::Host;
use super::protocol::Report;
use crate::error::{Error, Result};
use crate::player::source::Bundle;
use crate::player::{Fault, Reason, is_huge};
use crate::rules::Rules;
use crate::sandbox::{Layer, Limit, Outcome};
use crate::text::{grouped, one_line, shortened};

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
const LEAVE_DESCRIPTORS: &str =
    "Return the move from nextMove, and leave alone any descriptor that the bot did not open";

pub enum Mishap {
    Reported(Box<Report>),
    Process(Outcome),
    Garbled(String),
    /// A well-formed message that does not answer the request.
    OutOfPlace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Loading,
    WarmingUp,
    Playing,
}

pub struct Context<'a> {
    pub host: &'a Host<'a>,
    pub rules: &'a Rules,
    pub bundle: &'a Bundle,
    pub phase: Phase,
    /// What the bot has printed.
    pub output: &'a str,
    pub peak_memory: u64,
}

impl Context<'_> {
    pub fn fault(&self, mishap: Mishap) -> Result<Fault> {
        let mut fault = match mishap {
            Mishap::Reported(report) => self.reported(*report)?,
            Mishap::Process(outcome) => self.process(outcome),
            Mishap::Garbled(line) => {
                protocol_error(&format!("wrote \"{}\" to the judge's pipe", one_line(&line, 60)))
            }
            Mishap::OutOfPlace => protocol_error("sent the judge a message out of turn"),
        };
        if self.phase != Phase::Playing && fault.reason != Reason::ResourceLimit {
            fault.reason = Reason::LoadError;
            let when =
                if self.phase == Phase::WarmingUp { "shown the empty position, " } else { "" };
            let entry = one_line(&self.bundle.entry, 80);
            let subject = if self.bundle.is_folder() { &entry } else { "it" };
            fault.detail = format!("could not be loaded: {when}{subject} {}", fault.detail);
            fault.returned = None;
        }
        Ok(fault)
    }

    fn process(&self, outcome: Outcome) -> Fault {
        let rules = self.rules;
        match outcome {
            // OpenBLAS retries for ever when it cannot get its buffers.
            Outcome::OutOfTime if self.phase == Phase::Loading && self.was_short_of_memory() => {
                self.over(Limit::Memory)
            }
            Outcome::OutOfTime | Outcome::Backstop if self.phase == Phase::Loading => Fault::new(
                Reason::Timeout,
                format!(
                    "took more than the {} s allowed for import and construction. Do less at start-up, or raise --startup",
                    rules.startup
                ),
            ),
            Outcome::OutOfTime | Outcome::Backstop if self.phase == Phase::WarmingUp => Fault::new(
                Reason::Timeout,
                format!(
                    "ran out of time: {} s are allowed for that. Think less about the first move, or raise --startup",
                    rules.warm_up_allowance()
                ),
            ),
            Outcome::OutOfTime => Fault::out_of_time(rules.clock),
            Outcome::Backstop => Fault::new(
                Reason::Timeout,
                format!(
                    "ran out of time: it slept or blocked for many times its {} s clock. Do not wait in nextMove",
                    rules.clock
                ),
            ),
            Outcome::Exceeded(limit) => self.over(limit),
            Outcome::Ended(status) => self.died(status),
            Outcome::HungUp => protocol_error("closed its pipe to the judge"),
            Outcome::Babbled | Outcome::Line(_) => {
                protocol_error("wrote more than a move to the judge's pipe")
            }
        }
    }

    fn over(&self, limit: Limit) -> Fault {
        Fault::new(Reason::ResourceLimit, limit.explain(self.rules))
    }

    fn died(&self, status: ExitStatus) -> Fault {
        let last_words = self.output.lines().rev().take(5).collect::<String>().to_lowercase();
        let is_a_librarys = REFUSED_A_BLOCK.iter().any(|&(words, aborts)| {
            last_words.contains(words) && aborts == (status.signal() == Some(libc::SIGABRT))
        });
        let is_believed = self.was_short_of_memory() || (is_a_librarys && self.limits_memory());
        let detail = match status.signal().map(Signal::try_from) {
            Some(Ok(Signal::SIGXFSZ)) => return self.over(Limit::Disk),
            _ if is_believed && speaks_of_memory(&last_words) => return self.over(Limit::Memory),
            Some(Ok(Signal::SIGSEGV | Signal::SIGABRT)) if self.was_short_of_memory() => {
                return self.over(Limit::Memory);
            }
            Some(Ok(signal @ (Signal::SIGSEGV | Signal::SIGBUS | Signal::SIGABRT))) => {
                format!(
                    "died of {signal}. Look for a very deep recursion, or a fault in compiled code or ctypes"
                )
            }
            Some(_) => format!(
                "was killed ({status}), and not by the judge. Look for a signal or an alarm that the bot sends itself"
            ),
            None => format!("ended its own process ({status}). Return a move instead of exiting"),
        };
        Fault::new(Reason::Crash, detail)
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

    fn reported(&self, report: Report) -> Result<Fault> {
        let summary = one_line(&report.summary, 1000);
        if report.kind == "disk_full" && !self.host.scratch.has_room_for(self.rules.disk) {
            return Err(Error::Judge(format!(
                "the disk is full: {}",
                self.host.scratch.write_failure()
            )));
        }
        let value = one_line(&report.value, 100);
        let limit = match report.kind.as_str() {
            "memory" => self.limits_memory().then_some(Limit::Memory),
            "too_complex" => self.was_short_of_memory().then_some(Limit::Memory),
            "disk" => Some(Limit::Disk),
            "threads" if self.was_short_of_memory() => Some(Limit::Memory),
            "threads" => Some(Limit::Threads),
            "open_files" => Some(Limit::OpenFiles),
            _ if summary.starts_with("SystemError") && self.was_short_of_memory() => {
                Some(Limit::Memory)
            }
            _ => None,
        };
        let fault = match (report.kind.as_str(), limit) {
            (_, Some(limit)) if self.has(Layer::Rlimits) => self.over(limit),
            ("out_of_range", _) if is_huge(&value) => {
                let cap = grouped(self.rules.max_move);
                let detail = format!(
                    "played {value}, which is not between 1 and the cap of {cap}. Name a number in that range"
                );
                Fault { returned: Some(value), ..Fault::new(Reason::IllegalMove, detail) }
            }
            ("not_an_integer", _) => not_an_integer(value, &one_line(&report.type_name, 100)),
            ("no_entry", _) => Fault::new(Reason::Crash, summary),
            ("exit", _) => Fault::new(
                Reason::Crash,
                format!("called exit() ({summary}). Return a move instead of exiting"),
            ),
            _ => Fault::new(
                Reason::Crash,
                format!("raised {}. {}", summary.trim_end_matches('.'), self.cure(&report)),
            ),
        };
        Ok(Fault { traceback: report.traceback.map(|text| shortened(&text, 10_000)), ..fault })
    }

    fn cure(&self, report: &Report) -> String {
        if let Some(cure) = self.bundle.left_out(report.module.as_deref(), &report.summary) {
            return cure;
        }
        let forbidden = match report.kind.as_str() {
            "refused_process" => {
                "starting processes, and so multiprocessing and subprocess. Use threading or ThreadPoolExecutor"
            }
            "refused_network" => {
                "the network and all sockets. Put what the bot needs in its folder"
            }
            "refused_file" => {
                "files outside the bot's own folder, and links within it. Put what the bot needs in its folder, or pass it with --share"
            }
            "too_complex" => {
                return "Its source nests too deeply for Python to compile: split the longest expression".into();
            }
            "refused_call" => {
                "this call, as it does all that reach other processes, sockets or shared memory, set priorities or reserve disk. Do without it, or for mmap pass mmap.MAP_PRIVATE"
            }
            _ if self.phase == Phase::Loading && !self.bundle.entry.ends_with(".py") => {
                return "It is no .py file: unzip it, or export it as Python".into();
            }
            _ if report.summary.contains("null bytes") => {
                return "It is not Python text: save it as UTF-8".into();
            }
            _ if report.summary.starts_with("ModuleNotFoundError") => {
                let python = self.host.interpreter.executable.display();
                return format!(
                    "Install it (not as editable) for {python}, choose another --python, or put it in the bot's folder"
                );
            }
            _ => "",
        };
        if !forbidden.is_empty() && (self.has(Layer::Seccomp) || self.has(Layer::Landlock)) {
            return format!("The sandbox forbids {forbidden}");
        }
        "Fix the line that the traceback shows".into()
    }
}

pub fn speaks_of_memory(output: &str) -> bool {
    let output = output.to_lowercase();
    OUT_OF_MEMORY.iter().any(|words| output.contains(words))
}

fn protocol_error(deed: &str) -> Fault {
    Fault::new(Reason::ProtocolError, format!("{deed}. {LEAVE_DESCRIPTORS}"))
}

fn not_an_integer(value: String, type_name: &str) -> Fault {
    let cure = match type_name {
        "NoneType" => "Make every path through nextMove return a move",
        "bool" => "Return the move itself, not the result of a test",
        "float" => "Wrap it in int(...), or divide with // rather than /",
        "list" | "tuple" | "set" | "LongList" => "Return one number from it",
        "coroutine" | "generator" => "Make nextMove a plain function, without async or yield",
        _ => "Wrap it in int(...)",
    };
    let detail = format!("returned {value} of type {type_name}, which is not an int. {cure}");
    Fault { returned: Some(value), ..Fault::new(Reason::NotAnInteger, detail) }
}
