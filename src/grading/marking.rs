//! Marks the submissions that the command names, and stores each student as they finish.

use itertools::Itertools;

use super::Marks;
use super::conditions::Conditions;
use super::folder::GradingFolder;
use super::ledger::{Ledger, Member};
use super::lesson::Lesson;
use super::outputs::inputs_of;
use super::sitting::{Candidate, Games, Sitting};
use crate::caller::Caller;
use crate::class::Arrival;
use crate::error::Result;
use crate::player::Host;
use crate::record::RefusalKind;
use crate::store::Copies;
use crate::text::counted;
use crate::verdict::of_refusal;

/// Whether a student's stored mark must stay, although the export holds other work for them.
pub fn keeps_stored_mark(
    folder: &GradingFolder,
    (submission, bot): Member,
    caller: Caller,
) -> bool {
    let is_outdated = folder.stored.submissions.is_outdated(submission, bot);
    let has_no_code = submission.arrival == Arrival::Exported
        && bot.refusal().is_some_and(|refusal| refusal.why == RefusalKind::NoEntryFile);
    let stored = (is_outdated || has_no_code).then(|| folder.marks_of(&bot.name)).flatten();
    let Some(Marks { bot: name, identity, .. }) = stored else { return false };
    if is_outdated && (identity != bot.identity() || identity.sha256.is_none()) {
        caller.note(format!(
            "{name} keeps the mark of what you graded with --student, since the export has nothing new. To mark the work in the export instead, pass the export with --student"
        ));
    } else if has_no_code && identity.sha256.is_some() {
        caller.warn(format!(
            "{name} keeps their earlier mark, since their new upload has no bot in it. To mark that upload anyway, pass the export with --student"
        ));
    } else {
        return false;
    }
    true
}

/// `named` counts the submissions, with those that are not among the members.
pub fn mark(
    ledger: &mut Ledger,
    members: &[Member],
    named: usize,
    conditions: &Conditions,
    host: &Host,
) -> Result<()> {
    let caller = conditions.caller;
    let (finished, rest): (Vec<Member>, Vec<Member>) = members.iter().partition(|(_, bot)| {
        let stored = ledger.folder.as_ref().zip(ledger.marks.get(&bot.name));
        stored.is_some_and(|(folder, marks)| folder.is_finished(marks, bot))
    });
    if !rest.is_empty() {
        ledger.folder.iter().try_for_each(GradingFolder::require_same_champion)?;
    }
    let exam = conditions.exam()?;
    let sitting = Sitting::new(conditions, &exam, host);
    sitting.require_working_opponents()?;
    // A student who has marks for other work is enrolled with their new marks, and not before.
    let is_new = |(_, bot): &&Member| !ledger.marks.contains_key(&bot.name);
    let at_once = finished.iter().chain(rest.iter().filter(is_new)).copied().collect_vec();
    if let Some(folder) = &mut ledger.folder {
        let bots = members.iter().map(|(_, bot)| *bot);
        Copies::of(folder.path()).keep(bots.chain(conditions.own_opponents()), &host.shared)?;
        inputs_of(conditions.options).remember_in(folder.path())?;
        conditions.remember_in(&mut folder.stored.remembered);
        at_once.iter().for_each(|(submission, bot)| _ = folder.enrol(submission, bot));
        let mut changes = folder.begin();
        folder.save_settings(&mut changes)?;
        changes.commit()?;
    }

    let mut waiting = Vec::new();
    for &member @ (_, bot) in &rest {
        match bot.refusal().filter(|refusal| refusal.why.hides_the_bot()) {
            Some(refusal) => {
                let is_machines_fault = matches!(refusal.why, RefusalKind::Unreadable(_));
                let cause = of_refusal(refusal).to_string();
                store_unmarked(
                    ledger,
                    &[member],
                    (&cause, Lesson::of_refusal(refusal)),
                    is_machines_fault,
                )?;
            }
            None => waiting.push(member),
        }
    }
    // A group sits the exam once.
    let groups =
        waiting.chunk_by(|a, b| a.0.group.is_some() && a.0.group == b.0.group).collect_vec();
    let candidates = groups.iter().map(|group| Candidate {
        blanks: group.iter().map(|(_, bot)| Marks::blank(bot)).collect(),
        argument: group[0].1.argument.clone(),
        bot: Some(group[0].1),
        games_files: Vec::new(),
    });
    let so_far = format!("; {} marked already", named - rest.len());
    sitting.announce(&format!("Grading {}", counted(named, "submission")), &so_far);
    let marked = sitting.run(&candidates.collect_vec(), |index, result| match result {
        Ok(done) => {
            store(ledger, groups[index], done.marks, &done.games)?;
            groups[index]
                .iter()
                .for_each(|(_, bot)| tell_of_override(&ledger.marks[&bot.name], caller));
            Ok(())
        }
        Err(error) => store_unmarked(
            ledger,
            groups[index],
            (&error.to_string(), Lesson::of_machines_failure()),
            true,
        ),
    });
    if marked.is_err() && ledger.folder.is_none() {
        tell_of_unstored_marks(ledger, caller);
    }
    marked
}

/// Saves a group's marks together with the record of whose work they are for.
fn store(
    ledger: &mut Ledger,
    group: &[Member],
    mut marks: Vec<Marks>,
    games: &Games,
) -> Result<()> {
    marks.iter_mut().for_each(|marks| _ = ledger.label(marks));
    let enrol =
        |folder: &mut GradingFolder| group.iter().filter(|it| folder.enrol(it.0, it.1)).count();
    let has_new_settings = ledger.folder.as_mut().map(enrol) > Some(0);
    if let Some(folder) = &ledger.folder {
        let mut changes = folder.begin();
        for ((_, bot), marks) in group.iter().zip(&marks) {
            ledger.save(&mut changes, marks)?;
            folder.save_games(&mut changes, &bot.name, games)?;
            folder.save_fingerprint(&mut changes, &bot.name, bot)?;
        }
        if has_new_settings {
            folder.save_settings(&mut changes)?;
        }
        changes.commit()?;
    }
    ledger.marks.extend(marks.into_iter().map(|marks| (marks.bot.clone(), marks)));
    Ok(())
}

/// The cause is for the teacher, and the lesson is for the students.
fn store_unmarked(
    ledger: &mut Ledger,
    group: &[Member],
    (cause, lesson): (&str, Lesson),
    is_machines_fault: bool,
) -> Result<()> {
    for &member @ (_, bot) in group {
        let mut marks =
            Marks { cause: Some(cause.into()), lesson: Some(lesson.clone()), ..Marks::blank(bot) };
        ledger.failures.extend(is_machines_fault.then(|| bot.name.clone()));
        // A failure of the machine must not replace an earlier mark.
        if is_machines_fault && ledger.marks.contains_key(&bot.name) {
            ledger.label(&mut marks);
            ledger.marks.insert(bot.name.clone(), marks);
        } else {
            store(ledger, &[member], vec![marks], &Games::default())?;
        }
    }
    Ok(())
}

/// A 0 for handing nothing in must not hide the mark of work that came later.
fn tell_of_override(marks: &Marks, caller: Caller) {
    if let Some((set, judged)) = marks.score.zip(marks.overridden.as_ref().and_then(|it| it.judged))
    {
        caller.warn(format!(
            "the work of {} earns {judged:.2}, but overrides.csv sets their mark to {set:.2}. If the work should count, remove that row",
            marks.bot
        ));
    }
}

/// Without a folder, this is all that is left of a run that stops early.
fn tell_of_unstored_marks(ledger: &Ledger, caller: Caller) {
    let line = |marks: &Marks| Some(format!("\n  {}: {:.2}", marks.bot, marks.score?));
    let lines = ledger.marks.values().filter_map(line).join("");
    if !lines.is_empty() {
        caller.status(format!(
            "Stopped. These marks are not stored; with --out DIR a run can be continued.{lines}"
        ));
    }
}
