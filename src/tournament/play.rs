//! Plays a tournament's games.

use std::ops::Range;

use itertools::Itertools;

use super::folder::Backlog;
use super::schedule::Schedule;
use crate::caller::Caller;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::{Entrant, Host};
use crate::record::Record;
use crate::store::Store;
use crate::text::{counted, grouped};
use crate::verdict::of_forfeit;
use crate::workers;

/// Plays the games that are not stored yet, and stores each as it ends.
pub fn play_backlog(
    backlog: &Backlog,
    store: &mut Store,
    bots: &[Entrant],
    jobs: usize,
    host: &Host,
    caller: Caller,
) -> Result<()> {
    let (schedule, (stored, all), cancel) = (&backlog.schedule, backlog.progress(), caller.cancel);
    // Until a bot has played, the organiser can still replace it at no cost.
    let untried =
        bots.iter().filter(|bot| stored < all && !backlog.have_played.contains(&bot.name));
    let untried = untried.collect_vec();
    let faults =
        workers::map(jobs, cancel, &untried, |bot| bot.try_loading(host, schedule.seed, cancel))?;
    for (bot, fault) in untried.iter().zip(faults).filter_map(|(bot, fault)| Some((bot, fault?))) {
        let why = of_forfeit("it", &fault.cause, &host.rules);
        caller.warn(format!("{} will lose its games, since {why}", bot.name));
    }
    let (games, seed, kept) = (counted(all, "game"), schedule.seed, grouped(stored));
    caller.status(format!("{games} with seed {seed}, {jobs} at a time; {kept} stored already."));
    let play_unit = |ids| {
        let mut records = Vec::new();
        // If lines were taken out of a match, its bots must still play the games before them.
        play_in_order(schedule, ids, bots, host, cancel, |record| {
            records.extend(Some(record).filter(|record| !backlog.is_stored(record.id)));
        })?;
        Ok(records)
    };
    let mut done = 0;
    caller.progress(done, all - stored, "games");
    workers::for_each(jobs, cancel, backlog.unfinished_units(), play_unit, |records| {
        store.append_together(&records)?;
        done += records.len() as u64;
        caller.progress(done, all - stored, "games");
        Ok(())
    })
}

pub fn play_in_order(
    schedule: &Schedule,
    ids: Range<u64>,
    bots: &[Entrant],
    host: &Host,
    cancel: &Cancel,
    mut ended: impl FnMut(Record),
) -> Result<()> {
    let contestant = |name: &str| {
        let bot = bots.iter().find(|bot| bot.name == name).map(|bot| bot.contestant(host, cancel));
        bot.ok_or_else(|| judge_error!("{name} is planned, but not entered"))
    };
    let [first, second] = schedule.fixture(ids.start).names;
    let mut seated = [contestant(first)?, contestant(second)?];
    for id in ids {
        cancel.check()?;
        let fixture = schedule.fixture(id);
        let game = host.game(id, fixture.seed, fixture.opening);
        ended(game.play(seated.each_mut(), &mut |_| Ok(()))?);
        seated.reverse();
    }
    Ok(())
}
