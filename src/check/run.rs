//! Plays the scenarios with a bot.

use super::{Check, HOPELESS_AFTER, Problem, SCENARIOS, Scenario, Status, Trial, TrialGame};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::{Entrant, Host};
use crate::record::{Record, Stage};
use crate::referee::{Contestant, Game};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::workers::{self, Slots};

pub struct Settings<'a> {
    pub rules: &'a Rules,
    pub seed: Seed,
    pub jobs: usize,
    /// Each game takes one of these, which the checks of other bots may share.
    pub slots: &'a Slots,
    pub stop: Stop,
}

#[derive(Clone, Copy)]
pub enum Stop {
    /// Stop if the bot cannot load, or at the first check with this status or a worse one.
    AtLoadError(Option<Status>),
    /// Stop if the bot makes no move in the first few scenarios.
    WhenHopeless,
}

/// Events come in the order of the scenarios, however many are played at once.
pub enum Event<'a> {
    Next { name: &'static str, done: usize, of: usize },
    Checked(&'a Check),
}

pub fn run_scenarios(
    settings: &Settings,
    bot: &Entrant,
    host: &Host,
    cancel: &Cancel,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<Vec<Check>> {
    let of = SCENARIOS.len();
    let next = |done: usize| Some(Event::Next { name: SCENARIOS.get(done)?.name, done, of });
    let play = |scenario: &Scenario| {
        let rival = Entrant::awkward(scenario.rival());
        let play = |trial: &Trial| trial.play(bot, &rival, host, cancel);
        settings.slots.with_one(|| {
            cancel.check().and_then(|()| scenario.check(settings.rules, settings.seed, play))
        })
    };
    let (mut checks, mut done) = (Vec::<Check>::new(), 0);
    next(0).map(&mut listen).transpose()?;
    while let size @ 1.. = settings.stop.next_batch(&checks).min(of - done) {
        let batch = SCENARIOS[done..done + size].iter();
        workers::while_in_order(settings.jobs, cancel, batch, play, |check| {
            let neighbours = check_neighbours(bot, &check.game).filter(|_| done == 0);
            for mut check in [check].into_iter().chain(neighbours) {
                check.note_same_cause(&checks);
                listen(Event::Checked(&check))?;
                checks.push(check);
            }
            done += 1;
            next(done).map(&mut listen).transpose().map(|_| true)
        })?;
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
            // They go one at a time, so that the first failure is the same on every machine.
            (Stop::AtLoadError(Some(failing)), _) => {
                usize::from(checks.iter().all(|check| check.status() < failing))
            }
            _ => usize::MAX,
        }
    }
}

fn check_neighbours(bot: &Entrant, game: &TrialGame) -> Option<Check> {
    let needed = bot.imported_neighbours().iter().map(|(path, _)| path.display().to_string());
    let needed: Vec<String> = needed.filter(|name| name != "numericalSemigroupLite.py").collect();
    if needed.is_empty() {
        return None;
    }
    let problem = Problem::NeedsNeighbours(needed);
    Some(Check { name: "stands alone", problem: Some(problem), same_as: None, game: game.clone() })
}

impl Trial<'_> {
    pub fn play(
        &self,
        bot: &Entrant,
        rival: &Entrant,
        host: &Host,
        cancel: &Cancel,
    ) -> Result<TrialGame> {
        self.play_by([bot, rival], host, cancel, |game, seated| game.play(seated, &mut |_| Ok(())))
    }

    /// As `play`, for a caller that follows the game move by move.
    pub fn play_by(
        &self,
        [bot, rival]: [&Entrant; 2],
        host: &Host,
        cancel: &Cancel,
        play: impl FnOnce(Game, [&mut Contestant; 2]) -> Result<Record>,
    ) -> Result<TrialGame> {
        let arguments = self.seat.arrange(bot, rival).map(|bot| bot.argument.clone());
        // A student's file may have any name, and a record tells its seats apart by name.
        let name = &format!("{}{}", rival.name, if rival.name == bot.name { "-2" } else { "" });
        let mut own = bot.contestant(host, cancel);
        let player = rival.opponent(host, cancel);
        let mut rival = Contestant { name, identity: rival.identity(), player };
        let game = Game { rules: self.rules.clone(), ..host.game(1, self.seed, self.opening) };
        let record = play(game, self.seat.arrange(&mut own, &mut rival))?;
        Ok(TrialGame { record, seat: self.seat, arguments })
    }
}
