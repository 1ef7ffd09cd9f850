//! `match`: one game or many between two players.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::options::{OddsFlags, OpeningFlags, RuleFlags, jobs};
use super::{Exit, console, review};
use crate::caller::Caller;
use crate::error::Result;
use crate::matches::{self, Event, MOST_GAMES};
use crate::record::{Record, Seat};
use crate::report::game::{MoveTable, ending};
use crate::report::review::accuracy;
use crate::report::score::{match_summary, running_score, stopped_summary};
use crate::seed::Seed;
use crate::setup::PlayOptions;
use crate::setup::values::share_of_one;
use crate::stats::{Decision, Elo, Sprt, SprtState};

/// Play one game, or many, between two bots
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge match mybot.py @theorist
  sylver-judge match new.py old.py --games 100 --min-score 0.6 --out results")]
pub struct Args {
    /// The first bot: a .py file, FILE.py:Class, a notebook, a folder, a zip, a built-in bot such as @theorist, or @human
    a: PathBuf,
    /// The second bot. It moves second in game 1, and first in game 2
    b: PathBuf,
    /// How many games to play [default: 1; two for each line of --openings; 40 with @balanced; at most 20,000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    odds: OddsFlags,
    /// Exit 1 unless A wins at least this share of the games, such as 0.6
    #[arg(long, value_name = "SHARE", value_parser = share_of_one)]
    min_score: Option<f64>,
    /// Play until it is clear whether A is stronger by ELO1 points (exit 0) or only by ELO0 (exit 1), as in 0,50
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// How many games to play at once. It does not change the result
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = jobs())]
    jobs: u16,
    /// Keep each bot running for the whole match, so that it can remember earlier games
    #[arg(long)]
    keep_alive: bool,
    /// Show each move that turned a won game into a lost one
    #[arg(long)]
    review: bool,
    /// Save the games in DIR/games.jsonl
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON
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

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let Args { games, sprt, review, out, keep_alive, json, quiet, .. } = args;
    let play = PlayOptions {
        keep_alive,
        assignments: args.odds.resolve(),
        ..args.rules.resolve(Some(args.jobs))?
    };
    let (bots, openings) = ([args.a, args.b], args.openings.resolve());
    let mut printer = Printer { json, quiet, is_sprt: sprt.is_some(), ..Printer::default() };
    let options = matches::Options { bots, games, openings, sprt, review, out, play };
    let summary = matches::run(options, caller, |event| printer.hear(event))?;

    let score = &summary.score;
    if json {
        let games = printer.review.games;
        console::print_json(&Document {
            winner: score.winner(),
            score: score.names.iter().map(String::as_str).zip(score.wins).collect(),
            seed: summary.seed,
            elo: &summary.elo,
            deterministic: summary.is_deterministic,
            deciding_seat: score.deciding_seat(),
            sprt: summary.sprt.as_ref(),
            games: printer.records,
            review: summary.accuracy.clone().map(|bots| review::Document { bots, games }),
        })?;
    } else if quiet {
        score.winner().iter().try_for_each(|winner| console::print(&format!("{winner}\n")))?;
    } else {
        summary.accuracy.iter().try_for_each(|bots| console::print(&accuracy(bots)))?;
        if printer.games > 1 {
            console::print(&match_summary(&summary))?;
        }
    }
    let share = score.wins[0] as f64 / score.games as f64;
    let missed = args.min_score.filter(|&wanted| share < wanted).inspect(|wanted| {
        caller.status(format!(
            "{} won {} of {}, a share of {share:.3}, which is below --min-score {wanted}",
            score.names[0], score.wins[0], score.games
        ))
    });
    let is_shown_better =
        summary.sprt.as_ref().is_none_or(|state| state.result == Decision::Better);
    Ok(Exit::gated_on(missed.is_none() && is_shown_better))
}

/// Prints a match as it is played, or keeps it for `--json`.
#[derive(Default)]
struct Printer {
    json: bool,
    quiet: bool,
    /// Whether the match may end before all its games are played.
    is_sprt: bool,
    games: u64,
    shows_moves: bool,
    table: Option<MoveTable>,
    records: Vec<Record>,
    review: review::Document,
}

impl Printer {
    fn hear(&mut self, event: Event) -> Result<()> {
        let owns_stdout = !self.json && !self.quiet;
        let text = match event {
            Event::MatchStarted { names: [a, b], seed, games, has_human } => {
                (self.games, self.shows_moves) = (games, (games == 1 && owns_stdout) || has_human);
                self.show_progress(0, String::new());
                owns_stdout.then(|| format!("{a} against {b}, seed {seed}\n"))
            }
            Event::GameStarted { names, opening } => {
                self.table = self.shows_moves.then(|| MoveTable::new(names));
                self.table.as_ref().map(|table| table.heading(opening))
            }
            Event::Moved(made) => self.table.as_mut().and_then(|table| table.row(made)),
            Event::GameEnded { record, score } => {
                self.records.extend(self.json.then(|| record.clone()));
                self.show_progress(score.games, running_score(score));
                self.table.take().map(|table| table.held_back() + &ending(record))
            }
            Event::Reviewed(game) => return self.review.take(game, self.json),
            Event::Stopped(summary) => {
                console::end_progress();
                (summary.score.games > 0).then(|| stopped_summary(summary))
            }
        };
        match text {
            Some(text) if owns_stdout => console::print(&text)?,
            // A script must not take this for a result, but a person should still see it.
            Some(text) => console::status(text.trim_end()),
            None => {}
        }
        Ok(())
    }

    fn show_progress(&self, done: u64, score: String) {
        if !self.shows_moves && !self.quiet {
            let unit = if self.is_sprt { "games at most" } else { "games" };
            console::progress(done, Some(self.games), unit);
            console::label_progress(score);
        }
    }
}
