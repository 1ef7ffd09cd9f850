//! Results go to stdout; progress, notes and errors go to stderr.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::error::{Blame, Result};
use crate::store::files::Document;
use crate::text::printable;

/// Whether anybody read it. A reader that has gone, as `head` does, is no error: the work and the
/// exit code still count.
fn written(attempt: io::Result<()>) -> Result<bool> {
    match attempt {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        attempt => attempt.map(|()| true).or_judge(|| "cannot write the results to stdout".into()),
    }
}

pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    written(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())).map(drop)
}

/// One document on one line, with the format's version added to `body`'s keys.
pub fn print_json(body: &impl Serialize) -> Result<()> {
    offer_json(body).map(drop)
}

/// The same, and whether there is still a reader.
pub fn offer_json(body: &impl Serialize) -> Result<bool> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    let document =
        serde_json::to_writer(&mut stdout, &Document::new(body)).map_err(io::Error::from);
    written(document.and_then(|()| stdout.write_all(b"\n")).and_then(|()| stdout.flush()))
}

fn tell(label: &str, text: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr().lock(), "{label}{}", printable(text));
}

pub fn note(text: &str) {
    tell("", text);
}

pub fn warn(text: &str) {
    tell("\x1b[1;33mwarning:\x1b[0m ", text);
}

pub fn error(text: &str) {
    tell("\x1b[1;31merror:\x1b[0m ", text);
}

/// Drawn only on a terminal, and cleared when dropped.
pub fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    animated(
        total,
        &format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}"),
    )
}

/// For work of unknown length.
pub fn spinner(after_time: &str, unit: &str) -> ProgressBar {
    animated(u64::MAX, &format!("{{spinner}} {{elapsed}} {after_time} {{human_pos}} {unit}"))
}

fn animated(total: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(total).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
