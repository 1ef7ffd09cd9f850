//! The whole class's marks during a run, with the teacher's overrides applied.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::Marks;
use super::folder::GradingFolder;
use crate::class::{Account, Lists, Named, Overrides, Submission};
use crate::error::Result;
use crate::player::{Entrant, as_name};
use crate::store::Transaction;

pub type Member<'a> = (&'a Submission, &'a Entrant);

pub struct Ledger {
    pub folder: Option<GradingFolder>,
    /// Everybody who has marks, or is about to get them.
    accounts: BTreeMap<String, Option<Account>>,
    overrides: Overrides,
    pub marks: BTreeMap<String, Marks>,
    /// The names that have no mark in this run through the machine's fault.
    pub failures: HashSet<String>,
}

impl Ledger {
    /// Reads the stored marks and the overrides. It writes nothing.
    pub fn open(
        folder: Option<GradingFolder>,
        members: &[Member],
        lists: &Lists,
    ) -> Result<Ledger> {
        let named = members.iter().map(|(_, bot)| &bot.name).collect_vec();
        let stored = folder.as_ref().map(|it| it.class(&named)).transpose()?.unwrap_or_default();
        let enrolled = |name: &str| folder.as_ref()?.account_of(name).cloned();
        let of_stored = stored.iter().map(|marks| (marks.bot.clone(), enrolled(&marks.bot)));
        let of_members = members.iter().map(|(submission, bot)| {
            (bot.name.clone(), submission.account.clone().or_else(|| enrolled(&bot.name)))
        });
        let accounts = of_stored.chain(of_members).collect();
        let marks = stored.into_iter().map(|marks| (marks.bot.clone(), marks)).collect();
        let (overrides, failures) = (Overrides::default(), HashSet::new());
        let mut ledger = Ledger { folder, accounts, overrides, marks, failures };
        if let Some(folder) = &ledger.folder {
            let class = ledger.class();
            ledger.overrides = folder.overrides(|all| lists.assign(all, &class))?;
        }
        Ok(ledger)
    }

    pub fn class(&self) -> Vec<Named<'_>> {
        self.accounts.iter().map(|(name, account)| (&**name, account.as_ref())).collect()
    }

    /// Adds who the student is, and their override. Gives whether that changed anything.
    pub fn label(&self, marks: &mut Marks) -> bool {
        let account = self.accounts.get(&marks.bot).and_then(Option::as_ref);
        let student = account.map(|account| account.student.clone());
        let is_another = std::mem::replace(&mut marks.student, student) != marks.student;
        marks.set_override(self.overrides.by_name.get(&marks.bot)) || is_another
    }

    /// Labels everybody's marks, and saves those that change and any feedback that is missing.
    pub fn bring_up_to_date(&mut self) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let (mut changes, mut class) = (folder.begin(), std::mem::take(&mut self.marks));
        for marks in class.values_mut().filter(|marks| !self.failures.contains(&marks.bot)) {
            if self.label(marks) {
                folder.save_marks(&mut changes, marks)?;
            } else if !folder.has_feedback(&marks.bot) {
                folder.save_feedback(&mut changes, marks)?;
            }
        }
        self.marks = class;
        changes.commit().and_then(|()| folder.offer_overrides())
    }

    /// Saves new marks, and keeps the ones that they replace if those differ.
    pub fn save(&self, changes: &mut Transaction, marks: &Marks) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        if self.marks.get(&marks.bot).is_some_and(|old| !old.is_same_result(marks)) {
            folder.keep_as_earlier(changes, &marks.bot)?;
        }
        folder.save_marks(changes, marks)
    }

    /// Gives marks for those who have an override but no submission of their own.
    pub fn without_work(&self) -> Vec<(&Account, Marks)> {
        let namesakes = self.overrides.without_work.iter().counts_by(|(it, _)| &it.student.name);
        let all = self.overrides.without_work.iter().map(|(account, wanted)| {
            let (name, id) = (&account.student.name, &account.student.id);
            let is_taken = self.accounts.contains_key(name) || namesakes[name] > 1;
            let mut marks = Marks {
                bot: as_name(&if is_taken { format!("{name} ({id})") } else { name.clone() }),
                student: Some(account.student.clone()),
                cause: Some("has no submission of their own".into()),
                ..Marks::default()
            };
            marks.set_override(Some(wanted));
            (account, marks)
        });
        all.collect()
    }
}
