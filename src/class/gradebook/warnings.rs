//! Tells the teacher whose marks are missing from the file to import or need a look, and what to do about each.

use super::Filled;
use crate::text::counted;

impl Filled {
    /// Gives a line for each reason.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let kinds = [
            (
                &self.absent,
                "in the gradebook, with no submission",
                "To give one a mark, add a row to overrides.csv",
            ),
            (
                &self.unknown,
                "not in the gradebook",
                "If an id was mistyped, remove that student's folder. Otherwise export the gradebook again, or match the submissions to students with --roster",
            ),
            (
                &self.contested,
                "with several submissions and different marks",
                "Remove the folder of the wrong one",
            ),
            (
                &self.typed,
                "with a mark in the gradebook that this grading did not write",
                "Those marks are kept, but the feedback shows the judge's mark unless you also put yours in overrides.csv. To replace them, add --overwrite",
            ),
            (
                &self.excused,
                "with an excuse or other text in the gradebook",
                "Those cells are kept. To give a mark, clear the cell in your course system and export again",
            ),
            (
                &self.reverted,
                "whose cell holds an older mark from this grading",
                "If you typed the old mark back in on purpose, put it in overrides.csv before you import",
            ),
            (
                &self.withdrawn,
                "whose mark has been withdrawn",
                "If you imported it, clear it in your course system by hand",
            ),
        ];
        let kinds = kinds.into_iter().filter(|(names, ..)| !names.is_empty());
        kinds.map(|(names, who, advice)| {
            format!("{} {who}: {}. {advice}", counted(names.len(), "student"), names.join("; "))
        })
    }
}
