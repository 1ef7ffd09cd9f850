//! Finds the real interpreter behind `python3`, and unpacks the harness for it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use include_dir::{Dir, DirEntry, include_dir};

use crate::error::{Blame, Error, Result};
use crate::sandbox::{Access, Scratch, run_helper, signals};
use crate::text::{quoted, shortened};

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness");
const PATIENCE: Duration = Duration::from_secs(120);
const CURE: &str = "Install Python 3.6 or later, or point --python at it";

#[derive(Default)]
pub struct Interpreter {
    pub version: String,
    /// The binary itself: a shim would be slow, and may pick another Python for another uid.
    pub executable: PathBuf,
    pub prefix: String,
    /// `sys.path`, less editable installs.
    pub path: Vec<String>,
    /// The `import` lines of .pth files, each after its folder.
    pub hooks: Vec<(String, String)>,
    pub harness: PathBuf,
    /// Interpreters from CI images and cluster modules find libpython through it.
    pub library_path: Option<OsString>,
    readable: Vec<PathBuf>,
}

impl Interpreter {
    pub fn probe(command: &Path, scratch: &Scratch) -> Result<Interpreter> {
        let harness = scratch.path().join("harness");
        unpack(&HARNESS, &harness).or_judge(|| scratch.write_failure())?;
        let facts = ask(command, &harness, scratch)?;
        open_to_all(&harness).or_judge(|| scratch.write_failure())?;
        let mut interpreter =
            Interpreter { readable: vec![harness.clone()], harness, ..Interpreter::default() };
        let mut fields = facts.split(|&byte| byte == 0);
        while let (Some(key), Some(value)) = (fields.next(), fields.next()) {
            interpreter.learn(key, OsStr::from_bytes(value));
        }
        let unusable =
            || format!("{} cannot tell where it is installed. {CURE}", command.display());
        interpreter.executable =
            interpreter.executable.canonicalize().map_err(|_| Error::Judge(unusable()))?;
        let library_path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        // Only folders of libraries: the variable may also name a home or a folder of submissions.
        let is_library = |folder: &PathBuf| {
            folder.is_absolute() && (folder.ends_with("lib") || folder.ends_with("lib64"))
        };
        let libraries: Vec<PathBuf> =
            std::env::split_paths(&library_path).filter(is_library).collect();
        interpreter.library_path =
            std::env::join_paths(&libraries).ok().filter(|path| !path.is_empty());
        interpreter.readable.extend(libraries);
        Ok(interpreter)
    }

    fn learn(&mut self, key: &[u8], value: &OsStr) {
        let text = value.to_string_lossy().into_owned();
        match key {
            b"version" => self.version = text,
            b"executable" => self.executable = value.into(),
            b"prefix" => self.prefix = text,
            b"path" => self.path.push(text),
            b"readable" => self.readable.push(value.into()),
            b"hook" => self
                .hooks
                .extend(text.split_once('\n').map(|(folder, line)| (folder.into(), line.into()))),
            _ => {}
        }
    }

    pub fn access(&self) -> Access {
        Access { executable: self.executable.clone(), readable: self.readable.clone() }
    }
}

fn ask(command: &Path, harness: &Path, scratch: &Scratch) -> Result<Vec<u8>> {
    let notes = scratch.private_dir("probe-")?;
    let (answer, complaints) = (notes.path().join("answer"), notes.path().join("stderr"));
    // A venv or a conda environment may be named by its folder.
    let in_folder = command.join("bin/python3");
    let mut probe =
        Command::new(if command.is_dir() && in_folder.exists() { &in_folder } else { command });
    // -I, because this runs unsandboxed, perhaps in a folder with a student's os.py.
    probe.args(["-I", "-S"]).arg(harness.join("sylver_harness/probe.py")).arg(&answer);
    probe.stderr(File::create(&complaints).or_judge(|| scratch.write_failure())?);
    let shown = command.display();
    let status = run_helper(&mut probe, PATIENCE)
        .map_err(|cause| Error::Judge(format!("cannot run {shown}: {cause}. {CURE}")))?;
    signals::check()?;
    match (status, fs::read(answer)) {
        (Some(status), Ok(facts)) if status.success() => Ok(facts),
        _ if scratch.is_nearly_full() => Err(Error::Judge(scratch.write_failure())),
        _ => {
            let complaints =
                String::from_utf8_lossy(&fs::read(complaints).unwrap_or_default()).into_owned();
            Err(Error::Judge(format!(
                "{shown} does not answer as a Python 3.6 or later would.\n{}{CURE}",
                quoted(&shortened(&complaints, 1000))
            )))
        }
    }
}

fn unpack(folder: &Dir, root: &Path) -> io::Result<()> {
    fs::create_dir(root.join(folder.path()))?;
    folder.entries().iter().try_for_each(|entry| match entry {
        DirEntry::Dir(inner) if inner.path().ends_with("sylver_harness") => unpack(inner, root),
        DirEntry::File(file) => fs::write(root.join(file.path()), file.contents()),
        DirEntry::Dir(_) => Ok(()),
    })
}

/// Whatever the umask, a bot with a uid of its own must be able to read the harness.
fn open_to_all(path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return fs::set_permissions(path, Permissions::from_mode(0o644));
    }
    fs::set_permissions(path, Permissions::from_mode(0o755))?;
    fs::read_dir(path)?.try_for_each(|entry| open_to_all(&entry?.path()))
}
