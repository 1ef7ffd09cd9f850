//! The positions that can follow a given one, in the order in which a sweep visits them.
//!
//! A position is its count of legal moves in each residue. The counts are chosen one residue after
//! another, and those chosen so far bound the next, because a sum of two sums is a sum.

use std::ops::Range;

pub type Count = i16;

const WIDEST: usize = 32;
pub const MOST_LANES: usize = 16;
/// A count for each lane, added together, must fit in a `Count`.
pub const LARGEST_COUNT: Count = 2000;
const SAMPLES: usize = 500;

pub struct Region {
    /// The counts of the position that the others follow from.
    pub top: Vec<Count>,
    /// One for each residue but 0. The last has the largest count, which makes the lines long.
    pub levels: Vec<Level>,
}

pub struct Level {
    pub residue: usize,
    /// Two earlier residues that add up to this one, and the lap that their sum carries.
    parts: Vec<(usize, usize, Count)>,
    /// An earlier residue, the earlier one that adding this one gives, and the lap carried.
    sums: Vec<(usize, usize, Count)>,
    /// Twice this residue, if that is an earlier one, and the lap carried.
    double: Option<(usize, Count)>,
}

/// A line is the positions that differ only in the last count.
#[derive(Debug, Default, Clone, Copy)]
pub struct Size {
    pub lines: f64,
    pub positions: f64,
    /// The most lines and positions whose working a sweep holds at one time.
    pub lines_held: f64,
    pub positions_held: f64,
}

impl Region {
    /// Gives `None` for a position that is too wide or too long.
    pub fn below(counts: &[u32]) -> Option<Region> {
        let modulus = Some(counts.len()).filter(|modulus| (4..=WIDEST).contains(modulus))?;
        let fitted = |&count: &u32| Count::try_from(count).ok().filter(|&it| it <= LARGEST_COUNT);
        let top: Vec<Count> = counts.iter().map(fitted).collect::<Option<_>>()?;
        let mut order: Vec<usize> = (1..modulus).collect();
        order.sort_by_key(|&residue| (top[residue], residue));
        let add = |a: usize, b: usize| ((a + b) % modulus, ((a + b) / modulus) as Count);
        let level = |(depth, &residue): (usize, &usize)| {
            let earlier = &order[..depth];
            let part = |&a: &usize| {
                let b = (residue + modulus - a) % modulus;
                (a <= b && earlier.contains(&b)).then(|| (a, b, add(a, b).1))
            };
            let sum = |&a: &usize| {
                let (sum, carry) = add(a, residue);
                earlier.contains(&sum).then_some((a, sum, carry))
            };
            Level {
                residue,
                parts: earlier.iter().filter_map(part).collect(),
                sums: earlier.iter().filter_map(sum).collect(),
                double: Some(add(residue, residue)).filter(|(sum, _)| earlier.contains(sum)),
            }
        };
        Some(Region { levels: order.iter().enumerate().map(level).collect(), top })
    }

    /// The counts that a level's residue can have, given those of the levels before it.
    #[inline(always)]
    pub fn range(&self, depth: usize, counts: &[Count]) -> Range<Count> {
        let level = &self.levels[depth];
        let half = level.double.map_or(0, |(double, carry)| (counts[double] - carry + 1) / 2);
        let least = level.sums.iter().map(|&(a, sum, carry)| counts[sum] - counts[a] - carry);
        let most = level.parts.iter().map(|&(a, b, carry)| counts[a] + counts[b] + carry);
        least.fold(half, Count::max)..most.fold(self.top[level.residue], Count::min) + 1
    }

    /// Estimates the size, alike on every machine. At each level it keeps an even sample of the
    /// choices so far, and takes the others to have as many continuations.
    pub fn size(&self) -> Size {
        let (modulus, first) = (self.top.len(), self.levels[0].residue);
        let mut size = Size::default();
        let (mut sample, mut weight) = (vec![[0; WIDEST]], 1.0);
        for (depth, level) in self.levels.iter().enumerate() {
            let ranges = Vec::from_iter(sample.iter().map(|counts| self.range(depth, counts)));
            if depth + 1 == self.levels.len() {
                for (counts, range) in sample.iter().zip(&ranges) {
                    let positions = weight * range.len() as f64;
                    size.lines += weight;
                    size.positions += positions;
                    if self.top[first] - counts[first] < modulus as Count {
                        size.lines_held += weight;
                        size.positions_held += positions;
                    }
                }
                break;
            }
            let choices: usize = ranges.iter().map(Range::len).sum();
            let kept = choices.min(SAMPLES);
            weight *= choices as f64 / kept.max(1) as f64;
            // An irregular step keeps the sample from falling into step with the ranges.
            let offset =
                |nth: usize| if kept < choices { (nth * 633) % 1024 * choices / 1024 } else { 0 };
            let pick = |nth: usize| (nth * choices + offset(nth)) / kept;
            let mut picks = (0..kept).map(pick).peekable();
            let (mut next, mut passed) = (Vec::with_capacity(kept), 0);
            for (mut counts, range) in sample.into_iter().zip(ranges) {
                while let Some(pick) = picks.next_if(|&pick| pick < passed + range.len()) {
                    counts[level.residue] = range.start + (pick - passed) as Count;
                    next.push(counts);
                }
                passed += range.len();
            }
            sample = next;
        }
        size
    }
}
