//! Keeps a command's outputs off everything that it reads, and that earlier runs of its folder read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use serde::{Deserialize, Serialize};

use super::files::{is_stream, read_document, start_of, write_document};
use super::outputs::{resolved, would_overwrite};
use super::{GAMES_FILE, GRADING_FILE, INPUTS_FILE, OVERRIDES_FILE, files_of_games, site};
use crate::error::{Error, Result};
use crate::submission::names::may_hold_a_bot;

/// How the judge's reports begin: marks, standings as CSV and as Markdown, and Gradescope's results.
const REPORT_STARTS: [&str; 4] =
    ["bot,score,", "rank,bot,points,", "# Standings\n\n", r#"{"output_format":"text","#];
/// What a JUnit report and a page have near their start.
const REPORT_SIGNS: [&str; 2] = [r#"<testsuites name="sylver-judge""#, site::SIGN];

/// The paths are real ones, except in a folder's file, where they are relative to that folder.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Inputs {
    /// The bots and exports.
    pub bots: BTreeSet<PathBuf>,
    others: BTreeSet<PathBuf>,
}

impl Inputs {
    /// Adds files and folders that are no submissions.
    pub fn with(mut self, others: impl IntoIterator<Item = impl AsRef<Path>>) -> Inputs {
        self.others.extend(others.into_iter().flat_map(fs::canonicalize));
        self
    }

    /// Adds what earlier runs into this folder read. It is only a help, so a damaged list is ignored.
    pub fn with_those_of(mut self, folder: &Path) -> Inputs {
        let earlier: Option<Inputs> = read_document(&folder.join(INPUTS_FILE)).unwrap_or_default();
        let Inputs { bots, others } = earlier.unwrap_or_default();
        self.bots.extend(bots.iter().flat_map(|path| folder.join(path).canonicalize()));
        self.with(others.iter().map(|path| folder.join(path)))
    }

    /// Adds these to the folder's list, for the commands that will not name them again.
    pub fn remember_in(self, folder: &Path) -> Result<()> {
        let (Inputs { bots, others }, real) = (self.with_those_of(folder), resolved(folder));
        let [bots, others] = [bots, others].map(|paths| {
            let relative = paths.iter().filter_map(|path| pathdiff::diff_paths(path, &real));
            // JSON cannot store a path that is not UTF-8.
            relative.filter(|path| path.to_str().is_some()).collect()
        });
        write_document(&folder.join(INPUTS_FILE), &Inputs { bots, others })
    }

    /// Refuses an output file or folder that would replace an input, or be added to a bot's folder.
    ///
    /// A bot could read a report in its folder during a later run. So an output may be added only to
    /// the user's own project: the folder of the only bot, or one that the user is working in.
    pub fn check<'a>(&self, outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let here = resolved(Path::new("."));
        for output in outputs.into_iter().filter(|output| !is_stream(output)) {
            let real = resolved(output);
            let is_ours = is_judges_output(&real);
            for input in self.all().filter(|input| real.starts_with(input)) {
                if real.is_file() && (real == *input || !(is_ours || is_empty(&real))) {
                    return Err(would_overwrite(output));
                }
                let is_allowed = if real == *input {
                    // On a second run, a glob may match the folder that the first made.
                    is_empty(&real) || (real.join(GRADING_FILE).exists() && self.bots.len() > 1)
                } else {
                    is_ours || self.bots.iter().eq([input]) || here.starts_with(input)
                };
                if !is_allowed {
                    return Err(would_enter(output, input));
                }
            }
        }
        Ok(())
    }

    /// A match's folder may lie inside either bot's, since both are usually the user's own.
    pub fn check_folder_of_match(&self, out: &Path) -> Result<()> {
        let (real, taken) = (resolved(out), files_of_games(out).map(|file| resolved(&file)));
        match self.all().find(|&input| *input == real || taken.contains(input)) {
            Some(input) => Err(would_enter(out, input)),
            None => Ok(()),
        }
    }

    /// Gives an input that is this path, or lies inside it.
    pub fn find_inside(&self, path: &Path) -> Option<&PathBuf> {
        let real = resolved(path);
        self.all().find(|input| input.starts_with(&real))
    }

    fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.bots.iter().chain(&self.others)
    }
}

fn would_enter(output: &Path, input: &Path) -> Error {
    input_error!(
        "cannot write {}, since {} is one of the judge's inputs. Choose a place outside it",
        output.display(),
        input.display()
    )
}

fn is_empty(path: &Path) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => path.metadata().is_ok_and(|about| about.len() == 0),
    }
}

/// Whether the judge wrote this report, site or folder of results, so that nobody's work is in it.
pub fn is_judges_output(path: &Path) -> bool {
    if path.is_dir() {
        let holds = |name: &&str| path.join(name).exists();
        let is_marked =
            [GAMES_FILE, GRADING_FILE, OVERRIDES_FILE].iter().any(holds) || site::is_ours(path);
        // A student may have left results beside their code. A tournament's own copies are hidden.
        let visible = || WalkBuilder::new(path).standard_filters(false).hidden(true).build();
        let is_feedback = |file: &Path| super::FEEDBACK_ZIPS.iter().any(|it| file.ends_with(it));
        let is_work = |file: &Path| file.is_file() && may_hold_a_bot(file) && !is_feedback(file);
        return is_marked && !visible().flatten().any(|it| is_work(it.path()));
    }
    let start = if may_hold_a_bot(path) { Vec::new() } else { start_of(path, 4096) };
    let start = String::from_utf8_lossy(&start);
    REPORT_STARTS.iter().any(|text| start.starts_with(text))
        || REPORT_SIGNS.iter().any(|text| start.contains(text))
}
