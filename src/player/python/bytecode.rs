//! Compiles, once for a run, the libraries that were installed without bytecode, as uv does.
//!
//! A bot may not write where another reads, so a bot of the judge's own imports them first.
//! Which they are follows from each bot's source, and never from what one did in a game.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use super::Interpreter;
use crate::error::{Blame, Result};
use crate::sandbox::Scratch;
use crate::submission::{Snapshot, is_junk_name};

const MOST_NAMES: usize = 2000;
const MOST_FOLDERS_SEARCHED: usize = 5000;

#[derive(Default)]
pub struct Bytecode {
    /// It is made when there is first something to put in it.
    folder: OnceLock<PathBuf>,
    done: Mutex<Done>,
}

#[derive(Default)]
struct Done {
    /// The hashes of the bots and shared files that have been prepared.
    snapshots: HashSet<String>,
    names: HashSet<String>,
    /// Top-level modules that came with their bytecode, or are not installed.
    needless: HashSet<String>,
}

impl Bytecode {
    pub fn folder(&self) -> Option<&Path> {
        self.folder.get().map(PathBuf::as_path)
    }

    /// Returns once the libraries that these files import have their bytecode.
    pub fn prepare_for(
        &self,
        files: &Snapshot,
        interpreter: &Interpreter,
        scratch: &Scratch,
        compile: impl FnOnce(&[String]) -> Result<Option<File>>,
    ) -> Result<()> {
        let mut done = self.done.lock().expect("nothing panics with it held");
        if done.snapshots.contains(files.sha256()) {
            return Ok(());
        }
        let mut names: BTreeSet<String> = files.imported_names();
        let top_level = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
        names.retain(|name| !done.names.contains(name));
        for module in names.iter().map(|name| top_level(name)).collect::<BTreeSet<_>>() {
            if !done.needless.contains(&module) && !lacks_bytecode(interpreter, &module) {
                done.needless.insert(module);
            }
        }
        let names = names.into_iter().filter(|name| !done.needless.contains(&top_level(name)));
        let names: Vec<String> = names.take(MOST_NAMES).collect();
        if !names.is_empty()
            && let Some(archive) = compile(&names)?
        {
            self.keep(archive, interpreter).or_judge(|| scratch.write_failure())?;
        }
        done.names.extend(names);
        done.snapshots.insert(files.sha256().to_owned());
        Ok(())
    }

    fn keep(&self, archive: File, interpreter: &Interpreter) -> io::Result<()> {
        let folder = self.folder.get_or_init(|| interpreter.harness.join("bytecode"));
        unpack(BufReader::new(archive), folder)
    }
}

/// Each file is its length, a space, its name, a newline and its bytes. The last may be cut short.
fn unpack(mut archive: impl BufRead, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Bots may not list it, since it shows what the others import.
    fs::set_permissions(folder, Permissions::from_mode(0o311))?;
    loop {
        let mut header = String::new();
        archive.by_ref().take(300).read_line(&mut header)?;
        let fields = header.strip_suffix('\n').and_then(|header| header.split_once(' '));
        let Some((Ok(length), name)) = fields.map(|(length, name)| (length.parse(), name)) else {
            return Ok(());
        };
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        if io::copy(&mut archive.by_ref().take(length), &mut draft)? < length || name.contains('/')
        {
            return Ok(());
        }
        draft.as_file().set_permissions(Permissions::from_mode(0o644))?;
        draft.persist(folder.join(name))?;
    }
}

fn lacks_bytecode(interpreter: &Interpreter, module: &str) -> bool {
    let is_uncompiled = |source: &Path| {
        let mut name = source.file_stem().unwrap_or_default().to_owned();
        name.push(format!(".{}.pyc", interpreter.cache_tag));
        !source.with_file_name("__pycache__").join(name).exists()
    };
    for folder in &interpreter.path {
        let (package, file) = (folder.join(module), folder.join(format!("{module}.py")));
        if file.is_file() {
            return is_uncompiled(&file);
        }
        let mut pending = vec![package];
        for _ in 0..MOST_FOLDERS_SEARCHED {
            let Some(folder) = pending.pop() else { break };
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.extend(Some(path).filter(|_| may_be_imported(&entry.file_name())));
                } else if path.extension() == Some(OsStr::new("py")) && is_uncompiled(&path) {
                    return true;
                }
            }
        }
    }
    false
}

fn may_be_imported(folder: &OsStr) -> bool {
    !is_junk_name(folder) && folder != "tests" && folder != "test"
}
