//! `match`: one game or many between two players.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indicatif::ProgressBar;
use serde::Serialize;

use super::inputs::OpeningFlags;
use super::options::{RuleFlags, start_host};
use super::values::share_of_one;
use super::{Gate, console, review};
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::player::{BotArg, Entrant, Lineup, Neighbours, Reason};
use crate::referee::{Game, Played, Record, Seat};
use crate::report::game::{MoveTable, ending};
use crate::report::score::{match_summary, strength};
use crate::sandbox::{Mode, Scratch, signals};
use crate::seed::Seed;
use crate::store::Store;
use crate::tournament::elo::{Elo, Finding, Sprt, SprtState};
use crate::tournament::{MOST_GAMES, Pairs, Score, StoredPlan, pairing};

const MOST_GAMES_OF_A_TEST: u64 = 20_000;
/// After this many pairs that only repeat earlier ones, a sequential test gives up.
const MOST_REPEATS: u64 = 10;

/// Referee one game, or many, between two bots
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge match mybot.py @theorist
  sylver-judge match new.py old.py --games 100 --min-score 0.6 --out results")]
pub struct Args {
    /// A .py file, FILE.py:Class, a folder, or a built-in such as @theorist or @human; moves first in game 1
    a: PathBuf,
    /// Its rival
    b: PathBuf,
    /// How many games in all, seats alternating [default: 1; two for each line of --openings; at most 20,000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    openings: OpeningFlags,
    /// Exit 1 unless A wins at least this share of the games
    #[arg(long, value_name = "SHARE", value_parser = share_of_one)]
    min_score: Option<f64>,
    /// Stop once it is known whether A is ELO1 stronger or only ELO0; exit 0 only for ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Keep each bot's process for the whole match, giving up isolation between games
    #[arg(long)]
    keep_alive: bool,
    /// Mark each move that threw away a won position
    #[arg(long)]
    review: bool,
    /// Add each game to DIR/games.jsonl as it ends
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Serialize)]
struct Document<'a> {
    winner: Option<&'a str>,
    score: BTreeMap<&'a str, u64>,
    seed: Seed,
    elo: Elo,
    deterministic: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<SprtState>,
    games: Vec<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<review::Document>,
}

pub fn run(args: Args) -> Result<Gate> {
    let bots = [BotArg::parse(&args.a)?, BotArg::parse(&args.b)?];
    let mut settings = args.rules.settings(Mode::BestEffort, &bots, args.out.as_deref());
    let openings = args.openings.read(settings.rules.max_move)?;
    let games = count_games(&args, &openings);
    if args.keep_alive {
        settings.rules.keep_alive = true;
        settings.games_a_process = games;
    }
    let scratch = Scratch::new()?;
    let lineup = Lineup {
        scratch: &scratch,
        neighbours: Neighbours::Imported,
        withheld: &settings.withheld,
    };
    let entrants = lineup.enter(&bots).into_iter().collect::<Result<Vec<_>>>()?;
    entrants.iter().for_each(warn_of_imported_bots);
    let host = start_host(&scratch, settings)?;
    if let Some(out) = &args.out
        && StoredPlan::read(out)?.is_some()
    {
        return Err(Error::Input(format!(
            "{} holds a tournament. Choose another --out",
            out.display()
        )));
    }
    let mut store = args.out.as_deref().map(Store::open).transpose()?;
    let ids_taken = store.as_ref().map_or(Ok(0), last_id)?;

    let seed = args.rules.seed()?;
    let shows_moves = (games == 1 && !args.json) || entrants.iter().any(Entrant::is_human);
    let show = |text: &str| match args.json {
        true => {
            console::note(text.trim_end());
            Ok(())
        }
        false => console::print(text),
    };
    if !args.json {
        show(&format!("{} against {}, seed {seed}\n", entrants[0].name, entrants[1].name))?;
    }
    let bar = if !shows_moves && host.is_quiet() {
        console::progress_bar(games, "games")
    } else {
        ProgressBar::hidden()
    };
    let mut review =
        args.review.then(|| review::Session::new(crate::review::DEFAULT_STATES, args.json));
    let [mut a, mut b] = [0, 1].map(|index| Seat::new(&entrants[index], &host));
    let mut score = Score::new([a.name, b.name]);
    let mut pairs = Pairs::new(openings.len());
    let mut records = Vec::new();
    for number in 1..=games {
        signals::check()?;
        let (opening, is_swapped) = pairing(number, &openings);
        let seats = if is_swapped { [&mut b, &mut a] } else { [&mut a, &mut b] };
        let mut table = shows_moves.then(|| MoveTable::new([seats[0].name, seats[1].name]));
        if let Some(table) = &table {
            show(&table.heading(opening))?;
        }
        let mut on_move = |played: &Played| match table.as_mut().and_then(|table| table.row(played))
        {
            Some(row) => show(&row),
            None => Ok(()),
        };
        let record = Game::new(ids_taken + number, seed.of_game(number), opening, &host)
            .play(seats, &mut on_move)?;
        if let Some(store) = &mut store {
            store.append(&record)?;
        }
        if let Some(table) = table {
            show(&(table.held_back() + &ending(&record)))?;
        }
        score.add(&record);
        pairs.add(&record, score.names[0]);
        if let Some(review) = &mut review {
            review.add(&record, &bar)?;
        }
        bar.set_message(score.to_string());
        bar.inc(1);
        if args.json {
            records.push(record);
        }
        if args.sprt.is_some_and(|test| {
            test.state(pairs.samples()).result != Finding::Undecided
                || pairs.mere_repeats() >= MOST_REPEATS
        }) {
            break;
        }
    }
    drop(bar);

    let (elo, deterministic) = (Elo::of(pairs.samples()), pairs.mere_repeats() > 0);
    let sprt = args.sprt.map(|test| test.state(pairs.samples()));
    let is_shown_better = sprt.as_ref().is_none_or(|state| state.result == Finding::Better);
    if deterministic && !score.losses.contains_key(&Reason::LoadError) {
        let cure = match args.openings.openings {
            Some(_) => "Add more lines to --openings",
            None => "Give them different starts with --openings FILE",
        };
        console::warn(&format!(
            "both bots are deterministic: they repeat the same two games from each opening, and repeats are no evidence. {cure}"
        ));
    }
    if args.json {
        let wins = score.names.into_iter().zip(score.wins).collect();
        let review = review.map(review::Session::document);
        console::print_json(&Document {
            winner: score.winner(),
            score: wins,
            seed,
            elo,
            deterministic,
            sprt,
            games: records,
            review,
        })?;
    } else {
        console::print(&review.map(|review| review.summary()).unwrap_or_default())?;
        if games > 1 {
            let strength = strength(score.names[0], &elo, sprt.as_ref());
            console::print(&match_summary(
                &score,
                &strength,
                [&entrants[0].argument, &entrants[1].argument],
                &args.rules.repeated(),
            ))?;
        }
    }
    Ok(Gate::passed_if(meets_min_score(&score, args.min_score) && is_shown_better))
}

fn count_games(args: &Args, openings: &[Opening]) -> u64 {
    if args.sprt.is_some() {
        return args.games.unwrap_or(MOST_GAMES_OF_A_TEST);
    }
    if args.openings.openings.is_none() {
        return args.games.unwrap_or(1);
    }
    let full = 2 * openings.len() as u64;
    let games = args.games.unwrap_or(full);
    if games < full {
        console::warn(&format!(
            "it takes {full} games to play each opening from both seats, and --games is {games}"
        ));
    }
    games
}

fn warn_of_imported_bots(entrant: &Entrant) {
    for (path, _) in entrant.imported_neighbours().iter().filter(|(_, is_bot)| *is_bot) {
        console::warn(&format!(
            "{} imports {}, which is itself a bot. In grade and tournament a one-file bot gets nothing but itself",
            entrant.name,
            path.display()
        ));
    }
}

fn last_id(store: &Store) -> Result<u64> {
    let mut last = 0;
    store.for_each(|record| {
        last = last.max(record.id.min(Seed::LARGEST));
        Ok(())
    })?;
    Ok(last)
}

fn meets_min_score(score: &Score, min_score: Option<f64>) -> bool {
    let share = score.wins[0] as f64 / score.games as f64;
    let missed = min_score.filter(|&wanted| share < wanted);
    if let Some(wanted) = missed {
        console::note(&format!(
            "{} won {} of {}, a share of {share:.3}, which is below --min-score {wanted}",
            score.names[0], score.wins[0], score.games
        ));
    }
    missed.is_none()
}
