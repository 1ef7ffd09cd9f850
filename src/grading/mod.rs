//! Checks, puzzles and marks. Each is a real game through the one referee.

pub mod checks;
mod exam;
mod fixtures;
mod folder;
mod gradebook;
mod marks;
pub mod overrides;
mod puzzles;
mod roster;
mod rubric;
mod scenarios;
mod sheet;
pub mod similar;
mod trial;
mod version;

pub use exam::{Exam, ExamResult, SectionResult, Test, TestResult};
pub use folder::{GRADEBOOK_FILE, GradingFolder, OVERRIDES_FILE, StoredGrading};
pub use gradebook::{Filled, Gradebook, Target};
pub use marks::{Marks, Overridden, Section, TestMark};
pub use roster::Roster;
pub use rubric::{DEFAULT_RUBRIC, Rubric, built_in_rubric};
pub use trial::HOPELESS_AFTER;
pub use version::ExamVersion;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::player::{Entrant, Fault, Host};
use crate::referee::try_loading;
use crate::workers;

pub struct Settings<'a> {
    pub exam: &'a Exam<'a>,
    pub students: &'a [&'a Entrant],
    pub jobs: usize,
}

pub enum Event<'a> {
    /// Before anyone is marked.
    OpponentCannotLoad {
        opponent: &'a Entrant,
        fault: Fault,
    },
    Marked {
        student: &'a Entrant,
        result: ExamResult,
    },
    /// One bot may bring the machine to its limits, and the rest must still be marked.
    NotMarked {
        student: &'a Entrant,
        error: Error,
    },
}

impl Settings<'_> {
    pub fn students_at_once(&self) -> usize {
        self.jobs.min(self.students.len()).max(1)
    }
}

pub fn run(
    settings: &Settings,
    host: &Host,
    cancel: &Cancel,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<()> {
    let (&Settings { exam, students, jobs }, at_once) = (settings, settings.students_at_once());
    for opponent in exam.opponents().iter().filter(|opponent| !opponent.is_built_in()) {
        for (opponent, fault) in
            try_loading(std::slice::from_ref(opponent), host, exam.seed, 1, cancel)?
        {
            listen(Event::OpponentCannotLoad { opponent, fault })?;
        }
    }
    let mark = |student| match exam.sit(student, jobs / at_once, host, cancel) {
        Ok(result) => Ok(Event::Marked { student, result }),
        Err(error @ Error::Judge(_)) => Ok(Event::NotMarked { student, error }),
        Err(error) => Err(error),
    };
    workers::for_each(at_once, cancel, students.iter().copied(), mark, listen)
}
