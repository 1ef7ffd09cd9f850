//! grading.json: the exam that a folder's students sit, and who those students are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::rubric::Rubric;
use super::shards::Share;
use crate::class::{Enrolments, Submission};
use crate::error::{Blame, Result};
use crate::player::Entrant;
use crate::record::Identity;
use crate::rules::Rules;
use crate::seed::Seed;
use crate::store::files::read_document;
use crate::store::{GRADING_FILE, migrate};
use crate::submission::{Pick, Starters};

/// Raise this whenever the rules for credit change, so that no class is marked in two ways.
const EXAM_VERSION: u64 = 2;

/// What every mark in one folder must share.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub seed: Seed,
    pub rules: Rules,
    pub rubric: Rubric,
    /// The SHA-256 of each opponent that is not built in.
    pub opponents: BTreeMap<String, Option<String>>,
    pub opponents_identities: BTreeMap<String, Identity>,
    /// The version of `@champion`, if games against it count.
    pub champion: Option<u32>,
}

impl Settings {
    pub fn new(seed: Seed, rules: &Rules, rubric: &Rubric, opponents: &[Entrant]) -> Settings {
        let champion = opponents.iter().find_map(|opponent| opponent.identity().version);
        let opponents = opponents.iter().filter(|opponent| !opponent.is_built_in());
        let hashes = opponents.clone().map(|bot| (bot.name.clone(), bot.identity().sha256));
        Settings {
            seed,
            rules: rules.across_machines(),
            rubric: rubric.clone(),
            champion: champion.filter(|_| rubric.games.weight > 0.0),
            opponents: hashes.collect(),
            opponents_identities: opponents.map(|bot| (bot.name.clone(), bot.identity())).collect(),
        }
    }
}

/// What the teacher has said, and need not say again.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remembered {
    pub python: Option<PathBuf>,
    /// The paths of `--share`, for the commands in the teacher's record.
    pub share: Vec<PathBuf>,
    /// The name of each of the rubric's opponents, in its order.
    pub opponents: Vec<String>,
    pub starters: Starters,
    /// It is there if the folder is one shard of a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share_of_class: Option<Share>,
    /// The seed that the folder began with, if a regrade has changed it. Long names' folders depend on it.
    first_seed: Option<Seed>,
}

impl Remembered {
    fn is_empty(&self) -> bool {
        *self == Remembered::default()
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredGrading {
    pub seed: Seed,
    /// The other settings stay as they were written, since they may hold rules that are gone.
    #[serde(flatten)]
    settings: Map<String, Value>,
    #[serde(default)]
    pub submissions: Enrolments,
    #[serde(default, skip_serializing_if = "Remembered::is_empty")]
    pub remembered: Remembered,
    #[serde(skip)]
    pub folder: PathBuf,
}

impl StoredGrading {
    pub fn new(folder: &Path, settings: &Settings) -> StoredGrading {
        let mut stored = StoredGrading {
            seed: settings.seed,
            settings: Map::new(),
            submissions: Enrolments::default(),
            remembered: Remembered::default(),
            folder: folder.to_owned(),
        };
        stored.replace_settings(settings);
        stored
    }

    pub fn read(folder: &Path) -> Result<Option<StoredGrading>> {
        let stored: Option<StoredGrading> = read_document(&folder.join(GRADING_FILE))?;
        let Some(mut stored) = stored else { return Ok(None) };
        stored.settings.remove("format");
        if stored.settings.get("exam").and_then(Value::as_u64) > Some(EXAM_VERSION) {
            let folder = folder.display();
            refuse!("{folder} was graded with the tests of a newer version. Upgrade sylver-judge");
        }
        stored.settings.get_mut("rules").into_iter().for_each(migrate::rules_of_a_run);
        Ok(Some(StoredGrading { folder: folder.to_owned(), ..stored }))
    }

    /// Fails if nobody more can be marked under these settings.
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.settings.clone();
        migrate::grading_settings(&mut settings, &self.folder)?;
        settings.insert("seed".into(), json!(self.seed));
        self.parse(settings.into())
    }

    pub fn first_seed(&self) -> Seed {
        self.remembered.first_seed.unwrap_or(self.seed)
    }

    /// Gives what the teacher picked in this submission in an earlier run.
    pub fn earlier_pick_in(&self, submission: &Submission) -> Option<Pick> {
        self.submissions.pick_in(submission, &self.folder)
    }

    pub fn rules(&self) -> Result<Rules> {
        self.parse(self.settings.get("rules").cloned().unwrap_or_default())
    }

    /// Gives the file and the column of a gradebook that an earlier release filled.
    pub fn earlier_gradebook<T: DeserializeOwned>(&self) -> Option<(PathBuf, T)> {
        migrate::filled_gradebook(&self.settings, &self.folder)
    }

    pub fn replace_settings(&mut self, settings: &Settings) {
        let new: Map<String, Value> =
            serde_json::from_value(json!(settings)).expect("settings are a JSON object");
        self.remembered.first_seed = Some(self.first_seed()).filter(|&it| it != settings.seed);
        self.seed = settings.seed;
        self.settings.extend(new.into_iter().filter(|(key, _)| key != "seed"));
        self.settings.insert("exam".into(), EXAM_VERSION.into());
    }

    fn parse<T: DeserializeOwned>(&self, value: Value) -> Result<T> {
        let path = self.folder.join(GRADING_FILE);
        let damaged =
            || format!("{} is damaged; restore it, or use another folder", path.display());
        serde_json::from_value(value).or_input(damaged)
    }
}
