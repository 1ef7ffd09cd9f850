//! Files that are written whole or not at all, and the settings that a resumed run must share.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Blame, Result, write_failure};
use crate::record::FORMAT;
use crate::rules::Bytes;
use crate::submission::source::FileSource;
use crate::text::{decoded, one_line};

const MOST_LINKS: usize = 40;

/// How a file is written, beyond what it holds.
#[derive(Clone, Copy)]
pub struct Writing {
    /// The permissions of a new file, before the umask. A file that is replaced keeps its own.
    pub mode: u32,
    pub may_replace: bool,
}

impl Writing {
    pub const USUAL: Writing = Writing { mode: 0o666, may_replace: true };
    /// For a file that holds a seed, which other users of the machine must not learn.
    pub const PRIVATE: Writing = Writing { mode: 0o600, ..Writing::USUAL };

    /// The one way to write a file. After a kill or a full disk it is the old one or the new one.
    pub fn write(self, path: &Path, mut contents: impl Read) -> Result<()> {
        let mut write = || {
            if is_stream(path) {
                let mut stream = File::options().append(true).open(path)?;
                return io::copy(&mut contents, &mut stream).map(drop);
            }
            let target = link_chain(path).last().expect("it starts with the path itself");
            let mut draft = draft_for(&target, self.mode)?;
            if let Ok(old) = target.metadata() {
                // Some file systems have no modes.
                let _ = draft.as_file().set_permissions(old.permissions());
            }
            io::copy(&mut contents, draft.as_file_mut())?;
            draft.as_file().sync_data()?;
            match self.may_replace {
                true => draft.persist(target)?,
                false => draft.persist_noclobber(target)?,
            };
            Ok(())
        };
        write().map_err(|cause| write_failure(path, &cause))
    }

    pub fn write_document(self, path: &Path, body: &impl Serialize) -> Result<()> {
        self.write(path, document_text(body).as_bytes())
    }
}

pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    Writing::USUAL.write(path, contents.as_ref())
}

/// Takes away all access to a file, except its owner's and its group's. A file that is missing, or
/// is somebody else's, is left alone.
pub fn hide_from_other_users(path: &Path) {
    if let Ok(about) = path.metadata() {
        let _ =
            fs::set_permissions(path, Permissions::from_mode(about.permissions().mode() & !0o7));
    }
}

/// Gives the path, and then each path that its symbolic link leads to.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

/// A stream, such as /dev/stdout or a pipe, is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = |path: PathBuf| {
        (path.starts_with("/dev") && !path.starts_with("/dev/shm")) || path.starts_with("/proc")
    };
    link_chain(path).any(is_descriptor)
        || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

fn draft_for(path: &Path, mode: u32) -> io::Result<tempfile::NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)
}

/// Gives a temporary file beside `path`, for a long write. Nothing is left of it after a kill.
pub fn nameless_draft_for(path: &Path) -> io::Result<File> {
    match link_chain(path).last().filter(|_| !is_stream(path)) {
        Some(target) => draft_for(&target, 0o600).map(|draft| draft.into_file()),
        None => tempfile::tempfile(),
    }
}

/// A JSON document: `body`'s keys and the format's version.
#[derive(Serialize)]
pub struct Document<T> {
    format: u32,
    #[serde(flatten)]
    body: T,
}

impl<T> Document<T> {
    pub fn new(body: T) -> Document<T> {
        Document { format: FORMAT, body }
    }
}

pub fn document_text(body: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(&Document::new(body));
    json.expect("documents hold only plain data") + "\n"
}

pub fn write_document(path: &Path, body: &impl Serialize) -> Result<()> {
    Writing::USUAL.write_document(path, body)
}

pub fn read_document<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_migrated(path, |_| {})
}

/// Reads a document, and lets `lift` bring the keys of an earlier release up to date first.
pub fn read_migrated<T: DeserializeOwned>(
    path: &Path,
    lift: impl FnOnce(&mut Map<String, Value>),
) -> Result<Option<T>> {
    let bytes = match fs::read(path) {
        Err(cause)
            if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            return Ok(None);
        }
        read => read.or_input(|| format!("cannot read {}", path.display()))?,
    };
    let damaged = || format!("{} is damaged; restore it, or use another folder", path.display());
    let mut document: Value = serde_json::from_str(&decoded(&bytes)).or_input(damaged)?;
    if document["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
        refuse!("{} is in a newer format. Upgrade sylver-judge", path.display());
    }
    document.as_object_mut().map(lift);
    serde_json::from_value(document).or_input(damaged)
}

/// Names the first setting that differs, with both its values.
pub fn first_difference<T: Serialize>(before: &T, now: &T) -> Option<String> {
    differences(before, now).into_iter().next()
}

/// Names each setting that differs, with both its values.
pub fn differences<T: Serialize>(before: &T, now: &T) -> Vec<String> {
    fn find(name: &str, before: &Value, now: &Value) -> Vec<String> {
        if let (Value::Object(old), Value::Object(new)) = (before, now) {
            return old
                .keys()
                .chain(new.keys().filter(|&key| !old.contains_key(key)))
                .flat_map(|key| find(&format!("{name}.{key}"), &before[key], &now[key]))
                .collect();
        }
        let [old, new] = [before, now].map(|value| {
            if value.is_null() { "absent".into() } else { one_line(&value.to_string(), 100) }
        });
        let sentence = || format!("{} was {old}, and is now {new}", one_line(&name[1..], 200));
        Vec::from_iter((before != now).then(sentence))
    }
    let [before, now] = [before, now]
        .map(|settings| serde_json::to_value(settings).expect("settings are plain data"));
    find("", &before, &now)
}

/// Keeps other runs out of a folder for as long as `file` stays open.
pub fn lock(file: &File, folder: &Path) -> Result<()> {
    // The children of a judge that was killed may hold its lock for a moment.
    for _ in 0..20 {
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(25)),
            // A file system without locks is no reason to refuse the work.
            _ => return Ok(()),
        }
    }
    Err(input_error!(
        "another run is writing to {}. Wait for it, or choose another folder",
        folder.display()
    ))
}

/// Gives the start of a regular file, or nothing. It never reads from a pipe.
pub fn start_of(path: &Path, length: u64) -> Vec<u8> {
    if !path.is_file() {
        return Vec::new();
    }
    FileSource::Disk(path.to_owned()).read(length).unwrap_or_default()
}

pub fn read_file(path: &Path, largest: Bytes) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(largest.0 + 1).read_to_end(&mut bytes));
    if read.or_input(|| format!("cannot read {}", path.display()))? as u64 > largest.0 {
        refuse!("{} is larger than the limit of {largest}. Is it the right file?", path.display());
    }
    Ok(bytes)
}
