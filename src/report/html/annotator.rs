//! Marks the mistakes in the games of a publication, on every core.

use super::game::Game;
use super::{Judging, Publication};
use crate::error::Result;
use crate::record::Record;
use crate::review::{DEFAULT_STATES, Reviewer};
use crate::workers;

/// So many games get the default search each. More of them share that budget.
const GAMES_SEARCHED_IN_FULL: u64 = 200;
const FEWEST_STATES: u64 = 10_000;
/// These share what the solver has proved. Being fixed, it gives the same marks on any machine.
const GAMES_A_REVIEWER: usize = 20;
const GAMES_A_BATCH: usize = 50 * GAMES_A_REVIEWER;
const MOVES_A_BATCH: usize = 1 << 20;
/// Each may fill a table of its own.
const MOST_JOBS: usize = 8;

/// A game, and where in the publication it goes.
pub struct Placed {
    pub game: Game,
    /// In seat order.
    pub places: [usize; 2],
    pub round: u64,
}

/// Takes games, and hands each on to `done`, in order.
pub struct Annotator<'a, F> {
    publication: &'a Publication<'a>,
    /// For each move. `None` if nothing is judged.
    states: Option<u64>,
    batch: Vec<(Placed, Option<Record>)>,
    moves: usize,
    /// How many games have been handed on, and how many will be.
    progress: (u64, u64),
    done: F,
}

impl<'a, F: FnMut(Placed) -> Result<()>> Annotator<'a, F> {
    pub fn new(publication: &'a Publication, games: u64, done: F) -> Self {
        let share = DEFAULT_STATES * GAMES_SEARCHED_IN_FULL / games.max(1);
        let states = match publication.judging {
            Judging::None => None,
            Judging::Review(states) => states.or(Some(share.clamp(FEWEST_STATES, DEFAULT_STATES))),
        };
        Annotator { publication, states, batch: Vec::new(), moves: 0, progress: (0, games), done }
    }

    /// `record` is what `Game::for_review` gave.
    pub fn add(&mut self, placed: Placed, record: Option<Record>) -> Result<()> {
        self.moves += record.as_ref().map_or(0, |record| record.moves.len());
        self.batch.push((placed, record));
        let is_full = self.batch.len() == GAMES_A_BATCH || self.moves > MOVES_A_BATCH;
        if is_full || self.states.is_none() { self.finish() } else { Ok(()) }
    }

    /// Hands on what it still holds.
    pub fn finish(&mut self) -> Result<()> {
        let Publication { cancel, progress, .. } = *self.publication;
        self.moves = 0;
        let (games, records): (Vec<_>, Vec<_>) = self.batch.drain(..).unzip();
        let mut games = games.into_iter();
        let mut hand_on = |placed| {
            self.progress.0 += 1;
            progress(self.progress.0, self.progress.1);
            (self.done)(placed)
        };
        let Some(states) = self.states else { return games.try_for_each(hand_on) };
        let review = |records: &[Option<Record>]| {
            let mut reviewer = Reviewer::new(states);
            let review = |record: &Option<Record>| {
                cancel.check().map(|()| record.as_ref().map(|record| reviewer.review(record)))
            };
            records.iter().map(review).collect::<Result<Vec<_>>>()
        };
        let jobs = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_JOBS);
        let chunks = records.chunks(GAMES_A_REVIEWER);
        workers::while_in_order(jobs, cancel, chunks, review, |reviews| {
            reviews.into_iter().zip(&mut games).try_for_each(|(review, mut placed)| {
                review.into_iter().for_each(|review| placed.game.mark(review));
                hand_on(placed)
            })?;
            Ok(true)
        })
    }
}
