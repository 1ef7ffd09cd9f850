//! Course systems and their classes: exports, who is who, gradebooks, overrides, times, the names that
//! feedback goes back under, and similar code.

mod account;
mod headings;
mod moment;
pub mod names;
pub mod overrides;
pub mod sheet;

pub use account::{Account, Student, System};
pub use moment::{Moment, named_zone};

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod arguments;
        mod enrolments;
        mod export;
        mod gradebook;
        mod lists;
        mod named_students;
        mod reader;
        pub mod recipients;
        mod roster;
        pub mod similar;
        mod submission;

        pub use enrolments::{Enrolments, FolderContents};
        pub use gradebook::{Filled, Filling, Gradebook, History, Target, WorksheetTimes};
        pub use lists::{Lists, Named, Overrides, WithoutWork};
        pub use named_students::of_students;
        pub use reader::{Expects, Reader};
        pub use roster::Roster;
        pub use submission::{Arrival, Recall, Receipt, Submission, enter_all};
    }
}
