//! A quick look at some loose files: whether a bot is among them, and what they import.

use std::collections::BTreeSet;

use super::names;
use super::scan::{MOST_BYTES_SCANNED, Scan};
use super::source::Item;
use crate::text::decoded;

/// Any further script counts as a bot.
const MOST_SCRIPTS_READ: usize = 100;

#[derive(Default)]
pub struct Contents {
    /// Any notebook, zip or folder on disk counts as a bot, since it is not opened.
    pub has_bot: bool,
    modules: BTreeSet<String>,
    scripts_read: usize,
}

impl Contents {
    pub fn of(files: &[Item]) -> Contents {
        let mut contents = Contents::default();
        contents.add(files);
        contents
    }

    pub fn add(&mut self, files: &[Item]) {
        for (name, source) in files.iter().filter_map(|(name, it)| Some((name, it.as_ref()?))) {
            if names::is_script(name) && self.scripts_read < MOST_SCRIPTS_READ {
                self.scripts_read += 1;
                let text = decoded(&source.read(MOST_BYTES_SCANNED).unwrap_or_default());
                let scan = Scan::of_source(&text);
                self.has_bot |= scan.surely_defines_next_move || scan.misspells_next_move;
                self.modules.extend(scan.modules);
            } else {
                let is_folder = source.on_disk().is_some_and(|path| path.is_dir());
                self.has_bot |= is_folder || names::may_hold_a_bot(name);
            }
        }
    }

    pub fn imports(&self, module: &str) -> bool {
        self.modules.contains(module)
    }
}
