//! Course systems and their classes: exports, who is who, gradebooks, overrides and similar code.

mod account;
mod arguments;
mod export;
mod gradebook;
mod named_students;
pub mod overrides;
mod reader;
mod roster;
mod sheet;
pub mod similar;
mod submission;

pub use account::{Account, Student, System};
pub use gradebook::{Filled, Gradebook, Target};
pub use named_students::of_students;
pub use reader::{Expects, Reader};
pub use roster::{FolderContents, Roster};
pub use submission::{Arrival, Recall, Submission, enter_all};
