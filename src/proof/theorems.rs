//! What a proof may take as known. docs/solver.md states each, with its source.

use serde::Serialize;

use super::sums::Sums;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Theorem {
    Enders,
    Hutchings,
    QuietEnd,
    Pairing,
    Periodicity,
}

/// Every other legal move excludes the largest, which is not 1. Such a position is N.
pub fn is_ender(sums: &Sums) -> bool {
    sums.gcd() == 1 && matches!(sums.size(), (count, largest @ 2..) if count == largest / 2 + 1)
}

/// Whether the position is a single prime of at least 5. Such a position is P.
pub fn is_lone_prime(sums: &Sums) -> bool {
    let number = sums.modulus();
    sums.gcd() == number && number >= 5 && (2..=number.isqrt()).all(|n| !number.is_multiple_of(n))
}

/// Twice or three times a quiet ender. There a move that is a sum in `reduced`, and coprime to
/// the gcd, leaves a quiet ender, and so loses.
pub fn is_short(sums: &Sums) -> bool {
    matches!(sums.gcd(), 2 | 3) && matches!(sums.reduced().size(), (count, t) if 2 * count == t + 1)
}

/// Its legal moves are whole pairs of the pairing of {8, 12}, or of the endless part of that of
/// {6, 9}. Such a position is P.
pub fn is_paired(sums: &Sums) -> bool {
    let is_closed = |base: [u64; 2], mate: fn(u64) -> u64| {
        base.into_iter().chain(sums.generators().into_iter().map(mate)).all(|sum| sums.has(sum))
    };
    let of_eight_twelve = |number| match number {
        2 | 3 => 5 - number,
        4 | 6 => 10 - number,
        _ => number ^ [0, 2, 4, 2][number as usize % 4],
    };
    let of_six_nine = |number| [number, number + 1, number - 1][number as usize % 3];
    !sums.has(1)
        && (is_closed([8, 12], of_eight_twelve)
            || (is_closed([6, 9], of_six_nine)
                && ![3, 7, 8, 10, 11].into_iter().any(|n| sums.has(n))))
}
