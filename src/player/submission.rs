//! A bot that is named among many, with whose it is.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::argument::BotArg;
use super::entrant::{Entrant, Lineup};
use crate::error::Result;
use crate::record::RefusalKind;
use crate::submission::{Account, Pick};

#[derive(Clone)]
pub struct Submission {
    pub bot: BotArg,
    pub account: Option<Account>,
    /// The same for all members of a group, each of whom has a `Submission`.
    pub group: Option<String>,
    pub arrival: Arrival,
    /// What the teacher has picked in it, in this run.
    pub pick: Option<Pick>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    Named,
    /// With the rest of its class.
    Exported,
    /// The teacher asked for this student in an export.
    SingledOut,
    /// The teacher said whose it is.
    ByHand,
}

/// Where an entrant came from, by which a later run knows it again.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The argument that named it, or its class's export, as typed. A built-in has none.
    path: Option<String>,
    /// Whose it is, if it came out of an export.
    student: Option<String>,
    /// What `--entry` picked in it.
    pub pick: Option<Pick>,
}

fn plain(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts.collect::<PathBuf>().display().to_string()
}

impl Provenance {
    pub fn of(one: &Submission) -> Provenance {
        let path = match &one.bot {
            BotArg::Path { path, pick } => Some(format!("{}{pick}", plain(path))),
            BotArg::Upload { export, .. } => Some(plain(export)),
            _ => None,
        };
        let student = one.account.as_ref().map(Account::key);
        Provenance { path, student, pick: one.pick.clone() }
    }

    /// Whether both are one student's, or else came from one path.
    pub fn is_same_as(&self, other: &Provenance) -> bool {
        self.student == other.student
            && (self.student.is_some() || (self.path.is_some() && self.path == other.path))
    }

    pub fn is_a_students(&self) -> bool {
        self.student.is_some()
    }

    pub fn was_named(&self, typed: &Path) -> bool {
        self.path == Some(plain(typed))
    }

    /// A shell leaves a glob as it is where nothing matches it.
    pub fn matches(&self, glob: &Path) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
        let pair = glob::Pattern::new(&plain(glob)).ok().zip(self.path.as_ref());
        pair.is_some_and(|(pattern, path)| pattern.matches_with(path, options))
    }
}

impl Submission {
    pub fn named(bot: BotArg) -> Submission {
        Submission { bot, account: None, group: None, arrival: Arrival::Named, pick: None }
    }

    fn bot_with(&self, pick: Option<&Pick>) -> BotArg {
        let mut bot = self.bot.clone();
        if let Some((own, pick)) = bot.pick_mut().zip(pick) {
            *own = Pick {
                file: pick.file.clone().or(own.file.take()),
                class: pick.class.clone().or(own.class.take()),
            };
        }
        bot
    }
}

impl Lineup<'_> {
    /// `recall` gives what was picked in an earlier run, which counts for as long as the file is there.
    pub fn enter_all(
        &self,
        class: &[Submission],
        recall: impl Fn(&Submission) -> Option<Pick>,
    ) -> Result<Vec<Entrant>> {
        let recalled = |one: &Submission| {
            recall(one).filter(|_| one.pick.is_none() && one.bot.pick().file.is_none())
        };
        let bots: Vec<BotArg> = class
            .iter()
            .map(|one| one.bot_with(one.pick.clone().or(recalled(one)).as_ref()))
            .collect();
        let mut entrants = self.enter(&bots)?;
        for (entrant, one) in entrants.iter_mut().zip(class) {
            let is_gone = entrant
                .refusal()
                .is_some_and(|refusal| matches!(refusal.why, RefusalKind::NoSuchFile { .. }));
            let mut provenance = Provenance::of(one);
            provenance.pick = provenance.pick.or(recalled(one).filter(|_| !is_gone));
            if is_gone && recalled(one).is_some() {
                let name = std::mem::take(&mut entrant.name);
                *entrant = self.enter(std::slice::from_ref(&one.bot))?.remove(0);
                entrant.name = name;
            }
            entrant.provenance = provenance;
        }
        Ok(entrants)
    }
}
