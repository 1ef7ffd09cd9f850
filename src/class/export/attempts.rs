//! Which files count, where an export holds several attempts by one student.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::submission::source::Item;
use crate::submission::{Contents, names};
use crate::text::one_line;

/// The last attempt counts. But students often hand in the report, or one fixed file, as an attempt
/// of its own. So earlier attempts supply the bot if it has none, and the modules that it imports.
///
/// The attempts are in order of time. This gives the files, and a note if there were several attempts.
pub fn latest_work(mut attempts: Vec<Vec<Item>>) -> (Vec<Item>, Option<String>) {
    let (count, mut files) = (attempts.len(), attempts.pop().unwrap_or_default());
    if count < 2 || files.is_empty() {
        return (files, None);
    }
    let (mut contents, mut added) = (Contents::of(&files), Vec::new());
    for mut earlier in attempts.into_iter().rev() {
        let taken: BTreeSet<_> = files.iter().map(|(name, _)| name).collect();
        let is_needed = |name: &_| {
            !contents.has_bot || (names::is_script(name) && contents.imports(&names::stem(name)))
        };
        earlier.retain(|(name, _)| !taken.contains(name) && is_needed(name));
        contents.add(&earlier);
        added.extend(earlier.iter().map(|(name, _)| one_line(&name.to_string_lossy(), 80)));
        files.extend(earlier);
    }
    let note = match added.is_empty() {
        true => format!("made {count} attempts, and only the last one is marked"),
        false => format!(
            "made {count} attempts. The last one is marked, with these files from earlier ones: {}",
            added.iter().take(10).join(", ")
        ),
    };
    (files, Some(note))
}
