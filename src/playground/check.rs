//! `check`, on the visitor's bot.

use serde_json::{Value, json};

use super::draft::Draft;
use super::jobs::Job;
use crate::check::{
    Check, CheckReport, Event, HOPELESS_AFTER, Settings, Status, Stop, conclusion, imports,
    run_scenarios,
};
use crate::error::{Error, Result};
use crate::record::Reason;
use crate::rules::Rules;
use crate::text::printable;
use crate::workers::Slots;

impl Job<'_> {
    /// As in `check --rubric`, the rubric's times hold unless others have been asked for.
    pub(super) fn rules_of_check(&self) -> Rules {
        let (own, usual) = (&self.host.rules, Rules::default());
        let Some(rubric) = self.rubric else { return own.clone() };
        Rules {
            clock: if own.clock == usual.clock { rubric.robustness.clock } else { own.clock },
            startup: if own.startup == usual.startup { rubric.startup } else { own.startup },
            ..own.clone()
        }
    }

    pub fn check(&self, draft: &Draft) -> Result<()> {
        let (bot, rules) = (draft.enter(self.host.scratch)?, &self.rules_of_check());
        let mut reports = Vec::new();
        if let Some((rubric, listed)) = self.rubric.and_then(|it| Some((it, it.imports.as_ref()?)))
        {
            let unlisted = bot.bundle().map(|it| rubric.unlisted_imports(it, &self.host.shared));
            reports.push(imports::report(listed, &unlisted.unwrap_or_default()));
            let mut event = json!(reports[0]);
            event["event"] = json!("check");
            self.page.send(event)?;
        }
        let (slots, stop) = (&Slots::new(1), Stop::AtLoadError(None));
        let settings = Settings { rules, seed: self.seed, jobs: 1, slots, stop };
        // Somebody is waiting, and each loss on time takes a whole clock.
        let (mut timeouts, enough) = (0, self.cancel.child());
        let played = run_scenarios(&settings, &bot, self.host, &enough, |event| match event {
            Event::Next { name, done, of } => {
                self.page.send(json!({"event": "progress", "done": done, "of": of, "name": name}))
            }
            Event::Checked(check) => {
                let report = CheckReport::of(check, self.flags);
                let mut event = described(check, &report);
                event["event"] = json!("check");
                event["seed"] = json!(settings.seed);
                reports.push(report);
                timeouts += usize::from(check.game.record.reason == Reason::Timeout);
                if timeouts == HOPELESS_AFTER {
                    enough.cancel();
                }
                self.page.send(event)
            }
        });
        let has_passed = reports.iter().all(|check| check.status != Status::Fail);
        let mut text =
            conclusion(draft.name().as_deref().unwrap_or("Your bot"), &reports, has_passed);
        match played {
            Err(Error::Interrupted) if timeouts >= HOPELESS_AFTER => {
                text += &format!(
                    " It ran out of time {timeouts} times, so the other checks were skipped."
                )
            }
            played => drop(played?),
        }
        if rules.clock != self.host.rules.clock {
            text += &format!(" It had the assignment's clock of {} s.", rules.clock);
        }
        self.page.send(json!({"event": "end", "passed": has_passed, "text": text}))
    }
}

/// Gives a check as `check --json` does. The first check with a cause adds what the bot printed.
pub fn described(check: &Check, report: &CheckReport) -> Value {
    let output: String = check.game.record.bots.iter().map(|bot| &*bot.output).collect();
    let is_new_problem = report.status != Status::Pass && report.same_as.is_none();
    let mut described = json!(report);
    described["traceback"] = json!(described["traceback"].as_str().map(printable));
    described["output"] = json!(is_new_problem.then(|| printable(&output)));
    described["account"] =
        json!(is_new_problem.then(|| printable(&format!("{}\n{output}", report.in_full()))));
    described["clock"] = json!(check.game.record.rules.clock);
    described
}
