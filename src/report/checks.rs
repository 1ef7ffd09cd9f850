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

pub fn brief(check: &CheckReport) -> String {
    match (check.status, check.same_as) {
        (Status::Pass, _) => check.detail.clone(),
        (_, Some(first)) => format!("as in \"{first}\""),
        _ => "see below".into(),
    }
}

pub fn check_report(name: &str, checks: &[CheckReport], has_passed: bool) -> String {
    let rows = checks
        .iter()
        .map(|check| vec![label(check.status).into(), check.name.into(), brief(check)]);
    let explanations = problems(checks).map(|check| {
        format!("\n{} {}\n{}", label(check.status), check.name, quoted(&check.in_full()))
    });
    let table = table(&["", "check", ""], rows.collect());
    format!(
        "{table}{}\n{}\n",
        String::from_iter(explanations),
        conclusion(name, checks, has_passed)
    )
}
