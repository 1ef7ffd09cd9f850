//! From what was handed in to a bot's files, its entry and its identity.

mod bundle;
mod find;
mod glob;
mod junk;
mod listing;
mod scan;
mod shared;
mod snapshot;

pub use bundle::Bundle;
pub use find::{Neighbours, Search};
pub use glob::why_no_submission;
pub use junk::{FileRule, is_junk_name};
pub use shared::Shared;
pub use snapshot::Snapshot;
