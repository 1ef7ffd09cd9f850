//! The games that a student has played already. A regrade takes each test's result from them if it can.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::check::{Check, SCENARIOS, Trial, TrialGame};
use crate::player::Entrant;
use crate::record::{Identity, Record, Seat, Stage};
use crate::rules::Rules;
use crate::seed::Seed;

/// The games of one file, by their seeds.
type Games = HashMap<u64, Record>;

pub struct Played<'a> {
    identity: &'a Identity,
    /// How the student's bot is named on a command line.
    argument: &'a str,
    /// Each file is read when it is first needed.
    files: Vec<(&'a PathBuf, OnceLock<Games>)>,
    /// Whether the bot is there to play again, if its stored games may be the machine's fault.
    can_retry: bool,
}

/// Gives no game at all if the file is missing or damaged.
#[cfg(unix)]
pub fn read(path: &Path) -> Vec<Record> {
    use crate::store::read_games;
    let mut games = Vec::new();
    let read = read_games(path, |entry| entry.into_record(path).map(|game| games.push(game)));
    read.map(|()| games).unwrap_or_default()
}

/// A browser has no files.
#[cfg(not(unix))]
pub fn read(_: &Path) -> Vec<Record> {
    Vec::new()
}

/// Whether the bot never loaded or lacked a module, so that installing something may have fixed it.
pub fn may_go_better(games: &[Record], identity: &Identity) -> bool {
    let causes = games.iter().map(|game| {
        let is_its = |&seat: &Seat| game.bot(seat).is_some_and(|bot| bot.identity == *identity);
        Seat::BOTH.into_iter().filter(is_its).find_map(|seat| game.cause(seat))
    });
    causes.clone().all(|cause| cause.is_some_and(|cause| cause.stage == Stage::Loading))
        || causes.flatten().any(|cause| cause.is_missing_module())
}

impl<'a> Played<'a> {
    /// The first of the files has the games behind the present marks.
    pub fn new(
        identity: &'a Identity,
        argument: &'a str,
        files: &'a [PathBuf],
        can_retry: bool,
    ) -> Played<'a> {
        let files = files.iter().map(|path| (path, OnceLock::new())).collect();
        Played { identity, argument, files, can_retry }
    }

    /// Gives the same bot's games in other files.
    pub fn in_files(&self, files: &'a [PathBuf]) -> Played<'a> {
        Played::new(self.identity, self.argument, files, self.can_retry)
    }

    fn each_file(&self) -> impl Iterator<Item = &Games> {
        self.files.iter().enumerate().map(|(index, (path, games))| {
            games.get_or_init(|| {
                let games = read(path);
                if (self.can_retry || index > 0) && may_go_better(&games, self.identity) {
                    return Games::new();
                }
                games.into_iter().map(|game| (game.seed.value(), game)).collect()
            })
        })
    }

    fn find_in(&self, games: &Games, trial: &Trial, rival: &Entrant) -> Option<TrialGame> {
        let record = games.get(&trial.seed.value())?;
        let identities = trial.seat.arrange(self.identity.clone(), rival.identity());
        let is_same = record.opening == trial.opening.moves()
            && record.rules.across_machines() == trial.rules.across_machines()
            && record.bots.iter().map(|bot| &bot.identity).eq(&identities);
        let arguments = trial.seat.arrange(self.argument.to_owned(), rival.argument.clone());
        is_same.then(|| TrialGame { record: record.clone(), seat: trial.seat, arguments })
    }

    pub fn game(&self, trial: &Trial, rival: &Entrant) -> Option<TrialGame> {
        self.each_file().find_map(|games| self.find_in(games, trial, rival))
    }

    /// Gives the checks of the robustness section, which are played all together or not at all.
    pub fn checks(&self, rules: &Rules, seed: Seed) -> Option<Vec<Check>> {
        let in_file = |games: &Games| {
            let mut checks = Vec::new();
            for scenario in &SCENARIOS {
                let rival = Entrant::awkward(scenario.rival());
                let found =
                    scenario.recall(rules, seed, |trial| self.find_in(games, trial, &rival));
                let Some(mut check) = found else { break };
                check.note_same_cause(&checks);
                checks.push(check);
            }
            let was_given_up = !checks.is_empty() && checks.iter().all(|it| it.game.is_hopeless());
            (checks.len() == SCENARIOS.len() || was_given_up).then_some(checks)
        };
        self.each_file().find_map(in_file)
    }

    /// Whether these are exactly the games behind the present marks.
    pub fn are_current(&self, games: &[Record]) -> bool {
        self.each_file().next().is_some_and(|current| {
            current.len() == games.len()
                && games.iter().all(|game| current.get(&game.seed.value()) == Some(game))
        })
    }
}
