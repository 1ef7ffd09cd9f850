//! Results go to stdout; progress, notes and errors go to stderr.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use serde::Serialize;

use crate::caller::Event;
use crate::error::{Blame, Result};
use crate::estimate::{Estimate, time_left};
use crate::store::files::Document;
use crate::text::printable;

/// The work that is under way. Its bar is drawn only on a terminal.
struct Progress {
    unit: &'static str,
    bar: ProgressBar,
    estimate: Estimate,
}

static PROGRESS: Mutex<Option<Progress>> = Mutex::new(None);

fn under_way() -> MutexGuard<'static, Option<Progress>> {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the bar off the terminal while `write` runs.
fn beside_bar<T>(write: impl FnOnce() -> T) -> T {
    match &*under_way() {
        Some(progress) => progress.bar.suspend(write),
        None => write(),
    }
}

/// Says whether anybody read the output. It is no error if the reader has gone, as `head` does:
/// the work and the exit code still count.
fn written(attempt: io::Result<()>) -> Result<bool> {
    match attempt {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        attempt => attempt.map(|()| true).or_judge(|| "cannot write the results to stdout".into()),
    }
}

pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    written(beside_bar(|| stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())))
        .map(drop)
}

/// Prints a command's result as JSON or as text.
pub fn show(is_json: bool, body: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    end_progress();
    if is_json { print_json(body) } else { print(&text()) }
}

/// One document on one line, with the format's version added to `body`'s keys.
pub fn print_json(body: &impl Serialize) -> Result<()> {
    offer_json(body).map(drop)
}

/// Does as `print_json` does, and says whether there is still a reader.
pub fn offer_json(body: &impl Serialize) -> Result<bool> {
    end_progress();
    let mut stdout = BufWriter::new(io::stdout().lock());
    let document =
        serde_json::to_writer(&mut stdout, &Document::new(body)).map_err(io::Error::from);
    written(document.and_then(|()| stdout.write_all(b"\n")).and_then(|()| stdout.flush()))
}

fn tell(label: &str, text: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = beside_bar(|| writeln!(anstream::stderr().lock(), "{label}{}", printable(text)));
}

pub fn listen(event: Event) {
    match event {
        Event::Status(text) => status(&text),
        Event::Note(text) => tell("note: ", &text),
        Event::Warning(text) => tell("\x1b[1;33mwarning:\x1b[0m ", &text),
        Event::Progress { done, total, unit } => progress(done, total, unit),
    }
}

pub fn status(text: &str) {
    tell("", text);
}

pub fn error(text: &str) {
    tell("\x1b[1;31merror:\x1b[0m ", text);
}

/// Shows a bar, or a spinner if the total is not known. Where no bar can be drawn, as in a log, a
/// line now and then says how long the rest will take.
pub fn progress(done: u64, total: Option<u64>, unit: &'static str) {
    let mut shown = under_way();
    shown.take_if(|shown| shown.unit != unit || total == Some(done));
    if total == Some(done) {
        return;
    }
    let start = || Progress { unit, bar: new_bar(total, unit), estimate: Estimate::default() };
    let Progress { bar, estimate, .. } = shown.get_or_insert_with(start);
    bar.set_position(done);
    let Some(total) = total else { return };
    bar.set_length(total);
    let news = estimate.news(bar.elapsed(), done, total, unit).filter(|_| bar.is_hidden());
    drop(shown);
    news.inspect(|sentence| status(sentence));
}

pub fn label_progress(label: String) {
    under_way().as_ref().inspect(|progress| progress.bar.set_message(label));
}

/// A bar clears itself when it is dropped.
pub fn end_progress() {
    under_way().take();
}

fn new_bar(total: Option<u64>, unit: &str) -> ProgressBar {
    let template = match total {
        Some(_) => format!("{{bar:20}} {{human_pos}}/{{human_len}} {unit}{{left}}  {{wide_msg}}"),
        None => format!("{{spinner}} {{elapsed}} {{human_pos}} {unit}"),
    };
    let left = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
        let left = time_left(state.elapsed(), state.pos(), state.len().unwrap_or_default());
        let _ = left.map(|left| write!(text, ", about {} left", HumanDuration(left)));
    };
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar = ProgressBar::new(total.unwrap_or(u64::MAX)).with_style(style.with_key("left", left));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
