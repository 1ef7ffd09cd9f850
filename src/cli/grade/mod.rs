//! `grade`: marks submissions from 0 to 100, with feedback.

mod class;
mod ledger;
mod marking;
mod publish;
mod rubric;

use std::path::PathBuf;

use itertools::Itertools;

use super::options::{JobFlags, RuleFlags};
use super::submissions::EntryFlags;
use super::values::{mark, points};
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::grading::{GRADEBOOK_FILE, GradingFolder};
use crate::report::gradescope::{self, Visibility};
use crate::sandbox::Scratch;
use crate::store::files::write_whole;
use crate::store::outputs::check_reports;
use class::Class;

/// Mark submissions from 0 to 100, with feedback
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge grade submissions.zip --list
  sylver-judge grade submissions.zip --out hw3 --gradebook export.csv --column HW3
  sylver-judge grade late.py --student 1042 --out hw3
  sylver-judge grade submissions/* --out feedback --csv marks.csv
  sylver-judge grade --print-rubric > rubric.toml")]
pub struct Args {
    /// A Canvas, Moodle, Blackboard or Gradescope export, or each student's file, notebook, folder or zip
    #[arg(value_name = "BOT", required_unless_present = "print_rubric")]
    bots: Vec<PathBuf>,
    /// Show who and what was found, and run nothing
    #[arg(long)]
    list: bool,
    /// Whose the one submission is, or whom to take from an export; repeat it for a group
    #[arg(long, value_name = "ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    student: Vec<String>,
    #[command(flatten)]
    entries: EntryFlags,
    /// @default, @advanced, @classic, or a file of weights, counts, clocks and opponents; --clock and --startup override its times
    #[arg(long, value_name = "RUBRIC")]
    rubric: Option<PathBuf>,
    /// Print the default rubric, or the built-in one that --rubric names, to edit
    #[arg(long, conflicts_with_all = ["bots", "list", "out", "json"])]
    print_rubric: bool,
    /// Exit 1 if any submission scores below this
    #[arg(long, value_name = "MARK", value_parser = mark)]
    pass: Option<f64>,
    /// Write each student's feedback and games here; run again to resume
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The CSV that your gradebook exports; a copy with the marks goes to DIR/gradebook.csv
    #[arg(long, value_name = "FILE", requires = "column")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column to fill: its heading, or enough of it
    #[arg(long, value_name = "TEXT", requires = "gradebook")]
    column: Option<String>,
    /// What full marks are worth in that column [default: what the gradebook says]
    #[arg(long, value_name = "N", requires = "gradebook", value_parser = points)]
    points: Option<f64>,
    /// Code that the class was given, which does not count as similar; may be repeated
    #[arg(long, value_name = "BOT")]
    starter: Vec<PathBuf>,
    /// Write the marks as CSV; with --out, those of everybody who was marked there
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json, for one submission
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// When Gradescope shows students their tests and their score
    #[arg(long, value_name = "WHEN", default_value = "visible", requires = "gradescope")]
    visibility: Visibility,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Args {
    fn reports(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.csv, &self.junit, &self.gradescope].into_iter().flatten()
    }

    fn check_reports(&self) -> Result<()> {
        if self.gradebook.is_some() && self.out.is_none() {
            return Err(Error::Input(format!(
                "--gradebook writes {GRADEBOOK_FILE} under --out. Add --out DIR"
            )));
        }
        let at_risk = self.reports().cartesian_product(&self.out);
        let at_risk =
            at_risk.flat_map(|(report, out)| GradingFolder::files_at_risk_from(report, out));
        let filled = self.out.iter().map(|out| out.join(GRADEBOOK_FILE));
        let filled = filled.filter(|filled| self.gradebook.is_some() || filled.exists());
        let inputs = self.rules.shared_files().chain(&self.rubric).chain(&self.gradebook).cloned();
        check_reports(self.reports(), &at_risk.chain(filled).chain(inputs).collect_vec())
    }

    fn write_gradescope(&self, results: serde_json::Value) -> Result<()> {
        self.gradescope.iter().try_for_each(|path| write_whole(path, results.to_string()))
    }
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    if args.print_rubric {
        return console::print(rubric::text_to_print(&args)?).map(|()| Exit::Success);
    }
    if args.list {
        let scratch = Scratch::new()?;
        return publish::listing(&args, &Class::read(&args, &scratch, cancel)?);
    }
    args.check_reports()?;
    // Gradescope needs a file on every path, even if the judge is killed.
    args.write_gradescope(gradescope::of_failure(
        "The grader was stopped before it had finished.",
    ))?;
    let mark = || {
        let scratch = Scratch::new()?;
        marking::mark(&args, Class::read(&args, &scratch, cancel)?, &scratch, cancel)
    };
    let marked = mark().inspect_err(|error| {
        let _ = args.write_gradescope(gradescope::of_failure(&error.to_string()));
        if matches!(error, Error::Interrupted) && args.out.is_some() {
            console::note(
                "Every finished student is stored. Run the same command again to mark the rest.",
            );
        }
    })?;
    publish::marks(&args, marked)
}
