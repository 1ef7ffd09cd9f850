//! Sets a grading up, and marks whoever needs it.

use std::collections::HashSet;

use indicatif::HumanDuration;
use itertools::Itertools;

use super::exam::{Exam, ExamResult};
use super::folder::{GradingFolder, StoredGrading};
use super::ledger::{Ledger, Member};
use super::outputs::{check_apart_from, check_outputs, inputs_of};
use super::rubric::Rubric;
use super::students::{read_class, read_gradebook};
use super::{Graded, Marks, Options};
use crate::caller::Caller;
use crate::class::Gradebook;
use crate::class::similar::{self, Likeness, Work};
use crate::error::{Error, Result};
use crate::player::{BotArg, Entrant, Host, Lineup};
use crate::rules::{self, ClockKind};
use crate::sandbox::{Scratch, backstop};
use crate::setup::{self, Stored};
use crate::store::outputs::check_reports;
use crate::submission::{Bundle, Fingerprint, Neighbours, Shared};
use crate::text::counted;
use crate::verdict::of_forfeit;
use crate::workers;

/// `before_work` is called once it is known that the reports would overwrite nothing.
pub fn run(
    mut options: Options,
    caller: Caller,
    before_work: impl FnOnce() -> Result<()>,
) -> Result<Graded> {
    check_outputs(&options)?;
    before_work()?;
    let (scratch, stored) = (Scratch::new()?, StoredGrading::in_out_folder(&options)?);
    let gradebook = read_gradebook(&options, stored.as_ref())?;
    let book = gradebook.as_ref().map(|(book, _)| book);
    let (mut graded, folder) = match options.bots.is_empty() {
        true => load_stored_marks(&options, &scratch, caller)?,
        false => mark_class(&mut options, stored.as_ref(), book, &scratch, caller)?,
    };
    if let Some((mut folder, gradebook)) = folder.zip(gradebook) {
        graded.save_gradebook(&mut folder, gradebook)?;
    }
    Ok(graded)
}

/// Plays nothing, so it also works on a grading whose exam no longer exists.
fn load_stored_marks(
    options: &Options,
    scratch: &Scratch,
    caller: Caller,
) -> Result<(Graded, Option<GradingFolder>)> {
    let folder = GradingFolder::open_stored(options.out.as_deref().unwrap_or(".".as_ref()))?;
    let mut results = folder.class_but(&HashSet::new())?;
    if results.is_empty() {
        refuse!("nobody has been marked there yet. Name the submissions too");
    }
    caller.note("no submission was named, so these are the stored marks and nothing is played");
    if options.rubric.is_some() {
        caller.warn("--rubric is not used without submissions. To mark with it, name them and choose another --out");
    }
    let ledger = Ledger::open(Some(&folder), results.iter().map(|marks| &marks.bot))?;
    results.iter_mut().try_for_each(|marks| ledger.update(marks, None))?;
    let given = given_code(options, &options.play.copy_shared(scratch, &[])?, scratch, caller)?;
    let similar = find_similar(&[], &results, Some(&folder), &given);
    let (seed, others, failures) = (folder.seed(), Vec::new(), HashSet::new());
    Ok((Graded { seed, results, others, failures, similar, gradebook: None }, Some(folder)))
}

fn mark_class(
    options: &mut Options,
    stored: Option<&StoredGrading>,
    gradebook: Option<&Gradebook>,
    scratch: &Scratch,
    caller: Caller,
) -> Result<(Graded, Option<GradingFolder>)> {
    let before = stored.map(StoredGrading::settings).transpose()?;
    let (class, mut bots) = read_class(options, stored, gradebook, scratch, caller)?;
    options.out.iter().try_for_each(|out| check_apart_from(&class, out))?;
    let rubric = Rubric::read(options, before.as_ref().map(|before| &before.rubric))?;
    let rivals = rubric.rivals(options.rubric.as_deref())?;
    let kept = before.as_ref().map(|it| Stored {
        rules: &it.rules,
        seed: it.seed,
        python: None,
        keeps_all: false,
    });
    let (rules, seed) = options.play.reconcile(kept, caller)?;

    let (play, out, cancel) = (&options.play, options.out.as_deref(), caller.cancel);
    let originals = class.iter().map(|one| one.bot.clone()).chain(rivals.clone()).collect_vec();
    let mut settings = play.host_settings(rules, &originals, out);
    settings.sources.extend(options.gradebook_file().and_then(|path| path.canonicalize().ok()));
    let lineup =
        Lineup { scratch, neighbours: Neighbours::None, withheld: &settings.withheld, cancel };
    let opponents = setup::enter_playable(&lineup, &rivals)?;
    let host = play.start_host(scratch, settings, bots.iter().chain(&opponents), caller)?;
    setup::require_named_classes(&bots, &host, seed, caller)?;
    play.warn_of_readable_seed(&host, caller);
    let given = given_code(options, &host.shared, scratch, caller)?;

    let open = |out| GradingFolder::open(out, seed, &host.rules, &rubric, &opponents);
    let mut folder = out.map(open).transpose()?;
    folder.iter().for_each(|folder| folder.assign_names(&class, &mut bots));
    let mut members = class.iter().zip(&bots).collect_vec();
    let mut others = Vec::new();
    if let Some(folder) = &mut folder {
        members.retain(|&member| !keeps_replacement_mark(folder, member, caller));
        others = folder.class_but(&members.iter().map(|(_, bot)| &bot.name).collect())?;
        folder.enrol(&members)?;
        out.map(|out| inputs_of(options).remember_in(out)).transpose()?;
        let files = bots.iter().flat_map(|bot| folder.files_of(bot)).collect_vec();
        check_reports(play.reports.iter(), &files)?;
    }
    let names = members.iter().map(|(_, bot)| &bot.name).chain(others.iter().map(|it| &it.bot));
    let mut ledger = Ledger::open(folder.as_ref(), names)?;
    others.iter_mut().try_for_each(|marks| ledger.update(marks, None))?;
    let waiting = ledger.settle_without_play(&members)?;

    let exam = Exam::new(&rubric, seed, &opponents, host.rules.max_move, cancel)?;
    // A group sits the exam once.
    let groups =
        waiting.chunk_by(|a, b| a.0.group.is_some() && a.0.group == b.0.group).collect_vec();
    let jobs = play.count_jobs(&host.rules, caller);
    let sitting = Sitting { exam: &exam, groups: &groups, jobs, host: &host, caller };
    let unmarked = ledger.marks.values().filter(|marks| marks.sections.is_empty()).count();
    sitting.announce(bots.len(), bots.len() - waiting.len() - unmarked, &rubric);
    let marked = sitting.mark_all(&mut ledger, &play.path_flags());
    if marked.is_err() && folder.is_none() {
        tell_of_unstored_marks(&ledger, caller);
    }
    marked?;
    let played = groups.iter().map(|group| group[0].1).chain(&opponents);
    setup::advise_on_preload(&host, played, caller);

    let named: HashSet<&String> = bots.iter().map(|bot| &bot.name).collect();
    let mut similar = find_similar(&members, &others, folder.as_ref(), &given);
    similar.retain(|pair| pair.sides.iter().any(|side| named.contains(&side.name)));
    let Ledger { mut marks, failures, .. } = ledger;
    let kept = others.extract_if(.., |marks| named.contains(&marks.bot));
    marks.extend(kept.map(|marks| (marks.bot.clone(), marks)));
    let results = bots.iter().filter_map(|bot| marks.remove(&bot.name)).collect();
    Ok((Graded { seed, results, others, failures, similar, gradebook: None }, folder))
}

/// Without a folder, this is all that is left of a run that stops early.
fn tell_of_unstored_marks(ledger: &Ledger, caller: Caller) {
    let line = |marks: &Marks| Some(format!("\n  {}: {:.2}", marks.bot, marks.score?));
    let lines = ledger.marks.values().filter_map(line).sorted().join("");
    if !lines.is_empty() {
        caller.status(format!(
            "Stopped. These marks are not stored; with --out DIR a run can be continued.{lines}"
        ));
    }
}

/// Whether the teacher has graded other work in place of this, which must not be undone.
fn keeps_replacement_mark(
    folder: &GradingFolder,
    (submission, bot): Member,
    caller: Caller,
) -> bool {
    let keeps =
        folder.roster().is_outdated(submission, bot) && folder.marks_of(&bot.name).is_some();
    if keeps {
        caller.note(format!(
            "{} keeps the mark of what you graded with --student, since the export holds nothing new. To go back to the export's, name it with --student",
            bot.name
        ));
    }
    keeps
}

struct Sitting<'a> {
    exam: &'a Exam<'a>,
    groups: &'a [&'a [Member<'a>]],
    jobs: usize,
    host: &'a Host<'a>,
    caller: Caller<'a>,
}

impl Sitting<'_> {
    fn groups_at_once(&self) -> usize {
        self.jobs.min(self.groups.len()).max(1)
    }

    fn announce(&self, all: usize, finished: usize, rubric: &Rubric) {
        let waves = self.groups.len().div_ceil(self.groups_at_once());
        self.caller.status(format!(
            "Grading {} with seed {}, {} at a time; {finished} marked already. At worst, if every bot uses all its time, this takes {}.",
            counted(all, "submission"),
            self.exam.seed,
            self.jobs,
            HumanDuration(self.exam.worst_case() * waves as u32),
        ));
        if self.host.rules.clock_kind == ClockKind::Cpu {
            self.caller.status(format!(
                "The CPU clock does not count sleep: a bot may add up to {} of that to each game.",
                HumanDuration(backstop(rules::duration(rubric.games.clock)))
            ));
        }
    }

    fn mark_all(&self, ledger: &mut Ledger, flags: &[String]) -> Result<()> {
        let &Sitting { exam, groups, jobs, host, caller } = self;
        let (at_once, cancel) = (self.groups_at_once(), caller.cancel);
        for opponent in exam.opponents.iter().filter(|opponent| !opponent.is_built_in()) {
            if let Some(fault) = opponent.try_loading(host, exam.seed, cancel)? {
                let why = of_forfeit(&opponent.name, &fault.cause, &host.rules);
                refuse!("the rubric's opponent {why}");
            }
        }
        // One bot may bring the machine to its limits, and the rest must still be marked.
        let sit = |index: usize| match exam.sit(groups[index][0].1, jobs / at_once, host, cancel) {
            Err(error @ (Error::Input(_) | Error::Interrupted)) => Err(error),
            result => Ok((groups[index], result)),
        };
        let (mut done, mut has_warned) = (0, false);
        caller.progress(done, groups.len() as u64, "submissions");
        workers::for_each(at_once, cancel, 0..groups.len(), sit, |(group, result)| {
            let forfeit = result.as_ref().ok().and_then(ExamResult::opponent_forfeit);
            if let Some(forfeit) = forfeit.filter(|_| !std::mem::replace(&mut has_warned, true)) {
                caller.warn(format!(
                    "an opponent is giving marks away, so fix or replace it: {forfeit}"
                ));
            }
            for &member in group {
                match &result {
                    Ok(result) => {
                        let (marks, games) = Marks::of_exam(member.1, result, flags);
                        ledger.add(member, marks, &games)?;
                    }
                    Err(error) => ledger.add_unmarked(member, error.to_string(), true)?,
                }
            }
            done += 1;
            caller.progress(done, groups.len() as u64, "submissions");
            Ok(())
        })
    }
}

/// The code that everybody was given: the shared files and the starters.
fn given_code(
    options: &Options,
    shared: &[Shared],
    scratch: &Scratch,
    caller: Caller,
) -> Result<Vec<Fingerprint>> {
    let starters = setup::enter_own(&BotArg::parse_all(&options.starters)?, scratch, &[], caller)?;
    let starters = starters.iter().filter_map(Entrant::bundle).map(Bundle::fingerprint);
    let of_shared =
        |it: &Shared| Fingerprint::of(it.files.sources().map(|code| (String::new(), code)));
    Ok(shared.iter().map(of_shared).chain(starters).collect())
}

fn find_similar(
    members: &[Member],
    stored: &[Marks],
    folder: Option<&GradingFolder>,
    given: &[Fingerprint],
) -> Vec<Likeness> {
    let group_of = |name: &str| folder?.roster().get(name)?.group.clone();
    let stored = stored.iter().filter_map(|Marks { bot, .. }| {
        Some(Work { name: bot.clone(), group: group_of(bot), code: folder?.fingerprint_of(bot)? })
    });
    let fresh = members.iter().filter_map(|(submission, bot)| {
        let group = submission.group.clone().or(group_of(&bot.name));
        Some(Work { name: bot.name.clone(), group, code: bot.bundle()?.fingerprint() })
    });
    similar::find(stored.chain(fresh).collect(), given)
}
