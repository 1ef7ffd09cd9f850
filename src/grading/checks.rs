//! Plays the scenarios, and finds what each shows about the bot.

use serde::Serialize;

pub use super::scenarios::Scenario;
use super::scenarios::scenarios;
use super::trial::{HOPELESS_AFTER, Trial, TrialGame};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::player::{Entrant, Host};
use crate::record::{Reason, Stage};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::workers;

/// Using more of the clock than this warns.
const SAFE_SHARE_OF_CLOCK: f64 = 0.5;

pub struct Settings<'a> {
    /// Whether the scenario with one is played.
    pub long_history: bool,
    pub rules: &'a Rules,
    pub seed: Seed,
    pub jobs: usize,
    pub stop: Stop,
}

#[derive(Clone, Copy)]
pub enum Stop {
    /// Or at the first check with this status or a worse one.
    AtLoadError(Option<Status>),
    /// If the bot makes no move in the first few.
    WhenHopeless,
}

/// They come in the order of the scenarios, however many are played at once.
pub enum Event<'a> {
    Next { name: &'static str, done: usize, of: usize },
    Checked(&'a Check),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
    Forfeit,
    /// And not once it has been shown the empty position.
    CrashInMidGame,
    NamedOne,
    Slow,
    /// A one-file bot imports these. The check's game only shows that it had them.
    NeedsNeighbours(Vec<String>),
}

#[derive(Debug)]
pub struct Check {
    pub name: &'static str,
    pub problem: Option<Problem>,
    /// The first check with the same cause, unless that is this one.
    pub same_as: Option<&'static str>,
    pub game: TrialGame,
}

pub fn run(
    settings: &Settings,
    bot: &Entrant,
    host: &Host,
    cancel: &Cancel,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<Vec<Check>> {
    let scenarios = scenarios(settings.long_history);
    let next = |done: usize| {
        Some(Event::Next { name: scenarios.get(done)?.name, done, of: scenarios.len() })
    };
    let (mut checks, mut done) = (Vec::<Check>::new(), 0);
    next(0).map(&mut listen).transpose()?;
    while let size @ 1.. = settings.stop.next_batch(&checks).min(scenarios.len() - done) {
        let play = |scenario: &Scenario| {
            play(scenario, settings.rules, settings.seed, bot, |trial| trial.play(host, cancel))
        };
        workers::while_in_order(
            settings.jobs,
            cancel,
            scenarios[done..done + size].iter(),
            play,
            |check| {
                let neighbours = Check::of_neighbours(bot, &check.game).filter(|_| done == 0);
                for mut check in [check].into_iter().chain(neighbours) {
                    check.same_as =
                        checks.iter().find(|first| first.is_like(&check)).map(|first| first.name);
                    listen(Event::Checked(&check))?;
                    checks.push(check);
                }
                done += 1;
                next(done).map(&mut listen).transpose().map(|_| true)
            },
        )?;
    }
    Ok(checks)
}

impl Stop {
    /// How many scenarios may be played before the rule is asked again.
    fn next_batch(self, checks: &[Check]) -> usize {
        let never_loads =
            |check: &Check| check.game.forfeit().is_some_and(|cause| cause.stage == Stage::Loading);
        match (self, checks) {
            (Stop::WhenHopeless, []) => HOPELESS_AFTER,
            (Stop::WhenHopeless, _) if checks.iter().all(|check| check.game.is_hopeless()) => 0,
            (Stop::AtLoadError(_), []) => 1,
            (Stop::AtLoadError(_), [first, ..]) if never_loads(first) => 0,
            // One at a time, so that "first" means the same on every machine.
            (Stop::AtLoadError(Some(failing)), _) => {
                usize::from(checks.iter().all(|check| check.status() < failing))
            }
            _ => usize::MAX,
        }
    }
}

pub fn scenario_named(name: &str) -> Option<&'static Scenario> {
    scenarios(true).iter().find(|scenario| scenario.name == name)
}

/// One check, as a run with this `seed` makes it. `play_game` is called once, or twice after a crash.
pub fn play(
    scenario: &Scenario,
    rules: &Rules,
    seed: Seed,
    bot: &Entrant,
    mut play_game: impl FnMut(&Trial) -> Result<TrialGame>,
) -> Result<Check> {
    let rival = Entrant::awkward(scenario.rival.parse().map_err(Error::Judge)?);
    // Under a small cap the game starts from what fits of the opening.
    let mut moves = scenario.opening();
    moves.retain(|&number| number <= rules.max_move);
    let opening = Opening::new(moves, rules.max_move).map_err(Error::Judge)?;
    let seed = seed.derive(scenario.name, 0);
    let trial = Trial { bot, rival: &rival, seat: scenario.seat, opening: &opening, rules, seed };
    let check = Check::of(scenario.name, play_game(&trial)?);
    if check.game.record.reason != Reason::Crash || opening.moves().is_empty() || rules.warm_up {
        return Ok(check);
    }
    // Real bots set up their state on their first call, which a tournament makes at the start.
    let warmed = Trial { rules: &Rules { warm_up: true, ..rules.clone() }, ..trial };
    let again = Check::of(scenario.name, play_game(&warmed)?);
    Ok(match again.status() {
        Status::Fail => again,
        _ => Check { problem: Some(Problem::CrashInMidGame), ..check },
    })
}

impl Check {
    fn of(name: &'static str, game: TrialGame) -> Check {
        let problem = if game.forfeit().is_some() {
            Some(Problem::Forfeit)
        } else if game.record.reason == Reason::NamedOne && !game.is_won() {
            Some(Problem::NamedOne)
        } else {
            (game.time() > SAFE_SHARE_OF_CLOCK * game.record.rules.clock).then_some(Problem::Slow)
        };
        Check { name, problem, same_as: None, game }
    }

    fn of_neighbours(bot: &Entrant, game: &TrialGame) -> Option<Check> {
        let needed = bot.imported_neighbours().iter().map(|(path, _)| path.display().to_string());
        let needed: Vec<String> =
            needed.filter(|name| name != "numericalSemigroupLite.py").collect();
        (!needed.is_empty()).then(|| Check {
            name: "stands alone",
            problem: Some(Problem::NeedsNeighbours(needed)),
            same_as: None,
            game: game.clone(),
        })
    }

    pub fn status(&self) -> Status {
        match self.problem {
            None => Status::Pass,
            Some(Problem::Forfeit) => Status::Fail,
            Some(_) => Status::Warn,
        }
    }

    fn is_like(&self, other: &Check) -> bool {
        let forfeits = self.game.forfeit().zip(other.game.forfeit());
        self.problem.is_some()
            && self.problem == other.problem
            && forfeits.is_none_or(|(a, b)| a.is_like(b))
    }
}
