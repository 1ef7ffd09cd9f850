//! The binary, used as its users would. One test program, so that it is linked once.

mod bots;
mod check;
mod class;
mod clock;
mod first_release;
mod grade;
mod interpreters;
#[cfg(target_os = "linux")]
mod kits;
mod league;
#[cfg(target_os = "linux")]
mod machines;
mod made_up;
mod manual;
mod matches;
mod moves;
mod packaging;
mod pages;
mod proofs;
mod python;
mod samples;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod serve;
mod snapshots;
mod solver;
mod stored;
mod tournament;
mod verdicts;
mod verify;
mod workspace;
mod zips;
