//! Files that a bot has deleted, and still keeps on disk by a descriptor or a mapping.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::unistd::{Gid, Pid, Uid, setfsgid, setfsuid};
use procfs::FromRead;
use procfs::process::MemoryMaps;

pub struct DeletedFiles {
    pid: Pid,
    owner: Option<(u32, u32)>,
}

impl DeletedFiles {
    pub fn new(pid: Pid, owner: Option<(u32, u32)>) -> DeletedFiles {
        DeletedFiles { pid, owner }
    }

    /// A file that only a mapping keeps alive has no size that can be read, so it counts as
    /// `largest_file`.
    pub fn bytes(&self, home: &Path, largest_file: u64) -> u64 {
        // Once the main thread has ended, only the others show the descriptors.
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten();
        let measure = |thread: fs::DirEntry| {
            let measure = || deleted_files(&thread.path(), home, largest_file);
            measure().or_else(|_| self.as_the_bot(measure)).ok().flatten()
        };
        threads.flatten().find_map(measure).unwrap_or(0)
    }

    /// In a container root may lack CAP_SYS_PTRACE, and then sees into /proc only as its owner.
    fn as_the_bot<T>(&self, read: impl FnOnce() -> T) -> T {
        let Some((uid, gid)) = self.owner else { return read() };
        // Unlike the other ids, these two belong to the calling thread alone.
        let (own_gid, own_uid) = (setfsgid(Gid::from_raw(gid)), setfsuid(Uid::from_raw(uid)));
        let result = read();
        setfsuid(own_uid);
        setfsgid(own_gid);
        result
    }
}

/// Gives `None` if this thread has ended.
fn deleted_files(thread: &Path, home: &Path, largest_file: u64) -> io::Result<Option<u64>> {
    let mut maps = BufReader::with_capacity(1 << 15, File::open(thread.join("maps"))?);
    if maps.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut sizes = HashMap::new();
    for descriptor in fs::read_dir(thread.join("fd"))?.flatten() {
        if let Ok(about) = fs::metadata(descriptor.path())
            && about.is_file()
            && about.nlink() == 0
        {
            sizes.insert(about.ino(), about.len());
        }
    }
    let home = home.to_string_lossy();
    for line in maps.split(b'\n') {
        let line = line?;
        // Few lines are worth parsing, and a bot's file names need not be text.
        if let Some(mapping) = line.strip_suffix(b" (deleted)").map(String::from_utf8_lossy)
            && mapping.contains(&*home)
            && let Ok(parsed) = MemoryMaps::from_read(mapping.as_bytes())
        {
            parsed.iter().for_each(|map| _ = sizes.entry(map.inode).or_insert(largest_file));
        }
    }
    Ok(Some(sizes.values().sum()))
}
