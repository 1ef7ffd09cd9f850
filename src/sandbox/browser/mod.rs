//! The sandbox of the static playground. A worker stands for each process, and memory for each folder.
//!
//! The workers are started, isolated and timed by the scripts in src/playground/site.

pub mod bridge;
#[path = "../log.rs"]
mod log;
mod process;
mod scratch;

pub use process::{MEMORY, Process, TurnEnd};
pub use scratch::{PrivateDir, Scratch};

/// The harness looks for this file, and does without it.
pub const EXCUSED_FILE: &str = ".excused";

/// A debugger's terminal. A browser never has one.
#[derive(Debug, Clone, Copy)]
pub struct Console {
    pub descriptors: [std::ffi::c_int; 3],
}

pub mod machine {
    use std::time::Duration;

    /// Only `@champion` is charged by this. Its budget is a count of positions, which a slow phone
    /// could not search in time, so its clock stands still here.
    pub fn thread_cpu_time() -> Duration {
        Duration::ZERO
    }
}
