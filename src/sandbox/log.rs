//! What a bot printed: its start and its end, in bounded memory.

use crate::text::grouped;

const KEPT_AT_EACH_END: usize = 4096;

#[derive(Default)]
pub struct Log {
    head: Vec<u8>,
    tail: Vec<u8>,
    skipped: u64,
}

impl Log {
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT_AT_EACH_END - self.head.len()));
        self.head.extend(head);
        self.tail.extend(rest);
        let excess = self.tail.len().saturating_sub(KEPT_AT_EACH_END);
        self.tail.drain(..excess);
        self.skipped += excess as u64;
    }

    /// Counts bytes that were left out before they reached the judge.
    #[cfg(not(unix))]
    pub fn skip(&mut self, count: u64) {
        self.skipped += count;
    }

    pub fn text(&self) -> String {
        let gap = match self.skipped {
            0 => String::new(),
            bytes => format!("\n[… {} bytes left out …]\n", grouped(bytes)),
        };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), &self.tail].concat()).into_owned()
    }
}
