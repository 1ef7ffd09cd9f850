//! `check`: will this bot survive a tournament?

use std::io::Write;
use std::path::PathBuf;

use super::options::{JobFlags, ParamFlags, RuleFlags};
use super::{Exit, console};
use crate::caller::Caller;
use crate::check::{self, Status};
use crate::error::Result;
use crate::grading::Rubric;
use crate::report::checks::check_report;
use crate::report::{junit, markdown};
use crate::setup::PlayOptions;
use crate::store::files::write_whole;
use crate::store::outputs::check_reports;

/// Test that a bot never crashes, runs out of time or makes an illegal move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sylver-judge check mybot.py\n  sylver-judge check mybot.py --strict --junit report.xml"
)]
pub struct Args {
    /// The bot: a .py file, FILE.py:Class, a notebook, a folder, a zip, or a built-in bot such as @theorist
    bot: PathBuf,
    /// The assignment's rubric: report the imports that it does not allow, and use its clocks
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Stop at the first check that fails
    #[arg(long)]
    fail_fast: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let summary_file = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let reports = args.junit.iter().cloned().collect();
    let mut play = PlayOptions {
        reports,
        assignments: args.params.param,
        ..args.rules.resolve(args.jobs.jobs)?
    };
    let rubric = args.rubric.as_deref().map(Rubric::load).transpose()?;
    if let Some(rubric) = &rubric {
        play.clock.get_or_insert(rubric.robustness.clock);
        play.startup.get_or_insert(rubric.startup);
    }
    check_reports(play.reports.iter(), &Vec::from_iter(summary_file.iter().map(PathBuf::from)))?;
    let failing = if args.strict { Status::Warn } else { Status::Fail };
    let Args { bot, fail_fast, rubric: rubric_file, .. } = args;
    let imports = rubric.and_then(|rubric| rubric.imports);
    let options = check::Options { bot, failing, fail_fast, imports, rubric_file, play };
    let checked = check::run(options, caller)?;

    let (bot, checks, passed) = (&checked.bot, &checked.checks, checked.passed);
    console::show(args.json, &checked, || {
        format!("Checking {bot}, seed {}\n{}", checked.seed, check_report(bot, checks, passed))
    })?;
    args.junit
        .iter()
        .try_for_each(|path| write_whole(path, junit::of_checks(bot, checks, failing)))?;
    if let Some(path) = summary_file {
        let summary = markdown::check_summary(bot, checks, passed);
        let file = std::fs::File::options().append(true).create(true).open(&path);
        if let Err(cause) = file.and_then(|mut file| file.write_all(summary.as_bytes())) {
            caller.warn(format!("cannot add the summary to GITHUB_STEP_SUMMARY: {cause}"));
        }
    }
    Ok(Exit::gated_on(passed))
}
