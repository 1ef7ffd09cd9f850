//! Long lists of rows, cut into parts that a page can load one at a time.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

const ROWS_A_PART: usize = 1000;
const BYTES_A_PART: usize = 1 << 20;

/// By `SHELF.NUMBER`, from 0.
pub type Parts = BTreeMap<String, Vec<Box<RawValue>>>;

#[derive(Default)]
pub struct Shelves {
    shelves: HashMap<String, Shelf>,
    /// The rows that have not been taken yet.
    pending: Parts,
    pub pending_bytes: usize,
    /// Of every row so far.
    pub hash: DefaultHasher,
}

#[derive(Default)]
struct Shelf {
    /// The least and the greatest id in each part.
    ids: Vec<[u64; 2]>,
    all_rows: u64,
    /// Of the last part.
    rows: usize,
    bytes: usize,
}

impl Shelves {
    pub fn add(&mut self, name: String, id: u64, row: &impl Serialize) {
        let row = to_raw_value(row).expect("a row is plain data");
        let shelf = self.shelves.entry(name.clone()).or_default();
        match shelf.ids.last_mut() {
            Some([least, most]) if shelf.rows < ROWS_A_PART && shelf.bytes < BYTES_A_PART => {
                (*least, *most) = (id.min(*least), id.max(*most));
            }
            _ => {
                shelf.ids.push([id, id]);
                (shelf.rows, shelf.bytes) = (0, 0);
            }
        }
        (&name, row.get()).hash(&mut self.hash);
        shelf.all_rows += 1;
        shelf.rows += 1;
        shelf.bytes += row.get().len();
        self.pending_bytes += row.get().len();
        self.pending.entry(format!("{name}.{}", shelf.ids.len() - 1)).or_default().push(row);
    }

    pub fn rows(&self, name: &str) -> u64 {
        self.shelves.get(name).map_or(0, |shelf| shelf.all_rows)
    }

    pub fn ids(&self, name: &str) -> &[[u64; 2]] {
        self.shelves.get(name).map_or(&[], |shelf| &shelf.ids)
    }

    /// More may follow for the same parts.
    pub fn take(&mut self) -> Parts {
        self.pending_bytes = 0;
        std::mem::take(&mut self.pending)
    }
}
