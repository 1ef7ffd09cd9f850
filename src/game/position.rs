//! A position apart from any game or cap: the set of sums, known by its minimal generators.

use super::gcd;
use crate::text::listed;

const NO_SUM: u64 = u64::MAX;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Position {
    generators: Vec<u32>,
    gcd: u32,
    /// For each residue of the smallest generator, its least sum, or `NO_SUM`.
    least: Vec<u64>,
}

impl Position {
    /// Making one takes time in proportion to the smallest move times the number of generators.
    pub const MOST_WORK: u64 = 100_000_000;

    pub fn is_quick_to_make(moves: &[u32]) -> bool {
        moves
            .iter()
            .min()
            .is_none_or(|&least| u64::from(least) * moves.len() as u64 <= Self::MOST_WORK)
    }

    pub fn new(moves: &[u32]) -> Position {
        let mut moves = moves.to_vec();
        moves.sort_unstable();
        let Some(&smallest) = moves.first() else { return Position::default() };
        let mut least = vec![NO_SUM; smallest as usize];
        least[0] = 0;
        let mut position = Position { generators: vec![smallest], gcd: smallest, least };
        for number in moves {
            if !position.contains(number) {
                position.adjoin(number);
            }
        }
        position
    }

    /// Adding the generator walks the residues in cycles. One lap from a cycle's least sum
    /// settles the whole cycle.
    fn adjoin(&mut self, generator: u32) {
        let modulus = self.least.len();
        let (cycles, turn) =
            (gcd(generator, modulus as u32) as usize, generator as usize % modulus);
        for cycle in 0..cycles {
            let start = (cycle..modulus).step_by(cycles).min_by_key(|&residue| self.least[residue]);
            let mut residue = start.unwrap_or(cycle);
            for _ in 1..modulus / cycles {
                let reached = self.least[residue].saturating_add(generator.into());
                residue = if residue + turn < modulus {
                    residue + turn
                } else {
                    residue + turn - modulus
                };
                self.least[residue] = self.least[residue].min(reached);
            }
        }
        self.generators.push(generator);
        self.gcd = gcd(self.gcd, generator);
    }

    pub fn with(&self, number: u32) -> Position {
        Position::new(&[&self.generators[..], &[number]].concat())
    }

    pub fn generators(&self) -> &[u32] {
        &self.generators
    }

    /// The empty position has a gcd of 0.
    pub fn gcd(&self) -> u32 {
        self.gcd
    }

    /// Whether the number is a sum, and so illegal.
    pub fn contains(&self, number: u32) -> bool {
        let residue = (number as usize).checked_rem(self.least.len());
        residue.map_or(number == 0, |residue| self.least[residue] <= number.into())
    }

    pub fn reduced(&self) -> Position {
        Position::new(
            &self.generators.iter().map(|generator| generator / self.gcd).collect::<Vec<_>>(),
        )
    }

    /// Gives the legal moves, or `None` if there are infinitely many.
    pub fn gaps(&self) -> Option<Gaps> {
        (self.gcd == 1).then(|| Gaps::of_least_sums(&self.least))
    }

    /// Whether no legal move is over the cap, so that the games with and without it agree.
    pub fn fits_under(&self, cap: u32) -> bool {
        self.gaps().is_some_and(|gaps| gaps.largest() <= cap.into())
    }

    /// Under a cap every larger number is as good as a sum, so any position is finite.
    pub fn gaps_up_to(&self, cap: u32) -> Gaps {
        let beyond = u64::from(cap) + 1;
        let modulus =
            self.generators.first().map_or(beyond, |&smallest| beyond.min(smallest.into()));
        let count = |residue: u64| {
            let unlisted = if residue == 0 { 0 } else { NO_SUM };
            let least = self.least.get(residue as usize).copied().unwrap_or(unlisted);
            (least.min(beyond) - residue).div_ceil(modulus) as u32
        };
        Gaps((0..modulus).map(count).collect())
    }
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{{{}}}", listed(&self.generators))
    }
}

/// The legal moves of a finite position: how many lie in each residue of its smallest sum.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gaps(Vec<u32>);

impl Gaps {
    pub fn of_least_sums(least: &[u64]) -> Gaps {
        Gaps(least.iter().map(|sum| (sum / least.len() as u64) as u32).collect())
    }

    pub fn counts(&self) -> &[u32] {
        &self.0
    }

    /// The count includes 1.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|&count| u64::from(count)).sum()
    }

    pub fn largest(&self) -> u64 {
        let modulus = self.0.len() as u64;
        let least_sums =
            (0..).zip(&self.0).map(|(residue, &count)| u64::from(count) * modulus + residue);
        least_sums.max().unwrap_or(0).saturating_sub(modulus)
    }

    /// Gives the legal moves in ascending order, as far as they fit in a `u32`.
    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = u32> {
        let modulus = self.0.len() as u32;
        let last = u32::try_from(self.largest()).unwrap_or(u32::MAX);
        (1..=last).filter(move |number| number / modulus < self.0[(number % modulus) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Board;
    use proptest::prelude::*;

    #[test]
    fn a_position_is_known_by_its_minimal_generators() {
        assert_eq!(Position::new(&[9, 5, 4, 5, 11]).to_string(), "{4, 5, 11}");
        let huge = Position::new(&[999_983, 1_000_000]).gaps().unwrap();
        assert_eq!((huge.largest(), huge.count()), (999_981_000_017, 499_990_500_009));
    }

    proptest! {
        #[test]
        fn gaps_agree_with_the_board(moves in prop::collection::vec(2u32..40, 0..5), cap in 3u32..90) {
            let position = Position::new(&moves);
            let legal_up_to = |cap| {
                let mut board = Board::new(cap);
                moves.iter().for_each(|&number| _ = board.play(number.into()));
                board.legal_moves().collect::<Vec<_>>()
            };
            prop_assert_eq!(position.gaps_up_to(cap).numbers().collect::<Vec<_>>(), legal_up_to(cap));
            prop_assert_eq!((1..1600).filter(|&n| !position.contains(n)).collect::<Vec<_>>(), legal_up_to(1599));
            if let Some(gaps) = position.gaps() {
                prop_assert_eq!(gaps, position.gaps_up_to(1599));
            }
        }
    }
}
