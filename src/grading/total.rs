//! From what the bot earned to the final mark: the teacher's part, the late penalty and an override.

use serde::{Deserialize, Serialize};

use super::late::Penalty;
use super::marks::{Marks, Overridden, to_hundredths};
use crate::class::overrides::{Entry, ManualPart};
use crate::text::counted;

/// The part that the teacher marks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ManualMark {
    pub name: String,
    /// How many of the 100 marks this part is worth.
    pub max: f64,
    /// It is `None` until the teacher has entered it.
    pub score: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

impl Marks {
    /// Gives what the bot's tests earned, whatever has been added, taken off or set since.
    pub fn judged_score(&self) -> Option<f64> {
        self.overridden.as_ref().map_or(self.judged.or(self.score), |it| it.judged)
    }

    /// Works the final mark out again, so that whatever the teacher has taken back is gone.
    pub(super) fn set_total(
        &mut self,
        part: Option<&ManualPart>,
        entry: &Entry,
        penalty: Option<Penalty>,
    ) {
        let judged = self.judged_score();
        self.score = judged;
        self.manual = part.map(|part| ManualMark {
            name: part.name.clone(),
            max: part.marks,
            score: entry.manual.map(|percentage| to_hundredths(percentage * part.marks / 100.0)),
            comment: entry.manual.and(entry.comment.clone()),
        });
        self.penalty = penalty.filter(|_| entry.set.is_none());
        self.judged = judged.filter(|_| self.manual.is_some() || self.penalty.is_some());
        self.overridden =
            entry.set.as_ref().map(|set| Overridden { reason: set.reason.clone(), judged });
        let own_part = self.manual.as_ref().map_or(Some(0.0), |manual| manual.score);
        let total = own_part.and_then(|own_part| self.total_with(own_part));
        self.score = entry.set.as_ref().map(|set| set.score).or(total);
    }

    fn total_with(&self, own_part: f64) -> Option<f64> {
        let earned = self.judged_score()? + own_part;
        // Each part is rounded, so full marks in all of them may add up to 99.99 or 100.01.
        let is_full = self.manual.as_ref().is_some_and(|it| it.max == own_part)
            && !self.sections.is_empty()
            && self.sections.iter().all(|it| it.score == it.max);
        let earned = if is_full { 100.0 } else { earned.min(100.0) };
        Some(to_hundredths(earned - self.penalty.as_ref().map_or(0.0, |it| it.marks)).max(0.0))
    }

    /// Whether the bot is marked, and only the teacher's part is missing from the total.
    pub fn awaits_manual_mark(&self) -> bool {
        self.score.is_none() && self.judged_score().is_some()
    }

    /// Whether the mark is at least `pass`. It is `None` while that depends on a mark that is missing.
    pub fn reaches(&self, pass: f64) -> Option<bool> {
        if let Some(score) = self.score {
            return Some(score >= pass);
        }
        let (lowest, highest) =
            (self.total_with(0.0)?, self.total_with(self.manual.as_ref()?.max)?);
        (lowest >= pass || highest < pass).then_some(lowest >= pass)
    }

    /// Tells the student, in whole sentences, how their mark differs from what their bot earned.
    pub fn adjustments(&self) -> Vec<String> {
        let manual = self.manual.iter().filter_map(|ManualMark { name, max, score, comment }| {
            let comment = comment.as_ref().map(|it| format!(" Their comment: {it}")).unwrap_or_default();
            match score {
                Some(score) => Some(format!("Your teacher gave your {name} {score:.2} of {max:.2} marks.{comment}")),
                None => self.overridden.is_none().then(|| {
                    format!("Your {name} is worth {max:.2} marks. Your teacher has not marked it yet, so there is no total.")
                }),
            }
        });
        let penalty = self.penalty.iter().filter(|it| it.marks > 0.0).map(|penalty| {
            format!(
                "Your work was {} late, which costs {:.2} marks{}. It was due on {}{}, and was handed in on {}.",
                counted(penalty.days, "day"),
                penalty.marks,
                if self.score == Some(0.0) { " (no mark goes below 0)" } else { "" },
                penalty.due.in_words(),
                if penalty.has_extension { " with your extension" } else { "" },
                penalty.handed_in.in_words(),
            )
        });
        let set = self.overridden.iter().map(|Overridden { reason, judged }| {
            let judged = judged.map_or("no mark".into(), |score| format!("{score:.2}"));
            let whom = if self.manual.is_some() { " your bot" } else { "" };
            format!(
                "Your teacher set this mark. The judge gave{whom} {judged}. The teacher's reason: {reason}"
            )
        });
        manual.chain(penalty).chain(set).collect()
    }

    /// Tells the teacher why there is no mark, and what to do about it.
    pub fn why_no_mark(&self) -> Option<String> {
        if self.score.is_some() {
            return None;
        }
        let set_it = "set their mark in overrides.csv";
        let cause = self.cause.as_deref().unwrap_or("the bot could not be marked");
        Some(match &self.manual {
            Some(ManualMark { name, .. }) if self.awaits_manual_mark() => format!(
                "Their {name} is not marked yet. Enter its mark in overrides.csv, and run `grade --out` on this folder again."
            ),
            _ if !self.needs.is_empty() => format!(
                "Their bot needs {}, which is not installed on this machine. Install it and grade again, or {set_it}.",
                self.needs.join(" and ")
            ),
            _ if self.file.is_empty() => {
                format!("They have no submission. Grade their work with --student, or {set_it}.")
            }
            _ => format!("{}. Or {set_it}.", cause.trim_end_matches('.')),
        })
    }
}
