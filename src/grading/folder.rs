//! A grading run's folder: its settings, and a folder for each finished student.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::feedback::feedback;
use super::rubric::Rubric;
use super::{Marks, Options};
use crate::class::overrides::{self, EMPTY_OVERRIDES, Override};
use crate::class::{Account, FolderContents, Roster, Submission, Target};
use crate::error::{Blame, Result, write_failure};
use crate::player::Entrant;
use crate::record::{Identity, Record, Seat, Stage};
use crate::rules::{Bytes, Rules};
use crate::seed::Seed;
use crate::store::files::{
    Writing, first_difference, hide_from_other_users, lock, read_document, read_file,
    write_document, write_whole,
};
use crate::store::outputs::resolved;
use crate::store::{
    GAMES_FILE, GRADING_FILE, MARKS_FILE, OVERRIDES_FILE, PLAN_FILE, line_of, migrate, read_games,
};
use crate::submission::Fingerprint;

/// Raise this whenever the rules for credit change, so that no class is marked in two ways.
const EXAM_VERSION: u64 = 2;
const FEEDBACK_FILE: &str = "feedback.txt";
const FINGERPRINT_FILE: &str = "fingerprint.json";
/// This folder inside a student's has a numbered folder for each marking that was replaced.
const EARLIER: &str = "earlier";
pub const GRADEBOOK_FILE: &str = "gradebook.csv";
const OWN_FILES: [&str; 3] = [GRADING_FILE, GRADEBOOK_FILE, OVERRIDES_FILE];
const STUDENTS_FILES: [&str; 3] = [FEEDBACK_FILE, GAMES_FILE, MARKS_FILE];

/// What every run into one folder must share.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub seed: Seed,
    pub rules: Rules,
    pub rubric: Rubric,
    /// The SHA-256 of each opponent that is not built in.
    opponents: BTreeMap<String, Option<String>>,
    opponents_identities: BTreeMap<String, Identity>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredGrading {
    seed: Seed,
    /// The other settings stay as they were written, since they may hold rules that are gone.
    #[serde(flatten)]
    settings: Map<String, Value>,
    #[serde(default)]
    pub submissions: Roster,
    /// The column that was last filled, which later runs keep up to date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<Target>,
    #[serde(skip)]
    folder: PathBuf,
}

impl StoredGrading {
    fn read(folder: &Path) -> Result<Option<StoredGrading>> {
        let stored: Option<StoredGrading> = read_document(&folder.join(GRADING_FILE))?;
        let Some(mut stored) = stored else { return Ok(None) };
        stored.settings.remove("format");
        if stored.settings.get("exam").and_then(Value::as_u64) > Some(EXAM_VERSION) {
            let folder = folder.display();
            refuse!("{folder} was graded with a newer exam. Upgrade sylver-judge");
        }
        Ok(Some(StoredGrading { folder: folder.to_owned(), ..stored }))
    }

    pub fn in_out_folder(options: &Options) -> Result<Option<StoredGrading>> {
        options.out.as_deref().map_or(Ok(None), StoredGrading::read)
    }

    /// Fails if nobody more can be marked under these settings.
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.settings.clone();
        migrate::grading_settings(&mut settings, &self.folder)?;
        settings.insert("seed".into(), json!(self.seed));
        let path = self.folder.join(GRADING_FILE);
        let damaged =
            || format!("{} is damaged; restore it, or use another folder", path.display());
        serde_json::from_value(settings.into()).or_input(damaged)
    }
}

/// Other runs are locked out of it while this value lives.
pub struct GradingFolder {
    folder: PathBuf,
    stored: StoredGrading,
    _lock: File,
}

fn lock_folder(folder: &Path) -> Result<File> {
    let held = fs::create_dir_all(folder).and_then(|()| File::open(folder));
    let held = held.map_err(|cause| write_failure(folder, &cause))?;
    lock(&held, folder).map(|()| held)
}

impl GradingFolder {
    /// Opens a folder to mark into. One that has been used refuses other settings than its own.
    pub fn open(
        folder: &Path,
        seed: Seed,
        rules: &Rules,
        rubric: &Rubric,
        opponents: &[Entrant],
    ) -> Result<GradingFolder> {
        let (_lock, stored) = (lock_folder(folder)?, StoredGrading::read(folder)?);
        let opponents = opponents.iter().filter(|opponent| !opponent.is_built_in());
        let hashes = opponents.clone().map(|bot| (bot.name.clone(), bot.identity().sha256));
        let settings = Settings {
            seed,
            rules: rules.across_machines(),
            rubric: rubric.clone(),
            opponents: hashes.collect(),
            opponents_identities: opponents.map(|bot| (bot.name.clone(), bot.identity())).collect(),
        };
        let before = stored.as_ref().map(StoredGrading::settings).transpose()?;
        if let Some(difference) = before.and_then(|before| first_difference(&before, &settings)) {
            refuse!(
                "{} was graded differently: {difference}. Restore that, or choose another --out",
                folder.display()
            );
        }
        let stored = stored.unwrap_or_else(|| {
            let mut new = json!(settings);
            new["exam"] = EXAM_VERSION.into();
            serde_json::from_value(new).expect("settings hold a seed")
        });
        Ok(GradingFolder { folder: folder.to_owned(), stored, _lock })
    }

    pub fn open_stored(folder: &Path) -> Result<GradingFolder> {
        let held = folder.is_dir().then(|| lock_folder(folder)).transpose()?;
        let (_lock, stored) = held.zip(StoredGrading::read(folder)?).ok_or_else(|| {
            input_error!(
                "{} holds no grading. Name the submissions to mark, or give --out the folder of an earlier grading",
                folder.display()
            )
        })?;
        Ok(GradingFolder { folder: folder.to_owned(), stored, _lock })
    }

    pub fn seed(&self) -> Seed {
        self.stored.seed
    }

    pub fn roster(&self) -> &Roster {
        &self.stored.submissions
    }

    /// Renames the students where it must. Nothing is stored yet.
    pub fn assign_names(&self, class: &[Submission], students: &mut [Entrant]) {
        self.roster().assign_names(&self.folder, class, students, |name| self.contents_of(name));
    }

    pub fn enrol(&mut self, members: &[(&Submission, &Entrant)]) -> Result<()> {
        for (submission, student) in members {
            self.stored.submissions.enrol(&self.folder, submission, student);
        }
        self.save_settings()
    }

    fn save_settings(&self) -> Result<()> {
        let file = self.folder.join(GRADING_FILE);
        hide_from_other_users(&file);
        Writing::PRIVATE.write_document(&file, &self.stored)
    }

    /// Reads the teacher's own marks for these names. A class with ids gets an empty table to fill.
    pub fn overrides<'a>(
        &self,
        names: impl Iterator<Item = &'a String>,
    ) -> Result<HashMap<String, Override>> {
        let path = self.folder.join(OVERRIDES_FILE);
        if !path.exists() && self.roster().accounts().next().is_some() {
            write_whole(&path, EMPTY_OVERRIDES)?;
        }
        let text = if path.exists() { read_file(&path, Bytes(1 << 20))? } else { Vec::new() };
        let id_of = |name: &String| Some(self.account_of(name)?.student.id.clone());
        let class = names.map(|name| (name.clone(), id_of(name))).collect_vec();
        let overrides = overrides::parse(&text).and_then(|all| overrides::assign(all, &class));
        overrides.or_input(|| format!("{} is wrong", path.display()))
    }

    pub fn save_gradebook(&mut self, bytes: &[u8], target: &Target) -> Result<PathBuf> {
        let path = self.folder.join(GRADEBOOK_FILE);
        write_whole(&path, bytes)?;
        self.stored.gradebook = Some(target.clone());
        self.save_settings().map(|()| path)
    }

    pub fn account_of(&self, name: &str) -> Option<&Account> {
        self.roster().get(name)?.account.as_ref()
    }

    /// Gives the stored marks of everybody but `names`, sorted by name.
    pub fn class_but(&self, names: &HashSet<&String>) -> Result<Vec<Marks>> {
        let known: HashSet<PathBuf> = names.iter().map(|name| self.folder_of(name)).collect();
        let listed = || format!("cannot list {}", self.folder.display());
        let folders =
            fs::read_dir(&self.folder).or_input(listed)?.flatten().map(|entry| entry.path());
        let marks_in = |folder: PathBuf| {
            let marks: Result<Option<Marks>> = read_document(&folder.join(MARKS_FILE));
            // A copy that somebody made of a student's folder is no second student.
            let is_own = |marks: &Marks| {
                self.folder_of(&marks.bot).canonicalize().ok() == folder.canonicalize().ok()
            };
            marks.map(|marks| marks.filter(is_own)).transpose()
        };
        let mut class = folders
            .filter(|folder| !known.contains(folder))
            .filter_map(marks_in)
            .collect::<Result<Vec<_>>>()?;
        class.sort_by(|a, b| a.bot.cmp(&b.bot));
        Ok(class)
    }

    pub fn fingerprint_of(&self, name: &str) -> Option<Fingerprint> {
        let stored = read_document(&self.folder_of(name).join(FINGERPRINT_FILE)).ok()?;
        stored.filter(Fingerprint::is_current)
    }

    /// Gives the files of a grading in `folder` that this report might overwrite.
    pub fn files_at_risk_from(report: &Path, folder: &Path) -> Vec<PathBuf> {
        let report = resolved(report);
        let inside = report.strip_prefix(resolved(folder)).ok().and_then(|inside| inside.parent());
        let student = inside.filter(|student| student.components().count() == 1);
        let files =
            student.into_iter().flat_map(|student| STUDENTS_FILES.map(|file| student.join(file)));
        files
            .chain([GRADING_FILE, OVERRIDES_FILE].map(PathBuf::from))
            .map(|file| folder.join(file))
            .collect()
    }

    pub fn files_of(&self, student: &Entrant) -> [PathBuf; 3] {
        STUDENTS_FILES.map(|file| self.folder_of(&student.name).join(file))
    }

    /// Whatever characters a name holds, it gets a folder of its own directly inside the grading's.
    fn folder_of(&self, name: &str) -> PathBuf {
        let mut safe = name.replace('%', "%25").replace('/', "%2F");
        if safe.starts_with('.') || safe.is_empty() || OWN_FILES.contains(&&*safe) {
            safe.insert(0, '%');
        }
        if safe.len() > 200 {
            safe = format!("{safe:.40}-{}", self.seed().derive(name, 0));
        }
        self.folder.join(safe)
    }

    fn contents_of(&self, name: &str) -> FolderContents {
        let holds = |file: &str| self.folder_of(name).join(file).exists();
        match self.marks_of(name) {
            Some(marks) => FolderContents::Marks(marks.identity),
            None if holds(PLAN_FILE) || STUDENTS_FILES.into_iter().any(holds) => {
                FolderContents::OtherFiles
            }
            None => FolderContents::Empty,
        }
    }

    pub fn restore_feedback(&self, marks: &Marks) -> Result<()> {
        let path = self.folder_of(&marks.bot).join(FEEDBACK_FILE);
        if path.exists() { Ok(()) } else { write_whole(&path, feedback(marks)) }
    }

    pub fn marks_of(&self, name: &str) -> Option<Marks> {
        read_document(&self.folder_of(name).join(MARKS_FILE)).ok()?
    }

    /// The stored marks, unless the submission has changed, or the machine may have been at fault.
    pub fn finished(&self, student: &Entrant) -> Option<Marks> {
        let marks = self.marks_of(&student.name)?;
        let is_same = marks.bot == student.name && marks.identity == student.identity();
        let is_whole = self.files_of(student).iter().all(|file| file.exists());
        (is_same && is_whole && self.had_all_it_needed(&marks)).then_some(marks)
    }

    fn had_all_it_needed(&self, marks: &Marks) -> bool {
        let (mut has_loaded, mut lacked_module) = (false, false);
        let path = self.folder_of(&marks.bot).join(GAMES_FILE);
        let read = read_games(&path, |entry| {
            let record = entry.into_record(&path)?;
            // A group's games carry one member's name.
            let has_files =
                |&seat: &Seat| record.bot(seat).is_some_and(|bot| bot.identity == marks.identity);
            let seat = Seat::BOTH.into_iter().find(|&seat| record.names()[seat] == marks.bot);
            let seat = seat.or(Seat::BOTH.into_iter().find(has_files));
            let cause = seat.and_then(|seat| record.cause(seat));
            has_loaded |= cause.is_none_or(|cause| cause.stage != Stage::Loading);
            lacked_module |= cause.is_some_and(|cause| cause.is_missing_module());
            Ok(())
        });
        read.is_ok() && has_loaded && !lacked_module
    }

    pub fn save(&self, marks: &Marks, games: &[Record], code: Option<&Fingerprint>) -> Result<()> {
        let folder = self.folder_of(&marks.bot);
        let is_same = |old: &Marks| {
            old.identity == marks.identity && old.judged_score() == marks.judged_score()
        };
        if self.marks_of(&marks.bot).is_some_and(|old| !is_same(&old)) {
            keep_as_earlier(&folder)?;
        }
        let _ = [MARKS_FILE, FINGERPRINT_FILE].map(|file| fs::remove_file(folder.join(file)));
        write_whole(&folder.join(GAMES_FILE), games.iter().flat_map(line_of).collect::<Vec<u8>>())?;
        if let Some(code) = code {
            write_whole(&folder.join(FINGERPRINT_FILE), serde_json::json!(code).to_string())?;
        }
        self.amend(marks)
    }

    /// Replaces a student's marks and feedback, and keeps their games.
    pub fn amend(&self, marks: &Marks) -> Result<()> {
        let folder = self.folder_of(&marks.bot);
        write_whole(&folder.join(FEEDBACK_FILE), feedback(marks))?;
        write_document(&folder.join(MARKS_FILE), marks)
    }
}

/// Copies and does not move, so that a kill at any moment loses nothing.
fn keep_as_earlier(folder: &Path) -> Result<()> {
    let mut numbered = (1..).map(|number: u64| folder.join(EARLIER).join(number.to_string()));
    let place =
        numbered.find(|place| !place.join(MARKS_FILE).exists()).expect("the numbers never run out");
    STUDENTS_FILES.iter().filter(|file| folder.join(file).exists()).try_for_each(|file| {
        let bytes = fs::read(folder.join(file))
            .or_input(|| format!("cannot read {}", folder.join(file).display()))?;
        write_whole(&place.join(file), bytes)
    })
}
