//! What `grade` prints and writes once everybody has been marked, or only found.

use itertools::Itertools;
use serde::Serialize;

use super::Args;
use super::class::Class;
use super::marking::Marked;
use crate::cli::{Exit, console};
use crate::error::{Error, Result};
use crate::grading::{Filled, Gradebook, Marks};
use crate::report::cause::of_refusal;
use crate::report::class::{self, SimilarPair};
use crate::report::{gradescope, junit};
use crate::seed::Seed;
use crate::store::files::write_whole;
use crate::submission::Account;
use crate::text::{counted, one_line};

#[derive(Serialize)]
struct Document<'a> {
    seed: Seed,
    results: &'a [Marks],
    similar: &'a [SimilarPair],
}

#[derive(Serialize)]
struct Listing<'a> {
    results: &'a [Marks],
}

pub fn listing(args: &Args, class: &Class) -> Result<Exit> {
    let found = class.submissions.iter().zip(&class.students).map(|(submission, student)| Marks {
        student: submission.account.as_ref().map(|account| account.student.clone()),
        cause: student.refusal().map(|refusal| of_refusal(refusal).to_string()),
        ..Marks::blank(student)
    });
    let results = found.collect_vec();
    if args.json {
        console::print_json(&Listing { results: &results })?;
    } else {
        console::print(&class::listing(&results.iter().collect_vec()))?;
    }
    if let Some((book, _)) = class.gradebook.as_ref().filter(|_| args.gradebook.is_some()) {
        fill(book, results.iter().zip(class.submissions.iter().map(|one| one.account.as_ref())));
    }
    Ok(Exit::Success)
}

pub fn marks(args: &Args, marked: Marked) -> Result<Exit> {
    let Marked { seed, results, earlier, failures, similar, folder, gradebook } = marked;
    args.write_gradescope(gradescope::of_marks(&results[0], args.visibility))?;
    let similar = similar.iter().map(SimilarPair::of).collect_vec();
    if args.json {
        console::print_json(&Document { seed, results: &results, similar: &similar })?;
    } else {
        console::print(
            &(class::marks_table(&results.iter().collect_vec()) + &class::similar(&similar)),
        )?;
    }
    let mut everybody = results.iter().chain(&earlier).collect_vec();
    if !earlier.is_empty() {
        everybody.sort_by_key(|marks| &marks.bot);
    }
    if let Some((mut folder, (book, target))) = folder.zip(gradebook) {
        let filled =
            fill(&book, everybody.iter().map(|&marks| (marks, folder.account_of(&marks.bot))));
        let path = folder.save_gradebook(&filled.bytes, &target)?;
        console::note(&format!(
            "Wrote {} out of {} under \"{}\" in {}, which is ready to import.",
            counted(filled.count, "mark"),
            book.points,
            one_line(&target.column, 200),
            path.display()
        ));
    }
    if let Some(path) = &args.csv {
        write_whole(path, class::csv(&everybody))?;
    }
    if let Some(path) = &args.junit {
        write_whole(path, junit::of_marks(&results))?;
    }
    let unmarked = results.iter().filter(|marks| marks.score.is_none()).collect_vec();
    if let Some(marks) = unmarked.iter().find(|marks| failures.contains(&marks.bot)) {
        let cause = marks.cause.as_deref().unwrap_or_default();
        return Err(Error::Judge(format!(
            "{} has no mark: {cause}. Then run this again",
            marks.bot
        )));
    }
    if !unmarked.is_empty() {
        let names = unmarked.iter().map(|marks| &marks.bot).join("; ");
        console::warn(&format!("no mark yet for {names}. Each one's cause says what to do"));
    }
    let below = results.iter().filter(|marks| marks.score < args.pass).count();
    if below > 0 {
        console::note(&format!("{} scored below --pass", counted(below, "submission")));
    }
    Ok(Exit::gated_on(below == 0))
}

/// Says who is on only one side. A submission with no id is looked up by its name.
fn fill<'a>(
    book: &Gradebook,
    class: impl Iterator<Item = (&'a Marks, Option<&'a Account>)>,
) -> Filled {
    let filled = book.fill(class.map(|(marks, account)| {
        (
            &*marks.bot,
            account.cloned().unwrap_or_else(|| Account::new(&marks.bot, &marks.bot, None)),
            marks.score,
        )
    }));
    class::unmatched(&filled).iter().for_each(|line| console::warn(line));
    filled
}
