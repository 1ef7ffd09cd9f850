//! Canvas: one flat folder of `name_[LATE_]USERID_FILEID_filename`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::{HandIn, own_name};
use crate::class::{Account, System};
use crate::record::RefusalKind;
use crate::submission::names::{self, pattern};
use crate::submission::parts::{Parts, under};
use crate::submission::source::Item;

/// The second form is that of anonymous grading, and the third that of a quiz's uploads.
static NAMED: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let rest = r"_(?:(?<file>[1-9]\d{0,17})_(?<own>.+)|(?<kind>text|link)(?:-\d+)?\.html)$";
    [
        format!(r"^(?<name>[^. ]*?)(?<late>_LATE|_late)?_(?<id>[1-9]\d*){rest}"),
        format!(r"^(?<late>LATE_)?(?<name>anon)_(?<id>[[:alnum:]]{{5}}){rest}"),
        format!(r"^(?<name>[^. ]*?)(?<id>[1-9]\d*)_question_\d+{rest}"),
    ]
    .map(|text| pattern(&text))
});
/// What Canvas adds to a name that the student has uploaded before, for any assignment.
static RESUBMITTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|-[1-9]\d?)+((?:\.[[:alnum:]]+){1,2})$",
    )
});

#[derive(Default)]
struct Entry<'a> {
    name: &'a str,
    is_late: bool,
    has_link: bool,
    /// The key starts with Canvas's file number, which rises with time.
    files: BTreeMap<(u64, &'a str), &'a Vec<Item>>,
    parts: Vec<PathBuf>,
}

pub fn hand_ins(parts: &Parts) -> Vec<HandIn> {
    let mut entries: BTreeMap<&str, Entry> = BTreeMap::new();
    let mut is_canvas = true;
    for (part, items) in parts {
        let [upload, anonymous, quiz] = &*NAMED;
        let Some(found) =
            [quiz, anonymous, upload].into_iter().find_map(|form| form.captures(part))
        else {
            continue;
        };
        let text = |group| found.name(group).map_or("", |text| text.as_str());
        let entry = entries.entry(text("id")).or_default();
        is_canvas &= entry.parts.is_empty() || entry.name == text("name");
        entry.name = text("name");
        entry.is_late |= !text("late").is_empty();
        entry.has_link |= text("kind") == "link";
        entry.parts.push(part.into());
        if let Ok(number) = text("file").parse() {
            entry.files.insert((number, text("own")), items);
        }
    }
    // One student's own files may look the same, such as run_1_1000_log.txt and run_2_1000_log.txt.
    let files = || entries.values().flat_map(|entry| entry.files.keys());
    let numbers = || files().map(|&(number, _)| number);
    let names = entries.values().map(|entry| entry.name).filter(|&name| name != "anon");
    is_canvas &=
        files().next().is_none() || files().any(|(_, own)| names::may_hold_a_bot(Path::new(own)));
    is_canvas &= names.clone().count() < 2 || !names.clone().all_equal();
    is_canvas &=
        numbers().all(|number| number >= 100) || (entries.len() > 2 && numbers().all_unique());
    if !is_canvas {
        return Vec::new();
    }
    let upload = |(id, entry): (&str, Entry)| {
        let name = if ["", "anon"].contains(&entry.name) { id } else { entry.name };
        let mut owner = Account::new(name, id, Some(System::Canvas));
        owner.student.late = entry.is_late;
        let instead = if entry.has_link { RefusalKind::LinkEntry } else { RefusalKind::TextEntry };
        HandIn::new(vec![owner], own_files(&entry), instead, entry.parts)
    };
    let hand_ins = entries.into_iter().map(upload);
    hand_ins.sorted_by(|a, b| a.upload.name.cmp(&b.upload.name)).collect()
}

/// If two files have one name, the later counts. A data file also keeps the name that Canvas gave
/// it, since book-2.txt may be what the bot opens.
fn own_files(entry: &Entry) -> Vec<Item> {
    let mut files: BTreeMap<String, &Vec<Item>> = BTreeMap::new();
    for (&(_, own), items) in &entry.files {
        let plain = RESUBMITTED.replace(own, "$1").into_owned();
        let is_data = !names::may_hold_a_bot(Path::new(own));
        let is_its_own = is_data && entry.files.keys().take(2000).any(|&(_, other)| other == plain);
        if !is_its_own {
            files.insert(plain, items);
        }
        if is_data {
            files.insert(own.to_owned(), items);
        }
    }
    files.into_iter().flat_map(|(name, items)| under(own_name(&name), items.clone())).collect()
}
