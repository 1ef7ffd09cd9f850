//! Writes down why an outcome holds, for a checker that trusts nothing here.
//!
//! It asks the solver for one reply at a time, which mostly remembers them, and writes each step
//! after those that it rests on.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use super::infinite::Candidates;
use super::search::Shape;
use super::theorems::{Pairing, is_ender};
use super::{Analysis, Outcome, Solver};
use crate::game::{Gaps, Position};
use crate::proof::{self, Claim, ENDER, Header, Kind, Step, Sums, Value, moves_to_answer};

pub enum Unproved {
    Unknown,
    TooWide,
    /// A line of the proof would be longer than a checker reads.
    TooLong,
    OutOfMemory,
    Unwritten(io::Error),
}

enum Goal {
    Lost(Sums),
    /// Every odd move up to this one loses.
    Odd(Sums, u32),
    Period(Sums),
}

enum Task {
    Prove(Goal),
    Write(Step, Goal),
}

struct Prover<'s, 'a> {
    solver: &'s mut Solver<'a>,
    modulus: u32,
    lost: HashSet<Sums>,
    odd_through: HashMap<Sums, u32>,
    /// The goals that the current step depends on.
    needs: Vec<Goal>,
}

fn numbers_of(sums: &Sums) -> Vec<u32> {
    sums.generators().into_iter().map(|number| number as u32).collect()
}

fn write_line(file: &mut dyn Write, line: &impl serde::Serialize) -> Result<(), Unproved> {
    let line = serde_json::to_string(line).expect("a proof is plain data");
    if line.len() as u64 + 1 >= proof::LONGEST_LINE {
        return Err(Unproved::TooLong);
    }
    writeln!(file, "{line}").map_err(Unproved::Unwritten)
}

impl Solver<'_> {
    pub fn prove(&mut self, analysis: &Analysis, file: &mut dyn Write) -> Result<(), Unproved> {
        let (outcome, winning_move) = match analysis.outcome {
            Outcome::Loss => (Value::P, None),
            Outcome::Win(number) => (Value::N, number),
            Outcome::Unknown => return Err(Unproved::Unknown),
        };
        let (position, max_move) = (analysis.position.clone(), analysis.max_move);
        let left = Position::new(&[&position[..], winning_move.as_slice()].concat());
        let claim = Claim { position, outcome, winning_move, max_move };
        write_line(file, &Header { format: proof::FORMAT, claim })?;
        let is_prime = max_move.is_none() && left.gcd() >= 5;
        if is_prime || analysis.outcome == Outcome::Win(None) {
            return Ok(());
        }
        let least = left.generators().iter().copied().chain(max_move.map(|cap| cap + 1)).min();
        let modulus = least.filter(|&least| least <= proof::WIDEST).ok_or(Unproved::TooWide)?;
        // A capped position is a finite one like any other.
        let goal = max_move.into_iter().fold(Sums::new(modulus, left.generators()), Sums::capped);
        let cap = self.cap.take();
        let (lost, odd_through, needs) = Default::default();
        let written = Prover { solver: self, modulus, lost, odd_through, needs }.write(goal, file);
        self.cap = cap;
        written
    }
}

impl Prover<'_, '_> {
    /// It does not recurse, since a line of play can pass through every odd number.
    fn write(mut self, goal: Sums, file: &mut dyn Write) -> Result<(), Unproved> {
        let mut tasks = vec![Task::Prove(Goal::Lost(goal))];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Prove(goal) if self.has(&goal) => {}
                Task::Prove(goal) => {
                    let step = self.step(&goal).ok_or(Unproved::OutOfMemory)?;
                    tasks.push(Task::Write(step, goal));
                    tasks.extend(self.needs.drain(..).rev().map(Task::Prove));
                }
                Task::Write(step, goal) => {
                    write_line(file, &step)?;
                    match goal {
                        Goal::Lost(sums) => _ = self.lost.insert(sums),
                        Goal::Odd(sums, number) => _ = self.odd_through.insert(sums, number),
                        Goal::Period(sums) => _ = self.odd_through.insert(sums, u32::MAX),
                    }
                }
            }
        }
        Ok(())
    }

    fn has(&self, goal: &Goal) -> bool {
        let through = |sums| self.odd_through.get(sums).copied().unwrap_or(1);
        match goal {
            Goal::Lost(sums) => self.lost.contains(sums),
            Goal::Odd(sums, number) => through(sums) >= *number,
            Goal::Period(sums) => through(sums) == u32::MAX,
        }
    }

    fn need(&mut self, goal: Goal) {
        if !self.has(&goal) {
            self.needs.push(goal);
        }
    }

    /// Gives `None` if the solver no longer has room for what it needs.
    fn step(&mut self, goal: &Goal) -> Option<Step> {
        match goal {
            Goal::Lost(sums) => self.lost_step(sums),
            &Goal::Odd(ref sums, number) => {
                self.need(Goal::Odd(sums.clone(), number - 2));
                let reply = self.reply(sums.clone().with(number), true)?;
                Some(Step::Odd { position: numbers_of(sums), number, reply })
            }
            Goal::Period(sums) => self.period_step(sums),
        }
    }

    fn lost_step(&mut self, sums: &Sums) -> Option<Step> {
        let position = Position::new(&numbers_of(sums));
        let kind = match position.gcd() {
            _ if Pairing::of(&position).is_some() && !position.contains(2) => Kind::Paired,
            1 if self.modulus.is_multiple_of(2) && sums.anchor() > 2 * sums.largest_even() + 3 => {
                let through = sums.anchor() - sums.largest_even() - 2;
                self.need(Goal::Odd(sums.evens(), through as u32));
                Kind::Long
            }
            1 => Kind::Finite,
            _ if Candidates::of(&position).is_short() => Kind::Short,
            _ => {
                self.need(Goal::Period(sums.clone()));
                Kind::Periodic
            }
        };
        // A move that is the reply to a smaller one loses to that one.
        let (mut replies, mut mates) = (Vec::new(), HashMap::new());
        for number in moves_to_answer(sums, kind).map(|number| number as u32) {
            let reply = match mates.get(&number) {
                Some(&mate) => mate,
                None => self.reply(sums.clone().with(number), kind != Kind::Finite)?,
            };
            mates.entry(reply).or_insert(number);
            replies.push(reply);
        }
        Some(Step::Lost { position: position.generators().to_vec(), kind, replies })
    }

    /// Finds a winning move in an N-position, and makes a goal of the position after it.
    fn reply(&mut self, sums: Sums, may_be_long: bool) -> Option<u32> {
        let position = || Position::new(&numbers_of(&sums));
        let outcome = if sums.has(2) || sums.has(3) || sums.gcd() > 1 {
            self.solver.solve(&position(), u64::MAX)
        } else {
            let gaps = Gaps::of_least_sums(sums.least());
            if is_ender(&gaps) {
                return Some(ENDER);
            }
            let long = may_be_long.then(|| self.solver.recall_long(&position())).flatten();
            match (long.or_else(|| self.solver.look_up(&gaps)), Shape::of(gaps.counts())) {
                (Some(outcome), _) => outcome,
                // Use the proof's own modulus, under which the search has kept its results.
                (None, Some(shape)) if shape.cost() == 1 => {
                    self.solver.search(shape, &gaps, u64::MAX)
                }
                _ => self.solver.solve(&position(), u64::MAX),
            }
        };
        let Outcome::Win(Some(reply)) = outcome else { return None };
        self.need(Goal::Lost(sums.with(reply)));
        Some(reply)
    }

    fn period_step(&mut self, evens: &Sums) -> Option<Step> {
        let cycle = self.solver.cycle(&Position::new(&numbers_of(evens)))?;
        let (start, length) = (cycle.period.start, cycle.period.length);
        let mut steps = Vec::new();
        for position in cycle.even_positions() {
            let sums = Sums::new(self.modulus, &position);
            self.need(Goal::Odd(sums.clone(), start + length - 2));
            for number in (start..start + length).step_by(2) {
                let reply = self.repeating_reply(&cycle, sums.clone().with(number))?;
                steps.push(Step::Odd { position: numbers_of(&sums), number, reply });
            }
        }
        for position in cycle.lost_positions() {
            let sums = Sums::new(self.modulus, &position);
            let replies = moves_to_answer(&sums, Kind::Long)
                .map(|number| self.repeating_reply(&cycle, sums.clone().with(number as u32)));
            let replies = replies.collect::<Option<_>>()?;
            steps.push(Step::Lost { position: numbers_of(&sums), kind: Kind::Long, replies });
        }
        Some(Step::Period { start, length, steps })
    }

    /// The position after the reply becomes a goal at each period, up to the cycle's own.
    fn repeating_reply(&mut self, cycle: &super::periodicity::Cycle, sums: Sums) -> Option<u32> {
        let reply = match sums.has(2) {
            true => Some(3),
            false => cycle.reply(&Position::new(&numbers_of(&sums)))?,
        };
        let Some(reply) = reply else { return Some(ENDER) };
        let is_fixed = reply % 2 == 1 && u64::from(reply) + sums.largest_even() < sums.anchor();
        let mut left = sums.with(reply);
        self.need(Goal::Lost(left.clone()));
        while !is_fixed && left.anchor() < cycle.period.start.into() {
            left = left.raised(cycle.period.length.into());
            self.need(Goal::Lost(left.clone()));
        }
        Some(reply)
    }
}
