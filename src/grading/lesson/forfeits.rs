//! A forfeit in words for a student, who cannot change the judge's settings and must not see its paths.

use crate::check::TrialGame;
use crate::record::{Cause, CauseKind, Hint, Limit, Reason, Refusal, RefusalKind, Stage};
use crate::text::one_line;
use crate::verdict::{self, EMPTY_LIST, Explanation, of_forfeit};

const LONGEST_SENTENCE: usize = 400;

fn without_its_path(refusal: &Refusal) -> Refusal {
    Refusal { path: "your submission".into(), why: refusal.why.clone() }
}

pub fn of_refusal(refusal: &Refusal) -> String {
    one_line(&verdict::of_refusal(&without_its_path(refusal)).what, LONGEST_SENTENCE)
}

fn cause_of(game: &TrialGame) -> &Cause {
    game.forfeit().expect("only forfeited games are explained here")
}

/// Gives the judge's usual words, which may quote the bot.
pub fn in_full(game: &TrialGame) -> Explanation {
    let mut cause = cause_of(game).clone();
    if let CauseKind::Refused(refusal) = &mut cause.kind {
        *refusal = without_its_path(refusal);
    }
    let Explanation { what, advice } = of_forfeit("Your bot", &cause, &game.record.rules);
    let [what, advice] =
        [what, advice].map(|text| one_line(&game.record.without_paths(&text), LONGEST_SENTENCE));
    Explanation { what, advice }
}

/// Writes ", with IndexError at line 12 of bot.py".
fn error_and_place(exception: &str, place: Option<&str>) -> String {
    match place.and_then(|place| place.rsplit_once(':')) {
        Some((file, line)) => format!(", with {exception} at line {line} of {file}"),
        None => format!(", with {exception}"),
    }
}

pub fn why_it_did_not_load(game: &TrialGame) -> String {
    let what = in_full(game).what;
    let why = what.strip_prefix("Your bot ").unwrap_or(&what);
    why.strip_prefix("could not be loaded: ").map_or(format!("it {why}"), String::from)
}

/// Gives what the bot did in a game that had begun, and any detail that goes after the count of tests.
pub fn what_it_did(game: &TrialGame) -> (&'static str, String) {
    let cause = cause_of(game);
    match &cause.kind {
        CauseKind::Raised { exception, place, .. } => {
            ("crashed", error_and_place(exception, place.as_deref()))
        }
        CauseKind::OverLimit { limit: Limit::Memory } => ("ran out of memory", String::new()),
        _ => (in_general(Cause { stage: Stage::Playing, ..cause.clone() }.reason()), String::new()),
    }
}

/// This holds nothing that came from the bot.
pub fn in_general(reason: Reason) -> &'static str {
    match reason {
        Reason::IllegalMove => "made an illegal move",
        Reason::NotAnInteger => "returned something that is not an int",
        Reason::Timeout => "ran out of time",
        Reason::Crash => "crashed",
        Reason::ResourceLimit => "used too much memory, disk space or threads",
        Reason::LoadError => "did not load",
        _ => "did not reply to the judge correctly",
    }
}

/// The advice for a forfeit that no open game showed.
pub fn general_advice(reason: Reason) -> &'static str {
    match reason {
        Reason::Timeout => {
            "Make your bot quicker. Store the result for each position that it has searched, and stop searching before remainingTime runs out."
        }
        Reason::ResourceLimit => {
            "Make your bot use less memory. For example, store each position as a tuple or an int, and store it only once."
        }
        _ => {
            "No practice test showed this problem, so it happens only in some positions. Call your nextMove on many different positions, and check that it returns a legal move in each."
        }
    }
}

fn fix_the_error(place: Option<&str>) -> String {
    match place.and_then(|place| place.rsplit_once(':')) {
        Some((file, line)) => format!("Fix the error at line {line} of {file}"),
        None => {
            "Fix that error, and run your file with Python to check that the error is gone".into()
        }
    }
}

/// The judge's usual advice may name a flag, which is the teacher's to set.
pub fn advice(game: &TrialGame) -> String {
    let (cause, rules) = (cause_of(game), &game.record.rules);
    match &cause.kind {
        CauseKind::OutOfTime | CauseKind::Blocked if cause.stage == Stage::Loading => {
            "Do less work when your file is loaded. Put any code that tests your bot under `if __name__ == \"__main__\":`".into()
        }
        CauseKind::OutOfTime | CauseKind::Blocked => {
            "Look for an endless loop or a search that takes too long. remainingTime says how many seconds are left, so stop searching before it runs out".into()
        }
        CauseKind::OverLimit { limit: Limit::Memory } => {
            format!("Make your bot use less memory. The limit is {}", rules.memory)
        }
        CauseKind::OverLimit { limit: Limit::Disk } => "Make your bot write less to files".into(),
        CauseKind::OverLimit { limit: Limit::Threads } => "Start fewer threads".into(),
        CauseKind::Raised { hint: Some(hint), module, place, .. } => match hint {
            Hint::NotInstalled(_) => format!(
                "Rewrite your bot without {}. It is not installed, and the assignment does not list it. If it is a file of your own, hand it in too",
                module.as_deref().unwrap_or("that module"),
            ),
            Hint::WantsJunk(file) | Hint::WantsNeighbour(file) | Hint::WantsRival(file) => {
                format!("Your bot needs {file}. Hand in one zip that has both, as ordinary files")
            }
            Hint::ForbiddenFile => {
                "Your bot may open only the files that you hand in with it".into()
            }
            Hint::NeedsNewerPython { found, .. } => format!("Rewrite that part for Python {found}"),
            Hint::Breakpoint => "Remove the breakpoint from your code".into(),
            Hint::EmptyList => format!("{}. {EMPTY_LIST}", fix_the_error(place.as_deref())),
            _ => in_full(game).advice,
        },
        CauseKind::Raised { place, .. } => fix_the_error(place.as_deref()),
        CauseKind::Refused(Refusal { why: RefusalKind::NoEntryFile, .. }) => {
            "Hand in your bot as a file called bot.py, with a function called nextMove in it".into()
        }
        _ => in_full(game).advice,
    }
}
