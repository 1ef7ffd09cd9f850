//! Checks a proof's steps one by one, and remembers what they have shown.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::sums::Sums;
use super::theorems::{Theorem, is_ender, is_lone_prime, is_paired, is_short};
use super::{Claim, Flaw, Proved, Step, Value};

/// This stands in place of a reply where the move leaves an ender.
pub const ENDER: u32 = 0;
/// The largest modulus of a proof that has steps.
pub const WIDEST: u32 = 512;
const MOST_BYTES: usize = 2 << 30;
/// The limit on one position's modulus times the count of numbers that it lists.
const MOST_WORK: usize = 100_000_000;
const LARGEST_MODULUS: u32 = 10_000_000;

/// Why a P-position's replies are enough.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The replies answer every move.
    Finite,
    /// An odd move far below the anchor leaves what it would in the even part, where it loses.
    Long,
    Short,
    /// A period has shown that every odd move loses.
    Periodic,
    Paired,
}

pub struct Checker {
    claim: Claim,
    pub modulus: u32,
    /// What the claim needs: a P-position, or else an ender.
    goal: Sums,
    pub lost: HashSet<Sums>,
    /// For positions with a gcd of 2: every odd move up to this one loses.
    pub odd_through: HashMap<Sums, u64>,
    pub theorems: BTreeSet<Theorem>,
    steps: u64,
}

pub fn ensure(holds: bool, flaw: impl FnOnce() -> String) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::Wrong(flaw())) }
}

fn within(is_within: bool, limit: &str) -> Result<(), Flaw> {
    if is_within { Ok(()) } else { Err(Flaw::Refused(format!("it is past the limit of {limit}"))) }
}

fn position_of(modulus: u32, numbers: &[u32]) -> Result<Sums, Flaw> {
    within(
        modulus as usize * numbers.len() <= MOST_WORK,
        "100,000,000 for its smallest number times their count",
    )?;
    ensure(numbers.iter().all(|&number| number > 1), || "a position lists 0 or 1".into())?;
    Ok(Sums::new(modulus, numbers))
}

/// Gives the moves that a step of this kind must answer, in the order of its replies.
pub fn moves_to_answer(sums: &Sums, kind: Kind) -> impl Iterator<Item = u64> {
    let (gcd, reduced) = (sums.gcd(), sums.reduced());
    let (last, last_even) = (gcd * reduced.size().1, sums.largest_even());
    let (low, high) = match kind {
        Kind::Paired => (0, 1),
        Kind::Long => (last_even, sums.anchor().saturating_sub(last_even).max(last_even + 1)),
        _ => (last, last + 1),
    };
    let high = high..=if kind == Kind::Long { last } else { 0 };
    let is_open = move |&number: &u64| match kind {
        Kind::Long if number % 2 == 1 => number + last_even >= sums.anchor(),
        Kind::Short if number % gcd != 0 => !reduced.has(number),
        Kind::Periodic => number % 2 == 0,
        _ => true,
    };
    (2..=low).chain(high).filter(|&number| !sums.has(number)).filter(is_open)
}

impl Checker {
    pub fn new(claim: Claim) -> Result<Checker, Flaw> {
        let named = claim.position.iter().chain(&claim.winning_move).copied();
        let modulus = named.chain(claim.max_move.map(|cap| cap.saturating_add(1))).min();
        let modulus = modulus.filter(|&least| least > 1);
        let modulus = modulus.ok_or_else(|| Flaw::Wrong("its claim names no position".into()))?;
        within(modulus <= LARGEST_MODULUS, "10,000,000 for its smallest number")?;
        let mut goal = position_of(modulus, &claim.position)?;
        if let Some(number) = claim.winning_move {
            ensure(claim.outcome == Value::N, || "a P-position cannot have a winning move".into())?;
            // The smallest number is not a sum of the others, unless it was named already.
            let is_sum = if number == modulus {
                claim.position.contains(&number)
            } else {
                goal.has(number.into())
            };
            let is_legal = !is_sum && claim.max_move.is_none_or(|cap| number <= cap);
            ensure(is_legal, || format!("its winning move, {number}, is not legal"))?;
            goal = goal.with(number);
        }
        let goal = claim.max_move.into_iter().fold(goal, Sums::capped);
        let (lost, odd_through, theorems) = Default::default();
        Ok(Checker { claim, modulus, goal, lost, odd_through, theorems, steps: 0 })
    }

    pub fn position(&self, numbers: &[u32]) -> Result<Sums, Flaw> {
        position_of(self.modulus, numbers)
    }

    pub fn add(&mut self, step: &Step) -> Result<(), Flaw> {
        self.steps += 1;
        within(self.modulus <= WIDEST, "512 for the smallest number of a proof with steps")?;
        let bytes = (self.lost.len() + self.odd_through.len()) * (8 * self.modulus as usize + 64);
        within(bytes <= MOST_BYTES, "2G for the positions that it proves")?;
        match step {
            Step::Lost { position, kind, replies } => {
                let sums = self.position(position)?;
                self.admit(&sums, *kind)?;
                let mut replies = replies.iter();
                for number in moves_to_answer(&sums, *kind) {
                    let lacking = || Flaw::Wrong(format!("{sums} lacks a reply to {number}"));
                    self.answer(&sums, number, *replies.next().ok_or_else(lacking)?)?;
                }
                ensure(replies.len() == 0, || format!("{sums} has more replies than moves"))?;
                self.lost.insert(sums);
            }
            &Step::Odd { ref position, number, reply } => {
                let (sums, number) = (self.position(position)?, u64::from(number));
                ensure(sums.gcd() == 2 && number % 2 == 1 && number > 1, || {
                    format!("{number} is not an odd move in a position with a gcd of 2")
                })?;
                self.need_odd_moves(&sums, number - 2)?;
                self.answer(&sums, number, reply)?;
                let through = self.odd_through.entry(sums).or_default();
                *through = number.max(*through);
            }
            Step::Period { start, length, steps } => {
                self.add_period((*start).into(), (*length).into(), steps)?
            }
        }
        Ok(())
    }

    /// Checks that the moves which this kind of step leaves out really lose.
    fn admit(&mut self, sums: &Sums, kind: Kind) -> Result<(), Flaw> {
        let (is_it, what, theorem) = match kind {
            Kind::Finite => (sums.gcd() == 1, "finite", None),
            Kind::Long => (sums.gcd() == 1 && self.modulus.is_multiple_of(2), "long", None),
            Kind::Short => (is_short(sums), "short", Some(Theorem::QuietEnd)),
            Kind::Periodic => (sums.gcd() == 2, "of gcd 2", None),
            Kind::Paired => (is_paired(sums), "paired", Some(Theorem::Pairing)),
        };
        ensure(is_it, || format!("{sums} is not {what}"))?;
        self.theorems.extend(theorem);
        match kind {
            Kind::Long => {
                let largest = sums.largest_even();
                // This ensures that no two odd numbers add up to a legal even one.
                ensure(sums.anchor() > largest + 2, || format!("{sums} is not long"))?;
                self.need_odd_moves(&sums.evens(), sums.anchor() - largest - 2)
            }
            Kind::Periodic => self.need_odd_moves(sums, u64::MAX),
            _ => Ok(()),
        }
    }

    fn need_odd_moves(&self, evens: &Sums, through: u64) -> Result<(), Flaw> {
        let shown = self.odd_through.get(evens).copied().unwrap_or(1);
        ensure(shown >= through, || {
            format!("no earlier step shows that {} loses in {evens}", shown + 2)
        })
    }

    fn answer(&mut self, sums: &Sums, number: u64, reply: u32) -> Result<(), Flaw> {
        let too_large = |_| Flaw::Refused(format!("the move {number} is past the limit of 2^32"));
        let after = sums.clone().with(number.try_into().map_err(too_large)?);
        if reply == ENDER {
            self.theorems.insert(Theorem::Enders);
            return ensure(is_ender(&after), || {
                format!("in {sums}, {number} does not leave an ender")
            });
        }
        let is_legal = reply > 1 && !after.has(reply.into());
        ensure(is_legal, || format!("in {sums}, {reply} is not a legal reply to {number}"))?;
        let left = after.with(reply);
        ensure(self.lost.contains(&left), || {
            format!(
                "in {sums}, {number} and the reply {reply} leave {left}, which no earlier step shows to be P"
            )
        })
    }

    pub fn conclude(mut self) -> Result<Proved, Flaw> {
        if self.claim.outcome == Value::N && self.claim.winning_move.is_none() {
            ensure(is_ender(&self.goal), || {
                "its claim gives no winning move, and the position is not an ender".into()
            })?;
            self.theorems.insert(Theorem::Enders);
        } else if is_lone_prime(&self.goal) {
            self.theorems.insert(Theorem::Hutchings);
        } else {
            ensure(self.lost.contains(&self.goal), || {
                "it ends before its claim is proved, so it may be cut short".into()
            })?;
        }
        Ok(Proved { claim: self.claim, steps: self.steps, theorems: self.theorems })
    }
}
