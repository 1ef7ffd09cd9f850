//! Measures what a bot keeps on disk, which no rlimit can bound.

use std::ffi::CStr;
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};

use nix::NixPath;
use nix::dir::Dir;
use nix::fcntl::{AT_FDCWD, AtFlags, OFlag};
use nix::sys::stat::{FchmodatFlags, FileStat, Mode, fchmodat, fstatat};
use nix::unistd::{Gid, Uid, fchownat};

use super::os::DeletedFiles;
use crate::record::{DEEPEST_FOLDER, Limit, MOST_NEW_FILES};
use crate::rules::Bytes;

pub struct Meter {
    home: PathBuf,
    deleted: DeletedFiles,
    allowance: Bytes,
    given_bytes: u64,
    given_files: u64,
}

/// The folder changed while it was being measured, so the bot must be stopped first.
pub struct Unsteady;

impl Meter {
    /// Gives `home` to its owner. What it holds by now does not count against the allowance.
    pub fn hand_over(
        home: &Path,
        owner: Option<(u32, u32)>,
        deleted: DeletedFiles,
        allowance: Bytes,
    ) -> io::Result<Meter> {
        let (mut given_files, mut given_bytes) = (0, 0);
        let _ = walk(AT_FDCWD, home, 1, &mut |folder, name, about, _| {
            given_files += 1;
            given_bytes += size(about);
            give(folder, name, owner).map(Continue)
        })?;
        give(AT_FDCWD, home, owner)?;
        Ok(Meter { home: home.to_owned(), deleted, allowance, given_bytes, given_files })
    }

    pub fn exceeded(&self) -> Result<Option<Limit>, Unsteady> {
        let mut files = 0;
        let mut bytes = self.deleted.bytes(&self.home, self.allowance.0);
        let walked = walk(AT_FDCWD, &self.home, 1, &mut |_, _, about, depth| {
            files += 1;
            bytes += size(about);
            let is_too_many = files > self.given_files + MOST_NEW_FILES || depth > DEEPEST_FOLDER;
            Ok(if is_too_many { Break(()) } else { Continue(()) })
        });
        Ok(match walked.map_err(|_| Unsteady)? {
            Break(()) => Some(Limit::FileCount),
            Continue(()) => (bytes > self.given_bytes + self.allowance.0).then_some(Limit::Disk),
        })
    }
}

fn give(
    folder: BorrowedFd,
    name: &(impl NixPath + ?Sized),
    owner: Option<(u32, u32)>,
) -> nix::Result<()> {
    let Some((uid, gid)) = owner else { return Ok(()) };
    let (uid, gid) = (Some(Uid::from_raw(uid)), Some(Gid::from_raw(gid)));
    fchownat(folder, name, uid, gid, AtFlags::AT_SYMLINK_NOFOLLOW)
}

/// Lengths rather than blocks, so that the verdict is the same on every file system.
fn size(about: &FileStat) -> u64 {
    if about.st_mode & libc::S_IFMT == libc::S_IFREG { about.st_size as u64 } else { 0 }
}

/// Takes an entry's folder, its name, its status and its depth.
type Visit<'a> =
    dyn FnMut(BorrowedFd, &CStr, &FileStat, usize) -> nix::Result<ControlFlow<()>> + 'a;

/// It walks by descriptor, since a very long path takes ten times as long to follow.
fn walk(
    parent: BorrowedFd,
    name: &(impl NixPath + ?Sized),
    depth: usize,
    visit: &mut Visit,
) -> nix::Result<ControlFlow<()>> {
    let flags = OFlag::O_RDONLY | OFlag::O_DIRECTORY | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC;
    let mut folder = Dir::openat(parent, name, flags, Mode::empty())?;
    let entries = folder.iter().filter(|entry| {
        !entry.as_ref().is_ok_and(|entry| matches!(entry.file_name().to_bytes(), b"." | b".."))
    });
    let names = entries.map(|entry| entry.map(|entry| entry.file_name().to_owned()));
    // A folder with this many entries is past the limit, so the rest need not be read.
    for name in names.take(1 << 16).collect::<nix::Result<Vec<_>>>()? {
        let (folder, name) = (folder.as_fd(), name.as_c_str());
        let about = fstatat(folder, name, AtFlags::AT_SYMLINK_NOFOLLOW)?;
        if visit(folder, name, &about, depth)?.is_break() {
            return Ok(Break(()));
        }
        if about.st_mode & libc::S_IFMT == libc::S_IFDIR {
            // A bot may have made it unreadable.
            if about.st_mode & 0o700 != 0o700 {
                fchmodat(folder, name, Mode::S_IRWXU, FchmodatFlags::FollowSymlink)?;
            }
            if walk(folder, name, depth + 1, visit)?.is_break() {
                return Ok(Break(()));
            }
        }
    }
    Ok(Continue(()))
}
