//! `check`: will this bot survive a tournament?

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::options::{JobFlags, RuleFlags, start_host};
use super::{Gate, console};
use crate::error::Result;
use crate::grading::{Check, Checker, SCENARIOS, Status, merge_repeated_causes};
use crate::player::{BotArg, Entrant, Lineup, Neighbours};
use crate::report::{checks::check_report, junit, markdown};
use crate::sandbox::{Mode, Scratch};
use crate::seed::Seed;
use crate::store::files::{check_writable, write_whole};
use crate::workers;

/// Find out whether a bot will survive a tournament
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge check mybot.py --strict --junit report.xml")]
pub struct Args {
    /// A .py file, FILE.py:Class, a folder, or a built-in such as @theorist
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
    checks: &'a [Check],
}

pub fn run(args: Args) -> Result<Gate> {
    let bots = [BotArg::parse_unattended(&args.bot)?];
    args.junit.as_deref().map(check_writable).transpose()?;
    let settings = args.rules.settings(Mode::BestEffort, &bots, None);
    let scratch = Scratch::new()?;
    let bot = Lineup { scratch: &scratch, neighbours: Neighbours::Imported, withheld: &[] }
        .enter(&bots)
        .remove(0)?;
    let host = start_host(&scratch, settings)?;
    let (seed, flags) = (args.rules.seed()?, args.rules.repeated());
    let checker = Checker { host: &host, rules: &host.rules, seed, flags: &flags };
    let failing = if args.strict { Status::Warn } else { Status::Fail };
    let checks =
        play_all(&checker, &bot, args.fail_fast.then_some(failing), args.jobs.count(&host.rules))?;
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
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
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
    Ok(Gate::passed_if(passed))
}

fn play_all(
    checker: &Checker,
    bot: &Entrant,
    stop_at: Option<Status>,
    jobs: usize,
) -> Result<Vec<Check>> {
    let bar = console::progress_bar(SCENARIOS.len() as u64, "checks");
    let play = |scenario: &_| checker.run(bot, scenario).inspect(|_| bar.inc(1));
    let mut checks = vec![play(&SCENARIOS[0])?];
    checks.extend(Check::of_neighbours(bot, &checks[0]));
    // One at a time when stopping early, so that "first" means the same on every machine.
    for batch in SCENARIOS[1..].chunks(if stop_at.is_some() { 1 } else { SCENARIOS.len() }) {
        if checks[0].has_failed_to_load()
            || checks.iter().any(|check| stop_at.is_some_and(|failing| check.status >= failing))
        {
            break;
        }
        checks.extend(workers::map(jobs, batch, play)?);
    }
    merge_repeated_causes(&mut checks);
    Ok(checks)
}
