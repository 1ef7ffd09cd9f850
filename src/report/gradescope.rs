//! Gradescope's results.json. All output is marked as text, since the default is HTML.

use serde_json::{Value, json};

use super::marks::losses;
use crate::grading::Marks;
use crate::text::printable;

fn results(score: f64, output: &str, tests: Vec<Value>) -> Value {
    json!({"score": score, "output": printable(output), "output_format": "text", "test_output_format": "text", "tests": tests})
}

pub fn of_marks(marks: &Marks) -> Value {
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
            "visibility": "visible",
        })
    });
    let mut results = results(score, cause, tests.collect());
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
