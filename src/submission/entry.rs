//! Which file of a submission is the bot. Where a person could not tell at once, it does not guess.

use std::path::Path;

use itertools::Itertools;

use super::code::Code;
use super::names;
use crate::record::RefusalKind;
use crate::text::one_line;

pub const USUAL_NAMES: [&str; 2] = ["bot.py", "myOwnBot.py"];
pub const MOST_CANDIDATES_NAMED: usize = 12;
const SOURCE_FOLDERS: [&str; 2] = ["src", "source"];

/// Whether it is somebody's own work, and has a `nextMove` as far as can be seen.
pub fn is_a_bot(code: &Code) -> bool {
    offers_next_move(code) && !code.is_handout
}

fn offers_next_move(code: &Code) -> bool {
    code.scan.surely_defines_next_move
        || (names::rank_as_entry(&code.name).is_some() && code.scan.may_borrow_next_move)
}

/// Whether this is surely the bot, so that the zips beside it need not be opened.
pub fn is_surely_the_bot(code: &Code) -> bool {
    is_a_bot(code) && names::side_parts(&code.name) == 0
}

/// Keeps the candidates that pass, unless none does.
fn prefer(candidates: &mut Vec<&Code>, passes: impl Fn(&Code) -> bool) {
    if candidates.iter().any(|code| passes(code)) {
        candidates.retain(|code| passes(code));
    }
}

/// The likeliest kind that there is. Some kinds cannot play, but loading one says why.
fn candidates(codes: &[Code]) -> Vec<&Code> {
    let side_parts = |code: &Code| names::side_parts(&code.name);
    // If the starter is untouched, a fake bot in a unit test must not be taken for the work.
    let has_handout = codes.iter().any(|code| code.is_handout && side_parts(code) == 0);
    let is_own = |code: &Code| !(code.is_handout || has_handout && names::is_unit_test(&code.name));
    let work = codes.iter().filter(|code| is_own(code)).min_set_by_key(|code| side_parts(code));
    let is_work = |code: &Code| {
        is_own(code) && work.iter().take(1).all(|one| side_parts(one) == side_parts(code))
    };
    let has_usual_name = |code: &Code| names::rank_as_entry(&code.name).is_some();
    let kinds: [&dyn Fn(&Code) -> bool; 8] = [
        &|code| is_work(code) && offers_next_move(code),
        // A slip in the student's own file must not hand their mark to a sample beside it.
        &|code| is_work(code) && code.scan.misspells_next_move,
        &|code| is_own(code) && offers_next_move(code),
        &offers_next_move,
        &|code| code.scan.defines_next_move,
        &|code| code.scan.resembles_a_bot,
        &has_usual_name,
        &|code| is_work(code) && work.len() == 1,
    ];
    let mut found =
        kinds.into_iter().map(|kind| codes.iter().filter(|code| kind(code)).collect_vec());
    let found = found.find(|codes| !codes.is_empty()).unwrap_or_default();
    found.into_iter().min_set_by_key(|code| side_parts(code))
}

/// Gives the candidates that no other one builds on, as it would on a base class.
fn independent(mut candidates: Vec<&Code>) -> Vec<&Code> {
    let all = candidates.clone();
    prefer(&mut candidates, |code| {
        let module = code.module();
        !all.iter().any(|other| other.name != code.name && other.scan.builds_on.contains(&module))
    });
    candidates
}

/// Gives the bots among these that differ from `entry`, and that are no part of another.
fn other_bots<'a>(candidates: Vec<&'a Code>, entry: &Code) -> Vec<&'a Code> {
    let mut others = independent(candidates);
    others.retain(|code| is_a_bot(code) && code.outline != entry.outline);
    others
}

pub fn passed_over(codes: &[Code], entry: &Path) -> Vec<String> {
    let entry = codes.iter().find(|code| code.name == entry);
    entry.map(|entry| listed(&other_bots(candidates(codes), entry))).unwrap_or_default()
}

/// A file's name and place decide, unless it may be the starter or the same file from another day.
pub fn choose_if_sure(codes: &[Code]) -> Result<&Code, RefusalKind> {
    let entry = choose(codes)?;
    let is_another_version = |other: &Code| {
        other.folder() == entry.folder() && names::plain(&other.name) == names::plain(&entry.name)
    };
    // Nothing but its ending would make ann.py win over bo.ipynb.
    let is_an_equal = |other: &Code| {
        other.folder() == entry.folder()
            && other.is_notebook()
            && names::rank_as_entry(&entry.name).is_none()
            && names::side_parts(&other.name) == names::side_parts(&entry.name)
            && names::stem(&other.name) != names::stem(&entry.name)
    };
    // Beside a starter, even a file that is named like a test may be the real work.
    let all =
        codes.iter().filter(|code| code.scan.surely_defines_next_move || code.name == entry.name);
    let mut doubts = other_bots(all.collect(), entry);
    doubts
        .retain(|other| entry.may_be_a_starter || is_another_version(other) || is_an_equal(other));
    if doubts.is_empty() {
        return Ok(entry);
    }
    doubts.insert(0, entry);
    Err(RefusalKind::SeveralEntryFiles(listed(&doubts)))
}

pub fn choose(codes: &[Code]) -> Result<&Code, RefusalKind> {
    let mut left = candidates(codes);
    // The names that the rules give decide before anything is inferred.
    for usual in USUAL_NAMES {
        prefer(&mut left, |code| code.name == Path::new(usual));
    }
    let mut left = independent(left);
    let top = common_folder(&left);
    let is_in_sources = |code: &Code| {
        let first = code.folder().strip_prefix(top).ok().and_then(|inside| inside.iter().next());
        first
            .is_some_and(|first| SOURCE_FOLDERS.iter().any(|name| first.eq_ignore_ascii_case(name)))
    };
    let is_at_top = |code: &Code| code.folder() == top;
    for rank in 0..2 {
        prefer(&mut left, |code| {
            names::rank_as_entry(&code.name) == Some(rank)
                && (is_at_top(code) || is_in_sources(code))
        });
    }
    prefer(&mut left, |code| is_at_top(code) && !code.is_notebook());
    prefer(&mut left, is_in_sources);
    if left.iter().map(|code| code.folder()).all_equal() {
        prefer(&mut left, |code| !code.is_notebook());
        if left.iter().map(|code| (names::stem(&code.name), &code.outline)).all_equal() {
            let shortest = left.into_iter().min_by_key(|code| code.name.as_os_str().len());
            left = Vec::from_iter(shortest);
        }
    }
    match left[..] {
        [only] => Ok(only),
        [] => Err(RefusalKind::NoEntryFile),
        _ => Err(RefusalKind::SeveralEntryFiles(listed(&left))),
    }
}

/// The file that somebody asked for, by its path or the end of that.
pub fn named<'a>(codes: &'a [Code], wanted: &str) -> Result<&'a Code, RefusalKind> {
    let wanted = Path::new(wanted.trim_start_matches("./"));
    let mut left = codes.iter().filter(|code| code.name.ends_with(wanted)).collect_vec();
    prefer(&mut left, |code| code.name == wanted);
    match left[..] {
        [only] => Ok(only),
        [] => {
            let mut all = codes.iter().collect_vec();
            prefer(&mut all, |code| code.scan.resembles_a_bot);
            Err(RefusalKind::NoSuchFile {
                wanted: one_line(&wanted.to_string_lossy(), 200),
                files: listed(&all),
            })
        }
        _ => Err(RefusalKind::SeveralEntryFiles(listed(&left))),
    }
}

fn listed(codes: &[&Code]) -> Vec<String> {
    let names = codes.iter().map(|code| one_line(&code.name.to_string_lossy(), 200));
    names.take(MOST_CANDIDATES_NAMED).collect()
}

fn common_folder<'a>(codes: &[&'a Code]) -> &'a Path {
    let mut folders = codes.first().into_iter().flat_map(|code| code.folder().ancestors());
    folders
        .find(|folder| codes.iter().all(|code| code.name.starts_with(folder)))
        .unwrap_or(Path::new(""))
}
