//! A game in progress: the moves, and which numbers up to the cap are still legal.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::gcd;
use super::witness::Witness;
use crate::text::grouped;

/// A small move changes every word, and noting that for a large cap costs more than the move.
const LARGEST_NOTED_FOR_SMALL_MOVES: u32 = 10_000;

/// One bit for each number up to the cap, so the cost never depends on the largest gap.
#[derive(Debug, Clone)]
pub struct Board {
    cap: u32,
    /// Bit n is set when n is a sum of moves, 0 included. The bits past the cap are set too.
    sums: Vec<u64>,
    moves: Vec<u32>,
    gcd: u32,
    least_move: u32,
    largest_legal: u32,
    legal_count: u32,
    /// What the last move removed, and the one before it: a word's index, and its bits.
    removed: [Vec<(usize, u64)>; 2],
    /// The count of moves at the last one that was too sweeping to be noted there.
    last_unnoted: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Illegal {
    BelowOne(i64),
    OverCap { number: i64, cap: u32 },
    Sum(Witness),
}

impl std::fmt::Display for Illegal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Illegal::BelowOne(number) => write!(f, "{number}, which is below 1"),
            Illegal::OverCap { number, cap } => {
                write!(f, "{number}, which is over the cap of {}", grouped(cap))
            }
            Illegal::Sum(witness) => witness.fmt(f),
        }
    }
}

impl Board {
    pub fn new(cap: u32) -> Board {
        let mut sums = vec![0; cap as usize / 64 + 1];
        sums[0] = 1;
        sums[cap as usize / 64] |= !0 << (cap % 64) << 1;
        Board {
            cap,
            sums,
            moves: Vec::new(),
            gcd: 0,
            least_move: u32::MAX,
            largest_legal: cap,
            legal_count: cap,
            removed: Default::default(),
            last_unnoted: 0,
        }
    }

    pub fn cap(&self) -> u32 {
        self.cap
    }

    pub fn moves(&self) -> &[u32] {
        &self.moves
    }

    /// Gives the gcd of the moves, or 0 before the first.
    pub fn gcd(&self) -> u32 {
        self.gcd
    }

    /// Whether finitely many numbers would be legal without the cap.
    pub fn is_finite(&self) -> bool {
        self.gcd == 1
    }

    /// How many numbers up to the cap are legal, 1 included.
    pub fn legal_count(&self) -> u32 {
        self.legal_count
    }

    pub fn largest_legal(&self) -> u32 {
        self.largest_legal
    }

    pub fn only_one_left(&self) -> bool {
        self.largest_legal == 1
    }

    pub fn is_legal(&self, number: u32) -> bool {
        number <= self.cap && self.sums[number as usize / 64] >> (number % 64) & 1 == 0
    }

    /// The legal numbers as bits, 64 to a word, lowest first.
    pub fn legal_words(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.sums[..=self.largest_legal as usize / 64].iter().map(|word| !word)
    }

    pub fn legal_moves(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.legal_words()).flat_map(|(index, mut word)| {
            std::iter::from_fn(move || {
                let lowest = (word != 0).then(|| index * 64 + word.trailing_zeros());
                word &= word.wrapping_sub(1);
                lowest
            })
        })
    }

    pub fn check(&self, number: i64) -> Result<u32, Illegal> {
        match u32::try_from(number) {
            _ if number < 1 => Err(Illegal::BelowOne(number)),
            Ok(number) if self.is_legal(number) => Ok(number),
            Ok(number) if number <= self.cap => {
                Err(Illegal::Sum(Witness::find(&self.moves, |n| !self.is_legal(n), number)))
            }
            _ => Err(Illegal::OverCap { number, cap: self.cap }),
        }
    }

    pub fn play(&mut self, number: i64) -> Result<u32, Illegal> {
        let number = self.check(number)?;
        self.moves.push(number);
        self.gcd = gcd(number, self.gcd);
        self.least_move = self.least_move.min(number);
        self.removed.swap(0, 1);
        self.removed[0].clear();
        if number < 64 && self.largest_legal > LARGEST_NOTED_FOR_SMALL_MOVES {
            self.last_unnoted = self.moves.len();
        }
        // A sweep feeds on its own results only across words, so a step under 64 is doubled
        // until it spans one.
        let mut step = number as usize;
        self.sweep(step);
        while step < 64 {
            step *= 2;
            self.sweep(step);
        }
        let words = &self.sums[..=self.largest_legal as usize / 64];
        self.largest_legal = match words.iter().rposition(|&word| word != !0) {
            Some(index) => index as u32 * 64 + 63 - words[index].leading_ones(),
            None => 0,
        };
        Ok(number)
    }

    /// Adds `step` to every sum, touching only the words that can change: there is no sum
    /// between 0 and the least move, and nothing to remove past the largest legal number.
    fn sweep(&mut self, step: usize) {
        let last = self.largest_legal as usize / 64;
        let (words, bits) = (step / 64, step % 64);
        if words > last {
            return;
        }
        self.remove(words, 1 << bits);
        for index in (step + self.least_move as usize) / 64..=last {
            let below = if index > words { self.sums[index - words - 1] } else { 0 };
            self.remove(index, self.sums[index - words] << bits | below >> 1 >> (63 - bits));
        }
    }

    fn remove(&mut self, index: usize, bits: u64) {
        let fresh = bits & !self.sums[index];
        if fresh != 0 {
            self.sums[index] |= fresh;
            self.legal_count -= fresh.count_ones();
            if self.last_unnoted != self.moves.len() {
                self.removed[0].push((index, fresh));
            }
        }
    }

    /// What has gone from the ascending list of legal numbers since `moves_then` moves had
    /// been made: runs of indices into the list as it was, last run first. `None` if that was
    /// more than two moves ago, or there are too many.
    pub fn runs_removed_since(
        &self,
        moves_then: usize,
        most_runs: usize,
    ) -> Option<Vec<Range<u32>>> {
        if self.last_unnoted > moves_then {
            return None;
        }
        let mut removed = self.removed.get(..self.moves.len() - moves_then)?.concat();
        removed.sort_unstable_by_key(|&(index, _)| std::cmp::Reverse(index));
        let gone: u32 = removed.iter().map(|(_, bits)| bits.count_ones()).sum();
        // Counting starts from the top, since that is where a long game takes its moves.
        let mut counted_from = self.largest_legal as usize / 64 + 1;
        let mut listed_below = self.legal_count + gone;
        let mut runs: Vec<Range<u32>> = Vec::new();
        for group in removed.chunk_by(|a, b| a.0 == b.0) {
            let index = group[0].0;
            let mut bits = group.iter().fold(0, |all, (_, bits)| all | bits);
            let listed = !self.sums[index] | bits;
            let between = self.sums.get(index + 1..counted_from).unwrap_or_default();
            listed_below -= between.iter().map(|word| word.count_zeros()).sum::<u32>();
            listed_below -= listed.count_ones();
            counted_from = counted_from.min(index);
            while bits != 0 {
                let highest = 1 << bits.ilog2();
                bits ^= highest;
                let at = listed_below + (listed & (highest - 1)).count_ones();
                match runs.last_mut() {
                    Some(run) if run.start == at + 1 => run.start = at,
                    _ => runs.push(at..at + 1),
                }
            }
            if runs.len() > most_runs {
                return None;
            }
        }
        Some(runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn after(cap: u32, moves: &[i64]) -> Board {
        let mut board = Board::new(cap);
        for &number in moves {
            board.play(number).unwrap();
        }
        board
    }

    fn naive_legal(cap: u32, moves: &[u32]) -> Vec<u32> {
        let mut is_sum = vec![true];
        for n in 1..=cap {
            is_sum.push(moves.iter().any(|&m| m <= n && is_sum[(n - m) as usize]));
        }
        (1..=cap).filter(|&n| !is_sum[n as usize]).collect()
    }

    #[test]
    fn four_and_five_leave_six_numbers() {
        let board = after(1_000_000, &[4, 5]);
        assert_eq!(board.legal_moves().collect::<Vec<_>>(), [1, 2, 3, 6, 7, 11]);
        assert_eq!(board.check(13).unwrap_err().to_string(), "13 = 2×4 + 5");
        assert_eq!(board.check(0), Err(Illegal::BelowOne(0)));
        assert_eq!(
            board.check(1 << 32).unwrap_err().to_string(),
            "4294967296, which is over the cap of 1,000,000"
        );
    }

    #[test]
    fn the_longest_games_can_be_played_out() {
        let descending: Vec<i64> = (2..=1_000_000).rev().collect();
        assert!(after(1_000_000, &descending).only_one_left());
        let upwards: Vec<i64> = (500_001..=1_000_000).collect();
        assert_eq!(after(1_000_000, &upwards).largest_legal(), 500_000);
        assert_eq!(after(1_000_000, &[999_983, 1_000_000]).legal_count(), 999_998);
    }

    proptest! {
        #[test]
        fn every_move_agrees_with_a_naive_engine(
            cap in prop_oneof![3u32..700, Just(63), Just(64), Just(127), Just(128)],
            factor in 1u32..7,
            picks in prop::collection::vec((0.0..1.0f64, any::<bool>()), 1..30),
        ) {
            let mut board = Board::new(cap);
            let mut lists = vec![naive_legal(cap, &[])];
            for (share, keep_factor) in picks {
                let legal = lists.last().unwrap();
                let choices: Vec<_> = legal.iter().filter(|&&n| !keep_factor || n % factor == 0).collect();
                let Some(&&number) = choices.get((share.sqrt() * choices.len() as f64) as usize) else { break };
                board.play(number.into()).unwrap();
                let legal = naive_legal(cap, board.moves());
                prop_assert_eq!(&board.legal_moves().collect::<Vec<_>>(), &legal);
                prop_assert_eq!(board.legal_count() as usize, legal.len());
                prop_assert_eq!(board.largest_legal(), legal.last().copied().unwrap_or(0));
                lists.push(legal.clone());
                for (then, mut list) in lists.iter().cloned().enumerate().rev().take(3) {
                    for run in board.runs_removed_since(then, usize::MAX).unwrap() {
                        list.drain(run.start as usize..run.end as usize);
                    }
                    prop_assert_eq!(&list, &legal);
                }
            }
            for number in (1..=cap).filter(|n| !lists.last().unwrap().contains(n)) {
                let Err(Illegal::Sum(witness)) = board.check(number.into()) else { panic!("{number} passed") };
                prop_assert!(witness.terms.iter().all(|(_, term)| board.moves().contains(term)));
                prop_assert_eq!(witness.terms.iter().map(|(times, term)| times * term).sum::<u32>(), number);
            }
        }
    }
}
