//! The bots and matches of a publication, their lasting names, and the chunks of their games.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Publication;
use super::annotator::Placed;
use super::chunks::PageChunks;
use super::game::{Game, TurningPoint};
use crate::record::{Reason, Seat};
use crate::text::{one_line, slug};
use crate::tournament::{Results, Standing};

/// Two bots' rows in the standings, in the order of the bots' keys.
pub type Pair = [usize; 2];

pub struct Catalog<'a> {
    pub results: &'a Results,
    /// The bots are in the order of the standings.
    pub bots: Vec<Bot>,
    /// The games that each side won, by pair and round.
    pub matches: BTreeMap<(Pair, u64), [u64; 2]>,
    pub chunks: PageChunks,
    /// Whether a pair has a page for each round, and one more for all its rounds together.
    pub has_rounds: bool,
}

#[derive(Serialize)]
pub struct Bot {
    pub key: String,
    pub name: String,
    /// If this is one of several versions of a bot, the key and the name that it would have alone.
    /// An address from an earlier publication may hold that key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unversioned: Option<Box<Bot>>,
}

impl Bot {
    fn named(name: &str) -> Bot {
        Bot { key: slug(name, None), name: one_line(name, 200), unversioned: None }
    }

    pub fn unversioned_key(&self) -> Option<&str> {
        self.unversioned.as_ref().map(|bot| &*bot.key)
    }
}

#[derive(Serialize)]
pub struct Match<'a> {
    pub key: String,
    bots: [&'a str; 2],
    /// Rounds count from 1 here. It is `None` for all the pair's rounds together.
    round: Option<u64>,
    wins: [u64; 2],
    /// The range of ids in each part of its games.
    parts: Vec<[u64; 2]>,
}

#[derive(Serialize)]
struct Loss<'a> {
    key: &'a str,
    id: u64,
    r#match: &'a str,
    rival: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    unversioned_rival: Option<&'a str>,
    reason: Option<Reason>,
    turning: &'a TurningPoint,
}

/// A game in the list of all a pair's rounds. Its moves are only in the list of its own round.
#[derive(Serialize)]
struct Outcome<'a> {
    key: &'a str,
    id: u64,
    first: usize,
    winner: Option<Seat>,
    reason: Option<Reason>,
}

/// The key depends only on the names, so no result can change it. `round` counts from 0.
pub fn match_key([a, b]: [&str; 2], round: u64) -> String {
    let pair = format!("{}--{}", a.min(b), a.max(b));
    if round == 0 { pair } else { format!("{pair}--{}", round + 1) }
}

pub fn all_rounds_key(bots: [&str; 2]) -> String {
    format!("{}--all", match_key(bots, 0))
}

impl<'a> Catalog<'a> {
    pub fn new(publication: &Publication<'a>, has_rounds: bool) -> Catalog<'a> {
        let Publication { results, names, .. } = *publication;
        let bot = |standing: &Standing| {
            let (name, alone) =
                (standing.public_name(), names.shown(results.stored_name(standing)));
            let unversioned = (name != alone).then(|| Box::new(Bot::named(alone)));
            Bot { unversioned, ..Bot::named(name) }
        };
        Catalog {
            results,
            bots: results.standings.iter().map(bot).collect(),
            matches: BTreeMap::new(),
            chunks: PageChunks::default(),
            has_rounds,
        }
    }

    pub fn pair(&self, mut rows: [usize; 2]) -> Pair {
        rows.sort_by_key(|&place| &self.bots[place].key);
        rows
    }

    pub fn keys(&self, pair: Pair) -> [&str; 2] {
        pair.map(|place| &*self.bots[place].key)
    }

    pub fn add(&mut self, Placed { mut game, rows, round }: Placed) {
        let pair = self.pair(rows);
        let key = match_key(self.keys(pair), round);
        game.first = usize::from(pair != rows);
        self.chunks.add(format!("games-{key}"), game.id, &game);
        if self.has_rounds {
            let Game { ref key, id, first, winner, reason, .. } = game;
            let list = format!("outcomes-{}", all_rounds_key(self.keys(pair)));
            self.chunks.add(list, id, &Outcome { key, id, first, winner, reason });
        }
        let wins = self.matches.entry((pair, round)).or_default();
        for seat in Seat::BOTH {
            if game.winner == Some(seat) {
                wins[usize::from(rows[seat] == pair[1])] += 1;
                continue;
            }
            let [own, rival] = [seat, seat.other()].map(|seat| &self.bots[rows[seat]]);
            let Game { id, reason, ref turning, .. } = game;
            let (rival, unversioned_rival) = (&*rival.key, rival.unversioned_key());
            let loss = Loss {
                key: &game.key,
                id,
                r#match: &key,
                rival,
                unversioned_rival,
                reason,
                turning,
            };
            self.chunks.add(format!("losses-{}", own.key), id, &loss);
        }
    }

    pub fn match_of(&self, pair: Pair, round: u64) -> Match<'_> {
        let key = match_key(self.keys(pair), round);
        Match {
            bots: self.keys(pair),
            round: Some(round + 1),
            wins: self.matches.get(&(pair, round)).copied().unwrap_or_default(),
            parts: self.chunks.ids(&format!("games-{key}")).to_vec(),
            key,
        }
    }

    /// The rounds in which a pair has games, counted from 0.
    pub fn rounds(&self, pair: Pair) -> impl Iterator<Item = u64> {
        self.matches.range((pair, 0)..=(pair, u64::MAX)).map(|(&(_, round), _)| round)
    }

    /// All of a pair's games as one match, with their whole score. `None` if they have not met.
    pub fn meeting(&self, pair: Pair) -> Option<Match<'_>> {
        let against = |[a, b]: Pair| self.results.standings[a].against[b];
        let wins = [against(pair), against([pair[1], pair[0]])];
        if self.rounds(pair).next().is_none() && wins == [0, 0] {
            return None;
        }
        if !self.has_rounds {
            return Some(Match { wins, ..self.match_of(pair, 0) });
        }
        let (bots, key) = (self.keys(pair), all_rounds_key(self.keys(pair)));
        let parts = self.chunks.ids(&format!("outcomes-{key}")).to_vec();
        Some(Match { key, bots, round: None, wins, parts })
    }
}
