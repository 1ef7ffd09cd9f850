//! Puts the result of a check into words.

use serde::Serialize;

use super::{Check, Problem, Status};
use crate::record::Reason;
use crate::text::{counted, listed};
use crate::verdict::{Account, move_command, of_loss, replay_command};

/// A check in words, as `--json` gives it.
#[derive(Serialize)]
pub struct CheckReport {
    pub name: &'static str,
    pub status: Status,
    pub detail: String,
    /// The moves before the trouble.
    position: Option<Vec<u32>>,
    traceback: Option<String>,
    reproduce: Option<String>,
    /// A `move` command that repeats the trouble.
    move_command: Option<String>,
    /// An earlier check that reports this one's cause in full.
    pub same_as: Option<&'static str>,
    /// Seconds charged to the bot.
    pub time: f64,
}

impl CheckReport {
    /// `flags` are those that the command which reproduces it needs, beyond the rules.
    pub fn of(check: &Check, flags: &[String]) -> CheckReport {
        let (game, record) = (&check.game, &check.game.record);
        let is_of_game = !matches!(check.problem, Some(Problem::NeedsNeighbours(_)));
        let is_troubled_game = is_of_game && check.problem.is_some();
        let mut position = [&record.opening[..], &record.moves].concat();
        if check.problem == Some(Problem::NamedOne) {
            position.pop();
        }
        let account = account_of(check);
        let detail = match check.same_as {
            None => account.to_string(),
            // Time can run out anywhere, in one slow bot or in several loops.
            Some(first) if record.reason == Reason::Timeout => {
                format!("Perhaps the same cause as in \"{first}\": {}", account.what)
            }
            // Without an exception's traceback the likeness is a guess, so it is still told.
            Some(first) if game.traceback().is_none() || record.reason != Reason::Crash => {
                format!("The same cause as in \"{first}\": {}", account.what)
            }
            Some(first) => format!("The same cause as in \"{first}\""),
        };
        CheckReport {
            name: check.name,
            status: check.status(),
            detail,
            position: is_troubled_game.then_some(position),
            traceback: game
                .traceback()
                .filter(|_| is_of_game && check.same_as.is_none())
                .map(String::from),
            reproduce: is_troubled_game.then(|| replay_command(record, &game.arguments, flags)),
            move_command: is_troubled_game.then(|| {
                move_command(record, game.seat, troubled_turn(check), &game.arguments, flags)
            }),
            same_as: check.same_as,
            time: if is_of_game { game.time() } else { 0.0 },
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
        lines.extend(self.move_command.iter().map(|command| {
            format!("To look into it, add --debug or --profile to this:\n  {command}")
        }));
        lines.join("\n")
    }
}

/// `None` if no one turn is to blame. Time that went little by little runs out at another
/// turn on each run.
fn troubled_turn(Check { problem, game, .. }: &Check) -> Option<usize> {
    let record = &game.record;
    let last_time = record.forfeit.as_ref().map_or(0.0, |forfeit| forfeit.time);
    match problem {
        Some(Problem::NamedOne) => Some(record.moves.len() - 1),
        Some(Problem::Slow) => None,
        _ if record.reason == Reason::Timeout && last_time < record.rules.clock / 2.0 => None,
        _ => Some(record.moves.len()).filter(|_| record.seat_to_move() == game.seat),
    }
}

fn account_of(Check { problem, game, .. }: &Check) -> Account {
    let (record, time) = (&game.record, game.time());
    let (what, cure) = match (problem, of_loss(record, game.seat)) {
        (Some(Problem::Forfeit | Problem::NamedOne), Some(loss)) => return loss,
        (Some(Problem::CrashInMidGame), _) => (
            "It crashes only when its first call is in mid-game, as with --opening; set up its state in __init__".into(),
            record.detail.clone(),
        ),
        (Some(Problem::Slow), _) => (
            format!("It used {time:.2} s of its {} s, so on a slower machine it may lose on time", record.rules.clock),
            "Think less".into(),
        ),
        (Some(Problem::NeedsNeighbours(files)), _) => (
            format!("It imports {} from beside it, and in grade and tournament a file gets only itself", files.join(", ")),
            "Submit it as a folder".into(),
        ),
        _ => (format!("{}, {time:.2} s", counted(record.moves.len(), "move")), String::new()),
    };
    Account { what, cure }
}

/// Each cause once.
pub fn troubles(checks: &[CheckReport]) -> impl Iterator<Item = &CheckReport> {
    checks.iter().filter(|check| check.status != Status::Pass && check.same_as.is_none())
}

pub fn conclusion(name: &str, checks: &[CheckReport], has_passed: bool) -> String {
    let count = |status| checks.iter().filter(|check| check.status == status).count();
    let verdict = if has_passed { "passes" } else { "does not pass" };
    let causes = match troubles(checks).count() {
        0 => String::new(),
        causes => format!(", from {},", counted(causes, "cause")),
    };
    format!(
        "{name} {verdict}: {} and {}{causes} in {}.",
        counted(count(Status::Fail), "failure"),
        counted(count(Status::Warn), "warning"),
        counted(checks.len(), "check")
    )
}
