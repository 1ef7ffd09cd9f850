//! `grade`: marks submissions from 0 to 100, with feedback.

use std::collections::BTreeMap;
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::options::{JobFlags, RuleFlags, SubmissionFlags};
use super::{Exit, console};
use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::grading::{self, Graded, Marks, Moved};
use crate::report::gradescope::{self, Visibility};
use crate::report::similar::{self, SimilarPair};
use crate::report::{class, class_page, feedback_zip, gradebook, junit};
use crate::seed::Seed;
use crate::setup::PlayOptions;
use crate::setup::values::{mark, points};
use crate::shard::Shard;
use crate::store::files::write_whole;

/// Mark submissions from 0 to 100, with feedback
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("submissions").multiple(true), after_help = "\
Examples:
  sylver-judge grade submissions.zip --list
  sylver-judge grade submissions.zip --out hw3 --gradebook export.csv --column HW3
  sylver-judge grade late.py --student 1042 --out hw3
  sylver-judge grade --out hw3 --regrade --rubric new.toml
  sylver-judge grade repositories --roster roster.csv --out hw3
  sylver-judge grade submissions/* --out feedback --csv marks.csv
  sylver-judge grade --out hw3 --csv marks.csv
  sylver-judge grade --print-rubric > rubric.toml")]
pub struct Args {
    /// A Canvas, Moodle, Blackboard, Brightspace or Gradescope export, or each student's file, notebook, folder or zip.
    /// If you pass none, the outputs in --out are written again and nothing is played
    #[arg(value_name = "BOT", group = "submissions", required_unless_present_any = ["print_rubric", "out", "export"])]
    bots: Vec<PathBuf>,
    /// Only list the students and their bots; run nothing
    #[arg(long, requires = "submissions")]
    list: bool,
    /// The student whose late work this is, or whom to take from an export; repeat it for a group
    #[arg(long, value_name = "ID", requires = "submissions", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    student: Vec<String>,
    /// A CSV of the students' ids and names, used to match files and folders to students
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    submissions: SubmissionFlags,
    /// How to mark: your rubric file, @default or @advanced
    #[arg(long, value_name = "RUBRIC")]
    rubric: Option<PathBuf>,
    /// Print the default rubric, or the built-in one given with --rubric, so that you can edit it
    #[arg(long, conflicts_with_all = ["submissions", "list", "out", "json"])]
    print_rubric: bool,
    /// Exit 1 if any submission scores below this
    #[arg(long, value_name = "MARK", value_parser = mark)]
    pass: Option<f64>,
    /// The folder for the marks, the feedback and the report. Run the command again to continue a stopped run
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Mark everybody in --out again, with a changed rubric or changed rules
    #[arg(long, requires = "out", conflicts_with_all = ["list", "gradescope"])]
    regrade: bool,
    /// Mark only part I of N of the class, to split it across machines. All parts need the same --seed-file
    #[arg(long, value_name = "I/N", requires_all = ["out", "submissions"], conflicts_with_all = ["list", "regrade", "student", "gradebook", "compare_with", "gradescope"])]
    shard: Option<Shard>,
    /// Combine the folders that --shard wrote into --out
    #[arg(long, value_name = "DIR", num_args = 1.., requires = "out", conflicts_with_all = ["submissions", "regrade"])]
    merge: Vec<PathBuf>,
    /// The CSV exported from your gradebook. The file to import is then written to DIR/gradebook.csv
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column to fill: its heading, or a part of the heading
    #[arg(long, value_name = "TEXT", requires = "gradebook")]
    column: Option<String>,
    /// What full marks are worth in that column [default: what the gradebook says]
    #[arg(long, value_name = "N", requires = "gradebook", value_parser = points)]
    points: Option<f64>,
    /// Replace marks that were typed into the gradebook, but never an excuse
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Code that you handed out, so that it is never marked as a student's work or reported as copied; may be repeated
    #[arg(long, value_name = "BOT")]
    starter: Vec<PathBuf>,
    /// Also look for copies of this earlier work, such as last year's export or grading; may be repeated
    #[arg(long, value_name = "PATH")]
    compare_with: Vec<PathBuf>,
    /// Write the marks as CSV; with --out, it lists everybody in that folder
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json, for one submission
    #[arg(long, value_name = "FILE", requires = "bots", conflicts_with = "export")]
    gradescope: Option<PathBuf>,
    /// When Gradescope shows students their tests and their score
    #[arg(long, value_name = "WHEN", default_value = "visible", requires = "gradescope")]
    visibility: Visibility,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Serialize)]
struct Document<'a> {
    seed: Seed,
    results: &'a [Marks],
    similar: &'a [SimilarPair],
    #[serde(skip_serializing_if = "Option::is_none")]
    moved: Option<&'a [Moved]>,
}

impl Args {
    fn resolve(&self) -> Result<grading::Options> {
        let reports = [&self.csv, &self.junit, &self.gradescope].into_iter().flatten();
        let SubmissionFlags { export, entry } = &self.submissions;
        Ok(grading::Options {
            bots: self.bots.iter().chain(export).cloned().collect(),
            exports: export.clone(),
            students: self.student.clone(),
            entries: entry.clone(),
            rubric: self.rubric.clone(),
            out: self.out.clone(),
            regrade: self.regrade,
            shard: self.shard,
            merge: self.merge.clone(),
            gradebook: self.gradebook.clone(),
            column: self.column.clone(),
            points: self.points,
            overwrite: self.overwrite,
            roster: self.roster.clone(),
            starters: self.starter.clone(),
            compare_with: self.compare_with.clone(),
            is_for_gradescope: self.gradescope.is_some(),
            play: PlayOptions {
                reports: reports.cloned().collect(),
                ..self.rules.resolve(self.jobs.jobs)?
            },
        })
    }

    fn write_gradescope(&self, results: gradescope::Results) -> Result<()> {
        let json = serde_json::to_string(&results).expect("the results are plain data");
        self.gradescope.iter().try_for_each(|path| write_whole(path, &json))
    }
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    if args.print_rubric {
        return console::print(grading::rubric_to_print(args.rubric.as_deref())?)
            .map(|()| Exit::Success);
    }
    if args.list {
        let found = grading::list(&args.resolve()?, caller)?;
        let text = || class::listing(&found.iter().collect_vec());
        return console::show(args.json, &BTreeMap::from([("results", &found)]), text)
            .map(|()| Exit::Success);
    }
    // Gradescope needs a file on every path, even if the judge is killed.
    let mut has_begun = false;
    let stopped = gradescope::of_failure("The grader was stopped before it had finished.");
    let graded = grading::run(args.resolve()?, caller, || {
        has_begun = true;
        args.write_gradescope(stopped)
    });
    if let Some(error) = graded.as_ref().err().filter(|_| has_begun) {
        let _ = args.write_gradescope(gradescope::of_failure(&error.to_string()));
        if matches!(error, Error::Interrupted) && args.out.is_some() {
            caller.status(match args.regrade {
                true => "A regrade changes no mark until it ends. Run the same command again to continue.",
                false => "Every finished student is stored. Run the same command again to mark the rest.",
            });
        }
    }
    print_marks(&args, &graded?, caller)
}

fn print_marks(args: &Args, graded: &Graded, caller: Caller) -> Result<Exit> {
    let (seed, results, moved) = (graded.seed, &graded.results, graded.moved.as_deref());
    if let Some(first) = results.first() {
        args.write_gradescope(gradescope::of_marks(first, args.visibility))?;
    }
    let similar = &graded.similar_to_results().map(SimilarPair::of).collect_vec();
    console::show(args.json, &Document { seed, results, similar, moved }, || {
        let table = class::marks_table(&results.iter().collect_vec());
        table + &similar::list(similar) + &moved.map(class::moved).unwrap_or_default()
    })?;
    if let Some(saved) = &graded.gradebook {
        saved.filled.warnings().for_each(|line| caller.warn(line));
        caller.status(gradebook::summary(saved));
    }
    graded.warnings.iter().for_each(|line| caller.warn(line));
    if let Some(returned) = &graded.returned {
        feedback_zip::warnings(returned).for_each(|line| caller.warn(line));
        feedback_zip::summary(returned).into_iter().for_each(|text| caller.status(text));
    }
    args.csv.iter().try_for_each(|path| write_whole(path, class::csv(&graded.everybody())))?;
    args.junit.iter().try_for_each(|path| write_whole(path, junit::of_marks(results)))?;
    if let Some(folder) = graded.folder.as_ref().filter(|folder| !folder.is_shard()) {
        let page = class_page::write(graded, folder, caller.cancel)?;
        caller.status(format!("To see the class, open {}. Keep it private.", page.display()));
    }
    class::unlisted_imports(results).into_iter().for_each(|text| caller.warn(text));
    class::unmet_needs(&graded.needs()).into_iter().for_each(|text| caller.warn(text));
    let unmarked = graded.unmarked()?;
    if !unmarked.is_empty() {
        caller.warn(format!(
            "no mark yet for {}. The table gives the cause for each, and what to do",
            unmarked.join("; ")
        ));
    }
    let shortfall = args.pass.and_then(|pass| class::shortfall(results, pass));
    shortfall.iter().for_each(|text| caller.status(text));
    Ok(Exit::gated_on(shortfall.is_none()))
}
