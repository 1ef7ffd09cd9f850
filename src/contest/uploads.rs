//! The files that entrants have sent. Each is kept as it came, under its receipt.

use std::fs::{self, DirBuilder, File};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::UPLOADS;
use super::events::Upload;
use super::facts::Facts;
use crate::error::{Blame, Result, write_failure};
use crate::player::Entrant;
use crate::sandbox::Scratch;
use crate::submission::Pick;
use crate::submission::source::FileSource;
use crate::verdict::of_refusal;

const DRAFT_PREFIX: &str = ".receiving-";

/// Makes a folder that only its owner can enter.
pub fn make_private_folder(path: &Path) -> Result<()> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(path);
    made.map_err(|cause| write_failure(path, &cause))
}

/// Makes the folder of the uploads, and removes those that a killed server had half received.
pub fn prepare(folder: &Path) -> Result<()> {
    make_private_folder(&folder.join(UPLOADS))?;
    for entry in fs::read_dir(folder.join(UPLOADS)).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            let _ = fs::remove_file(entry.path());
        }
    }
    File::open(folder).and_then(|it| it.sync_all()).map_err(|cause| write_failure(folder, &cause))
}

/// A file that is still arriving. It is removed unless it is kept.
pub struct Draft {
    file: NamedTempFile,
    hash: Sha256,
    pub size: u64,
}

impl Draft {
    pub fn begin(folder: &Path) -> Result<Draft> {
        let uploads = folder.join(UPLOADS);
        let file = NamedTempFile::with_prefix_in(DRAFT_PREFIX, &uploads);
        let file = file.map_err(|cause| write_failure(&uploads, &cause))?;
        Ok(Draft { file, hash: Sha256::new(), size: 0 })
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.hash.update(bytes);
        self.size += bytes.len() as u64;
        let uploads = self.file.path().with_file_name("");
        self.file.as_file().write_all(bytes).map_err(|cause| write_failure(&uploads, &cause))
    }

    pub fn sha256(&self) -> String {
        hex::encode(self.hash.clone().finalize())
    }

    /// Stores the file so that it survives a power cut, and gives its path.
    pub fn keep(self, receipt: &str) -> Result<PathBuf> {
        let path = self.file.path().with_file_name(receipt);
        let keep = || {
            self.file.as_file().sync_all()?;
            self.file.persist_noclobber(&path)?;
            File::open(path.with_file_name(""))?.sync_all()
        };
        keep().map_err(|cause| write_failure(&path, &cause)).map(|()| path)
    }
}

/// All that is needed to make a bot of a version, without the contest's lock.
pub struct StoredBot {
    pub name: String,
    pub upload: Upload,
    path: PathBuf,
}

impl StoredBot {
    pub fn of(facts: &Facts, version: usize) -> StoredBot {
        let upload = facts.versions[version].upload.clone();
        StoredBot {
            name: facts.owner_of(version).name.clone(),
            path: facts.file_of(&upload),
            upload,
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let wrong = || format!("cannot read the upload of {}, {}", self.name, self.path.display());
        let bytes = fs::read(&self.path).or_judge(wrong)?;
        if hex::encode(Sha256::digest(&bytes)) != self.upload.sha256 {
            return Err(judge_error!("{}: it has been changed. Restore it from a backup", wrong()));
        }
        Ok(bytes)
    }

    /// The upload is always one bot. It is never read as a class's export.
    pub fn unpack(&self, scratch: &Scratch) -> Result<Entrant> {
        let file = &self.upload.file;
        let items = vec![(file.into(), Some(FileSource::Memory(self.bytes()?.into())))];
        Entrant::of_items(scratch, (&self.name, file), items, &Pick::default())
    }

    /// It was accepted once, so a refusal now is not the entrant's fault, and must not lose games.
    pub fn unpack_accepted(&self, scratch: &Scratch) -> Result<Entrant> {
        let bot = self.unpack(scratch)?;
        match bot.refusal().map(of_refusal) {
            Some(why) => Err(judge_error!("cannot unpack the bot of {}: {}", self.name, why.what)),
            None => Ok(bot),
        }
    }
}
