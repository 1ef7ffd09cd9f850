//! `grade`: the rubric, the exam, the marks and the folder that stores them.
//!
//! Every test of the exam is a real game through the one referee.

mod exam;
pub mod feedback;
mod fixtures;
mod folder;
mod ledger;
mod marks;
mod outcome;
mod outputs;
mod puzzles;
mod rubric;
mod run;
mod students;
mod summary;

use std::path::PathBuf;

pub use marks::Marks;
pub use outcome::{Graded, SavedGradebook};
#[cfg(test)]
pub use rubric::Rubric;
pub use rubric::rubric_to_print;
pub use run::run;
pub use students::list;

use crate::class::Target;
use crate::setup::PlayOptions;
use crate::submission::Pick;

pub struct Options {
    /// Exports or single submissions. With none, the marks that `out` holds are given again.
    pub bots: Vec<PathBuf>,
    /// Those of `bots` that the user has said are exports.
    pub exports: Vec<PathBuf>,
    /// The ids of the students to take from an export, or whose the one submission is.
    pub students: Vec<String>,
    pub entries: Vec<(String, Pick)>,
    pub rubric: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub gradebook: Option<(PathBuf, Target)>,
    /// Code that the class was given, which does not count as similar.
    pub starters: Vec<PathBuf>,
    /// Whether a student uploaded the one submission to Gradescope.
    pub is_for_gradescope: bool,
    pub play: PlayOptions,
}

impl Options {
    fn gradebook_file(&self) -> Option<&PathBuf> {
        self.gradebook.as_ref().map(|(path, _)| path)
    }
}
