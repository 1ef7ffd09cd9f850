//! Sets a grading up, and marks whoever needs it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indicatif::HumanDuration;
use itertools::Itertools;

use super::Args;
use super::class::Class;
use super::ledger::{Ledger, Member};
use super::rubric::{read_rubric, rivals_of};
use crate::cancel::Cancel;
use crate::cli::console;
use crate::cli::host::{advise_on_preload, all_accepted, enter_own};
use crate::cli::inputs::read_file;
use crate::cli::options::keep_preload;
use crate::error::{Blame, Error, Result};
use crate::grading::overrides::{self, EMPTY_OVERRIDES, Override};
use crate::grading::similar::{self, Likeness, Work};
use crate::grading::{
    self, Event, Exam, ExamResult, ExamVersion, Gradebook, GradingFolder, Marks, OVERRIDES_FILE,
    Rubric, StoredGrading, Target,
};
use crate::player::{BotArg, Entrant, Host, Lineup};
use crate::report::cause::{of_forfeit, sentence};
use crate::report::marks::of_result;
use crate::rules::{self, Bytes, ClockKind};
use crate::sandbox::{Mode, Scratch, backstop};
use crate::seed::Seed;
use crate::store::files::write_whole;
use crate::store::outputs::check_reports;
use crate::submission::{Bundle, FileRule, Fingerprint, Neighbours};
use crate::text::counted;

pub struct Marked {
    pub seed: Seed,
    /// Of those that the command named, in its order.
    pub results: Vec<Marks>,
    /// Of everybody else in the folder.
    pub earlier: Vec<Marks>,
    /// The names that have no mark through the machine's fault.
    pub failures: HashSet<String>,
    pub similar: Vec<Likeness>,
    pub folder: Option<GradingFolder>,
    pub gradebook: Option<(Gradebook, Target)>,
}

pub fn mark(args: &Args, class: Class, scratch: &Scratch, cancel: &Cancel) -> Result<Marked> {
    let Class { submissions, mut students, gradebook, stored } = class;
    let rubric = read_rubric(args, stored.as_ref())?;
    let (rivals, out) = (rivals_of(&rubric, args)?, args.out.as_deref());
    let bots = submissions.iter().map(|one| one.bot.clone()).chain(rivals.clone()).collect_vec();
    let mut settings = args.rules.settings(Mode::Require, &bots, out);
    settings.sources.extend(args.gradebook.iter().filter_map(|path| path.canonicalize().ok()));
    let kept = stored.as_ref().map(StoredGrading::rules);
    args.rules.keep_clock_kind(&mut settings.rules, kept.map(|rules| rules.clock_kind));
    keep_preload(&mut settings.rules, kept);
    let rule = stored.as_ref().map_or(FileRule::Current, StoredGrading::file_rule);
    let lineup = Lineup {
        scratch,
        rule,
        neighbours: Neighbours::None,
        withheld: &settings.withheld,
        cancel,
    };
    let opponents = all_accepted(lineup.enter(&rivals)?)?;
    let starters = args
        .starter
        .iter()
        .map(|path| BotArg::parse_unattended(path))
        .collect::<Result<Vec<_>>>()?;
    let starters = enter_own(&starters, scratch, &[], cancel)?;
    let host = args.rules.start_host(scratch, settings, rule, cancel)?;
    args.rules.warn_of_readable_seed(&host);

    let open =
        |out| GradingFolder::open(out, args.rules.given_seed(), &host.rules, &rubric, &opponents);
    let mut folder = out.map(open).transpose()?;
    folder.iter().for_each(|folder| folder.assign_names(&submissions, &mut students));
    let members = submissions.iter().zip(&students).collect_vec();
    let (mut earlier, overrides, current) = match folder.as_mut().zip(out) {
        Some((folder, out)) => take_up(args, folder, out, &members)?,
        None => (Vec::new(), HashMap::new(), members.clone()),
    };
    let seed = folder.as_ref().map_or_else(|| args.rules.seed(), |folder| Ok(folder.seed()))?;
    let version = folder.as_ref().map_or(ExamVersion::CURRENT, GradingFolder::exam_version);
    let mut ledger = Ledger::new(folder.as_ref(), overrides);
    earlier.iter_mut().try_for_each(|marks| ledger.update(marks, None))?;
    let waiting = ledger.settle_without_play(&current)?;
    let exam = Exam::new(version, &rubric, seed, &opponents, host.rules.max_move, cancel)?;
    // A group sits the exam once.
    let groups =
        waiting.chunk_by(|a, b| a.0.group.is_some() && a.0.group == b.0.group).collect_vec();
    let sitting = groups.iter().map(|group| group[0].1).collect_vec();
    let settings =
        grading::Settings { exam: &exam, students: &sitting, jobs: args.jobs.count(&host.rules) };
    let unmarked = ledger.marks.values().filter(|marks| marks.sections.is_empty()).count();
    announce(&settings, members.len(), members.len() - waiting.len() - unmarked, &rubric, &host);
    play(&mut ledger, args, &settings, &groups, &host, cancel)?;
    advise_on_preload(&host, sitting.iter().copied().chain(&opponents), cancel);

    let shared = host.shared.iter().map(|shared| {
        Fingerprint::of(shared.files.sources().map(|source| (String::new(), source)))
    });
    let given = shared
        .chain(starters.iter().filter_map(Entrant::bundle).map(Bundle::fingerprint))
        .collect_vec();
    let named: HashSet<&String> = students.iter().map(|student| &student.name).collect();
    let mut similar = similar::find(works(&current, &earlier, folder.as_ref()), &given);
    similar.retain(|pair| pair.sides.iter().any(|side| named.contains(&side.name)));
    let Ledger { mut marks, failures, .. } = ledger;
    marks.extend(
        earlier
            .extract_if(.., |marks| named.contains(&marks.bot))
            .map(|marks| (marks.bot.clone(), marks)),
    );
    let results = students.iter().filter_map(|student| marks.remove(&student.name)).collect();
    Ok(Marked { seed, results, earlier, failures, similar, folder, gradebook })
}

/// Enrols the members. Gives the stored marks that this run leaves as they are, the teacher's
/// overrides, and the members whose work is not older than what was marked in its place.
#[allow(clippy::type_complexity, reason = "they are named where they are taken apart")]
fn take_up<'a>(
    args: &Args,
    folder: &mut GradingFolder,
    out: &Path,
    members: &[Member<'a>],
) -> Result<(Vec<Marks>, HashMap<String, Override>, Vec<Member<'a>>)> {
    let (outdated, current): (Vec<Member>, Vec<Member>) =
        members.iter().partition(|(submission, student)| {
            folder.roster().is_outdated(submission, student)
                && folder.marks_of(&student.name).is_some()
        });
    for (_, Entrant { name, .. }) in outdated {
        console::note(&format!(
            "note: {name} keeps the mark of what you graded with --student, since the export holds nothing new. To go back to the export's, name it with --student"
        ));
    }
    let names: HashSet<&String> = current.iter().map(|(_, student)| &student.name).collect();
    let earlier = folder.class_but(&names)?;
    folder.enrol(current.iter().copied())?;
    check_reports(
        args.reports(),
        &members.iter().flat_map(|(_, student)| folder.files_of(student)).collect_vec(),
    )?;
    let path = out.join(OVERRIDES_FILE);
    if !path.exists() && folder.roster().accounts().next().is_some() {
        write_whole(&path, EMPTY_OVERRIDES)?;
    }
    let text = if path.exists() { read_file(&path, Bytes(1 << 20))? } else { Vec::new() };
    let id_of = |name: &String| Some(folder.account_of(name)?.student.id.clone());
    let class = names
        .into_iter()
        .chain(earlier.iter().map(|marks| &marks.bot))
        .map(|name| (name.clone(), id_of(name)));
    let overrides =
        overrides::parse(&text).and_then(|all| overrides::assign(all, &class.collect_vec()));
    Ok((earlier, overrides.or_input(|| format!("{} is wrong", path.display()))?, current))
}

fn play(
    ledger: &mut Ledger,
    args: &Args,
    settings: &grading::Settings,
    groups: &[&[Member]],
    host: &Host,
    cancel: &Cancel,
) -> Result<()> {
    let bar = console::progress_bar(groups.len() as u64, "submissions");
    let (flags, mut has_warned) = (args.rules.beyond_the_rules(), false);
    let groups: HashMap<&String, &[Member]> =
        groups.iter().map(|&group| (&group[0].1.name, group)).collect();
    grading::run(settings, host, cancel, |event| {
        match event {
            Event::OpponentCannotLoad { opponent: Entrant { name, .. }, fault } => {
                let account = of_forfeit(name, &fault.cause, &host.rules);
                return Err(Error::Input(format!("the rubric's opponent {account}")));
            }
            Event::Marked { student, result } => {
                if let Some(gift) =
                    gift_in(&result).filter(|_| !std::mem::replace(&mut has_warned, true))
                {
                    bar.suspend(|| {
                        console::warn(&format!(
                            "an opponent is giving marks away, so mend or replace it: {gift}"
                        ))
                    });
                }
                for &member in groups[&student.name] {
                    let (marks, games) = of_result(member.1, &result, &flags);
                    ledger.add(member, marks, &games)?;
                }
            }
            Event::NotMarked { student, error } => {
                let mut members = groups[&student.name].iter();
                members
                    .try_for_each(|&member| ledger.add_unmarked(member, error.to_string(), true))?;
            }
        }
        bar.inc(1);
        Ok(())
    })
}

fn gift_in(result: &ExamResult) -> Option<String> {
    let gift = result.games().find(|game| game.is_won() && game.record.reason.is_forfeit());
    gift.map(|game| sentence(&game.record))
}

fn works(current: &[Member], earlier: &[Marks], folder: Option<&GradingFolder>) -> Vec<Work> {
    let group_of = |name: &str| folder?.roster().get(name)?.group.clone();
    let stored = earlier.iter().filter_map(|Marks { bot, .. }| {
        Some(Work { name: bot.clone(), group: group_of(bot), code: folder?.fingerprint_of(bot)? })
    });
    let fresh = current.iter().filter_map(|(submission, student)| {
        let group = submission.group.clone().or(group_of(&student.name));
        Some(Work { name: student.name.clone(), group, code: student.bundle()?.fingerprint() })
    });
    stored.chain(fresh).collect()
}

fn announce(
    settings: &grading::Settings,
    all: usize,
    finished: usize,
    rubric: &Rubric,
    host: &Host,
) {
    let (exam, waiting, jobs) = (settings.exam, settings.students.len(), settings.jobs);
    console::note(&format!(
        "Grading {} with seed {}, {jobs} at a time; {finished} marked already. At worst, if every bot uses all its time, this takes {}.",
        counted(all, "submission"),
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
