//! `--student`: says whose one submission is, or takes those students out of an export.

use itertools::Itertools;

use super::{Account, Arrival, Gradebook, Roster, Submission};
use crate::error::Result;
use crate::submission::folded;
use crate::text::one_line;

pub fn of_students(
    mut all: Vec<Submission>,
    ids: &[String],
    roster: Option<&Roster>,
    gradebook: Option<&Gradebook>,
) -> Result<Vec<Submission>> {
    let account_of = |id: &String| {
        let typed = Account::new(id, id, None);
        let by_row = || gradebook.and_then(|it| roster?.accounts().find(|a| it.are_one(a, &typed)));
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
        (Some(missing), _) if all.iter().all(|one| one.account.is_some()) => Err(input_error!(
            "--student: the export has nobody with the id {}. --list shows who is in it",
            one_line(&missing.student.id, 200)
        )),
        _ => Err(input_error!(
            "--student says whose one submission is, and there are {}. Put that student's files in a folder, and name it",
            all.len()
        )),
    }
}
