//! The pages that an organiser publishes: one file with a sample of the games, or a whole site.
//!
//! Both are one template and one script over one kind of data. A page never shows a seed, from
//! which an entrant could work out a rival's random numbers in the games to come.

mod annotator;
mod catalog;
mod game;
mod page;
mod sample;
mod shelves;
mod site;
mod words;

pub use sample::one_page;
pub use site::write_site;

use crate::cancel::Cancel;
use crate::tournament::{Archive, Results};

/// The playground shows the same grid in the same style.
pub const BOARD_SCRIPT: &str = include_str!("../web/board.js");
pub const STYLE: &str = include_str!("../web/style.css");

pub struct Publication<'a> {
    pub archive: &'a Archive,
    pub results: &'a Results,
    pub title: &'a str,
    pub judging: Judging,
    pub cancel: &'a Cancel,
    /// Hears how many games are done, of how many.
    pub progress: &'a dyn Fn(u64, u64),
}

#[derive(Clone, Copy)]
pub enum Judging {
    None,
    /// With this many states a move, or else with a share of one budget for all the games.
    Review(Option<u64>),
}
