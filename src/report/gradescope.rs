//! Gradescope's results.json. All output is marked as text, since the default is HTML.

use serde_json::{Value, json};

use crate::grading::Marks;
use crate::grading::feedback::{losses, opening};
use crate::text::printable;

/// When students see their tests and their score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Visibility {
    /// At once
    Visible,
    /// Once the due date has passed
    #[value(alias = "after-due-date")]
    AfterDueDate,
    /// Once the marks are published
    #[value(alias = "after-published")]
    AfterPublished,
    /// Never
    Hidden,
}

fn results(score: f64, output: &str, tests: Vec<Value>) -> Value {
    json!({"score": score, "output": printable(output), "output_format": "text", "test_output_format": "text", "tests": tests})
}

pub fn of_marks(marks: &Marks, visibility: Visibility) -> Value {
    let cause = marks.cause.as_deref().unwrap_or_default();
    let Some(score) = marks.score else { return of_failure(cause) };
    let tests = (1..).zip(&marks.sections).map(|(number, section): (u32, _)| {
        json!({
            "name": section.name,
            "number": number.to_string(),
            "score": section.score,
            "max_score": section.max,
            "status": if section.score < section.max { "failed" } else { "passed" },
            "output": losses(section),
            "visibility": visibility,
        })
    });
    if visibility != Visibility::Visible {
        // A student still hears of a bot that cannot load, which gives no test away.
        let output = if marks.never_loaded {
            cause
        } else {
            "The bot loaded. Its tests and its mark are not shown yet."
        };
        return results(score, output, tests.collect());
    }
    let mut results = results(score, &opening(marks), tests.collect());
    results["leaderboard"] = json!([{"name": "Score", "value": score, "order": "desc"}]);
    results
}

pub fn of_failure(cause: &str) -> Value {
    let text =
        "This submission was not marked, so this is not its score. Show this to your teacher.";
    results(0.0, &format!("{text}\n{cause}"), Vec::new())
}
