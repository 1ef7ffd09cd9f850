//! What a project's top .gitignore names, such as the logs and data of a training run.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ::glob::{MatchOptions, Pattern};

use crate::text::decoded;

const MOST_BYTES_READ: u64 = 64 << 10;

/// Each pattern, and whether it leaves out or takes back. The last that matches decides.
#[derive(Default)]
pub struct Ignored(Vec<(Pattern, bool)>);

impl Ignored {
    /// `None` if the folder has no such file of its own.
    pub fn in_folder(folder: &Path) -> Option<Ignored> {
        let (path, mut bytes) = (folder.join(".gitignore"), Vec::new());
        path.symlink_metadata().ok().filter(|about| about.is_file())?;
        File::open(path).ok()?.take(MOST_BYTES_READ).read_to_end(&mut bytes).ok()?;
        let rule = |line: &str| {
            let line = line.trim_end().trim_end_matches('/');
            let (line, leaves_out) = line.strip_prefix('!').map_or((line, true), |it| (it, false));
            let anywhere = if line.contains('/') { "" } else { "**/" };
            let pattern = Pattern::new(&format!("{anywhere}{}", line.trim_start_matches('/')));
            Some((pattern.ok().filter(|_| !line.is_empty() && !line.starts_with('#'))?, leaves_out))
        };
        Some(Ignored(decoded(&bytes).lines().filter_map(rule).collect()))
    }

    pub fn holds(&self, name: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let last = self.0.iter().rfind(|(pattern, _)| pattern.matches_path_with(name, options));
        last.is_some_and(|&(_, leaves_out)| leaves_out)
    }
}
