//! Whether stored games came out the same when they were played again.

use serde::Serialize;

use super::cause::worded;
use super::game::explanation;
use crate::record::{Reason, Record, Seat};
use crate::text::{counted, one_line};
use crate::tournament::Parting;

/// Of a match, as text.
const MOST_PARTINGS_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct ReplayReport<'a> {
    id: u64,
    /// Whether all of `games` were.
    pub same: bool,
    /// How many were compared: one, or those of its match.
    games: u64,
    partings: Vec<PartingReport>,
    #[serde(skip)]
    asked: &'a Record,
}

#[derive(Serialize)]
struct PartingReport {
    id: u64,
    /// Into `moves`.
    index: usize,
    stored: Record,
    replayed: Record,
}

impl<'a> ReplayReport<'a> {
    pub fn new(asked: &'a Record) -> ReplayReport<'a> {
        ReplayReport { id: asked.id, same: true, games: 0, partings: Vec::new(), asked }
    }

    pub fn add(&mut self, stored: &Record, parting: Option<Parting>) {
        self.games += 1;
        self.same &= parting.is_none();
        self.partings.extend(parting.map(|Parting { index, again }| PartingReport {
            id: stored.id,
            index,
            stored: stored.clone(),
            replayed: worded(again),
        }));
    }

    pub fn text(&self) -> String {
        let [first, second] = self.asked.names().map(|name| one_line(name, 200));
        let own = self.partings.iter().find(|parting| parting.id == self.id);
        let mut text = format!("Game {}, {first} against {second}, ", self.id);
        text += &own.map_or_else(
            || format!("came out the same: {}.\n", outcome(self.asked)),
            PartingReport::text,
        );
        if self.games > 1 {
            text += &format!(
                "The bots were kept alive, so its whole match was played: {} of {} came out the same.\n",
                self.games - self.partings.len() as u64,
                counted(self.games, "game")
            );
        }
        let others = self.partings.iter().filter(|parting| parting.id != self.id);
        for parting in others.take(MOST_PARTINGS_SHOWN) {
            text += &format!("Game {} {}", parting.id, parting.text());
        }
        if !self.same {
            text += "The seed fixes a game unless a bot plays by the clock, draws randomness of its own or meets other packages, or a flag falls. The stored result stands; `sylver-judge verify` checks it.\n";
        }
        text
    }
}

impl PartingReport {
    fn text(&self) -> String {
        let (stored, again) = (&self.stored, &self.replayed);
        let mut text = format!(
            "parted at move {}.\n  stored:   {}; {}\n  replayed: {}; {}\n",
            self.index + 1,
            event(stored, self.index),
            outcome(stored),
            event(again, self.index),
            outcome(again),
        );
        if again.reason.is_forfeit() {
            text += &format!("In the replay {}", explanation(again));
        }
        text
    }
}

/// What followed this many moves.
fn event(record: &Record, index: usize) -> String {
    let name = one_line(record.names()[Seat::to_move_after(index)], 200);
    let forfeit = record.forfeit.as_ref();
    match (record.moves.get(index), forfeit.and_then(|forfeit| forfeit.returned.as_ref())) {
        (Some(number), _) => format!("{name} named {number}"),
        (_, Some(value)) if record.reason != Reason::Timeout => {
            format!("{name} returned {}", one_line(value, 100))
        }
        _ if forfeit.is_some_and(|forfeit| forfeit.loading) => "a bot did not load".into(),
        _ if forfeit.is_some() => format!("{name} forfeited"),
        _ => "the game was over".into(),
    }
}

fn outcome(record: &Record) -> String {
    let winner = one_line(record.winner.as_deref().unwrap_or("nobody"), 200);
    format!("{winner} won ({}) after {}", record.reason, counted(record.moves.len(), "move"))
}
