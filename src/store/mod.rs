//! Stored games: `games.jsonl`, one record a line, each on disk once its game has ended.

mod copies;
pub mod files;
pub mod inputs;
mod journal;
pub mod migrate;
pub mod outputs;
mod reader;
pub mod reviews;
pub mod site;
mod sources;
mod transaction;
pub mod zip;

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use copies::{BotCopy, Copies};
#[cfg(test)]
pub use reader::parse;
pub use reader::{Damage, expand_gradings, games_files, read_games, read_games_up_to};
pub use sources::TypedBots;
pub use transaction::Transaction;

use crate::error::{Blame, Result, write_failure};
use crate::record::Record;
use journal::Journal;

pub const GAMES_FILE: &str = "games.jsonl";
/// It lies beside the games, if they are a tournament's.
pub const PLAN_FILE: &str = "tournament.json";

/// It lies above the students' folders. It holds the seed, so only the teacher should see it.
pub const GRADING_FILE: &str = "grading.json";
/// It lies beside the games, if they are a student's.
pub const MARKS_FILE: &str = "marks.json";
/// It lies beside the grading's settings, and the teacher writes it.
pub const OVERRIDES_FILE: &str = "overrides.csv";
/// It lies beside the grading's settings, and the teacher imports it.
pub const GRADEBOOK_FILE: &str = "gradebook.csv";
/// It lies beside the grading's settings, and is for the teacher alone.
pub const CLASS_PAGE: &str = "report.html";
/// They lie beside the grading's settings, and hold all the feedback, and the feedback that has changed.
pub const FEEDBACK_ZIPS: [&str; 2] = ["feedback.zip", "feedback-changes.zip"];
/// It lists what the runs into a folder have read, so that no later report replaces any of it.
const INPUTS_FILE: &str = ".inputs.json";
/// It lies beside the games, and keeps their reviews from one publication to the next.
const REVIEWS_FILE: &str = ".reviews";
pub const COPIES: &str = ".copies";
const COPIED_BOTS: &str = ".copies/bots";
/// It describes a bot's copy. It is written last, so it shows that the copy is whole.
const LABEL_FILE: &str = "copy.json";

/// The files and folders that a match or a tournament keeps in its folder.
pub fn files_of_games(folder: &Path) -> [PathBuf; 5] {
    [GAMES_FILE, PLAN_FILE, COPIES, INPUTS_FILE, sources::SOURCES_FILE]
        .map(|name| folder.join(name))
}

pub fn line_of(record: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("a record holds only strings and numbers");
    line.push(b'\n');
    line
}

pub fn lines_of(records: &[impl Serialize]) -> Vec<u8> {
    records.iter().flat_map(line_of).collect()
}

/// The only writer of a folder's games, for as long as it lives.
pub struct Store {
    path: PathBuf,
    file: File,
    length: u64,
    journal: Journal,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Store> {
        fs::create_dir_all(folder).map_err(|cause| write_failure(folder, &cause))?;
        let path = folder.join(GAMES_FILE);
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.map_err(|cause| write_failure(&path, &cause))?;
        files::lock(&file, folder)?;
        let journal = Journal::of(folder);
        journal.recover(&file).map_err(|cause| write_failure(&path, &cause))?;
        let length = file.metadata().or_input(|| format!("cannot read {}", path.display()))?.len();
        let mut store = Store { path, file, length, journal };
        let mut start = [0; 2];
        if store.file.read_exact_at(&mut start, 0).is_ok()
            && matches!(start, [0xff, 0xfe] | [0xfe, 0xff])
        {
            let path = store.path.display();
            refuse!("{path} is UTF-16, so no game can be added to it. Save it as UTF-8");
        }
        store.repair_last_line().map_err(|cause| write_failure(&store.path, &cause))?;
        Ok(store)
    }

    /// A run that was killed in mid-write leaves the start of a record, which is cut off.
    /// Anything else without a newline is kept, for the reader to judge.
    fn repair_last_line(&mut self) -> io::Result<()> {
        let mut start = self.length;
        let mut block = vec![0; 1 << 16];
        while start > 0 {
            let from = start.saturating_sub(block.len() as u64);
            let block = &mut block[..(start - from) as usize];
            self.file.read_exact_at(block, from)?;
            let newline = block.iter().rposition(|&byte| byte == b'\n');
            start = newline.map_or(from, |at| from + at as u64 + 1);
            if newline.is_some() {
                break;
            }
        }
        let mut last = vec![0; (self.length - start).min(reader::LONGEST_LINE) as usize];
        self.file.read_exact_at(&mut last, start)?;
        if reader::is_torn(&last) {
            self.length = start;
            self.file.set_len(start)
        } else if last.is_empty() {
            Ok(())
        } else {
            self.length += 1;
            self.file.write_all(b"\n")
        }
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Visits the stored games. A damaged line is an error, for the user to look at.
    pub fn for_each(&self, mut visit: impl FnMut(Record) -> Result<()>) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        read_games(&self.path, |entry| visit(entry.into_record(&self.path)?))
    }

    pub fn append(&mut self, record: &impl Serialize) -> Result<()> {
        self.write(&line_of(record))
    }

    /// However the run is killed, the next run finds all of these records or none. They may have
    /// more keys than a `Record`.
    pub fn append_together(&mut self, records: &[impl Serialize]) -> Result<()> {
        if let [record] = records {
            return self.append(record);
        }
        let lines = lines_of(records);
        self.journal.begin(self.length, &lines)?;
        let written = self.write(&lines);
        // By now all of the lines are stored or none is, so a journal that stays does no harm.
        let _ = self.journal.end();
        written
    }

    fn write(&mut self, lines: &[u8]) -> Result<()> {
        if let Err(cause) = self.file.write_all(lines).and_then(|()| self.file.sync_data()) {
            let _ = self.file.set_len(self.length);
            return Err(write_failure(&self.path, &cause));
        }
        self.length += lines.len() as u64;
        Ok(())
    }
}
