//! `grade`: the rubric, the exam, the marks and the folder that stores them.
//!
//! Every test of the exam is a real game through the one referee.

mod attempt;
mod details;
mod exam;
pub mod feedback;
mod fixtures;
mod imports;
mod late;
mod lesson;
mod marks;
mod own_puzzles;
mod played;
mod practice;
mod practice_mark;
mod puzzles;
mod rubric;
mod scoring;
mod timing;
mod total;

pub use marks::Marks;
pub use practice::MOST_PRACTICE;
pub use practice_mark::PracticeMark;
pub use rubric::Rubric;

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod conditions;
        mod deadlines;
        mod overrides;
        mod folder;
        mod ledger;
        mod lists;
        mod marking;
        mod options;
        mod outcome;
        mod outputs;
        mod regrade;
        mod feedback_zip;
        mod rubric_file;
        mod run;
        mod settings;
        mod shards;
        mod similarity;
        mod sitting;
        mod students;

        pub use folder::GradingFolder;
        pub use lists::SavedGradebook;
        pub use options::Options;
        pub use outcome::Graded;
        pub use regrade::Moved;
        pub use feedback_zip::Returned;
        pub use rubric_file::rubric_to_print;
        pub use run::run;
        pub use students::list;
    }
}
