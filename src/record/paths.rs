//! The paths of the judge's machine that a bot's texts mention. A published page leaves them out.

use std::path::Path;

use itertools::Itertools;

use super::BotNotes;

/// Gives these paths and the folders above them. A folder at the top, such as /usr, tells nothing.
pub fn with_folders_above<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Vec<String> {
    let all = paths.into_iter().filter(|path| path.has_root()).flat_map(Path::ancestors);
    let telling = all.filter(|path| path.components().count() > 2);
    telling.unique().map(|path| path.to_string_lossy().into_owned()).collect()
}

impl BotNotes {
    /// All the text that came from the bot: its prints, its traceback, the cause of its forfeit
    /// and the errors of its cells.
    pub fn texts(&self) -> String {
        let cause = self.cause.iter().flat_map(serde_json::to_string).join("");
        let cells = self.failed_cells.iter().flat_map(serde_json::to_string).join("");
        [&self.output, self.traceback.as_deref().unwrap_or_default(), &cause, &cells].join("\n")
    }

    /// Notes which of the paths that the judge knows are in the bot's texts.
    pub fn note_paths(&mut self, known: &[String]) {
        let texts = self.texts();
        let known = if texts.contains('/') { known } else { &[] };
        self.paths =
            Some(known.iter().filter(|&path| texts.contains(path)).unique().cloned().collect());
    }
}
