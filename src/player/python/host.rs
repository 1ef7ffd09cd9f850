//! What all the Python bots of a run share: the rules, the interpreter and the sandbox.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::bytecode::Bytecode;
use super::forks::Forks;
use super::protocol::Installation;
use super::{Bot, Interpreter, Launched, Owner, Preload};
use crate::cancel::Cancel;
use crate::error::{Blame, Result};
use crate::record::with_folders_above;
use crate::rules::Rules;
use crate::sandbox::{Console, Limits, Mode, Process, Program, Sandbox, Scratch};
use crate::seed::Seed;
use crate::submission::Shared;
use crate::text::one_line;

/// From this many processes on, a run is long enough to gain from compiling the whole harness.
const LONG_RUN: u64 = 50;
const START_HARNESS: &str = "from sylver_harness.main import serve; serve()";

/// One thread for each numerical library, and one malloc arena: each further one reserves
/// tens of megabytes of the memory limit, and that of a free-threaded Python a gigabyte.
/// LLVM's OpenMP, which torch may use, aborts when it cannot choose its own cores, at its start or
/// after a fork. pyarrow, which pandas imports, would start a thread that rules a fork out.
const FIXED_ENVIRONMENT: [(&str, &str); 16] = [
    ("LANG", "C.UTF-8"),
    ("PATH", "/usr/bin:/bin"),
    ("USER", "bot"),
    ("PYTHONUTF8", "1"),
    ("PYTHONIOENCODING", "utf-8:backslashreplace"),
    ("MALLOC_ARENA_MAX", "1"),
    ("JE_ARROW_MALLOC_CONF", "background_thread:false"),
    ("MIMALLOC_ARENA_RESERVE", "0"),
    ("NUMBA_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("OMP_NUM_THREADS", "1"),
    ("KMP_AFFINITY", "disabled"),
    ("KMP_INIT_AT_FORK", "FALSE"),
    ("MKL_NUM_THREADS", "1"),
    ("TF_NUM_INTEROP_THREADS", "1"),
    ("TF_NUM_INTRAOP_THREADS", "1"),
];

pub struct HostSettings<'a> {
    pub rules: Rules,
    pub python: &'a Path,
    pub sandbox: Mode,
    pub preload: Preload,
    pub shared: Vec<Shared>,
    /// Results, which no bot may read.
    pub withheld: Vec<PathBuf>,
    /// The bots' own paths.
    pub sources: Vec<PathBuf>,
    pub games_a_process: u64,
    /// Receives each line of the protocol.
    pub tracer: Option<fn(&str)>,
}

pub struct Host<'a> {
    pub rules: Rules,
    pub interpreter: Interpreter,
    pub sandbox: Sandbox,
    pub scratch: &'a Scratch,
    pub(super) bytecode: Bytecode,
    pub(super) forks: Forks,
    /// The folders of the interpreter, the bots' originals, the results and the private copies.
    pub(super) known_paths: Vec<String>,
    games_a_process: u64,
    launches: AtomicU64,
    pub shared: Vec<Shared>,
    tracer: Option<fn(&str)>,
}

impl<'a> Host<'a> {
    pub fn new(scratch: &'a Scratch, settings: HostSettings, cancel: &Cancel) -> Result<Host<'a>> {
        let mut rules = settings.rules;
        for Shared { name, files } in &settings.shared {
            if rules.shared.insert(name.clone(), files.sha256().to_owned()).is_some() {
                refuse!("two --share paths are both called {name}. Rename one");
            }
        }
        let interpreter = Interpreter::probe(settings.python, scratch, cancel)?;
        rules.python = Some(interpreter.version.clone());
        let limits = Limits::new(&rules, settings.games_a_process);
        let private =
            [settings.sources, settings.withheld, vec![scratch.path().to_owned()]].concat();
        let sandbox = Sandbox::new(settings.sandbox, &interpreter.access(), &limits, &private)?;
        let Interpreter { command, executable, prefix, path, .. } = &interpreter;
        let of_python = [command, executable, prefix].into_iter().chain(path).map(PathBuf::as_path);
        let of_run = private.iter().filter_map(|path| path.parent()).chain([scratch.path()]);
        let known_paths = with_folders_above(of_python.chain(of_run));
        let host = Host {
            forks: Forks::new(settings.preload, &rules, &sandbox)?,
            known_paths,
            rules,
            interpreter,
            sandbox,
            scratch,
            bytecode: Bytecode::default(),
            launches: AtomicU64::new(0),
            games_a_process: settings.games_a_process,
            shared: settings.shared,
            tracer: settings.tracer,
        };
        host.forks.check_named_modules(&host, cancel)?;
        Ok(host)
    }

    pub(super) fn layer_names(&self) -> Vec<String> {
        self.sandbox.layers().iter().map(ToString::to_string).collect()
    }

    pub(super) fn launch(
        &self,
        bot @ Bot { bundle, owner, .. }: Bot,
        seed: Seed,
        rules: &Rules,
        console: Option<Console>,
        cancel: &Cancel,
    ) -> Result<Launched> {
        if self.launches.fetch_add(1, Ordering::Relaxed) == LONG_RUN {
            self.interpreter.compile_whole_harness(cancel);
        }
        let limits = Limits::new(rules, self.games_a_process);
        let may_fork = owner == Owner::User && console.is_none();
        let forked = may_fork.then(|| self.forks.fork(self, bot, rules, limits, cancel));
        let mut launched = match forked.flatten() {
            Some(launched) => launched,
            None => {
                let home = self.scratch.private_dir("game-")?;
                let of_the_game = || seed.derive("hash", 0).value() as u32;
                let hash_seed = self.rules.hash_seed.unwrap_or_else(of_the_game);
                let program = self.program(START_HARNESS, home.path(), hash_seed, console);
                let process = Process::spawn(&self.sandbox, &program, home, limits)?;
                Launched { process, startup_used: Duration::ZERO }
            }
        };
        let process = &mut launched.process;
        // Copied while the interpreter starts. The bot's own file wins over a shared namesake.
        let home = process.home();
        let copy = || {
            bundle.files.copy_into(home)?;
            for folder in bundle.own_folders().filter(|_| owner == Owner::User) {
                let is_given =
                    |shared: &&Shared| !bundle.files.contains(&folder.join(&shared.name));
                let mut given = self.shared.iter().filter(is_given);
                given.try_for_each(|shared| shared.files.copy_into(&home.join(folder)))?;
            }
            std::io::Result::Ok(())
        };
        copy().or_judge(|| self.scratch.write_failure())?;
        process.hand_over_home().or_judge(|| self.scratch.write_failure())?;
        Ok(launched)
    }

    pub(super) fn program(
        &self,
        code: &str,
        home: &Path,
        hash_seed: u32,
        console: Option<Console>,
    ) -> Program {
        let interpreter = &self.interpreter;
        let mut environment: Vec<(&str, OsString)> = vec![
            ("HOME", home.into()),
            ("TMPDIR", home.into()),
            ("PYTHONHASHSEED", hash_seed.to_string().into()),
            ("SYLVER_MAX_MOVE", self.rules.max_move.to_string().into()),
        ];
        environment.extend(FIXED_ENVIRONMENT.map(|(name, value)| (name, value.into())));
        environment.extend(interpreter.library_path.clone().map(|path| ("LD_LIBRARY_PATH", path)));
        // The debugger's line editing needs TERM.
        environment.extend(console.and(std::env::var_os("TERM")).map(|kind| ("TERM", kind)));
        // Not -I, which ignores PYTHONHASHSEED. -S skips site.py, which can take 50 ms.
        let code = format!("import sys; sys.path[0] = sys.argv[1]; {code}");
        let mut arguments: Vec<OsString> =
            ["-S", "-s", "-B", "-u", "-c", &code].map(Into::into).into();
        arguments.push(interpreter.harness.clone().into());
        Program { executable: interpreter.executable.clone(), arguments, environment, console }
    }

    pub(super) fn installation(&self) -> Installation<'_> {
        let Interpreter { hooks, path, prefix, .. } = &self.interpreter;
        Installation { bytecode: self.bytecode.folder(), hooks, path, prefix }
    }

    pub(super) fn trace(&self, bot: &str, arrow: &str, line: &[u8]) {
        if let Some(tracer) = self.tracer.filter(|_| !line.is_empty()) {
            tracer(&format!(
                "{bot} {arrow} {}",
                one_line(String::from_utf8_lossy(line).trim_end(), 4000)
            ));
        }
    }
}
