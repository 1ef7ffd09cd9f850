//! Sorts files and folders into one submission for each student of the roster.

use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Owner, Roster};
use crate::class::export::{Export, HandIn};
use crate::class::names::labelled;
use crate::class::reader::shown;
use crate::class::{Expects, Reader, Submission};
use crate::error::Result;
use crate::player::BotArg;
use crate::record::RefusalKind;
use crate::store::inputs::is_judges_output;
use crate::submission::parts::{Parts, parts_of, under, whole};
use crate::submission::source::FileSource;
use crate::submission::{Pick, names};

impl Reader<'_> {
    /// Takes out of `bots` those that the roster knows. If it knows none of them, it looks inside
    /// each folder and zip.
    pub(in crate::class) fn take_by_roster(
        &self,
        roster: &Roster,
        bots: &mut Vec<BotArg>,
        own_files: &[PathBuf],
    ) -> Result<Vec<Submission>> {
        let is_work = |path: &Path| {
            !path.canonicalize().is_ok_and(|real| own_files.contains(&real))
                && !is_judges_output(path)
        };
        let path_of = |bot: &BotArg| {
            let is_plain = bot.pick() == Pick::default() && !self.is_named_as_export(bot);
            bot.path().filter(|path| is_plain && is_work(path)).map(Path::to_owned)
        };
        let paths = bots.iter().filter_map(path_of).collect_vec();
        let (mut class, mut taken) = (Vec::new(), Vec::new());
        let folders = paths.iter().into_group_map_by(|path| path.parent().unwrap_or(path));
        for (folder, paths) in folders.into_iter().sorted() {
            let parts = paths.iter().map(|&path| (names::file_name(path), whole(path.clone())));
            let hand_ins = self.hand_ins_among(roster, &parts.collect());
            taken.extend(hand_ins.iter().flat_map(|it| &it.parts).map(|name| folder.join(name)));
            class.extend(self.submissions_in(folder, hand_ins));
        }
        let may_hold_a_class = class.is_empty();
        for path in paths.iter().filter(|_| may_hold_a_class) {
            let source = FileSource::Disk(path.clone());
            let Some((_, mut parts, true)) = parts_of(&source, self.temp_folder) else { continue };
            parts.retain(|name, _| !path.is_dir() || is_work(&path.join(name)));
            let hand_ins = self.hand_ins_among(roster, &parts);
            if hand_ins.is_empty() || Export::at(path, &self.search())?.is_some() {
                continue;
            }
            hand_ins
                .iter()
                .flat_map(|it| &it.parts)
                .for_each(|it| _ = parts.remove(&*it.to_string_lossy()));
            parts.keys().for_each(|name| self.warn_of_no_owner(roster, &path.join(name)));
            class.extend(match path.is_dir() {
                true => self.submissions_in(path, hand_ins),
                false => {
                    hand_ins.into_iter().flat_map(|it| self.submissions_of(it, path)).collect()
                }
            });
            taken.push(path.clone());
        }
        taken.sort();
        bots.retain(|bot| path_of(bot).is_none_or(|path| taken.binary_search(&path).is_err()));
        Ok(class)
    }

    pub(in crate::class) fn warn_of_no_owner(&self, roster: &Roster, path: &Path) {
        let label = |&person: &usize| {
            let student = &roster.person(person).student;
            labelled(&student.name, &student.id)
        };
        let why = match roster.owner_of(&names::file_name(path)) {
            Owner::Nobody => "its name matches nobody in the roster".into(),
            owner => {
                format!(
                    "it is not clear that it belongs to {}",
                    owner.people().iter().map(label).join(" or ")
                )
            }
        };
        self.caller.warn(format!(
            "{} is not graded, since {why}. If it is a student's, put its name in the roster's submission column",
            shown(path)
        ));
    }

    fn hand_ins_among(&self, roster: &Roster, parts: &Parts) -> Vec<HandIn> {
        let known = parts.iter().filter_map(|(name, items)| match roster.owner_of(name) {
            Owner::Known(people, part) => Some((people, name, items, own_name(name, part))),
            _ => None,
        });
        let mut known = known.collect_vec();
        // Repositories differ only in whose they are. So hw3-mary-ann is not Ann's, among hw3-bo and hw3-cy.
        let is_folder = |name: &str| names::ending(name.as_ref()).is_empty();
        let folders = known.iter().filter(|(_, name, _, own)| is_folder(name) && *name != own);
        let counts = folders.map(|(.., own)| own.clone()).counts();
        if let Some((usual, _)) = counts.iter().find(|(_, n)| **n > 1 && 2 * **n > known.len()) {
            known.retain(|(_, name, _, own)| !is_folder(name) || *name == own || own == usual);
        }
        let by_owner = known.into_iter().into_group_map_by(|(people, ..)| people.clone());
        // One student's folder may hold a file with a classmate's name.
        if self.expects == Expects::Somebody && by_owner.len() < 2 {
            return Vec::new();
        }
        let hand_in = |(people, theirs): (Vec<usize>, Vec<(_, &String, &Vec<_>, String)>)| {
            let is_distinct = theirs.iter().map(|(.., own)| own).all_unique();
            let files = theirs.iter().flat_map(|(_, name, items, own)| {
                let is_renamed = is_distinct && !is_folder(name);
                under(if is_renamed { own.into() } else { name.into() }, items.to_vec())
            });
            let owners = people.iter().map(|&person| roster.person(person).clone()).collect();
            let parts = theirs.iter().map(|(_, name, ..)| name.into()).collect();
            HandIn::new(owners, files.collect(), RefusalKind::NoEntryFile, parts)
        };
        by_owner.into_iter().sorted_by_key(|(people, _)| people.clone()).map(hand_in).collect()
    }
}

/// Gives "tactics.py" for "Ann Ng - tactics.py", so that Ann's bot can import it.
fn own_name(name: &str, owners_part: Range<usize>) -> String {
    let separators = [' ', '-', '_', '(', ')', '[', ']'];
    let before = name[..owners_part.start].trim_end_matches(separators);
    let after = name[owners_part.end..].trim_start_matches(separators);
    match (before, after.is_empty() || after.starts_with('.')) {
        ("", true) => name.into(),
        ("", false) | (_, true) => format!("{before}{after}"),
        _ => format!("{before}_{after}"),
    }
}
