//! A judge for Sylver Coinage bots. The command line is the supported interface.
//!
//! The public modules need no operating system. The static playground builds them for WebAssembly,
//! with those parts of the others that it needs to play, check and mark a bot.

#![cfg_attr(
    not(unix),
    allow(dead_code, unused_imports, reason = "the playground uses only a part")
)]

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

mod cancel;
mod class;
mod grading;
mod matches;
mod player;
mod playground;
mod review;
#[cfg_attr(not(unix), path = "sandbox/browser/mod.rs")]
mod sandbox;
mod stats;
mod submission;
mod workers;

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod caller;
        mod cli;
        mod contest;
        mod doctor;
        mod estimate;
        mod http;
        mod kits;
        mod notebook;
        mod publish;
        mod report;
        mod setup;
        mod shard;
        mod solving;
        mod sparring;
        mod store;
        mod tournament;
        mod tuning;
        mod turn;
        mod verify;

        pub use cli::run;
    } else {
        mod store {
            pub mod migrate {
                mod rubrics;
                pub use rubrics::rubric_file;
            }
        }
    }
}

#[cfg(test)]
mod fuzz;
