//! A bot that is named among many, with whose it is.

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
            if is_gone && recalled(one).is_some() {
                let name = std::mem::take(&mut entrant.name);
                *entrant = self.enter(std::slice::from_ref(&one.bot))?.remove(0);
                entrant.name = name;
            }
        }
        Ok(entrants)
    }
}
