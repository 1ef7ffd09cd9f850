//! Why a submission's files were refused, in words.

use super::{Explanation, explanation};
use crate::record::{Refusal, RefusalKind};
use crate::rules::Bytes;
use crate::text::{grouped, one_line};

const ONE_ZIP: &str = "Put the bot in one zip";
const BY_HAND: &str =
    "Unpack it, and pass the folder instead. If you are grading a class, add --student";

pub fn of_refusal(Refusal { path, why }: &Refusal) -> Explanation {
    let excess = |excess: String| {
        explanation(
            format!("{path} {excess}"),
            "Remove what the bot does not need, such as old logs. For a folder, you can instead list those files in its .gitignore, or pass only the bot's own file",
        )
    };
    match why {
        RefusalKind::Unreadable(error) => explanation(
            format!("cannot read {path}: {error}"),
            "Check that it exists, and that you have permission to read it",
        ),
        RefusalKind::NeitherFileNorFolder => explanation(
            format!("{path} is neither a file nor a folder"),
            "Save the bot as a .py file",
        ),
        RefusalKind::TooLarge(limit) => {
            excess(format!("is larger than the limit of {}", Bytes(*limit)))
        }
        RefusalKind::TooManyFiles(limit) => {
            excess(format!("contains more than the limit of {} files and folders", grouped(limit)))
        }
        RefusalKind::TooDeep(limit) => {
            excess(format!("is nested deeper than the limit of {limit} folders"))
        }
        RefusalKind::PathTooLong(limit) => {
            excess(format!("contains a path longer than the limit of {limit} bytes"))
        }
        RefusalKind::TooManyEntries(limit) => excess(format!(
            "contains more than the limit of {} files and folders, counting those that the judge ignores",
            grouped(limit)
        )),
        RefusalKind::TooManyZips(limit) => explanation(
            format!("{path} is past the limit of {limit} zips in a submission"),
            ONE_ZIP,
        ),
        RefusalKind::ZipsTooDeep(limit) => explanation(
            format!("{path} is nested deeper than the limit of {limit} zips inside one another"),
            ONE_ZIP,
        ),
        RefusalKind::NoEntryFile => explanation(
            format!("no file in {path} defines nextMove"),
            "Put the bot there as bot.py",
        ),
        RefusalKind::SeveralEntryFiles(files) => explanation(
            format!("several files in {path} define nextMove: {}", files.join(", ")),
            format!(
                "Rename the one that should play to bot.py. Or pick it as BOT:FILE, or with --entry NAME=FILE in grade and tournament. If each file is a separate bot, pass {path}/*"
            ),
        ),
        RefusalKind::NoSuchFile { wanted, files } => explanation(
            format!("{path} has no Python file or notebook {wanted}"),
            format!("Pick one of: {}", files.join(", ")),
        ),
        RefusalKind::Damaged(error) => explanation(
            format!(
                "cannot read {path}, which is damaged or has the wrong file extension: {}",
                one_line(error, 200)
            ),
            "Get a fresh copy of it",
        ),
        RefusalKind::Encrypted => {
            explanation(format!("cannot read {path}, which has a password"), BY_HAND)
        }
        RefusalKind::UnknownPacking(kind) => explanation(
            format!("cannot read {path}, which is packed as {kind} and not as an ordinary zip"),
            BY_HAND,
        ),
        RefusalKind::TextEntry => explanation(
            format!("{path} made a text entry, and handed in no file"),
            "Save any code in it as a .py file, and grade that with --student",
        ),
        RefusalKind::LinkEntry => explanation(
            format!("{path} handed in a link, and no file"),
            "Download the bot, and grade that with --student",
        ),
    }
}
