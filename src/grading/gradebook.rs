//! A grading run's folder: its settings, and a folder for each finished student.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Marks, Rubric};
use crate::error::{Error, Result, write_failure};
use crate::player::Entrant;
use crate::referee::Record;
use crate::rules::{ClockKind, Rules};
use crate::seed::Seed;
use crate::store::files::{first_difference, lock, read_document, write_document, write_whole};
use crate::store::{GAMES_FILE, line_of};

/// It holds the seed, so it is the teacher's alone.
const SETTINGS_FILE: &str = "grading.json";
const FEEDBACK_FILE: &str = "feedback.txt";
/// Written last, so that it stands for a finished student.
const MARKS_FILE: &str = "marks.json";

#[derive(Serialize, Deserialize)]
struct Settings {
    seed: Seed,
    rules: Rules,
    rubric: Rubric,
    /// The SHA-256 of each opponent that is not built in.
    opponents: BTreeMap<String, Option<String>>,
}

pub struct Gradebook {
    folder: PathBuf,
    pub seed: Seed,
    _lock: File,
}

impl Gradebook {
    /// That of the grading in this folder, if it holds one.
    pub fn clock_kind(folder: &Path) -> Result<Option<ClockKind>> {
        let stored: Option<Settings> = read_document(&folder.join(SETTINGS_FILE))?;
        Ok(stored.map(|stored| stored.rules.clock_kind))
    }

    /// A folder that has been used keeps its seed, unless another is asked for, and refuses
    /// other settings.
    pub fn open(
        folder: &Path,
        seed: Option<Seed>,
        rules: &Rules,
        rubric: &Rubric,
        opponents: &[Entrant],
    ) -> Result<Gradebook> {
        let held = fs::create_dir_all(folder)
            .and_then(|()| File::open(folder))
            .map_err(|cause| write_failure(folder, &cause))?;
        lock(&held, folder)?;
        let path = folder.join(SETTINGS_FILE);
        let stored: Option<Settings> = read_document(&path)?;
        let seed =
            seed.or(stored.as_ref().map(|stored| stored.seed)).map_or_else(Seed::draw, Ok)?;
        let opponents = opponents.iter().filter(|opponent| !opponent.is_built_in());
        let opponents =
            opponents.map(|bot| (bot.name.clone(), bot.sha256().map(Into::into))).collect();
        let settings =
            Settings { seed, rules: rules.across_machines(), rubric: rubric.clone(), opponents };
        match stored.map(|stored| first_difference(&stored, &settings)) {
            None => write_document(&path, &settings)?,
            Some(None) => {}
            Some(Some(difference)) => {
                return Err(Error::Input(format!(
                    "{} was graded differently: {difference}. Restore that, or choose another --out",
                    folder.display()
                )));
            }
        }
        Ok(Gradebook { folder: folder.to_owned(), seed, _lock: held })
    }

    /// Whatever a name holds, its folder is one of its own, directly in the run's.
    fn folder_of(&self, name: &str) -> PathBuf {
        let mut safe = name.replace('%', "%25").replace('/', "%2F");
        if safe.starts_with('.') || safe.is_empty() || safe == SETTINGS_FILE {
            safe.insert(0, '%');
        }
        if safe.len() > 200 {
            safe = format!(
                "{}-{}",
                safe.chars().take(40).collect::<String>(),
                self.seed.derive(name, 0)
            );
        }
        self.folder.join(safe)
    }

    /// The stored marks, unless the submission has changed since.
    pub fn finished(&self, bot: &Entrant) -> Result<Option<Marks>> {
        let (folder, now) = (self.folder_of(&bot.name), Marks::blank(bot));
        let Ok(Some(stored)) = read_document::<Marks>(&folder.join(MARKS_FILE)) else {
            return Ok(None);
        };
        if stored.file != now.file {
            let (folder, before, now) = (folder.display(), stored.file, now.file);
            return Err(Error::Input(format!(
                "{folder} holds the marks of {before}, which those of {now} would replace. Grade both together, or remove that folder"
            )));
        }
        let is_same = stored.bot == now.bot && now.sha256.is_some() && stored.sha256 == now.sha256;
        let is_whole = [FEEDBACK_FILE, GAMES_FILE].iter().all(|file| folder.join(file).exists());
        Ok((is_same && is_whole).then_some(stored))
    }

    pub fn save(&self, marks: &Marks, games: &[Record], feedback: &str) -> Result<()> {
        let folder = self.folder_of(&marks.bot);
        let _ = fs::remove_file(folder.join(MARKS_FILE));
        write_whole(&folder.join(GAMES_FILE), games.iter().flat_map(line_of).collect::<Vec<u8>>())?;
        write_whole(&folder.join(FEEDBACK_FILE), feedback)?;
        write_document(&folder.join(MARKS_FILE), marks)
    }
}
