//! The binary, used as its users would. One test program, so that it is linked once.

mod bots;
mod clock;
mod desk;
mod interpreters;
mod matches;
mod samples;
#[cfg(target_os = "linux")]
mod sandbox;
mod solver;
mod verdicts;
mod verify;
