//! The run's temporary folder, and the private folders inside it.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirEntryExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

use crate::error::{Blame, Result};
use crate::rules::Bytes;

const PREFIX: &str = "sylver-judge-";
/// Locked for as long as the run lives, which is how the next run tells a dead one's folder.
const LOCK: &str = ".sylver-judge-lock";
const MOST_ATTEMPTS: usize = 20;

/// A folder that only its owner can enter, removed on drop whatever it holds by then.
#[derive(Debug)]
pub struct PrivateDir(PathBuf);

impl PrivateDir {
    fn new(parent: &Path, prefix: &str) -> io::Result<PrivateDir> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(prefix).permissions(Permissions::from_mode(0o700));
        Ok(PrivateDir(builder.tempdir_in(parent)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Adds a file, or without `bytes` a folder.
    pub fn add(&self, name: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
        let path = self.0.join(name);
        bytes.map_or_else(|| fs::create_dir_all(&path), |bytes| fs::write(&path, bytes))
    }

    pub fn open(&self, name: &Path) -> io::Result<File> {
        File::open(self.0.join(name))
    }
}

impl Drop for PrivateDir {
    fn drop(&mut self) {
        let _ = remove_tree(&self.0);
    }
}

pub struct Scratch {
    root: PrivateDir,
    _lock: File,
}

impl Scratch {
    /// Also removes the folders of judges that were killed.
    pub fn new() -> Result<Scratch> {
        let temp = Some(std::env::temp_dir()).filter(|temp| !temp.as_os_str().is_empty());
        let temp = temp.unwrap_or("/tmp".into());
        Self::create_in(&temp).or_judge(|| {
            format!(
                "cannot use {} for temporary files; set TMPDIR to a folder with free space",
                temp.display()
            )
        })
    }

    fn create_in(temp: &Path) -> io::Result<Scratch> {
        let temp = temp.canonicalize()?;
        remove_abandoned(&temp);
        for _ in 0..MOST_ATTEMPTS {
            let root = PrivateDir::new(&temp, PREFIX)?;
            // Until it is locked another run may take it for abandoned, and remove it.
            let lock = match File::create(root.path().join(LOCK)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                lock => lock?,
            };
            lock.set_permissions(Permissions::from_mode(0o600))?;
            lock.lock()?;
            if root.path().join(LOCK).exists() {
                // A bot with a uid of its own must pass through, but may not look around.
                fs::set_permissions(root.path(), Permissions::from_mode(0o711))?;
                return Ok(Scratch { root, _lock: lock });
            }
        }
        Err(io::Error::other("something keeps removing new folders"))
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    pub fn private_dir(&self, prefix: &str) -> Result<PrivateDir> {
        PrivateDir::new(self.path(), prefix).or_judge(|| self.write_failure())
    }

    pub fn write_failure(&self) -> String {
        let advice = match getrlimit(Resource::RLIMIT_FSIZE) {
            Ok((RLIM_INFINITY, _)) | Err(_) => "free some space there, or set TMPDIR",
            Ok(_) => "raise `ulimit -f`, free some space there, or set TMPDIR",
        };
        format!("cannot write in {}; {advice}", self.path().display())
    }

    /// This trusts the file system's own figures, which do not show a quota.
    pub fn seems_to_have_room_for(&self, size: Bytes) -> bool {
        nix::sys::statvfs::statvfs(self.path()).map_or(true, |disk| {
            let has_inodes = disk.files() == 0 || disk.files_available() > 0;
            let free = (disk.blocks_available() as f64) * (disk.fragment_size() as f64);
            has_inodes && (disk.blocks() == 0 || free >= size.0 as f64)
        })
    }

    /// If there is no room, a bot's failure to write is the machine's fault.
    pub fn has_room_for(&self, size: Bytes) -> bool {
        let trial = || tempfile::tempfile_in(self.path())?.write_all(&vec![1; 1 << 20]);
        let is_full = |error: io::Error| {
            matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
        };
        self.seems_to_have_room_for(size) && !trial().is_err_and(is_full)
    }
}

impl Drop for Scratch {
    /// This cleans up again, since a killed judge's children may have held its lock at the start.
    fn drop(&mut self) {
        self.path().parent().into_iter().for_each(remove_abandoned);
    }
}

fn remove_abandoned(temp: &Path) {
    let me = nix::unistd::geteuid().as_raw();
    let is_ours = |entry: &fs::DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|about| about.is_dir() && about.uid() == me)
    };
    for entry in fs::read_dir(temp).into_iter().flatten().flatten().filter(is_ours) {
        let _ = match File::options().write(true).open(entry.path().join(LOCK)) {
            Ok(lock) if lock.try_lock().is_ok() => remove_tree(&entry.path()),
            Ok(_) => Ok(()),
            // A judge killed before it had a lock, or after, left its folder empty. This
            // spares any other, which is not a judge's.
            Err(_) => fs::remove_dir(entry.path()),
        };
    }
}

/// Lists a folder, even one that a bot made unreadable.
fn open_up(folder: &Path) -> io::Result<fs::ReadDir> {
    let about = fs::symlink_metadata(folder)?;
    if about.is_dir() && about.mode() & 0o700 != 0o700 {
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    }
    fs::read_dir(folder)
}

/// `fs::remove_dir_all` gives up on a folder of mode 0, and on one nested thousands deep.
/// This lifts each subfolder to the top instead of descending.
fn remove_tree(root: &Path) -> io::Result<()> {
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in open_up(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if !entry.file_type()?.is_dir() {
                // The lock is removed last, so that a run killed here is still recognised.
                if folder != root || entry.file_name() != LOCK {
                    fs::remove_file(entry.path())?;
                }
            } else if folder == root {
                pending.push(entry.path());
            } else {
                open_up(&entry.path())?;
                // The name is random, since making a file to reserve one would fail on a full disk.
                let lifted = root.join(format!("{:x}", getrandom::u64().unwrap_or(entry.ino())));
                match fs::rename(entry.path(), &lifted) {
                    Ok(()) => pending.push(lifted),
                    // A judge that is itself confined by Landlock may be unable to move it.
                    Err(_) => fs::remove_dir_all(entry.path())?,
                }
            }
        }
        if folder != root {
            fs::remove_dir(folder)?;
        }
    }
    let _ = fs::remove_file(root.join(LOCK));
    fs::remove_dir(root)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_runs_folder_goes_whenever_it_died_and_no_other_does() {
        let temp = tempfile::tempdir().unwrap();
        let folder = |name: &str, file: Option<&str>| {
            let folder = temp.path().join(format!("{PREFIX}{name}"));
            fs::create_dir(&folder).unwrap();
            file.inspect(|file| fs::write(folder.join(file), "").unwrap());
            folder
        };
        let live = Scratch::create_in(temp.path()).unwrap();
        let folders =
            [folder("early", None), folder("late", Some(LOCK)), folder("main", Some("a"))];
        drop(Scratch::create_in(temp.path()).unwrap());
        assert_eq!(folders.map(|folder| folder.exists()), [false, false, true]);
        assert!(live.path().exists());
    }

    #[test]
    fn runs_that_start_together_keep_their_folders() {
        let temp = tempfile::tempdir().unwrap();
        let start = || Scratch::create_in(temp.path()).unwrap().private_dir("game-").is_ok();
        std::thread::scope(|scope| {
            (0..4).for_each(|_| _ = scope.spawn(|| assert!((0..200).all(|_| start()))));
        });
    }
}
