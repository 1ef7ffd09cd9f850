//! A judge for Sylver Coinage bots. The command line is the supported interface.
//!
//! The public modules need no operating system, so they also build for WebAssembly.

pub mod built_in;
pub mod check;
pub mod error;
pub mod game;
pub mod proof;
pub mod record;
pub mod referee;
pub mod rules;
pub mod seed;
pub mod solver;
pub mod text;
pub mod verdict;

#[cfg(unix)]
mod caller;
#[cfg(unix)]
mod cancel;
#[cfg(unix)]
mod class;
#[cfg(unix)]
mod cli;
#[cfg(unix)]
mod doctor;
#[cfg(unix)]
mod grading;
#[cfg(unix)]
mod kits;
#[cfg(unix)]
mod matches;
#[cfg(unix)]
mod player;
#[cfg(unix)]
mod publish;
#[cfg(unix)]
mod report;
#[cfg(unix)]
mod review;
#[cfg(unix)]
mod sandbox;
#[cfg(unix)]
mod serve;
#[cfg(unix)]
mod setup;
#[cfg(unix)]
mod solving;
#[cfg(unix)]
mod stats;
#[cfg(unix)]
mod store;
#[cfg(unix)]
mod submission;
#[cfg(unix)]
mod tournament;
#[cfg(unix)]
mod turn;
#[cfg(unix)]
mod verify;
#[cfg(unix)]
mod workers;

#[cfg(test)]
mod fuzz;

#[cfg(unix)]
pub use cli::run;
