//! Gradescope's results.json. All output is marked as text, since the default is HTML.

use serde_json::{Value, json};

use super::marks::{losses, opening};
use crate::grading::Marks;
use crate::text::printable;

/// When students see their tests and their score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Visible,
    AfterDueDate,
    AfterPublished,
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
    results(
        0.0,
        &format!(
            "This submission was not marked, so this is not its score. Show this to your teacher.\n{cause}"
        ),
        Vec::new(),
    )
}
