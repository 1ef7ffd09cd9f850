//! One turn of one bot, as `move` shows it.

use serde::Serialize;

use super::table::table;
use crate::record::{Cause, CauseKind, Hint, Reason, Stage};
use crate::referee::FunctionTime;
use crate::seed::Seed;
use crate::solver::Outcome;
use crate::text::{grouped, listed, one_line, quoted};
use crate::turn::{self, Appraisal};
use crate::verdict::of_forfeit;

#[derive(Serialize)]
pub struct TurnReport<'a> {
    bot: &'a str,
    seed: Seed,
    position: &'a [u32],
    #[serde(rename = "move")]
    number: Option<i64>,
    /// Whether it made a move that the referee takes.
    legal: bool,
    time: f64,
    /// The time left before this turn, or `None` without a clock.
    time_left: Option<f64>,
    #[serde(flatten)]
    appraisal: &'a Appraisal,
    /// Whether this is the turn that was asked for, and not an earlier forfeit.
    reached: bool,
    reason: Option<Reason>,
    detail: Option<String>,
    cause: Option<&'a Cause>,
    traceback: Option<&'a str>,
    output: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<&'a [FunctionTime]>,
}

impl<'a> TurnReport<'a> {
    pub fn of(outcome: &'a turn::Outcome) -> TurnReport<'a> {
        let turn::Outcome { bot, question, answer: turn, appraisal, rules } = outcome;
        let cause = turn.forfeit.as_ref();
        let was_quit = !question.has_clock
            && cause.is_some_and(|cause| {
                matches!(cause.kind, CauseKind::Raised { hint: Some(Hint::Breakpoint), .. })
            });
        let detail = |cause| match was_quit {
            true => format!("You quit the debugger before {bot} had moved"),
            false => of_forfeit(bot, cause, rules).to_string(),
        };
        TurnReport {
            bot,
            seed: question.game.seed,
            position: &turn.position,
            number: turn.number,
            legal: cause.is_none(),
            time: turn.time,
            time_left: question.has_clock.then_some(turn.time_left),
            appraisal,
            reached: turn.is_the_one_asked,
            reason: cause.map(Cause::reason),
            detail: cause.map(detail),
            cause,
            traceback: turn.traceback.as_deref().filter(|_| !was_quit),
            output: &turn.output,
            profile: turn.profile.as_deref(),
        }
    }

    pub fn text(&self) -> String {
        let (bot, seed, position) = (self.bot, self.seed, listed(self.position));
        let mut text = format!("{bot} after [{position}], seed {seed}\n");
        let has_played = self.cause.is_none_or(|cause| cause.stage == Stage::Playing);
        if !self.reached && has_played {
            text += "That happened before the turn that you asked for.\n";
        }
        text += &match (self.number, self.reason.zip(self.detail.as_ref())) {
            (Some(number), None) => format!("Move: {number}, which is legal. {}\n", self.worth()),
            (_, forfeit) => forfeit.map_or(String::new(), |(reason, detail)| {
                format!("No legal move ({reason}): {}.\n", one_line(detail, 4000))
            }),
        };
        text += &self.traceback.map(quoted).unwrap_or_default();
        if has_played {
            let clock = self.time_left.map_or("with no clock".into(), |left| {
                format!("of the {left:.3} s left on its clock")
            });
            text += &format!("Time: {:.6} s, {clock}\n", self.time);
        }
        if !self.output.is_empty() {
            text += &format!("It printed:\n{}", quoted(self.output));
        }
        text + &self.profile.map(profile).unwrap_or_default()
    }

    fn worth(&self) -> String {
        let Appraisal { wins, outcome, better, holds_under_cap } = *self.appraisal;
        let worth = match (wins, outcome, better) {
            (None, ..) => return "The solver cannot tell whether it wins.".into(),
            (Some(true), ..) => "It wins".into(),
            (_, _, Some(better)) => format!("It loses, but {better} would win"),
            (_, Outcome::Loss, _) => "It loses, as every move here does".into(),
            (_, Outcome::Win(_), _) => "It loses, but some other move would win".into(),
            (_, Outcome::Unknown, _) => "It loses".into(),
        };
        worth + if holds_under_cap { "." } else { ", in the game without a cap." }
    }
}

fn profile(functions: &[FunctionTime]) -> String {
    let row = |FunctionTime { function, calls, own, total }: &FunctionTime| {
        vec![format!("{own:.4}"), format!("{total:.4}"), grouped(calls), one_line(function, 200)]
    };
    format!(
        "\nWhere its time went, in seconds. The profiler itself slows every call.\n{}",
        table(&["own", "with callees", "calls", "function"], functions.iter().map(row).collect())
    )
}
