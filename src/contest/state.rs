//! What the server's threads and the workers share.
//!
//! One lock guards it. The thread that answers HTTP never takes that lock, so a page never waits for
//! a game. It serves bytes that `work/updater.rs` publishes, and gives other requests to helpers.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;

use super::denial::Outcome;
use super::events::{GameName, Stage};
use super::facts::Facts;
use super::final_round::{self, Progress};
use super::games::{Games, Played, missing};
use super::ladder::{Ratings, Tally};
use super::ledger::Ledger;
use super::problems::Problems;
use super::settings::Settings;
use super::work::Queue;
use super::{LADDER, PRACTICE, uploads};
use crate::error::Result;
use crate::store::Store;

/// Uploads and games leave this much of the disk free, or a twentieth of a small disk. The
/// organiser's own actions can then still be stored.
const RESERVE: u64 = 200 << 20;

pub struct Contest {
    pub folder: PathBuf,
    state: Mutex<State>,
    changed: Condvar,
    published: Mutex<Published>,
    pub problems: Problems,
}

/// Its lock may be held across a write to the disk, so the thread that answers HTTP never takes it.
pub struct State {
    pub settings: Arc<Settings>,
    pub ledger: Ledger,
    pub ladder: (Games, Store),
    pub practice: (Games, Store),
    pub tally: Tally,
    /// They can be a moment behind the tally.
    pub ratings: Arc<Ratings>,
    /// The `edition` that the ratings are from.
    pub rated: Option<(u64, u64)>,
    pub queue: Queue,
    pub final_round: Progress,
}

/// The answers that are the same for everybody. They are made when something changes.
#[derive(Default)]
pub struct Published {
    pub page: Arc<[u8]>,
    pub standings: Arc<[u8]>,
    pub summary: Arc<[u8]>,
    /// The folder of the final's pages, once it is over.
    pub final_site: Option<PathBuf>,
    pub upload_size: u64,
    pub url: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    NotOpen,
    Open,
    /// The deadline has passed, and the ladder is settling who plays the final.
    Closing,
    Final,
    Over,
}

/// A thread that panicked has been reported, and the others go on.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open_games(folder: &Path) -> Result<(Games, Store)> {
    uploads::make_private_folder(folder)?;
    let store = Store::open(folder)?;
    Ok((Games::open(folder)?, store))
}

impl Contest {
    pub fn open(folder: &Path, settings: Arc<Settings>) -> Result<Contest> {
        let (mut ladder, mut practice) =
            (open_games(&folder.join(LADDER))?, open_games(&folder.join(PRACTICE))?);
        uploads::prepare(folder)?;
        let ledger = Ledger::open(folder)?;
        let tally = Tally::of(&mut ladder.0, ledger.facts())?;
        practice.0.read_new(ledger.facts(), drop)?;
        let (ratings, rated, queue, final_round) = Default::default();
        let state =
            State { settings, ledger, ladder, practice, tally, ratings, rated, queue, final_round };
        let (changed, published, problems) = Default::default();
        Ok(Contest { folder: folder.into(), state: state.into(), changed, published, problems })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    /// Runs `change` under the lock, and wakes the threads that wait for work.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_all();
        result
    }

    /// Gives the lock up until something changes, or for a moment at most.
    pub fn wait<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let waited = self.changed.wait_timeout(state, Duration::from_millis(200));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn published(&self) -> MutexGuard<'_, Published> {
        locked(&self.published)
    }

    /// A game of the final has no review.
    pub fn find_game(&self, game: GameName) -> Outcome<Played> {
        let place = match game.stage {
            Stage::Ladder => self.state().ladder.0.find(game.id)?,
            Stage::Practice => self.state().practice.0.find(game.id)?,
            Stage::Final => return final_round::find(self, game.id)?.ok_or_else(|| missing(game)),
        };
        Ok(place.ok_or_else(|| missing(game))?.read()?)
    }

    /// Says whether `more` bytes would be too many to store. If so, the organiser is told.
    pub fn lacks_room(&self, state: &State, more: u64) -> bool {
        let used = state.facts().bytes_uploaded + state.ladder.0.length + state.practice.0.length;
        let is_disk_full = nix::sys::statvfs::statvfs(&self.folder).is_ok_and(|disk| {
            let bytes = |blocks| (blocks as f64 * disk.fragment_size() as f64) as u64;
            let (size, free) = (bytes(disk.blocks()), bytes(disk.blocks_available()));
            size > 0 && free < more + RESERVE.min(size / 20)
        });
        let problem = match state.settings.quotas.disk {
            _ if is_disk_full => "the disk is nearly full, so uploads and games have stopped. Free some space, and they will continue".into(),
            quota if used + more > quota.0 => format!("the contest has used its {quota} of disk, so uploads and games have stopped. Raise disk under [quotas]"),
            _ => return false,
        };
        self.problems.report_state(problem);
        true
    }
}

impl State {
    pub fn facts(&self) -> &Facts {
        self.ledger.facts()
    }

    /// It changes with every event and every game of the ladder.
    pub fn edition(&self) -> (u64, u64) {
        (self.ledger.lines(), self.ladder.0.last_id())
    }

    pub fn phase(&self) -> Phase {
        let (facts, settings) = (self.facts(), &self.settings);
        let has_rivals = || {
            facts
                .accounts
                .iter()
                .flat_map(|it| it.current)
                .filter(|&it| facts.is_playing(it))
                .count()
                >= 2
        };
        match settings.phase(facts, Timestamp::now()) {
            Phase::Final if self.final_round.standings.is_some() => Phase::Over,
            Phase::Closing if facts.waiting_for_checks().next().is_none() && !has_rivals() => {
                Phase::Over
            }
            phase => phase,
        }
    }
}

impl Settings {
    /// It never gives `Over`, which depends on the games.
    pub fn phase(&self, facts: &Facts, now: Timestamp) -> Phase {
        match (self.opens, self.deadline) {
            _ if !facts.finalists.is_empty() => Phase::Final,
            (_, Some(deadline)) if now >= deadline => Phase::Closing,
            (Some(opens), _) if now < opens => Phase::NotOpen,
            _ => Phase::Open,
        }
    }
}
