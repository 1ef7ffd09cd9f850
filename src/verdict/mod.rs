//! Why a game ended, in words: what the loser did, and what to do about it.

mod command;
mod refusal;

use itertools::Itertools;

pub use command::{
    FUNCTION_PREFIX, MOST_MOVES_SPELT, check_command, move_command, replay_command,
    stored_move_command,
};
pub use refusal::of_refusal;

use crate::game::Illegal;
use crate::record::{
    Cause, CauseKind, DEEPEST_FOLDER, EntryProblem, FailedCell, Hint, Limit, MOST_NEW_FILES,
    MOST_OPEN_FILES, Reason, Record, Seat, Stage,
};
use crate::rules::Rules;
use crate::text::{grouped, one_line};

const SIGNATURE: &str = "nextMove(movesPlayed, remainingMoves, remainingTime)";
/// It follows the advice to fix a line. The judge cannot tell which list the error came from.
pub const EMPTY_LIST: &str = "If that line picks from remainingMoves or movesPlayed, allow for an empty list. Here remainingMoves was empty, as it is until the gcd of the moves is 1, and movesPlayed is empty on the first move of a game";
const FIX_THE_LINE: &str = "Fix the line that the traceback shows";
const LEAVE_DESCRIPTORS: &str = "Return the move from nextMove, and do not write to or close a file descriptor that the bot did not open";

/// What happened and what to do about it, as two sentences without the last full stop.
pub struct Explanation {
    pub what: String,
    pub advice: String,
}

impl std::fmt::Display for Explanation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut parts = [&self.what, &self.advice].into_iter().filter(|part| !part.is_empty());
        f.write_str(&parts.join(". "))
    }
}

fn explanation(what: impl Into<String>, advice: impl Into<String>) -> Explanation {
    Explanation { what: what.into(), advice: advice.into() }
}

/// Gives the sentence that a record stores as its `detail`.
pub fn sentence(record: &Record) -> String {
    Seat::BOTH.into_iter().filter_map(|seat| of_loss(record, seat)).join(". ")
}

/// Explains why the bot in `seat` lost. Gives `None` for the winner.
pub fn of_loss(record: &Record, seat: Seat) -> Option<Explanation> {
    let name = record.names()[seat];
    match (record.cause(seat), record.reason) {
        (Some(cause), _) => Some(of_forfeit(name, cause, &record.rules_of(seat))),
        _ if record.was_won_by(seat) => None,
        (None, Reason::NamedOne) => Some(explanation(
            format!("{name} named 1 with other moves left"),
            "Name any other legal number to play on",
        )),
        (None, _) => Some(explanation(format!("{name} was left with only 1"), "")),
    }
}

pub fn of_forfeit(name: &str, cause: &Cause, rules: &Rules) -> Explanation {
    let Explanation { what, advice } = predicate(cause, rules);
    let file = cause.file.as_deref().unwrap_or("it");
    let what = match (&cause.kind, cause.stage) {
        (CauseKind::OverLimit { .. } | CauseKind::Unrecorded { .. }, _) | (_, Stage::Playing) => {
            format!("{name} {what}")
        }
        (CauseKind::Refused(_), _) => format!("{name} could not be loaded: {what}"),
        (_, Stage::Loading) => format!("{name} could not be loaded: {file} {what}"),
        (_, Stage::WarmingUp) => {
            format!("{name} could not be loaded: when called with no moves played, {file} {what}")
        }
    };
    Explanation { what, advice }
}

/// Says which cells of a notebook were skipped, without the last full stop. It quotes the bot.
pub fn of_failed_cells(cells: &[FailedCell]) -> Option<String> {
    const MOST_QUOTED: usize = 3;
    let numbers = cells.iter().map(|failed| failed.cell).join(", ");
    let (which, errors) = match cells {
        [] => return None,
        [only] => (format!("Cell {numbers} of the notebook"), one_line(&only.summary, 300)),
        _ => {
            let quote =
                |it: &FailedCell| format!("cell {}: {}", it.cell, one_line(&it.summary, 300));
            let errors = cells.iter().take(MOST_QUOTED).map(quote).join("; ");
            (format!("Cells {numbers} of the notebook"), errors)
        }
    };
    let was = if cells.len() == 1 { "was" } else { "were" };
    Some(format!(
        "{which} failed and {was} skipped, which matters only if the bot needs that code ({errors})"
    ))
}

/// Gives an explanation whose first sentence still lacks its subject.
fn predicate(cause: &Cause, rules: &Rules) -> Explanation {
    use CauseKind::*;
    match &cause.kind {
        IllegalMove { why: why @ Illegal::Sum(_) } => explanation(
            format!("played {why}"),
            "Return a number that is not a sum of earlier moves. Once the gcd of the moves is 1, remainingMoves lists the legal numbers",
        ),
        IllegalMove { why } => explanation(
            format!("played {why}"),
            "Return a number from 2 up to the cap, which is the largest move allowed",
        ),
        HugeMove { value } => explanation(
            format!(
                "played {value}, which is not between 1 and the cap of {}",
                grouped(rules.max_move)
            ),
            "Return a number in that range",
        ),
        NotAnInteger { value, type_name } => explanation(
            format!("returned {value} of type {type_name}, which is not an int"),
            advice_for_type(type_name),
        ),
        OutOfTime | Blocked => out_of_time(cause, rules),
        OverLimit { limit } => over_limit(*limit, rules),
        Raised { summary, hint, .. } => explanation(
            format!("raised {}", summary.trim_end_matches('.')),
            hint.as_ref().map_or(FIX_THE_LINE.into(), advice_for_hint),
        ),
        CalledExit { summary } => {
            explanation(format!("called exit() ({summary})"), "Return a move instead of exiting")
        }
        EndedProcess { status } => explanation(
            format!("ended its own process (exit status: {status})"),
            "Return a move instead of exiting",
        ),
        Aborted { signal } => explanation(
            format!("crashed with {signal}"),
            "Look for a very deep recursion, or a fault in compiled code or ctypes",
        ),
        Killed { signal } => explanation(
            format!("was killed ({signal}), and not by the judge"),
            "Look for a signal or an alarm that the bot sends itself",
        ),
        NoEntry { problem, names, class } => {
            no_entry(*problem, names, class.as_deref().unwrap_or_default())
        }
        Refused(refusal) => of_refusal(refusal),
        GarbledReply { line } => {
            explanation(format!("wrote \"{line}\" to the judge's pipe"), LEAVE_DESCRIPTORS)
        }
        ReplyOutOfTurn => explanation("sent the judge a message out of turn", LEAVE_DESCRIPTORS),
        UnexpectedOutput => {
            explanation("wrote more than a move to the judge's pipe", LEAVE_DESCRIPTORS)
        }
        ClosedPipe => explanation("closed its pipe to the judge", LEAVE_DESCRIPTORS),
        Unrecorded { reason, returned } => {
            explanation(reason_alone(*reason, returned.as_deref().unwrap_or("something")), "")
        }
    }
}

fn reason_alone(reason: Reason, returned: &str) -> String {
    match reason {
        Reason::IllegalMove => format!("played {returned}, which was not legal"),
        Reason::NotAnInteger => format!("returned {returned}, which is not an int"),
        Reason::Timeout => "ran out of time".into(),
        Reason::Crash => "crashed".into(),
        Reason::ResourceLimit => "went past a limit of the sandbox".into(),
        Reason::LoadError => "could not be loaded".into(),
        _ => "did not reply to the judge correctly".into(),
    }
}

fn advice_for_type(type_name: &str) -> &'static str {
    match type_name {
        "NoneType" => "Make every path through nextMove return a move",
        "bool" => "Return the move itself, not True or False",
        "float" => "Wrap it in int(...), or divide with // rather than /",
        "list" | "tuple" | "set" | "LongList" => "Return one number from it",
        "coroutine" | "generator" => "Make nextMove a plain function, without async or yield",
        _ => "Wrap it in int(...)",
    }
}

fn out_of_time(cause: &Cause, rules: &Rules) -> Explanation {
    match cause.stage {
        Stage::Loading => explanation(
            format!(
                "took more than the {} s allowed for importing its file and creating the bot",
                rules.startup
            ),
            "Do less work at start-up, or raise --startup",
        ),
        Stage::WarmingUp => explanation(
            format!("ran out of time: {} s are allowed for that call", rules.warm_up_allowance()),
            "Spend less time on the first move, or raise --startup",
        ),
        Stage::Playing if cause.kind == CauseKind::Blocked => explanation(
            format!(
                "ran out of time: it slept or blocked for many times its {} s clock",
                rules.clock
            ),
            "Do not sleep or wait in nextMove",
        ),
        Stage::Playing => explanation(
            format!("ran out of time: it has {} s for the whole game", rules.clock),
            "Look for an endless loop or a slow step on long lists, and stop searching before remainingTime runs out",
        ),
    }
}

fn over_limit(limit: Limit, rules: &Rules) -> Explanation {
    match limit {
        Limit::Memory => explanation(
            format!("ran out of memory: the limit is {}", rules.memory),
            "Use less memory, or raise --memory",
        ),
        Limit::Disk => explanation(
            format!(
                "ran out of disk: the limit is {}, including deleted files that are still open",
                rules.disk
            ),
            "Write less data, or raise --disk",
        ),
        Limit::FileCount => explanation(
            format!(
                "made too many files on disk: the limit is {}, at most {DEEPEST_FOLDER} folders deep, and --disk does not change that",
                grouped(MOST_NEW_FILES)
            ),
            "Create fewer files and folders",
        ),
        Limit::OpenFiles => explanation(
            format!("had too many files open: the limit is {MOST_OPEN_FILES}"),
            "Close each file after use",
        ),
        Limit::Threads => explanation(
            format!(
                "started too many threads: the limit is {}, and each takes 8M of --memory",
                rules.max_threads
            ),
            "Start fewer threads, or raise --max-threads",
        ),
    }
}

fn advice_for_hint(hint: &Hint) -> String {
    match hint {
        Hint::WantsRival(file) => format!(
            "{file} is its rival, and a bot cannot read its rival's files. Move the code that both need into a separate module"
        ),
        Hint::WantsJunk(file) => format!(
            "{file} was left out, because the judge does not copy hidden files, virtual environments or links that lead outside the bot's folder. Make it an ordinary file in the folder, or pass it with --share"
        ),
        Hint::WantsNeighbour(file) => format!(
            "{file} is in the same folder, but was left out because the judge copies only the file that you pass. Put both in a folder and pass the folder as the bot, or pass {file} with --share"
        ),
        Hint::NotInstalled(python) => format!(
            "Install that module for {python} (not as an editable install), or choose another --python. If it is in a venv, activate that first. If it is your own module, put it in the bot's folder or pass it with --share"
        ),
        Hint::ForbiddenProcess => "The sandbox forbids starting processes, so multiprocessing and subprocess do not work. Use threading or ThreadPoolExecutor".into(),
        Hint::ForbiddenNetwork => "The sandbox forbids the network and all sockets. Put what the bot needs in its folder".into(),
        Hint::ForbiddenFile => "The sandbox forbids files outside the bot's own folder, and links within it. Put what the bot needs in its folder, or pass it with --share".into(),
        Hint::ForbiddenCall => "The sandbox forbids this call. A bot may not reach other processes, use sockets or shared memory, set priorities or reserve disk space. Remove the call, or for mmap pass mmap.MAP_PRIVATE".into(),
        Hint::TooComplex => "Its source nests too deeply for Python to compile: split the longest expression".into(),
        Hint::Breakpoint => "It stopped at a breakpoint, but nobody can type here. Remove the breakpoint, or use `sylver-judge move --debug`".into(),
        Hint::NotPython => "It is not a .py file, a notebook or a zip. Save the code as one of those".into(),
        Hint::NotText => "It is not Python text: save it as UTF-8".into(),
        Hint::InputWhileLoading => "It asks for keyboard input when it is loaded, and nobody can type here. Move the code that reads input under `if __name__ == \"__main__\":`".into(),
        Hint::InputWhilePlaying => "It asks for keyboard input during a game, and nobody can type here. Remove input() and sys.stdin from nextMove, and choose the move from its arguments".into(),
        Hint::SourceEncoding(file) => format!(
            "{file} is not saved as UTF-8, which is the encoding that Python expects. Save it again in your editor, and choose UTF-8 as the encoding"
        ),
        Hint::DataEncoding => "It reads data that is not UTF-8 text. Here open() expects UTF-8, though on Windows it may not. Save the data file as UTF-8, or pass its encoding, as in open(name, encoding=\"cp1252\")".into(),
        Hint::NeedsNewerPython { needed, found } => format!(
            "This code needs Python {needed} or later, but it was run with Python {found}. Rewrite that part for Python {found}, or choose a newer Python with --python"
        ),
        Hint::EmptyList => format!("{FIX_THE_LINE}. {EMPTY_LIST}"),
        Hint::WrongCase(module) => format!(
            "The module is called {module}, and capital letters matter here. Spell it exactly that way in the import"
        ),
    }
}

fn nearest_to_next_move(names: &str) -> Option<&str> {
    let distance = |name: &str| {
        let plain = name.to_lowercase().replace('_', "");
        if plain.contains("nextmove") { 0 } else { strsim::osa_distance(&plain, "nextmove") }
    };
    names
        .split(", ")
        .filter(|name| distance(name) <= 2)
        .min_by_key(|name| (distance(name), name.len()))
}

fn no_entry(problem: EntryProblem, names: &str, class: &str) -> Explanation {
    match problem {
        EntryProblem::NoNextMove => explanation(
            "defines no nextMove",
            match nearest_to_next_move(names) {
                Some(name) => {
                    format!("It has {name}: did you mean nextMove? Rename it to exactly that")
                }
                None => {
                    format!("Add {SIGNATURE} as a function, or as a method of a class in this file")
                }
            },
        ),
        EntryProblem::WrongArguments => explanation(
            "has a nextMove that cannot be called with two or three arguments",
            format!("Declare it as {SIGNATURE}, with self first in a class"),
        ),
        EntryProblem::MissingSelf => {
            explanation("has a nextMove method without self", format!("Put self before {names}"))
        }
        EntryProblem::StraySelf => explanation(
            "has self in a nextMove that is not inside a class",
            "Remove self, or indent the def so that it is inside the class",
        ),
        EntryProblem::NoSuchClass => explanation(
            format!("defines no class {class} with a nextMove method"),
            match names {
                "none" => {
                    format!("Leave :{class} out, since no class in that file has a nextMove method")
                }
                _ => format!("Pick one of the classes that have one: {names}"),
            },
        ),
        EntryProblem::SeveralClasses => explanation(
            format!("has several classes with a nextMove method: {names}"),
            "Rename one of them to myBot, or pick one with FILE.py:ClassName",
        ),
        EntryProblem::ClassNeedsArguments => explanation(
            format!("needs arguments to build class {names}"),
            "Give each parameter of __init__ a default value",
        ),
    }
}

/// Gives what this machine lacks, if that is why a bot failed.
pub fn unmet_need(cause: &Cause) -> Option<String> {
    let CauseKind::Raised { hint: Some(hint), module, summary, .. } = &cause.kind else {
        return None;
    };
    match hint {
        Hint::NotInstalled(_) => {
            Some(module.as_ref().map_or(summary.clone(), |module| format!("the module {module}")))
        }
        Hint::NeedsNewerPython { needed, .. } => Some(format!("Python {needed} or later")),
        _ => None,
    }
}
