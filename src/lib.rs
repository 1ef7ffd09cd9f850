//! A judge for Sylver Coinage bots. The command line is the supported interface.

mod cancel;
mod cli;
mod doctor;
mod error;
#[cfg(test)]
mod fuzz;
mod game;
mod grading;
mod kits;
mod matches;
mod player;
mod proof;
mod record;
mod referee;
mod report;
mod review;
mod rules;
mod sandbox;
mod seed;
mod serve;
mod solver;
mod stats;
mod store;
mod submission;
mod text;
mod tournament;
mod turn;
mod workers;

pub use cli::run;
