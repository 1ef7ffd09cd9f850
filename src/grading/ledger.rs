//! The whole class's marks during a run, with what the teacher has entered and the due date applied.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use super::deadlines::{Case, Deadline};
use super::folder::GradingFolder;
use super::timing::Timing;
use super::{Marks, Rubric, overrides};
use crate::class::overrides::{Assignment, Entry};
use crate::class::{Account, Lists, Named, Overrides, Submission, WithoutWork, WorksheetTimes};
use crate::error::Result;
use crate::player::{Entrant, as_name};
use crate::record::Identity;
use crate::store::{OVERRIDES_FILE, Transaction};
use crate::text::{counted, first_few};

pub type Member<'a> = (&'a Submission, &'a Entrant);

const MOST_NAMED: usize = 20;

pub struct Ledger {
    pub folder: Option<GradingFolder>,
    /// Everybody who has marks, or is about to get them.
    accounts: BTreeMap<String, Option<Account>>,
    assignment: Assignment,
    deadline: Option<Deadline>,
    overrides: Overrides,
    table_warnings: Vec<String>,
    /// The timing of each version of a student's work. The one that this run names comes last.
    timings: HashMap<String, Vec<(Identity, Timing)>>,
    worksheet: HashMap<String, WorksheetTimes>,
    no_entry: Entry,
    pub marks: BTreeMap<String, Marks>,
    /// The names that have no mark in this run through the machine's fault.
    pub failures: HashSet<String>,
}

/// A rubric that needs something that has been removed has neither a teacher's part nor a due date.
fn stored_rubric(folder: &GradingFolder, class: &[Marks]) -> Result<Option<Rubric>> {
    match folder.stored.settings() {
        Err(_) if class.iter().all(|it| it.manual.is_none() && it.penalty.is_none()) => Ok(None),
        settings => Ok(Some(settings?.rubric)),
    }
}

fn assignment_of(rubric: &Rubric) -> Assignment {
    Assignment { manual: rubric.manual_part(), has_due_date: rubric.late.is_some() }
}

impl Ledger {
    /// Reads the stored marks and overrides.csv, and writes nothing. Without a `rubric`, the folder's is used.
    pub fn open(
        folder: Option<GradingFolder>,
        members: &[Member],
        lists: &Lists,
        rubric: Option<&Rubric>,
    ) -> Result<Ledger> {
        let named = members.iter().map(|(_, bot)| &bot.name).collect_vec();
        let stored = folder.as_ref().map(|it| it.class(&named)).transpose()?.unwrap_or_default();
        let enrolled = |name: &str| folder.as_ref()?.account_of(name).cloned();
        let of_stored = stored.iter().map(|marks| (marks.bot.clone(), enrolled(&marks.bot)));
        let of_members = members.iter().map(|(submission, bot)| {
            (bot.name.clone(), submission.account.clone().or_else(|| enrolled(&bot.name)))
        });
        let accounts: BTreeMap<_, _> = of_stored.chain(of_members).collect();
        let rubric = match (rubric, &folder) {
            (None, Some(folder)) => stored_rubric(folder, &stored)?,
            _ => rubric.cloned(),
        };
        let late = rubric.as_ref().and_then(|rubric| rubric.late.clone());
        let times = |(name, account): (&String, &Option<Account>)| {
            (name.clone(), lists.worksheet_times((name, account.as_ref())))
        };
        let mut ledger = Ledger {
            folder,
            assignment: rubric.as_ref().map(assignment_of).unwrap_or_default(),
            deadline: late.map(|late| Deadline::new(late, accounts.values().flatten())),
            worksheet: accounts.iter().map(times).collect(),
            accounts,
            overrides: Overrides::default(),
            table_warnings: Vec::new(),
            timings: HashMap::new(),
            no_entry: Entry::default(),
            marks: stored.into_iter().map(|marks| (marks.bot.clone(), marks)).collect(),
            failures: HashSet::new(),
        };
        ledger.timings = ledger.find_timings(members, lists.has_new_gradebook);
        if let Some(folder) = &ledger.folder {
            (ledger.overrides, ledger.table_warnings) =
                overrides::read(folder.path(), &ledger.assignment, lists, &ledger.class())?;
        }
        ledger.deadline.iter().try_for_each(|it| it.check(&ledger.cases()))?;
        Ok(ledger)
    }

    fn find_timings(
        &self,
        members: &[Member],
        has_new_worksheet: bool,
    ) -> HashMap<String, Vec<(Identity, Timing)>> {
        let stored =
            self.marks.values().map(|it| (&it.bot, it.identity.clone(), it.timing.clone()));
        let named = members.iter().map(|&member @ (_, bot)| {
            (&bot.name, bot.identity(), Timing::of(member, self.marks.get(&bot.name)))
        });
        let all = stored.chain(named).map(|(name, identity, timing)| {
            let timing = timing.with_worksheet(self.worksheet[name].submitted, has_new_worksheet);
            (name.clone(), (identity, timing))
        });
        all.into_group_map()
    }

    pub fn class(&self) -> Vec<Named<'_>> {
        self.accounts.iter().map(|(name, account)| (&**name, account.as_ref())).collect()
    }

    fn entry_of(&self, name: &str) -> &Entry {
        self.overrides.by_name.get(name).unwrap_or(&self.no_entry)
    }

    fn case_of<'a>(&'a self, name: &'a str, timing: &'a Timing, entry: &'a Entry) -> Case<'a> {
        let account = self.accounts.get(name).and_then(Option::as_ref);
        Case {
            name,
            account,
            timing,
            worksheet: self.worksheet.get(name).copied().unwrap_or_default(),
            entry,
        }
    }

    fn cases(&self) -> Vec<Case<'_>> {
        let latest =
            self.accounts.keys().filter_map(|name| Some((name, &self.timings[name].last()?.1)));
        latest.map(|(name, timing)| self.case_of(name, timing, self.entry_of(name))).collect()
    }

    /// `name` is that of the result whose work the marks are for.
    fn set_total(&self, marks: &mut Marks, name: &str, entry: &Entry) {
        let case = self.case_of(name, &marks.timing, entry);
        let penalty = self.deadline.as_ref().and_then(|deadline| deadline.penalty(&case));
        marks.set_total(self.assignment.manual.as_ref(), entry, penalty);
    }

    /// Adds who the student is and when they handed in, and works their final mark out.
    /// Gives whether that changed anything.
    pub fn label(&self, marks: &mut Marks) -> bool {
        let labels = |it: &Marks| {
            let total = (it.score, it.overridden.clone(), it.manual.clone(), it.penalty.clone());
            (it.student.clone(), it.timing.clone(), total)
        };
        let (before, name) = (labels(marks), marks.bot.clone());
        let account = self.accounts.get(&name).and_then(Option::as_ref);
        marks.student = account.map(|account| account.student.clone());
        let mut versions = self.timings.get(&name).into_iter().flatten();
        if let Some((_, timing)) = versions.rfind(|(identity, _)| *identity == marks.identity) {
            marks.timing = timing.clone();
        }
        self.set_total(marks, &name, self.entry_of(&name));
        labels(marks) != before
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
        changes.commit()?;
        if folder.is_shard() {
            return Ok(());
        }
        overrides::offer(folder.path(), &self.assignment, &self.class())
    }

    /// Saves new marks, and keeps the ones that they replace if those differ.
    pub fn save(&self, changes: &mut Transaction, marks: &Marks) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let differs = |old: &Marks| !old.is_same_result(marks) || old.penalty != marks.penalty;
        if self.marks.get(&marks.bot).is_some_and(differs) {
            folder.keep_as_earlier(changes, &marks.bot)?;
        }
        folder.save_marks(changes, marks)
    }

    /// Gives the marks that count for a student. A failure of the machine withdraws no earlier mark.
    pub fn standing_marks(&self, name: &str) -> Option<Cow<'_, Marks>> {
        match self.failures.contains(name) {
            true => self.folder.as_ref()?.marks_of(name).map(Cow::Owned),
            false => self.marks.get(name).map(Cow::Borrowed),
        }
    }

    /// Gives marks for those who have a row in overrides.csv but no submission of their own. The
    /// marks of a group's member start from the group's.
    pub fn without_work(&self) -> Vec<(&Account, Marks)> {
        let others = &self.overrides.without_work;
        let namesakes = others.iter().counts_by(|it| &it.account.student.name);
        let all = others.iter().filter_map(|WithoutWork { account, entry, group }| {
            let (name, id) = (&account.student.name, &account.student.id);
            let is_taken = self.accounts.contains_key(name) || namesakes[name] > 1;
            let bot = as_name(&if is_taken { format!("{name} ({id})") } else { name.clone() });
            let mut marks = match group.as_deref().and_then(|group| self.standing_marks(group)) {
                Some(of_group) => Marks { group: group.clone(), ..of_group.into_owned() },
                // An extension is often given before the work comes.
                None if entry.set.is_none() && entry.manual.is_none() => return None,
                None => Marks {
                    cause: Some("has no submission of their own".into()),
                    ..Marks::default()
                },
            };
            let group = group.as_deref().unwrap_or_default();
            self.set_total(&mut marks, group, &entry.clone().or(self.entry_of(group).clone()));
            Some((account, Marks { bot, student: Some(account.student.clone()), ..marks }))
        });
        all.collect()
    }

    /// Gives what the teacher should know about overrides.csv, their own part and late work.
    pub fn warnings(&self) -> Vec<String> {
        // The teacher hears of these when the shards are merged.
        if self.folder.as_ref().is_some_and(GradingFolder::is_shard) {
            return Vec::new();
        }
        let mut warnings = self.table_warnings.clone();
        warnings.extend(self.deadline.iter().flat_map(|it| it.warnings(&self.cases())));
        let waiting = self.marks.values().filter(|it| it.awaits_manual_mark());
        let waiting = waiting.map(|it| &it.bot).collect_vec();
        if let Some(part) = self.assignment.manual.as_ref().filter(|_| !waiting.is_empty()) {
            let names = first_few(&waiting, MOST_NAMED, "; ");
            let advice = match &self.folder {
                Some(folder) => format!(
                    "Enter those marks in {}, in a column with a heading like \"{}\", and run `sylver-judge grade --out {}`. If a student has no row there, add one with their id",
                    folder.path().join(OVERRIDES_FILE).display(),
                    part.full_heading(),
                    shell_words::quote(&folder.path().to_string_lossy())
                ),
                None => "To enter those marks, grade with --out DIR".into(),
            };
            warnings.push(format!(
                "there is no total for {} ({names}) until you have marked their {}. {advice}",
                counted(waiting.len(), "student"),
                part.name
            ));
        }
        warnings
    }
}
