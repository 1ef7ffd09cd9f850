//! Reads a move that a person has typed.

use crate::game::Board;
use crate::text::{grouped, one_line};

/// The move that a person typed, or what to tell them.
pub fn read_move(typed: &str, board: &Board) -> Result<u32, String> {
    let typed = typed.trim();
    // "1,000" is a move, but "4,5" is not 45.
    let number = typed.replace(',', "").parse().ok();
    match number.filter(|number| !typed.contains(',') || grouped(number) == typed) {
        Some(number) => {
            board.check(number).map_err(|illegal| format!("You cannot play {illegal}. Try again."))
        }
        None => Err(format!(
            "\"{}\" is not a number from 1 to {}. Try again.",
            one_line(typed, 30),
            board.cap()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_may_only_group_thousands() {
        let read = |typed| read_move(typed, &Board::new(2000)).ok();
        assert_eq!([" 1,000", "4,5", "45"].map(read), [Some(1000), None, Some(45)]);
    }
}
