//! The stored games of one tournament, in one folder or many, each counted once.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use fixedbitset::FixedBitSet;
use serde::Serialize;

use super::plan::StoredPlan;
use super::public::{People, PublicNames};
use super::schedule::{Fixture, MOST_BOTS, Schedule};
use super::standings::{Ranking, Standing, Tally};
use super::versions::{RuleValues, Versions};
use crate::cancel::Cancel;
use crate::error::{Blame, Result};
use crate::matches::deciding_seat;
use crate::record::{Identity, Record, Seat};
use crate::referee::verify;
use crate::seed::Seed;
use crate::shard::Shard;
use crate::stats::{Pairing, Rating};
use crate::store::migrate::Migration;
use crate::store::{Damage, games_files, read_games_up_to};
use crate::text::grouped;

pub struct Archive {
    /// Each file has its length at the start, so that all passes over a running tournament agree.
    files: Vec<(PathBuf, u64)>,
    migration: Migration,
    cancel: Cancel,
    /// It is `None` for games that `match` stored. Each pair's games then make one match.
    tournament: Option<(Schedule, Seed, Vec<Shard>)>,
    /// The folders of a tournament, each with its plan.
    plans: Vec<(PathBuf, StoredPlan)>,
    ladder: Option<Ladder>,
}

/// A contest decides for itself which games count, and how its entrants are rated.
pub struct Ladder {
    /// Each entrant's name and rating, best first.
    pub ratings: Vec<(String, Rating)>,
    /// Gives the game as it is to be shown, or nothing if it does not count.
    pub view: Box<dyn Fn(Record) -> Option<Record>>,
}

pub struct Place {
    /// Rounds count from 0 here.
    pub round: u64,
    /// A game stops counting when one of its bots is replaced or withdrawn.
    pub counts: bool,
    pairing: Pairing,
}

#[derive(Serialize)]
pub struct Results {
    pub games: u64,
    /// How many games the whole field must play.
    pub planned: Option<u64>,
    /// How many more games are stored, of bots that have been replaced or withdrawn.
    pub retired: u64,
    pub complete: bool,
    pub missing_shards: Vec<Shard>,
    pub seed: Option<Seed>,
    /// How many of the games `verify` rejects. They are counted all the same.
    pub unverified: u64,
    /// Each rule that was not the same in all games, with its values.
    pub differing_rules: BTreeMap<String, Vec<String>>,
    /// The seat that won nearly every game, whichever bot had it.
    pub deciding_seat: Option<Seat>,
    pub wins_by_seat: [u64; 2],
    /// How many of the games only repeat another, and so do not count in the ratings.
    pub repeats: u64,
    pub ranked_by: Ranking,
    pub standings: Vec<Standing>,
    /// Whether all the games began from one position.
    #[serde(skip)]
    pub has_one_opening: bool,
    #[serde(skip)]
    pub matches: usize,
    #[serde(skip)]
    versions: Versions,
}

impl Archive {
    /// Refuses folders of different tournaments.
    pub fn open(paths: &[PathBuf], cancel: &Cancel) -> Result<Archive> {
        let length = |file: &PathBuf| {
            file.metadata().ok().filter(|about| about.is_file()).map_or(u64::MAX, |it| it.len())
        };
        let files = Vec::from_iter(games_files(paths)?.iter().map(|it| (it.clone(), length(it))));
        let migration = Migration::of(files.iter().map(|(file, _)| file.clone()));
        let read_plan = |(file, _): &(PathBuf, u64)| {
            StoredPlan::read_with(&file.with_file_name(""), &migration)
        };
        let plans = files.iter().map(read_plan).collect::<Result<Vec<_>>>()?;
        for (path, stored) in paths.iter().zip(&plans) {
            let difference = match (&plans[0], stored) {
                (Some(first), Some(other)) => first.plan.difference_to(&other.plan),
                (None, None) => None,
                _ => Some("only one of them contains a tournament".into()),
            };
            if let Some(difference) = difference {
                let (first, other) = (paths[0].display(), path.display());
                refuse!(
                    "{other} is not from the same tournament as {first}: {difference}. Run `report` on each folder separately"
                );
            }
        }
        let shards = plans.iter().flatten().map(|stored| stored.shard).collect();
        let tournament = plans[0]
            .as_ref()
            .map(|stored| Ok((Schedule::of(&stored.plan)?, stored.plan.seed, shards)))
            .transpose()?;
        let folders = files.iter().map(|(file, _)| file.with_file_name(""));
        let plans = folders.zip(plans.into_iter().flatten()).collect();
        Ok(Archive { files, migration, cancel: cancel.clone(), tournament, plans, ladder: None })
    }

    pub fn of_ladder(self, ladder: Ladder) -> Archive {
        Archive { ladder: Some(ladder), ..self }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.files.iter().map(|(file, _)| file.clone()).collect()
    }

    pub fn people(&self, results: &Results) -> People {
        let names = results.standings.iter().map(|standing| results.stored_name(standing));
        if self.is_tournament() {
            People::of_tournament(&self.plans)
        } else {
            People::of_names(names)
        }
    }

    /// Whether no two games share an id.
    pub fn is_tournament(&self) -> bool {
        self.tournament.is_some()
    }

    /// Whether each pair is to play more than one match.
    pub fn has_rounds(&self) -> bool {
        self.plans.first().is_some_and(|(_, stored)| stored.plan.rounds > 1)
    }

    pub fn for_each(&self, mut visit: impl FnMut(Record, Place) -> Result<()>) -> Result<()> {
        let (mut done, mut seen) = (FixedBitSet::new(), HashSet::new());
        for (path, length) in &self.files {
            read_games_up_to(path, *length, &self.migration, |entry| {
                self.cancel.check()?;
                // A run may be writing that line just now.
                if matches!(entry.game, Err(Damage::Torn)) {
                    return Ok(());
                }
                let line = entry.line;
                let record = entry.into_record(path)?;
                if let Some(Ladder { view, .. }) = &self.ladder {
                    let pairing = Pairing { sample: None, may_repeat: false };
                    let place = Place { round: 0, counts: true, pairing };
                    return view(record).map_or(Ok(()), |record| visit(record, place));
                }
                let (place, is_new) = match &self.tournament {
                    Some((schedule, ..)) => {
                        let fixture = schedule
                            .place_of(&record)
                            .or_input(|| format!("{} line {line}", path.display()))?;
                        done.grow(record.id as usize + 1);
                        let Fixture { round, counts, sample, may_repeat, .. } = fixture;
                        let pairing = Pairing { sample: Some(sample), may_repeat };
                        let place = Place { round, counts, pairing };
                        (place, !done.put(record.id as usize))
                    }
                    None => {
                        let pairing = Pairing { sample: None, may_repeat: true };
                        let is_new = seen.insert(record.fingerprint() ^ record.id);
                        (Place { round: 0, counts: true, pairing }, is_new)
                    }
                };
                if is_new { visit(record, place) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    pub fn results(&self, on_game: impl Fn(u64)) -> Result<Results> {
        let schedule = self.tournament.as_ref().map(|(schedule, ..)| schedule);
        let (mut tally, mut versions) = (Tally::default(), Versions::default());
        let (mut rules, mut unverified, blank) = (RuleValues::default(), 0, Identity::default());
        let rated = || self.ladder.iter().flat_map(|ladder| &ladder.ratings);
        let planned = schedule.iter().flat_map(|schedule| schedule.names());
        for name in planned.chain(rated().map(|(name, _)| &**name)) {
            versions.enrol(name, &blank);
        }
        let mut settings = BTreeMap::new();
        let (mut retired, mut first_opening, mut has_one_opening) = (0, None, true);
        self.for_each(|record, Place { round, counts, pairing }| {
            on_game(tally.games + retired + 1);
            if !counts {
                retired += 1;
                return Ok(());
            }
            // A tournament's plan has fixed its bots' versions.
            let identity = |seat| {
                record.bot(seat).filter(|_| schedule.is_none()).map_or(&blank, |bot| &bot.identity)
            };
            let rows = Seat::BOTH.map(|seat| versions.enrol(record.names()[seat], identity(seat)));
            tally.add(&record, rows, round, pairing);
            has_one_opening &=
                *first_opening.get_or_insert_with(|| record.opening.clone()) == record.opening;
            rules.add(&record.rules);
            for (row, bot) in rows.into_iter().zip(&record.bots) {
                settings.entry(row).or_insert_with(|| bot.identity.settings.clone());
            }
            unverified += u64::from(verify(&record).is_err());
            match versions.count() > MOST_BOTS {
                true => Err(input_error!(
                    "these games have more than the limit of {} bots. Report on fewer",
                    grouped(MOST_BOTS)
                )),
                false => Ok(()),
            }
        })?;
        if versions.count() == 0 {
            refuse!("there are no games to report on there. Store some with --out DIR");
        }
        let planned = schedule.map(Schedule::total);
        let complete = planned.is_none_or(|planned| planned == tally.games);
        let shards = self.tournament.as_ref().map_or(&[][..], |(.., shards)| shards);
        let count = shards.iter().map(|shard| shard.count).max().filter(|_| !complete).unwrap_or(0);
        let bots = versions.count();
        let ranked_by = match schedule.map(|schedule| schedule.gauntlet.as_ref()) {
            Some(Some(own)) => {
                versions.find(own, &blank).map_or(Ranking::Points, Ranking::Gauntlet)
            }
            _ if self.ladder.is_some() => Ranking::Ladder,
            // Games that `match` stored have one match for each pair that has met.
            None if tally.match_count() < bots * (bots - 1) / 2 => Ranking::Elo,
            _ => Ranking::Points,
        };
        let mut results = Results {
            deciding_seat: deciding_seat(tally.wins_by_seat, tally.games),
            wins_by_seat: tally.wins_by_seat,
            repeats: tally.evidence.repeats(),
            ranked_by,
            has_one_opening,
            games: tally.games,
            planned,
            retired,
            complete,
            missing_shards: (1..=count)
                .map(|index| Shard { index, count })
                .filter(|shard| !shards.contains(shard))
                .collect(),
            seed: self.tournament.as_ref().map(|(_, seed, _)| *seed),
            unverified,
            matches: tally.match_count(),
            differing_rules: rules.differing(),
            standings: tally.standings(
                &versions.labels(),
                schedule.map_or(1, |schedule| schedule.games_a_match),
                ranked_by,
                self.ladder.as_ref().map(|_| rated().map(|(_, rating)| *rating).collect()),
            ),
            versions,
        };
        for standing in &mut results.standings {
            standing.settings = settings.remove(&standing.row).unwrap_or_default();
        }
        Ok(results)
    }
}

impl Results {
    /// Gives its name in the games, without the version that `standing.bot` may end in.
    pub fn stored_name(&self, standing: &Standing) -> &str {
        self.versions.name(standing.row)
    }

    pub fn add_public_names(&mut self, names: &PublicNames) {
        for standing in &mut self.standings {
            let stored = self.versions.name(standing.row);
            let shown = format!("{}{}", names.shown(stored), &standing.bot[stored.len()..]);
            standing.published_as = Some(shown).filter(|shown| *shown != standing.bot);
            standing.student_ids =
                names.of(stored).iter().flat_map(|it| it.ids()).cloned().collect();
        }
    }

    /// The places in the standings of a game's bots, from 0, in seat order.
    pub fn rows_of(&self, record: &Record) -> Option<[usize; 2]> {
        let place = |seat: Seat| {
            let row = self.versions.find(record.names()[seat], &record.bot(seat)?.identity)?;
            self.standings.iter().position(|standing| standing.row == row)
        };
        Some([place(Seat::First)?, place(Seat::Second)?])
    }
}
