//! The results of `check` as text.

use super::table::table;
use crate::grading::{Check, Status};
use crate::text::{counted, quoted};

pub fn label(status: Status) -> &'static str {
    match status {
        Status::Pass => "pass",
        Status::Warn => "WARN",
        Status::Fail => "FAIL",
    }
}

/// A few words for a table's row.
pub fn brief(check: &Check) -> String {
    match (check.status, check.same_as) {
        (Status::Pass, _) => check.detail.clone(),
        (_, Some(first)) => format!("as in \"{first}\""),
        _ => "see below".into(),
    }
}

/// Each cause once.
pub fn troubles(checks: &[Check]) -> impl Iterator<Item = &Check> {
    checks.iter().filter(|check| check.status != Status::Pass && check.same_as.is_none())
}

pub fn conclusion(name: &str, checks: &[Check], has_passed: bool) -> String {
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

pub fn check_report(name: &str, checks: &[Check], has_passed: bool) -> String {
    let rows = checks
        .iter()
        .map(|check| vec![label(check.status).into(), check.name.into(), brief(check)]);
    let accounts = troubles(checks).map(|check| {
        format!("\n{} {}\n{}", label(check.status), check.name, quoted(&check.account()))
    });
    format!(
        "{}{}\n{}\n",
        table(&["", "check", ""], rows.collect()),
        accounts.collect::<String>(),
        conclusion(name, checks, has_passed)
    )
}
