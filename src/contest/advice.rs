//! Why a bot forfeited, in words for an entrant, who can pass no flag and install nothing.

use crate::record::{CauseKind, Hint, Limit, Record, RefusalKind, Seat, Stage};
use crate::verdict::{Explanation, of_forfeit};

/// Gives whole sentences, or nothing if that seat did not forfeit. They hold the bot's own text.
pub fn explain(record: &Record, seat: Seat) -> Option<String> {
    let cause = record.cause(seat)?;
    let Explanation { what, advice } = of_forfeit("Your bot", cause, &record.rules);
    let advice = match &cause.kind {
        CauseKind::Refused(refusal) => match refusal.why {
            RefusalKind::SeveralEntryFiles(_) => "Upload only one bot, or call its file bot.py",
            RefusalKind::NoEntryFile | RefusalKind::Damaged(_) => &advice,
            RefusalKind::Encrypted | RefusalKind::UnknownPacking(_) => {
                "Upload a .py file, a notebook, or an ordinary zip without a password"
            }
            _ => "Upload one zip that contains only what the bot needs",
        },
        CauseKind::Raised { hint: Some(hint), .. } => match hint {
            Hint::NotInstalled(_) => {
                "Use only the libraries that the rules list. If the module is your own, upload a zip that contains both files"
            }
            Hint::NeedsNewerPython { .. } => {
                "Rewrite that part for the version of Python that the rules give"
            }
            Hint::ForbiddenFile | Hint::WantsJunk(_) | Hint::WantsNeighbour(_) => {
                "A bot can use only its own files. Upload a zip that contains them all. Hidden files are left out"
            }
            Hint::Breakpoint => "Remove the breakpoint",
            _ => &advice,
        },
        CauseKind::OutOfTime | CauseKind::Blocked if cause.stage != Stage::Playing => {
            "Do less work before the first move"
        }
        CauseKind::OverLimit { limit: Limit::Memory | Limit::Disk | Limit::Threads } => {
            "Change your bot so that it stays within that limit"
        }
        _ => &advice,
    };
    Some(record.without_paths(&format!("{}.", Explanation { what, advice: advice.into() })))
}
