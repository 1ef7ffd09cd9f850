//! Which files count, where an export holds several attempts by one student.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::submission::source::Item;
use crate::submission::{Contents, names};
use crate::text::one_line;

/// Says whether all the code in an attempt was handed out.
pub type IsStarter<'a> = &'a dyn Fn(&[Item]) -> bool;

/// Students sometimes upload the starter by mistake. If another attempt has a bot, such attempts are
/// moved to the front. This gives whether the last attempt was one of them.
fn put_starters_first(attempts: &mut Vec<Vec<Item>>, is_starter: IsStarter) -> bool {
    let starters = attempts.iter().map(|files| is_starter(files)).collect_vec();
    let mut pairs = attempts.iter().zip(&starters);
    if !pairs.any(|(files, is_starter)| !is_starter && Contents::of(files).has_bot) {
        return false;
    }
    let sorted = attempts.drain(..).zip(&starters).sorted_by_key(|&(_, is_starter)| !is_starter);
    attempts.extend(sorted.map(|(files, _)| files));
    starters.last() == Some(&true)
}

/// The last attempt counts. But students often hand in the report, or one fixed file, as an attempt
/// of its own. So earlier attempts supply the bot if it has none, and the modules that it imports.
///
/// The attempts are in order of time. This gives the files, and a note if there were several attempts.
pub fn latest_work(
    mut attempts: Vec<Vec<Item>>,
    is_starter: IsStarter,
) -> (Vec<Item>, Option<String>) {
    let last = match attempts.len() > 1 && put_starters_first(&mut attempts, is_starter) {
        true => "last one that is not just the starter",
        false => "last one",
    };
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
        true => format!("made {count} attempts, and only the {last} is marked"),
        false => format!(
            "made {count} attempts. The {last} is marked, with these files from earlier ones: {}",
            added.iter().take(10).join(", ")
        ),
    };
    (files, Some(note))
}
