//! Puts the result of a check into words.

use serde::Serialize;

use super::{Check, Problem, Status};
use crate::record::Reason;
use crate::text::{counted, listed};
use crate::verdict::{Explanation, move_command, of_loss, replay_command};

/// A check in words, as `--json` gives it.
#[derive(Serialize)]
pub struct CheckReport {
    pub name: &'static str,
    pub status: Status,
    pub detail: String,
    /// The moves before the problem.
    position: Option<Vec<u32>>,
    traceback: Option<String>,
    reproduce: Option<String>,
    move_command: Option<String>,
    /// An earlier check that reports this one's cause in full.
    pub same_as: Option<&'static str>,
    pub time: f64,
}

impl CheckReport {
    /// `flags` are those that the command which reproduces it needs, beyond the rules.
    pub fn of(check: &Check, flags: &[String]) -> CheckReport {
        let (game, record) = (&check.game, &check.game.record);
        let is_of_game = !matches!(check.problem, Some(Problem::NeedsNeighbours(_)));
        let has_problem = is_of_game && check.problem.is_some();
        let mut position = [&record.opening[..], &record.moves].concat();
        if check.problem == Some(Problem::NamedOne) {
            position.pop();
        }
        let explanation = explain(check);
        let detail = match check.same_as {
            None => explanation.to_string(),
            // Time can run out anywhere, in one slow bot or in several loops.
            Some(first) if record.reason == Reason::Timeout => {
                format!("Perhaps the same cause as in \"{first}\": {}", explanation.what)
            }
            // Without a traceback the match is only a guess, so the cause is still spelt out.
            Some(first) if game.traceback().is_none() || record.reason != Reason::Crash => {
                format!("The same cause as in \"{first}\": {}", explanation.what)
            }
            Some(first) => format!("The same cause as in \"{first}\""),
        };
        CheckReport {
            name: check.name,
            status: check.status(),
            detail,
            position: has_problem.then_some(position),
            traceback: game
                .traceback()
                .filter(|_| is_of_game && check.same_as.is_none())
                .map(String::from),
            reproduce: has_problem.then(|| replay_command(record, &game.arguments, flags)),
            move_command: has_problem.then(|| {
                move_command(record, game.seat, failed_turn(check), &game.arguments, flags)
            }),
            same_as: check.same_as,
            time: if is_of_game { game.time() } else { 0.0 },
        }
    }

    /// A check that reads the bot's code, and plays no game.
    pub fn of_code(name: &'static str, status: Status, detail: String) -> CheckReport {
        CheckReport {
            name,
            status,
            detail,
            position: None,
            traceback: None,
            reproduce: None,
            move_command: None,
            same_as: None,
            time: 0.0,
        }
    }

    /// The sentence, the position, the traceback and the command, as lines.
    pub fn in_full(&self) -> String {
        if self.same_as.is_some() {
            return self.detail.clone();
        }
        let mut lines = vec![self.detail.clone()];
        lines.extend(self.position.iter().map(|moves| format!("Position: [{}]", listed(moves))));
        lines.extend(self.traceback.iter().map(|traceback| traceback.trim_end().to_owned()));
        lines.extend(self.reproduce.iter().map(|command| format!("To reproduce: {command}")));
        lines.extend(
            self.move_command.iter().map(|command| {
                format!("To debug it, add --debug or --profile to this:\n  {command}")
            }),
        );
        lines.join("\n")
    }
}

/// Gives the turn that went wrong, or `None` if no one turn is to blame. Time that is spent little
/// by little runs out at a different turn on each run.
fn failed_turn(Check { problem, game, .. }: &Check) -> Option<usize> {
    let record = &game.record;
    let last_time = record.forfeit.as_ref().map_or(0.0, |forfeit| forfeit.time);
    match problem {
        Some(Problem::NamedOne) => Some(record.moves.len() - 1),
        Some(Problem::Slow) => None,
        _ if record.reason == Reason::Timeout && last_time < record.rules.clock / 2.0 => None,
        _ => Some(record.moves.len()).filter(|_| record.seat_to_move() == game.seat),
    }
}

fn explain(Check { problem, game, .. }: &Check) -> Explanation {
    let (record, time) = (&game.record, game.time());
    let (what, advice) = match (problem, of_loss(record, game.seat)) {
        (Some(Problem::Forfeit | Problem::NamedOne), Some(loss)) => return loss,
        (Some(Problem::CrashInMidGame), _) => (
            "It crashes only when its first call comes in the middle of a game, as with --opening. Set up its state in __init__".into(),
            record.detail.clone(),
        ),
        (Some(Problem::Slow), _) => (
            format!("It used {time:.2} s of its {} s, so on a slower machine it may lose on time", record.rules.clock),
            "Make it faster".into(),
        ),
        (Some(Problem::NeedsNeighbours(files)), _) => (
            format!("It imports {} from its folder, but grade and tournament copy only the one file that you pass", files.join(", ")),
            "Put the bot and those files in a folder, and submit the folder".into(),
        ),
        _ => (format!("{}, {time:.2} s", counted(record.moves.len(), "move")), String::new()),
    };
    Explanation { what, advice }
}

/// Gives the checks that did not pass, one for each cause.
pub fn problems(checks: &[CheckReport]) -> impl Iterator<Item = &CheckReport> {
    checks.iter().filter(|check| check.status != Status::Pass && check.same_as.is_none())
}

pub fn conclusion(name: &str, checks: &[CheckReport], has_passed: bool) -> String {
    let count = |status| checks.iter().filter(|check| check.status == status).count();
    let verdict = if has_passed { "passes" } else { "does not pass" };
    let causes = match problems(checks).count() {
        0 => String::new(),
        causes => format!(", from {},", counted(causes, "cause")),
    };
    let failures = counted(count(Status::Fail), "failure");
    let (warnings, all) = (counted(count(Status::Warn), "warning"), counted(checks.len(), "check"));
    format!("{name} {verdict}: {failures} and {warnings}{causes} in {all}.")
}
