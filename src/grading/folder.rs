//! A grading run's folder: its settings, and a folder for each finished student.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::gradebook::Target;
use super::marks::Marks;
use super::roster::{Occupant, Roster};
use super::rubric::Rubric;
use super::version::ExamVersion;
use crate::error::{Blame, Error, Result, write_failure};
use crate::player::{Entrant, Submission};
use crate::record::{Identity, Record, Seat, Stage};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::store::files::{first_difference, lock, read_document, write_document, write_whole};
use crate::store::outputs::resolved;
use crate::store::{GAMES_FILE, PLAN_FILE, line_of, read_games};
use crate::submission::{Account, FileRule, Fingerprint};

/// It holds the seed, so it is the teacher's alone.
const SETTINGS_FILE: &str = "grading.json";
const FEEDBACK_FILE: &str = "feedback.txt";
/// Written last, so that it stands for a finished student.
const MARKS_FILE: &str = "marks.json";
const FINGERPRINT_FILE: &str = "fingerprint.json";
/// In a student's folder: a numbered folder for each marking that was replaced.
const EARLIER: &str = "earlier";
pub const GRADEBOOK_FILE: &str = "gradebook.csv";
pub const OVERRIDES_FILE: &str = "overrides.csv";
const OWN_FILES: [&str; 3] = [SETTINGS_FILE, GRADEBOOK_FILE, OVERRIDES_FILE];
const STUDENTS_FILES: [&str; 3] = [FEEDBACK_FILE, GAMES_FILE, MARKS_FILE];

/// What every run into one folder must share.
#[derive(Serialize, Deserialize)]
struct Settings {
    seed: Seed,
    rules: Rules,
    rubric: Rubric,
    /// The SHA-256 of each opponent that is not built in.
    opponents: BTreeMap<String, Option<String>>,
    /// Theirs too. The first release stored none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "opponents_identities")]
    identities: Option<BTreeMap<String, Identity>>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredGrading {
    #[serde(flatten)]
    settings: Settings,
    #[serde(default = "first_version")]
    exam: ExamVersion,
    #[serde(default)]
    pub submissions: Roster,
    /// The column that was last filled, which later runs keep up to date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<Target>,
}

fn first_version() -> ExamVersion {
    ExamVersion::FIRST
}

impl StoredGrading {
    /// `None` for a folder that no grading wrote.
    pub fn read(folder: &Path) -> Result<Option<StoredGrading>> {
        let stored: Option<StoredGrading> = read_document(&folder.join(SETTINGS_FILE))?;
        if stored.as_ref().is_some_and(|stored| stored.exam > ExamVersion::CURRENT) {
            let folder = folder.display();
            return Err(Error::Input(format!(
                "{folder} was graded with a newer exam. Upgrade sylver-judge"
            )));
        }
        Ok(stored)
    }

    pub fn rubric(&self) -> &Rubric {
        &self.settings.rubric
    }

    pub fn rules(&self) -> &Rules {
        &self.settings.rules
    }

    /// For its opponents and shared files, which are part of the exam.
    pub fn file_rule(&self) -> FileRule {
        if self.settings.identities.is_some() { FileRule::Current } else { FileRule::FirstRelease }
    }
}

pub struct GradingFolder {
    folder: PathBuf,
    stored: StoredGrading,
    _lock: File,
}

impl GradingFolder {
    /// A folder that has been used keeps its exam, and its seed unless another is asked for.
    /// It refuses other settings.
    pub fn open(
        folder: &Path,
        seed: Option<Seed>,
        rules: &Rules,
        rubric: &Rubric,
        opponents: &[Entrant],
    ) -> Result<GradingFolder> {
        let held = fs::create_dir_all(folder)
            .and_then(|()| File::open(folder))
            .map_err(|cause| write_failure(folder, &cause))?;
        lock(&held, folder)?;
        let stored = StoredGrading::read(folder)?;
        let before = stored.as_ref().map(|stored| &stored.settings);
        let opponents = opponents.iter().filter(|opponent| !opponent.is_built_in());
        let identities: BTreeMap<String, Identity> =
            opponents.map(|bot| (bot.name.clone(), bot.identity().essentials())).collect();
        let settings = Settings {
            seed: seed.or(before.map(|before| before.seed)).map_or_else(Seed::draw, Ok)?,
            rules: rules.across_machines(),
            rubric: rubric.clone(),
            opponents: identities
                .iter()
                .map(|(name, bot)| (name.clone(), bot.sha256.clone()))
                .collect(),
            identities: before
                .is_none_or(|before| before.identities.is_some())
                .then_some(identities),
        };
        if let Some(difference) = before.and_then(|before| first_difference(before, &settings)) {
            return Err(Error::Input(format!(
                "{} was graded differently: {difference}. Restore that, or choose another --out",
                folder.display()
            )));
        }
        let new = StoredGrading {
            settings,
            exam: ExamVersion::CURRENT,
            submissions: Roster::default(),
            gradebook: None,
        };
        Ok(GradingFolder { folder: folder.to_owned(), stored: stored.unwrap_or(new), _lock: held })
    }

    pub fn seed(&self) -> Seed {
        self.stored.settings.seed
    }

    pub fn exam_version(&self) -> ExamVersion {
        self.stored.exam
    }

    pub fn roster(&self) -> &Roster {
        &self.stored.submissions
    }

    /// Renames the students where it must. Nothing is stored yet.
    pub fn assign_names(&self, class: &[Submission], students: &mut [Entrant]) {
        self.roster().assign_names(&self.folder, class, students, |name| self.occupant(name));
    }

    /// Stores the settings, and whose each name is.
    pub fn enrol<'a>(
        &mut self,
        class: impl Iterator<Item = (&'a Submission, &'a Entrant)>,
    ) -> Result<()> {
        class.for_each(|(submission, student)| {
            self.stored.submissions.enrol(&self.folder, submission, student)
        });
        write_document(&self.folder.join(SETTINGS_FILE), &self.stored)
    }

    pub fn save_gradebook(&mut self, bytes: &[u8], target: &Target) -> Result<PathBuf> {
        let path = self.folder.join(GRADEBOOK_FILE);
        write_whole(&path, bytes)?;
        self.stored.gradebook = Some(target.clone());
        write_document(&self.folder.join(SETTINGS_FILE), &self.stored).map(|()| path)
    }

    pub fn account_of(&self, name: &str) -> Option<&Account> {
        self.roster().get(name)?.account.as_ref()
    }

    /// Everybody else who has been marked here, by name.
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

    /// The files of a grading in `folder` that this report could be, whoever its students are.
    pub fn files_at_risk_from(report: &Path, folder: &Path) -> Vec<PathBuf> {
        let report = resolved(report);
        let inside = report.strip_prefix(resolved(folder)).ok().and_then(|inside| inside.parent());
        let student = inside.filter(|student| student.components().count() == 1);
        let files =
            student.into_iter().flat_map(|student| STUDENTS_FILES.map(|file| student.join(file)));
        files
            .chain([SETTINGS_FILE, OVERRIDES_FILE].map(PathBuf::from))
            .map(|file| folder.join(file))
            .collect()
    }

    pub fn files_of(&self, student: &Entrant) -> [PathBuf; 3] {
        STUDENTS_FILES.map(|file| self.folder_of(&student.name).join(file))
    }

    /// Whatever a name holds, its folder is one of its own, directly in the run's.
    fn folder_of(&self, name: &str) -> PathBuf {
        let mut safe = name.replace('%', "%25").replace('/', "%2F");
        if safe.starts_with('.') || safe.is_empty() || OWN_FILES.contains(&&*safe) {
            safe.insert(0, '%');
        }
        if safe.len() > 200 {
            safe = format!(
                "{}-{}",
                safe.chars().take(40).collect::<String>(),
                self.seed().derive(name, 0)
            );
        }
        self.folder.join(safe)
    }

    fn occupant(&self, name: &str) -> Occupant {
        let holds = |file: &str| self.folder_of(name).join(file).exists();
        // The first release listed no students, so there such files are an unfinished one's.
        let is_listed = self.stored.file_rule() != FileRule::FirstRelease;
        match self.marks_of(name) {
            Some(marks) => Occupant::Marks(marks.into()),
            None if holds(PLAN_FILE) || (is_listed && STUDENTS_FILES.into_iter().any(holds)) => {
                Occupant::Stranger
            }
            None => Occupant::Nobody,
        }
    }

    /// Whether marking a student afresh would replace the games in this folder.
    pub fn is_a_students(folder: &Path) -> bool {
        folder.join(MARKS_FILE).exists()
    }

    pub fn marks_of(&self, name: &str) -> Option<Marks> {
        read_document(&self.folder_of(name).join(MARKS_FILE)).ok()?
    }

    /// The stored marks, unless the submission has changed, or the machine may have been at fault.
    pub fn finished(&self, student: &Entrant) -> Option<Marks> {
        let marks = self.marks_of(&student.name)?;
        let is_same = marks.bot == student.name && marks.identity.is_same_as(&student.identity());
        let is_whole = self.files_of(student).iter().all(|file| file.exists());
        (is_same && is_whole && self.had_all_it_needed(&marks)).then_some(marks)
    }

    /// Whether the bot ever loaded, and never lacked a module.
    fn had_all_it_needed(&self, marks: &Marks) -> bool {
        let (mut has_loaded, mut lacked_module) = (false, false);
        let path = self.folder_of(&marks.bot).join(GAMES_FILE);
        let read = read_games(&path, |entry| {
            let record = entry.into_record(&path)?;
            // A group's games bear one member's name.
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

    pub fn save(
        &self,
        marks: &Marks,
        games: &[Record],
        code: Option<&Fingerprint>,
        feedback: &str,
    ) -> Result<()> {
        let folder = self.folder_of(&marks.bot);
        let is_same = |old: &Marks| {
            old.identity.is_same_as(&marks.identity) && old.judged_score() == marks.judged_score()
        };
        if self.marks_of(&marks.bot).is_some_and(|old| !is_same(&old)) {
            keep_as_earlier(&folder)?;
        }
        let _ = [MARKS_FILE, FINGERPRINT_FILE].map(|file| fs::remove_file(folder.join(file)));
        write_whole(&folder.join(GAMES_FILE), games.iter().flat_map(line_of).collect::<Vec<u8>>())?;
        if let Some(code) = code {
            write_whole(&folder.join(FINGERPRINT_FILE), serde_json::json!(code).to_string())?;
        }
        self.amend(marks, feedback)
    }

    /// For the same games.
    pub fn amend(&self, marks: &Marks, feedback: &str) -> Result<()> {
        let folder = self.folder_of(&marks.bot);
        write_whole(&folder.join(FEEDBACK_FILE), feedback)?;
        write_document(&folder.join(MARKS_FILE), marks)
    }
}

/// Copies and does not move, so that a kill at any moment loses nothing.
fn keep_as_earlier(folder: &Path) -> Result<()> {
    let mut places = (1..).map(|number: u64| folder.join(EARLIER).join(number.to_string()));
    let place =
        places.find(|place| !place.join(MARKS_FILE).exists()).expect("the numbers never run out");
    STUDENTS_FILES.iter().filter(|file| folder.join(file).exists()).try_for_each(|file| {
        let bytes = fs::read(folder.join(file))
            .or_input(|| format!("cannot read {}", folder.join(file).display()))?;
        write_whole(&place.join(file), bytes)
    })
}
