//! Sets a match up, stores and reviews its games, and warns where its result may mislead.

use std::collections::BTreeMap;
use std::path::Path;

use super::series::{Counts, Series};
use super::{Event, Level, OpeningOptions, Options, Summary};
use crate::caller::Caller;
use crate::error::Result;
use crate::player::{BotArg, Entrant, HostSettings};
use crate::record::{Reason, Seat};
use crate::review::{DEFAULT_STATES, Origin, Reviewer};
use crate::sandbox::Scratch;
use crate::seed::Seed;
use crate::setup;
use crate::stats::Elo;
use crate::store::inputs::Inputs;
use crate::store::{MARKS_FILE, PLAN_FILE, Store, TypedBots};
use crate::verdict::of_failed_cells;

const MOST_GAMES_OF_A_TEST: u64 = 20_000;
const BALANCED_GAMES: u64 = 40;

pub fn run(
    mut options: Options,
    caller: Caller,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<Summary> {
    let typed = [BotArg::parse(&options.bots[0])?, BotArg::parse(&options.bots[1])?];
    let has_human = typed.iter().any(|bot| matches!(bot, BotArg::Human));
    let (rules, seed) = options.play.reconcile(None, caller)?;
    let (play, out) = (&options.play, options.out.as_deref());
    let inputs = play.inputs(&options.bots).with(&options.openings.file);
    out.map(|out| inputs.check_folder_of_match(out)).transpose()?;
    if play.jobs > Some(1) && (play.keep_alive || has_human) {
        let cause = if has_human { "@human" } else { "--keep-alive" };
        refuse!("{cause} plays one game at a time. Leave --jobs out");
    }
    let jobs = play.count_jobs(&rules, caller);
    let openings = options.openings.read(rules.max_move, seed, caller)?;
    let games = count_games(&options, openings.size_hint().0, caller);
    let games_a_process = if play.keep_alive { games } else { 1 };
    let settings = HostSettings { games_a_process, ..play.host_settings(rules, &typed, out) };
    let scratch = Scratch::new()?;
    let entrants = play.enter(&typed, None, &scratch, &settings, caller)?;
    entrants.iter().for_each(|bot| warn_of_imported_bots(bot, caller));
    let host = &play.start_host(&scratch, settings, &entrants, caller)?;
    setup::require_named_classes(&entrants, host, seed, caller)?;
    let (bots, flags) = ([&entrants[0], &entrants[1]], play.path_flags());

    let mut store = out.map(|out| open_store(out, &entrants, &flags, inputs)).transpose()?;
    let first_id = store.as_ref().map_or(0, |&(_, last_id)| last_id) + 1;
    listen(Event::MatchStarted { names: bots.map(|bot| &*bot.name), seed, games, has_human })?;
    if options.review && play.keep_alive && out.is_none() {
        caller.warn("without --out, the `move` commands cannot replay a bot's earlier games");
    }
    let unstored = || Origin::Unstored {
        bots: bots.map(|bot| (bot.name.clone(), bot.argument.clone())),
        flags: flags.clone(),
    };
    let mut review = options
        .review
        .then(|| (Reviewer::new(DEFAULT_STATES), out.map_or_else(unstored, Origin::stored_at)));

    let jobs = if games == 1 { 1 } else { jobs };
    let series = Series { bots, host, games, first_id, seed, jobs, sprt: options.sprt };
    let mut counts = Counts::new(bots);
    let mut failed_cells = BTreeMap::new();
    let played = series.play(openings, &mut counts, caller.cancel, |event| {
        let Event::GameEnded { record, .. } = event else { return listen(event) };
        for bot in &record.bots {
            if let Some(sentence) = of_failed_cells(&bot.failed_cells) {
                failed_cells.entry(bot.name.clone()).or_insert(sentence);
            }
        }
        store.iter_mut().try_for_each(|(store, _)| store.append(record))?;
        listen(event)?;
        let Some((reviewer, origin)) = &mut review else { return Ok(()) };
        listen(Event::Reviewed(origin.add_commands(record, reviewer.review(record))))
    });
    let Counts { score, pairs } = counts;
    let summary = Summary {
        seed,
        score,
        elo: Elo::of(pairs.samples()),
        sprt: options.sprt.map(|test| test.state(pairs.samples())),
        is_deterministic: pairs.mere_repeats() > 0,
        accuracy: review.map(|(reviewer, _)| reviewer.bots),
        arguments: bots.map(|bot| bot.argument.clone()),
        flags,
    };
    if let Err(error) = played {
        // The first error is the one to report, even if the score cannot be shown either.
        let _ = listen(Event::Stopped(&summary));
        return Err(error);
    }
    failed_cells.iter().for_each(|(bot, sentence)| caller.note(format!("{bot}: {sentence}")));
    warn_of_weak_evidence(&summary, &options.openings, caller);
    Ok(summary)
}

/// `listed` is the count of lines in a file of openings.
fn count_games(options: &Options, listed: usize, caller: Caller) -> u64 {
    let full = match options.openings.file {
        _ if options.sprt.is_some() => return options.games.unwrap_or(MOST_GAMES_OF_A_TEST),
        _ if options.openings.are_balanced() => return options.games.unwrap_or(BALANCED_GAMES),
        Some(_) => 2 * listed as u64,
        None => 1,
    };
    let games = options.games.unwrap_or(full);
    if games < full {
        caller.warn(format!(
            "it takes {full} games to play each opening from both seats, and --games is {games}"
        ));
    }
    games
}

/// Notes in `out` which bots play there. Gives its store, and the id of its last game.
pub fn open_store(
    out: &Path,
    bots: &[Entrant],
    flags: &[String],
    inputs: Inputs,
) -> Result<(Store, u64)> {
    let owners = [(PLAN_FILE, "a tournament"), (MARKS_FILE, "a student's marks")];
    if let Some((_, owner)) = owners.iter().find(|(file, _)| out.join(file).exists()) {
        refuse!("{} contains {owner}. Choose another --out", out.display());
    }
    let (store, mut last) = (Store::open(out)?, 0);
    store.for_each(|record| {
        last = last.max(record.id.min(Seed::LARGEST));
        Ok(())
    })?;
    TypedBots::remember(out, bots, flags)?;
    inputs.remember_in(out)?;
    Ok((store, last))
}

fn warn_of_imported_bots(entrant: &Entrant, caller: Caller) {
    for (path, _) in entrant.imported_neighbours().iter().filter(|(_, is_bot)| *is_bot) {
        caller.warn(format!(
            "{} imports {}, which is itself a bot. In grade and tournament only the file that you pass is copied, so that import would fail",
            entrant.name,
            path.display()
        ));
    }
}

fn warn_of_weak_evidence(
    Summary { score, is_deterministic, .. }: &Summary,
    openings: &OpeningOptions,
    caller: Caller,
) {
    if *is_deterministic && !score.losses.contains_key(&Reason::LoadError) {
        let advice = match openings.file {
            Some(_) if openings.are_balanced() => {
                "Play fewer --games, or continue with another --seed"
            }
            Some(_) => "Add more lines to --openings",
            None => "Give them different starts with --openings FILE, or --openings @balanced",
        };
        caller.warn(format!(
            "both bots are deterministic: they repeat the same two games from each opening, and repeats are no evidence. {advice}"
        ));
    }
    if let Some(seat) = score.deciding_seat() {
        let advice = match openings.level().map(Level::harder) {
            Some(Some(Level { name, .. })) if seat == Seat::First => {
                format!("These positions are too easy for both bots, so try --openings {name}")
            }
            Some(_) => {
                "The bots do about equally well in these positions; more --games may show a difference"
                    .into()
            }
            None => "To measure their skill, play with --openings @balanced".into(),
        };
        caller.warn(format!(
            "the seat decided this match: whoever moved {} won {} of {} games. {advice}",
            seat.word(),
            score.wins_by_seat[seat],
            score.games
        ));
    }
}
