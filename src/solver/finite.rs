//! Positions with finitely many legal moves: which method solves one, and how the methods share memory.

use super::periodicity::Periodicity;
use super::search::{Allowance, Searched, Shape};
use super::sweep::{Plan, Sweep};
use super::{Outcome, Resources, Solver};
use crate::game::{Gaps, Position};

/// Most positions fall to a search this short, and are not worth the planning of a sweep.
const STATES_BEFORE_A_PLAN: u64 = 500_000;

impl Searched {
    fn outcome(&self) -> Outcome {
        match self.answer {
            Some(Some(number)) => Outcome::Win(Some(number)),
            Some(None) => Outcome::Loss,
            None => Outcome::Unknown,
        }
    }
}

impl Solver<'_> {
    pub(super) fn search_finite(
        &mut self,
        position: &Position,
        gaps: &Gaps,
        until: u64,
    ) -> Outcome {
        if let Some(outcome) = self.look_up(gaps) {
            return outcome;
        }
        let shape = Shape::of(gaps.counts());
        let is_long = gaps.counts().iter().any(|&count| count >= u8::MAX.into());
        if is_long
            && self.is_uncapped(position)
            && let Some(outcome) = self.solve_long(position, until)
        {
            return outcome;
        }
        // A position too wide for vectors, or for any search, may have a small move that wins.
        if shape.is_none_or(|shape| shape.cost() > 1) {
            let narrowing = gaps
                .numbers()
                .skip(3)
                .take_while(|&number| (number as usize) < gaps.counts().len());
            for number in narrowing {
                match self.outcome(&position.with(number), self.left(until)) {
                    Outcome::Loss => return Outcome::Win(Some(number)),
                    _ if self.left(until) == 0 => return Outcome::Unknown,
                    _ => {}
                }
            }
        }
        shape.map_or(Outcome::Unknown, |shape| self.search_or_sweep(shape, gaps, until))
    }

    pub(super) fn look_up(&mut self, gaps: &Gaps) -> Option<Outcome> {
        let found = self.sweep.as_ref()?.solve(gaps)?;
        self.spent += found.states;
        Some(found.outcome())
    }

    pub(super) fn plan(&mut self, gaps: &Gaps) -> Option<Plan> {
        self.spent += Plan::cost_of_making(gaps);
        Plan::new(gaps)
    }

    /// Searches for a while, and then sweeps if the states and the memory will be enough for that.
    fn search_or_sweep(&mut self, shape: Shape, gaps: &Gaps, until: u64) -> Outcome {
        if gaps.counts().len() > self.widest_swept {
            return self.search(shape, gaps, until);
        }
        let outcome = self.search(shape, gaps, until.min(self.spent + STATES_BEFORE_A_PLAN));
        if outcome != Outcome::Unknown {
            return outcome;
        }
        let plan = self.plan(gaps).filter(|plan| plan.fits_in(self.free_bytes()));
        let spare = |plan: &Plan| self.left(until).checked_sub(plan.states_at_most());
        if let Some((spare, plan)) = plan.and_then(|plan| Some((spare(&plan)?, plan))) {
            let outcome = self.search(shape, gaps, self.spent + plan.head_start().min(spare));
            if outcome != Outcome::Unknown {
                return outcome;
            }
            self.sweep(plan, until);
        }
        self.look_up(gaps).unwrap_or_else(|| self.search(shape, gaps, until))
    }

    fn sweep(&mut self, plan: Plan, until: u64) {
        self.sweep = None;
        if !plan.fits_in(self.free_bytes().saturating_sub(self.bytes_held())) {
            self.searches.clear();
        }
        let (before, may_go_on) = (self.spent, self.resources.may_go_on);
        let (sweep, spent) = plan.run(&Allowance {
            states: self.left(until),
            bytes: self.free_bytes().saturating_sub(self.bytes_held()),
            threads: 1,
            may_go_on: &|states| may_go_on(before + states),
        });
        (self.sweep, self.spent) = (sweep, before + spent.states);
    }

    /// The memory that the searches and the sweep may share.
    fn free_bytes(&self) -> usize {
        self.resources.bytes.saturating_sub(self.periodicity.as_ref().map_or(0, Periodicity::bytes))
    }

    fn bytes_held(&self) -> usize {
        let searches = self.searches.values().map(|search| search.bytes());
        searches.chain(self.sweep.as_ref().map(Sweep::bytes)).sum()
    }

    pub(super) fn search(&mut self, shape: Shape, gaps: &Gaps, until: u64) -> Outcome {
        let states = self.left(until) / shape.cost();
        let Some(mut search) = self.searches.remove(&shape).or_else(|| shape.search()) else {
            return Outcome::Unknown;
        };
        let (Resources { threads, may_go_on, .. }, before) = (self.resources, self.spent);
        let (bytes, held) = (self.free_bytes(), self.bytes_held());
        let may_go_on = |seen| may_go_on(before + seen * shape.cost());
        let (bytes, may_go_on) = (bytes.saturating_sub(held), &may_go_on);
        let searched =
            search.solve(gaps.counts(), &Allowance { states, bytes, threads, may_go_on });
        self.spent += searched.states * shape.cost();
        if searched.is_out_of_memory && held > 0 {
            (self.searches, self.sweep) = ([(shape, search)].into(), None);
            return self.search(shape, gaps, until);
        }
        self.ran_out_of_memory |= searched.is_out_of_memory;
        // A full table is dropped, so that the next question has room.
        if !searched.is_out_of_memory {
            self.searches.insert(shape, search);
        }
        searched.outcome()
    }
}
