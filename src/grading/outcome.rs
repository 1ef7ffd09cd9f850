//! What a grading gives back, and what is worked out from the whole class's marks.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

use super::Marks;
use super::folder::GradingFolder;
use crate::class::similar::Likeness;
use crate::class::{Filled, Gradebook, Target};
use crate::error::Result;
use crate::seed::Seed;

pub struct Graded {
    pub seed: Seed,
    /// The marks of those whom the command named, in its order. If it named nobody, all of them.
    pub results: Vec<Marks>,
    pub others: Vec<Marks>,
    /// The names that have no mark through the machine's fault.
    pub(super) failures: HashSet<String>,
    pub similar: Vec<Likeness>,
    pub gradebook: Option<SavedGradebook>,
}

pub struct SavedGradebook {
    pub path: PathBuf,
    pub column: String,
    pub points: f64,
    pub filled: Filled,
}

impl Graded {
    pub fn everybody(&self) -> Vec<&Marks> {
        let mut everybody = self.results.iter().chain(&self.others).collect_vec();
        if !self.others.is_empty() {
            everybody.sort_by_key(|marks| &marks.bot);
        }
        everybody
    }

    /// Gives the names that have no mark, or an error if the machine is to blame for one.
    pub fn unmarked(&self) -> Result<Vec<&str>> {
        let unmarked = self.results.iter().filter(|marks| marks.score.is_none());
        match unmarked.clone().find(|marks| self.failures.contains(&marks.bot)) {
            Some(Marks { bot, cause, .. }) => Err(judge_error!(
                "{bot} has no mark: {}. Then run this again",
                cause.as_deref().unwrap_or_default()
            )),
            None => Ok(unmarked.map(|marks| &*marks.bot).collect()),
        }
    }

    pub(super) fn save_gradebook(
        &mut self,
        folder: &mut GradingFolder,
        (book, target): (Gradebook, Target),
    ) -> Result<()> {
        let rows = self.everybody().into_iter();
        let filled = book.fill(rows.map(|it| (&*it.bot, folder.account_of(&it.bot), it.score)));
        let path = folder.save_gradebook(&filled.bytes, &target)?;
        let (column, points) = (target.column, book.points);
        self.gradebook = Some(SavedGradebook { path, column, points, filled });
        Ok(())
    }
}
