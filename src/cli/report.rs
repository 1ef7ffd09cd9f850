//! `report`: standings from stored games.

use std::path::PathBuf;

use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::publish;
use crate::report::standings;
use crate::setup::values::title;
use crate::tournament::Results;

/// Show the standings of saved games, or publish them as a web site
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sylver-judge report results --html index.html\n  sylver-judge report results --site public --title 'Spring league' --review\n  sylver-judge report shards/* --csv standings.csv"
)]
pub struct Args {
    /// Folders that --out wrote; pass all the shards of a tournament to combine them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
}

/// `tournament` ends with the same report.
#[derive(clap::Args)]
#[command(next_help_heading = "Report", group = clap::ArgGroup::new("pages").args(["html", "site"]).multiple(true))]
pub struct ReportFlags {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write the standings as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the standings and crosstable as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write a single web page, with a sample of the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a web site as plain files, with a page for each bot and match, and every game
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    /// A CSV of public names. Each row has an id or a name, and then the name to show
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// The heading of the page or the site [default: Sylver Coinage standings]
    #[arg(long, value_name = "TEXT", requires = "pages", value_parser = title)]
    title: Option<String>,
    /// Put what the bots printed, and their tracebacks, on the page or the site
    #[arg(long, requires = "pages")]
    logs: bool,
    /// Mark the mistakes on the page or the site, and find the move that lost each game
    #[arg(long, requires = "pages")]
    review: bool,
    /// How many positions --review may look at for each move [default: 20 million for the move that lost a game; for other moves fewer, the more games there are]
    #[arg(long, value_name = "N", requires = "review")]
    states: Option<u64>,
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let (options, show) = args.report.resolve(caller);
    publish::run(&args.folders, options, caller, show).map(|()| Exit::Success)
}

impl ReportFlags {
    /// Gives the options, and the function that prints the standings.
    pub fn resolve(
        self,
        caller: Caller,
    ) -> (publish::Options, impl FnOnce(&Results) -> Result<()>) {
        let ReportFlags { json, csv, markdown, html, site, names, title, logs, review, states } =
            self;
        let show = move |results: &Results| {
            if json {
                for caveat in standings::caveats(results) {
                    caller.warn(format!("{caveat}."));
                }
            }
            console::show(json, results, || standings::as_text(results))
        };
        (publish::Options { csv, markdown, html, site, names, title, logs, review, states }, show)
    }
}
