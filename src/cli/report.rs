//! `report`: standings from stored games.

use std::path::PathBuf;

use super::{Gate, console};
use crate::error::Result;
use crate::report::{html, standings};
use crate::review::{DEFAULT_STATES, Reviewer};
use crate::sandbox::signals;
use crate::store::files::{check_writable, write_whole};
use crate::tournament::Archive;

/// Show standings, ratings and a crosstable from stored games
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sylver-judge report results --html index.html\n  sylver-judge report shards/* --csv standings.csv"
)]
pub struct Args {
    /// Folders that --out wrote; those of a tournament's shards are merged
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    forms: Forms,
}

/// `tournament` ends with the same report.
#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct Forms {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Write the standings as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the standings and crosstable as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write a page to publish, with replays
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Mark the mistakes in the page's replays
    #[arg(long, requires = "html")]
    review: bool,
}

pub fn run(args: Args) -> Result<Gate> {
    args.forms.check()?;
    args.forms.publish(&args.folders)
}

impl Forms {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.csv, &self.markdown, &self.html].into_iter().flatten()
    }

    pub fn check(&self) -> Result<()> {
        self.files().try_for_each(|path| check_writable(path))
    }

    pub fn publish(&self, folders: &[PathBuf]) -> Result<Gate> {
        let archive = Archive::open(folders)?;
        let bar = console::spinner("", "games read");
        let results = archive.results(|| bar.inc(1))?;
        drop(bar);
        if self.json {
            results.shortfall().inspect(|shortfall| console::warn(shortfall));
            console::print_json(&results)?;
        } else {
            console::print(&standings::as_text(&results))?;
        }
        self.csv.iter().try_for_each(|path| write_whole(path, standings::as_csv(&results)))?;
        self.markdown
            .iter()
            .try_for_each(|path| write_whole(path, standings::as_markdown(&results)))?;
        if let Some(path) = &self.html {
            let mut replays = html::sample(&archive, &results, self.review)?;
            if self.review {
                let mut reviewer = Reviewer::new(DEFAULT_STATES);
                let bar = console::progress_bar(replays.len() as u64, "games reviewed");
                bar.wrap_iter(replays.iter_mut()).try_for_each(|replay| {
                    signals::check().map(|()| replay.review(&mut reviewer))
                })?;
            }
            write_whole(path, html::page(&results, &replays, self.review)?)?;
        }
        Ok(Gate::Passed)
    }
}
