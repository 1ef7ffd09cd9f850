//! The page that an organiser publishes: one file, with a bounded sample of the games.

use std::collections::{BTreeMap, HashMap};

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::standings::{TIE_BREAKS, caveats, forfeits, summary};
use crate::error::{Blame, Result};
use crate::record::{Reason, Record, Seat};
use crate::referee::verify;
use crate::review::{Review, Reviewer};
use crate::text::{counted, grouped, one_line, printable, shortened};
use crate::tournament::{Archive, Results};

/// The playground shows the same grid in the same style.
pub const BOARD_SCRIPT: &str = include_str!("web/board.js");
pub const STYLE: &str = include_str!("web/style.css");

const MOST_BOTS_CROSSED: usize = 100;
const MOST_GAMES: usize = 5000;
const MOST_REVIEWED_GAMES: usize = 500;
const LONGEST_GAME: usize = 3000;
/// For the games' data, counted roughly.
const MOST_BYTES: usize = 6 << 20;
const LONGEST_TEXT: usize = 1500;

#[derive(Serialize)]
pub struct Replay {
    id: u64,
    /// Places in the standings, in seat order.
    bots: [usize; 2],
    winner: Option<Seat>,
    reason: Reason,
    detail: String,
    cap: u32,
    clock: f64,
    opening: Vec<u32>,
    moves: Vec<u32>,
    microseconds: Vec<u64>,
    /// Each seat's output and traceback.
    logs: [String; 2],
    #[serde(flatten)]
    review: Review,
    #[serde(skip)]
    record: Option<Record>,
}

impl Replay {
    fn of(record: Record, bots: [usize; 2]) -> Replay {
        let log = |seat: Seat| {
            let notes = record
                .bot(seat)
                .into_iter()
                .flat_map(|bot| [&bot.output].into_iter().chain(&bot.traceback));
            notes.map(|text| printable(&shortened(text, LONGEST_TEXT))).collect()
        };
        Replay {
            id: record.id,
            bots,
            winner: record.winning_seat(),
            reason: record.reason,
            detail: one_line(&record.detail, LONGEST_TEXT),
            cap: record.rules.max_move,
            clock: record.rules.clock,
            opening: record.opening.clone(),
            moves: record.moves.clone(),
            microseconds: record.times.iter().map(|time| (time * 1e6).round() as u64).collect(),
            logs: Seat::BOTH.map(log),
            review: Review::default(),
            record: Some(Record { bots: Vec::new(), ..record }),
        }
    }

    fn bytes(&self) -> usize {
        150 + self.detail.len()
            + self.logs[0].len()
            + self.logs[1].len()
            + 10 * (self.opening.len() + self.moves.len())
    }

    pub fn review(&mut self, reviewer: &mut Reviewer) {
        if let Some(record) = &self.record {
            self.review = reviewer.review(record);
        }
    }
}

/// The earliest games of each pair, as many for every pair as fit.
pub fn sample(archive: &Archive, results: &Results, is_for_review: bool) -> Result<Vec<Replay>> {
    let crossed = &results.standings[..results.standings.len().min(MOST_BOTS_CROSSED)];
    let places: HashMap<usize, usize> =
        crossed.iter().enumerate().map(|(place, standing)| (standing.row, place)).collect();
    let have_met = |a: usize, b: usize| crossed[a].against[b] + crossed[b].against[a] > 0;
    let pairs = (0..crossed.len())
        .map(|a| (0..a).filter(|&b| have_met(a, b)).count())
        .sum::<usize>()
        .max(1);
    let most = if is_for_review { MOST_REVIEWED_GAMES } else { MOST_GAMES };
    let mut by_pair: BTreeMap<[usize; 2], BTreeMap<(u64, u64), Replay>> = BTreeMap::new();
    archive.for_each(|record, _| {
        let [Some(&first), Some(&second)] =
            Seat::BOTH.map(|seat| places.get(&results.row_of(&record, seat)?))
        else {
            return Ok(());
        };
        let kept = by_pair.entry([first.max(second), first.min(second)]).or_default();
        let (key, quota) = ((record.id, record.seed.value()), most.div_ceil(pairs));
        let is_wanted =
            kept.len() < quota || kept.last_key_value().is_some_and(|(last, _)| key < *last);
        if is_wanted
            && record.opening.len() + record.moves.len() <= LONGEST_GAME
            && verify(&record).is_ok()
        {
            kept.insert(key, Replay::of(record, [first, second]));
            if kept.len() > quota {
                kept.pop_last();
            }
        }
        Ok(())
    })?;
    // Each pair's first game, from the top of the table down, then each pair's second.
    let mut ranked: Vec<(usize, Replay)> =
        by_pair.into_values().flat_map(|kept| kept.into_values().enumerate()).collect();
    ranked.sort_by_key(|(nth, _)| *nth);
    let mut bytes = 0;
    let fitting = ranked.into_iter().map(|(_, replay)| replay).take(most).take_while(|replay| {
        bytes += replay.bytes();
        bytes <= MOST_BYTES
    });
    Ok(fitting.collect())
}

pub fn page(results: &Results, replays: &[Replay], is_reviewed: bool) -> Result<String> {
    let standings = &results.standings;
    let crossed = &standings[..standings.len().min(MOST_BOTS_CROSSED)];
    let reach = standings
        .iter()
        .map(|standing| standing.rating.elo.abs() + standing.rating.elo_margin)
        .fold(1.0, f64::max);
    let percent = |elo: f64| format!("{:.1}", 50.0 * elo / reach);
    let rows: Vec<_> = standings
        .iter()
        .map(|standing| {
            let (elo, margin) = (standing.rating.elo, standing.rating.elo_margin);
            context! {
                rank => standing.rank, bot => one_line(&standing.bot, 200), points => standing.points,
                wins => grouped(standing.wins), losses => grouped(standing.losses),
                elo => format!("{elo:+.0}"), margin => format!("{margin:.0}"),
                time => format!("{:.1}", standing.time), forfeits => forfeits(standing),
                bar_start => percent(reach + elo - margin), bar_width => percent(2.0 * margin), dot => percent(reach + elo),
            }
        })
        .collect();
    let mut left_out = Vec::new();
    if crossed.len() < standings.len() {
        left_out.push(format!(
            "The crosstable shows the first {} of {}.",
            crossed.len(),
            counted(standings.len(), "bot")
        ));
    }
    if (replays.len() as u64) < results.games {
        left_out.push(format!(
            "To stay small, this page replays {} of the {}: the earliest of each pair, and none longer than {} moves. The rest are left out here, but all count in the tables.",
            grouped(replays.len()), counted(results.games, "game"), grouped(LONGEST_GAME),
        ));
    }
    let data = serde_json::json!({
        "names": crossed.iter().map(|standing| one_line(&standing.bot, 200)).collect::<Vec<_>>(),
        "wins": crossed.iter().map(|standing| &standing.against[..crossed.len()]).collect::<Vec<_>>(),
        "games": replays,
        "reviewed": is_reviewed,
    });
    let values = context! {
        summary => summary(results), caveats => caveats(results), tie_breaks => TIE_BREAKS, rows, left_out,
        data => Serde(&data), style => [STYLE, include_str!("web/results.css")].concat(), board_script => BOARD_SCRIPT, script => include_str!("web/report.js"),
    };
    Environment::new()
        .render_named_str("report.html", include_str!("web/report.html"), values)
        .or_judge(|| "cannot make the page".into())
}
