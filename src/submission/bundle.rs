//! A Python bot's files and entry point, and what was left out of them.

use std::fs;
use std::path::{Path, PathBuf};

use super::find::{Found, Origin, Search};
use super::junk::FileRule;
use super::snapshot::Snapshot;
use crate::error::Result;
use crate::record::{Hint, Identity, Refusal};
use crate::sandbox::Scratch;
use crate::text::one_line;

pub struct Bundle {
    pub files: Snapshot,
    pub entry: String,
    pub class: Option<String>,
    /// The neighbours that were taken along, and whether each is itself a bot.
    pub imported: Vec<(PathBuf, bool)>,
    origin: Option<Origin>,
}

impl Bundle {
    pub fn of_source(scratch: &Scratch, name: &str, source: &[u8]) -> Result<Bundle> {
        let entry = format!("{name}.py");
        let files = Snapshot::of_text(scratch, &entry, source)?;
        Ok(Bundle { files, entry, class: None, imported: Vec::new(), origin: None })
    }

    pub fn of_path(
        scratch: &Scratch,
        search: &Search,
        path: &Path,
        class: Option<String>,
    ) -> Result<Result<Bundle, Refusal>> {
        let Found { listing, entry, imported, origin } = match search.find(path) {
            Ok(found) => found,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let old = Search { rule: FileRule::FirstRelease, ..*search }.find(path);
        let files = Snapshot::of_listing(scratch, &listing, old.ok().map(|old| old.listing))?;
        Ok(files.map(|files| Bundle { files, entry, class, imported, origin: Some(origin) }))
    }

    pub fn identity(&self) -> Identity {
        Identity {
            sha256: Some(self.files.sha256().to_owned()),
            entry: Some(self.entry.clone()),
            class: self.class.clone(),
            built_in: None,
            old_sha256: self.files.old_sha256.clone(),
        }
    }

    pub fn is_folder(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_whole_folder)
    }

    pub fn is_embedded(&self) -> bool {
        self.origin.is_none()
    }

    /// What lies beside the bot but was not copied, if Python's error shows that it wanted that.
    pub fn left_out(&self, module: Option<&str>, error: &str) -> Option<Hint> {
        let origin = self.origin.as_ref()?;
        let module = module.and_then(|module| module.split('.').next());
        let is_wanted = |name: &str| match module {
            Some(module) => {
                // The bot may have put a neighbouring folder on sys.path.
                let inside = origin.folder.join(name).join(format!("{module}.py"));
                name.strip_suffix(".py").unwrap_or(name) == module
                    || (!module.contains('/') && inside.is_file())
            }
            None => [
                format!("'{name}'"),
                format!("'{name}/"),
                format!("/{name}'"),
                format!("./{name}/"),
                format!(" {name} not found"),
            ]
            .iter()
            .any(|mention| {
                error.contains(mention)
                    && (error.contains("No such file") || error.contains("not found"))
            }),
        };
        let names = fs::read_dir(&origin.folder)
            .ok()?
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        let name = names
            .filter(|name| !self.files.contains(Path::new(name)))
            .find(|name| is_wanted(name))?;
        let shown = one_line(&name, 80);
        Some(if origin.rivals.contains(&origin.folder.join(&name)) {
            Hint::WantsRival(shown)
        } else if origin.is_whole_folder || origin.folder.join(&name).is_symlink() {
            Hint::WantsJunk(shown)
        } else {
            Hint::WantsNeighbour(shown)
        })
    }
}
