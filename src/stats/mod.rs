//! What results say about strength. No I/O.

mod elo;
mod pairs;
mod ratings;

pub use elo::{Decision, Elo, Sprt, SprtState};
pub use pairs::Pairs;
pub use ratings::{Rating, rate};
