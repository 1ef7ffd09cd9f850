//! Says what gradebook.csv holds, and whether to import it.

use crate::grading::SavedGradebook;
use crate::text::{counted, first_few, one_line};

const MOST_NAMED: usize = 10;
const EXPORT_AGAIN: &str = "export the gradebook again, and pass it with --gradebook";
const MOODLE_ADVICE: &str = "Moodle skips a row whose mark was saved after the date in the worksheet, even by \
    your earlier import. If its preview leaves rows out, tick \"Allow updating records that have been modified more \
    recently in Moodle than in the spreadsheet\".";

pub fn summary(saved: &SavedGradebook) -> String {
    let SavedGradebook { points, filled, .. } = saved;
    let (path, column) = (saved.path.display(), one_line(&saved.column, 200));
    let marks = counted(filled.written.len(), "mark");
    let wrote = format!("Wrote {marks} out of {points} under \"{column}\" in {path}");
    let mut lines = vec![if filled.written.is_empty() {
        format!("There is no mark to import, so {path} has no student in it.")
    } else if filled.has_only_changes {
        format!(
            "{wrote}, which is ready to import. It holds only the marks that have changed: {}.\n\
            If you have not imported the first marks yet, {EXPORT_AGAIN}.",
            first_few(&filled.written, MOST_NAMED, "; ")
        )
    } else if !saved.is_first {
        format!("{wrote}. None of them has changed, so do not import it a second time.")
    } else if saved.is_stale {
        format!(
            "{wrote}, from the same export as before.\n\
            Import it only if you have imported no marks for this assignment since then. If you have, {EXPORT_AGAIN}."
        )
    } else {
        format!("{wrote}, which is ready to import.")
    }];
    if !filled.repeated.is_empty() {
        lines.push(format!(
            "You may have imported these marks already: {}. If you have changed one of them by hand since, importing would undo that, so {EXPORT_AGAIN}.",
            filled.repeated.join("; ")
        ));
    }
    if filled.up_to_date > 0 {
        lines.push(format!(
            "The gradebook has {} already.",
            counted(filled.up_to_date, "other mark")
        ));
    }
    if saved.is_for_moodle
        && !filled.written.is_empty()
        && (filled.has_only_changes || saved.is_first)
    {
        lines.push(MOODLE_ADVICE.into());
    }
    if filled.has_comments {
        lines.push(format!("It also puts a summary into each feedback comment. If you have typed comments in Moodle since you downloaded the worksheet, they are safe only while \"Allow updating records\" is not ticked, so first {EXPORT_AGAIN}."));
    }
    if !filled.commented.is_empty() {
        lines.push(format!(
            "These students keep the comment that you typed: {}.",
            filled.commented.join("; ")
        ));
    }
    lines.join("\n")
}
