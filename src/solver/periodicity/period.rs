//! Guesses a period from what the table holds, and proves it.
//!
//! Take the anchors from a start, one period long, and all that the values there rest on. If each
//! such position below the start has the same value a period higher, and that one is taken too,
//! then the same reasons hold a period higher. So they hold for ever.

use std::collections::{HashMap, HashSet};

use super::table::{Id, Node, Search, Unwind, Win};

/// The guesses at one height. A guess that fails leaves values that rule out others.
const MOST_GUESSES: usize = 4;
const MOST_LOSSES_COMPARED: usize = 1 << 20;

/// From the odd move `start` on, the reasons why each loses repeat every `length`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub start: u32,
    pub length: u32,
}

/// Everything that one period's values depend on.
pub struct Closure {
    /// The winning move of each node, or `None` for a P-position.
    pub wins: HashMap<Node, Option<Win>>,
    /// The bare shapes that are N at every anchor.
    pub never_lost: HashSet<Id>,
}

impl Search<'_> {
    /// The bare shape is known to be N at every anchor below `height`.
    pub fn find_period(&mut self, bare: Id, height: u32) -> Result<Option<Period>, Unwind> {
        let (from, least) = (height / 2, self.least_start(bare));
        let losses: Vec<Node> = self.table.losses(from).take(MOST_LOSSES_COMPARED).collect();
        self.steps += (self.table.bytes / 64 + losses.len()) as u64;
        let mut guesses = 0;
        for length in (2..height / 4).step_by(2) {
            self.pause(0)?;
            if !self.fits(&losses, from, length) {
                continue;
            }
            if self.holds(bare, Period { start: from | 1, length })? {
                // Try some earlier starts, and take the first that holds.
                for start in
                    std::iter::successors(Some(least), |start| Some((start + start / 2) | 1))
                {
                    let period = Period { start: start.min(from | 1), length };
                    if start >= from || self.holds(bare, period)? {
                        return Ok(Some(period));
                    }
                }
            }
            guesses += 1;
            if guesses == MOST_GUESSES {
                break;
            }
        }
        Ok(None)
    }

    fn fits(&mut self, losses: &[Node], from: u32, length: u32) -> bool {
        losses.iter().all(|&node| {
            self.steps += 2;
            let others = [node.anchor + length, node.anchor - length].into_iter();
            let mut others = others.filter(|&anchor| anchor >= from);
            others.all(|anchor| self.table.known(Node { anchor, ..node }) != Some(false))
        })
    }

    fn holds(&mut self, bare: Id, period: Period) -> Result<bool, Unwind> {
        Ok(self.close(bare, period)?.is_some())
    }

    /// Gives `None` unless this period shows that the bare shape is N at every anchor.
    pub fn close(
        &mut self,
        bare: Id,
        Period { start, length }: Period,
    ) -> Result<Option<Closure>, Unwind> {
        let (mut wins, mut pending) = (HashMap::new(), Vec::new());
        let (mut never_lost, mut unchecked) = (HashSet::from([bare]), vec![bare]);
        loop {
            if let Some(id) = unchecked.pop() {
                if self.ask(|search| search.first_loss(id, start + length))?.is_some() {
                    return Ok(None);
                }
                pending
                    .extend((start..start + length).step_by(2).map(|anchor| Node { id, anchor }));
            }
            let Some(mut node) = pending.pop() else {
                return Ok(Some(Closure { wins, never_lost }));
            };
            self.pause(6 * size_of::<Node>() * (wins.len() + pending.len()))?;
            let is_lost = self.ask(|search| search.is_lost(node))?;
            while node.anchor < start {
                node.anchor += length;
                if self.ask(|search| search.is_lost(node))? != is_lost {
                    return Ok(None);
                }
            }
            self.steps += 8;
            if wins.contains_key(&node) {
                continue;
            }
            let win = self.ask(|search| search.win(node))?;
            wins.insert(node, win);
            match win {
                Some(Win::By(made)) => pending.push(self.child(node, made)),
                Some(Win::Ender | Win::FarBelow(_)) => {}
                None => {
                    let (shape, bare) = (self.table.shape(node.id), self.table.bare(node.id));
                    unchecked.extend(never_lost.insert(bare).then_some(bare));
                    pending.extend(shape.moves(node.anchor).map(|made| self.child(node, made)));
                }
            }
        }
    }
}
