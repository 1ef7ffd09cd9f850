//! `report`: standings from stored games.

use std::path::PathBuf;

use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::report::{html, standings};
use crate::review::{DEFAULT_STATES, Reviewer};
use crate::store::files::write_whole;
use crate::store::outputs::check_reports;
use crate::store::{GAMES_FILE, PLAN_FILE};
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
    report: ReportFlags,
}

/// `tournament` ends with the same report.
#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct ReportFlags {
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

pub fn run(args: Args) -> Result<Exit> {
    args.report.check(&args.folders, Vec::new())?;
    args.report.publish(&args.folders, &Cancel::default())
}

impl ReportFlags {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.csv, &self.markdown, &self.html].into_iter().flatten()
    }

    /// `stored` are folders or files of games, and `inputs` are other files that must survive.
    pub fn check(&self, stored: &[PathBuf], inputs: Vec<PathBuf>) -> Result<()> {
        let files = |path: &PathBuf| match path.is_file() {
            true => [path.clone(), path.with_file_name(PLAN_FILE)],
            false => [path.join(GAMES_FILE), path.join(PLAN_FILE)],
        };
        let taken: Vec<PathBuf> = stored.iter().flat_map(files).chain(inputs).collect();
        check_reports(self.paths(), &taken)
    }

    pub fn publish(&self, folders: &[PathBuf], cancel: &Cancel) -> Result<Exit> {
        let archive = Archive::open(folders, cancel)?;
        let bar = console::spinner("", "games read");
        let results = archive.results(|| bar.inc(1))?;
        drop(bar);
        if self.json {
            standings::caveats(&results).iter().for_each(|caveat| console::warn(caveat));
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
                bar.wrap_iter(replays.iter_mut())
                    .try_for_each(|replay| cancel.check().map(|()| replay.review(&mut reviewer)))?;
            }
            write_whole(path, html::page(&results, &replays, self.review)?)?;
        }
        Ok(Exit::Success)
    }
}
