//! Tells a running bot how much of the passing time is not charged to it, for its `time.time()`.
//!
//! The bot reads its main thread's waits from the kernel. This file has the rest.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

/// It lies in the bot's folder until the harness has opened it, which is before the bot loads.
pub const EXCUSED_FILE: &str = ".sylver-judge-excused";

pub struct ExcusedTime {
    file: File,
    total: Duration,
}

impl ExcusedTime {
    pub fn in_folder(home: &Path) -> io::Result<ExcusedTime> {
        let file = File::create(home.join(EXCUSED_FILE))?;
        // A bot that could write to it could keep data there which the disk limit does not see.
        file.set_permissions(Permissions::from_mode(0o444))?;
        Ok(ExcusedTime { file, total: Duration::ZERO })
    }

    pub fn add(&mut self, time: Duration) {
        if !time.is_zero() {
            self.total += time;
            // On a full disk the bot sees more time pass, which is no reason to end its game.
            let _ = self.file.write_at(format!("{:<20}", self.total.as_nanos()).as_bytes(), 0);
        }
    }
}
