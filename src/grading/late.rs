//! The rubric's due date, and the penalty for work that comes after it.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Serialize};
use toml::Value;

use super::marks::to_hundredths;
use crate::class::overrides::Extension;
use crate::class::{Moment, named_zone};
use crate::text::{one_line, toml_value_as_text};

const KEYS: [&str; 4] = ["due", "penalty_per_day", "timezone", "applied_by"];
const MINUTES_IN_A_DAY: u64 = 24 * 60;
/// The world's clocks lie between these offsets from UTC, in hours.
const FARTHEST_ZONES: [i8; 2] = [-12, 14];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Late {
    due: Moment,
    /// The marks out of 100 that each day or part of a day costs.
    penalty_per_day: f64,
    /// The course's time zone, by its name in the IANA database.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timezone: Option<Zone>,
    /// Who takes the marks off. By default Canvas does so in its own classes, and the judge in all others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) applied_by: Option<AppliedBy>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Zone(#[serde(with = "jiff::fmt::serde::tz::required")] TimeZone);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum AppliedBy {
    Judge,
    System,
}

/// What one student loses for late work. Its times are on the course's clock.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Penalty {
    /// The marks out of 100 that are taken off.
    pub marks: f64,
    pub days: u64,
    /// The due date that applied to this student.
    pub due: Moment,
    pub has_extension: bool,
    pub handed_in: Moment,
}

fn read_penalty(text: &str) -> Result<f64, String> {
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || " %".contains(c));
    let unit = text[digits.len()..].trim().to_lowercase();
    let marks = digits.replace(',', ".").parse().ok().filter(|it| (0.0..=100.0).contains(it));
    match (marks, &*unit) {
        (Some(marks), "") if marks > 0.0 && marks < 1.0 => Err(format!(
            "could be a share or a number of marks. Write {} for that many of the 100 marks, or \"{marks} marks\"",
            to_hundredths(marks * 100.0)
        )),
        (Some(marks), "" | "%" | "percent" | "mark" | "marks") => Ok(marks),
        _ => {
            Err("must be from 0 to 100. Give the marks out of 100 that each day costs, such as 10"
                .into())
        }
    }
}

fn read_zone(text: &str) -> Result<Zone, String> {
    named_zone(text).map(Zone)
}

fn read_applied_by(text: &str) -> Result<AppliedBy, String> {
    match &*text.to_lowercase() {
        "judge" => Ok(AppliedBy::Judge),
        "system" => Ok(AppliedBy::System),
        _ => Err("is neither \"judge\" nor \"system\". Write \"system\" if your course system takes the marks off".into()),
    }
}

fn read_key<T>(
    table: &toml::Table,
    key: &str,
    read: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let text = table.get(key).map(toml_value_as_text);
    let wrong = |text: &str, why| format!("late.{key} is {}, which {why}", one_line(text, 60));
    text.map(|text| read(&text).map_err(|why| wrong(&text, why))).transpose()
}

impl Late {
    /// Reads and checks the rubric's `[late]` table.
    pub fn parse(table: Value) -> Result<Late, String> {
        let needs =
            "[late] needs two lines below it, such as due = 2026-03-14 and penalty_per_day = 10";
        let table = table.as_table().ok_or(needs)?;
        if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.as_str())) {
            let (key, keys) = (one_line(key, 60), KEYS.join(", "));
            return Err(format!("there is no key late.{key}. The keys there are {keys}"));
        }
        Ok(Late {
            due: read_key(table, "due", Moment::in_settings)?.ok_or(needs)?,
            penalty_per_day: read_key(table, "penalty_per_day", read_penalty)?.ok_or(needs)?,
            timezone: read_key(table, "timezone", read_zone)?,
            applied_by: read_key(table, "applied_by", read_applied_by)?,
        })
    }

    /// Explains the rule to a student, in whole sentences.
    pub fn statement(&self) -> String {
        let zone = match (&self.timezone, self.due.offset) {
            (Some(Zone(zone)), _) => format!(" ({} time)", zone.iana_name().unwrap_or("local")),
            (None, Some(Offset::UTC)) => " (UTC)".into(),
            (None, Some(offset)) => format!(" (UTC{offset})"),
            (None, None) => String::new(),
        };
        let due = format!("The work is due on {}{zone}.", Moment::local(self.due()).in_words());
        match self.penalty_per_day {
            0.0 => due,
            marks => format!(
                "{due} Each day or part of a day after that costs {marks} of the 100 marks, but no mark goes below 0."
            ),
        }
    }

    fn zone(&self) -> Option<TimeZone> {
        self.timezone.clone().map(|it| it.0).or(self.due.offset.map(TimeZone::fixed))
    }

    /// Gives the due date on the course's clock.
    pub(super) fn due(&self) -> DateTime {
        self.due.on_clock_of(self.zone().as_ref())
    }

    pub(super) fn due_with(&self, extension: Extension) -> DateTime {
        match extension {
            Extension::Minutes(minutes) => {
                self.due().saturating_add(SignedDuration::from_mins(minutes))
            }
            Extension::Until(date) => date.on_clock_of(self.zone().as_ref()),
        }
    }

    /// Gives `None` for work that was in time.
    pub(super) fn penalty(
        &self,
        handed_in: Moment,
        extension: Option<Extension>,
    ) -> Option<Penalty> {
        self.penalty_in(self.zone().as_ref(), handed_in, extension)
    }

    /// Whether the penalty depends on a time zone that the rubric does not give.
    pub(super) fn needs_zone_for(&self, handed_in: Moment, extension: Option<Extension>) -> bool {
        let [west, east] = FARTHEST_ZONES.map(|hours| {
            let zone = TimeZone::fixed(Offset::constant(hours));
            self.penalty_in(Some(&zone), handed_in, extension).map(|it| it.days)
        });
        self.zone().is_none() && west != east
    }

    fn penalty_in(
        &self,
        zone: Option<&TimeZone>,
        handed_in: Moment,
        extension: Option<Extension>,
    ) -> Option<Penalty> {
        let due = extension.map_or(self.due(), |it| self.due_with(it).max(self.due()));
        // A day with no time counts as the earliest hour that it could have been.
        let (time, handed_in) = match handed_in.time {
            Some(_) => (handed_in.on_clock_of(zone), Moment::local(handed_in.on_clock_of(zone))),
            None => (handed_in.date.to_datetime(due.time()), handed_in),
        };
        let minutes =
            u64::try_from(time.duration_since(due).as_mins()).ok().filter(|&it| it > 0)?;
        let days = minutes.div_ceil(MINUTES_IN_A_DAY);
        let marks = to_hundredths(days as f64 * self.penalty_per_day).min(100.0);
        Some(Penalty {
            marks,
            days,
            due: Moment::local(due),
            has_extension: due != self.due(),
            handed_in,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn late(keys: &str) -> Result<Late, String> {
        Late::parse(Value::Table(keys.parse().unwrap()))
    }

    #[test]
    fn each_day_or_part_of_a_day_counts_on_the_courses_clock() {
        let new_york = "due = 2026-03-07T23:59:00\ntimezone = 'America/New_York'";
        for (keys, handed_in, days) in [
            ("due = 2026-03-14", "2026-03-14 23:59:59", 0),
            ("due = 2026-03-14", "2026-03-15 00:00", 1),
            ("due = 2026-03-14", "2026-03-15 23:59", 1),
            ("due = '14 March 2026, 5pm'", "2026-03-15 17:01", 2),
            ("due = '14 March 2026, 5pm'", "2026-03-14", 0),
            ("due = 2026-03-14T23:59:00-05:00", "2026-03-15 04:59 Z", 0),
            ("due = 2026-03-14T23:59:00-05:00", "2026-03-15 00:30", 1),
            (new_york, "2026-03-08 04:59 Z", 0),
            // The clocks went forward in that night.
            (new_york, "2026-03-09 03:59 Z", 1),
            (new_york, "2026-03-09 04:00 Z", 2),
        ] {
            let late = late(&format!("{keys}\npenalty_per_day = '10%'")).unwrap();
            assert_eq!(serde_json::from_value::<Late>(serde_json::json!(late)).unwrap(), late);
            let penalty = late.penalty(Moment::typed(handed_in).unwrap(), None);
            let found = penalty.map_or((0, 0.0), |it| (it.days, it.marks));
            assert_eq!(found, (days, days as f64 * 10.0), "{keys} {handed_in}");
        }
    }

    #[test]
    fn the_statement_gives_the_date_and_the_rule() {
        assert_eq!(
            late("due = 2026-03-14\npenalty_per_day = '0.5 marks'\ntimezone = 'europe/paris'")
                .unwrap()
                .statement(),
            "The work is due on Saturday 14 March 2026 at 23:59 (Europe/Paris time). Each day or part of a day after that costs 0.5 of the 100 marks, but no mark goes below 0."
        );
    }

    #[test]
    fn an_unclear_setting_is_refused_by_name() {
        for (keys, cause) in [
            ("due = 2026-03-14", "needs two lines"),
            ("due = '03/04/2026'", "late.due is 03/04/2026, which does not show"),
            ("due = '14/3/26'", "year in full"),
            ("due = 17:00:00", "not a date"),
            ("due = '14 March 2026 5pm EST'", "timezone = "),
            ("due = 2026-03-14\npenalty_per_day = 0.1", "Write 10 for"),
            ("due = 2026-03-14\npenalty_per_day = -5", "from 0 to 100"),
            ("due = 2026-03-14\npenalty_per_day = nan", "from 0 to 100"),
            ("due = 2026-03-14\npenalty_per_day = 5\ntimezone = 'EST'", "late.timezone"),
            ("penalty = 5", "no key late.penalty"),
        ] {
            let refusal = late(keys).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
