//! Brightspace: `USERID-FOLDERID - Full Name - Jan 5, 2026 1159 PM` for each attempt, as a folder or
//! followed by ` - filename`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::attempts::{IsStarter, Work, latest_work};
use super::{HandIn, own_name};
use crate::class::moment::month_named;
use crate::class::names::squashed;
use crate::class::{Account, Moment, Receipt, System};
use crate::record::RefusalKind;
use crate::submission::names::pattern;
use crate::submission::parts::{Parts, parts_in_folder, under};
use crate::submission::source::Item;

/// It lists the submissions, and is no student's.
pub const INDEX: &str = "index.html";

static IDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\d+)-\d+$"));
/// The date follows the teacher's settings, so the day or the year may come first.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?<date>.*\b\d{4}\b.*?)\s+(?<hour>\d\d?) ?[:_.h]? ?(?<minute>\d\d)\s*(?:(?<half>[ap])\.? ?m\.?)?$",
    )
});
static DATE_PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+|[^\d\s,./-]+"));

struct Part<'a> {
    id: &'a str,
    name: &'a str,
    time: &'a str,
    own: String,
}

fn parse(part: &str) -> Option<Part<'_>> {
    let pieces = part.split(" - ").collect_vec();
    let id = IDS.captures(pieces[0])?.get(1)?.as_str();
    // A group's name is followed by that of the member who handed the work in.
    let at = (2..pieces.len()).find(|&at| TIME.is_match(&pieces[at].replace('\u{202f}', " ")))?;
    Some(Part { id, name: pieces[1], time: pieces[at], own: pieces[at + 1..].join(" - ") })
}

pub fn is_a_students(name: &str) -> bool {
    parse(name).is_some()
}

/// A time whose parts sort in order, except for a month whose name is not known.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Time {
    year: u32,
    month: Result<usize, String>,
    day_hour_minute: [u32; 3],
}

fn time_of(text: &str) -> Option<Time> {
    let text = text.replace('\u{202f}', " ").to_lowercase();
    let found = TIME.captures(&text)?;
    let (hour, minute): (u32, u32) = (found["hour"].parse().ok()?, found["minute"].parse().ok()?);
    let hour = found.name("half").map_or(hour, |it| hour % 12 + 12 * u32::from(it.as_str() == "p"));
    let parts = DATE_PART.find_iter(&found["date"]).map(|part| part.as_str());
    let (numbers, words): (Vec<u32>, Vec<&str>) =
        parts.map(|part| part.parse::<u32>().map_err(|_| part)).partition_result();
    let month = || {
        let named = words.iter().find_map(|word| month_named(&squashed(word)));
        named.map(|month| month as usize).ok_or(words.concat())
    };
    let (year, month, day) = match numbers[..] {
        [year @ 1000..=9999, month, day] => (year, Ok(month as usize), day),
        [year @ 1000..=9999, day] | [day, year] => (year, month(), day),
        _ => return None,
    };
    Some(Time { year, month, day_hour_minute: [day, hour, minute] })
}

fn moment_of(text: &str) -> Option<Moment> {
    let text = text.replace('\u{202f}', " ");
    let found = TIME.captures(&text)?;
    let half = found.name("half").map(|it| format!(" {}m", it.as_str())).unwrap_or_default();
    Moment::exported(&format!("{} {}:{}{half}", &found["date"], &found["hour"], &found["minute"]))
}

/// Gives the attempts' times in order, or `None` if their dates do not show that.
fn in_order<'a>(attempts: &BTreeMap<&'a str, Vec<Item>>) -> Option<Vec<&'a str>> {
    let timed = attempts.keys().map(|&time| Some((time_of(time)?, time)));
    let timed = timed.collect::<Option<Vec<_>>>()?.into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
    let months = timed.as_slice().iter().map(|(time, _)| &time.month);
    let is_clear = months.clone().all(Result::is_ok) || months.clone().all_equal();
    is_clear.then(|| timed.map(|(_, time)| time).collect())
}

#[derive(Default)]
struct Student<'a> {
    name: &'a str,
    /// The files of each attempt, by its time as written.
    attempts: BTreeMap<&'a str, Vec<Item>>,
    /// What comes before a file's own name in each attempt, by its time as written.
    prefixes: BTreeMap<&'a str, String>,
    taken: Vec<PathBuf>,
}

pub fn hand_ins(parts: &Parts, is_starter: IsStarter) -> Vec<HandIn> {
    let mut students: BTreeMap<&str, Student> = BTreeMap::new();
    for (part, items) in parts {
        let Some(Part { id, name, time, own }) = parse(part) else { continue };
        let student = students.entry(id).or_insert(Student { name, ..Student::default() });
        let prefix = match own.is_empty() {
            true => format!("{part}/"),
            false => part[..part.len() - own.len()].to_owned(),
        };
        student.prefixes.insert(time, prefix);
        let own = if own.is_empty() { PathBuf::new() } else { own_name(&own) };
        student
            .attempts
            .entry(time)
            .or_default()
            .extend(under(own, items.clone()).flat_map(opened));
        student.taken.push(part.into());
    }
    let hand_in = |(id, Student { name, attempts, prefixes, taken }): (&str, Student)| {
        let times = in_order(&attempts);
        let Work { files, note, complete_at } = match &times {
            Some(times) => {
                latest_work(times.iter().map(|it| attempts[it].clone()).collect(), is_starter)
            }
            // Each attempt gets a folder, so that the teacher is asked to pick the bot.
            None => {
                let each = attempts.into_iter().flat_map(|(time, files)| under(time.into(), files));
                Work { files: each.collect(), ..Work::default() }
            }
        };
        let owner = Account::new(name, id, Some(System::Brightspace));
        // A single attempt needs no order.
        let times =
            times.unwrap_or_else(|| prefixes.keys().copied().exactly_one().into_iter().collect());
        let last = times.last().map(|time| &prefixes[time]).or(prefixes.values().last());
        let time = times.get(complete_at).and_then(|time| moment_of(time));
        let receipt = Receipt { time, reply_to: last.cloned() };
        HandIn { note, receipt, ..HandIn::new(vec![owner], files, RefusalKind::TextEntry, taken) }
    };
    students.into_iter().map(hand_in).sorted_by(|a, b| a.upload.name.cmp(&b.upload.name)).collect()
}

/// Replaces an attempt's folder on disk with what it holds, so that attempts can be combined.
fn opened(item: Item) -> Vec<Item> {
    let is_attempt = item.0.as_os_str().is_empty();
    let folder = item.1.as_ref().and_then(|source| source.on_disk()).filter(|_| is_attempt);
    match folder.and_then(|folder| parts_in_folder(folder)) {
        Some(parts) => parts.into_iter().flat_map(|(name, it)| under(name.into(), it)).collect(),
        None => vec![item],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_are_ordered_by_time_however_the_date_is_written() {
        for times in [
            &["Dec 31, 2025 1159 PM", "Jan 9, 2026 1205 AM", "Jan 9, 2026 905 AM"][..],
            &["Jan 9, 2026 1205 PM", "Jan 9, 2026 105\u{202f}PM", "Jan 10, 2026 100 AM"],
            &["31 January, 2026 2359", "01 February 2026 12_01 a.m.", "2026-02-01 0930"],
            &["9 février 2026 23 h 59", "10 février 2026 0800", "1 avril 2026 0800"],
        ] {
            assert!(times.iter().map(|time| time_of(time).unwrap()).is_sorted_by(|a, b| a < b));
        }
        let attempts = |times: [&'static str; 2]| times.map(|time| (time, Vec::new())).into();
        assert!(in_order(&attempts(["9 lutego 2026 2359", "1 kwietnia 2026 0800"])).is_none());
        assert!(in_order(&attempts(["01-02-2026 2359", "02-01-2026 0800"])).is_none());
    }
}
