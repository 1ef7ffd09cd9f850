//! A judge for Sylver Coinage bots. The command line is the supported interface.

mod cli;
mod doctor;
mod error;
#[cfg(test)]
mod fuzz;
mod game;
mod grading;
mod kits;
mod player;
mod referee;
mod report;
mod review;
mod rules;
mod sandbox;
mod seed;
mod serve;
mod solver;
mod store;
mod text;
mod tournament;
mod workers;

pub use cli::run;
