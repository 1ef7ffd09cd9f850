//! contest.toml: the title, the dates, the rules and the quotas.

mod keys;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::ValueEnum;
use itertools::Itertools;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use regex_lite::Regex;
use toml::Table;

use keys::Keys;

use super::SETTINGS_FILE;
use crate::class::{Moment, named_zone};
use crate::error::{Blame, Result};
use crate::matches::{Level, OpeningOptions};
use crate::player::Preload;
use crate::rules::Bytes;
use crate::sandbox::Mode;
use crate::setup::{PlayOptions, values};
use crate::store::files::read_file;
use crate::submission::pattern;
use crate::text::{decoded, grouped, printable};
use crate::tournament::MOST_BOTS;

const LARGEST_FILE: Bytes = Bytes(1 << 20);
const LONGEST_ANNOUNCEMENT: usize = 20_000;
const LARGEST_UPLOAD: Bytes = Bytes(100 << 20);

static SECONDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d:\d\d:(\d\d)"));

pub struct Settings {
    pub title: String,
    pub announcement: String,
    /// The contest's public address, ending with a slash.
    pub url: Option<String>,
    pub opens: Option<Timestamp>,
    pub deadline: Option<Timestamp>,
    zone: TimeZone,
    pub play: PlayOptions,
    pub openings: OpeningOptions,
    /// The keys and values under [rules], by which a change to them is noticed.
    pub rules_as_typed: Vec<(String, String)>,
    pub provisional_games: u64,
    pub games_per_version: u64,
    pub final_round: FinalRound,
    pub quotas: Quotas,
}

pub struct FinalRound {
    pub entrants: u64,
    pub games: u64,
    pub rounds: u64,
    pub play_here: bool,
}

pub struct Quotas {
    pub entrants: u64,
    pub upload_size: Bytes,
    pub uploads_per_day: u64,
    pub practice_per_day: u64,
    pub disk_per_entrant: Bytes,
    pub disk: Bytes,
}

fn yes_or_no(text: &str) -> Result<bool, String> {
    match &*text.to_lowercase() {
        "true" | "yes" => Ok(true),
        "false" | "no" => Ok(false),
        _ => Err("write true or false".into()),
    }
}

fn one_of<T: ValueEnum>(text: &str) -> Result<T, String> {
    let names = T::value_variants().iter().filter_map(T::to_possible_value);
    T::from_str(text, true)
        .map_err(|_| format!("write {}", names.map(|it| it.get_name().to_owned()).join(" or ")))
}

fn announcement(text: &str) -> Result<String, String> {
    match text.chars().count() {
        ..=LONGEST_ANNOUNCEMENT => Ok(printable(&text.replace("\r\n", "\n"))),
        _ => Err(format!("shorten it to {} characters", grouped(LONGEST_ANNOUNCEMENT))),
    }
}

fn url(text: &str) -> Result<String, String> {
    match pattern(r"^(?i)https?://[\w.:\[\]-]{1,255}(/[\w./~%-]{0,200})?$").is_match(text) {
        true => Ok(format!("{}/", text.trim_end_matches('/'))),
        false => Err("write the whole address, such as \"https://contest.example.org\"".into()),
    }
}

fn upload_size(text: &str) -> Result<Bytes, String> {
    let size = values::disk(text)?;
    if size > LARGEST_UPLOAD { Err(format!("give at most {LARGEST_UPLOAD}")) } else { Ok(size) }
}

/// `usual_time` is the time of a date that is written without one.
fn instant(text: &str, zone: Option<&TimeZone>, usual_time: Time) -> Result<Timestamp, String> {
    let moment = Moment::in_settings(text).map_err(|why| format!("it {why}"))?;
    let zone = moment.offset.map(TimeZone::fixed).or(zone.cloned()).ok_or(
        "it has no time zone. Add a line under [dates], such as timezone = \"Europe/London\"",
    )?;
    let seconds = SECONDS.captures(text).and_then(|it| it[1].parse().ok());
    let written = moment.date.to_datetime(moment.time.unwrap_or(usual_time));
    let instant = zone.to_ambiguous_timestamp(written).unambiguous().map_err(
        |_| "the clocks change then, so that time is skipped or comes twice. Choose another time",
    )?;
    Ok(instant + SignedDuration::from_secs(seconds.unwrap_or(0)))
}

fn play_options(keys: &mut Keys, folder: &Path) -> Result<PlayOptions, String> {
    let preload = keys.read("rules.preload", |typed| Preload::of_names(values::modules(typed)?))?;
    // A name without a slash is a command, unless the contest's folder has it.
    let python = |name: String| match folder.join(&name) {
        path if name.contains('/') || path.exists() => path,
        _ => name.into(),
    };
    Ok(PlayOptions {
        clock: keys.read("rules.clock", values::seconds)?,
        clock_kind: keys.read("rules.clock_kind", one_of)?,
        max_move: keys.read("rules.max_move", values::cap)?,
        startup: keys.read("rules.startup", values::seconds)?,
        remaining: keys.read("rules.remaining", one_of)?,
        time_arg: keys.read("rules.time_arg", one_of)?,
        memory: keys.read("rules.memory", values::memory)?,
        disk: keys.read("rules.disk", values::disk)?,
        max_threads: keys.count("rules.max_threads", 1..=4096)?.map(|count| count as u32),
        warm_up: keys.read("rules.warm_up", yes_or_no)?.unwrap_or(false),
        preload: preload.unwrap_or_default(),
        python: keys.take("rules.python").map(python),
        sandbox: Some(Mode::Mandatory),
        ..PlayOptions::default()
    })
}

fn openings(typed: Option<String>, folder: &Path) -> OpeningOptions {
    let file = match &*typed.as_deref().unwrap_or("@balanced").to_lowercase() {
        "none" => None,
        name => match Level::named(name).or_else(|| Level::named(&format!("@{name}"))) {
            Some(level) => Some(PathBuf::from(level.name)),
            None => typed.map(|name| folder.join(name)),
        },
    };
    OpeningOptions { moves: None, file }
}

impl Settings {
    pub fn read(folder: &Path) -> Result<Settings> {
        let path = folder.join(SETTINGS_FILE);
        if folder.is_file() {
            refuse!(
                "{} is a file. Pass the folder that contains {SETTINGS_FILE}",
                folder.display()
            );
        } else if !path.exists() {
            let folder = folder.to_string_lossy();
            refuse!(
                "{folder} has no {SETTINGS_FILE}. Pass a contest's folder, or start one with: sylver-judge new {} --kit contest",
                shell_words::quote(&folder)
            );
        }
        let text = decoded(&read_file(&path, LARGEST_FILE)?);
        Settings::parse(&text, folder).or_input(|| path.display().to_string())
    }

    /// Paths start from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Settings, String> {
        let table: Table = text.parse().map_err(|error| {
            format!("{error}Correct that line, or type it again. Text, dates and sizes go in straight quotes, as in memory = \"2G\"")
        })?;
        if table.is_empty() {
            return Err("it sets nothing. Give the contest at least a title".into());
        }
        let mut keys = Keys::of(table)?;
        let rules_as_typed =
            keys.unread.iter().filter(|(key, _)| key.starts_with("rules.")).cloned().collect();
        let zone =
            keys.read("dates.timezone", |it| named_zone(it).map_err(|why| format!("it {why}")))?;
        let provisional_games = keys.count("ladder.provisional_games", 2..=100_000)?.unwrap_or(50);
        let settings = Settings {
            title: keys.read("title", values::title)?.unwrap_or("Sylver Coinage contest".into()),
            announcement: keys.read("announcement", announcement)?.unwrap_or_default(),
            url: keys.read("url", url)?,
            opens: keys.read("dates.opens", |it| instant(it, zone.as_ref(), Time::midnight()))?,
            deadline: keys.read("dates.deadline", |it| {
                instant(it, zone.as_ref(), Time::constant(23, 59, 59, 0))
            })?,
            zone: zone.unwrap_or(TimeZone::UTC),
            play: play_options(&mut keys, folder)?,
            openings: openings(keys.take("rules.openings"), folder),
            rules_as_typed,
            provisional_games,
            games_per_version: keys
                .count("ladder.games_per_version", provisional_games..=1_000_000)?
                .unwrap_or(provisional_games.max(500)),
            final_round: FinalRound {
                entrants: keys.count("final.entrants", 2..=100)?.unwrap_or(8),
                games: keys.count("final.games", 1..=10_000)?.unwrap_or(100),
                rounds: keys.count("final.rounds", 1..=10)?.unwrap_or(3),
                play_here: keys.read("final.play_here", yes_or_no)?.unwrap_or(true),
            },
            quotas: Quotas {
                entrants: keys.count("quotas.entrants", 1..=MOST_BOTS as u64)?.unwrap_or(500),
                upload_size: keys
                    .read("quotas.upload_size", upload_size)?
                    .unwrap_or(Bytes(10 << 20)),
                uploads_per_day: keys.count("quotas.uploads_per_day", 1..=10_000)?.unwrap_or(20),
                practice_per_day: keys.count("quotas.practice_per_day", 0..=10_000)?.unwrap_or(20),
                disk_per_entrant: keys
                    .read("quotas.disk_per_entrant", values::disk)?
                    .unwrap_or(Bytes(500 << 20)),
                disk: keys.read("quotas.disk", values::disk)?.unwrap_or(Bytes(50 << 30)),
            },
        };
        keys.finish()?;
        match settings.opens.zip(settings.deadline) {
            Some((opens, deadline)) if opens >= deadline => {
                Err("dates.opens is not before dates.deadline. Correct one of them".into())
            }
            _ => Ok(settings),
        }
    }

    /// Writes "Saturday 14 March 2026 at 23:59 (Europe/London)".
    pub fn in_words(&self, time: Timestamp) -> String {
        let moment = Moment::local(self.zone.to_datetime(time));
        format!("{} ({})", moment.in_words(), self.zone.iana_name().unwrap_or("UTC"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Settings, String> {
        Settings::parse(text, Path::new("cup"))
    }

    #[test]
    fn a_deadline_is_read_as_people_type_it() {
        let deadline = |value: &str| {
            let text = format!("[Dates]\nTimezone = 'europe/paris'\ndeadline = {value}");
            parsed(&text).unwrap().deadline.unwrap().to_string()
        };
        for value in ["'2027-07-14 18:00'", "2027-07-14T16:00:00Z", "'14 July 2027, 6 pm'"] {
            assert_eq!(deadline(value), "2027-07-14T16:00:00Z");
        }
        assert_eq!(deadline("2027-01-14"), "2027-01-14T22:59:59Z");
        assert_eq!(deadline("2027-01-14 10:00:42-05:00"), "2027-01-14T15:00:42Z");
    }

    #[test]
    fn a_wrong_setting_is_named_with_what_to_do() {
        for (text, complaint) in [
            ("", "sets nothing"),
            ("deadline = 2027-01-14", "Did you mean deadline, under [dates]?"),
            ("[quotas]\ntitle = 'Cup'", "Did you mean title, above the first"),
            ("[dates]\ndeadline = 2027-01-14", "it has no time zone"),
            (
                "[dates]\ndeadline = '03/04/2027'\ntimezone = 'UTC'",
                "dates.deadline is \"03/04/2027\"",
            ),
            ("[dates]\ndeadline = '2027-10-31 01:30'\ntimezone = 'Europe/London'", "clocks change"),
            ("[dates]\nopens = 2027-02-01\ndeadline = 2027-01-14\ntimezone = 'UTC'", "not before"),
            ("[rules]\nsandbox = 'off'", "always uses the whole sandbox"),
            ("[rules]\nclock = 1\nClock = 2", "set twice"),
            ("[quotas]\nupload_size = 10", "with its unit"),
            ("[quotas]\nupload_size = '1G'", "at most 100M"),
            ("[final]\ngames = '1,5'", "from 1 to 10,000"),
            ("url = 'contest.example.org'", "whole address"),
        ] {
            let error = parsed(text).err().unwrap_or_default();
            assert!(error.contains(complaint), "{text}: {error}");
        }
    }
}
