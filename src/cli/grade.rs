//! `grade`: marks submissions from 0 to 100, with feedback.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indicatif::HumanDuration;
use itertools::Itertools;
use serde::Serialize;

use super::inputs::{read_file, submissions};
use super::options::{JobFlags, RuleFlags, all_accepted};
use super::values::mark;
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::grading::{
    self, DEFAULT_RUBRIC, Event, Exam, ExamVersion, GradingFolder, Marks, Rubric, StoredGrading,
};
use crate::player::{BotArg, Entrant, Host, Lineup};
use crate::report::cause::{of_forfeit, sentence};
use crate::report::marks::{feedback, of_result, rows};
use crate::report::{csv, gradescope, junit, table::table};
use crate::rules::{self, Bytes, ClockKind};
use crate::sandbox::{Mode, Scratch, backstop};
use crate::seed::Seed;
use crate::store::files::write_whole;
use crate::store::outputs::check_reports;
use crate::submission::{FileRule, Neighbours};
use crate::text::counted;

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

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    if args.print_rubric {
        return console::print(DEFAULT_RUBRIC).map(|()| Exit::Success);
    }
    let at_risk = args.reports().cartesian_product(&args.out);
    let at_risk = at_risk.flat_map(|(report, out)| GradingFolder::files_at_risk_from(report, out));
    check_reports(
        args.reports(),
        &at_risk.chain(args.rules.shared_files().chain(&args.rubric).cloned()).collect_vec(),
    )?;
    let write_gradescope = |results: serde_json::Value| {
        args.gradescope.iter().try_for_each(|path| write_whole(path, results.to_string()))
    };
    // Gradescope needs a file on every path, even if the judge is killed.
    write_gradescope(gradescope::of_failure("The grader was stopped before it had finished."))?;
    let (seed, class) = mark_class(&args, cancel).inspect_err(|error| {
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
    Ok(Exit::gated_on(below == 0))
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

fn rivals_of(rubric: &Rubric, args: &Args) -> Result<Vec<BotArg>> {
    let folder = args.rubric.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let locate = |name: &String| {
        BotArg::parse_unattended(&if name.starts_with('@') {
            name.into()
        } else {
            folder.join(name)
        })
    };
    let rivals = rubric.games.opponents.iter().map(locate).collect::<Result<_>>();
    rivals.or_input(|| "the rubric's games.opponents is wrong".into())
}

fn mark_class(args: &Args, cancel: &Cancel) -> Result<(Seed, Vec<Marks>)> {
    let rubric = read_rubric(args)?;
    let own_files = args.reports().chain(&args.out).chain(&args.rubric);
    let bots = submissions(&args.bots, own_files, FileRule::Current)?;
    if args.gradescope.is_some() && bots.len() > 1 {
        return Err(Error::Input(format!(
            "--gradescope is for one submission, and there are {}. Name their folder as one bot",
            bots.len()
        )));
    }
    let (rivals, out) = (rivals_of(&rubric, args)?, args.out.as_deref());
    let mut settings = args.rules.settings(Mode::Require, &[&bots[..], &rivals].concat(), out);
    let stored = out.map_or(Ok(None), StoredGrading::read)?;
    args.rules.keep_clock_kind(&mut settings.rules, stored.as_ref().map(StoredGrading::clock_kind));
    let rule = stored.as_ref().map_or(FileRule::Current, StoredGrading::file_rule);
    let scratch = Scratch::new()?;
    let lineup = Lineup {
        scratch: &scratch,
        rule,
        neighbours: Neighbours::None,
        withheld: &settings.withheld,
    };
    let opponents = all_accepted(lineup.enter(&rivals)?)?;
    let mut students = Lineup { rule: FileRule::Current, ..lineup }.enter(&bots)?;
    let host = args.rules.start_host(&scratch, settings, rule, cancel)?;

    let open = |out| GradingFolder::open(out, args.rules.seed, &host.rules, &rubric, &opponents);
    let mut folder = out.map(open).transpose()?;
    if let Some(folder) = &mut folder {
        folder.enrol(&bots, &mut students)?;
        check_reports(
            args.reports(),
            &students.iter().flat_map(|student| folder.files_of(student)).collect_vec(),
        )?;
    }
    let seed = folder.as_ref().map_or_else(|| args.rules.seed(), |folder| Ok(folder.seed()))?;
    let version = folder.as_ref().map_or(ExamVersion::CURRENT, GradingFolder::exam_version);
    let finished = students.iter().filter_map(|student| folder.as_ref()?.finished(student));
    let mut class: HashMap<String, Marks> =
        finished.map(|marks| (marks.bot.clone(), marks)).collect();
    let waiting =
        students.iter().filter(|student| !class.contains_key(&student.name)).collect_vec();
    let exam = Exam::new(version, &rubric, seed, &opponents, host.rules.max_move, cancel)?;
    let settings =
        grading::Settings { exam: &exam, students: &waiting, jobs: args.jobs.count(&host.rules) };
    announce(&settings, class.len(), &rubric, &host);

    let bar = console::progress_bar(waiting.len() as u64, "submissions");
    let (flags, mut has_warned) = (args.rules.beyond_the_rules(), false);
    grading::run(&settings, &host, cancel, |event| {
        let marks = match event {
            Event::OpponentCannotLoad { opponent: Entrant { name, .. }, fault } => {
                let account = of_forfeit(name, &fault.cause, &host.rules);
                return Err(Error::Input(format!("the rubric's opponent {account}")));
            }
            Event::Marked { student, result } => {
                let gift =
                    result.games().find(|game| game.is_won() && game.record.reason.is_forfeit());
                if let Some(gift) = gift
                    && !std::mem::replace(&mut has_warned, true)
                {
                    let gift = sentence(&gift.record);
                    bar.suspend(|| {
                        console::warn(&format!(
                            "an opponent is giving marks away, so mend or replace it: {gift}"
                        ))
                    });
                }
                let (marks, games) = of_result(student, &result, &flags);
                folder
                    .iter()
                    .try_for_each(|folder| folder.save(&marks, &games, &feedback(&marks)))?;
                marks
            }
            Event::NotMarked { student, error } => {
                Marks { cause: Some(error.to_string()), ..Marks::blank(student) }
            }
        };
        class.insert(marks.bot.clone(), marks);
        bar.inc(1);
        Ok(())
    })?;
    Ok((seed, students.iter().filter_map(|student| class.remove(&student.name)).collect()))
}

fn announce(settings: &grading::Settings, finished: usize, rubric: &Rubric, host: &Host) {
    let (exam, waiting, jobs) = (settings.exam, settings.students.len(), settings.jobs);
    console::note(&format!(
        "Grading {} with seed {}, {jobs} at a time; {finished} marked already. At worst, if every bot uses all its time, this takes {}.",
        counted(finished + waiting, "submission"),
        exam.seed,
        HumanDuration(exam.worst_case() * waiting.div_ceil(settings.students_at_once()) as u32),
    ));
    if host.rules.clock_kind == ClockKind::Cpu {
        console::note(&format!(
            "The CPU clock does not count sleep: a bot may add up to {} of that to each game.",
            HumanDuration(backstop(rules::duration(rubric.games.clock)))
        ));
    }
}
