//! Moodle: a folder `Full Name_ID_assignsubmission_file` for each student or group, or files
//! whose names start so.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{HandIn, own_name};
use crate::class::{Account, System};
use crate::record::RefusalKind;
use crate::submission::names::pattern;
use crate::submission::parts::{Parts, under};
use crate::submission::source::Item;

/// Matches the name of a submission's folder or file. Moodle's default group has no id in it.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<name>.+?)(?:_(?<id>\d+))?_+assignsubmission_(?<kind>[a-z]+)_?(?<own>.*)$")
});

pub fn is_a_students(name: &str) -> bool {
    NAMED.is_match(name)
}

pub fn hand_ins(parts: &Parts) -> Vec<HandIn> {
    let mut entries: BTreeMap<_, (Vec<Item>, Vec<PathBuf>)> = BTreeMap::new();
    for (part, items) in parts {
        let Some(found) = NAMED.captures(part) else { continue };
        let text = |group| found.name(group).map_or("", |text| text.as_str());
        let (files, taken) = entries.entry((text("name"), text("id"))).or_default();
        taken.push(part.into());
        if text("kind") == "file" {
            let name = if text("own").is_empty() { PathBuf::new() } else { own_name(text("own")) };
            files.extend(under(name, items.clone()));
        }
    }
    let upload = |((name, id), (files, taken)): ((&str, &str), _)| {
        let owner = Account::new(name, if id.is_empty() { name } else { id }, Some(System::Moodle));
        HandIn::new(vec![owner], files, RefusalKind::TextEntry, taken)
    };
    entries.into_iter().map(upload).collect()
}
