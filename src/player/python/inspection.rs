//! Looking into a bot while it moves: with a debugger, or with a profiler.

use std::ffi::c_int;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::referee::FunctionTime;
use crate::sandbox::Console;

/// The harness writes this file in the bot's folder when its process is ended.
const PROFILE_FILE: &str = ".sylver-profile";
const LARGEST_PROFILE: u64 = 1 << 16;

#[derive(Debug, Clone, Copy)]
pub enum Inspection {
    /// A bot that is being debugged has no clock.
    Debug(Console),
    Profile,
}

/// An inspection, as it is sent to the harness.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Debug([c_int; 3]),
    Profile(&'static str),
}

impl Inspection {
    pub(super) fn order(self) -> Order {
        match self {
            Inspection::Debug(console) => Order::Debug(console.descriptors),
            Inspection::Profile => Order::Profile(PROFILE_FILE),
        }
    }

    pub fn console(self) -> Option<Console> {
        match self {
            Inspection::Debug(console) => Some(console),
            Inspection::Profile => None,
        }
    }
}

pub(super) fn read_profile(home: &Path) -> Option<Vec<FunctionTime>> {
    let path = Some(home.join(PROFILE_FILE)).filter(|path| path.is_file())?;
    serde_json::from_reader(File::open(path).ok()?.take(LARGEST_PROFILE)).ok()
}
