//! What results say about strength. No I/O.

#[cfg(test)]
mod coverage;
mod elo;
mod evidence;
mod pairs;
#[cfg(unix)]
mod ratings;
mod strength;

pub use elo::{Decision, Elo, Sprt, SprtState};
pub use evidence::{Evidence, Pairing};
pub use pairs::Pairs;
#[cfg(unix)]
pub use ratings::{Rating, rate};
pub use strength::{Standing, Strength};
