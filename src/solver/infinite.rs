//! Positions with infinitely many legal moves. A search can find a win in any of them, but can
//! prove P only where finitely many moves are left that could win: in a short position by a
//! theorem, and under a gcd of 2 by periodicity.

use super::periodicity::{self, OddMoves, Period};
use super::theorems::{is_quiet_ender, large_prime_factor};
use super::{Outcome, Solver};
use crate::game::{Position, gcd};

const FIRST_ROUND: u64 = 1 << 16;
/// With fewer states than this, no progress can be made on a position.
const LEAST_SHARE: u64 = 2000;
const MOST_REMEMBERED: usize = 200_000;
/// How many times a line of play may keep the gcd above 1.
const DEEPEST: usize = 200;

#[derive(Clone)]
pub struct Progress {
    outcome: Outcome,
    /// Every smaller move that would make the position finite is known to lose.
    next_ending: u32,
    /// The period that shows that all those moves lose.
    pub period: Option<Period>,
    /// The first position below it whose period its outcome rests on.
    pub rests_on: Option<(Vec<u32>, Period)>,
}

/// The legal moves of g·S, less those that a theorem shows to lose.
pub struct Candidates<'a> {
    position: &'a Position,
    /// If S is a quiet ender or {1}, a winning move coprime to g must be a legal move of S.
    quiet: Option<Position>,
    /// The largest legal move of S.
    largest: u32,
}

impl<'a> Candidates<'a> {
    pub fn of(position: &'a Position) -> Candidates<'a> {
        let reduced = position.reduced();
        let gaps = reduced.gaps();
        let largest = gaps.as_ref().map_or(0, |gaps| gaps.largest().min(u32::MAX.into()) as u32);
        let is_quiet = gaps.is_some_and(|gaps| gaps.count() == 0 || is_quiet_ender(&gaps));
        Candidates { position, quiet: is_quiet.then_some(reduced), largest }
    }

    /// The gcd is prime and S a quiet ender, so the candidates are finitely many. A larger prime
    /// is a winning move itself.
    pub fn is_short(&self) -> bool {
        self.quiet.is_some() && matches!(self.position.gcd(), 2 | 3) && self.largest < u32::MAX / 3
    }

    /// The moves that make the position finite, ascending.
    pub fn ending(&self, from: u32) -> impl Iterator<Item = u32> {
        let last = if self.quiet.is_some() { self.largest } else { u32::MAX / 2 };
        let could_win = |&number: &u32| {
            gcd(number, self.position.gcd()) == 1
                && !self.quiet.as_ref().is_some_and(|quiet| quiet.contains(number))
        };
        (from..=last).filter(could_win)
    }

    /// The moves that keep it infinite, ascending.
    pub fn continuing(&self) -> impl Iterator<Item = u32> {
        let factor = self.position.gcd();
        // Under a prime gcd they are its multiples, and finitely many.
        let is_prime = matches!(factor, 2 | 3) || large_prime_factor(factor) == Some(factor);
        let (step, last) =
            if is_prime { (factor, self.largest.saturating_mul(factor)) } else { (1, u32::MAX) };
        (4u32.next_multiple_of(step)..=last.min(u32::MAX / 2))
            .step_by(step as usize)
            .filter(move |&number| gcd(number, factor) > 1 && !self.position.contains(number))
    }
}

impl Solver<'_> {
    /// No one line may take all the time, since any may be hopeless. So the search goes round
    /// with ever more states, and keeps what each round proves.
    pub(super) fn deepen(&mut self, position: &Position, until: u64) -> Outcome {
        let mut round = FIRST_ROUND;
        while self.left(until) > 0 {
            let outcome = self.explore(position, round.min(self.left(until)), 0).outcome;
            if outcome != Outcome::Unknown || round == u64::MAX {
                return outcome;
            }
            round = round.saturating_mul(2);
        }
        Outcome::Unknown
    }

    /// Whether a search could prove this position to be P.
    fn can_close(&self, candidates: &Candidates) -> bool {
        candidates.is_short()
            || (self.periodicity.is_some() && periodicity::applies_to(candidates.position))
    }

    fn explore(&mut self, position: &Position, states: u64, depth: usize) -> Progress {
        let until = self.spent.saturating_add(states);
        let remembered = self.infinite.get(position.generators()).cloned();
        let is_kept = remembered.is_some();
        let mut progress = remembered.unwrap_or_else(|| Progress {
            outcome: self.by_theorem(position),
            next_ending: 4,
            period: None,
            rests_on: None,
        });
        if progress.outcome == Outcome::Unknown && states >= LEAST_SHARE && depth < DEEPEST {
            let candidates = Candidates::of(position);
            progress.outcome =
                match self.try_all_endings(&candidates, &mut progress, until - states / 3) {
                    Outcome::Win(number) => {
                        progress.rests_on = None;
                        Outcome::Win(number)
                    }
                    endings => {
                        match self.try_continuations(&candidates, &mut progress, until, depth) {
                            Outcome::Loss
                                if endings != Outcome::Loss || !self.can_close(&candidates) =>
                            {
                                Outcome::Unknown
                            }
                            outcome => outcome,
                        }
                    }
                };
        }
        if is_kept || self.infinite.len() < MOST_REMEMBERED {
            self.infinite.insert(position.generators().to_vec(), progress.clone());
        }
        progress
    }

    /// Tries the moves one by one, and by periodicity too where there are infinitely many.
    fn try_all_endings(
        &mut self,
        candidates: &Candidates,
        progress: &mut Progress,
        until: u64,
    ) -> Outcome {
        if progress.period.is_some() {
            return Outcome::Loss;
        }
        if candidates.is_short() || !self.can_close(candidates) {
            return self.try_endings(candidates, &mut progress.next_ending, until);
        }
        // The search is the quicker on small moves. If it cannot pass them, no period is in reach.
        let is_far_up = |progress: &Progress| progress.next_ending > 4 * candidates.largest;
        let share = self.left(until) / if is_far_up(progress) { 3 } else { 1 };
        let outcome = self.try_endings(candidates, &mut progress.next_ending, self.spent + share);
        if outcome != Outcome::Unknown || !is_far_up(progress) {
            return outcome;
        }
        match self.odd_moves(candidates.position, until) {
            Some(OddMoves::FirstWin(number)) => Outcome::Win(Some(number)),
            Some(OddMoves::AllLose(period)) => {
                progress.period = Some(period);
                Outcome::Loss
            }
            None => Outcome::Unknown,
        }
    }

    /// `Loss` here means only that all these moves lose.
    fn try_endings(&mut self, candidates: &Candidates, next: &mut u32, until: u64) -> Outcome {
        for number in candidates.ending(*next) {
            *next = number;
            let left = self.left(until);
            match self.outcome(&candidates.position.with(number), left) {
                Outcome::Loss => return Outcome::Win(Some(number)),
                Outcome::Win(_) if left > 0 => {}
                _ => return Outcome::Unknown,
            }
        }
        Outcome::Loss
    }

    /// `Loss` here means only that all these moves lose, and only in a position that can be closed.
    fn try_continuations(
        &mut self,
        candidates: &Candidates,
        progress: &mut Progress,
        until: u64,
        depth: usize,
    ) -> Outcome {
        let most = 16 + self.left(until).isqrt() as usize / 16;
        let numbers: Vec<u32> = candidates.continuing().take(most + 1).collect();
        let mut outcome = if numbers.len() > most { Outcome::Unknown } else { Outcome::Loss };
        let mut undecided = 0;
        for number in numbers {
            if self.left(until) == 0 {
                return Outcome::Unknown;
            }
            let child = candidates.position.with(number);
            self.spent += super::STATES_A_QUESTION;
            // Small moves leave easier positions, so they get the larger shares. Unless this
            // position could be proved P, a child matters only if it could be.
            let is_worth_it = self.can_close(candidates) || self.can_close(&Candidates::of(&child));
            let share = if is_worth_it { self.left(until) / (2 + undecided) } else { 0 };
            let found = self.explore(&child, share, depth + 1);
            let own = found.period.filter(|_| found.outcome == Outcome::Loss);
            let basis = own.map(|period| (child.generators().to_vec(), period)).or(found.rests_on);
            match found.outcome {
                Outcome::Loss => {
                    progress.rests_on = basis;
                    return Outcome::Win(Some(number));
                }
                Outcome::Win(_) => progress.rests_on = progress.rests_on.take().or(basis),
                Outcome::Unknown => {
                    outcome = Outcome::Unknown;
                    undecided += u64::from(is_worth_it);
                }
            }
        }
        outcome
    }
}
