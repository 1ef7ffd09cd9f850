//! From what was handed in to a bot's files, its entry and its identity.

mod archive;
mod bundle;
mod code;
mod code_search;
mod entry;
mod find;
mod fingerprint;
mod glob;
pub mod handouts;
mod ignored;
mod junk;
mod layout;
mod lexer;
mod listing;
mod magics;
pub mod names;
mod notebook;
pub mod parts;
mod scan;
mod several_bots;
mod shared;
mod snapshot;
pub mod source;
mod zip_names;

pub use bundle::{Bundle, Pick, Recipe, Upload};
pub use find::{Neighbours, Search};
pub use fingerprint::{Fingerprint, Run};
pub use glob::why_no_submission;
pub use junk::{is_junk_in_archive, is_junk_name};
pub use layout::Layout;
pub use names::{folded, pattern};
pub use several_bots::SeveralBots;
pub use shared::Shared;
pub use snapshot::Snapshot;
