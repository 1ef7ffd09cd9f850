//! Python bots, people, and how they and the built-ins are named.

mod argument;
mod entrant;
#[cfg(unix)]
mod human;
mod provenance;
mod python;
mod typed_move;
mod untimed;

pub use argument::{BotArg, LADDER, as_name};
pub use entrant::{Entrant, Lineup, StoredKind};
pub use provenance::Provenance;
pub use python::Host;
#[cfg(test)]
pub use python::move_in;
#[cfg(unix)]
pub use python::{HostSettings, Inspection, Preload};
pub use typed_move::read_move;
