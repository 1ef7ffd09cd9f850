//! One pass over a region, which values a whole line of positions in a few operations on words.
//!
//! Take the largest legal move of one residue. Each smaller move of that residue makes it a sum, and
//! so leaves the same position whether or not it was played first. Hence a position has a winning
//! move in the residue exactly if that one move leaves a position that is P, or that has such a
//! winning move itself. Call such positions *marked* for the residue. Along a line, the move nearly
//! always leads to one other line, so the marks can be copied from there.

use std::mem::take;
use std::ops::Range;

use super::layer::{Layer, WORD, low_bits};
use super::lines::{LOST_NOWHERE, Lines, WON_BELOW};
use super::moves::{Line, Moves, UNBOUNDED};
use super::region::{Count, Region};
use crate::solver::search::{Allowance, Searched};

const LINES_BETWEEN_PAUSES: usize = 1 << 12;

pub struct Pass<'a, const LANES: usize> {
    region: &'a Region,
    allowance: &'a Allowance<'a>,
    /// The moves of each level.
    moves: Vec<Moves<LANES>>,
    lines: Lines,
    /// One for each count of the first level.
    layers: Vec<Layer>,
    positions: u64,
    next_pause: usize,
    is_out_of_memory: bool,
}

impl<'a, const LANES: usize> Pass<'a, LANES> {
    /// Gives the lines, unless the allowance ran out, and what was spent.
    pub fn run(region: &'a Region, allowance: &'a Allowance) -> (Option<Lines>, Searched) {
        let lines = Lines::new(region);
        let (modulus, last) = (region.top.len(), lines.last);
        let mut pass = Self {
            region,
            allowance,
            moves: region
                .levels
                .iter()
                .map(|level| Moves::new(modulus, level.residue, last))
                .collect(),
            lines,
            layers: Vec::new(),
            positions: 0,
            next_pause: 0,
            is_out_of_memory: false,
        };
        let mut counts = [0; LANES];
        counts[last] = UNBOUNDED;
        let mut marks = vec![[0; LANES]; region.top[last] as usize / WORD + 1];
        let is_done = pass.branch(0, 0, &mut counts, &mut marks).is_some();
        let (states, is_out_of_memory) = (pass.states(), pass.is_out_of_memory);
        (is_done.then_some(pass.lines), Searched { answer: None, states, is_out_of_memory })
    }

    fn states(&self) -> u64 {
        super::states(self.region, self.lines.losses.len() as f64, self.positions as f64)
    }

    #[cold]
    fn pause(&mut self) -> Option<()> {
        self.next_pause = self.lines.losses.len() + LINES_BETWEEN_PAUSES;
        let bytes = self.lines.bytes() + self.layers.iter().map(Layer::bytes).sum::<usize>();
        self.is_out_of_memory = bytes > self.allowance.bytes.min(super::MOST_BYTES);
        let states = self.states();
        let has_time = states < self.allowance.states && (self.allowance.may_go_on)(states);
        (has_time && !self.is_out_of_memory).then_some(())
    }

    /// Visits the lines whose counts begin as `counts` does, down to `depth`. `marks` has room for
    /// the marks of one line.
    fn branch(
        &mut self,
        depth: usize,
        branch: usize,
        counts: &mut [Count; LANES],
        marks: &mut [[u64; LANES]],
    ) -> Option<()> {
        let range = self.region.range(depth, counts);
        let holds_lines = depth + 1 == self.lines.residues.len();
        let first = if holds_lines { self.lines.losses.len() } else { self.lines.branches.len() };
        self.lines.branches[branch] = (first as u32).wrapping_sub(range.start as u32);
        if !holds_lines {
            self.lines.branches.resize(first + range.len(), 0);
        }
        for (branch, count) in (first..).zip(range) {
            counts[self.lines.residues[depth] % LANES] = count;
            if depth == 0 {
                self.start_layer();
            }
            if holds_lines {
                let loss = self.line(counts, marks);
                self.lines.losses.push(loss);
            } else {
                self.branch(depth + 1, branch, counts, marks)?;
            }
        }
        if self.lines.losses.len() >= self.next_pause { self.pause() } else { Some(()) }
    }

    fn start_layer(&mut self) {
        // The largest move of a residue lowers no count by as much as the modulus.
        if let Some(unneeded) = self.layers.len().checked_sub(self.region.top.len()) {
            self.layers[unneeded] = Layer::new(0);
        }
        self.layers.push(Layer::new(self.lines.losses.len()));
    }

    /// Values one line, and gives its entry in `Lines::losses`.
    #[inline(always)]
    fn line(&mut self, counts: &[Count; LANES], marks: &mut [[u64; LANES]]) -> Count {
        let range = self.region.range(self.lines.residues.len(), counts);
        let marks = &mut marks[..range.len().div_ceil(WORD)];
        let loss = if marks.is_empty() { LOST_NOWHERE } else { self.mark(counts, &range, marks) };
        self.positions += range.len() as u64;
        let layer = self.layers.last_mut().expect("a layer is started first");
        layer.append(range, marks, self.lines.residues.len());
        loss
    }

    /// Fills in a line's marks, and finds its P-position.
    #[inline(always)]
    fn mark(
        &self,
        counts: &[Count; LANES],
        range: &Range<Count>,
        marks: &mut [[u64; LANES]],
    ) -> Count {
        let line = Line::new(counts, self.region.top.len(), range.end - 1);
        for level in 0..self.lines.residues.len() {
            match counts[self.lines.residues[level] % LANES] {
                0 => marks.iter_mut().for_each(|marks| marks[level] = 0),
                count => self.copy_marks(&line, range, level, count - 1, marks),
            }
        }
        if range.start > 0 {
            let child = self.moves[self.lines.residues.len()].play(&line, range.start - 1);
            if self.lines.loss(&child) < range.start {
                return WON_BELOW;
            }
        }
        // In the very first position 1 has been named, so the player to move has won.
        let mut won = u64::from(self.positions == 0);
        for (from, marks) in range.clone().step_by(WORD).zip(marks) {
            let marks = &mut marks[..self.lines.residues.len()];
            let open = marks.iter().fold(take(&mut won), |won, marks| won | marks).trailing_ones();
            if open < u64::BITS && from + (open as Count) < range.end {
                marks.iter_mut().for_each(|marks| *marks |= 1 << open);
                return from + open as Count;
            }
        }
        LOST_NOWHERE
    }

    /// Marks the line's positions that have a winning move in one level's residue, in which the
    /// largest move has `laps` whole laps.
    #[inline(always)]
    fn copy_marks(
        &self,
        line: &Line<LANES>,
        &Range { start, end }: &Range<Count>,
        level: usize,
        laps: Count,
        marks: &mut [[u64; LANES]],
    ) {
        let child = self.moves[level].play(line, laps);
        // The move makes the last count no larger than this.
        let ceiling = child[self.lines.last % LANES].min(end - 1);
        // A last count below `regular` lowers other counts too, and so leads to a line of its own.
        let reach = self.moves[level].reach_of_last(laps);
        let regular = (0..LANES).map(|lane| child[lane] - reach[lane]).fold(start, Count::max);
        let mut irregular = 0;
        for count in start..regular.min(end) {
            let child =
                std::array::from_fn(|lane| child[lane].min(reach[lane].wrapping_add(count)));
            irregular |= (self.reader(&child, level)(count.min(ceiling)) & 1) << (count - start);
        }
        if regular < end {
            let read = self.reader(&child, level);
            let above = (read(ceiling) & 1).wrapping_neg();
            let mut from = start;
            for marks in marks.iter_mut() {
                let copied = low_bits(ceiling - from);
                marks[level] = (read(from) & copied | above & !copied) & low_bits(end - from);
                from += WORD as Count;
            }
            irregular |= marks[0][level] & !low_bits(regular - start);
        }
        marks[0][level] = irregular;
    }

    /// Gives a function that reads one level's marks in a position's line, from a last count upwards.
    #[inline(always)]
    fn reader(&self, counts: &[Count; LANES], level: usize) -> impl Fn(Count) -> u64 {
        let layer = &self.layers[counts[self.lines.residues[0] % LANES] as usize];
        layer.reader(self.lines.index(counts), level, self.lines.residues.len())
    }
}
