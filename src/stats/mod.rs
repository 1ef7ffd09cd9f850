//! What results say about strength. No I/O.

#[cfg(test)]
mod coverage;
mod elo;
mod evidence;
mod pairs;
mod ratings;

pub use elo::{Decision, Elo, Sprt, SprtState};
pub use evidence::{Evidence, Pairing};
pub use pairs::Pairs;
pub use ratings::{Rating, rate};
