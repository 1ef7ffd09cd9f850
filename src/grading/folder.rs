//! A grading's folder: its settings, a folder for each student, and a private copy of their work.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::played::may_go_better;
use super::settings::{Settings, StoredGrading};
use super::sitting::Games;
use super::{Marks, feedback, played};
use crate::built_in::ChampionPlayer;
use crate::class::{Account, FolderContents, Submission};
use crate::error::{Blame, Result, write_failure};
use crate::player::Entrant;
use crate::record::Record;
use crate::store::files::{
    Writing, document_text, first_difference, hide_from_other_users, lock, read_document,
    write_whole,
};
use crate::store::outputs::resolved;
use crate::store::{
    CLASS_PAGE, COPIES, Copies, FEEDBACK_ZIPS, GAMES_FILE, GRADEBOOK_FILE, GRADING_FILE,
    MARKS_FILE, OVERRIDES_FILE, PLAN_FILE, Transaction, lines_of, migrate,
};
use crate::submission::Fingerprint;
use crate::text::slug;

pub(super) const FEEDBACK_FILE: &str = "feedback.txt";
pub(super) const FEEDBACK_PAGE: &str = "feedback.html";
const PRACTICE_FILE: &str = "practice.jsonl";
pub(super) const FINGERPRINT_FILE: &str = "fingerprint.json";
/// This folder inside a student's has a numbered folder for each marking that was replaced.
const EARLIER: &str = "earlier";
/// This folder holds the games of a regrade that has not finished, so that none is played twice.
const REGRADING: &str = ".regrading";
const OWN_FILES: [&str; 6] =
    [GRADING_FILE, CLASS_PAGE, GRADEBOOK_FILE, OVERRIDES_FILE, FEEDBACK_ZIPS[0], FEEDBACK_ZIPS[1]];
const STUDENTS_FILES: [&str; 3] = [FEEDBACK_FILE, GAMES_FILE, MARKS_FILE];
/// Files that are missing from a student's folder if an earlier version marked it.
const NEWER_FILES: [&str; 2] = [FEEDBACK_PAGE, PRACTICE_FILE];
const LONGEST_FOLDER_NAME: usize = 200;

/// Other runs are locked out of it while this value lives.
pub struct GradingFolder {
    pub stored: StoredGrading,
    _lock: File,
}

pub fn practice_file_beside(games: &Path) -> PathBuf {
    games.with_file_name(PRACTICE_FILE)
}

fn every_file() -> impl Iterator<Item = &'static str> {
    STUDENTS_FILES.into_iter().chain(NEWER_FILES)
}

fn lock_folder(folder: &Path) -> Result<File> {
    let held = fs::create_dir_all(folder).and_then(|()| File::open(folder));
    let held = held.map_err(|cause| write_failure(folder, &cause))?;
    lock(&held, folder).map(|()| held)
}

impl GradingFolder {
    /// Gives `None` if nothing has been graded there.
    pub fn open(folder: &Path) -> Result<Option<GradingFolder>> {
        if !folder.join(GRADING_FILE).exists() && !Transaction::is_unfinished(folder) {
            return Ok(None);
        }
        let _lock = lock_folder(folder)?;
        Transaction::finish(folder)?;
        Ok(StoredGrading::read(folder)?.map(|stored| GradingFolder { stored, _lock }))
    }

    /// Nothing is written until the settings are saved.
    pub fn create(folder: &Path, settings: &Settings) -> Result<GradingFolder> {
        let _lock = lock_folder(folder)?;
        if folder.join(GRADING_FILE).exists() {
            refuse!(
                "another run has just started grading into {}. Run this command again",
                folder.display()
            );
        }
        Ok(GradingFolder { stored: StoredGrading::new(folder, settings), _lock })
    }

    pub fn path(&self) -> &Path {
        &self.stored.folder
    }

    /// Fails if anybody who is marked now would meet another champion than the rest of the class did.
    pub fn require_same_champion(&self) -> Result<()> {
        if self.stored.settings()?.champion.is_some_and(|it| it != ChampionPlayer::VERSION) {
            refuse!(
                "{} was graded against an earlier @champion, which has been replaced. Its marks are kept. To mark new work, add --regrade, which plays the whole class's games against the champion again",
                self.path().display()
            );
        }
        Ok(())
    }

    /// The champion may differ, since that matters only if there is work to mark.
    pub fn require_same(&self, settings: &Settings) -> Result<()> {
        let stored = Settings { champion: settings.champion, ..self.stored.settings()? };
        first_difference(&stored, settings).map_or(Ok(()), |difference| {
            Err(input_error!(
                "{} was graded differently: {difference}. To apply the new setting to the whole class, add --regrade. To keep the old setting, leave out the flag that changes it",
                self.path().display()
            ))
        })
    }

    pub fn is_shard(&self) -> bool {
        self.stored.remembered.share_of_class.is_some()
    }

    pub fn copies(&self) -> Copies {
        Copies::of(self.path())
    }

    /// Copies a student's folder, and the record of who they are, from a shard.
    pub fn take_student_of(
        &mut self,
        changes: &mut Transaction,
        shard: &GradingFolder,
        name: &str,
    ) -> Result<()> {
        self.stored.submissions.adopt(name, &shard.stored.submissions);
        let (from, to) = (shard.folder_of(name), self.folder_of(name));
        let files = every_file().chain([FINGERPRINT_FILE]).filter(|file| from.join(file).exists());
        files.into_iter().try_for_each(|file| changes.keep(&from.join(file), &to.join(file)))
    }

    pub fn begin(&self) -> Transaction {
        Transaction::begin(self.path())
    }

    pub fn save_settings(&self, changes: &mut Transaction) -> Result<()> {
        let file = self.path().join(GRADING_FILE);
        hide_from_other_users(&file);
        changes.write(&file, document_text(&self.stored), Writing::PRIVATE)
    }

    /// Renames the students where it must. Nothing is stored yet.
    pub fn assign_names(&self, class: &[Submission], students: &mut [Entrant]) {
        let entered = students.iter().map(|bot| (bot.name.clone(), bot.identity())).collect();
        let contents_of = |name: &str| match self.marks_of(name) {
            Some(marks) => {
                FolderContents::Marks(migrate::completed(name, marks.identity, &entered))
            }
            None if self.holds_results_of(name) => FolderContents::OtherFiles,
            None => FolderContents::Empty,
        };
        self.stored.submissions.assign_names(self.path(), class, students, contents_of);
    }

    fn holds_results_of(&self, name: &str) -> bool {
        STUDENTS_FILES.iter().chain([&PLAN_FILE]).any(|it| self.folder_of(name).join(it).exists())
    }

    /// Gives whether the settings need to be saved.
    pub fn enrol(&mut self, submission: &Submission, student: &Entrant) -> bool {
        self.stored.submissions.enrol(&self.stored.folder, submission, student)
    }

    pub fn account_of(&self, name: &str) -> Option<&Account> {
        self.stored.submissions.get(name)?.account.as_ref()
    }

    pub fn group_of(&self, name: &str) -> Option<&String> {
        self.stored.submissions.get(name)?.group.as_ref()
    }

    /// Gives everybody's stored marks. Those of `named` are left out if they are damaged, since
    /// those students are about to be marked again.
    pub fn class(&self, named: &[&String]) -> Result<Vec<Marks>> {
        let named: HashSet<PathBuf> = named.iter().map(|name| self.folder_of(name)).collect();
        let listed = || format!("cannot list {}", self.path().display());
        let folders = fs::read_dir(self.path()).or_input(listed)?.flatten().map(|it| it.path());
        let marks_in = |folder: PathBuf| {
            let marks: Result<Option<Marks>> = read_document(&folder.join(MARKS_FILE));
            let marks = if named.contains(&folder) { Ok(marks.ok()?) } else { marks };
            // A copy that somebody made of a student's folder is no second student.
            let is_own = |marks: &Marks| {
                self.folder_of(&marks.bot).canonicalize().ok() == folder.canonicalize().ok()
            };
            marks.map(|marks| marks.filter(is_own)).transpose()
        };
        folders.filter_map(marks_in).collect()
    }

    pub fn marks_of(&self, name: &str) -> Option<Marks> {
        read_document(&self.folder_of(name).join(MARKS_FILE)).ok()?
    }

    pub fn games_of(&self, name: &str) -> Vec<Record> {
        played::read(&self.folder_of(name).join(GAMES_FILE))
    }

    /// Gives `None` if the student has no folder.
    pub fn folder_name_of(&self, name: &str) -> Option<String> {
        let folder = Some(self.folder_of(name)).filter(|folder| folder.is_dir())?;
        Some(folder.file_name()?.to_string_lossy().into_owned())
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
            student.into_iter().flat_map(|student| every_file().map(|file| student.join(file)));
        files
            .chain([GRADING_FILE, OVERRIDES_FILE, CLASS_PAGE, COPIES].map(PathBuf::from))
            .map(|file| folder.join(file))
            .collect()
    }

    pub fn files_of(&self, name: &str) -> [PathBuf; 3] {
        STUDENTS_FILES.map(|file| self.folder_of(name).join(file))
    }

    /// Whatever characters a name holds, it gets a folder of its own directly inside the grading's.
    pub(super) fn folder_of(&self, name: &str) -> PathBuf {
        let mut safe = name.replace('%', "%25").replace('/', "%2F");
        if safe.starts_with('.') || safe.is_empty() || OWN_FILES.contains(&&*safe) {
            safe.insert(0, '%');
        }
        if safe.len() > LONGEST_FOLDER_NAME {
            safe = format!("{safe:.40}-{}", self.stored.first_seed().derive(name, 0));
        }
        self.path().join(safe)
    }

    /// Whether these stored marks are still valid: the submission is the same, and no failure was
    /// caused by this machine.
    pub fn is_finished(&self, marks: &Marks, student: &Entrant) -> bool {
        let is_whole = || self.files_of(&marks.bot).iter().all(|file| file.exists());
        marks.identity == student.identity()
            && is_whole()
            && !may_go_better(&self.games_of(&marks.bot), &marks.identity)
    }

    /// Gives every file that may hold games of this student. The current one comes first.
    pub fn games_files_of(&self, name: &str) -> Vec<PathBuf> {
        let earlier = self.earlier_folders(name).take_while(|folder| folder.is_dir()).collect_vec();
        let earlier = earlier.into_iter().rev().map(|folder| folder.join(GAMES_FILE));
        let latest = [self.folder_of(name).join(GAMES_FILE), self.regrading_file(name)];
        latest.into_iter().chain(earlier).collect()
    }

    fn earlier_folders(&self, name: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let earlier = self.folder_of(name).join(EARLIER);
        (1..).map(move |number: u64| earlier.join(number.to_string()))
    }

    fn regrading_file(&self, name: &str) -> PathBuf {
        self.path().join(REGRADING).join(slug(name, None))
    }

    pub fn keep_for_regrade(&self, name: &str, games: &[Record]) -> Result<()> {
        write_whole(&self.regrading_file(name), lines_of(games))
    }

    pub fn end_regrade(&self) {
        let _ = fs::remove_dir_all(self.path().join(REGRADING));
    }

    /// Copies a student's present marks, feedback and games to the next of their earlier folders.
    pub fn keep_as_earlier(&self, changes: &mut Transaction, name: &str) -> Result<()> {
        let place = self.earlier_folders(name).find(|place| !place.join(MARKS_FILE).exists());
        let place = place.expect("the numbers never run out");
        let files = every_file().map(|file| (file, self.folder_of(name).join(file)));
        let mut files = files.filter(|(_, path)| path.exists());
        files.try_for_each(|(file, path)| changes.keep(&path, &place.join(file)))
    }

    pub fn save_games(&self, changes: &mut Transaction, name: &str, games: &Games) -> Result<()> {
        let folder = self.folder_of(name);
        changes.write(&folder.join(PRACTICE_FILE), lines_of(&games.practice), Writing::USUAL)?;
        changes.write(&folder.join(GAMES_FILE), lines_of(&games.marked), Writing::PRIVATE)
    }

    pub fn save_fingerprint(
        &self,
        changes: &mut Transaction,
        name: &str,
        bot: &Entrant,
    ) -> Result<()> {
        let code = bot.bundle().map_or(Fingerprint::of([].into_iter()), |it| it.fingerprint());
        let path = self.folder_of(name).join(FINGERPRINT_FILE);
        changes.write(&path, serde_json::json!(code).to_string(), Writing::USUAL)
    }

    pub fn has_feedback(&self, name: &str) -> bool {
        [FEEDBACK_FILE, FEEDBACK_PAGE].iter().all(|file| self.folder_of(name).join(file).exists())
    }

    pub fn save_feedback(&self, changes: &mut Transaction, marks: &Marks) -> Result<()> {
        let folder = self.folder_of(&marks.bot);
        let [text, page] = [FEEDBACK_FILE, FEEDBACK_PAGE].map(|file| folder.join(file));
        // An earlier version's feedback shows the marked tests. It is set aside for the teacher.
        if marks.lesson.is_none() && text.exists() && !page.exists() {
            changes.keep(&text, &folder.join(EARLIER).join(FEEDBACK_FILE))?;
        }
        changes.write(&text, feedback::text_file(marks), Writing::USUAL)?;
        changes.write(&page, feedback::page(marks), Writing::USUAL)
    }

    /// Saves the marks with their feedback.
    pub fn save_marks(&self, changes: &mut Transaction, marks: &Marks) -> Result<()> {
        self.save_feedback(changes, marks)?;
        let path = self.folder_of(&marks.bot).join(MARKS_FILE);
        changes.write(&path, document_text(marks), Writing::PRIVATE)
    }
}
