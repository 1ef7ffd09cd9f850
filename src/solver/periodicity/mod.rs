//! The odd moves of a position whose gcd is 2, all at once.
//!
//! There are finitely many shapes, and a value rests only on those at the anchors just below, so
//! the values are periodic in the end. That is the periodicity theorem of Berlekamp, Conway and
//! Guy's "Winning Ways".

mod cycle;
mod period;
mod shape;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use cycle::Cycle;
pub use period::Period;
use shape::Shape;
use table::{Id, Node, Search, Table, Unwind};

use super::{Outcome, Solver};
use crate::game::Position;

/// An anchor's moves must be numbers that a position can hold.
const HIGHEST_ANCHOR: u32 = 1 << 30;
const MOST_CLOSINGS: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OddMoves {
    FirstWin(u32),
    AllLose(Period),
}

#[derive(Default)]
pub struct Periodicity {
    table: Table,
    /// For each bare shape, the height at which a period is next looked for.
    heights: HashMap<Id, u32>,
}

impl Periodicity {
    pub fn bytes(&self) -> usize {
        self.table.bytes
    }
}

/// Whether the position has a gcd of 2, and is narrow enough.
pub fn applies_to(position: &Position) -> bool {
    Shape::after_first_odd(position).is_some()
}

impl Solver<'_> {
    /// Gives `None` past the budget, and where the method does not apply.
    pub(super) fn odd_moves(&mut self, position: &Position, until: u64) -> Option<OddMoves> {
        let shape = Shape::after_first_odd(position)?;
        self.by_shapes(until, |search, heights| {
            let bare = search.table.id(shape);
            let height = heights.entry(bare).or_insert(2 * search.least_start(bare));
            while *height < HIGHEST_ANCHOR {
                if let Some(win) = search.ask(|search| search.first_loss(bare, *height))? {
                    return Ok(OddMoves::FirstWin(win));
                }
                if let Some(period) = search.find_period(bare, *height)? {
                    return Ok(OddMoves::AllLose(period));
                }
                *height += *height / 2;
            }
            Err(Unwind::OutOfTime)
        })
    }

    /// A finite position whose odd numbers all lie far above its even ones. `None` for any other.
    pub(super) fn solve_long(&mut self, position: &Position, until: u64) -> Option<Outcome> {
        self.periodicity.as_ref()?;
        let (shape, anchor) = Shape::of_finite(position).filter(|it| it.1 < HIGHEST_ANCHOR)?;
        let win = self.by_shapes(until, |search, _| {
            let node = Node { id: search.table.id(shape), anchor };
            let far = anchor - 2 * shape.reach();
            // `win` would not do here, since it accepts an ender and names no move for it.
            search.ask(|search| match search.first_loss(search.table.bare(node.id), far)? {
                Some(number) => Ok(Some(number)),
                None => Ok(search.winning_move(node)?.map(|made| made.number(anchor))),
            })
        });
        Some(win.map_or(Outcome::Unknown, |win| win.map_or(Outcome::Loss, |_| Outcome::Win(win))))
    }

    /// Gives a long position's outcome, but only if its even numbers have been worked on already.
    pub(super) fn recall_long(&mut self, position: &Position) -> Option<Outcome> {
        let bare = Shape::bare(Shape::of_finite(position)?.0.evens);
        self.periodicity.as_ref().filter(|it| it.table.has_met(bare))?;
        self.solve_long(position, u64::MAX)
    }

    /// Gives the cycle of a position in which every odd move loses.
    pub(super) fn cycle(&mut self, position: &Position) -> Option<Cycle> {
        let shape = Shape::after_first_odd(position)?;
        // Other replies may have been found since, so a closure can differ from the last.
        for _ in 0..MOST_CLOSINGS {
            let OddMoves::AllLose(period) = self.odd_moves(position, u64::MAX)? else { break };
            let cycle = self.by_shapes(u64::MAX, |search, _| {
                let bare = search.table.id(shape);
                let closure = search.close(bare, period)?;
                Ok(closure.map(|closure| Cycle::new(search.table, shape.reach(), period, closure)))
            });
            if let Some(cycle) = cycle? {
                return Some(cycle);
            }
        }
        None
    }

    fn by_shapes<T>(
        &mut self,
        until: u64,
        work: impl FnOnce(&mut Search, &mut HashMap<Id, u32>) -> Result<T, Unwind>,
    ) -> Option<T> {
        let (before, resources) = (self.spent, self.resources);
        let may_go_on = |steps: u64| {
            let spent = before + steps;
            spent < until && (resources.may_go_on)(spent)
        };
        let Periodicity { table, heights } = self.periodicity.as_mut()?;
        let mut search = Search::new(table, resources.bytes / 4, &may_go_on);
        let answer = work(&mut search, heights);
        self.spent += search.steps;
        // A full table is dropped, so that the next question has room.
        if let Err(Unwind::OutOfMemory) = answer {
            (self.periodicity, self.ran_out_of_memory) = (Some(Periodicity::default()), true);
        }
        answer.ok()
    }
}
