//! `check`, on the visitor's bot.

use serde_json::{Value, json};

use super::draft::Draft;
use super::jobs::Job;
use crate::check::{Check, CheckReport, Event, Settings, Status, Stop, conclusion, run_scenarios};
use crate::error::Result;
use crate::text::printable;

impl Job<'_> {
    pub fn check(&self, draft: &Draft) -> Result<()> {
        let bot = draft.enter(self.host.scratch)?;
        let (rules, seed) = (&self.host.rules, self.seed);
        let settings = Settings { rules, seed, jobs: 1, stop: Stop::AtLoadError(None) };
        let mut reports = Vec::new();
        run_scenarios(&settings, &bot, self.host, self.cancel, |event| match event {
            Event::Next { name, done, of } => {
                self.page.send(json!({"event": "progress", "done": done, "of": of, "name": name}))
            }
            Event::Checked(check) => {
                let report = CheckReport::of(check, self.flags);
                let mut event = described(check, &report);
                event["event"] = json!("check");
                event["seed"] = json!(settings.seed);
                reports.push(report);
                self.page.send(event)
            }
        })?;
        let has_passed = reports.iter().all(|check| check.status != Status::Fail);
        let text = conclusion(draft.name().as_deref().unwrap_or("Your bot"), &reports, has_passed);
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
    described
}
