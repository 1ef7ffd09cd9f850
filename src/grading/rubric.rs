//! What a grade is made of: weights, counts, clocks and opponents.

use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::{Itertools, join};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::late::Late;
use super::marks::to_hundredths;
use crate::class::overrides::ManualPart;
use crate::rules::{LONGEST_CLOCK, Rules};
use crate::solver::{DRAWN_SIZES, PAIRED_SIZES};
use crate::store::migrate;
use crate::submission::pattern;
use crate::text::{decoded, one_line};

pub(super) const DEFAULT_RUBRIC: &str = "@default";
const BUILT_IN: [(&str, &str); 2] = [
    (DEFAULT_RUBRIC, include_str!("rubrics/default.toml")),
    ("@advanced", include_str!("rubrics/advanced.toml")),
];
const MOST_OF_A_KIND: u32 = 1000;
const LONGEST_LIST: usize = 20;
const TOP_KEYS: [&str; 4] = ["base", "startup", "imports", "playground"];
/// The keys that have no value in a built-in rubric, each after its section.
const OPTIONAL_KEYS: [(&str, &str); 4] =
    [("", "imports"), ("", "playground"), ("", "late"), ("puzzles.", "positions")];

static WEB_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?i)https?://[^\x00-\x20#]{1,500}$"));

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    pub base: String,
    pub startup: f64,
    pub robustness: Robustness,
    pub puzzles: Puzzles,
    pub games: Games,
    #[serde(default, skip_serializing_if = "Manual::is_unused")]
    pub manual: Manual,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late: Option<Late>,
    /// The modules that students may import. Without a list they may import any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imports: Option<Vec<String>>,
    /// The address of a playground, to which the examples in feedback link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub playground: Option<String>,
}

/// The part that the teacher marks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manual {
    pub weight: f64,
    /// What the students know it as, such as "report".
    pub name: String,
}

impl Manual {
    fn is_unused(&self) -> bool {
        self.weight == 0.0
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Robustness {
    pub weight: f64,
    pub clock: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Puzzles {
    pub weight: f64,
    pub clock: f64,
    pub tiers: Vec<u32>,
    pub per_tier: u32,
    /// The teacher's own positions. If there are any, they replace the tiers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub positions: Vec<Vec<u32>>,
    /// The file that they come from. A grading stores only the positions.
    #[serde(skip)]
    pub positions_file: Option<PathBuf>,
}

impl Puzzles {
    pub fn count(&self) -> usize {
        match self.positions.len() {
            0 => self.tiers.len() * self.per_tier as usize,
            own => own,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Games {
    pub weight: f64,
    pub clock: f64,
    pub opponents: Vec<String>,
    pub per_opponent: u32,
    pub starts: Vec<u32>,
    pub paired_starts: Vec<u32>,
}

pub(super) fn built_in_rubric(name: &str) -> Result<&'static str, String> {
    let is_it = |known: &str| known[1..].eq_ignore_ascii_case(name.trim().trim_start_matches('@'));
    let found = BUILT_IN.iter().find(|(known, _)| is_it(known));
    found.map(|(_, text)| *text).ok_or_else(|| {
        let names = join(BUILT_IN.map(|(name, _)| name), ", ");
        format!("there is no built-in rubric {}. Choose from {names}", one_line(name, 80))
    })
}

impl Rubric {
    pub fn parse(bytes: &[u8]) -> Result<Rubric, String> {
        let mut given: Table = decoded(bytes).parse().map_err(|error| {
            format!("{error}Correct that line. Write a number with no unit, as in `weight = 25`, and put any other value in quotes")
        })?;
        check_sections(&given)?;
        if given.is_empty() {
            return Err("it sets nothing. Start from `sylver-judge grade --print-rubric`".into());
        }
        let base = given.remove("base").unwrap_or(DEFAULT_RUBRIC.into());
        let base = built_in_rubric(base.as_str().unwrap_or(base.type_str()));
        let mut table: Table = base
            .map_err(|cause| format!("its base is wrong: {cause}"))?
            .parse()
            .expect("the built-in rubrics are valid");
        migrate::rubric_file(&mut given)?;
        let late = given.remove("late").map(Late::parse).transpose()?;
        overlay(&mut table, given, "")?;
        let positions =
            table.get_mut("puzzles").and_then(|it| it.as_table_mut()?.remove("positions"));
        let positions = positions.map(|file| file.as_str().filter(|it| !it.is_empty()).map(PathBuf::from).ok_or(
            "puzzles.positions must be the name of a file, in quotes, that has one position on each line",
        ));
        let mut rubric: Rubric = table.try_into().map_err(|error| {
            let error = error.to_string().trim().replace('\n', " ");
            error.replace("expected u32", "expected a whole number").replace("f64", "a number")
        })?;
        (rubric.late, rubric.puzzles.positions_file) = (late, positions.transpose()?);
        rubric.imports = rubric.imports.map(super::imports::normalised).transpose()?;
        rubric.validate()?;
        Ok(rubric)
    }

    /// Gives how many of the 100 marks a part of this weight is worth.
    pub fn marks_for(&self, weight: f64) -> f64 {
        100.0 * weight / (self.weights().iter().sum::<f64>() + self.manual.weight)
    }

    pub(super) fn manual_part(&self) -> Option<ManualPart> {
        let Manual { name, weight } = self.manual.clone();
        let marks = to_hundredths(self.marks_for(weight));
        (weight > 0.0).then_some(ManualPart { name, weight, marks })
    }

    /// Gives the seconds for the call on the empty position that comes before a test with this clock.
    pub fn warm_up_allowance(&self, clock: f64) -> f64 {
        Rules { clock, startup: self.startup, warm_up: true, ..Rules::default() }
            .warm_up_allowance()
    }

    /// Gives the weights of robustness, puzzles and games, in that order.
    pub fn weights(&self) -> [f64; 3] {
        [self.robustness.weight, self.puzzles.weight, self.games.weight]
    }

    pub(super) fn validate(&self) -> Result<(), String> {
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
        require(
            self.playground.as_deref().is_none_or(|address| WEB_ADDRESS.is_match(address)),
            "playground must be a web address that starts with https:// or http://, with no space and no # in it".into(),
        )?;
        let Manual { weight, name } = &self.manual;
        require((0.0..=1e6).contains(weight), "manual.weight must be from 0 to 1,000,000".into())?;
        require(
            *weight == 0.0 || (!name.trim().is_empty() && *name == one_line(name, 60)),
            "manual.name must be one line of up to 60 characters, such as \"report\"".into(),
        )?;
        let lists = [
            ("puzzles.per_tier", puzzles.per_tier, "puzzles.tiers", puzzles.tiers.len()),
            ("games.per_opponent", games.per_opponent, "games.opponents", games.opponents.len()),
        ];
        let has_own_puzzles = puzzles.positions_file.is_some() || !puzzles.positions.is_empty();
        let weights = [if has_own_puzzles { 0.0 } else { puzzles.weight }, games.weight];
        for ((count_key, count, list_key, length), weight) in lists.into_iter().zip(weights) {
            let advice = "To leave the section out, give it a weight of 0";
            require(
                weight == 0.0 || (1..=MOST_OF_A_KIND).contains(&count),
                format!("{count_key} must be from 1 to {MOST_OF_A_KIND}. {advice}"),
            )?;
            require(
                weight == 0.0 || (1..=LONGEST_LIST).contains(&length),
                format!("{list_key} must have from 1 to {LONGEST_LIST} entries. {advice}"),
            )?;
        }
        for (key, sizes, allowed) in [
            ("puzzles.tiers", &puzzles.tiers, DRAWN_SIZES),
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

/// In TOML, a line that is added at the end of the file belongs to the last section.
fn check_sections(given: &Table) -> Result<(), String> {
    let sections = given.iter().filter_map(|(name, value)| Some((name, value.as_table()?)));
    match sections.cartesian_product(TOP_KEYS).find(|((_, keys), key)| keys.contains_key(*key)) {
        Some(((section, _), key)) => Err(format!(
            "{key} is in the section [{section}], but must not be in any section. Move it to the top of the file"
        )),
        None => Ok(()),
    }
}

fn overlay(known: &mut Table, given: Table, section: &str) -> Result<(), String> {
    for (key, value) in given {
        let optional = OPTIONAL_KEYS.iter().filter(|it| it.0 == section).map(|it| it.1);
        let keys = known.keys().map(String::as_str).chain(optional).unique().join(", ");
        let is_optional = OPTIONAL_KEYS.contains(&(section, &key));
        match (known.get_mut(&key), value) {
            (None, value) if is_optional => _ = known.insert(key, value),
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
            (2.5, 18, 36.0)
        );
        let other = Rubric::parse(b"base = 'Advanced'\nstartup = 1").unwrap();
        assert_eq!((&*other.base, other.startup, other.puzzles.per_tier), ("@advanced", 1.0, 12));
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
            ("[manual]\nweight = 25%", "with no unit"),
            ("[late]\ndue = 2026-03-14\nimports = []", "imports is in the section [late]"),
            ("[games]\nstartup = 1", "Move it to the top"),
            ("[games]\nper_opponent = '2'", "expected a whole number in `games.per_opponent`"),
            ("base = 3", "Choose from @default, @advanced"),
            ("base = '@classic'", "no built-in rubric @classic"),
            ("[puzzles]\nvaried = false", "puzzles.varied has been removed"),
            ("[games]\nstarts = [5]", "games.starts must be from 10 to 80"),
            ("", "sets nothing"),
        ] {
            let refusal = Rubric::parse(text.as_bytes()).unwrap_err();
            assert!(refusal.contains(name), "{refusal}");
        }
    }
}
