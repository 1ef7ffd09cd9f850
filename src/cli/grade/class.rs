//! Who is to be graded, and the gradebook that they are in: all that is settled before any bot runs.

use itertools::Itertools;

use super::Args;
use crate::cancel::Cancel;
use crate::cli::inputs::read_file;
use crate::cli::submissions::{Expects, Reader, check_picks};
use crate::error::{Blame, Error, Result};
use crate::grading::{GRADEBOOK_FILE, Gradebook, Roster, StoredGrading, Target};
use crate::player::{Arrival, Entrant, Lineup, Submission};
use crate::rules::Bytes;
use crate::sandbox::Scratch;
use crate::store::outputs::resolved;
use crate::submission::{Account, FileRule, Neighbours, folded};
use crate::text::one_line;

const LARGEST_GRADEBOOK: Bytes = Bytes(32 << 20);

pub struct Class {
    pub submissions: Vec<Submission>,
    /// One for each of those.
    pub students: Vec<Entrant>,
    pub gradebook: Option<(Gradebook, Target)>,
    pub stored: Option<StoredGrading>,
}

impl Class {
    pub fn read(args: &Args, scratch: &Scratch, cancel: &Cancel) -> Result<Class> {
        let stored = args.out.as_deref().map_or(Ok(None), StoredGrading::read)?;
        let gradebook = read_gradebook(args, stored.as_ref())?;
        let own_files = args
            .reports()
            .chain(&args.out)
            .chain(&args.rubric)
            .chain(&args.gradebook)
            .chain(&args.starter)
            .collect();
        let expects = match (&args.gradescope, &args.student[..]) {
            (Some(_), []) => Expects::OneBot,
            (_, []) => Expects::Students,
            _ => Expects::Somebody,
        };
        let (rule, entries) = (FileRule::Current, &args.entries);
        let mut submissions =
            Reader { rule, own_files, spool: scratch.path(), expects, entries }.read(&args.bots)?;
        let roster = stored.as_ref().map(|stored| &stored.submissions);
        if !args.student.is_empty() {
            let book = gradebook.as_ref().map(|(book, _)| book);
            submissions = of_students(submissions, &args.student, roster, book)?;
        }
        if args.gradescope.is_some() && submissions.len() > 1 {
            return Err(Error::Input(format!(
                "--gradescope is for one submission, and there are {}. Name their folder as one bot",
                submissions.len()
            )));
        }
        let withheld =
            &args.out.iter().chain(&args.gradebook).map(|path| resolved(path)).collect_vec();
        let lineup = Lineup { scratch, rule, neighbours: Neighbours::None, withheld, cancel };
        let students =
            lineup.enter_all(&submissions, |one| roster?.pick_in(one, args.out.as_ref()?))?;
        check_picks(&students)?;
        Ok(Class { submissions, students, gradebook, stored })
    }
}

/// Without the flag, the one that an earlier run filled is kept up to date.
fn read_gradebook(
    args: &Args,
    stored: Option<&StoredGrading>,
) -> Result<Option<(Gradebook, Target)>> {
    let given = args.column.clone().map(|column| Target { column, points: args.points });
    let filled =
        args.out.as_ref().map(|out| out.join(GRADEBOOK_FILE)).filter(|filled| filled.exists());
    let earlier = || filled.zip(stored?.gradebook.clone());
    let Some((path, target)) = args.gradebook.clone().zip(given).or_else(earlier) else {
        return Ok(None);
    };
    let book = Gradebook::read(&read_file(&path, LARGEST_GRADEBOOK)?, &target);
    let book = book.or_input(|| format!("cannot fill the gradebook {}", path.display()))?;
    let target = Target { column: book.column_name(), ..target };
    Ok(Some((book, target)))
}

/// Says whose one submission is, or takes those students out of an export.
fn of_students(
    mut all: Vec<Submission>,
    ids: &[String],
    roster: Option<&Roster>,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<Submission>> {
    let account_of = |id: &String| {
        let typed = Account::new(id, id, None);
        let by_row = || {
            roster?
                .accounts()
                .find(|known| gradebook.is_some_and(|book| book.are_one(known, &typed)))
        };
        let known = roster.and_then(|roster| roster.account_of(id.trim())).or_else(by_row).cloned();
        known.or_else(|| gradebook?.account_of(&typed)).unwrap_or(typed)
    };
    let accounts =
        ids.iter().map(account_of).unique_by(|account| account.student.id.clone()).collect_vec();
    let is_of = |one: &Submission, wanted: &Account| {
        one.account.as_ref().is_some_and(|own| {
            let names = [&own.student.id, &own.student.name].into_iter().chain(&own.email);
            names.map(|name| folded(name)).contains(&folded(&wanted.student.id))
                || gradebook.is_some_and(|book| book.are_one(own, wanted))
        })
    };
    let missing = accounts.iter().find(|wanted| !all.iter().any(|one| is_of(one, wanted)));
    match (missing, &all[..]) {
        (None, _) => {
            all.retain(|one| accounts.iter().any(|wanted| is_of(one, wanted)));
            let arrival = |one: &Submission| {
                if one.bot.path().is_some() { Arrival::ByHand } else { Arrival::SingledOut }
            };
            Ok(all.into_iter().map(|one| Submission { arrival: arrival(&one), ..one }).collect())
        }
        (Some(_), [only]) => {
            let ids = accounts.iter().map(|account| &account.student.id);
            let group = (accounts.len() > 1).then(|| ids.sorted().join(" "));
            let theirs = |account| Submission {
                account: Some(account),
                group: group.clone(),
                arrival: Arrival::ByHand,
                ..only.clone()
            };
            Ok(accounts.into_iter().map(theirs).collect())
        }
        (Some(missing), _) if all.iter().all(|one| one.account.is_some()) => {
            Err(Error::Input(format!(
                "--student: the export has nobody with the id {}. --list shows who is in it",
                one_line(&missing.student.id, 200)
            )))
        }
        _ => Err(Error::Input(format!(
            "--student says whose one submission is, and there are {}. Put that student's files in a folder, and name it",
            all.len()
        ))),
    }
}
