//! Finds the real interpreter behind `python3`, and unpacks the harness for it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use include_dir::{Dir, include_dir};

use itertools::{Itertools, join};

use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::rules::Bytes;
use crate::sandbox::{Access, Scratch, run_helper};
use crate::submission::handouts::LIBRARY;
use crate::text::{one_line, quoted, shortened};

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness/sylver_harness");
const PATIENCE: Duration = Duration::from_secs(120);
const ADVICE: &str = "Install Python 3.6 or later, or point --python at it";

#[derive(Default)]
pub struct Interpreter {
    pub version: String,
    /// The binary itself: a shim would be slow, and may pick another Python for another uid.
    pub executable: PathBuf,
    /// The link through which it finds its packages, as in a venv.
    pub command: PathBuf,
    pub prefix: PathBuf,
    /// `sys.path`, less editable installs.
    pub path: Vec<PathBuf>,
    /// The statements of .pth and .start files, each after its folder.
    pub hooks: Vec<(PathBuf, String)>,
    /// What its bytecode files have in their names.
    pub cache_tag: String,
    /// Whether it hands over copies, because it cannot tell if a bot has kept a list.
    pub copies_lists: bool,
    pub harness: PathBuf,
    /// Interpreters from CI images and cluster modules find libpython through it.
    pub library_path: Option<OsString>,
    readable: Vec<PathBuf>,
}

impl Interpreter {
    pub fn probe(command: &Path, scratch: &Scratch, cancel: &Cancel) -> Result<Interpreter> {
        let harness = scratch.path().join("harness");
        unpack(&harness).or_judge(|| scratch.write_failure())?;
        let facts = ask(command, &harness, scratch, cancel)?;
        open_to_all(&harness).or_judge(|| scratch.write_failure())?;
        let mut interpreter =
            Interpreter { readable: vec![harness.clone()], harness, ..Interpreter::default() };
        let mut fields = facts.split(|&byte| byte == 0);
        while let (Some(key), Some(value)) = (fields.next(), fields.next()) {
            interpreter.learn(key, OsStr::from_bytes(value));
        }
        let unusable =
            || format!("{} cannot tell where it is installed. {ADVICE}", command.display());
        interpreter.executable =
            interpreter.command.canonicalize().map_err(|_| Error::Judge(unusable()))?;
        let library_path = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        // Only library folders are taken, since the variable may also name a home or submissions.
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
            b"executable" => self.command = value.into(),
            b"prefix" => self.prefix = value.into(),
            b"path" => self.path.push(value.into()),
            b"readable" => self.readable.push(value.into()),
            b"cache_tag" => self.cache_tag = text,
            b"copies_lists" => self.copies_lists = true,
            b"hook_folder" => self.hooks.push((value.into(), String::new())),
            b"hook" => self.hooks.last_mut().into_iter().for_each(|hook| hook.1.push_str(&text)),
            _ => {}
        }
    }

    /// The probe compiles only what every game needs. The rest, which runs notebooks and explains
    /// faults, would be compiled again in each game. A failure here costs only that time.
    pub fn compile_whole_harness(&self, cancel: &Cancel) {
        let package = self.harness.join("sylver_harness");
        let mut compile = Command::new(&self.executable);
        compile.args(["-I", "-S", "-m", "compileall"]).arg(&package);
        let _ = run_helper(compile.stdout(Stdio::null()).stderr(Stdio::null()), PATIENCE, cancel);
        let _ = open_to_all(&package);
    }

    /// Gives the name and version of each installed library, in the order of their names.
    pub fn libraries(&self) -> Vec<String> {
        let entries = self.path.iter().flat_map(fs::read_dir).flatten().flatten();
        let library = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let name = name.strip_suffix(".dist-info").or(name.strip_suffix(".egg-info"))?;
            Some(join(name.split('-').take(2), " "))
        };
        let name = |library: &String| library.split(' ').next().map(str::to_lowercase);
        entries.filter_map(library).unique_by(name).sorted_by_key(name).collect()
    }

    pub fn access(&self) -> Access {
        Access { executable: self.executable.clone(), readable: self.readable.clone() }
    }
}

fn ask(command: &Path, harness: &Path, scratch: &Scratch, cancel: &Cancel) -> Result<Vec<u8>> {
    let notes = scratch.private_dir("probe-")?;
    let (answer, complaints) = (notes.path().join("answer"), notes.path().join("stderr"));
    // A venv or a conda environment may be named by its folder.
    let in_folder = ["bin/python3", "bin/python"].map(|name| command.join(name));
    let program = in_folder.iter().find(|path| path.exists()).map_or(command, PathBuf::as_path);
    let mut probe = Command::new(program);
    // -I, because this runs unsandboxed, perhaps in a folder with a student's os.py.
    probe.args(["-I", "-S"]).arg(harness.join("sylver_harness/probe.py")).arg(&answer);
    probe
        .stdout(Stdio::null())
        .stderr(File::create(&complaints).or_judge(|| scratch.write_failure())?);
    let shown = command.display();
    let status = run_helper(&mut probe, PATIENCE, cancel)
        .map_err(|cause| judge_error!("cannot run {shown}: {cause}. {ADVICE}"))?;
    cancel.check()?;
    match (status, fs::read(answer)) {
        (Some(status), Ok(facts)) if status.success() => Ok(facts),
        _ if !scratch.has_room_for(Bytes(1 << 20)) => Err(Error::Judge(scratch.write_failure())),
        _ => Err(judge_error!(
            "{shown}{} cannot run the judge's harness, which needs Python 3.6 or later.\n{}{ADVICE}",
            name_of(program, &notes.path().join("version"), cancel).unwrap_or_default(),
            quoted(&shortened(&text_of(&complaints), 2000))
        )),
    }
}

fn text_of(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

/// Gives the interpreter's name for a message, such as " (Python 2.7.18)".
fn name_of(program: &Path, answer: &Path, cancel: &Cancel) -> Option<String> {
    let file = File::create(answer).ok()?;
    let mut ask = Command::new(program);
    ask.arg("--version").stdout(file.try_clone().ok()?).stderr(file);
    run_helper(&mut ask, Duration::from_secs(10), cancel).ok()?;
    let name = join(text_of(answer).split_whitespace(), " ");
    (!name.is_empty()).then(|| format!(" ({})", one_line(&name, 120)))
}

fn unpack(root: &Path) -> io::Result<()> {
    let package = root.join("sylver_harness");
    fs::create_dir_all(&package)?;
    fs::write(root.join("numericalSemigroupLite.py"), LIBRARY)?;
    fs::write(root.join("sylver_rules.py"), include_str!("../../../harness/sylver_rules.py"))?;
    HARNESS.files().try_for_each(|file| fs::write(package.join(file.path()), file.contents()))
}

/// Whatever the umask, a bot with a uid of its own must be able to read the harness.
fn open_to_all(path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return fs::set_permissions(path, Permissions::from_mode(0o644));
    }
    fs::set_permissions(path, Permissions::from_mode(0o755))?;
    fs::read_dir(path)?.try_for_each(|entry| open_to_all(&entry?.path()))
}
