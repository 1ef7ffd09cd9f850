//! Games and positions as replays in a notebook, with their mistakes marked.

use crate::error::Result;
use crate::record::Record;
use crate::report::html::{DetailLevel, Game, Seated, notebook_page};
use crate::review::Reviewer;
use crate::tournament::PublicNames;

/// A cell should show at once, so the search is far shorter than that of `review`.
const STATES: u64 = 1_000_000;
const DETAIL: DetailLevel =
    DetailLevel { logs: true, longest_log: 4000, longest_game: 20_000, ids_are_unique: true };

pub fn page_of_games(records: Vec<Record>) -> Result<String> {
    let mut reviewer = Reviewer::new(STATES);
    let seated = |record: Record| {
        let mut game = Game::of(&record, &DETAIL, &PublicNames::default());
        let seats = record.names().map(String::from);
        game.for_review(record).into_iter().for_each(|record| game.mark(reviewer.review(&record)));
        Seated { seats, game }
    };
    notebook_page(&Vec::from_iter(records.into_iter().map(seated)))
}

/// `moves` must be legal. They have no players, clocks or verdict.
pub fn page_of_moves(moves: Vec<u32>, cap: u32) -> Result<String> {
    let seats = ["Player 0", "Player 1"].map(String::from);
    notebook_page(&[Seated { seats, game: Game::of_moves(moves, cap, &DETAIL) }])
}
