//! Positions, legality and witnesses. No I/O.

mod board;
mod notation;
mod position;
mod witness;

pub use board::{Board, Illegal};
pub use notation::{Opening, parse_line, parse_numbers, parse_openings};
pub use position::{Gaps, Position};

pub fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
