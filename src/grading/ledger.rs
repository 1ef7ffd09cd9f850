//! Takes each student's marks as they come, and stores them with their feedback.

use std::collections::{HashMap, HashSet};

use super::Marks;
use super::folder::GradingFolder;
use crate::class::Submission;
use crate::class::overrides::Override;
use crate::error::Result;
use crate::player::Entrant;
use crate::record::{Record, RefusalKind};
use crate::submission::Bundle;
use crate::verdict::of_refusal;

pub struct Ledger<'a> {
    folder: Option<&'a GradingFolder>,
    overrides: HashMap<String, Override>,
    pub marks: HashMap<String, Marks>,
    pub failures: HashSet<String>,
}

pub type Member<'a> = (&'a Submission, &'a Entrant);

impl<'a> Ledger<'a> {
    /// `names` are all those that the teacher's overrides may speak of.
    pub fn open<'n>(
        folder: Option<&'a GradingFolder>,
        names: impl Iterator<Item = &'n String>,
    ) -> Result<Self> {
        let overrides =
            folder.map(|folder| folder.overrides(names)).transpose()?.unwrap_or_default();
        Ok(Ledger { folder, overrides, marks: HashMap::new(), failures: HashSet::new() })
    }

    /// Brings stored marks up to date with who the student is, and with the overrides.
    pub fn update(&self, marks: &mut Marks, submission: Option<&Submission>) -> Result<()> {
        match (self.label(marks, submission), self.folder) {
            (true, Some(folder)) => folder.amend(marks),
            (false, Some(folder)) => folder.restore_feedback(marks),
            (_, None) => Ok(()),
        }
    }

    fn label(&self, marks: &mut Marks, submission: Option<&Submission>) -> bool {
        let known = self.folder.and_then(|folder| folder.account_of(&marks.bot));
        let student = submission
            .and_then(|one| one.account.as_ref())
            .or(known)
            .map(|account| account.student.clone());
        let is_another = std::mem::replace(&mut marks.student, student) != marks.student;
        marks.set_override(self.overrides.get(&marks.bot)) || is_another
    }

    pub fn add(
        &mut self,
        (submission, student): Member,
        mut marks: Marks,
        games: &[Record],
    ) -> Result<()> {
        self.label(&mut marks, Some(submission));
        // A failure of the machine must not replace an earlier mark.
        let may_save = |folder: &&GradingFolder| {
            !self.failures.contains(&marks.bot) || folder.marks_of(&marks.bot).is_none()
        };
        if let Some(folder) = self.folder.filter(may_save) {
            folder.save(&marks, games, student.bundle().map(Bundle::fingerprint).as_ref())?;
        }
        self.marks.insert(marks.bot.clone(), marks);
        Ok(())
    }

    pub fn add_unmarked(
        &mut self,
        member: Member,
        cause: String,
        is_machines_fault: bool,
    ) -> Result<()> {
        self.failures.extend(is_machines_fault.then(|| member.1.name.clone()));
        self.add(member, Marks { cause: Some(cause), ..Marks::blank(member.1) }, &[])
    }

    /// Takes the stored marks that still hold, and sets aside what cannot be marked. Gives the
    /// members who must still sit the exam.
    pub fn settle_without_play<'m>(&mut self, members: &[Member<'m>]) -> Result<Vec<Member<'m>>> {
        let mut waiting = Vec::new();
        for &member @ (submission, student) in members {
            if let Some(refusal) = student.refusal().filter(|refusal| refusal.why.hides_the_bot()) {
                let is_machines_fault = matches!(refusal.why, RefusalKind::Unreadable(_));
                self.add_unmarked(member, of_refusal(refusal).to_string(), is_machines_fault)?;
            } else if let Some(mut marks) = self.folder.and_then(|folder| folder.finished(student))
            {
                self.update(&mut marks, Some(submission))?;
                self.marks.insert(marks.bot.clone(), marks);
            } else {
                waiting.push(member);
            }
        }
        Ok(waiting)
    }
}
