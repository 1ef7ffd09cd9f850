//! What a grade is made of: weights, counts, clocks and opponents.

use itertools::join;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::rules::LONGEST_CLOCK;
use crate::solver::{DRAWN_SIZES, PAIRED_SIZES};
use crate::text::{decoded, one_line};

pub const DEFAULT_RUBRIC: &str = "@default";
/// The base of a file that names none, and of every grading that the first release stored.
const CLASSIC: &str = "@classic";
const BUILT_IN: [(&str, &str); 3] = [
    (DEFAULT_RUBRIC, include_str!("rubrics/default.toml")),
    ("@advanced", include_str!("rubrics/advanced.toml")),
    (CLASSIC, include_str!("rubrics/classic.toml")),
];
const MOST_OF_A_KIND: u32 = 1000;
const LONGEST_LIST: usize = 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    #[serde(default = "classic")]
    pub base: String,
    pub startup: f64,
    pub robustness: Robustness,
    pub puzzles: Puzzles,
    pub games: Games,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Robustness {
    pub weight: f64,
    pub clock: f64,
    #[serde(default)]
    pub long_history: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Puzzles {
    pub weight: f64,
    pub clock: f64,
    pub tiers: Vec<u32>,
    pub per_tier: u32,
    #[serde(default)]
    pub varied: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Games {
    pub weight: f64,
    pub clock: f64,
    pub opponents: Vec<String>,
    pub per_opponent: u32,
    #[serde(default)]
    pub starts: Vec<u32>,
    #[serde(default)]
    pub paired_starts: Vec<u32>,
}

fn classic() -> String {
    CLASSIC.into()
}

/// As TOML, with its comments.
pub fn built_in_rubric(name: &str) -> Result<&'static str, String> {
    let is_it = |known: &str| known[1..].eq_ignore_ascii_case(name.trim().trim_start_matches('@'));
    let found = BUILT_IN.iter().find(|(known, _)| is_it(known));
    found.map(|(_, text)| *text).ok_or_else(|| {
        let names = join(BUILT_IN.map(|(name, _)| name), ", ");
        format!("there is no built-in rubric {}. Choose from {names}", one_line(name, 80))
    })
}

impl Rubric {
    /// What the file leaves out comes from its base.
    pub fn parse(bytes: &[u8]) -> Result<Rubric, String> {
        let mut given: Table =
            decoded(bytes).parse().map_err(|error| format!("{error}Correct that line"))?;
        if given.is_empty() {
            return Err("it sets nothing. Start from `sylver-judge grade --print-rubric`".into());
        }
        let base = given.remove("base").unwrap_or(CLASSIC.into());
        let base = built_in_rubric(base.as_str().unwrap_or(base.type_str()));
        let mut table: Table = base
            .map_err(|cause| format!("its base: {cause}"))?
            .parse()
            .expect("the built-in rubrics are valid");
        overlay(&mut table, given, "")?;
        let rubric: Rubric = table.try_into().map_err(|error| {
            let error = error.to_string().trim().replace('\n', " ");
            error.replace("expected u32", "expected a whole number").replace("f64", "a number")
        })?;
        rubric.validate()?;
        Ok(rubric)
    }

    /// Whether a plain `@champion` among its opponents is the one that is now `@veteran`.
    pub fn has_first_champion(&self) -> bool {
        self.base == CLASSIC
    }

    /// Whether the two differ at most in what they call that champion.
    pub fn sets_same_exam_as(&self, other: &Rubric) -> bool {
        let plain = |rubric: &Rubric| {
            let mut rubric = rubric.clone();
            let is_classic = rubric.has_first_champion();
            let names = rubric.games.opponents.iter_mut();
            names
                .filter(|name| is_classic && *name == "@champion")
                .for_each(|name| *name = "@veteran".into());
            rubric
        };
        plain(self) == plain(other)
    }

    /// In the order robustness, puzzles, games.
    pub fn weights(&self) -> [f64; 3] {
        [self.robustness.weight, self.puzzles.weight, self.games.weight]
    }

    fn validate(&self) -> Result<(), String> {
        let require = |holds: bool, demand: String| if holds { Ok(()) } else { Err(demand) };
        let (puzzles, games) = (&self.puzzles, &self.games);
        for (key, seconds) in [
            ("startup", self.startup),
            ("robustness.clock", self.robustness.clock),
            ("puzzles.clock", puzzles.clock),
            ("games.clock", games.clock),
        ] {
            require(
                (0.001..=LONGEST_CLOCK).contains(&seconds),
                format!("{key} must be from 0.001 to {LONGEST_CLOCK} seconds"),
            )?;
        }
        for (section, weight) in ["robustness", "puzzles", "games"].into_iter().zip(self.weights())
        {
            require(
                (0.0..=1e6).contains(&weight),
                format!("{section}.weight must be from 0 to 1,000,000"),
            )?;
        }
        require(
            self.weights().iter().sum::<f64>() > 0.0,
            "at least one weight must be above 0".into(),
        )?;
        for (count_key, count, list_key, length, weight) in [
            (
                "puzzles.per_tier",
                puzzles.per_tier,
                "puzzles.tiers",
                puzzles.tiers.len(),
                puzzles.weight,
            ),
            (
                "games.per_opponent",
                games.per_opponent,
                "games.opponents",
                games.opponents.len(),
                games.weight,
            ),
        ] {
            let cure = "To leave the section out, give it a weight of 0";
            require(
                weight == 0.0 || (1..=MOST_OF_A_KIND).contains(&count),
                format!("{count_key} must be from 1 to {MOST_OF_A_KIND}. {cure}"),
            )?;
            require(
                weight == 0.0 || (1..=LONGEST_LIST).contains(&length),
                format!("{list_key} must have from 1 to {LONGEST_LIST} entries. {cure}"),
            )?;
        }
        let tiers = if puzzles.varied { DRAWN_SIZES } else { 5..=60 };
        for (key, sizes, allowed) in [
            ("puzzles.tiers", &puzzles.tiers, tiers),
            ("games.starts", &games.starts, DRAWN_SIZES),
            ("games.paired_starts", &games.paired_starts, PAIRED_SIZES),
        ] {
            require(
                sizes.iter().all(|size| allowed.contains(size)),
                format!("each of {key} must be from {} to {}", allowed.start(), allowed.end()),
            )?;
        }
        require(
            games.starts.len().max(games.paired_starts.len()) <= LONGEST_LIST,
            format!(
                "games.starts and games.paired_starts may each have at most {LONGEST_LIST} entries"
            ),
        )
    }
}

fn overlay(known: &mut Table, given: Table, section: &str) -> Result<(), String> {
    for (key, value) in given {
        let keys = join(known.keys(), ", ");
        match (known.get_mut(&key), value) {
            (None, _) => {
                return Err(format!("there is no key {section}{key}. The keys there are {keys}"));
            }
            (Some(Value::Table(inner)), Value::Table(given)) => {
                overlay(inner, given, &format!("{key}."))?
            }
            (Some(slot), value) => *slot = value,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rubric_overlays_its_base_however_it_was_saved() {
        let rubric = Rubric::parse(b"\xef\xbb\xbf[games]\r\nweight = 2.5\r\n").unwrap();
        assert_eq!(
            (rubric.games.weight, rubric.games.per_opponent, rubric.puzzles.weight),
            (2.5, 12, 45.0)
        );
        let other = Rubric::parse(b"base = 'Advanced'\nstartup = 1").unwrap();
        assert_eq!((&*other.base, other.startup, other.puzzles.varied), ("@advanced", 1.0, true));
    }

    #[test]
    fn a_wrong_key_or_value_is_refused_by_name() {
        for (text, name) in [
            ("[games]\nwieght = 3", "no key games.wieght"),
            ("[puzles]", "no key puzles"),
            ("[games]\nclock = 'ten'", "games.clock"),
            ("[games]\nclock = nan", "games.clock"),
            ("[puzzles]\nper_tier = -1", "puzzles.per_tier"),
            ("[puzzles]\ntiers = [99]", "puzzles.tiers"),
            ("[games]\nopponents = []", "games.opponents"),
            ("[games\n", "line 1"),
            ("[games]\nper_opponent = '2'", "expected a whole number in `games.per_opponent`"),
            ("base = 3", "Choose from @default, @advanced, @classic"),
            ("[games]\nstarts = [5]", "games.starts must be from 10 to 80"),
            ("", "sets nothing"),
        ] {
            let refusal = Rubric::parse(text.as_bytes()).unwrap_err();
            assert!(refusal.contains(name), "{refusal}");
        }
    }
}
