//! The rules of the game: which numbers are sums, and what naming one more does.

use std::fmt;

use crate::game::gcd;
use crate::text::listed;

const NO_SUM: u64 = u64::MAX;

/// For each residue of one number that has been named, the least sum. All the positions of a proof
/// share that number, so equal positions are equal here.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sums(Box<[u64]>);

impl Sums {
    /// `modulus` counts as one of the named numbers.
    pub fn new(modulus: u32, numbers: &[u32]) -> Sums {
        let mut least = vec![NO_SUM; modulus as usize];
        least[0] = 0;
        numbers.iter().fold(Sums(least.into()), |sums, &number| sums.with(number))
    }

    pub fn modulus(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn least(&self) -> &[u64] {
        &self.0
    }

    pub fn has(&self, number: u64) -> bool {
        self.0[(number % self.modulus()) as usize] <= number
    }

    /// Adding the number walks the residues in cycles. The first lap passes a cycle's least sum,
    /// and the second carries that all the way round.
    pub fn with(mut self, number: u32) -> Sums {
        let modulus = self.0.len();
        let (turn, cycles) = (number as usize % modulus, gcd(number, modulus as u32) as usize);
        for first in 0..cycles {
            let (mut residue, mut sum) = (first, self.0[first]);
            for _ in 1..2 * modulus / cycles {
                residue = if residue + turn < modulus {
                    residue + turn
                } else {
                    residue + turn - modulus
                };
                sum = self.0[residue].min(sum.saturating_add(number.into()));
                self.0[residue] = sum;
            }
        }
        self
    }

    /// Treats every number above the cap as a sum.
    pub fn capped(mut self, cap: u32) -> Sums {
        let modulus = self.modulus();
        for beyond in u64::from(cap) + 1..=u64::from(cap) + modulus {
            let least = &mut self.0[(beyond % modulus) as usize];
            *least = beyond.min(*least);
        }
        self
    }

    /// A finite position has a gcd of 1.
    pub fn gcd(&self) -> u64 {
        self.modulus() / self.0.iter().filter(|&&least| least != NO_SUM).count() as u64
    }

    pub fn reduced(&self) -> Sums {
        let gcd = self.gcd();
        Sums(self.0.iter().step_by(gcd as usize).map(|least| least / gcd).collect())
    }

    /// Gives how many numbers are legal in a finite position, and the largest of them.
    pub fn size(&self) -> (u64, u64) {
        let largest = self.0.iter().max().map_or(0, |least| least.saturating_sub(self.modulus()));
        (self.0.iter().map(|least| least / self.modulus()).sum(), largest)
    }

    /// The rest of these need an even modulus and a gcd of at most 2. This is the least odd sum.
    pub fn anchor(&self) -> u64 {
        self.0.iter().skip(1).step_by(2).copied().min().unwrap_or(NO_SUM)
    }

    /// Gives the largest legal even number, or 0 if there is none.
    pub fn largest_even(&self) -> u64 {
        self.0.iter().step_by(2).max().map_or(0, |least| least.saturating_sub(self.modulus()))
    }

    pub fn evens(&self) -> Sums {
        Sums(self.0.iter().map(|&least| if least % 2 == 0 { least } else { NO_SUM }).collect())
    }

    /// Gives a finite position with each odd sum raised by this even number.
    pub fn raised(&self, by: u64) -> Sums {
        let mut raised = self.evens();
        for least in self.0.iter().skip(1).step_by(2).map(|least| least + by) {
            raised.0[(least % self.modulus()) as usize] = least;
        }
        raised
    }

    pub fn generators(&self) -> Vec<u64> {
        let mut candidates: Vec<u64> =
            self.0[1..].iter().copied().chain([self.modulus()]).collect();
        candidates.sort_unstable();
        let mut generators: Vec<u64> = Vec::new();
        for candidate in candidates.into_iter().filter(|&least| least != NO_SUM) {
            if !generators.iter().any(|smaller| self.has(candidate - smaller)) {
                generators.push(candidate);
            }
        }
        generators
    }
}

impl fmt::Display for Sums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generators = self.generators().into_iter().map(|it| it.try_into().unwrap_or(u32::MAX));
        write!(f, "{{{}}}", listed(&generators.collect::<Vec<_>>()))
    }
}
