//! A date and time, as a teacher types it or a course system writes it. Seconds are dropped.

use std::fmt;
use std::sync::LazyLock;

use itertools::Itertools;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::names::squashed;
use crate::submission::pattern;

const LONGEST_TEXT: usize = 200;
const END_OF_DAY: Time = Time::constant(23, 59, 0, 0);
const EXAMPLE: &str = "Write it like 2026-03-14 23:59";
/// Each month in English, German, French, Spanish, Italian, Portuguese, Dutch and the Scandinavian languages.
const MONTHS: [&str; 12] = [
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mars marzo marco maart marts",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro desember",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLERS: [&str; 9] = ["at", "of", "on", "the", "t", "st", "nd", "rd", "th"];

/// These match 17:30, 5:30:00 pm and 17h30, and then 5pm and 5.30 pm. A zone may follow.
static CLOCKS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let half = r"(?: ?(?<half>[ap])\.? ?m\b\.?)";
    let zone =
        r"(?: ?(?<utc>(?:z|utc|gmt))?(?:(?<sign>[-+])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?)?$)?";
    [
        format!(r"(?<hour>\d\d?)(?::| ?h ?)(?<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?{half}?{zone}"),
        format!(r"\b(?<hour>\d\d?)(?:\.(?<minute>\d\d))?{half}{zone}"),
    ]
    .map(|text| pattern(&text))
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Moment {
    pub date: Date,
    /// It is `None` if only the day was given.
    pub time: Option<Time>,
    /// It is `None` for a time on the course's own clock.
    pub offset: Option<Offset>,
}

impl Moment {
    pub fn local(time: DateTime) -> Moment {
        let minute = Time::constant(time.hour(), time.minute(), 0, 0);
        Moment { date: time.date(), time: Some(minute), offset: None }
    }

    /// Reads what a teacher typed. The error follows "it", and ends with what to do.
    pub fn typed(text: &str) -> Result<Moment, String> {
        let (moment, words) = read(text)?;
        let weekday = WEEKDAYS[moment.date.weekday().to_monday_zero_offset() as usize];
        match words.iter().find(|word| !is_short_for(word, weekday)) {
            None => Ok(moment),
            Some(word) if WEEKDAYS.iter().any(|day| is_short_for(word, day)) => Err(format!(
                "has the wrong day of the week, since {}. Correct the day or the date",
                moment.date.strftime("%-d %B %Y is a %A")
            )),
            Some(word) if word == "midnight" => {
                Err("could mean the start or the end of that day. Write 23:59 for its end".into())
            }
            Some(word) => Err(format!("has \"{word}\" in it, which is not understood. {EXAMPLE}")),
        }
    }

    /// Reads a date in a file of settings, which has a key for the time zone.
    pub fn in_settings(text: &str) -> Result<Moment, String> {
        let has_year = text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4);
        let moment = Moment::typed(text).map_err(|why| match why.contains("not understood") {
            true => format!(
                "{why}. Put the time zone on a separate line, like timezone = \"America/Chicago\""
            ),
            false => why,
        })?;
        let advice = "needs its year in full. Write it like 2026-03-14";
        if has_year { Ok(moment) } else { Err(advice.into()) }
    }

    /// Reads a time that a course system wrote, and passes over words in other languages.
    pub(super) fn exported(text: &str) -> Option<Moment> {
        read(text).ok().map(|(moment, _)| moment).filter(|moment| moment.time.is_some())
    }

    /// Gives what a clock in this zone showed. A day with no time stands for its last minute.
    pub fn on_clock_of(self, zone: Option<&TimeZone>) -> DateTime {
        let written = self.date.to_datetime(self.time.unwrap_or(END_OF_DAY));
        let instant = self.offset.and_then(|offset| offset.to_timestamp(written).ok());
        instant.zip(zone).map_or(written, |(instant, zone)| zone.to_datetime(instant))
    }

    /// Gives a key that orders the times from one source.
    pub fn order(&self) -> DateTime {
        self.on_clock_of(Some(&TimeZone::UTC))
    }

    /// Writes "Saturday 14 March 2026 at 23:59".
    pub fn in_words(self) -> String {
        let time = self.time.map(|time| time.strftime(" at %H:%M").to_string());
        self.date.strftime("%A %-d %B %Y").to_string() + &time.unwrap_or_default()
    }
}

/// Finds a time zone by its name. The error is the rest of a sentence that starts with "it".
pub fn named_zone(text: &str) -> Result<TimeZone, String> {
    // A short name such as EST is a fixed offset, which would be an hour out in summer.
    let is_place = text.contains('/') || text.eq_ignore_ascii_case("utc");
    TimeZone::get(text).ok().filter(|_| is_place).ok_or(
        "is not the name of a time zone. Write it like \"Europe/London\" or \"America/New_York\""
            .into(),
    )
}

fn is_short_for(word: &str, name: &str) -> bool {
    word.len() >= 3 && name.starts_with(word)
}

pub(super) fn month_named(word: &str) -> Option<i16> {
    let months = (1..).zip(MONTHS);
    let fitting = months.filter(|(_, names)| names.split(' ').any(|it| is_short_for(word, it)));
    fitting.map(|(number, _)| number).exactly_one().ok()
}

/// Gives the moment, and the words that were no part of it.
fn read(text: &str) -> Result<(Moment, Vec<String>), String> {
    let unreadable = || format!("is not a date with a day, a month and a year. {EXAMPLE}");
    if text.len() > LONGEST_TEXT {
        return Err(unreadable());
    }
    let text = text.to_lowercase().split_whitespace().join(" ");
    let text = text.replace("12 noon", "noon").replace("noon", "12:00");
    let (rest, time, offset) = match CLOCKS.iter().find_map(|clock| clock.captures(&text)) {
        Some(found) => {
            let wrong = || format!("has a time that does not exist. {EXAMPLE}");
            let (time, offset) = time_in(&found).ok_or_else(wrong)?;
            (text.replacen(&found[0], " ", 1), Some(time), offset)
        }
        None => (text.clone(), None, None),
    };
    let kind = |c: &char| (c.is_ascii_digit(), c.is_alphabetic());
    let (mut numbers, mut months, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for (kind, run) in &rest.chars().chunk_by(kind) {
        let run = squashed(&String::from_iter(run));
        match (kind, month_named(&run)) {
            ((true, _), _) => numbers.push(run.parse::<i16>().map_err(|_| unreadable())?),
            (_, Some(month)) => months.push(month),
            ((_, true), _) if !FILLERS.contains(&&*run) => words.push(run),
            _ => {}
        }
    }
    let (year, month, day) = match (&numbers[..], &months[..]) {
        (&[year @ 1000..=9999, month, day], []) => (year, month, day),
        (&[first @ 1..=12, second @ 1..=12, _], []) if first != second => {
            return Err(format!("does not show which number is the month. {EXAMPLE}"));
        }
        (&[day, month @ ..=12, year] | &[month, day, year], []) => (year, month, day),
        (&[year @ 1000..=9999, day] | &[day, year], &[month]) => (year, month, day),
        _ => return Err(unreadable()),
    };
    // A spreadsheet may save only two digits of the year.
    let year = if year < 100 { 2000 + year } else { year };
    let date = i8::try_from(month).ok().zip(i8::try_from(day).ok());
    let date = date.and_then(|(month, day)| Date::new(year, month, day).ok());
    let date = date.filter(|_| (2000..2200).contains(&year));
    let date = date.ok_or_else(|| format!("is a day that does not exist. {EXAMPLE}"))?;
    Ok((Moment { date, time, offset }, words))
}

fn time_in(found: &Captures) -> Option<(Time, Option<Offset>)> {
    let text = |group| found.name(group).map(|it| it.as_str());
    let number = |group| text(group).and_then(|it| it.parse::<i8>().ok()).unwrap_or(0);
    let time = match (number("hour"), number("minute"), text("half")) {
        (24, 0, None) => END_OF_DAY,
        (hour @ 1..=12, minute, Some(half)) => {
            Time::new(hour % 12 + if half == "p" { 12 } else { 0 }, minute, 0, 0).ok()?
        }
        (..=12, _, Some(_)) | (_, _, Some("a")) => return None,
        (hour, minute, _) => Time::new(hour, minute, 0, 0).ok()?,
    };
    let seconds = 3600 * i32::from(number("hours")) + 60 * i32::from(number("minutes"));
    let offset = Offset::from_seconds(if text("sign") == Some("-") { -seconds } else { seconds });
    Some((time, text("utc").or(text("sign")).and(Some(offset.ok()?))))
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.date)?;
        self.time.iter().try_for_each(|time| write!(out, "{}", time.strftime("T%H:%M")))?;
        self.offset.iter().try_for_each(|offset| {
            let (sign, minutes) =
                (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
            write!(out, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
        })
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> String {
        moment.to_string()
    }
}

impl TryFrom<String> for Moment {
    type Error = String;

    fn try_from(text: String) -> Result<Moment, String> {
        Moment::typed(&text).map_err(|why| format!("a time {why}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_read_and_stored_without_loss() {
        for (wanted, spellings) in [
            ("2026-03-14", "2026-03-14|2026/3/14|14/03/2026|3/14/26|14.3.2026|14-Mar-26"),
            ("2026-03-14", "Sat 14th of March, 2026|March 14, 2026|14 März 2026"),
            ("2026-03-03", "03/03/2026"),
            ("2026-03-14T17:00", "2026-03-14T17:00:59.5|14 March 2026 at 5pm|5.00 p.m. 14/3/2026"),
            ("2026-03-14T17:00", "14.03.2026 17h00|3/14/2026 5:00:00\u{202f}PM|17:00 2026-03-14"),
            ("2026-03-14T00:05", "March 14 2026, 12:05 AM"),
            ("2026-03-14T12:00", "14 March 2026, noon|14 March 2026 12 pm"),
            ("2026-03-14T23:59", "2026-03-14 24:00"),
            ("2026-03-14T08:00+00:00", "2026-03-14 08:00:00.000000000 Z|2026-03-14 8am UTC"),
            ("2026-03-14T08:00-03:30", "2026-03-14T08:00:00-03:30|2026-03-14 08:00 UTC-0330"),
        ] {
            for text in spellings.split('|') {
                let moment = Moment::typed(text).unwrap_or_else(|why| panic!("{text} {why}"));
                assert_eq!(moment.to_string(), wanted, "{text}");
                assert_eq!(Moment::typed(wanted), Ok(moment));
            }
        }
    }

    #[test]
    fn what_could_mean_two_things_is_refused() {
        for (text, cause) in [
            ("03/04/2026", "which number is the month"),
            ("14 March", "a day, a month and a year"),
            ("14 March 2026 1700", "a day, a month and a year"),
            ("46095", "a day, a month and a year"),
            ("Friday 14 March 2026", "14 March 2026 is a Saturday"),
            ("14 March 2026 midnight", "the start or the end"),
            ("2026-03-14 17:00 CST", "\"cst\""),
            ("2026-02-30", "does not exist"),
            ("2026-03-14 25:00", "does not exist"),
            ("2026-03-14 17:00 am", "does not exist"),
        ] {
            let refusal = Moment::typed(text).unwrap_err();
            assert!(refusal.contains(cause), "{text} {refusal}");
        }
    }

    #[test]
    fn moodles_times_are_read_in_several_languages() {
        for text in [
            "Tuesday, 6 January 2026, 9:05 PM",
            "Tuesday, January 6, 2026, 9:05 PM",
            "Dienstag, 6. Januar 2026, 21:05",
            "martes, 6 de enero de 2026, 21:05",
            "terça-feira, 6 jan. 2026, 21:05",
            "2026年 01月 6日(火曜日) 21:05",
        ] {
            assert_eq!(Moment::exported(text).unwrap().to_string(), "2026-01-06T21:05", "{text}");
        }
        for text in ["-", "вторник, 6 января 2026, 21:05", "6 January 2026"] {
            assert_eq!(Moment::exported(text), None, "{text}");
        }
    }
}
