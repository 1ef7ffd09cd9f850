//! Who moves first, and who second.

use std::ops::{Index, IndexMut};

use serde::Serialize;

/// The first seat makes the first move after the opening. It indexes any pair in seat order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "usize")]
pub enum Seat {
    First,
    Second,
}

impl Seat {
    pub const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    /// Whose turn it is after this many moves, the opening aside.
    pub fn to_move_after(moves: usize) -> Seat {
        Seat::BOTH[moves % 2]
    }

    pub fn other(self) -> Seat {
        [Seat::Second, Seat::First][self]
    }

    /// The seat as a word, as in "whoever moved first".
    pub fn word(self) -> &'static str {
        ["first", "second"][self]
    }

    /// Gives the pair in seat order, with `own` in this seat.
    pub fn arrange<T>(self, own: T, rival: T) -> [T; 2] {
        match self {
            Seat::First => [own, rival],
            Seat::Second => [rival, own],
        }
    }
}

impl From<Seat> for usize {
    fn from(seat: Seat) -> usize {
        seat as usize
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[usize::from(seat)]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[usize::from(seat)]
    }
}
