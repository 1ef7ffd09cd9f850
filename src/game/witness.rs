//! Why a number is illegal: the sum of earlier moves that makes it.

use itertools::join;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    pub number: u32,
    /// How many times each move is used, and the move.
    pub terms: Vec<(u32, u32)>,
}

impl Witness {
    /// `number` must be a sum of the moves.
    pub(super) fn find(moves: &[u32], is_sum: impl Fn(u32) -> bool, number: u32) -> Witness {
        let mut moves = moves.to_vec();
        if moves.contains(&number) {
            return Witness { number, terms: vec![(1, number)] };
        }
        moves.sort_unstable();
        // One pass is enough: a move that cannot be taken off now cannot be taken off a
        // smaller rest either, since adding the difference back would give a sum.
        let mut rest = number;
        let mut terms = Vec::new();
        for term in moves {
            let mut times = 0;
            while term <= rest && is_sum(rest - term) {
                rest -= term;
                times += 1;
            }
            if times > 0 {
                terms.push((times, term));
            }
        }
        Witness { number, terms }
    }
}

impl std::fmt::Display for Witness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.terms == [(1, self.number)] {
            return write!(f, "{}, which was already played", self.number);
        }
        let terms = self.terms.iter().map(|&(times, term)| match times {
            1 => term.to_string(),
            _ => format!("{times}×{term}"),
        });
        write!(f, "{} = {}", self.number, join(terms, " + "))
    }
}
