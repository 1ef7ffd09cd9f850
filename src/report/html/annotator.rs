//! Gathers the games of a publication into batches for review, and marks their mistakes.

use super::Publication;
use super::game::Game;
use crate::error::Result;
use crate::record::Record;
use crate::review::Review;

const GAMES_A_BATCH: usize = 1000;
const MOVES_A_BATCH: usize = 1 << 20;

pub struct Placed {
    pub game: Game,
    /// The two bots' rows in the standings, in seat order.
    pub rows: [usize; 2],
    pub round: u64,
}

pub struct Annotator<'a, F> {
    publication: &'a Publication<'a>,
    batch: Vec<(Placed, Option<Record>)>,
    moves: usize,
    /// How many games have been handed on, and how many will be.
    progress: (u64, u64),
    done: F,
}

impl<'a, F: FnMut(Placed) -> Result<()>> Annotator<'a, F> {
    pub fn new(publication: &'a Publication, games: u64, done: F) -> Self {
        Annotator { publication, batch: Vec::new(), moves: 0, progress: (0, games), done }
    }

    /// `record` is what `Game::for_review` gave.
    pub fn add(&mut self, placed: Placed, record: Option<Record>) -> Result<()> {
        self.moves += record.as_ref().map_or(0, |record| record.moves.len());
        self.batch.push((placed, record));
        let is_full = self.batch.len() == GAMES_A_BATCH || self.moves > MOVES_A_BATCH;
        if is_full || self.publication.review.is_none() { self.finish() } else { Ok(()) }
    }

    pub fn finish(&mut self) -> Result<()> {
        let Publication { review, caller, .. } = *self.publication;
        self.moves = 0;
        let (games, records): (Vec<_>, Vec<_>) = self.batch.drain(..).unzip();
        let (mut games, all) = (games.into_iter(), self.progress.1);
        let mut hand_on = |review: Option<Review>| {
            let mut placed = games.next().expect("each record has its game");
            review.into_iter().for_each(|review| placed.game.mark(review));
            self.progress.0 += 1;
            caller.progress(self.progress.0, all, "games published");
            (self.done)(placed)
        };
        match review {
            Some(review) => review(&records, all, &mut hand_on),
            None => records.iter().try_for_each(|_| hand_on(None)),
        }
    }
}
