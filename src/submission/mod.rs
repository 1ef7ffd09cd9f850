//! From what was handed in to a bot's files, its entry and its identity.

mod archive;
mod bundle;
mod code;
mod crowd;
mod entry;
mod export;
mod find;
mod fingerprint;
mod first_release;
mod glob;
pub mod handouts;
mod ignored;
mod junk;
mod layout;
mod lexer;
mod listing;
mod names;
mod notebook;
mod scan;
mod shared;
mod snapshot;
mod source;
mod survey;

pub use bundle::{Bundle, Pick, Recipe};
pub use crowd::Crowd;
pub use export::{Account, Export, Student, System, Upload};
pub use find::{Neighbours, Search};
pub use fingerprint::{Fingerprint, Run};
pub use glob::why_no_submission;
pub use junk::{FileRule, is_junk_name};
pub use layout::Layout;
pub use names::{folded, pattern};
pub use shared::Shared;
pub use snapshot::Snapshot;
