//! From a bot's name on the command line to a private snapshot of its files.

mod argument;
mod bundle;
mod listing;
mod scan;
mod snapshot;

pub use argument::{BotArg, unique_names};
pub use bundle::{Bundle, Neighbours};
pub use scan::Scan;
pub use snapshot::Snapshot;
