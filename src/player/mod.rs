//! The players that need an operating system: Python bots, people, and how both are named.

mod argument;
mod entrant;
mod human;
mod provenance;
mod python;
mod untimed;

pub use argument::{BotArg, as_name};
pub use entrant::{Entrant, Lineup, StoredKind};
pub use human::read_move;
pub use provenance::Provenance;
#[cfg(test)]
pub use python::move_in;
pub use python::{Host, HostSettings, Inspection};
