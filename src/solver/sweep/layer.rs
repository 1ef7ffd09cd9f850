//! The marks of the lines that share their first count, packed as one bit for each position.

use std::ops::Range;

use super::region::Count;

pub const WORD: usize = u64::BITS as usize;
/// The marks grow by this much more than they must, so that they seldom need to.
const SPARE_WORDS: usize = 512;

pub struct Layer {
    first_line: usize,
    /// For each line, the bit that a last count of 0 would have.
    origins: Vec<u32>,
    /// For every 64 positions, a word for each level but the last. A read may overshoot a line, so
    /// both ends are padded.
    marks: Vec<u64>,
    bits: usize,
}

impl Layer {
    pub fn new(first_line: usize) -> Layer {
        Layer { first_line, origins: Vec::new(), marks: Vec::new(), bits: WORD }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.origins[..]) + size_of_val(&self.marks[..])
    }

    /// Adds a line with this range of last counts. Each of `marks` has a word for each level.
    #[inline(always)]
    pub fn append<const N: usize>(
        &mut self,
        range: Range<Count>,
        marks: &[[u64; N]],
        levels: usize,
    ) {
        self.origins.push((self.bits as u32).wrapping_sub(range.start as u32));
        let (word, shift) = (self.bits / WORD, self.bits % WORD);
        self.bits += range.len();
        let needed = (self.bits / WORD + 3) * levels;
        if self.marks.len() < needed {
            self.marks.resize(needed + SPARE_WORDS, 0);
        }
        for (word, marks) in (word..).zip(marks) {
            let words = &mut self.marks[word * levels..][..2 * levels];
            for level in 0..levels {
                words[level] |= marks[level] << shift;
                words[levels + level] = marks[level] >> 1 >> (WORD - 1 - shift);
            }
        }
    }

    /// Gives a function that reads one level's marks in a line, from a last count upwards.
    #[inline(always)]
    pub fn reader(&self, line: usize, level: usize, levels: usize) -> impl Fn(Count) -> u64 {
        let origin = self.origins[line - self.first_line];
        move |count| {
            let bit = origin.wrapping_add(count as u32) as usize;
            let words = &self.marks[bit / WORD * levels + level..][..=levels];
            ((u128::from(words[levels]) << WORD | u128::from(words[0])) >> (bit % WORD)) as u64
        }
    }
}

/// A word with this many of its low bits set.
#[inline(always)]
pub fn low_bits(count: Count) -> u64 {
    static MASKS: [u64; WORD + 1] = {
        let (mut masks, mut count) = ([0; WORD + 1], 0);
        while count < WORD {
            masks[count + 1] = masks[count] << 1 | 1;
            count += 1;
        }
        masks
    };
    MASKS[count.clamp(0, WORD as Count) as usize]
}
