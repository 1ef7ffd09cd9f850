//! `check`: will this bot survive a tournament?

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::host::{advise_on_preload, enter_own};
use super::options::{JobFlags, RuleFlags};
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::grading::checks::{self, Event, Status, Stop};
use crate::player::BotArg;
use crate::report::checks::{CheckReport, check_report};
use crate::report::{junit, markdown};
use crate::sandbox::{Mode, Scratch};
use crate::seed::Seed;
use crate::store::files::write_whole;
use crate::store::outputs::check_reports;
use crate::submission::FileRule;

/// Find out whether a bot will survive a tournament
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge check mybot.py --strict --junit report.xml")]
pub struct Args {
    /// A .py file, FILE.py:Class, a notebook, a folder, a zip, or a built-in such as @theorist
    bot: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Stop at the first check that fails
    #[arg(long)]
    fail_fast: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Serialize)]
struct Document<'a> {
    bot: &'a str,
    passed: bool,
    seed: Seed,
    checks: &'a [CheckReport],
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    let bots = [BotArg::parse_unattended(&args.bot)?];
    let summary_file = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let taken = args.rules.shared_files().cloned().chain(summary_file.clone().map(PathBuf::from));
    check_reports(args.junit.iter(), &taken.collect::<Vec<_>>())?;
    let settings = args.rules.settings(Mode::BestEffort, &bots, None);
    let scratch = Scratch::new()?;
    let bot = enter_own(&bots, &scratch, &[], cancel)?.remove(0);
    let host = args.rules.start_host(&scratch, settings, FileRule::Current, cancel)?;
    let (seed, flags) = (args.rules.seed()?, args.rules.beyond_the_rules());
    let failing = if args.strict { Status::Warn } else { Status::Fail };
    let settings = checks::Settings {
        long_history: true,
        rules: &host.rules,
        seed,
        jobs: args.jobs.count(&host.rules),
        stop: Stop::AtLoadError(args.fail_fast.then_some(failing)),
    };
    let bar = console::progress_bar(1, "checks");
    let checks = checks::run(&settings, &bot, &host, cancel, |event| {
        if let Event::Next { done, of, .. } = event {
            bar.set_length(of as u64);
            bar.set_position(done as u64);
        }
        Ok(())
    })?;
    drop(bar);
    advise_on_preload(&host, [&bot], cancel);
    let checks: Vec<_> = checks.iter().map(|check| CheckReport::of(check, &flags)).collect();
    let passed = checks.iter().all(|check| check.status < failing);

    if args.json {
        console::print_json(&Document { bot: &bot.name, passed, seed, checks: &checks })?;
    } else {
        console::print(&format!(
            "Checking {}, seed {seed}\n{}",
            bot.name,
            check_report(&bot.name, &checks, passed)
        ))?;
    }
    if let Some(path) = &args.junit {
        write_whole(path, junit::of_checks(&bot.name, &checks, failing))?;
    }
    if let Some(path) = summary_file {
        let summary = markdown::check_summary(&bot.name, &checks, passed);
        let appended = std::fs::File::options()
            .append(true)
            .create(true)
            .open(&path)
            .and_then(|mut file| file.write_all(summary.as_bytes()));
        if let Err(cause) = appended {
            console::warn(&format!("cannot add the summary to GITHUB_STEP_SUMMARY: {cause}"));
        }
    }
    Ok(Exit::gated_on(passed))
}
