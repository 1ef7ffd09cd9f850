//! feedback.zip: every student's feedback, under the names that their course system wants.
//!
//! Uploading it twice gives each student a second comment or notice. So the feedback that changes
//! later, as for late work, also goes into a smaller zip of its own.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder::{FEEDBACK_FILE, FEEDBACK_PAGE, GradingFolder};
use super::ledger::Ledger;
use super::{Marks, feedback};
use crate::class::recipients::{LeftOut, Recipient, addresses, system_of};
use crate::class::{Account, Arrival, Lists, Submission, System};
use crate::error::{Result, write_failure};
use crate::store::files::{Writing, document_text, read_document};
use crate::store::zip::Zip;
use crate::store::{COPIES, FEEDBACK_ZIPS, Transaction};

const START_OF_2020: i64 = 1_577_836_800;
const RECORD: &str = "returns.json";
/// The other files in a student's folder are the teacher's private record.
const PAGES: [&str; 2] = [FEEDBACK_PAGE, FEEDBACK_FILE];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ZipState {
    /// What the latest export gave to attach feedback to, by the key of each account.
    reply_to: BTreeMap<String, String>,
    /// A digest of the files that were last packed, by each name in the results.
    packed: BTreeMap<String, String>,
    /// The names in the zip of changes.
    changed: BTreeSet<String>,
    /// A digest of each zip, so that a file of the teacher's own is never replaced.
    zips: BTreeMap<String, String>,
}

pub struct Returned {
    pub path: PathBuf,
    /// It is `None` if the zip has a folder for each student.
    pub system: Option<System>,
    /// How many students or groups have their feedback in the zip.
    pub packed: usize,
    /// Whether the changes since an earlier zip cover everybody, so that they get no zip of their own.
    pub has_all_changed: bool,
    pub left_out: Vec<(LeftOut, Vec<String>)>,
    /// The zip of what has changed, and the names in it.
    pub changes: Option<(PathBuf, Vec<String>)>,
    /// The zips that were not written, since another file has that name.
    pub blocked: Vec<PathBuf>,
}

type Files = Vec<(String, Vec<u8>)>;

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A student with no work of their own has no folder, so their feedback is made here.
fn pages_of(folder: &GradingFolder, marks: &Marks, has_own_work: bool) -> Result<Files> {
    if !has_own_work || !folder.has_feedback(&marks.bot) {
        let pages = PAGES.into_iter().zip([feedback::page(marks), feedback::text_file(marks)]);
        return Ok(pages.map(|(name, text)| (name.into(), text.into())).collect());
    }
    let paths = PAGES.map(|page| (page, folder.folder_of(&marks.bot).join(page)));
    let read = |(page, path): (&str, PathBuf)| match fs::read(&path) {
        Ok(bytes) => Ok((page.to_owned(), bytes)),
        Err(cause) => Err(input_error!(
            "cannot read {}: {cause}. Remove it, and run this again",
            path.display()
        )),
    };
    paths.into_iter().map(read).collect()
}

/// Takes over what the shards know of where each student's feedback goes.
pub fn take_addresses<'a>(
    changes: &mut Transaction,
    shards: impl Iterator<Item = &'a Path>,
    out: &Path,
) -> Result<()> {
    let path_in = |folder: &Path| folder.join(COPIES).join(RECORD);
    let mut record: ZipState = read_document(&path_in(out))?.unwrap_or_default();
    for shard in shards {
        for (key, address) in
            read_document::<ZipState>(&path_in(shard))?.unwrap_or_default().reply_to
        {
            record.reply_to.entry(key).or_insert(address);
        }
    }
    changes.write(&path_in(out), document_text(&record), Writing::PRIVATE)
}

/// `submissions` are those that this run names.
pub fn write(
    ledger: &Ledger,
    lists: &Lists,
    submissions: &[Submission],
) -> Result<Option<Returned>> {
    let Some(folder) = &ledger.folder else { return Ok(None) };
    let record_path = folder.path().join(COPIES).join(RECORD);
    let mut record: ZipState = read_document(&record_path)?.unwrap_or_default();
    for one in submissions {
        let Some(key) = one.account.as_ref().map(Account::key) else { continue };
        match (&one.receipt.reply_to, one.arrival) {
            (None, Arrival::ByHand | Arrival::Named) => _ = record.reply_to.entry(key).or_default(),
            (reply_to, _) => _ = record.reply_to.insert(key, reply_to.clone().unwrap_or_default()),
        }
    }

    if folder.is_shard() {
        return Writing::PRIVATE.write_document(&record_path, &record).map(|()| None);
    }

    let own = ledger
        .class()
        .into_iter()
        .filter_map(|(name, account)| Some((account, ledger.standing_marks(name)?, true)));
    let others = ledger
        .without_work()
        .into_iter()
        .map(|(account, marks)| (Some(account), Cow::Owned(marks), false));
    let results = own.chain(others).collect_vec();
    let class = results.iter().map(|&(account, ref marks, has_own_work)| Recipient {
        name: &marks.bot,
        account,
        reply_to: account.and_then(|it| record.reply_to.get(&it.key())).map(String::as_str),
        outcome: marks.score.map(|score| format!("{score} {:?}", marks.adjustments())),
        has_own_work,
        is_in_group: marks.group.is_some(),
    });
    let class = class.collect_vec();
    let system = system_of(&class, lists);
    let (mut files, mut left_out) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (address, (_, marks, has_own_work)) in
        addresses(system, &class, lists).into_iter().zip(&results)
    {
        if let Some(problem) = address.problem {
            left_out.entry(problem).or_default().push(marks.bot.clone());
        }
        if !address.prefixes.is_empty() {
            let pages = pages_of(folder, marks, *has_own_work)?;
            let copies = address.prefixes.iter().cartesian_product(&pages);
            let copies =
                copies.map(|(prefix, (page, bytes))| (format!("{prefix}{page}"), bytes.clone()));
            files.insert(marks.bot.clone(), copies.collect::<Files>());
        }
    }

    let [path, changes_path] = FEEDBACK_ZIPS.map(|name| folder.path().join(name));
    let has_all_changed = record.note_changes(&files, system.is_some(), changes_path.exists());
    let (mut changes, mut blocked, mut unwanted) = (folder.begin(), Vec::new(), Vec::new());
    let whole = files.values().flatten().collect_vec();
    let changed = record.changed.iter().flat_map(|name| &files[name]).collect_vec();
    for (name, entries) in FEEDBACK_ZIPS.into_iter().zip([whole, changed]) {
        let path = folder.path().join(name);
        let old = fs::read(&path).ok().map(|old| digest(&old));
        let zip = zip(&entries).map_err(|cause| write_failure(&path, &cause))?;
        let new = digest(&zip);
        if old.is_some() && old.as_ref() != record.zips.get(name) && old.as_ref() != Some(&new) {
            blocked.push(path);
        } else if entries.is_empty() {
            unwanted.extend(old.map(|_| path));
        } else {
            if old.as_ref() != Some(&new) {
                changes.write(&path, zip, Writing::PRIVATE)?;
            }
            record.zips.insert(name.into(), new);
        }
    }
    let text = document_text(&record);
    if !fs::read(&record_path).is_ok_and(|old| old == text.as_bytes()) {
        changes.write(&record_path, text, Writing::PRIVATE)?;
    }
    unwanted.iter().try_for_each(|path: &PathBuf| remove(path))?;
    changes.commit()?;
    let changes =
        (!record.changed.is_empty()).then(|| (changes_path, Vec::from_iter(record.changed)));
    Ok(Some(Returned {
        path,
        system,
        packed: files.len(),
        left_out: Vec::from_iter(left_out),
        changes,
        has_all_changed,
        blocked,
    }))
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| write_failure(path, &cause))
}

impl ZipState {
    /// The changes add up until the teacher deletes their zip, or until they cover everybody.
    /// Says whether they now cover everybody, after an earlier zip was made.
    fn note_changes(
        &mut self,
        files: &BTreeMap<String, Files>,
        is_uploaded: bool,
        has_zip_of_changes: bool,
    ) -> bool {
        let digest_of = |files: &Files| {
            digest(files.iter().map(|(_, bytes)| digest(bytes)).join("").as_bytes())
        };
        let packed: BTreeMap<_, _> =
            files.iter().map(|(name, it)| (name.clone(), digest_of(it))).collect();
        let is_changed = |name: &&String| {
            self.packed.get(*name) != packed.get(*name)
                || (has_zip_of_changes && self.changed.contains(*name))
        };
        let changed: BTreeSet<_> = packed.keys().filter(is_changed).cloned().collect();
        let covers_everybody = changed.len() == packed.len();
        let is_first = self.packed.is_empty();
        self.changed = if is_uploaded && !covers_everybody { changed } else { BTreeSet::new() };
        self.packed = packed;
        is_uploaded && covers_everybody && !is_first && !files.is_empty()
    }
}

/// The entries have a fixed time, so the same files always give the same bytes.
fn zip(entries: &[&(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut zip = Zip::new(Vec::new());
    entries.iter().try_for_each(|(name, contents)| zip.add(name, contents, START_OF_2020))?;
    zip.finish()
}
