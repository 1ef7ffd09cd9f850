//! Long lists of rows, cut into parts that a page can load one at a time.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

const ROWS_A_PART: usize = 1000;
const BYTES_A_PART: usize = 1 << 20;

/// Rows by the name of their chunk, which is `LIST.NUMBER` with numbers from 0.
pub type Parts = BTreeMap<String, Vec<Box<RawValue>>>;

#[derive(Default)]
pub struct PageChunks {
    lists: HashMap<String, ChunkedList>,
    pending: Parts,
    pub pending_bytes: usize,
    pub hash: DefaultHasher,
}

#[derive(Default)]
struct ChunkedList {
    /// The least and the greatest id in each part.
    ids: Vec<[u64; 2]>,
    all_rows: u64,
    /// The count of rows and of bytes in the last chunk.
    rows: usize,
    bytes: usize,
}

impl PageChunks {
    pub fn add(&mut self, name: String, id: u64, row: &impl Serialize) {
        let row = to_raw_value(row).expect("a row is plain data");
        let list = self.lists.entry(name.clone()).or_default();
        match list.ids.last_mut() {
            Some([least, most]) if list.rows < ROWS_A_PART && list.bytes < BYTES_A_PART => {
                (*least, *most) = (id.min(*least), id.max(*most));
            }
            _ => {
                list.ids.push([id, id]);
                (list.rows, list.bytes) = (0, 0);
            }
        }
        (&name, row.get()).hash(&mut self.hash);
        list.all_rows += 1;
        list.rows += 1;
        list.bytes += row.get().len();
        self.pending_bytes += row.get().len();
        self.pending.entry(format!("{name}.{}", list.ids.len() - 1)).or_default().push(row);
    }

    pub fn rows(&self, name: &str) -> u64 {
        self.lists.get(name).map_or(0, |list| list.all_rows)
    }

    pub fn ids(&self, name: &str) -> &[[u64; 2]] {
        self.lists.get(name).map_or(&[], |list| &list.ids)
    }

    /// Takes the pending rows. More rows may follow for the same chunks.
    pub fn take(&mut self) -> Parts {
        self.pending_bytes = 0;
        std::mem::take(&mut self.pending)
    }
}
