//! ledger.jsonl: what people have done and what the contest has decided, one event on each line.
//!
//! An event is on the disk before anybody is told of it. The server and the commands that make
//! links all add to the file, so each takes a lock and reads what is new before it decides.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::denial::{Denial, Outcome};
use super::events::Event;
use super::facts::Facts;
use super::{LEDGER_FILE, UPLOADS};
use crate::error::{Blame, Result, write_failure};
use crate::record::FORMAT;
use crate::store::line_of;

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    at: Timestamp,
    #[serde(flatten)]
    event: Event,
}

pub struct Ledger {
    path: PathBuf,
    file: File,
    /// How many bytes and lines are in `facts`.
    length: u64,
    lines: u64,
    facts: Facts,
}

/// Closing the file would not do to unlock it, since a bot that is starting may share it.
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Ledger {
    pub fn open(folder: &Path) -> Result<Ledger> {
        let path = folder.join(LEDGER_FILE);
        let open = || {
            let mut options = File::options();
            let file = options
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .mode(0o600)
                .open(&path)?;
            File::open(folder)?.sync_all().map(|()| file)
        };
        let file = open().map_err(|cause| write_failure(&path, &cause))?;
        let facts = Facts::new(folder.join(UPLOADS));
        let mut ledger = Ledger { path, file, length: 0, lines: 0, facts };
        ledger.refresh()?;
        Ok(ledger)
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The number of lines in the ledger, which grows with every event.
    pub fn lines(&self) -> u64 {
        self.lines
    }

    fn unreadable(&self) -> String {
        format!("cannot read {}", self.path.display())
    }

    fn lock(&self) -> Result<Lock> {
        let file = self.file.try_clone().and_then(|file| file.lock().map(|()| file));
        file.map(Lock).or_judge(|| format!("cannot lock {}", self.path.display()))
    }

    /// Reads what other processes have added.
    pub fn refresh(&mut self) -> Result<()> {
        if self.file.metadata().or_judge(|| self.unreadable())?.len() == self.length {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.read_new_lines()
    }

    fn read_new_lines(&mut self) -> Result<()> {
        let mut reader = BufReader::new(&self.file);
        reader.seek(SeekFrom::Start(self.length)).or_judge(|| self.unreadable())?;
        loop {
            let mut bytes = Vec::new();
            reader.read_until(b'\n', &mut bytes).or_judge(|| self.unreadable())?;
            // A writer that was killed leaves a line without an end, which nobody was told of.
            if !bytes.ends_with(b"\n") {
                return Ok(());
            }
            if !bytes.trim_ascii().is_empty() {
                let line =
                    serde_json::from_slice::<Line>(&bytes).ok().filter(|it| it.format == FORMAT);
                line.and_then(|line| self.facts.apply(line.event, line.at)).ok_or_else(|| {
                    input_error!(
                        "line {} of {} is damaged, or is from a newer sylver-judge. Restore the file from a backup, or upgrade",
                        self.lines + 1,
                        self.path.display()
                    )
                })?;
            }
            self.length += bytes.len() as u64;
            self.lines += 1;
        }
    }

    /// Stores the event that `decide` makes from the newest facts and the time, unless it refuses.
    pub fn add_if(
        &mut self,
        decide: impl FnOnce(&Facts, Timestamp) -> Outcome<Event>,
    ) -> Outcome<()> {
        let _lock = self.lock()?;
        self.read_new_lines()?;
        let at = Timestamp::now();
        let line = Line { format: FORMAT, at, event: decide(&self.facts, at)? };
        self.write(&line_of(&line)).map_err(|cause| write_failure(&self.path, &cause))?;
        Ok(self.read_new_lines()?)
    }

    pub fn add(&mut self, event: Event) -> Result<()> {
        self.add_if(|_, _| Ok(event)).map_err(Denial::into_error)
    }

    fn write(&self, line: &[u8]) -> io::Result<()> {
        self.file.set_len(self.length)?;
        let written =
            self.file.write_all_at(line, self.length).and_then(|()| self.file.sync_data());
        written.inspect_err(|_| _ = self.file.set_len(self.length))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens::Hash;
    use super::*;

    fn invited(name: &str) -> Event {
        Event::Invited { name: name.into(), token: Hash::of_token(name) }
    }

    fn names(ledger: &Ledger) -> Vec<&str> {
        ledger.facts().accounts.iter().map(|account| &*account.name).collect()
    }

    #[test]
    fn two_writers_see_each_other_and_a_line_that_was_cut_anywhere_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let (open, path) = (|| Ledger::open(folder.path()), folder.path().join(LEDGER_FILE));
        let [mut server, mut command] = [open().unwrap(), open().unwrap()];
        server.add(invited("ann")).unwrap();
        command.add(invited("bo")).unwrap();
        server.refresh().unwrap();
        assert_eq!([names(&server), names(&command)], [["ann", "bo"]; 2]);

        let whole = std::fs::read(&path).unwrap();
        let second_line = whole.iter().position(|&byte| byte == b'\n').unwrap() + 1;
        for cut in (second_line..whole.len()).step_by(7) {
            std::fs::write(&path, &whole[..cut]).unwrap();
            open().unwrap().add(invited("cy")).unwrap();
            assert_eq!(names(&open().unwrap()), ["ann", "cy"]);
        }
        std::fs::write(&path, [&whole[..9], &whole[second_line - 1..]].concat()).unwrap();
        assert!(open().err().unwrap().to_string().starts_with("line 1 of"));
    }
}
