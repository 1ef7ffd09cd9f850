//! From a tournament's arguments, and the copies in its folder, to the bots that will play.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Options;
use super::field::Field;
use super::names::keep_names;
use super::plan::Plan;
use super::public::StudentIds;
use crate::caller::Caller;
use crate::class::{self, Expects, Reader, Recall, Submission, System};
use crate::error::Result;
use crate::player::{BotArg, Entrant, Lineup};
use crate::record::RefusalKind;
use crate::sandbox::Scratch;
use crate::store::{BotCopy, Copies, files_of_games};
use crate::submission::Neighbours;
use crate::text::{counted, one_line};
use crate::verdict::of_refusal;

pub struct Gathering<'a> {
    pub options: &'a Options,
    pub stored: Option<&'a Plan>,
    pub copies: &'a Copies,
    pub scratch: &'a Scratch,
    pub caller: Caller<'a>,
}

pub struct Gathered {
    /// They are sorted by name.
    pub entrants: Vec<Entrant>,
    /// The bots that were read from their original files, and not from the stored copies.
    pub originals: Vec<BotArg>,
    pub gauntlet: Option<String>,
    pub student_ids: StudentIds,
}

/// Gives the ids and the email address of its author, and the ids of the rest of a group.
fn ids_of(Submission { account, group, .. }: &Submission) -> BTreeSet<String> {
    let own = account.iter().flat_map(|it| [&it.student.id].into_iter().chain(&it.email));
    let members = group.iter().flat_map(|ids| ids.split(' '));
    own.map(String::as_str).chain(members).map(String::from).collect()
}

impl Gathering<'_> {
    pub fn gather(&self) -> Result<Gathered> {
        let options = self.options;
        let mut kept = match self.stored {
            Some(plan) if options.bots.is_empty() => plan.field(),
            _ => Field::new(),
        };
        let mut is_there =
            |typed: &&PathBuf| self.stand_ins(typed).map(|bots| kept.extend(bots)).is_none();
        let typed = options.bots.iter().filter(&mut is_there).cloned().collect_vec();
        let gauntlet =
            options.gauntlet.as_ref().filter(|_| !options.bots.is_empty()).filter(is_there);
        let inherited = self.stored.filter(|_| options.inherits()).map(Plan::field);
        let copies = self.copies.of_bots(inherited.unwrap_or_default());
        let recall = &|one: &Submission| {
            let own = one.provenance();
            copies.iter().find(|copy| copy.provenance.is_same_as(&own))?.provenance.pick.clone()
        };
        let mut class = self.read(&typed, kept.len(), recall)?;
        let gauntlet = gauntlet.map(|one| BotArg::parse_unattended(one)).transpose()?.map(|one| {
            class.iter().position(|entry| entry.bot.is_same_as(&one)).unwrap_or_else(|| {
                class.push(Submission::named(one));
                class.len() - 1
            })
        });
        let mut entrants = self.enter(&class, &kept, recall)?;
        let ids = entrants.iter().zip(&class).map(|(bot, one)| (bot.name.clone(), ids_of(one)));
        let student_ids = ids.filter(|(_, ids)| !ids.is_empty()).collect();
        let gauntlet = gauntlet.map(|index| entrants[index].name.clone());
        let is_kept = options.gauntlet.is_some() || options.inherits();
        let gauntlet =
            gauntlet.or(self.stored.filter(|_| is_kept).and_then(|it| it.gauntlet.clone()));
        for (name, version) in &kept {
            self.caller.cancel.check()?;
            entrants.push(self.copies.restore_bot(name, version, self.scratch)?);
        }
        if !kept.is_empty() && !options.bots.is_empty() {
            self.caller.note(format!(
                "using the stored copies of {} that cannot be found: {}",
                counted(kept.len(), "bot"),
                one_line(&kept.keys().join(", "), 500)
            ));
        }
        if let Some(one) = gauntlet.iter().find(|&one| entrants.iter().all(|bot| bot.name != *one))
        {
            refuse!(
                "this tournament is the gauntlet of {one}, so that bot cannot be withdrawn. Pass it too"
            );
        }
        entrants.sort_by(|a, b| a.name.cmp(&b.name));
        let originals = class.into_iter().map(|one| one.bot).collect();
        Ok(Gathered { entrants, originals, gauntlet, student_ids })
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
            if self.options.update && typed.with_file_name(".").is_dir() {
                self.caller.note(format!("nothing matches {}", typed.display()));
                return Some(Field::new());
            }
            found.extend(field.into_iter().filter(|copy| copy.provenance.matches(typed)));
        }
        let version = |copy: &BotCopy| (copy.name.clone(), copy.identity.clone());
        (!found.is_empty()).then(|| found.into_iter().map(version).collect())
    }

    /// `others` is the count of bots that need no reading.
    fn read(&self, typed: &[PathBuf], others: usize, recall: Recall) -> Result<Vec<Submission>> {
        if typed.is_empty() {
            return Ok(Vec::new());
        }
        let Options { out, openings, entries, exports, play, .. } = self.options;
        let (withheld, stored) = (play.withheld(Some(out)), files_of_games(out));
        let own_files = withheld.iter().chain(&stored).chain(&openings.file).collect();
        let (caller, temp_folder, expects) = (self.caller, self.scratch.path(), Expects::Entrants);
        let (roster, needs_owners, starters) = (None, false, None);
        let reader = Reader {
            caller,
            own_files,
            temp_folder,
            expects,
            entries,
            exports,
            recall,
            roster,
            needs_owners,
            starters,
        };
        reader.read(typed, others)
    }

    /// A namesake must not take over the name of a student who has left, since the published name
    /// and its page go with it. Moodle is left out, since its ids change with each assignment.
    fn names_of_absent_students(&self, plan: &Plan, class: &[Submission]) -> Vec<String> {
        let has_lasting_id = |one: &Submission| {
            one.account.as_ref().is_some_and(|account| account.system != Some(System::Moodle))
        };
        if !class.iter().any(has_lasting_id) {
            return Vec::new();
        }
        let present: HashSet<String> = class.iter().flat_map(ids_of).collect();
        let copies = self.copies.of_bots(plan.versions());
        let ids = copies.iter().flat_map(|it| it.provenance.student_ids().map(|id| (&it.name, id)));
        let by_name = ids.into_group_map().into_iter();
        let absent = by_name.filter(|(_, ids)| !ids.iter().any(|&id| present.contains(id)));
        absent.map(|(name, _)| name.clone()).collect()
    }

    fn enter(&self, class: &[Submission], kept: &Field, recall: Recall) -> Result<Vec<Entrant>> {
        let withheld = &self.options.play.withheld(Some(&self.options.out));
        let (scratch, cancel) = (self.scratch, self.caller.cancel);
        let field = self.stored.map(Plan::field).unwrap_or_default();
        let (neighbours, starters) = (Neighbours::None, None);
        let lineup = Lineup { scratch, neighbours, withheld, starters, cancel };
        let mut entrants = class::enter_all(&lineup, class, recall)?;
        if let Some(plan) = self.stored {
            let bots = class.iter().map(|one| one.bot.clone()).collect_vec();
            let mut taken: HashSet<String> = kept.keys().cloned().collect();
            taken.extend(self.names_of_absent_students(plan, class));
            keep_names(&mut entrants, &bots, taken, plan, self.copies);
        }
        // A bot that the judge cannot read would lose every game through no fault of its own.
        let is_new = |bot: &&Entrant| field.get(&bot.name) != Some(&bot.identity());
        let mut refusals = entrants.iter().filter(is_new).filter_map(Entrant::refusal);
        match refusals.find(|refusal| matches!(refusal.why, RefusalKind::Unreadable(_))) {
            Some(refusal) => Err(input_error!("{}, or leave it out", of_refusal(refusal))),
            None => Ok(entrants),
        }
    }
}
