//! Checks that steps which hold for one period hold for ever.
//!
//! Raise every odd sum of a long position by the period. Its even moves, and the odd ones near its
//! anchor, then do what they did, raised alike. So its replies still work if what they leave is
//! still P. By induction on the number of legal moves, that is so for all the steps together if
//! each rests only on others of them.

use std::collections::{HashMap, HashSet};

use super::checker::{Checker, ENDER, Kind, ensure, moves_to_answer};
use super::sums::Sums;
use super::{Flaw, Step, Theorem};

struct Window {
    start: u64,
    length: u64,
    lost: HashSet<Sums>,
    /// The odd moves that its steps answer in each even position.
    odd: HashMap<Sums, HashSet<u64>>,
}

impl Checker {
    pub fn add_period(&mut self, start: u64, length: u64, steps: &[Step]) -> Result<(), Flaw> {
        let is_period = start % 2 == 1 && length > 0 && length.is_multiple_of(2);
        ensure(is_period, || "a period must have an odd start and an even length".into())?;
        let mut window = Window { start, length, lost: HashSet::new(), odd: HashMap::new() };
        for step in steps {
            let (position, number) = match step {
                Step::Lost { position, kind: Kind::Long, .. } => (position, None),
                Step::Odd { position, number, .. } => (position, Some(u64::from(*number))),
                _ => {
                    return Err(Flaw::Wrong("a period may contain only long and odd steps".into()));
                }
            };
            self.add(step)?;
            let sums = self.position(position)?;
            let anchor = number.unwrap_or(sums.anchor());
            ensure((start..start + length).contains(&anchor), || {
                format!("the period has a step at {anchor}, which is outside it")
            })?;
            window.odd.entry(sums.evens()).or_default().extend(number);
            window.lost.extend(number.is_none().then_some(sums));
        }
        for (evens, answered) in &window.odd {
            ensure(2 * answered.len() as u64 == length, || {
                format!("the period lacks an odd move of {evens}")
            })?;
        }
        for step in steps {
            match step {
                Step::Lost { position, replies, .. } => {
                    let sums = self.position(position)?;
                    let mut answers = moves_to_answer(&sums, Kind::Long).zip(replies);
                    answers.try_for_each(|(number, &reply)| {
                        self.repeats(&window, &sums, number as u32, reply)
                    })?
                }
                Step::Odd { position, number, reply } => {
                    self.repeats(&window, &self.position(position)?, *number, *reply)?
                }
                Step::Period { .. } => {}
            }
        }
        self.odd_through.extend(window.odd.into_keys().map(|evens| (evens, u64::MAX)));
        self.theorems.insert(Theorem::Periodicity);
        Ok(())
    }

    /// Whether a reply that is known to work still does, any number of periods higher.
    fn repeats(&self, window: &Window, sums: &Sums, number: u32, reply: u32) -> Result<(), Flaw> {
        let flaw = |what: &str| {
            format!(
                "in {sums}, the reply to {number} does not repeat with the period {}: {what}",
                window.length
            )
        };
        let is_long = |it: &Sums| it.anchor() > sums.largest_even() + 2;
        let after = sums.clone().with(number);
        ensure(is_long(&after), || flaw("the period starts too low"))?;
        // An ender stays one. A reply far below the anchor leaves one position, whatever the anchor.
        if reply == ENDER
            || (reply % 2 == 1 && u64::from(reply) + after.largest_even() < after.anchor())
        {
            return Ok(());
        }
        let mut left = after.with(reply);
        ensure(is_long(&left), || flaw("the period starts too low"))?;
        while left.anchor() < window.start {
            left = left.raised(window.length);
            ensure(self.lost.contains(&left), || flaw(&format!("nothing shows {left} to be P")))?;
        }
        ensure(window.lost.contains(&left), || flaw(&format!("{left} is not among its steps")))
    }
}
