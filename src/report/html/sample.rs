//! The one-file page, which holds as many games as keep it small, and some of every bot's.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::Publication;
use super::annotator::{Annotator, Placed};
use super::catalog::Catalog;
use super::game::{DetailLevel, Game};
use super::page::{Contents, Pages};
use crate::error::Result;
use crate::record::{Reason, Record, Seat};
use crate::text::{counted, grouped};

const MOST_GAMES: usize = 5000;
const MOST_BYTES: usize = 6 << 20;
const LONGEST_GAME: usize = 3000;
const LONGEST_LOG: usize = 1500;
/// A bot's further forfeits wait until each pair has a game.
const FORFEITS_FIRST: u64 = 50;

/// Why a game is wanted on the page. The strongest reason comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// A bot's first win, or its first loss of this kind.
    NewForABot,
    EarlyForfeit,
    /// The loser's first loss of this kind against this rival.
    NewForAPair,
    Forfeit,
    Rest,
}

/// Counts what has gone by, so that bots and pairs take turns within each claim.
#[derive(Default)]
struct Seen(HashMap<Kind, u64>);

#[derive(PartialEq, Eq, Hash)]
enum Kind {
    Wins(usize),
    Losses(usize, Reason),
    LossesTo([usize; 2], Reason),
    Novelties(usize),
    Forfeits(usize),
    Games([usize; 2]),
}

impl Seen {
    /// How many there were before this one.
    fn count(&mut self, kind: Kind) -> u64 {
        let count = self.0.entry(kind).or_default();
        std::mem::replace(count, *count + 1)
    }

    fn claim(&mut self, record: &Record, rows: [usize; 2]) -> (Claim, u64) {
        let (reason, seat) = (record.reason, record.winning_seat().unwrap_or(Seat::First));
        let (winner, loser) = (rows[seat], rows[seat.other()]);
        let of_pair = self.count(Kind::Games([winner.min(loser), winner.max(loser)]));
        let mut claims = vec![(Claim::Rest, of_pair)];
        for (bot, kind) in [(winner, Kind::Wins(winner)), (loser, Kind::Losses(loser, reason))] {
            if self.count(kind) == 0 {
                claims.push((Claim::NewForABot, self.count(Kind::Novelties(bot))));
            }
        }
        if self.count(Kind::LossesTo([loser, winner], reason)) == 0 {
            claims.push((Claim::NewForAPair, of_pair));
        }
        // Failures to load are all alike, so they get no priority in the sample.
        if reason.is_forfeit() && reason != Reason::LoadError {
            let nth = self.count(Kind::Forfeits(loser));
            claims.push((
                if nth < FORFEITS_FIRST { Claim::EarlyForfeit } else { Claim::Forfeit },
                nth,
            ));
        }
        claims.into_iter().min().expect("there is one for the rest")
    }
}

struct Chosen {
    game: Game,
    rows: [usize; 2],
    /// The record to review, if the game's moves are shown.
    record: Option<Record>,
    bytes: usize,
}

fn choose(publication: &Publication) -> Result<Vec<Chosen>> {
    let ids_are_unique = publication.archive.is_tournament();
    let (longest_log, longest_game) = (LONGEST_LOG, LONGEST_GAME);
    let detail = DetailLevel { logs: publication.logs, longest_log, longest_game, ids_are_unique };
    let (mut seen, mut chosen, mut bytes) = (Seen::default(), BTreeMap::new(), 0);
    let (mut count, mut first_dropped) = (0u64, None);
    publication.archive.for_each(|record, place| {
        let Some(rows) = publication.results.rows_of(&record).filter(|_| place.counts) else {
            return Ok(());
        };
        count += 1;
        let rank = (seen.claim(&record, rows), count);
        if first_dropped.is_some_and(|dropped| rank > dropped) {
            return Ok(());
        }
        let game = Game::of(&record, &detail, publication.names);
        let size = serde_json::to_vec(&game).map_or(0, |json| json.len());
        let record = game.for_review(record);
        bytes += size;
        chosen.insert(rank, Chosen { game, rows, record, bytes: size });
        while (chosen.len() > MOST_GAMES || bytes > MOST_BYTES)
            && let Some((rank, dropped)) = chosen.pop_last()
        {
            bytes -= dropped.bytes;
            first_dropped = Some(rank);
        }
        Ok(())
    })?;
    Ok(chosen.into_values().sorted_by_key(|one| one.game.id).collect())
}

pub fn one_page(publication: &Publication) -> Result<String> {
    let mut catalog = Catalog::new(publication, false);
    let chosen = choose(publication)?;
    let (count, all) = (chosen.len() as u64, publication.results.games);
    let mut annotator = Annotator::new(publication, count, |placed| {
        catalog.add(placed);
        Ok(())
    });
    // Here a pair's rounds make one list.
    for Chosen { game, rows, record, .. } in chosen {
        annotator.add(Placed { game, rows, round: 0 }, record)?;
    }
    annotator.finish()?;
    let parts = catalog.chunks.take();
    let pages = Pages::new(publication, &catalog);
    let pairs = pages.crossed().chain(catalog.matches.keys().map(|&(pair, _)| pair)).unique();
    let contents = Contents {
        bots: catalog.bots.iter().collect(),
        standings: (0..catalog.bots.len()).map(|place| pages.standing(place)).collect(),
        matches: pairs.filter_map(|pair| catalog.meeting(pair)).collect(),
        labels: pages.labels(),
        parts,
        ..Contents::default()
    };
    let left_out = (count < all).then(|| {
        format!(
            "To stay small, this page holds {} of the {}: some of every bot's, forfeits first. All count in the tables. For every game, ask the organiser for the whole site.",
            grouped(count),
            counted(all, "game")
        )
    });
    pages.render(None, &contents, left_out)
}
