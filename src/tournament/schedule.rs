//! The games that follow from a tournament's plan.

use itertools::Itertools;

use super::plan::Plan;
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::matches::{MOST_GAMES, pairing};
use crate::record::Record;
use crate::seed::Seed;
use crate::text::grouped;

pub const MOST_BOTS: usize = 1000;

/// One game's place in the schedule.
pub struct Fixture<'a> {
    pub round: u64,
    /// Indices into the sorted names, in seat order.
    pub seats: [usize; 2],
    pub opening: &'a Opening,
    pub seed: Seed,
}

/// Numbers the games from 1: round by round, match by match.
pub struct Schedule {
    pub names: Vec<String>,
    pub games_a_match: u64,
    pub total: u64,
    pairs: Vec<[usize; 2]>,
    openings: Vec<Opening>,
    pub seed: Seed,
}

impl Schedule {
    pub fn of(plan: &Plan) -> Result<Schedule> {
        let names: Vec<String> = plan.bots.keys().cloned().collect();
        if !(2..=MOST_BOTS).contains(&names.len()) {
            return Err(Error::Input(format!(
                "a tournament takes from 2 to {} bots, and this has {}",
                grouped(MOST_BOTS),
                names.len()
            )));
        }
        let all = (0..names.len()).array_combinations::<2>();
        let pairs: Vec<_> = all
            .filter(|pair| {
                plan.gauntlet.as_ref().is_none_or(|one| pair.iter().any(|&bot| names[bot] == *one))
            })
            .collect();
        let total = (pairs.len() as u64).saturating_mul(plan.rounds).saturating_mul(plan.games);
        if !(1..=MOST_GAMES).contains(&total) || plan.openings.is_empty() {
            return Err(Error::Input(format!(
                "a tournament takes from 1 to {} games. Change --games or --rounds",
                grouped(MOST_GAMES)
            )));
        }
        let openings = plan.openings.iter().map(|moves| {
            Opening::new(moves.clone(), plan.rules.max_move.min(*crate::rules::CAPS.end()))
        });
        let openings = openings.collect::<Result<_, _>>().map_err(Error::Input)?;
        Ok(Schedule { names, games_a_match: plan.games, total, pairs, openings, seed: plan.seed })
    }

    pub fn fixture(&self, id: u64) -> Fixture<'_> {
        let (of_match, game) = ((id - 1) / self.games_a_match, (id - 1) % self.games_a_match);
        let round = of_match / self.pairs.len() as u64;
        let [a, b] = self.pairs[(of_match % self.pairs.len() as u64) as usize];
        // Counted across rounds, so that seats even out in matches of odd length too.
        let (opening, seat) = pairing(round * self.games_a_match + game + 1, &self.openings);
        Fixture {
            round,
            seats: seat.arrange(a, b),
            opening,
            seed: self.seed.derive("tournament game", id),
        }
    }

    /// The record's place, if it is a game of this tournament.
    pub fn place_of(&self, record: &Record) -> Result<Fixture<'_>, String> {
        let fixture = (1..=self.total).contains(&record.id).then(|| self.fixture(record.id));
        let is_it = |fixture: &Fixture| {
            fixture.seed == record.seed
                && fixture.seats.map(|bot| &*self.names[bot]) == record.names()
        };
        fixture.filter(is_it).ok_or_else(|| {
            format!(
                "game {} is not one of this tournament's. Move that line to another file",
                record.id
            )
        })
    }
}
