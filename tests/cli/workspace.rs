//! A temporary folder to run the judge in, with its own TMPDIR.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const NOBODY: u32 = 65534;
const PLAYING: [&str; 4] = ["match", "check", "grade", "tournament"];
/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(240);

/// The real interpreter: a pyenv shim would add 160 ms to every run.
pub static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let asked =
        Command::new("python3").args(["-S", "-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(asked.expect("the tests need python3").stdout).unwrap().trim().into()
});

/// The kernel is asked, and not the judge, so that no fault of the judge's can switch tests off.
pub fn has_landlock() -> bool {
    // SAFETY: with no attributes and the flag 1, this call only gives Landlock's version.
    #[cfg(target_os = "linux")]
    return unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1) } > 0;
    #[cfg(not(target_os = "linux"))]
    false
}

pub fn say_skipped() {
    let thread = std::thread::current();
    // `eprintln!` would be hidden, since the test passes.
    let line = format!("skipped {}: it needs Landlock\n", thread.name().unwrap_or_default());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Ends the test on a kernel without Landlock, and says so.
macro_rules! needs_landlock {
    () => {
        if !has_landlock() {
            return say_skipped();
        }
    };
}
pub(crate) use needs_landlock;

pub struct Workspace {
    folder: TempDir,
    judge: PathBuf,
    python: PathBuf,
    pub uid: Option<u32>,
    /// Added to each command that plays games.
    flags: &'static str,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Run {
        assert_has(&self.stdout, text);
        self
    }

    #[track_caller]
    pub fn tells(self, text: &str) -> Run {
        assert_has(&self.stderr, text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let document: Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        assert_eq!(document["format"], 1);
        document
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "expected {wanted:?} in:\n{text}");
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn assert_lost(game: &Value, reason: &str, detail: &str) {
    assert_eq!((text(&game["reason"]), &game["winner"]), (reason, &game["second"]), "{game}");
    assert_has(text(&game["detail"]), detail);
}

/// What the first seat printed.
pub fn output(game: &Value) -> &str {
    text(&game["bots"][0]["output"])
}

/// The list of numbers that the first seat printed.
#[track_caller]
pub fn printed_numbers(game: &Value) -> Vec<f64> {
    serde_json::from_str(output(game)).unwrap_or_else(|_| panic!("{}", game["bots"][0]))
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    while started.elapsed() < Duration::from_secs(60) {
        if let Some(value) = found() {
            return value;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("gave up waiting for {what}");
}

/// Killed when dropped, so that a failed test leaves nothing running.
pub struct Started(pub Child);

impl Started {
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace::with("")
    }

    pub fn with(flags: &'static str) -> Workspace {
        Workspace { flags, ..Workspace::inside(std::env::temp_dir()) }
    }

    pub fn inside(parent: impl AsRef<Path>) -> Workspace {
        let open_to_all = Permissions::from_mode(0o755);
        let folder = tempfile::Builder::new().permissions(open_to_all).tempdir_in(parent).unwrap();
        fs::create_dir(folder.path().join("tmp")).unwrap();
        Workspace {
            folder,
            judge: env!("CARGO_BIN_EXE_sylver-judge").into(),
            python: PYTHON.clone(),
            uid: None,
            flags: "",
        }
    }

    /// This user; and under root also root with a Python that lets each bot have a uid of its
    /// own, and an ordinary user.
    pub fn for_each_user(flags: &'static str) -> Vec<Workspace> {
        let mut workspaces = vec![Workspace::with(flags)];
        if !nix::unistd::geteuid().is_root() {
            return workspaces;
        }
        let runs = |python: &&Path| {
            Command::new(python)
                .args(["-S", "-c", "import os"])
                .uid(NOBODY)
                .gid(NOBODY)
                .status()
                .is_ok_and(|s| s.success())
        };
        let Some(python) = [PYTHON.as_path(), Path::new("/usr/bin/python3")].into_iter().find(runs)
        else {
            assert!(
                std::env::var_os("CI").is_none(),
                "CI needs a python3 that an ordinary user can run"
            );
            return workspaces;
        };
        if python != *PYTHON {
            workspaces.push(Workspace { python: python.into(), ..Workspace::with(flags) });
        }
        let mut workspace =
            Workspace { python: python.into(), uid: Some(NOBODY), ..Workspace::with(flags) };
        // The build may lie in root's home. A file that this process wrote could not be run
        // while another test's fork still held it open, so cp writes it.
        assert!(
            Command::new("cp")
                .arg(&workspace.judge)
                .arg(workspace.path("judge"))
                .status()
                .unwrap()
                .success()
        );
        workspace.judge = workspace.path("judge");
        workspace.give(workspace.folder.path());
        workspace.give(&workspace.path("tmp"));
        workspaces.push(workspace);
        workspaces
    }

    pub fn give(&self, path: &Path) {
        std::os::unix::fs::chown(path, self.uid, self.uid).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Workspace {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        self.give(&path);
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a bot whose `nextMove` has this body.
    pub fn bot(&self, name: &str, body: &str) -> &Workspace {
        let body = body.replace('\n', "\n    ");
        self.write(name, format!("def nextMove(played, remaining, time):\n    {body}\n"))
    }

    /// Brings a file of tests/bots to the workspace, with those that it imports.
    fn fetch(&self, name: &str) {
        if let Ok(source) = fs::read_to_string(Path::new(PROJECT).join("tests/bots").join(name))
            && !self.path(name).exists()
        {
            self.write(name, &source);
            let modules =
                source.lines().filter_map(|line| line.strip_prefix("from ")?.split(' ').next());
            modules.for_each(|module| self.fetch(&format!("{module}.py")));
        }
    }

    /// Any program, at this workspace, with the judge and the workspace's Python first on its PATH.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let folders =
            [&self.judge, &self.python].map(|program| program.parent().unwrap().to_owned());
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path =
            std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited)))
                .unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("PATH", path).env("TMPDIR", self.path("tmp"));
        // Cargo adds its toolchain, which may lie in root's home and so cost bots their own uids.
        let libraries = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let libraries = std::env::split_paths(&libraries).filter(|folder| {
            !folder.join("rustlib").exists() && !folder.iter().any(|part| part == "rustlib")
        });
        command.env("LD_LIBRARY_PATH", std::env::join_paths(libraries).unwrap());
        command.env_remove("GITHUB_STEP_SUMMARY").env_remove("GITHUB_ACTIONS").stdin(Stdio::null());
        // The tests' bots are our own code, so they may run with part of the sandbox.
        command.env("SYLVER_JUDGE_SANDBOX", if has_landlock() { "" } else { "best-effort" });
        if let Some(uid) = self.uid {
            command.uid(uid).gid(uid).env("HOME", self.folder.path());
        }
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let words = shell_words::split(line).unwrap();
        words
            .iter()
            .filter_map(|word| word.split(':').next())
            .filter(|word| word.ends_with(".py"))
            .for_each(|name| self.fetch(name));
        let mut command = self.program(&self.judge);
        let plays = words.first().is_some_and(|it| PLAYING.contains(&it.as_str()));
        command.args(words).args(self.flags.split_whitespace().filter(|_| plays));
        command
    }

    pub fn start(&self, line: &str) -> Started {
        Started(self.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Every run must also leave its temporary folder empty.
    #[track_caller]
    pub fn finish(&self, command: Command, input: &str) -> Run {
        let done = assert_cmd::Command::from_std(command)
            .write_stdin(input)
            .timeout(PATIENCE)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(self.leftovers(), Vec::<PathBuf>::new(), "{stderr}");
        Run { code: done.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Run {
        self.finish(self.command(line), "")
    }

    /// Plays a match, whose records must also pass `verify`.
    #[track_caller]
    pub fn games(&self, arguments: &str) -> Vec<Value> {
        let run = self.run(&format!("match {arguments} --json")).exits(0);
        self.write("last.json", &run.stdout).run("verify last.json").exits(0);
        run.json()["games"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn game(&self, arguments: &str) -> Value {
        self.games(arguments).remove(0)
    }

    /// The records in a folder's games.jsonl.
    pub fn stored(&self, folder: &str) -> Vec<Value> {
        let lines = self.read(&format!("{folder}/games.jsonl"));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn leftovers(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// The private copy in which a running bot has made this file.
    pub fn home_with(&self, file: &str) -> PathBuf {
        wait_for(file, || {
            let homes = self.leftovers().into_iter().flat_map(fs::read_dir).flatten().flatten();
            homes.map(|home| home.path()).find(|home| home.join(file).exists())
        })
    }
}
