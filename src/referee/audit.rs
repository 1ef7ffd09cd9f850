//! Verifies many stored games, and knows those that it has seen before.

use std::collections::HashSet;

use super::verify;
use crate::record::Record;

#[derive(Default)]
pub struct Audit {
    in_this_file: HashSet<u64>,
    in_any_file: HashSet<u64>,
    /// How many games are an earlier one again, under another id or in another file.
    pub repeats: u64,
}

impl Audit {
    pub fn begin_file(&mut self) {
        self.in_this_file.clear();
    }

    pub fn check(&mut self, record: &Record) -> Result<(), String> {
        let is_new = self.in_this_file.insert(record.setup() ^ record.id);
        self.repeats += u64::from(!self.in_any_file.insert(record.fingerprint()) && is_new);
        if is_new { verify(record) } else { Err("it is stored twice".into()) }
    }
}
