//! The results of `check` as text.

use super::table::table;
use crate::check::{CheckReport, Status, conclusion, problems};
use crate::text::quoted;

pub fn label(status: Status) -> &'static str {
    match status {
        Status::Pass => "pass",
        Status::Warn => "WARN",
        Status::Fail => "FAIL",
    }
}

fn brief(check: &CheckReport) -> String {
    match (check.status, check.same_as) {
        (Status::Pass, _) => check.detail.clone(),
        (_, Some(first)) => format!("as in \"{first}\""),
        _ => "see below".into(),
    }
}

/// Gives each check's status, name and short result.
pub fn rows(checks: &[CheckReport]) -> Vec<Vec<String>> {
    let row =
        |check: &CheckReport| vec![label(check.status).into(), check.name.into(), brief(check)];
    checks.iter().map(row).collect()
}

pub fn check_report(name: &str, checks: &[CheckReport], has_passed: bool) -> String {
    let explanations = problems(checks).map(|check| {
        format!("\n{} {}\n{}", label(check.status), check.name, quoted(&check.in_full()))
    });
    let table = table(&["", "check", ""], rows(checks));
    format!(
        "{table}{}\n{}\n",
        String::from_iter(explanations),
        conclusion(name, checks, has_passed)
    )
}
