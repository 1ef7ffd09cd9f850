//! Sets a tuning up, plays its games, and warns where its result may mislead.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::grid::combinations;
use super::race::{self, Candidate, IdleKeys};
use super::{Options, Tuning};
use crate::caller::Caller;
use crate::error::Result;
use crate::game::Opening;
use crate::matches::{MOST_REPEATS, open_store, pairing};
use crate::player::{BotArg, Entrant, Host};
use crate::record::{Record, Seat};
use crate::sandbox::Scratch;
use crate::seed::Seed;
use crate::store::Store;
use crate::text::counted;
use crate::verdict::of_loss;
use crate::{setup, workers};

/// The losers are looked for after this many pairs of games, whatever `--jobs` is.
const PAIRS_A_ROUND: u64 = 4;

pub fn run(mut options: Options, caller: Caller) -> Result<Tuning> {
    let typed = BotArg::parse_all([&options.bot, &options.rival])?;
    let (rules, seed) = options.play.reconcile(None, caller)?;
    let (play, out) = (&options.play, options.out.as_deref());
    let inputs = play.inputs([&options.bot, &options.rival]).with(&options.openings.file);
    out.map(|out| inputs.check_folder_of_match(out)).transpose()?;
    let openings = options.openings.read(rules.max_move, seed, caller)?;
    let (settings, scratch) = (play.host_settings(rules, &typed, out), Scratch::new()?);
    let bots = play.enter(&typed, Some(0), &scratch, &settings, caller)?;
    let (bot, rival) = (&bots[0], &bots[1]);
    let candidates =
        combinations(&options.axes, &bot.settings.params)?.into_iter().map(Candidate::new);
    let candidates = candidates.collect_vec();
    let variant = |candidate: &Candidate| {
        let mut variant = bot.clone();
        variant.settings.params.extend(candidate.params.clone());
        setup::require_usable_params(&variant).map(|()| variant)
    };
    let variants: Vec<Entrant> = candidates.iter().map(variant).try_collect()?;
    let host = &play.start_host(&scratch, settings, &bots, caller)?;
    require_one_that_loads(&variants, host, seed, caller)?;
    require_one_that_loads(&bots[1..], host, seed, caller)?;

    let players = [&variants[..], &bots[1..]].concat();
    let store = out.map(|out| open_store(out, &players, &play.path_flags(), inputs)).transpose()?;
    let (pairs, jobs) = (options.games.div_ceil(2), play.count_jobs(&host.rules, caller));
    caller.status(format!(
        "Trying {} of {} against {}, with at most {} each and seed {seed}.",
        counted(variants.len(), "combination"),
        bot.name,
        rival.name,
        counted(2 * pairs, "game"),
    ));
    let (variants, forfeiters, idle) = (&variants, BTreeSet::new(), IdleKeys::of(&candidates));
    let mut race =
        Race { variants, rival, host, seed, jobs, caller, store, candidates, forfeiters, idle };
    race.run(pairs, openings)?;
    if race.candidates.iter().any(|candidate| candidate.mere_repeats() > 0) {
        caller.warn("some games only repeated earlier ones move for move, and do not count in the ratings. Use more openings, as --openings @balanced does");
    }
    for key in &race.idle.keys {
        caller.warn(format!(
            "the value of {key} never changed a move. Check that the bot reads it with exactly that spelling, as in os.environ.get(\"{key}\"), and that the values are far enough apart"
        ));
    }
    let results = race::results(&race.candidates);
    let proven = results[1..].iter().all(|other| !other.may_be_best);
    Ok(Tuning {
        bot: bot.name.clone(),
        rival: rival.name.clone(),
        seed,
        proven,
        idle_keys: race.idle.keys,
        results,
    })
}

fn require_one_that_loads(bots: &[Entrant], host: &Host, seed: Seed, caller: Caller) -> Result<()> {
    let mut first_fault = None;
    for bot in bots {
        let Some(fault) = bot.try_loading(host, seed, caller.cancel)? else { return Ok(()) };
        first_fault.get_or_insert(setup::with_traceback(bot, &fault, host));
    }
    first_fault.map_or(Ok(()), |fault| Err(input_error!("{fault}")))
}

struct Race<'a> {
    /// The bot with each combination, in the order of `candidates`.
    variants: &'a [Entrant],
    rival: &'a Entrant,
    host: &'a Host<'a>,
    seed: Seed,
    jobs: usize,
    caller: Caller<'a>,
    /// It comes with the id of its last game.
    store: Option<(Store, u64)>,
    candidates: Vec<Candidate>,
    /// Those whose first forfeit has been reported. `None` is the rival.
    forfeiters: BTreeSet<Option<usize>>,
    idle: IdleKeys,
}

impl Race<'_> {
    fn run(&mut self, pairs: u64, mut unplayed: impl Iterator<Item = Opening>) -> Result<()> {
        let (mut openings, mut done) = (Vec::new(), 0);
        for first in (0..pairs).step_by(PAIRS_A_ROUND as usize) {
            let running = self.candidates.iter().positions(|it| !it.is_dropped).collect_vec();
            let only_repeats =
                |&index: &usize| self.candidates[index].mere_repeats() >= MOST_REPEATS;
            if running.len() == 1 || running.iter().all(only_repeats) {
                break;
            }
            let round = first..pairs.min(first + PAIRS_A_ROUND);
            openings.extend(unplayed.by_ref().take(round.clone().count()));
            let all = done + 2 * (pairs - first) * running.len() as u64;
            let Race { variants, rival, host, seed, jobs, caller, .. } = *self;
            let (openings, cancel) = (&openings, caller.cancel);
            let play_pair = |(pair, index): (u64, usize)| {
                let play = |number: u64| {
                    let (opening, seat) = pairing(number, openings);
                    let [mut own, mut rival] =
                        [&variants[index], rival].map(|it| it.contestant(host, cancel));
                    let game = host.game(number, seed.of_game(number), opening);
                    game.play(seat.arrange(&mut own, &mut rival), &mut |_| Ok(()))
                };
                Ok((index, [play(2 * pair + 1)?, play(2 * pair + 2)?]))
            };
            let work = round.cartesian_product(running.iter().copied());
            workers::while_in_order(jobs, cancel, work, play_pair, |(index, games)| {
                if index == running[0] {
                    self.idle.begin_pair();
                }
                self.idle.add(&self.candidates[index].params, &games);
                self.count(index, games, openings.len())?;
                done += 2;
                caller.progress(done, all, "games at most");
                Ok(true)
            })?;
            race::drop_clear_losers(&mut self.candidates);
        }
        Ok(())
    }

    fn count(&mut self, index: usize, games: [Record; 2], openings: usize) -> Result<()> {
        self.candidates[index].add(&games, openings);
        for (mut record, seat) in games.into_iter().zip(Seat::BOTH) {
            for (who, seat) in [(Some(index), seat), (None, seat.other())] {
                if let Some(loss) = record.cause(seat).and_then(|_| of_loss(&record, seat))
                    && self.forfeiters.insert(who)
                {
                    let settings = self.variants[index].settings.phrases().join(", ");
                    self.caller.warn(match who {
                        Some(_) => format!("with {settings}, {}", loss.what),
                        None => format!("the rival is forfeiting games: {}", loss.what),
                    });
                }
            }
            if let Some((store, last_id)) = &mut self.store {
                *last_id += 1;
                record.id = *last_id;
                store.append(&record)?;
            }
        }
        Ok(())
    }
}
