//! One period's worth of positions and replies, as a proof needs them.

use std::collections::HashMap;

use itertools::Itertools;

use super::period::{Closure, Period};
use super::shape::Shape;
use super::table::{Node, Table, Win};
use crate::game::Position;

pub struct Cycle {
    /// It starts so high that a move and its reply stay where the values repeat.
    pub period: Period,
    /// The wins by shape, and by anchor modulo the period. A P-position has none.
    wins: HashMap<(Shape, u32), Option<Win>>,
    never_lost: Vec<Shape>,
}

impl Cycle {
    pub(super) fn new(table: &Table, reach: u32, period: Period, closure: Closure) -> Cycle {
        let key = |node: Node| (table.shape(node.id), node.anchor % period.length);
        let wins = closure.wins.into_iter().map(|(node, win)| (key(node), win));
        Cycle {
            period: Period { start: period.start + 4 * reach + period.length, ..period },
            wins: wins.collect(),
            never_lost: closure.never_lost.into_iter().map(|id| table.shape(id)).sorted().collect(),
        }
    }

    /// Gives the positions in which every odd move loses.
    pub fn even_positions(&self) -> Vec<Vec<u32>> {
        self.never_lost.iter().map(|shape| shape.even_sums().collect()).collect()
    }

    /// The P-positions whose anchors lie in the period.
    pub fn lost_positions(&self) -> Vec<Vec<u32>> {
        let Period { start, length } = self.period;
        let lost = self.wins.iter().filter(|(_, win)| win.is_none());
        let numbers = |&(shape, phase): &(Shape, u32)| {
            let anchor = start + (phase + length - start % length) % length;
            shape.even_sums().chain(shape.odd_sums(anchor)).collect()
        };
        lost.map(|(key, _)| key).sorted().map(numbers).collect()
    }

    /// Answers a move in one of the lost positions. The inner `None` stands for an ender.
    pub fn reply(&self, position: &Position) -> Option<Option<u32>> {
        let (shape, anchor) = Shape::of_finite(position)?;
        Some(match (*self.wins.get(&(shape, anchor % self.period.length))?)? {
            Win::Ender => None,
            Win::FarBelow(number) => Some(number),
            Win::By(made) => Some(made.number(anchor)),
        })
    }
}
