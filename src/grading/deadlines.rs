//! Applies the rubric's due date to a class, and says where it could not be applied.

use itertools::Itertools;
use jiff::civil::DateTime;

use super::late::{AppliedBy, Late, Penalty};
use super::timing::Timing;
use crate::class::overrides::{Entry, Extension};
use crate::class::{Account, Moment, System, WorksheetTimes};
use crate::error::Result;
use crate::text::counted;

/// If all the work came this long after the due date, that date is probably another term's.
const SUSPICIOUS_DAYS: u64 = 30;
/// A typed date that is further from the due date probably has the wrong year.
const FARTHEST_TYPED_DAYS: i64 = 300;
const THEN_REGRADE: &str = "After you edit the rubric, run `grade` with --regrade --rubric FILE";

/// All that is known about one student's time.
pub struct Case<'a> {
    pub name: &'a str,
    pub account: Option<&'a Account>,
    pub timing: &'a Timing,
    pub worksheet: WorksheetTimes,
    pub entry: &'a Entry,
}

impl Case<'_> {
    fn extension(&self) -> Option<Extension> {
        self.entry.extension.or(self.worksheet.extension.map(Extension::Until))
    }

    /// Gives `None` unless both their time and their due date are known.
    fn time(&self) -> Option<Moment> {
        let has_due_date = !self.worksheet.has_unread_extension || self.entry.extension.is_some();
        self.entry.handed_in.or(self.timing.time).filter(|_| has_due_date)
    }

    fn is_late_in_canvas(&self) -> Option<bool> {
        let account = self.account.filter(|it| it.system == Some(System::Canvas));
        account.filter(|_| !self.timing.is_by_hand).map(|it| it.student.late)
    }
}

pub struct Deadline {
    late: Late,
    /// Whether the course system takes the marks off, so that the judge must not.
    is_left_to_system: bool,
}

impl Deadline {
    pub fn new<'a>(late: Late, mut class: impl Iterator<Item = &'a Account>) -> Deadline {
        let is_left_to_system = match late.applied_by {
            Some(who) => who == AppliedBy::System,
            None => class.any(|account| account.system == Some(System::Canvas)),
        };
        Deadline { late, is_left_to_system }
    }

    pub fn penalty(&self, case: &Case) -> Option<Penalty> {
        self.late.penalty(case.time().filter(|_| !self.is_left_to_system)?, case.extension())
    }

    /// Refuses times that would give a wrong penalty. Call this before anybody is marked.
    pub fn check(&self, class: &[Case]) -> Result<()> {
        let (late, due) = (&self.late, Moment::local(self.late.due()));
        for case in class.iter().filter(|_| !self.is_left_to_system) {
            let until = case.entry.extension.and_then(|it| match it {
                Extension::Until(date) => Some(date),
                Extension::Minutes(_) => None,
            });
            let mut typed = until.iter().chain(&case.entry.handed_in).map(Moment::order);
            let days_from_due =
                |time: &DateTime| time.duration_since(late.due()).as_hours().abs() / 24;
            if let Some(far) = typed.find(|it| days_from_due(it) > FARTHEST_TYPED_DAYS) {
                refuse!(
                    "overrides.csv gives {} the date {}, but the work is due on {}. Check the year",
                    case.name,
                    far.date(),
                    due.date
                );
            }
            if let Some(time) = case.time().filter(|&it| late.needs_zone_for(it, case.extension()))
            {
                refuse!(
                    "{} handed in at {time}, and whether that is late depends on your time zone. Add a line like timezone = \"America/New_York\" to the rubric's [late] section",
                    case.name
                );
            }
        }
        let timed = class.iter().filter(|case| case.time().is_some());
        let days = timed.map(|case| self.penalty(case).map_or(0, |it| it.days)).collect_vec();
        match days.iter().min() {
            Some(&fewest)
                if fewest > SUSPICIOUS_DAYS && days.len() > 1 && 2 * days.len() > class.len() =>
            {
                Err(input_error!(
                    "all the work came at least {fewest} days after the rubric's due date, which is {}. Correct late.due",
                    due.in_words()
                ))
            }
            _ => Ok(()),
        }
    }

    /// Gives a line for each thing that the teacher should know. Students with an override are left out.
    pub fn warnings(&self, class: &[Case]) -> Vec<String> {
        let class = class.iter().filter(|case| case.entry.set.is_none()).collect_vec();
        let mut lines = Vec::new();
        let mut tell = |is_meant: &dyn Fn(&Case) -> bool, line: &dyn Fn(String) -> String| {
            let names =
                class.iter().filter(|case| is_meant(case)).map(|case| case.name).collect_vec();
            let who = match names.len() {
                0 => return,
                count if count == class.len() && count > 3 => format!("all {count} students"),
                count => format!("{} ({})", counted(count, "student"), names.join("; ")),
            };
            lines.push(line(who));
        };
        if self.is_left_to_system {
            let is_late = |case: &Case| {
                let by_time =
                    case.time().and_then(|time| self.late.penalty(time, case.extension()));
                case.is_late_in_canvas() == Some(true) || by_time.is_some()
            };
            tell(&is_late, &|who| match self.late.applied_by {
                Some(_) => format!(
                    "nothing is taken off for the late work of {who}, since the rubric leaves that to your course system"
                ),
                None => format!(
                    "nothing is taken off for the late work of {who}, since Canvas gives no times and has a late policy of its own. Set that policy in Canvas's gradebook, or add applied_by = \"judge\" to the rubric's [late] section and enter the times in overrides.csv. {THEN_REGRADE}"
                ),
            });
            tell(&|case| case.entry.extension.is_some(), &|who| {
                format!(
                    "the extension in overrides.csv has no effect for {who}, since your course system applies the penalty. Enter the extension in your course system"
                )
            });
            return lines;
        }
        let has_no_time = |case: &Case| case.entry.handed_in.or(case.timing.time).is_none();
        let is_unknown = |case: &Case| has_no_time(case) && case.is_late_in_canvas() != Some(false);
        let is_moodles = |case: &Case| {
            case.account.is_some_and(|it| it.system == Some(System::Moodle))
                && !case.timing.is_by_hand
        };
        let nothing_off = "so nothing is taken off for lateness";
        tell(&|case| is_unknown(case) && is_moodles(case), &|who| {
            format!(
                "no hand-in time is known for the present work of {who}, {nothing_off}. Download Moodle's grading worksheet again, in English if its dates are in another alphabet, and pass it with --gradebook"
            )
        });
        tell(&|case| is_unknown(case) && !is_moodles(case), &|who| {
            format!(
                "no hand-in time is known for {who}, {nothing_off}. If the work was late, enter its time under \"handed in\" in overrides.csv"
            )
        });
        tell(&|case| !has_no_time(case) && case.time().is_none(), &|who| {
            format!(
                "the date of the extension in the worksheet cannot be read for {who}, {nothing_off}. Enter it under \"extension\" in overrides.csv"
            )
        });
        tell(
            &|case| case.entry.extension.is_some_and(|it| self.late.due_with(it) < self.late.due()),
            &|who| {
                format!(
                    "the extension of {who} ends before the due date, so it has no effect. Correct it in overrides.csv"
                )
            },
        );
        if self.late.applied_by.is_none() {
            let is_in_moodle = |case: &Case| case.worksheet.submitted.is_some() || is_moodles(case);
            tell(
                &|case| is_in_moodle(case) && self.penalty(case).is_some_and(|it| it.marks > 0.0),
                &|who| {
                    format!(
                        "the marks of {who} include a late penalty. Moodle 5 takes off a second penalty if this assignment has grade penalties switched on, and its worksheet does not show that setting. If they are on, add applied_by = \"system\" to the rubric's [late] section before you import. If they are off, add applied_by = \"judge\" to turn off this warning. {THEN_REGRADE}"
                    )
                },
            );
        }
        lines
    }
}
