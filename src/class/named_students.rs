//! `--student`: says whose one submission is, or takes those students out of an export.

use itertools::Itertools;

use super::names::why_ambiguous;
use super::{Account, Arrival, Enrolments, Lists, Receipt, Submission, System};
use crate::error::Result;
use crate::submission::folded;
use crate::text::one_line;

pub fn of_students(
    mut all: Vec<Submission>,
    ids: &[String],
    enrolled: Option<&Enrolments>,
    lists: &Lists,
) -> Result<Vec<Submission>> {
    let why_unclear = |id: &String| {
        (lists.why_ambiguous(id))
            .or_else(|| why_ambiguous(id, enrolled?.accounts()))
            .or_else(|| why_ambiguous(id, all.iter().filter_map(|one| one.account.as_ref())))
    };
    if let Some(why) = ids.iter().find_map(why_unclear) {
        refuse!("--student: {why}");
    }
    let accounts_of = |id: &String| {
        let listed = lists.account_of(id);
        let by_row =
            || enrolled?.accounts().find(|it| listed.iter().any(|own| lists.are_one(it, own)));
        let known = enrolled.and_then(|it| it.account_of(id.trim())).or_else(by_row).cloned();
        match (known.or(listed), lists.members_of(id)) {
            (None, members) if !members.is_empty() => members,
            (account, _) => vec![account.unwrap_or_else(|| Account::new(id, id, None))],
        }
    };
    let accounts = ids.iter().flat_map(accounts_of).unique_by(Account::key).collect_vec();
    let is_of = |one: &Submission, wanted: &Account| {
        one.account.as_ref().is_some_and(|own| {
            // Canvas gives a group the id of one member, but Moodle gives it a number of its own.
            let is_personal = !own.is_group || own.system == Some(System::Canvas);
            let id = Some(&own.student.id).filter(|_| is_personal || wanted.is_group);
            let names = id.into_iter().chain([&own.student.name]).chain(&own.email);
            names.map(|name| folded(name)).contains(&folded(&wanted.student.id))
                || lists.are_one(own, wanted)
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
                // The export's name for the upload leads to another student.
                receipt: Receipt { reply_to: None, ..only.receipt },
                ..only.clone()
            };
            Ok(accounts.into_iter().map(theirs).collect())
        }
        (Some(missing), _) if all.iter().all(|one| one.account.is_some()) => Err(input_error!(
            "--student: the export has nobody with the id {}. --list shows who is in it",
            one_line(&missing.student.id, 200)
        )),
        _ => Err(input_error!(
            "--student needs exactly one submission, but there are {}. Put that student's files in one folder, and pass the folder",
            all.len()
        )),
    }
}
