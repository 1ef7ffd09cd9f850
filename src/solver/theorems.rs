//! What is known without a search. After Peng and Ahn, "Sylver Coinage" (2017).

use crate::game::{Gaps, Position, gcd};

/// Every other legal move excludes the largest, t. Of each n and t - n at least one is legal,
/// and this holds exactly when no more are legal than that requires.
pub fn is_ender(gaps: &Gaps) -> bool {
    gaps.count() == gaps.largest() / 2 + 1
}

/// t is each legal move plus a sum, so exactly one of each n and t - n is legal.
pub fn is_quiet_ender(gaps: &Gaps) -> bool {
    2 * gaps.count() == gaps.largest() + 1
}

/// The quiet end theorem: {a, bc, bd, ...}, with a coprime to b, is a quiet ender exactly when
/// {a, c, d, ...} is. Gives b and that smaller position's numbers.
pub fn quiet_end_reduction(position: &Position) -> Option<(u32, Vec<u32>)> {
    let generators = position.generators();
    generators.iter().find_map(|&kept| {
        let others = || generators.iter().filter(move |&&other| other != kept);
        let factor = others().fold(0, |factor, &other| gcd(factor, other));
        (factor > 1 && gcd(kept, factor) == 1).then(|| {
            (factor, [kept].into_iter().chain(others().map(|other| other / factor)).collect())
        })
    })
}

pub fn large_prime_factor(mut number: u32) -> Option<u32> {
    let mut trial = 2;
    while trial <= number / trial {
        if number.is_multiple_of(trial) {
            number /= trial;
        } else {
            trial += 1;
        }
    }
    (number >= 5).then_some(number)
}

/// A strategy that answers every move with its mate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    FourSix,
    EightTwelve,
    SixNine,
}

impl Pairing {
    const ALL: [Pairing; 3] = [Pairing::FourSix, Pairing::EightTwelve, Pairing::SixNine];

    pub fn base(self) -> [u32; 2] {
        match self {
            Pairing::FourSix => [4, 6],
            Pairing::EightTwelve => [8, 12],
            Pairing::SixNine => [6, 9],
        }
    }

    pub fn pairs(self) -> &'static str {
        match self {
            Pairing::FourSix => "(2,3), and (4j+1, 4j+3) for j ≥ 1",
            Pairing::EightTwelve => "(2,3), (4,6), and (4j+1, 4j+3) and (8j+2, 8j+6) for j ≥ 1",
            Pairing::SixNine => "(2,3), (4,11), (5,8), (7,10), and (3k+1, 3k+2) for k ≥ 4",
        }
    }

    /// A sum of the base is its own mate.
    pub fn mate(self, number: u32) -> u32 {
        let among = |pairs: &[(u32, u32)]| {
            pairs.iter().find(|&&(a, b)| a == number || b == number).map(|(a, b)| a + b - number)
        };
        let by_fours = [number, number ^ 2, number ^ 4, number ^ 2][number as usize % 4];
        match self {
            Pairing::FourSix => {
                among(&[(2, 3)]).unwrap_or(if number % 2 == 1 { by_fours } else { number })
            }
            Pairing::EightTwelve => among(&[(2, 3), (4, 6)]).unwrap_or(by_fours),
            Pairing::SixNine => among(&[(2, 3), (4, 11), (5, 8), (7, 10)])
                .unwrap_or([number, number + 1, number - 1][number as usize % 3]),
        }
    }

    /// The pairing under which the position's legal moves are whole pairs, which makes it P.
    pub fn of(position: &Position) -> Option<Pairing> {
        Pairing::ALL.into_iter().find(|pairing| {
            // The first pairs of {6, 9} answer each other only once: 4 and 11 take 8, and leave 5.
            if *pairing == Pairing::SixNine
                && [4, 5, 7, 8, 10, 11].into_iter().any(|number| position.contains(number))
            {
                return false;
            }
            let mates = position.generators().iter().map(|&generator| pairing.mate(generator));
            pairing.base().into_iter().chain(mates).all(|number| position.contains(number))
        })
    }

    /// A legal move that leaves a paired position.
    pub fn move_from(position: &Position) -> Option<u32> {
        Pairing::ALL.into_iter().find_map(|pairing| {
            let mates = position.generators().iter().map(|&generator| pairing.mate(generator));
            // The least that is missing: it cannot be a sum of a larger move and anything.
            let numbers = pairing.base().into_iter().chain(mates);
            let number = numbers.filter(|&number| !position.contains(number)).min()?;
            Pairing::of(&position.with(number)).map(|_| number)
        })
    }
}
