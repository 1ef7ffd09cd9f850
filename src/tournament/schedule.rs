//! The games that follow from a tournament's plan.
//!
//! An id gives a game's seed, so no id ever changes its meaning. The first field's games come
//! first, and each update adds a stage for the pairs that no earlier one had.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::field::Update;
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::matches::{MOST_GAMES, pairing};
use crate::record::{Identity, Record};
use crate::seed::Seed;
use crate::text::grouped;

pub const MOST_BOTS: usize = 1000;
/// This limit counts the pairs of all updates together.
const MOST_PAIRS: usize = 5_000_000;
/// A match between bots that are kept alive is held in memory until it ends.
const MOST_GAMES_KEPT_ALIVE: u64 = 10_000;

pub struct Fixture<'a> {
    pub round: u64,
    /// The names are in seat order.
    pub names: [&'a str; 2],
    /// Whether both are in the field, in the versions that this game is for.
    pub counts: bool,
    pub opening: &'a Opening,
    /// It counts a pair's openings from 0, so the two games of one opening have the same number.
    pub sample: u64,
    /// Whether the pair plays any opening twice from the same seat.
    pub may_repeat: bool,
    pub seed: Seed,
}

struct Version {
    name: String,
    identity: Identity,
    is_in_field: bool,
}

/// Its matches are numbered round by round, pair by pair.
struct Stage {
    first_match: u64,
    /// Indices of versions, in the order of their names.
    pairs: Vec<[usize; 2]>,
    openings: Openings,
}

#[derive(Clone)]
struct Openings {
    list: Arc<[Opening]>,
    are_played_again: bool,
}

impl Openings {
    fn of(moves: &[Vec<u32>], plan: &Plan) -> Result<Openings> {
        let cap = plan.rules.max_move.min(*crate::rules::CAPS.end());
        let list = moves.iter().map(|moves| Opening::new(moves.clone(), cap));
        let games = plan.games.saturating_mul(plan.rounds);
        Ok(Openings {
            list: list.collect::<Result<_, _>>().map_err(Error::Input)?,
            are_played_again: games > 2 * moves.iter().unique().count() as u64,
        })
    }
}

pub struct Schedule {
    pub games_a_match: u64,
    pub seed: Seed,
    rounds: u64,
    versions: Vec<Version>,
    stages: Vec<Stage>,
    /// How many matches were ever planned.
    matches: u64,
    pub gauntlet: Option<String>,
}

impl Schedule {
    pub fn of(plan: &Plan) -> Result<Schedule> {
        let first_openings = Openings::of(&plan.openings, plan)?;
        let mut schedule = Schedule {
            games_a_match: plan.games,
            seed: plan.seed,
            rounds: plan.rounds,
            versions: Vec::new(),
            stages: Vec::new(),
            matches: 0,
            gauntlet: plan.gauntlet.clone(),
        };
        let entered = plan.identities.clone();
        let first = Update { entered, withdrawn: Vec::new(), openings: Vec::new() };
        let (mut field, mut history) = (BTreeMap::new(), HashMap::new());
        let mut planned = HashSet::new();
        for update in [&first].into_iter().chain(&plan.updates) {
            update.withdrawn.iter().for_each(|name| _ = field.remove(name));
            for (name, identity) in &update.entered {
                field
                    .insert(name, schedule.enrol(name, identity, history.entry(name).or_default()));
            }
            check_field(field.len())?;
            let pairs = update.entered.keys().cartesian_product(field.keys().copied());
            let pairs: BTreeSet<_> = pairs
                .filter(|(a, b)| a != b)
                .filter(|&(a, b)| plan.gauntlet.as_ref().is_none_or(|one| one == a || one == b))
                .map(|(a, b)| [a.min(b), a.max(b)])
                .collect();
            let pairs = pairs.into_iter().map(|pair| pair.map(|name| field[name]));
            let openings = match &update.openings[..] {
                [] => first_openings.clone(),
                own => Openings::of(own, plan)?,
            };
            schedule.add_stage(pairs.filter(|&pair| planned.insert(pair)).collect(), openings);
            if planned.len() > MOST_PAIRS {
                refuse!(
                    "a tournament can have at most {} pairs over all its updates. Start a new tournament, with a new --out",
                    grouped(MOST_PAIRS)
                );
            }
        }
        field.values().for_each(|&version| schedule.versions[version].is_in_field = true);
        schedule.check_length(plan).map(|()| schedule)
    }

    /// `earlier` are the versions that this name has had.
    fn enrol(&mut self, name: &str, identity: &Identity, earlier: &mut Vec<usize>) -> usize {
        let is_it = |&version: &usize| self.versions[version].identity == *identity;
        earlier.iter().copied().find(is_it).unwrap_or_else(|| {
            let (name, identity) = (name.to_owned(), identity.clone());
            self.versions.push(Version { name, identity, is_in_field: false });
            earlier.push(self.versions.len() - 1);
            self.versions.len() - 1
        })
    }

    fn add_stage(&mut self, pairs: Vec<[usize; 2]>, openings: Openings) {
        let (first_match, count) = (self.matches, pairs.len() as u64);
        self.matches = first_match.saturating_add(count.saturating_mul(self.rounds));
        self.stages.extend((count > 0).then_some(Stage { first_match, pairs, openings }));
    }

    fn check_length(&self, plan: &Plan) -> Result<()> {
        if !(1..=MOST_GAMES).contains(&self.last_id()) || plan.openings.is_empty() {
            refuse!(
                "a tournament must have from 1 to {} games. Change --games or --rounds",
                grouped(MOST_GAMES)
            );
        }
        if plan.rules.keep_alive && plan.games > MOST_GAMES_KEPT_ALIVE {
            refuse!(
                "with --keep-alive a match can have at most {} games. Lower --games, and raise --rounds",
                grouped(MOST_GAMES_KEPT_ALIVE)
            );
        }
        Ok(())
    }

    fn last_id(&self) -> u64 {
        self.matches.saturating_mul(self.games_a_match)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.versions.iter().filter(|bot| bot.is_in_field).map(|bot| &*bot.name).sorted()
    }

    fn counts(&self, pair: [usize; 2]) -> bool {
        pair.iter().all(|&version| self.versions[version].is_in_field)
    }

    /// The field's matches: each one's number, from 0, and its ids.
    pub fn matches(&self) -> impl Iterator<Item = (u64, Range<u64>)> {
        let of_stage = |stage: &Stage| {
            let places = stage.pairs.iter().positions(|&pair| self.counts(pair)).collect_vec();
            let (first, width) = (stage.first_match, stage.pairs.len() as u64);
            let places = (0..self.rounds).cartesian_product(places);
            places.map(move |(round, place)| first + round * width + place as u64)
        };
        let with_ids = |number| (number, self.match_of(number * self.games_a_match + 1));
        self.stages.iter().flat_map(of_stage).map(with_ids)
    }

    pub fn match_of(&self, id: u64) -> Range<u64> {
        let first = id - (id - 1) % self.games_a_match;
        first..first + self.games_a_match
    }

    pub fn total(&self) -> u64 {
        let pairs = self.stages.iter().flat_map(|stage| &stage.pairs);
        pairs.filter(|&&pair| self.counts(pair)).count() as u64 * self.rounds * self.games_a_match
    }

    pub fn fixture(&self, id: u64) -> Fixture<'_> {
        let (of_match, game) = ((id - 1) / self.games_a_match, (id - 1) % self.games_a_match);
        let stage = self.stages.partition_point(|stage| stage.first_match <= of_match) - 1;
        let Stage { first_match, pairs, openings } = &self.stages[stage];
        let (place, width) = (of_match - first_match, pairs.len() as u64);
        let (round, pair) = (place / width, pairs[(place % width) as usize]);
        // Games are counted across rounds, so that seats even out in matches of odd length too.
        let earlier = round * self.games_a_match + game;
        let (opening, seat) = pairing(earlier + 1, &openings.list);
        let [a, b] = pair.map(|version| &*self.versions[version].name);
        Fixture {
            round,
            names: seat.arrange(a, b),
            counts: self.counts(pair),
            opening,
            sample: earlier / 2,
            may_repeat: openings.are_played_again,
            seed: self.seed.derive("tournament game", id),
        }
    }

    /// The record's place, if it is a game of this tournament.
    pub fn place_of(&self, record: &Record) -> Result<Fixture<'_>, String> {
        let fixture = (1..=self.last_id()).contains(&record.id).then(|| self.fixture(record.id));
        let is_it = |it: &Fixture| it.seed == record.seed && it.names == record.names();
        fixture.filter(is_it).ok_or_else(|| {
            format!(
                "game {} is not one of this tournament's. Move that line to another file",
                record.id
            )
        })
    }
}

fn check_field(bots: usize) -> Result<()> {
    match bots {
        2..=MOST_BOTS => Ok(()),
        _ => Err(input_error!(
            "a tournament needs from 2 to {} bots, and this has {bots}. Pass all the bots that should take part",
            grouped(MOST_BOTS)
        )),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::field::Field;
    use super::*;
    use crate::rules::Rules;

    /// For each of five names, its version, or 0 if it is out.
    fn field(versions: [u8; 5]) -> Field {
        let bot = |(name, version): (char, u8)| {
            let (sha256, entry) = (Some(version.to_string()), Some("bot.py".into()));
            (name.into(), Identity { sha256, entry, ..Identity::default() })
        };
        ('a'..).zip(versions).filter(|(_, version)| *version > 0).map(bot).collect()
    }

    proptest! {
        #[test]
        fn an_id_keeps_its_meaning_and_each_pair_of_versions_is_planned_once(
            fields in prop::collection::vec([1..3u8, 1..3, 0..3, 0..3, 0..3], 1..8),
            has_gauntlet: bool,
        ) {
            let mut plan = Plan {
                bots: BTreeMap::new(),
                identities: field(fields[0]),
                games: 3,
                rounds: 2,
                gauntlet: has_gauntlet.then(|| "b".into()),
                openings: vec![Vec::new()],
                rules: Rules::default(),
                seed: 7.try_into().unwrap(),
                updates: Vec::new(),
            };
            let (mut meanings, mut last) = (HashMap::new(), 0);
            for field in fields.into_iter().map(field) {
                plan.updates.extend(Update::between(&plan.field(), &field));
                let schedule = Schedule::of(&plan).unwrap();
                let ids = schedule.matches().flat_map(|(_, ids)| ids).collect_vec();
                let pairs = if has_gauntlet { field.len() - 1 } else { (0..field.len()).sum() };
                prop_assert_eq!([ids.len(), schedule.total() as usize], [6 * pairs; 2]);
                for id in ids {
                    let fixture = schedule.fixture(id);
                    let bots = fixture.names.map(|name| format!("{name}{:?}", field[name].sha256));
                    let meaning = (bots, fixture.round, (id - 1) % 3);
                    prop_assert!(fixture.counts && (id > last || meanings.contains_key(&id)));
                    prop_assert_eq!(&*meanings.entry(id).or_insert(meaning.clone()), &meaning);
                }
                prop_assert!(meanings.values().all_unique());
                last = schedule.last_id();
            }
        }
    }
}
