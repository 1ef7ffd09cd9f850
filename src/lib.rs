//! A judge for Sylver Coinage bots. The command line is the supported interface.
//!
//! The public modules need no operating system, so they also build for WebAssembly.

#[macro_use]
pub mod error;

pub mod built_in;
pub mod check;
pub mod game;
pub mod proof;
pub mod record;
pub mod referee;
pub mod rules;
pub mod seed;
pub mod solver;
pub mod text;
pub mod verdict;

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod caller;
        mod cancel;
        mod class;
        mod cli;
        mod doctor;
        mod grading;
        mod kits;
        mod matches;
        mod player;
        mod publish;
        mod report;
        mod review;
        mod sandbox;
        mod serve;
        mod setup;
        mod solving;
        mod stats;
        mod store;
        mod submission;
        mod tournament;
        mod turn;
        mod verify;
        mod workers;

        pub use cli::run;
    }
}

#[cfg(test)]
mod fuzz;
