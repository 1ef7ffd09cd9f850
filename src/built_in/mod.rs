//! The built-in players that are written in Rust. Those in Python are in sample_bots.

mod awkward;
mod champion;

pub use awkward::{Awkward, Script};
pub use champion::ChampionPlayer;
