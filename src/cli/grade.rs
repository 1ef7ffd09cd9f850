//! `grade`: marks submissions from 0 to 100, with feedback.

use std::path::{Path, PathBuf};
use std::sync::Once;

use indicatif::HumanDuration;
use serde::Serialize;

use super::inputs::{read_file, submissions};
use super::options::{JobFlags, RuleFlags, start_host};
use super::values::mark;
use super::{Gate, console};
use crate::error::{Blame, Error, Result};
use crate::grading::{DEFAULT_RUBRIC, Exam, Gradebook, Marks, Rubric};
use crate::player::{BotArg, Entrant, Lineup, Neighbours};
use crate::referee::Record;
use crate::report::marks::{feedback, rows};
use crate::report::{csv, gradescope, junit, table::table};
use crate::rules::{self, Bytes, ClockKind};
use crate::sandbox::{Mode, Scratch, backstop};
use crate::seed::Seed;
use crate::store::files::{check_writable, write_whole};
use crate::text::counted;
use crate::workers;

/// Mark submissions from 0 to 100, with feedback
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sylver-judge grade submissions/* --out feedback --csv marks.csv
  sylver-judge grade --print-rubric > rubric.toml")]
pub struct Args {
    /// Each student's .py file or folder
    #[arg(value_name = "BOT", required_unless_present = "print_rubric")]
    bots: Vec<PathBuf>,
    /// Weights, counts, clocks and opponents; --clock and --startup override its times
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Print the default rubric, to edit
    #[arg(long, exclusive = true)]
    print_rubric: bool,
    /// Exit 1 if any submission scores below this
    #[arg(long, value_name = "MARK", value_parser = mark)]
    pass: Option<f64>,
    /// Write each student's feedback and games here; run again to resume
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write the marks as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json, for one submission
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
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
}

#[derive(Serialize)]
struct Document<'a> {
    seed: Seed,
    results: &'a [Marks],
}

pub fn run(args: Args) -> Result<Gate> {
    if args.print_rubric {
        return console::print(DEFAULT_RUBRIC).map(|()| Gate::Passed);
    }
    args.reports().try_for_each(|path| check_writable(path))?;
    let write_gradescope = |results: serde_json::Value| {
        args.gradescope.iter().try_for_each(|path| write_whole(path, results.to_string()))
    };
    // Gradescope needs a file on every path, even if the judge is killed.
    write_gradescope(gradescope::of_failure("The grader was stopped before it had finished."))?;
    let (seed, class) = mark_class(&args).inspect_err(|error| {
        let _ = write_gradescope(gradescope::of_failure(&error.to_string()));
        if matches!(error, Error::Interrupted) && args.out.is_some() {
            console::note(
                "Every finished student is stored. Run the same command again to mark the rest.",
            );
        }
    })?;
    write_gradescope(gradescope::of_marks(&class[0]))?;
    if args.json {
        console::print_json(&Document { seed, results: &class })?;
    } else {
        let (header, rows) = rows(&class, if class.len() == 1 { 1000 } else { 70 });
        console::print(&table(&header, rows))?;
    }
    if let Some(path) = &args.csv {
        let (header, rows) = rows(&class, 1000);
        write_whole(path, csv::table(&header, rows))?;
    }
    if let Some(path) = &args.junit {
        write_whole(path, junit::of_marks(&class))?;
    }
    if let Some(unmarked) = class.iter().find(|marks| marks.score.is_none()) {
        let cause = unmarked.cause.as_deref().unwrap_or_default();
        return Err(Error::Judge(format!(
            "{} has no mark: {cause}. Then run this again",
            unmarked.bot
        )));
    }
    let below = class.iter().filter(|marks| marks.score < args.pass).count();
    if below > 0 {
        console::note(&format!("{} scored below --pass", counted(below, "submission")));
    }
    Ok(Gate::passed_if(below == 0))
}

fn read_rubric(args: &Args) -> Result<Rubric> {
    let text = args.rubric.as_deref().map(|path| read_file(path, Bytes(1 << 20))).transpose()?;
    let text = text.as_deref().unwrap_or(DEFAULT_RUBRIC.as_bytes());
    let mut rubric = Rubric::parse(text).or_input(|| "the rubric is wrong".into())?;
    if let Some(clock) = args.rules.clock {
        (rubric.robustness.clock, rubric.puzzles.clock, rubric.games.clock) = (clock, clock, clock);
    }
    rubric.startup = args.rules.startup.unwrap_or(rubric.startup);
    Ok(rubric)
}

fn mark_class(args: &Args) -> Result<(Seed, Vec<Marks>)> {
    let rubric = read_rubric(args)?;
    let bots = submissions(&args.bots, args.reports().chain(&args.out).chain(&args.rubric))?;
    if args.gradescope.is_some() && bots.len() > 1 {
        return Err(Error::Input(format!(
            "--gradescope is for one submission, and there are {}. Name their folder as one bot",
            bots.len()
        )));
    }
    let folder = args.rubric.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let locate = |name: &String| {
        BotArg::parse_unattended(&if name.starts_with('@') {
            name.into()
        } else {
            folder.join(name)
        })
    };
    let rivals = rubric
        .games
        .opponents
        .iter()
        .map(locate)
        .collect::<Result<Vec<_>>>()
        .or_input(|| "the rubric's games.opponents is wrong".into())?;

    let mut settings =
        args.rules.settings(Mode::Require, &[&bots[..], &rivals].concat(), args.out.as_deref());
    let kind = args.out.as_deref().map_or(Ok(None), Gradebook::clock_kind)?;
    args.rules.keep_clock_kind(&mut settings.rules, kind);
    let scratch = Scratch::new()?;
    let lineup =
        Lineup { scratch: &scratch, neighbours: Neighbours::None, withheld: &settings.withheld };
    let opponents = lineup.enter(&rivals).into_iter().collect::<Result<Vec<_>>>()?;
    let students = lineup.enter_batch(&bots)?;
    let host = start_host(&scratch, settings)?;
    let gradebook = args
        .out
        .as_deref()
        .map(|out| Gradebook::open(out, args.rules.seed, &host.rules, &rubric, &opponents))
        .transpose()?;
    let seed =
        gradebook.as_ref().map_or_else(|| args.rules.seed(), |gradebook| Ok(gradebook.seed))?;

    let stored =
        |student| gradebook.as_ref().map_or(Ok(None), |gradebook| gradebook.finished(student));
    let mut class = students.iter().map(stored).collect::<Result<Vec<_>>>()?;
    let waiting: Vec<(usize, &Entrant)> =
        students.iter().enumerate().filter(|(index, _)| class[*index].is_none()).collect();
    let jobs = args.jobs.count(&host.rules);
    let at_once = jobs.min(waiting.len()).max(1);
    console::note(&format!(
        "Grading {} with seed {seed}, {jobs} at a time; {} marked already. At worst, if every bot uses all its time, this takes {}.",
        counted(students.len(), "submission"),
        students.len() - waiting.len(),
        HumanDuration(rubric.worst_case() * waiting.len().div_ceil(at_once) as u32),
    ));
    if host.rules.clock_kind == ClockKind::Cpu {
        console::note(&format!(
            "The CPU clock does not count sleep: a bot may add up to {} of that to each game.",
            HumanDuration(backstop(rules::duration(rubric.games.clock)))
        ));
    }
    let flags = args.rules.beyond_the_rules();
    let exam = Exam::new(&host, &rubric, seed, &opponents, &flags)?;
    let bar = console::progress_bar(waiting.len() as u64, "submissions");
    let warned = Once::new();
    let mark = |(index, student): (usize, &Entrant)| match exam.mark(student, jobs / at_once) {
        Ok((marks, games)) => {
            let is_gift = |game: &&Record| game.reason.is_forfeit() && game.was_won_by(&marks.bot);
            if let Some(Record { detail, .. }) = games.iter().find(is_gift) {
                let warning =
                    format!("an opponent is giving marks away, so mend or replace it: {detail}");
                warned.call_once(|| bar.suspend(|| console::warn(&warning)));
            }
            if let Some(gradebook) = &gradebook {
                gradebook.save(&marks, &games, &feedback(&marks))?;
            }
            Ok((index, marks))
        }
        // One bot may bring the machine to its limits, and the rest must still be marked.
        Err(Error::Judge(cause)) => {
            Ok((index, Marks { cause: Some(cause), ..Marks::blank(student) }))
        }
        Err(error) => Err(error),
    };
    workers::for_each(at_once, waiting.into_iter(), mark, |(index, marks)| {
        class[index] = Some(marks);
        bar.inc(1);
        Ok(())
    })?;
    Ok((seed, class.into_iter().flatten().collect()))
}
