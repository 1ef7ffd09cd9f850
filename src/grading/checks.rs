//! Plays one scenario, and says what it shows about the bot.

use std::collections::HashMap;

use serde::Serialize;

use super::Trial;
use super::scenarios::Scenario;
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::player::{Entrant, Host, Reason};
use crate::referee::Record;
use crate::rules::Rules;
use crate::seed::Seed;
use crate::text::{counted, listed};

/// Using more of the clock than this warns.
const SAFE_SHARE_OF_CLOCK: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Status,
    pub detail: String,
    /// The moves before the trouble.
    pub position: Option<Vec<u32>>,
    pub traceback: Option<String>,
    pub reproduce: Option<String>,
    /// An earlier check that reports this one's cause in full.
    pub same_as: Option<&'static str>,
    /// Seconds charged to the bot.
    pub time: f64,
    /// Equal for two checks with one cause.
    #[serde(skip)]
    cause: Option<String>,
    #[serde(skip)]
    pub record: Record,
}

pub struct Checker<'a> {
    pub host: &'a Host<'a>,
    pub rules: &'a Rules,
    pub seed: Seed,
    /// For the commands that reproduce a failure.
    pub flags: &'a [String],
}

impl Checker<'_> {
    pub fn run(&self, bot: &Entrant, scenario: &Scenario) -> Result<Check> {
        let rival = Entrant::awkward(scenario.rival.parse().map_err(Error::Judge)?);
        // Under a small cap the game starts from what fits of the opening.
        let numbers = crate::game::parse_numbers(scenario.opening).map_err(Error::Judge)?;
        let fitting = numbers.into_iter().filter(|&number| number <= self.rules.max_move).collect();
        let opening = Opening::new(fitting, self.rules.max_move).map_err(Error::Judge)?;
        let seed = self.seed.derive(scenario.name, 0);
        let trial = Trial {
            bot,
            rival: &rival,
            is_bot_first: scenario.is_bot_first,
            opening: &opening,
            rules: self.rules,
            seed,
        };
        let check = self.judge(scenario.name, &trial, trial.play(self.host)?);
        if check.record.reason != Reason::Crash || opening.moves().is_empty() || self.rules.warm_up
        {
            return Ok(check);
        }
        // Real bots set up their state on their first call, which a tournament makes at the start.
        let warmed = Trial { rules: &Rules { warm_up: true, ..self.rules.clone() }, ..trial };
        let mut again = self.judge(scenario.name, &warmed, warmed.play(self.host)?);
        if again.status == Status::Fail {
            again.reproduce = again.reproduce.map(|command| command + " --warm-up");
            return Ok(again);
        }
        let detail = format!(
            "It crashes only when its first call is in mid-game, as with --opening; set up its state in __init__. {}",
            check.detail
        );
        Ok(Check {
            status: Status::Warn,
            detail,
            cause: check.cause.map(|cause| cause + " in mid-game"),
            ..check
        })
    }

    fn judge(&self, name: &'static str, trial: &Trial, record: Record) -> Check {
        let seat = usize::from(!trial.is_bot_first);
        let has_lost = !record.was_won_by(record.names()[seat]);
        let time = record.time_used(seat);
        let traceback = record.bots[seat].traceback.clone();
        let mut position = [&record.opening[..], &record.moves].concat();
        let (status, cause, detail) = match record.reason {
            reason if has_lost && reason.is_forfeit() => {
                (Status::Fail, Some(cause_of(&record, traceback.as_deref())), record.detail.clone())
            }
            Reason::NamedOne if has_lost => {
                position.pop();
                (Status::Warn, Some("named 1".into()), record.detail.clone())
            }
            _ if time > SAFE_SHARE_OF_CLOCK * self.rules.clock => {
                let detail = format!(
                    "It used {time:.2} s of its {} s, so on a slower machine it may lose on time. Think less",
                    self.rules.clock
                );
                (Status::Warn, Some("slow".into()), detail)
            }
            _ => (
                Status::Pass,
                None,
                format!("{}, {time:.2} s", counted(record.moves.len(), "move")),
            ),
        };
        let is_trouble = status != Status::Pass;
        let (position, reproduce) = (
            is_trouble.then_some(position),
            is_trouble.then(|| trial.replay_command(&record, self.flags)),
        );
        Check {
            name,
            status,
            detail,
            position,
            traceback,
            reproduce,
            same_as: None,
            time,
            cause,
            record,
        }
    }
}

/// For an exception, its type and the innermost line of the bot's own; else the sentence
/// without its numbers.
fn cause_of(record: &Record, traceback: Option<&str>) -> String {
    let is_own_frame =
        |line: &&str| line.starts_with("  File \"") && !line.starts_with("  File \"/");
    // A flag may fall on any line of one slow search.
    let traceback = traceback.filter(|_| record.reason != Reason::Timeout);
    match traceback.and_then(|traceback| traceback.lines().rfind(is_own_frame)) {
        Some(frame) => format!("{frame} {}", record.detail.split(':').next().unwrap_or_default()),
        None => {
            let cure = record.detail.rsplit(". ").next().unwrap_or_default();
            format!("{} {}", record.reason, cure.replace(|c: char| c.is_ascii_digit(), ""))
        }
    }
}

impl Check {
    /// A warning for a one-file bot that imports its neighbours, which `game` had.
    pub fn of_neighbours(bot: &Entrant, game: &Check) -> Option<Check> {
        let needed = bot.imported_neighbours().iter().map(|(path, _)| path.display().to_string());
        let needed: Vec<String> =
            needed.filter(|name| name != "numericalSemigroupLite.py").collect();
        (!needed.is_empty()).then(|| Check {
            name: "stands alone",
            status: Status::Warn,
            detail: format!("It imports {} from beside it, and in grade and tournament a file gets only itself. Submit it as a folder", needed.join(", ")),
            position: None,
            traceback: None,
            reproduce: None,
            same_as: None,
            time: 0.0,
            cause: None,
            record: game.record.clone(),
        })
    }

    pub fn has_failed_to_load(&self) -> bool {
        self.record
            .forfeit
            .as_ref()
            .is_some_and(|forfeit| forfeit.loading && !self.record.rules.warm_up)
    }

    /// The sentence, the position, the traceback and the command, as lines.
    pub fn account(&self) -> String {
        if self.same_as.is_some() {
            return self.detail.clone();
        }
        let mut lines = vec![self.detail.clone()];
        lines.extend(self.position.iter().map(|moves| format!("Position: [{}]", listed(moves))));
        lines.extend(self.traceback.iter().map(|traceback| traceback.trim_end().to_owned()));
        lines.extend(self.reproduce.iter().map(|command| format!("To reproduce: {command}")));
        lines.join("\n")
    }
}

/// Leaves each cause in full only with the first check that shows it.
pub fn merge_repeated_causes(checks: &mut [Check]) {
    let mut firsts = HashMap::new();
    for check in checks.iter_mut().filter(|check| check.same_as.is_none()) {
        let Some(cause) = check.cause.clone() else { continue };
        let first = *firsts.entry(cause).or_insert(check.name);
        if first != check.name {
            // Without a traceback the likeness is a guess, so what the bot did is still told.
            let deed =
                check.detail.split(". ").next().filter(|_| {
                    check.traceback.is_none() || check.record.reason == Reason::Timeout
                });
            let deed = deed.map(|deed| format!(": {deed}")).unwrap_or_default();
            check.detail = format!("The same cause as in \"{first}\"{deed}");
            (check.same_as, check.traceback) = (Some(first), None);
        }
    }
}
