//! Plays stored games again, from the folder's own copies, and compares.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use super::plan::{Plan, StoredPlan};
use super::play;
use super::schedule::Schedule;
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::player::{Entrant, Host};
use crate::record::{Reason, Record};
use crate::store::{GAMES_FILE, read_games};

/// One game, or the match that it is in if the bots were kept alive.
pub struct Replay {
    pub plan: Plan,
    schedule: Schedule,
    ids: Range<u64>,
    /// By id.
    pub stored: BTreeMap<u64, Record>,
}

/// Where a game first went another way.
pub struct Parting {
    /// How many moves were the same, the opening aside.
    pub index: usize,
    pub again: Record,
}

impl Replay {
    pub fn find(folder: &Path, id: u64) -> Result<Replay> {
        let shown = folder.display();
        let Some(StoredPlan { plan, shard }) = StoredPlan::read(folder)? else {
            return Err(Error::Input(format!(
                "{shown} holds no tournament, and only a tournament keeps copies of its bots. Name the folder that `tournament --out` wrote. To go back to a game of `match`, use `sylver-judge move BOT --game DIR --id ID`"
            )));
        };
        let schedule = Schedule::of(&plan)?;
        let ids = if plan.rules.keep_alive { schedule.match_of(id) } else { id..id + 1 };
        let (path, mut stored) = (folder.join(GAMES_FILE), BTreeMap::new());
        read_games(&path, |entry| {
            if entry.game.as_ref().is_ok_and(|record| ids.contains(&record.id)) {
                let record = entry.into_record(&path)?;
                schedule.place_of(&record).or_input(|| path.display().to_string())?;
                stored.entry(record.id).or_insert(record);
            }
            Ok(())
        })?;
        if !stored.contains_key(&id) {
            let cure = match shard.count {
                1 => "Check the id; `sylver-judge verify` names any line that is damaged".into(),
                _ => {
                    format!("It is only shard {}: name the folder of another", String::from(shard))
                }
            };
            return Err(Error::Input(format!("{shown} holds no game {id}. {cure}")));
        }
        Ok(Replay { plan, schedule, ids, stored })
    }

    /// `listen` hears of each stored game, in order, and of where it parted.
    pub fn run(
        &self,
        bots: &[Entrant],
        host: &Host,
        cancel: &Cancel,
        mut listen: impl FnMut(&Record, Option<Parting>) -> Result<()>,
    ) -> Result<()> {
        play(&self.schedule, self.ids.clone(), bots, host, cancel, |again| {
            let Some(stored) = self.stored.get(&again.id) else { return Ok(()) };
            listen(stored, Parting::of(stored, again))
        })
    }
}

impl Parting {
    /// Times never repeat, and what a bot prints need not.
    fn of(stored: &Record, again: Record) -> Option<Parting> {
        let course = |record: &Record| {
            let forfeit = record.forfeit.as_ref().filter(|_| record.reason == Reason::IllegalMove);
            let named = forfeit.and_then(|forfeit| forfeit.returned.clone());
            (record.opening.clone(), record.winner.clone(), record.reason, named)
        };
        let index = stored.moves.iter().zip(&again.moves).take_while(|(a, b)| a == b).count();
        (stored.moves != again.moves || course(stored) != course(&again))
            .then_some(Parting { index, again })
    }
}
