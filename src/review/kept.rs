//! Reviews games for a publication, and keeps each review beside its game for the next one.
//!
//! A review is found by the cap and the moves of its game, so names, ids and the order of the
//! folders do not matter. A later review only adds to a kept one.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Budget, Review, Reviewer};
use crate::caller::Caller;
use crate::error::Result;
use crate::record::{Record, Seat};
use crate::store::read_games;
use crate::store::reviews::{Key, ReviewFiles, file_beside, key_of};
use crate::workers;

/// Raise this when a fix changes what a review says. The reviews kept before it are then ignored.
const VERSION: u32 = 1;
/// These share what the solver has proved. A fixed count gives the same marks on any machine.
const GAMES_A_REVIEWER: usize = 20;
/// Each reviewer may fill a table of its own.
const MOST_REVIEWERS: usize = 8;

#[derive(Serialize, Deserialize)]
struct Kept {
    /// The largest budget that the game has been searched with.
    budget: Budget,
    /// Its mistakes name no bot, since other bots may play the same game.
    review: Review,
}

impl Kept {
    fn new(mut review: Review, budget: Budget) -> Kept {
        review.mistakes.iter_mut().for_each(|mistake| mistake.bot.clear());
        Kept { budget, review }
    }

    fn merged(self, other: Kept) -> Kept {
        let budget = Budget {
            losing_move: self.budget.losing_move.max(other.budget.losing_move),
            other_moves: self.budget.other_moves.max(other.budget.other_moves),
        };
        Kept { budget, review: self.review.merged(other.review) }
    }

    fn could_improve_with(&self, budget: Budget) -> bool {
        let Review { mistakes, unjudged } = &self.review;
        let has_gaps = !unjudged.is_empty() || mistakes.iter().any(|it| it.better.is_none());
        let is_larger = budget.losing_move > self.budget.losing_move
            || budget.other_moves > self.budget.other_moves;
        has_gaps && is_larger
    }

    fn fits(&self, record: &Record) -> bool {
        let Review { mistakes, unjudged } = &self.review;
        mistakes.iter().all(|it| record.moves.get(it.index) == Some(&it.number))
            && unjudged.iter().all(|&index| index < record.moves.len())
    }

    fn review_of(&self, record: &Record) -> Review {
        let mut review = self.review.clone();
        for mistake in &mut review.mistakes {
            mistake.bot = record.names()[Seat::to_move_after(mistake.index)].into();
        }
        review
    }
}

fn key(record: &Record) -> Key {
    let Record { rules, opening, moves, reason, .. } = record;
    // A game that ended in a forfeit has no losing move, so it is searched less.
    key_of(&format!("{VERSION} {} {opening:?} {moves:?} {}", rules.max_move, reason.is_forfeit()))
}

pub struct KeptReviews<'a> {
    files: ReviewFiles,
    /// The sorted keys of the games, each with the file that should keep its review. It is `None`
    /// if there is only one file.
    homes: Option<Vec<(Key, u32)>>,
    unwritable: HashSet<u32>,
    caller: Caller<'a>,
}

impl<'a> KeptReviews<'a> {
    /// Finds the reviews that are kept beside these files of games.
    pub fn open(games_files: &[PathBuf], caller: Caller<'a>) -> Result<KeptReviews<'a>> {
        let paths = games_files.iter().map(|games| file_beside(games)).unique().collect_vec();
        let find_homes = || -> Result<_> {
            let mut homes = Vec::new();
            for (file, path) in (0..).zip(&paths) {
                for games in games_files.iter().filter(|it| file_beside(it) == *path) {
                    read_games(games, |entry| {
                        homes.extend(entry.game.map(|record| (key(&record), file)));
                        caller.cancel.check()
                    })?;
                }
            }
            homes.sort_unstable();
            homes.dedup();
            Ok(homes)
        };
        let homes = (paths.len() > 1).then(find_homes).transpose()?;
        let files = ReviewFiles::open(paths);
        Ok(KeptReviews { files, homes, unwritable: HashSet::new(), caller })
    }

    /// Gives `reviewed` a review of each record, in order. It searches only the games that have no
    /// kept review, or one that this budget could improve.
    pub fn review(
        &mut self,
        records: &[Option<Record>],
        budget: Budget,
        reviewed: &mut dyn FnMut(Option<Review>) -> Result<()>,
    ) -> Result<()> {
        let cancel = self.caller.cancel;
        let games = records.iter().map(|it| it.as_ref().map(|it| (key(it), it))).collect_vec();
        let (mut ready, mut to_search) = (HashMap::new(), Vec::new());
        for &(key, record) in games.iter().flatten().unique_by(|(key, _)| key) {
            cancel.check()?;
            match self.find(key, record) {
                Some(kept) if !kept.could_improve_with(budget) => {
                    self.keep(key, &kept, false);
                    ready.insert(key, kept);
                }
                _ => to_search.push((key, record)),
            }
        }
        // Games are handed on as soon as their turn comes, so that the progress keeps moving.
        let mut waiting = games.iter().peekable();
        let mut hand_on = |ready: &HashMap<Key, Kept>| {
            while let Some(game) =
                waiting.next_if(|game| game.is_none_or(|(key, _)| ready.contains_key(&key)))
            {
                reviewed(game.map(|(key, record)| ready[&key].review_of(record)))?;
            }
            Ok(())
        };
        let search = |games: &[(Key, &Record)]| {
            let mut reviewer = Reviewer::with_budget(budget);
            let review = |&(_, record): &(Key, &Record)| {
                cancel.check().map(|()| Kept::new(reviewer.review(record), budget))
            };
            games.iter().map(review).collect::<Result<Vec<_>>>()
        };
        let jobs = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_REVIEWERS);
        let (chunks, mut searched) = (to_search.chunks(GAMES_A_REVIEWER), to_search.iter());
        workers::while_in_order(jobs, cancel, chunks, search, |reviews| {
            for (new, &(key, record)) in reviews.into_iter().zip(&mut searched) {
                let kept = match self.find(key, record) {
                    Some(earlier) => earlier.merged(new),
                    None => new,
                };
                self.keep(key, &kept, true);
                ready.insert(key, kept);
            }
            hand_on(&ready).map(|()| true)
        })?;
        hand_on(&ready)
    }

    fn find(&self, key: Key, record: &Record) -> Option<Kept> {
        let kept = self.files.read(key).filter_map(|text| serde_json::from_str(&text).ok());
        kept.filter(|kept: &Kept| kept.fits(record)).reduce(Kept::merged)
    }

    /// Writes a review into each folder that holds its game, unless that folder has it already.
    fn keep(&mut self, key: Key, kept: &Kept, is_new: bool) {
        let homes = self.homes.as_ref().map_or(vec![0], |homes| {
            let from = &homes[homes.partition_point(|(other, _)| *other < key)..];
            from.iter().take_while(|(other, _)| *other == key).map(|&(_, file)| file).collect()
        });
        for file in homes {
            if self.unwritable.contains(&file) || (!is_new && self.files.has(file, key)) {
                continue;
            }
            let text = serde_json::to_string(kept).expect("a review is plain data");
            let Err(cause) = self.files.add(file, key, &text) else { continue };
            // One warning is enough for a whole class of folders.
            if self.unwritable.is_empty() {
                self.caller.warn(format!(
                    "cannot write {}: {cause}. The pages are not affected, but the next publication must review these games again. To keep the reviews, publish from a folder that you can write to",
                    self.files.path(file).display()
                ));
            }
            self.unwritable.insert(file);
        }
    }
}
