//! The gradebook and the roster of a grading. Its folder keeps a private copy of each, so that later
//! runs need not name them, and never read what an earlier run wrote for importing.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::feedback::summary;
use super::ledger::Ledger;
use super::settings::StoredGrading;
use super::{Marks, Options};
use crate::class::{Filled, Filling, Gradebook, History, Lists, Roster, System, Target};
use crate::error::{Blame, Result};
use crate::rules::Bytes;
use crate::store::files::{Writing, document_text, read_document, read_file};
use crate::store::{COPIES, GRADEBOOK_FILE};

const LARGEST_LIST: Bytes = Bytes(32 << 20);
const EXPORT_COPY: &str = "export.csv";
pub const ROSTER_COPY: &str = "roster.csv";
const RECORD: &str = "gradebook.json";

/// The column that this grading fills, and what it has written there.
#[derive(Serialize, Deserialize)]
struct GradebookState {
    target: Target,
    history: History,
    /// Whether the last file for the whole class was written before the teacher had marked everybody's part.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_unfinished: bool,
}

pub struct ClassLists {
    pub lists: Lists,
    /// The files that the folder has no copy of yet, by the names of their copies.
    new_files: Vec<(&'static str, Vec<u8>)>,
    target: Option<Target>,
    /// It is `None` if an earlier release filled the gradebook, and kept no history.
    history: Option<History>,
    /// Whether the command names the very export that an earlier one did.
    has_same_export: bool,
    is_unfinished: bool,
}

pub struct SavedGradebook {
    pub path: PathBuf,
    pub column: String,
    pub points: f64,
    pub is_for_moodle: bool,
    /// Whether the whole class was compared with the export, and not with an earlier file.
    pub is_first: bool,
    /// Whether marks have been written since that export was made.
    pub is_stale: bool,
    pub filled: Filled,
}

fn copy_in(out: &Path, name: &str) -> PathBuf {
    out.join(COPIES).join(name)
}

pub fn has_gradebook(out: &Path) -> bool {
    copy_in(out, RECORD).exists()
}

impl ClassLists {
    pub fn read(options: &Options, stored: Option<&StoredGrading>) -> Result<ClassLists> {
        let copy = |name| stored.map(|it| copy_in(&it.folder, name)).filter(|path| path.exists());
        let mut all = ClassLists {
            lists: Lists::default(),
            new_files: Vec::new(),
            target: None,
            history: Some(History::default()),
            has_same_export: false,
            is_unfinished: false,
        };
        if let Some(path) = options.roster.clone().or(copy(ROSTER_COPY)) {
            let bytes = read_file(&path, LARGEST_LIST)?;
            let roster = Roster::read(&bytes);
            all.lists.roster =
                Some(roster.or_input(|| format!("cannot use the roster {}", path.display()))?);
            all.new_files.extend(options.roster.is_some().then_some((ROSTER_COPY, bytes)));
        }
        let record: Option<GradebookState> =
            copy(RECORD).map(|it| read_document(&it)).transpose()?.flatten();
        all.is_unfinished = record.as_ref().is_some_and(|record| record.is_unfinished);
        let (earlier_file, earlier_target, history) = match record {
            Some(GradebookState { target, history, .. }) => {
                (copy(EXPORT_COPY), Some(target), Some(history))
            }
            None => {
                let (file, target) = stored.and_then(StoredGrading::earlier_gradebook).unzip();
                (file, target, None)
            }
        };
        let Some(path) = options.gradebook.as_ref().or(earlier_file.as_ref()) else {
            if options.overwrite {
                refuse!(
                    "--overwrite replaces marks in a gradebook, and this folder has none. Add --gradebook FILE and --column TEXT"
                );
            }
            return Ok(all);
        };
        let typed = options.column.clone().map(|column| Target { column, points: None });
        let target = typed.or(earlier_target.clone()).unwrap_or_default();
        let bytes = read_file(path, LARGEST_LIST)?;
        let read = |target: Target| {
            let target = Target { points: options.points.or(target.points), ..target };
            let book = Gradebook::read(&bytes, &target);
            book.map(|book| (Target { column: book.column_name().into(), ..target }, book))
        };
        let (target, book) =
            read(target).or_input(|| format!("cannot fill the gradebook {}", path.display()))?;
        if earlier_target.is_some_and(|earlier| earlier.column == target.column) {
            all.history = history;
        }
        let stored_export = copy(EXPORT_COPY).and_then(|path| std::fs::read(path).ok());
        all.has_same_export = stored_export.as_ref() == Some(&bytes);
        all.lists.has_new_gradebook = !all.has_same_export;
        all.new_files.extend((!all.has_same_export).then_some((EXPORT_COPY, bytes)));
        (all.target, all.lists.gradebook) = (Some(target), Some(book));
        Ok(all)
    }

    /// Call this before any mark changes. It refuses a gradebook that has none of the class in it.
    pub fn check_against(&mut self, ledger: &Ledger, options: &Options) -> Result<()> {
        let mismatch = |path| Some((path, self.lists.why_nobody_matches(&ledger.class())?));
        if let Some((path, why)) = options.gradebook.as_deref().and_then(mismatch) {
            refuse!(
                "no submission matches a student in the gradebook {}: {why}. To mark the class now, leave out --gradebook",
                path.display()
            );
        }
        if let Some(book) = self.lists.gradebook.as_ref().filter(|_| self.history.is_none()) {
            let is_own_file = options.gradebook.is_none();
            let was_enrolled = |name| ledger.folder.iter().any(|it| it.account_of(name).is_some());
            let claims = ledger.class().into_iter().filter_map(|result @ (name, _)| {
                match ledger.marks.get(name) {
                    Some(marks) => Some(self.lists.claim(result, Some(marks.score?))),
                    None => {
                        (is_own_file && was_enrolled(name)).then(|| self.lists.claim(result, None))
                    }
                }
            });
            self.history = Some(book.history_of(&claims.collect_vec()));
        }
        Ok(())
    }

    /// Keeps the lists, and writes the file to import. `has_late_work` says that this run marked work
    /// which the folder had not seen.
    pub fn save(
        &self,
        ledger: &Ledger,
        options: &Options,
        has_late_work: bool,
    ) -> Result<Option<SavedGradebook>> {
        let Some(folder) = &ledger.folder else { return Ok(None) };
        let (mut changes, out) = (folder.begin(), folder.path());
        for (name, bytes) in &self.new_files {
            changes.write(&copy_in(out, name), bytes, Writing::PRIVATE)?;
        }
        let Some((book, target)) = self.lists.gradebook.as_ref().zip(self.target.clone()) else {
            return changes.commit().map(|()| None);
        };
        let claim = |result, marks: Option<&Marks>| {
            self.lists.claim_with(result, marks.and_then(|it| it.score), || marks.map(summary))
        };
        let others = ledger.without_work();
        let of_class =
            ledger.class().into_iter().map(|it| claim(it, ledger.standing_marks(it.0).as_deref()));
        let of_others =
            others.iter().map(|(account, it)| claim((&it.bot, Some(account)), Some(it)));
        let claims = of_class.chain(of_others).collect_vec();

        let (mut history, is_named) =
            (self.history.clone().unwrap_or_default(), options.gradebook.is_some());
        let is_stale = (self.has_same_export || !is_named) && !history.is_empty();
        // A teacher may enter their marks over several days, and import once at the end.
        let is_first = !is_stale || self.is_unfinished || (is_named && !has_late_work);
        let is_unfinished = is_first && ledger.marks.values().any(Marks::awaits_manual_mark);
        if is_first {
            history.start_again(!is_stale);
        }
        let filled =
            book.fill(&claims, &mut history, Filling { is_first, overwrites: options.overwrite });
        let (path, column) = (out.join(GRADEBOOK_FILE), target.column.clone());
        changes.write(&path, &filled.bytes, Writing::USUAL)?;
        changes.write(
            &copy_in(out, RECORD),
            document_text(&GradebookState { target, history, is_unfinished }),
            Writing::PRIVATE,
        )?;
        changes.commit()?;
        let (points, is_for_moodle) = (book.points, book.system() == Some(System::Moodle));
        Ok(Some(SavedGradebook { path, column, points, is_for_moodle, is_first, is_stale, filled }))
    }
}
