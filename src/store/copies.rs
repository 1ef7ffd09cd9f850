//! A copy of each version of each bot and shared file, so that a folder needs no originals.
//!
//! They lie in a hidden folder, which no bot's copy and no `--share` takes along, and which only
//! its owner can enter.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::files::{read_document, start_of, write_document};
use super::{COPIED_BOTS, COPIES, LABEL_FILE, migrate};
use crate::error::{Error, Result, write_failure};
use crate::player::{Entrant, Provenance, StoredKind};
use crate::record::Identity;
use crate::rules::LONGEST_CLOCK;
use crate::sandbox::Scratch;
use crate::submission::{Shared, Snapshot, names};
use crate::text::{decoded, one_line, slug};

const FILES: &str = "files";

pub struct Copies {
    folder: PathBuf,
    bots: Vec<BotCopy>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct BotCopy {
    pub name: String,
    pub identity: Identity,
    argument: String,
    pub provenance: Provenance,
    makeup: StoredKind,
    #[serde(skip)]
    home: PathBuf,
}

impl Copies {
    /// A copy whose label cannot be read is ignored, and is made again later.
    pub fn of(results: &Path) -> Copies {
        let read = |home: PathBuf| {
            Some(BotCopy { home: home.clone(), ..read_document(&home.join(LABEL_FILE)).ok()?? })
        };
        let entries = fs::read_dir(results.join(COPIED_BOTS)).into_iter().flatten().flatten();
        let bots = entries.map(|entry| entry.path()).sorted().filter_map(read).collect();
        Copies { folder: results.join(COPIES), bots }
    }

    fn of_bot(&self, name: &str, version: &Identity) -> Option<&BotCopy> {
        self.bots.iter().find(|copy| copy.name == name && copy.identity == *version)
    }

    /// Gives the argument that named this version of a bot.
    pub fn argument_of(&self, name: &str, version: &Identity) -> Option<&str> {
        self.of_bot(name, version).map(|copy| &*copy.argument)
    }

    /// Gives the copies of those versions that have one, in the same order.
    pub fn of_bots(&self, versions: impl IntoIterator<Item = (String, Identity)>) -> Vec<&BotCopy> {
        versions.into_iter().filter_map(|(name, version)| self.of_bot(&name, &version)).collect()
    }

    /// Gives the names and the text of a bot's Python files, with its entry first, as far as they fit
    /// into `room` bytes. It also gives whether some did not fit.
    pub fn code_of(
        &self,
        name: &str,
        version: &Identity,
        mut room: usize,
    ) -> (Vec<(String, String)>, bool) {
        let Some(home) = self.of_bot(name, version).map(|copy| copy.home.join(FILES)) else {
            return (Vec::new(), false);
        };
        let entry = home.join(version.entry.as_deref().unwrap_or_default());
        let paths = WalkBuilder::new(&home).standard_filters(false).build().flatten();
        let paths = paths
            .map(|it| it.into_path())
            .filter(|it| it.is_file() && (names::is_script(it) || *it == entry));
        // A notebook is a folder of numbered cells, and the shorter numbers come first.
        let paths = paths.sorted_by_key(|it| {
            (
                !it.starts_with(&entry),
                it.parent().map(Path::to_owned),
                it.as_os_str().len(),
                it.clone(),
            )
        });
        let mut files = Vec::new();
        for path in paths {
            let mut bytes = start_of(&path, room as u64 + 1);
            let is_cut = bytes.len() > room;
            bytes.truncate(room);
            room -= bytes.len();
            files.push((
                path.strip_prefix(&home).unwrap_or(&path).display().to_string(),
                decoded(&bytes),
            ));
            if is_cut {
                return (files, true);
            }
        }
        (files, false)
    }

    fn home_of_bot(&self, name: &str, version: &Identity) -> PathBuf {
        let key = serde_json::json!(version).to_string();
        let new = || self.folder.with_file_name(COPIED_BOTS).join(slug(name, Some(&key)));
        self.of_bot(name, version).map_or_else(new, |copy| copy.home.clone())
    }

    fn home_of_shared(&self, name: &str, sha256: &str) -> PathBuf {
        self.folder.join("shared").join(slug(name, Some(sha256)))
    }

    /// Adds what is missing, and repairs what is damaged. The results' folder must be locked.
    pub fn keep<'a>(
        &self,
        bots: impl IntoIterator<Item = &'a Entrant>,
        shared: &[Shared],
    ) -> Result<()> {
        let made = fs::create_dir_all(&self.folder);
        made.map_err(|cause| write_failure(&self.folder, &cause))?;
        // This is set each time, since git and zips drop it. Some file systems have no modes.
        let _ = fs::set_permissions(&self.folder, Permissions::from_mode(0o700));
        for bot in bots {
            let copy = BotCopy {
                name: bot.name.clone(),
                identity: bot.identity(),
                argument: bot.argument.clone(),
                provenance: bot.provenance.clone(),
                makeup: bot.stored_kind(),
                home: self.home_of_bot(&bot.name, &bot.identity()),
            };
            let home = &copy.home;
            bot.bundle().iter().try_for_each(|bundle| save(&bundle.files, &home.join(FILES)))?;
            if !self.bots.contains(&copy) {
                write_document(&home.join(LABEL_FILE), &copy)?;
            }
        }
        let home = |shared: &Shared| self.home_of_shared(&shared.name, shared.files.sha256());
        shared.iter().try_for_each(|shared| save(&shared.files, &home(shared)))
    }

    pub fn restore_bot(
        &self,
        name: &str,
        version: &Identity,
        scratch: &Scratch,
    ) -> Result<Entrant> {
        migrate::require_playable(name, version)?;
        let copy = self.of_bot(name, version).ok_or_else(|| self.lacks(name))?;
        let restore = |sha256: &String| self.restore(name, &copy.home.join(FILES), sha256, scratch);
        let files = copy.identity.sha256.as_ref().map(restore);
        let bot = Entrant::of_stored_kind(name, &copy.argument, &copy.makeup, files.transpose()?);
        let mut bot = bot.ok_or_else(|| self.lacks(name))?;
        bot.provenance.clone_from(&copy.provenance);
        if version.settings.clock.is_some_and(|clock| !(0.0..=LONGEST_CLOCK).contains(&clock)) {
            return Err(self.lacks(name));
        }
        bot.settings.clone_from(&version.settings);
        Ok(bot)
    }

    pub fn restore_shared(&self, name: &str, sha256: &str, scratch: &Scratch) -> Result<Shared> {
        let files = self.restore(name, &self.home_of_shared(name, sha256), sha256, scratch)?;
        Ok(Shared { name: name.to_owned(), files })
    }

    fn restore(
        &self,
        name: &str,
        home: &Path,
        sha256: &str,
        scratch: &Scratch,
    ) -> Result<Snapshot> {
        match Snapshot::of_saved(scratch, home)? {
            Some(files) if files.sha256() == sha256 => Ok(files),
            Some(_) => Err(input_error!(
                "{} has been changed, and is no longer the {} that played. Restore it, or run the first command again with the original",
                home.display(),
                one_line(name, 200)
            )),
            None => Err(self.lacks(name)),
        }
    }

    fn lacks(&self, name: &str) -> Error {
        input_error!(
            "{} has no copy of that version of {} that can be read. Run the first command again with the originals, which stores their copies",
            self.folder.display(),
            one_line(name, 200)
        )
    }
}

/// A run that is killed in here leaves a copy with the wrong hash, which the next one replaces.
fn save(files: &Snapshot, home: &Path) -> Result<()> {
    if files.is_saved_in(home) {
        return Ok(());
    }
    let _ = fs::remove_dir_all(home);
    files.save_in(home).map_err(|cause| write_failure(home, &cause))
}
