//! Tells submissions from the other things that `submissions/*` catches.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::junk::{holds_python, is_junk};
use super::scan::Scan;
use super::source::FileSource;
use super::{archive, names};

const HELPER_NAMES: [&str; 13] = [
    "numericalSemigroupLite",
    "__init__",
    "common",
    "conftest",
    "constants",
    "helper",
    "helpers",
    "lib",
    "setup",
    "shared",
    "tools",
    "util",
    "utils",
];

/// For each argument, why it is passed over, if it is. A file with nothing like `nextMove` is a helper
/// only if another imports it or it is named like one; otherwise it is somebody's broken work.
/// A built-in has no path.
pub fn why_no_submission(
    bots: &[Option<&Path>],
    not_bots: &[PathBuf],
    is_glob: bool,
) -> Vec<Option<&'static str>> {
    let is_packed = |path: &Path| names::is_zip(path) || names::is_notebook(path);
    let scan = |bot: &Option<&Path>| {
        bot.filter(|path| path.is_file() && !is_packed(path)).map(Scan::of_file)
    };
    let scans: Vec<Option<Scan>> = bots.iter().map(scan).collect();
    let imported: BTreeSet<&str> =
        scans.iter().flatten().flat_map(|scan| &scan.imports).map(String::as_str).collect();
    // Of files with one stem, such as alice.py, alice.zip and alice.pdf, the plainest is the bot.
    let rank = |path: &Path| match names::ending(path).as_str() {
        _ if path.is_dir() || path.extension().is_some_and(|kind| kind == "py") => 0,
        "py" | "ipynb" => 1,
        "zip" => 2,
        _ => 3,
    };
    let ranks = bots.iter().flatten().map(|path| (without_ending(path), rank(path)));
    let best = ranks.into_grouping_map().min();
    let judge = |path: &Path, scan: &Option<Scan>| {
        let stem = path.file_stem()?.to_str()?;
        let is_helper = scan.as_ref().is_some_and(|scan| !scan.resembles_a_bot)
            && (imported.contains(stem) || HELPER_NAMES.contains(&stem));
        // Somebody may have named a hidden bot on purpose.
        let has_code = || scan.as_ref().map_or(holds_python(path), |scan| scan.resembles_a_bot);
        let is_junk = is_junk(path) && !has_code();
        if path.canonicalize().is_ok_and(|real| not_bots.contains(&real)) {
            Some("this command uses it as another input or output")
        } else if is_junk || ["README", "LICENSE"].contains(&stem) {
            Some("it is not a bot")
        } else if rank(path) > best[&without_ending(path)] {
            Some("it is not a .py file, and there is a bot of the same name in its folder")
        } else if path.is_file()
            && !names::may_hold_a_bot(path)
            && (names::is_document(path) || !(has_code() || is_zip(path)))
        {
            Some(
                "it contains no Python code. If it is all that a student handed in, they have no mark",
            )
        } else {
            is_helper.then_some("it is a helper module, with no nextMove. To give it to every bot, pass it with --share")
        }
    };
    bots.iter().zip(&scans).map(|(bot, scan)| judge((*bot)?, scan).filter(|_| is_glob)).collect()
}

fn is_zip(path: &Path) -> bool {
    // A spreadsheet is a zip too.
    let is_spreadsheet = ["xlsx", "ods", "numbers"].contains(&&*names::ending(path));
    !is_spreadsheet && archive::is_zip(&FileSource::Disk(path.into()).read(4).unwrap_or_default())
}

fn without_ending(path: &Path) -> PathBuf {
    if path.is_dir() { path.to_owned() } else { path.with_extension("") }
}
