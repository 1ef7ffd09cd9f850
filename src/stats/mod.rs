//! What results say about strength. No I/O.

#[cfg(test)]
mod coverage;
mod elo;
mod evidence;
#[cfg(unix)]
pub mod paired;
mod pairs;
#[cfg(unix)]
mod ratings;
#[cfg(unix)]
pub mod sparse;
mod strength;

pub use elo::{Decision, Elo, NORMAL_QUANTILE, Sprt, SprtState};
pub use evidence::{Evidence, Pairing};
pub use pairs::Pairs;
#[cfg(unix)]
pub use ratings::{ELO_A_LOG_ODDS, Rating, in_elo, rate, variance_of_a_game};
pub use strength::{Standing, Strength};
