//! `match`: one game or many between two players.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde::Serialize;

use super::host::{advise_on_preload, enter_own};
use super::inputs::OpeningFlags;
use super::options::{RuleFlags, jobs_within_limits};
use super::values::{jobs, share_of_one};
use super::{Exit, console, review};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::grading::GradingFolder;
use crate::matches::{self, Event, MOST_GAMES, Score, Summary};
use crate::player::{BotArg, Entrant};
use crate::record::{Reason, Record, Seat};
use crate::report::cause::worded;
use crate::report::game::{MoveTable, ending};
use crate::report::score::{match_summary, running_score};
use crate::sandbox::{Mode, Scratch};
use crate::seed::Seed;
use crate::stats::{Decision, Elo, Sprt, SprtState};
use crate::store::{Sources, Store};
use crate::submission::FileRule;
use crate::tournament::StoredPlan;

const MOST_GAMES_OF_A_TEST: u64 = 20_000;
const BALANCED_GAMES: u64 = 40;

/// Referee one game, or many, between two bots
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge match mybot.py @theorist
  sylver-judge match new.py old.py --games 100 --min-score 0.6 --out results")]
pub struct Args {
    /// A .py file, FILE.py:Class, a notebook, a folder, a zip, or a built-in such as @theorist or @human; moves first in game 1
    a: PathBuf,
    /// Its rival
    b: PathBuf,
    /// How many games in all, seats alternating [default: 1; two for each line of --openings; 40 with @balanced; at most 20,000 with --sprt]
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
    /// How many games to play at once. The games and the result are those of one job
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = jobs())]
    jobs: u16,
    /// Keep each bot's process for the whole match, giving up isolation between games
    #[arg(long)]
    keep_alive: bool,
    /// Mark each move that threw away a won position
    #[arg(long)]
    review: bool,
    /// Add each game to DIR/games.jsonl, in order, as soon as it can be
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Print the winner's name and nothing else; a tie prints nothing
    #[arg(long, short, conflicts_with_all = ["json", "review"])]
    quiet: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Serialize)]
struct Document<'a> {
    winner: Option<&'a str>,
    score: BTreeMap<&'a str, u64>,
    seed: Seed,
    elo: &'a Elo,
    deterministic: bool,
    deciding_seat: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<&'a SprtState>,
    games: Vec<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<review::Document>,
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    let bots = [BotArg::parse(&args.a)?, BotArg::parse(&args.b)?];
    let jobs = count_jobs(&args, &bots)?;
    let mut settings = args.rules.settings(Mode::BestEffort, &bots, args.out.as_deref());
    let seed = args.rules.seed()?;
    let openings = args.openings.read(settings.rules.max_move, seed)?;
    let games = count_games(&args, openings.size_hint().0);
    if args.keep_alive {
        settings.rules.keep_alive = true;
        settings.games_a_process = games;
    }
    let scratch = Scratch::new()?;
    let entrants = enter_own(&bots, &scratch, &settings.withheld, cancel)?;
    entrants.iter().for_each(warn_of_imported_bots);
    let host = args.rules.start_host(&scratch, settings, FileRule::Current, cancel)?;
    let store = args.out.as_deref().map(open_store).transpose()?;
    let flags = args.rules.beyond_the_rules();
    args.out.iter().try_for_each(|out| Sources::remember(out, &entrants, &flags))?;
    let settings = matches::Settings {
        games,
        first_id: store.as_ref().map_or(Ok(0), last_id)? + 1,
        seed,
        jobs: if games == 1 { 1 } else { jobs },
        sprt: args.sprt,
    };
    let (a, b) = (&entrants[0], &entrants[1]);
    let owns_stdout = !args.json && !args.quiet;
    if owns_stdout {
        console::print(&format!("{} against {}, seed {seed}\n", a.name, b.name))?;
    }
    let shows_moves = (games == 1 && owns_stdout) || a.is_human() || b.is_human();
    let shows_bar = !shows_moves && !args.quiet && host.is_quiet();
    let mut listener = Listener {
        store,
        owns_stdout,
        shows_moves,
        table: None,
        bar: if shows_bar { console::progress_bar(games, "games") } else { ProgressBar::hidden() },
        review: args.review.then(|| review::Session::new(crate::review::DEFAULT_STATES, args.json)),
        origin: origin_of_games(&args, [a, b]),
        records: args.json.then(Vec::new),
    };
    let summary =
        matches::run(&settings, openings, [a, b], &host, cancel, |event| listener.hear(event))?;
    let Listener { bar, review, records, .. } = listener;
    drop(bar);

    advise_on_preload(&host, &entrants, cancel);
    warn_of_repeats(&summary, &args);
    let score = &summary.score;
    warn_of_deciding_seat(score, &args);
    if let Some(games) = records {
        console::print_json(&Document {
            winner: score.winner(),
            score: score.names.iter().map(String::as_str).zip(score.wins).collect(),
            seed,
            elo: &summary.elo,
            deterministic: summary.is_deterministic,
            deciding_seat: score.deciding_seat(),
            sprt: summary.sprt.as_ref(),
            games,
            review: review.map(review::Session::document),
        })?;
    } else if args.quiet {
        score.winner().iter().try_for_each(|winner| console::print(&format!("{winner}\n")))?;
    } else {
        console::print(&review.map(|review| review.summary()).unwrap_or_default())?;
        if games > 1 {
            console::print(&match_summary(&summary, [&a.argument, &b.argument], &flags))?;
        }
    }
    let is_shown_better =
        summary.sprt.as_ref().is_none_or(|state| state.result == Decision::Better);
    Ok(Exit::gated_on(meets_min_score(score, args.min_score) && is_shown_better))
}

/// The terminal and the store.
struct Listener {
    store: Option<Store>,
    /// Otherwise a person's game is shown on stderr.
    owns_stdout: bool,
    shows_moves: bool,
    table: Option<MoveTable>,
    bar: ProgressBar,
    review: Option<review::Session>,
    origin: review::Origin,
    /// Kept for `--json`.
    records: Option<Vec<Record>>,
}

impl Listener {
    fn hear(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Started { names, opening } if self.shows_moves => {
                let heading = self.table.insert(MoveTable::new(names)).heading(opening);
                self.show(&heading)
            }
            Event::Started { .. } => Ok(()),
            Event::Moved(made) => {
                let row = self.table.as_mut().and_then(|table| table.row(made));
                row.map_or(Ok(()), |row| self.show(&row))
            }
            Event::Ended { record, score } => {
                let record = worded(*record);
                self.store.iter_mut().try_for_each(|store| store.append(&record))?;
                if let Some(table) = self.table.take() {
                    self.show(&(table.held_back() + &ending(&record)))?;
                }
                if let Some(review) = &mut self.review {
                    review.add(&record, &mut self.origin, &self.bar)?;
                }
                self.bar.set_message(running_score(score));
                self.bar.inc(1);
                if let Some(records) = &mut self.records {
                    records.push(record);
                }
                Ok(())
            }
        }
    }

    fn show(&self, text: &str) -> Result<()> {
        if self.owns_stdout {
            return console::print(text);
        }
        console::note(text.trim_end());
        Ok(())
    }
}

fn origin_of_games(args: &Args, bots: [&Entrant; 2]) -> review::Origin {
    if let Some(out) = &args.out {
        return review::Origin::stored_at(out);
    }
    if args.review && args.keep_alive {
        console::warn("without --out, the `move` commands cannot replay a bot's earlier games");
    }
    let bots = bots.map(|bot| (bot.name.clone(), bot.argument.clone()));
    review::Origin::Unstored { bots, flags: args.rules.beyond_the_rules() }
}

fn open_store(out: &Path) -> Result<Store> {
    let is_tournament = StoredPlan::read(out)?.is_some();
    if is_tournament || GradingFolder::is_a_students(out) {
        let (out, other) =
            (out.display(), if is_tournament { "a tournament" } else { "a student's marks" });
        return Err(Error::Input(format!("{out} holds {other}. Choose another --out")));
    }
    Store::open(out)
}

fn warn_of_repeats(summary: &Summary, args: &Args) {
    if summary.is_deterministic && !summary.score.losses.contains_key(&Reason::LoadError) {
        let cure = match args.openings.openings {
            Some(_) if args.openings.are_balanced() => {
                "Play fewer --games, or go on with another --seed"
            }
            Some(_) => "Add more lines to --openings",
            None => "Give them different starts with --openings FILE, or --openings @balanced",
        };
        console::warn(&format!(
            "both bots are deterministic: they repeat the same two games from each opening, and repeats are no evidence. {cure}"
        ));
    }
}

fn warn_of_deciding_seat(score: &Score, args: &Args) {
    let Some(seat) = score.deciding_seat() else { return };
    let cure = match args.openings.are_balanced() {
        true => "The bots do about equally well in these positions; more --games may part them",
        false => "To measure their skill, play with --openings @balanced",
    };
    console::warn(&format!(
        "the seat decided this match: whoever moved {} won {} of {} games. {cure}",
        ["first", "second"][seat],
        score.wins_by_seat[seat],
        score.games
    ));
}

fn count_jobs(args: &Args, bots: &[BotArg]) -> Result<usize> {
    let has_human = bots.iter().any(|bot| matches!(bot, BotArg::Human));
    if args.jobs > 1 && (args.keep_alive || has_human) {
        let cause = if has_human { "@human" } else { "--keep-alive" };
        return Err(Error::Input(format!("{cause} plays one game at a time. Leave --jobs out")));
    }
    Ok(jobs_within_limits(args.jobs.into()))
}

/// `listed` is the count of lines in a file of openings.
fn count_games(args: &Args, listed: usize) -> u64 {
    if args.sprt.is_some() {
        return args.games.unwrap_or(MOST_GAMES_OF_A_TEST);
    }
    if args.openings.are_balanced() {
        return args.games.unwrap_or(BALANCED_GAMES);
    }
    if args.openings.openings.is_none() {
        return args.games.unwrap_or(1);
    }
    let full = 2 * listed as u64;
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
