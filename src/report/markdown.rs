//! Markdown, in which a bot's text stays text.

use itertools::join;

use super::checks::{label, rows};
use crate::check::{CheckReport, conclusion, problems};
use crate::text::{one_line, printable};

pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if "\\`*_[]|#~!$@".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    one_line(text, usize::MAX).chars().map(escape).collect()
}

pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", join(cells.iter().map(|cell| escaped(cell)), " | "))
    };
    let head = line(header.iter().map(|&cell| cell.into()).collect())
        + &line(vec!["---".into(); header.len()]);
    head + &join(rows.into_iter().map(line), "")
}

/// The block is indented and not fenced, so that no text can close it.
fn code(text: &str) -> String {
    printable(text).lines().map(|line| format!("    {line}\n")).collect()
}

pub fn check_summary(name: &str, checks: &[CheckReport], has_passed: bool) -> String {
    let explanations = problems(checks).map(|check| {
        format!("\n### {} {}\n\n{}", label(check.status), check.name, code(&check.in_full()))
    });
    let table = table(&["status", "check", "detail"], rows(checks));
    let heading = escaped(&conclusion(name, checks, has_passed));
    format!("## {heading}\n\n{table}{}\n", String::from_iter(explanations))
}
