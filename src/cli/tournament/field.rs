//! From a tournament's arguments, and the copies in its folder, to the bots that will play.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Args;
use crate::cancel::Cancel;
use crate::cli::console;
use crate::cli::submissions::{Expects, Reader, check_picks};
use crate::error::{Error, Result};
use crate::player::{BotArg, Entrant, Lineup, Provenance, Submission};
use crate::record::RefusalKind;
use crate::report::cause::of_refusal;
use crate::sandbox::Scratch;
use crate::store::{BotCopy, Copies};
use crate::submission::{FileRule, Neighbours};
use crate::text::{counted, one_line};
use crate::tournament::{Field, Plan, keep_names};

pub struct Gathering<'a> {
    pub args: &'a Args,
    pub stored: Option<&'a Plan>,
    pub copies: &'a Copies,
    pub scratch: &'a Scratch,
    pub cancel: &'a Cancel,
}

pub struct Gathered {
    /// In the order of their names.
    pub entrants: Vec<Entrant>,
    /// Those that were read from their originals.
    pub originals: Vec<BotArg>,
    pub gauntlet: Option<String>,
}

impl Gathering<'_> {
    pub fn gather(&self) -> Result<Gathered> {
        let args = self.args;
        let mut kept = match self.stored {
            Some(plan) if args.bots.is_empty() => plan.field(),
            _ => Field::new(),
        };
        let mut is_there =
            |typed: &&PathBuf| self.stand_ins(typed).map(|bots| kept.extend(bots)).is_none();
        let typed = args.bots.iter().filter(&mut is_there).cloned().collect_vec();
        let gauntlet = args.gauntlet.as_ref().filter(|_| !args.bots.is_empty()).filter(is_there);
        let mut class = self.read(&typed, kept.len())?;
        let gauntlet = gauntlet.map(|one| BotArg::parse_unattended(one)).transpose()?.map(|one| {
            class.iter().position(|entry| entry.bot.is_same_as(&one)).unwrap_or_else(|| {
                class.push(Submission::named(one));
                class.len() - 1
            })
        });
        let mut entrants = self.enter(&mut class, &kept)?;
        let gauntlet = gauntlet.map(|index| entrants[index].name.clone());
        let is_kept = args.gauntlet.is_some() || args.inherits();
        let gauntlet =
            gauntlet.or(self.stored.filter(|_| is_kept).and_then(|it| it.gauntlet.clone()));
        for (name, version) in &kept {
            self.cancel.check()?;
            entrants.push(self.copies.restore_bot(name, version, self.scratch)?);
        }
        if !kept.is_empty() && !args.bots.is_empty() {
            console::note(&format!(
                "note: the stored copies stand in for {} that cannot be found: {}",
                counted(kept.len(), "bot"),
                one_line(&kept.keys().join(", "), 500)
            ));
        }
        if let Some(one) = gauntlet.iter().find(|&one| entrants.iter().all(|bot| bot.name != *one))
        {
            return Err(Error::Input(format!(
                "this tournament is the gauntlet of {one}, who cannot leave it. Name that bot too"
            )));
        }
        entrants.sort_by(|a, b| a.name.cmp(&b.name));
        let originals = class.into_iter().map(|one| one.bot).collect();
        Ok(Gathered { entrants, originals, gauntlet })
    }

    /// The bots that an argument stands for, if there is nothing at its path any more. One that
    /// has been withdrawn comes back only by its own path, and not by a glob or an export.
    fn stand_ins(&self, typed: &Path) -> Option<Field> {
        let plan = self.stored.filter(|_| BotArg::parse(typed).is_err())?;
        let (field, all) =
            (self.copies.of_bots(plan.field()), self.copies.of_bots(plan.versions()));
        let was_named = |copy: &&BotCopy| copy.provenance.was_named(typed);
        let mut found = field.iter().copied().filter(was_named).collect_vec();
        let mut withdrawn = all.into_iter().filter(|copy| !copy.provenance.is_a_students());
        found.extend(withdrawn.find(was_named).filter(|_| found.is_empty()));
        if found.is_empty() && typed.to_string_lossy().contains(['*', '?']) {
            // In an update, taking the last file out of a folder withdraws it like any other.
            if self.args.update && typed.with_file_name(".").is_dir() {
                console::note(&format!("note: nothing matches {}", typed.display()));
                return Some(Field::new());
            }
            found.extend(field.into_iter().filter(|copy| copy.provenance.matches(typed)));
        }
        let version = |copy: &BotCopy| (copy.name.clone(), copy.identity.clone());
        (!found.is_empty()).then(|| found.into_iter().map(version).collect())
    }

    /// `others` is the count of bots that need no reading.
    fn read(&self, typed: &[PathBuf], others: usize) -> Result<Vec<Submission>> {
        if typed.is_empty() {
            return Ok(Vec::new());
        }
        let args = self.args;
        let unchanged = self.stored.filter(|plan| plan.updates.is_empty() && !args.update);
        let own_files = args.report.paths().chain([&args.out]).chain(&args.openings.openings);
        let reader = Reader {
            rule: unchanged.map_or(FileRule::Current, Plan::file_rule),
            own_files: own_files.collect(),
            spool: self.scratch.path(),
            expects: Expects::Entrants,
            entries: &args.entries,
        };
        reader.read_beside(typed, others)
    }

    fn enter(&self, class: &mut [Submission], kept: &Field) -> Result<Vec<Entrant>> {
        let has_first_champion = self.stored.is_some_and(Plan::has_first_champion);
        for entry in &mut *class {
            if has_first_champion && entry.bot.keep_first_champion() {
                console::note(
                    "note: this run began with the champion that is now @veteran, and keeps it",
                );
            }
        }
        let mut entrants = self.copy(class, FileRule::Current)?;
        if let Some(plan) = self.stored {
            let bots = class.iter().map(|one| one.bot.clone()).collect_vec();
            keep_names(&mut entrants, &bots, kept.keys().cloned().collect(), plan, self.copies);
            self.keep_first_release_files(&mut entrants, class, plan)?;
        }
        check_picks(&entrants)?;
        // It would lose every game for what is no fault of its own.
        let field = self.stored.map(Plan::field).unwrap_or_default();
        let is_new = |bot: &&Entrant| field.get(&bot.name) != Some(&bot.identity());
        let mut refusals = entrants.iter().filter(is_new).filter_map(Entrant::refusal);
        match refusals.find(|refusal| matches!(refusal.why, RefusalKind::Unreadable(_))) {
            Some(refusal) => Err(Error::Input(format!("{}, or leave it out", of_refusal(refusal)))),
            None => Ok(entrants),
        }
    }

    fn copy(&self, class: &[Submission], rule: FileRule) -> Result<Vec<Entrant>> {
        let withheld = self.args.out.canonicalize().into_iter().collect_vec();
        let (scratch, cancel, neighbours) = (self.scratch, self.cancel, Neighbours::None);
        let field = self.stored.filter(|_| self.args.inherits()).map(Plan::field);
        let field = self.copies.of_bots(field.unwrap_or_default());
        let recall = |one: &Submission| {
            let own = Provenance::of(one);
            field.iter().find(|copy| copy.provenance.is_same_as(&own))?.provenance.pick.clone()
        };
        Lineup { scratch, rule, neighbours, withheld: &withheld, cancel }.enter_all(class, recall)
    }

    /// A version that the first release entered goes on with the files that it took. Those that
    /// come later are taken by today's rule.
    fn keep_first_release_files(
        &self,
        entrants: &mut [Entrant],
        class: &[Submission],
        plan: &Plan,
    ) -> Result<()> {
        if plan.file_rule() == FileRule::Current {
            return Ok(());
        }
        let (first, field) = (plan.first_field(), plan.field());
        for (entrant, old) in entrants.iter_mut().zip(self.copy(class, FileRule::FirstRelease)?) {
            let Some(version) = first.get(&entrant.name) else { continue };
            // Files that were refused have no hash to show whether they have changed.
            let is_told = version.sha256.is_some()
                || (!self.args.update && field.get(&entrant.name) == Some(version));
            if is_told && version.is_same_as(&old.identity()) {
                let name = std::mem::replace(entrant, old).name;
                entrant.name = name;
            }
        }
        Ok(())
    }
}
