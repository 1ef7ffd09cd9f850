//! The teacher's lists of students, the gradebook and the roster, and whom a result or an id means in them.

use std::collections::HashMap;

use itertools::Itertools;

use super::gradebook::Claim;
use super::names::{labelled, squashed, why_ambiguous};
use super::overrides::Entry;
use super::sheet::plain_id;
use super::{Account, Gradebook, Roster, System, WorksheetTimes};
use crate::submission::folded;

#[derive(Default)]
pub struct Lists {
    pub gradebook: Option<Gradebook>,
    pub roster: Option<Roster>,
    /// Whether this run is the first to see the gradebook as it now is.
    pub has_new_gradebook: bool,
}

/// A name in the results, and whose it is if that is known.
pub type Named<'a> = (&'a str, Option<&'a Account>);

#[derive(Default)]
pub struct Overrides {
    pub by_name: HashMap<String, Entry>,
    pub without_work: Vec<WithoutWork>,
}

/// What the teacher has entered for a student who has no submission of their own.
pub struct WithoutWork {
    pub account: Account,
    pub entry: Entry,
    /// The name in the results of their group, if it handed work in.
    pub group: Option<String>,
}

fn label_of((name, account): Named) -> String {
    labelled(name, account.map_or(name, |account| &account.student.id))
}

impl Lists {
    /// Marks the accounts that stand for groups. Call this with those of all the submissions, before
    /// any of them is looked up.
    pub fn meet(&mut self, class: Vec<&mut Account>) {
        if let Some(book) = &mut self.gradebook {
            book.meet(&class.iter().map(|account| &**account).collect_vec());
        }
        for account in class.into_iter().filter(|account| account.system.is_some()) {
            let has_members = |it: &Roster| it.stated_owners(&account.student.name).len() > 1;
            account.is_group = self.gradebook.as_ref().is_some_and(|book| book.is_group(account))
                || self.roster.as_ref().is_some_and(has_members);
        }
    }

    /// Finds the student that the teacher means by an id, a login, an email address or a name.
    pub fn account_of(&self, typed: &str) -> Option<Account> {
        let listed = self.roster.as_ref().and_then(|roster| roster.account_of(typed));
        let in_gradebook = |book: &Gradebook| {
            let row = book.rows_of(&Account::new(typed, typed, None)).first().copied();
            Some(book.account_in(row.or_else(|| book.row_named(typed))?).clone())
        };
        listed.cloned().or_else(|| in_gradebook(self.gradebook.as_ref()?))
    }

    /// Says who they are, if several students in one of the lists have this name.
    pub(super) fn why_ambiguous(&self, typed: &str) -> Option<String> {
        let in_gradebook = |book: &Gradebook| {
            why_ambiguous(typed, book.rows().iter().map(|&it| book.account_in(it)))
        };
        let in_roster = |roster: &Roster| why_ambiguous(typed, roster.people().iter());
        self.gradebook.as_ref().and_then(in_gradebook).or_else(|| in_roster(self.roster.as_ref()?))
    }

    /// Gives the members of the group with this name.
    pub fn members_of(&self, group: &str) -> Vec<Account> {
        let listed = self.roster.iter().flat_map(|roster| roster.stated_owners(group));
        let mut members = listed.cloned().collect_vec();
        if let Some(book) = self.gradebook.as_ref().filter(|_| members.is_empty()) {
            members
                .extend(book.members_of(group).into_iter().map(|it| book.account_in(it).clone()));
        }
        members
    }

    /// Gives the gradebook's rows for a result. One with no account is looked up by its name.
    pub(super) fn rows_of(&self, (name, account): Named) -> Vec<usize> {
        let Some(book) = &self.gradebook else { return Vec::new() };
        let account = &account.cloned().unwrap_or_else(|| Account::new(name, name, None));
        let direct = book.rows_of(account);
        let Some(roster) =
            self.roster.as_ref().filter(|_| account.system.is_some() || direct.is_empty())
        else {
            return direct;
        };
        // A Moodle group's number may be somebody's id, so only its name is looked up.
        let (name, id) = (&account.student.name, &account.student.id);
        let is_moodle_group = account.is_group && account.system == Some(System::Moodle);
        let keys = [name].into_iter().chain((!is_moodle_group).then_some(id));
        let stated = keys.clone().map(|key| roster.stated_owners(key)).find(|it| !it.is_empty());
        let listed = || keys.clone().find_map(|key| roster.account_of(key)).map(|it| vec![it]);
        match stated.or_else(|| listed().filter(|_| direct.is_empty())) {
            Some(people) => people.into_iter().flat_map(|person| book.rows_of(person)).collect(),
            None => direct,
        }
    }

    /// Whether the gradebook has the same one student for both.
    pub fn are_one(&self, a: &Account, b: &Account) -> bool {
        let [own, other] = [a, b].map(|it| self.rows_of((&it.student.name, Some(it))));
        own.len() == 1 && own == other && a.is_group == b.is_group
    }

    pub fn claim(&self, result @ (_, account): Named, score: Option<f64>) -> Claim {
        let rows = self.rows_of(result);
        let is_groups = rows.len() > 1 || account.is_some_and(|account| account.is_group);
        Claim { label: label_of(result), rows, is_groups, score, summary: None }
    }

    /// Gives the same claim, with the summary for Moodle's comments if there is a column for it.
    pub fn claim_with(
        &self,
        result: Named,
        score: Option<f64>,
        summary: impl Fn() -> Option<String>,
    ) -> Claim {
        let column = self.gradebook.as_ref().and_then(Gradebook::comments_column);
        Claim { summary: column.and_then(|_| summary()), ..self.claim(result, score) }
    }

    pub fn worksheet_times(&self, result: Named) -> WorksheetTimes {
        let Some(book) = &self.gradebook else { return WorksheetTimes::default() };
        let times = self.rows_of(result).into_iter().map(|row| book.times_in(row));
        times.fold(WorksheetTimes::default(), WorksheetTimes::later)
    }

    /// Finds the group among the results that this student is a member of.
    fn group_of<'a>(&self, student: &Account, class: &[Named<'a>]) -> Option<&'a str> {
        let rows = self.rows_of((&student.student.name, Some(student)));
        let has_them = |&&group @ (_, account): &&Named| {
            account.is_some_and(|account| {
                let members = || self.members_of(&account.student.name);
                account.is_group
                    && (self.rows_of(group).iter().any(|row| rows.contains(row))
                        || members().contains(student))
            })
        };
        class.iter().find(has_them).map(|&(name, _)| name)
    }

    /// Says why, if the gradebook has a row for none of these results.
    pub fn why_nobody_matches(&self, class: &[Named]) -> Option<String> {
        let (book, first @ (_, account)) = (self.gradebook.as_ref()?, *class.first()?);
        if class.iter().any(|&result| !self.rows_of(result).is_empty()) {
            return None;
        }
        let theirs = &book.first_account().student;
        let theirs = labelled(&theirs.name, &theirs.id);
        let own = label_of(first);
        Some(match account {
            Some(account) if account.is_anonymous => format!(
                "the download is anonymous, and ids such as {own} are in no gradebook. Turn anonymous grading off in Canvas and download the submissions again"
            ),
            Some(account) if account.is_group => format!(
                "the submissions are by groups, such as {own}, and the gradebook lists none of those groups. Download the grading worksheet of this assignment, which has a column for the groups"
            ),
            Some(Account { system: Some(System::Brightspace), .. }) if !book.has_names() => {
                "Brightspace's download and its gradebook have no id in common, and this gradebook has no names. Export it again with First Name and Last Name ticked".into()
            }
            Some(_) => format!(
                "the submissions are from students such as {own}, but it lists students such as {theirs}. Check that it is this course's gradebook, or match the submissions to students with --roster"
            ),
            None => format!(
                "a submission's name, such as {own}, is not the id or the login of a student in it, such as {theirs}. Match the submissions to students with --roster"
            ),
        })
    }

    fn why_not_found(&self, typed: &str, class: &[Named]) -> String {
        let advice = match (&self.gradebook, &self.roster) {
            (None, None) => {
                "Use an id or a name from the results. For a student who submitted nothing, add a --gradebook or a --roster that lists them"
            }
            _ => "Give an id from the results or from your list of students",
        };
        (self.why_ambiguous(typed))
            .or_else(|| why_ambiguous(typed, class.iter().filter_map(|&(_, account)| account)))
            .unwrap_or_else(|| format!("nobody here has the id or the name \"{typed}\". {advice}"))
    }

    /// Finds whom each entry is for. A group's id is nobody's, so a group goes by its name.
    pub fn assign(&self, entries: Vec<Entry>, class: &[Named]) -> Result<Overrides, String> {
        let people = class.iter().filter(|(_, account)| account.is_none_or(|it| !it.is_group));
        let by_id =
            people.clone().filter_map(|&(name, it)| Some((plain_id(&it?.student.id), name)));
        let by_id = by_id.into_group_map();
        let by_name = class.iter().map(|&(name, _)| (folded(name), name)).into_group_map();
        let groups = class.iter().filter(|(_, account)| account.is_some_and(|it| it.is_group));
        let by_group = groups.map(|&(name, _)| (squashed(name), name)).into_group_map();
        let by_rows = people.map(|&result| (self.rows_of(result), result.0));
        let by_rows = by_rows.filter(|(rows, _)| rows.len() == 1).into_group_map();
        let mut assigned = Overrides::default();
        for one in entries {
            let student = one.student.clone();
            let listed = self.account_of(&student);
            let through_lists = || {
                let listed = listed.as_ref()?;
                let rows = self.rows_of((&listed.student.name, Some(listed)));
                by_rows.get(&rows).or(by_id.get(&plain_id(&listed.student.id)))
            };
            let names = by_id.get(&plain_id(&student)).or(by_name.get(&folded(&student)));
            let names = names
                // The offered table puts a quote before a name that starts like a formula.
                .or(student.strip_prefix('\'').and_then(|name| by_name.get(&folded(name))))
                .or(by_group.get(&squashed(&student)))
                .or_else(through_lists)
                .cloned()
                .unwrap_or_default();
            let entry = match (&names.iter().min_set_by_key(|it| **it != student)[..], listed) {
                ([name], _) => assigned.by_name.entry(name.to_string()).or_default(),
                ([], Some(account)) => {
                    let others = &mut assigned.without_work;
                    let place = others.iter().position(|it| it.account == account);
                    let place = place.unwrap_or_else(|| {
                        let group = self.group_of(&account, class).map(String::from);
                        others.push(WithoutWork { account, entry: Entry::default(), group });
                        others.len() - 1
                    });
                    &mut others[place].entry
                }
                ([], None) => return Err(self.why_not_found(&student, class)),
                _ => {
                    return Err(format!(
                        "{student} could be {}. Write one of those names instead",
                        names.join(" or ")
                    ));
                }
            };
            if one.clashes_with(entry) {
                return Err(format!("{student} has two rows. Remove one"));
            }
            *entry = one.or(std::mem::take(entry));
        }
        Ok(assigned)
    }
}
