//! What the assignment's cell holds in the gradebook, before any mark of ours goes in.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::class::sheet::{decimal, number, plain};
use crate::submission::pattern;

/// Blackboard fills the cell of work that has no mark yet.
static UNMARKED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:|-+|(?:needs (?:grading|marking)|in progress)(?: ?\(.*\))?|ungraded)$")
});
static GRADE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[\d.,]+ ?(?:%|/ ?[\d.,]+)|[a-f][-+*]?|(?:in)?complete|pass|fail|missing)$")
});

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Empty,
    Points(f64),
    /// A grade that is no number of points, such as B+ or "complete".
    OtherGrade,
    /// Each system and language has its own word for an excuse, so any other text counts as one.
    Excuse,
}

impl Cell {
    pub fn read(text: &str) -> Cell {
        match decimal(text).or(number(text)) {
            Some(points) => Cell::Points(points),
            None if UNMARKED.is_match(&plain(text)) => Cell::Empty,
            None if GRADE.is_match(&plain(text)) => Cell::OtherGrade,
            None => Cell::Excuse,
        }
    }
}
