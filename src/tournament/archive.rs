//! The stored games of one tournament, in one folder or many, each counted once.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;

use super::plan::{Shard, StoredPlan};
use super::schedule::{Done, MOST_BOTS, Schedule};
use super::standings::{Standing, Tally};
use crate::error::{Blame, Error, Result};
use crate::referee::Record;
use crate::sandbox::signals;
use crate::seed::Seed;
use crate::store::files::first_difference;
use crate::store::{Damage, games_files, read_games};
use crate::text::{grouped, joined};

pub struct Archive {
    files: Vec<PathBuf>,
    /// `None` for games that `match` stored, of which each pair's make one match.
    tournament: Option<(Schedule, Seed, Vec<Shard>)>,
}

#[derive(Serialize)]
pub struct Results {
    pub games: u64,
    /// How many the whole tournament has.
    pub planned: Option<u64>,
    pub complete: bool,
    pub missing_shards: Vec<Shard>,
    pub seed: Option<Seed>,
    pub standings: Vec<Standing>,
}

impl Archive {
    /// Refuses folders of different tournaments.
    pub fn open(paths: &[PathBuf]) -> Result<Archive> {
        let files = games_files(paths)?;
        let plans = files
            .iter()
            .map(|file| StoredPlan::read(&file.with_file_name("")))
            .collect::<Result<Vec<_>>>()?;
        for (path, stored) in paths.iter().zip(&plans) {
            let difference = match (&plans[0], stored) {
                (Some(first), Some(other)) => first_difference(&first.plan, &other.plan),
                (None, None) => None,
                _ => Some("only one of them holds a tournament".into()),
            };
            if let Some(difference) = difference {
                let (first, other) = (paths[0].display(), path.display());
                return Err(Error::Input(format!(
                    "{other} is not from the same tournament as {first}: {difference}. Report on each by itself"
                )));
            }
        }
        let shards = plans.iter().flatten().map(|stored| stored.shard).collect();
        let tournament = plans[0]
            .as_ref()
            .map(|stored| Ok((Schedule::of(&stored.plan)?, stored.plan.seed, shards)))
            .transpose()?;
        Ok(Archive { files, tournament })
    }

    /// Visits each game with its round.
    pub fn for_each(&self, mut visit: impl FnMut(Record, u64) -> Result<()>) -> Result<()> {
        let (mut done, mut seen) = (Done::default(), HashSet::new());
        for path in &self.files {
            read_games(path, |entry| {
                signals::check()?;
                // A run may be writing that line just now.
                if matches!(entry.game, Err(Damage::Torn)) {
                    return Ok(());
                }
                let line = entry.line;
                let record = entry.into_record(path)?;
                let (round, is_new) = match &self.tournament {
                    Some((schedule, ..)) => {
                        let fixture = schedule
                            .place_of(&record)
                            .or_input(|| format!("{} line {line}", path.display()))?;
                        (fixture.round, done.insert(record.id))
                    }
                    None => (
                        0,
                        seen.insert(
                            record.seed.derive(&record.names().join("\n"), record.id).value(),
                        ),
                    ),
                };
                if is_new { visit(record, round) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    pub fn results(&self, on_game: impl Fn()) -> Result<Results> {
        let schedule = self.tournament.as_ref().map(|(schedule, ..)| schedule);
        let mut tally = Tally::default();
        schedule.iter().flat_map(|schedule| &schedule.names).for_each(|name| _ = tally.enrol(name));
        self.for_each(|record, round| {
            on_game();
            tally.add(&record, round);
            match tally.bots() > MOST_BOTS {
                true => Err(Error::Input(format!(
                    "these games have more than the limit of {} bots. Report on fewer",
                    grouped(MOST_BOTS)
                ))),
                false => Ok(()),
            }
        })?;
        if tally.bots() == 0 {
            return Err(Error::Input(
                "there are no games to report on there. Store some with --out DIR".into(),
            ));
        }
        let planned = schedule.map(|schedule| schedule.total);
        let complete = planned.is_none_or(|planned| planned == tally.games);
        let shards = self.tournament.as_ref().map_or(&[][..], |(.., shards)| shards);
        let count = shards.iter().map(|shard| shard.count).max().filter(|_| !complete).unwrap_or(0);
        Ok(Results {
            games: tally.games,
            planned,
            complete,
            missing_shards: (1..=count)
                .map(|index| Shard { index, count })
                .filter(|shard| !shards.contains(shard))
                .collect(),
            seed: self.tournament.as_ref().map(|(_, seed, _)| *seed),
            standings: tally.standings(schedule.map_or(1, |schedule| schedule.games_a_match)),
        })
    }
}

impl Results {
    /// What is missing and what to do, unless nothing is.
    pub fn shortfall(&self) -> Option<String> {
        const MOST_NAMED: usize = 30;
        let planned = self.planned.filter(|_| !self.complete)?;
        let cure = match self.missing_shards.len() {
            0 => "Run the tournament's command again to play the rest".to_owned(),
            count => {
                let named = joined(
                    self.missing_shards.iter().take(MOST_NAMED).map(|&shard| String::from(shard)),
                    ", ",
                );
                let more = if count > MOST_NAMED {
                    format!(" and {} more", count - MOST_NAMED)
                } else {
                    String::new()
                };
                format!("Missing shards: {named}{more}. Give `report` the folders of all of them")
            }
        };
        Some(format!(
            "The tournament is incomplete: {} of {} games are here, and unfinished matches earn no points. {cure}.",
            grouped(self.games),
            grouped(planned)
        ))
    }
}
