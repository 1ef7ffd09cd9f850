//! `replay`: plays stored games again from the folder's own copies, and compares them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::plan::StoredPlan;
use super::play::play_in_order;
use super::schedule::Schedule;
use crate::caller::Caller;
use crate::error::{Blame, Result};
use crate::player::HostSettings;
use crate::record::{Reason, Record, Seat};
use crate::rules::Rules;
use crate::sandbox::Scratch;
use crate::setup::{self, PlayOptions};
use crate::store::{Copies, GAMES_FILE, TypedBots, read_games};

#[derive(Serialize)]
pub struct Replayed {
    id: u64,
    pub same: bool,
    /// How many games were compared: one, or its whole match if the bots were kept alive.
    pub games: u64,
    #[serde(rename = "partings")]
    pub differences: Vec<Difference>,
    #[serde(skip)]
    pub asked: Record,
}

#[derive(Serialize)]
pub struct Difference {
    pub id: u64,
    /// How many moves were the same, not counting the opening.
    pub index: usize,
    pub stored: Record,
    pub replayed: Record,
}

pub fn run(folder: &Path, id: u64, options: &PlayOptions, caller: Caller) -> Result<Replayed> {
    let shown = folder.display();
    let Some(StoredPlan { plan, shard, .. }) = StoredPlan::read(folder)? else {
        if folder.join("../contest.toml").exists() {
            refuse!(
                "{shown} holds games of a contest's ladder or practice. Replay a game of the ladder from the organiser's page"
            );
        }
        refuse!(
            "{shown} contains no tournament, and only a tournament keeps copies of its bots. Pass the folder that `tournament --out` wrote. To go back to a game of `match`, use `sylver-judge move BOT --game DIR --id ID`"
        );
    };
    let schedule = Schedule::of(&plan)?;
    let ids = if plan.rules.keep_alive { schedule.match_of(id) } else { id..id + 1 };
    let mut stored = read_stored(&folder.join(GAMES_FILE), &ids, &schedule)?;
    let Some(asked) = stored.get(&id).cloned() else {
        let advice = match shard.count {
            1 => "Check the id; `sylver-judge verify` names any line that is damaged".into(),
            _ => format!("It is only shard {}: pass another shard's folder", String::from(shard)),
        };
        refuse!("{shown} contains no game {id}. {advice}");
    };

    let (scratch, copies) = (Scratch::new()?, Copies::of(folder));
    let restore = |seat: Seat| {
        let version = asked.bot(seat).map(|bot| bot.identity.clone()).unwrap_or_default();
        copies.restore_bot(asked.names()[seat], &version, &scratch)
    };
    let bots = [restore(Seat::First)?, restore(Seat::Second)?];
    let shared =
        plan.rules.shared.iter().map(|(name, hash)| copies.restore_shared(name, hash, &scratch));
    // A tournament's games may come from several releases, which started their bots differently.
    let Rules { preload, hash_seed, .. } = asked.rules.clone();
    let rules = Rules { preload, hash_seed, ..plan.rules.clone() };
    let settings = HostSettings {
        shared: shared.collect::<Result<_>>()?,
        games_a_process: ids.end - ids.start,
        ..options.host_settings(rules.to_play_again()?, &[], Some(folder))
    };
    let host = options.start_host(&scratch, settings, &bots, caller)?;
    // A folder may come from a stranger, so the path that it holds is shown, and never run.
    let python = TypedBots::of(folder).interpreter(&plan.field());
    if let Some(python) = python.filter(|_| options.python.is_none()) {
        caller.warn(format!(
            "the tournament was played with --python {}. Pass that Python, or one with the same packages",
            python.display()
        ));
    }
    setup::warn_of_other_python(&plan.rules, &host, caller);

    let (games, mut differences) = (stored.len() as u64, Vec::new());
    play_in_order(&schedule, ids, &bots, &host, caller.cancel, |again| {
        differences.extend(stored.remove(&again.id).and_then(|it| Difference::between(it, again)));
        caller.progress(games - stored.len() as u64, games, "games");
    })?;
    Ok(Replayed { id, same: differences.is_empty(), games, differences, asked })
}

fn read_stored(
    path: &Path,
    ids: &Range<u64>,
    schedule: &Schedule,
) -> Result<BTreeMap<u64, Record>> {
    let mut stored = BTreeMap::new();
    read_games(path, |entry| {
        if entry.game.as_ref().is_ok_and(|record| ids.contains(&record.id)) {
            let record = entry.into_record(path)?;
            schedule.place_of(&record).or_input(|| path.display().to_string())?;
            stored.entry(record.id).or_insert(record);
        }
        Ok(())
    })?;
    Ok(stored)
}

impl Difference {
    /// Times and printed text are not compared, since they need not repeat.
    pub fn between(stored: Record, replayed: Record) -> Option<Difference> {
        let course = |record: &Record| {
            let forfeit = record.forfeit.as_ref().filter(|_| record.reason == Reason::IllegalMove);
            let named = forfeit.and_then(|forfeit| forfeit.returned.clone());
            (record.opening.clone(), record.winner.clone(), record.reason, named)
        };
        let index = stored.moves.iter().zip(&replayed.moves).take_while(|(a, b)| a == b).count();
        (stored.moves != replayed.moves || course(&stored) != course(&replayed))
            .then_some(Difference { id: stored.id, index, stored, replayed })
    }
}
