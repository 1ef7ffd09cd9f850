//! Keeps a command's outputs off everything that it reads.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::{is_stream, start_of};
use super::outputs::{resolved, would_overwrite};
use super::{GAMES_FILE, GRADING_FILE, OVERRIDES_FILE, files_of_games, site};
use crate::error::{Error, Result};

/// How the judge's reports begin: marks, standings as CSV and as Markdown, and Gradescope's results.
const REPORT_STARTS: [&str; 4] =
    ["bot,score,", "rank,bot,points,", "# Standings\n\n", r#"{"output_format":"text","#];
/// What a JUnit report and a page have near their start.
const REPORT_SIGNS: [&str; 2] = [r#"<testsuites name="sylver-judge""#, site::SIGN];

pub struct Inputs {
    /// The real paths of the bots and exports that were named.
    pub bots: Vec<PathBuf>,
    /// The other files and folders that the command reads, as they were typed.
    pub others: Vec<PathBuf>,
}

impl Inputs {
    /// Refuses an output, a file or a folder, that would replace an input or lie in the wrong one.
    ///
    /// An output may lie inside the user's own project. That is the only bot, or a folder that the
    /// user is working in. In anybody else's folder, a bot could read it during a later run.
    pub fn check<'a>(&self, outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let outputs = outputs.into_iter().filter(|output| !is_stream(output));
        let outputs = Vec::from_iter(outputs.map(|output| (output, resolved(output))));
        // On a second run a glob matches what the first run wrote, which is then no bot.
        let is_matched_output = |bot: &&PathBuf| {
            self.bots.len() > 1 && outputs.iter().any(|it| it.1 == **bot) && is_earlier_output(bot)
        };
        let bots = Vec::from_iter(self.bots.iter().filter(|bot| !is_matched_output(bot)).cloned());
        let here = resolved(Path::new("."));
        for input in bots.iter().cloned().chain(self.real_others()) {
            let is_own_project = bots == [input.clone()] || here.starts_with(&input);
            for (output, real) in outputs.iter().filter(|(_, real)| real.starts_with(&input)) {
                if real.is_file() && (*real == input || !is_earlier_output(real)) {
                    return Err(would_overwrite(output));
                }
                if *real == input || !is_own_project {
                    return Err(would_enter(output, &input));
                }
            }
        }
        Ok(())
    }

    /// A match's folder may lie inside either bot's, since both are usually the user's own.
    pub fn check_folder_of_match(&self, out: &Path) -> Result<()> {
        let taken = files_of_games(out).map(|file| resolved(&file));
        let mut inputs = self.bots.iter().cloned().chain(self.real_others());
        match inputs.find(|input| *input == resolved(out) || taken.contains(input)) {
            Some(input) => Err(would_enter(out, &input)),
            None => Ok(()),
        }
    }

    /// Gives an input that lies in a folder which is about to be replaced.
    pub fn find_inside(&self, folder: &Path) -> Option<PathBuf> {
        let folder = resolved(folder);
        self.bots.iter().cloned().chain(self.real_others()).find(|it| it.starts_with(&folder))
    }

    fn real_others(&self) -> impl Iterator<Item = PathBuf> {
        self.others.iter().filter_map(|path| path.canonicalize().ok())
    }
}

fn would_enter(output: &Path, input: &Path) -> Error {
    input_error!(
        "{} would be written into {}, which this command reads. Choose a place outside it",
        output.display(),
        input.display()
    )
}

/// Whether a file or a folder is empty, or was written by the judge, so that no work is in it.
fn is_earlier_output(path: &Path) -> bool {
    if let Ok(mut entries) = fs::read_dir(path) {
        let holds = |name: &&str| path.join(name).exists();
        return entries.next().is_none()
            || [GAMES_FILE, GRADING_FILE, OVERRIDES_FILE].iter().any(holds)
            || site::is_site(path);
    }
    let start = start_of(path, 4096);
    let start = String::from_utf8_lossy(&start);
    start.is_empty()
        || REPORT_STARTS.iter().any(|text| start.starts_with(text))
        || REPORT_SIGNS.iter().any(|text| start.contains(text))
}
