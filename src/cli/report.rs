//! `report`: standings from stored games.

use std::cell::LazyCell;
use std::path::PathBuf;

use super::values::title;
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::report::html::{self, Judging, Publication};
use crate::report::standings;
use crate::store::files::write_whole;
use crate::store::outputs::{check_reports, resolved};
use crate::store::site::{self, Draft};
use crate::store::{GAMES_FILE, PLAN_FILE};
use crate::tournament::{Archive, Results};

const DEFAULT_TITLE: &str = "Sylver Coinage standings";

/// Show standings, ratings and a crosstable from stored games
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sylver-judge report results --html index.html\n  sylver-judge report results --site public --title 'Spring league' --review\n  sylver-judge report shards/* --csv standings.csv"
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
#[command(next_help_heading = "Report", group = clap::ArgGroup::new("pages").args(["html", "site"]).multiple(true))]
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
    /// Write one page to publish, with a sample of the games and what the bots printed
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a static site, with a page for each bot and match, and every game
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    /// The heading of the page or the site [default: Sylver Coinage standings]
    #[arg(long, value_name = "TEXT", requires = "pages", value_parser = title)]
    title: Option<String>,
    /// Put what the bots printed, and their tracebacks, on the site
    #[arg(long, requires = "site")]
    logs: bool,
    /// Mark the mistakes on the page or the site, and find the move that lost each game
    #[arg(long, requires = "pages")]
    review: bool,
    /// How many positions --review may look at for each move [default: fewer, the more games there are]
    #[arg(long, value_name = "N", requires = "review")]
    states: Option<u64>,
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    args.report.check(&args.folders, Vec::new())?;
    args.report.publish(&args.folders, cancel)
}

impl ReportFlags {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files().chain(&self.site)
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.csv, &self.markdown, &self.html].into_iter().flatten()
    }

    /// `stored` are folders or files of games, and `inputs` are other files that must survive.
    pub fn check(&self, stored: &[PathBuf], inputs: Vec<PathBuf>) -> Result<()> {
        let files = |path: &PathBuf| match path.is_file() {
            true => [path.clone(), path.with_file_name(PLAN_FILE)],
            false => [path.join(GAMES_FILE), path.join(PLAN_FILE)],
        };
        let taken: Vec<PathBuf> = stored.iter().flat_map(files).chain(inputs).collect();
        let Some(site) = &self.site else { return check_reports(self.files(), &taken) };
        if let Some(private) = stored.iter().find(|it| resolved(it).starts_with(resolved(site))) {
            return Err(Error::Input(format!(
                "{} would be published with the site, and it holds the seed and the bots' code. Give --site a folder of its own",
                private.display()
            )));
        }
        check_reports(self.files(), &[taken, site::paths_in(site).collect()].concat())?;
        site::check(site)
    }

    pub fn publish(&self, folders: &[PathBuf], cancel: &Cancel) -> Result<Exit> {
        let archive = Archive::open(folders, cancel)?;
        let bar = console::spinner("", "games read");
        let results = archive.results(|| bar.inc(1))?;
        drop(bar);
        if self.json {
            standings::caveats(&results)
                .iter()
                .for_each(|caveat| console::warn(&format!("{caveat}.")));
            console::print_json(&results)?;
        } else {
            console::print(&standings::as_text(&results))?;
        }
        self.csv.iter().try_for_each(|path| write_whole(path, standings::as_csv(&results)))?;
        self.markdown
            .iter()
            .try_for_each(|path| write_whole(path, standings::as_markdown(&results)))?;
        self.write_pages(&archive, &results, cancel).map(|()| Exit::Success)
    }

    fn write_pages(&self, archive: &Archive, results: &Results, cancel: &Cancel) -> Result<()> {
        let bar = LazyCell::new(|| console::progress_bar(0, "games published"));
        let progress = |done, all| {
            bar.set_length(all);
            bar.set_position(done);
        };
        let title = self.title.as_deref().unwrap_or(DEFAULT_TITLE);
        let judging = if self.review { Judging::Review(self.states) } else { Judging::None };
        let publication =
            Publication { archive, results, title, judging, cancel, progress: &progress };
        self.html.iter().try_for_each(|path| write_whole(path, html::one_page(&publication)?))?;
        let Some(site) = &self.site else { return Ok(()) };
        let draft = Draft::begin(site)?;
        html::write_site(&publication, &draft, self.logs)?;
        draft.publish()?;
        bar.finish_and_clear();
        let more =
            if self.review { "" } else { " Add --review to show the move that lost each game." };
        console::note(&format!("The site begins at {}.{more}", site.join("index.html").display()));
        Ok(())
    }
}
