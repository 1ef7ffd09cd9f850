//! One of `check`'s games again, and whether an edit has really fixed it.

use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::check::described;
use super::draft::Draft;
use super::game::ending;
use super::jobs::Job;
use crate::check::{Check, CheckReport, Scenario, Status};
use crate::error::{Error, Result};
use crate::player::Entrant;
use crate::seed::Seed;

/// Each version plays the game up to this many more times. A fault that comes by chance then
/// looks fixed in at most one repeat of 8,000, whatever that chance is.
const MOST_TRIES: usize = 6;
/// No more tries of a version are begun after this long.
const TIME_FOR_TRIES: Duration = Duration::from_secs(10);

pub struct Repeat {
    pub draft: Draft,
    pub scenario: &'static Scenario,
    /// The seed of the whole check.
    pub seed: Seed,
    /// The version that did not pass, and the seconds of its clock that it took over that.
    pub before: Option<(Draft, f64)>,
}

/// What it shows that an edited bot has passed.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Evidence {
    /// The old version failed every time, and the new one never.
    Fixed,
    /// Only comments and spacing have changed.
    SameCode,
    /// The old version also passes sometimes, so this pass may be chance.
    Chance,
    /// The new version passed at first, and then did not.
    FailsSometimes,
}

impl Job<'_> {
    pub fn repeat(&self, repeat: &Repeat) -> Result<()> {
        let (host, cancel) = (self.host, self.cancel);
        let bot = repeat.draft.enter(host.scratch)?;
        let (rival, mut told) = (Entrant::awkward(repeat.scenario.rival()), None);
        let mut check = repeat.scenario.check(&self.rules_of_check(), repeat.seed, |trial| {
            told = Some(trial.rules.warm_up);
            trial.play_by([&bot, &rival], host, cancel, |game, seated| {
                self.tell(game, trial.seat, seated)
            })
        })?;
        let evidence = match repeat.before.as_ref().filter(|_| check.status() == Status::Pass) {
            None => None,
            Some((before, _)) if before.has_same_code_as(&repeat.draft) => Some(Evidence::SameCode),
            Some((before, took)) => {
                self.page.send(json!({"event": "confirming"}))?;
                let is_quick = *took < TIME_FOR_TRIES.as_secs_f64();
                if let Some(failed) = self.try_for(repeat, &bot, false)? {
                    (check, told) = (failed, None);
                    Some(Evidence::FailsSometimes)
                } else if is_quick
                    && self.try_for(repeat, &before.enter(host.scratch)?, true)?.is_some()
                {
                    Some(Evidence::Chance)
                } else {
                    Some(Evidence::Fixed)
                }
            }
        };
        let record = &check.game.record;
        // After a crash the check tries again with a warm-up, and may then go by its first game.
        if told != Some(record.rules.warm_up) {
            self.retell(record, check.game.seat)?;
        }
        let mut end = ending(record);
        end["check"] = described(&check, &CheckReport::of(&check, self.flags));
        end["check"]["evidence"] = json!(evidence);
        self.page.send(end)
    }

    /// Plays the game a few more times, until the bot passes it, or with `pass` false until it does not.
    fn try_for(&self, repeat: &Repeat, bot: &Entrant, pass: bool) -> Result<Option<Check>> {
        let (rival, started) = (Entrant::awkward(repeat.scenario.rival()), self.page.now());
        for _ in (0..MOST_TRIES).take_while(|_| self.page.now() - started < TIME_FOR_TRIES) {
            let check = repeat.scenario.check(&self.rules_of_check(), repeat.seed, |trial| {
                trial.play(bot, &rival, self.host, self.cancel)
            });
            if check.as_ref().is_ok_and(|check| (check.status() == Status::Pass) == pass) {
                return check.map(Some);
            }
            if let Err(Error::Interrupted) = check {
                self.page.send(json!({"event": "error", "text": "Stopped."}))?;
            }
            check?;
        }
        Ok(None)
    }
}
