//! Marks a class in shards, one for each machine, and merges their folders into one.
//!
//! Every shard reads the whole class, so all of them give the students the same names.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder::GradingFolder;
use super::lists::ROSTER_COPY;
use super::similarity::HANDED_OUT;
use super::students::Class;
use super::{Marks, feedback_zip};
use crate::caller::Caller;
use crate::error::Result;
use crate::sandbox::Scratch;
use crate::shard::Shard;
use crate::store::files::first_difference;
use crate::store::inputs::Inputs;
use crate::store::outputs::resolved;
use crate::store::{COPIES, Copies, Transaction};
use crate::text::counted;

/// The part of a class that one shard's folder is for.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Share {
    shard: Shard,
    /// A hash of the whole class's names, which all the shards must have in common.
    class: String,
    students: Vec<String>,
}

/// Leaves only this shard's students in the class. A group stays together.
pub fn take_share(class: &mut Class, shard: Shard, folder: &mut GradingFolder) -> Result<()> {
    let names = class.bots.iter().map(|bot| &bot.name);
    let hash = hex::encode(Sha256::digest(names.clone().sorted().join("\n")));
    let keys = class.submissions.iter().zip(names);
    let keys = keys.map(|(one, name)| one.group.clone().ok_or(name.clone())).collect_vec();
    let order = keys.iter().sorted().dedup().collect_vec();
    let is_ours = keys.iter().map(|key| shard.has(order.partition_point(|&it| it < key) as u64));
    let members = class.submissions.drain(..).zip(class.bots.drain(..)).zip(is_ours);
    let ours: (Vec<_>, Vec<_>) = members.filter_map(|(it, is_ours)| is_ours.then_some(it)).unzip();
    (class.submissions, class.bots) = ours;

    let students = class.bots.iter().map(|bot| bot.name.clone()).sorted().collect();
    let share = Share { shard, class: hash, students };
    let is_new = folder.stored.remembered.share_of_class.is_none() && folder.class(&[])?.is_empty();
    if !is_new && folder.stored.remembered.share_of_class.as_ref() != Some(&share) {
        refuse!(
            "{} is not shard {} of this class: it contains other students. Give each shard a new folder. Late work goes into the merged folder, with no --shard",
            folder.path().display(),
            String::from(shard)
        );
    }
    folder.stored.remembered.share_of_class = Some(share);
    Ok(())
}

/// Copies every student into `out`. Whoever has a mark there already keeps it.
pub fn merge(paths: &[PathBuf], out: &Path, scratch: &Scratch, caller: Caller) -> Result<()> {
    let paths = paths.iter().unique_by(|path| resolved(path));
    let shards: Vec<_> = paths.map(|path| open_shard(path, out)).try_collect()?;
    require_whole_class(&shards)?;
    let (first, _) = &shards[0];
    let settings = first.stored.settings()?;
    let mut merged = match GradingFolder::open(out)? {
        Some(merged) => merged,
        None => {
            let mut merged = GradingFolder::create(out, &settings)?;
            merged.stored.remembered.clone_from(&first.stored.remembered);
            merged.stored.remembered.share_of_class = None;
            merged
        }
    };
    if let Some(difference) = first_difference(&merged.stored.settings()?, &settings) {
        refuse!(
            "{} was graded differently from the shards: {difference}. Merge them into a new folder",
            out.display()
        );
    }

    let (copies, mut changes) = (Copies::of(out), merged.begin());
    let originals = Copies::of(first.path());
    let opponents = settings.opponents_identities.iter();
    let opponents = opponents.map(|(name, version)| originals.restore_bot(name, version, scratch));
    let shared = settings.rules.shared.iter();
    let shared = shared.map(|(name, hash)| originals.restore_shared(name, hash, scratch));
    copies.keep(&opponents.collect::<Result<Vec<_>>>()?, &shared.collect::<Result<Vec<_>>>()?)?;
    take_teachers_files(&mut changes, first.path(), out)?;
    feedback_zip::take_addresses(&mut changes, shards.iter().map(|(it, _)| it.path()), out)?;
    let (mut taken, mut kept) = (0, Vec::new());
    for (shard, _) in &shards {
        let originals = Copies::of(shard.path());
        for marks in shard.class(&[])? {
            caller.cancel.check()?;
            // A shard may have been run again for a student who lacked a library.
            let is_better = |own: &Marks| {
                own.identity == marks.identity
                    && own.judged_score().is_none()
                    && marks.judged_score().is_some()
            };
            match merged.marks_of(&marks.bot).filter(|own| !is_better(own)) {
                Some(own) => kept.extend((!own.is_same_result(&marks)).then_some(marks.bot)),
                None => {
                    copies.keep(
                        [&originals.restore_bot(&marks.bot, &marks.identity, scratch)?],
                        &[],
                    )?;
                    merged.take_student_of(&mut changes, shard, &marks.bot)?;
                    taken += 1;
                }
            }
        }
    }
    Inputs::default().with_those_of(first.path()).remember_in(out)?;
    merged.save_settings(&mut changes)?;
    changes.commit()?;
    let [students, shards] = [counted(taken, "student"), counted(shards.len(), "shard")];
    caller.status(format!("Merged {students} from {shards} into {}.", out.display()));
    if !kept.is_empty() {
        caller.note(format!(
            "these students keep the marks that they already have in --out, although their shards have different marks: {}. To use the shards' marks, merge into a new folder",
            kept.iter().sorted().join("; ")
        ));
    }
    Ok(())
}

/// Takes a shard's copies of the roster and of the handed-out code, unless `out` has its own.
fn take_teachers_files(changes: &mut Transaction, shard: &Path, out: &Path) -> Result<()> {
    let [from, to] = [shard, out].map(|folder| folder.join(COPIES));
    let handed_out = from.join(HANDED_OUT).read_dir().into_iter().flatten().flatten();
    let names = handed_out.map(|entry| Path::new(HANDED_OUT).join(entry.file_name()));
    let mut names = names
        .chain([ROSTER_COPY.into()])
        .filter(|it| from.join(it).exists() && !to.join(it).exists());
    names.try_for_each(|name| changes.keep(&from.join(&name), &to.join(&name)))
}

fn open_shard(path: &Path, out: &Path) -> Result<(GradingFolder, Share)> {
    if resolved(path) == resolved(out) {
        refuse!("{} is both a shard and --out. Merge into a separate folder", path.display());
    }
    let folder = GradingFolder::open(path)?;
    let share = folder.as_ref().and_then(|it| it.stored.remembered.share_of_class.clone());
    folder.zip(share).ok_or_else(|| {
        input_error!(
            "{} is not a shard of a grading. Give --merge the folders that `grade --shard` wrote",
            path.display()
        )
    })
}

/// A student who is missing from the merged folder could be missing from the gradebook unnoticed.
fn require_whole_class(shards: &[(GradingFolder, Share)]) -> Result<()> {
    let (first, Share { shard: Shard { count, .. }, class, .. }) = &shards[0];
    let settings = first.stored.settings()?;
    for (folder, share) in shards {
        let [a, b] = [first, folder].map(|it| it.path().display());
        if let Some(difference) = first_difference(&settings, &folder.stored.settings()?) {
            refuse!(
                "{b} was graded differently from {a}: {difference}. Remove the one that is wrong, and run that shard again"
            );
        }
        if (&share.class, share.shard.count) != (class, *count) {
            refuse!(
                "{a} and {b} are shards of different classes, or of different numbers of shards. Merge only the shards of one run"
            );
        }
        let unmarked = share.students.iter().filter(|name| folder.marks_of(name).is_none());
        if let unmarked @ 1.. = unmarked.count() {
            let unmarked = counted(unmarked, "student");
            refuse!(
                "{b} has not finished: it has no marks for {unmarked}. Run that shard again, and then merge"
            );
        }
    }
    let given = shards.iter().counts_by(|(_, share)| share.shard.index);
    if let Some((index, _)) = given.iter().sorted().find(|&(_, &times)| times > 1) {
        refuse!("two of the folders are shard {index}/{count}. Leave one of them out");
    }
    let mut missing = (1..=*count).filter(|index| !given.contains_key(index)).peekable();
    if missing.peek().is_some() {
        refuse!(
            "these of the {count} shards are missing: {}. Run them, and give --merge all the folders",
            missing.take(50).join(", ")
        );
    }
    Ok(())
}
