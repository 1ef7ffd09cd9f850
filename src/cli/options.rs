//! The flags that every command with bots shares, resolved once into rules and a host.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::console;
use super::host::{refused, start_host};
use super::values::{cap, disk, jobs, memory, modules, seconds, seed_in_file};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::{BotArg, Host, HostSettings};
use crate::rules::{Bytes, ClockKind, Remaining, Rules, TimeArg};
use crate::sandbox::machine::{ClockFlaw, games_that_descriptors_allow};
use crate::sandbox::{Layer, Mode, Scratch, available_memory};
use crate::seed::Seed;
use crate::submission::{FileRule, Shared};
use crate::text::one_line;

const DEFAULT_PYTHON: &str = "python3";
/// Those whose values a stored game holds.
pub const RULE_FLAGS: [&str; 11] = [
    "clock",
    "clock_kind",
    "max_move",
    "startup",
    "warm_up",
    "remaining",
    "time_arg",
    "memory",
    "disk",
    "max_threads",
    "preload",
];

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Each bot's time for a whole game [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub clock: Option<f64>,
    /// What the clock counts [default: wall, or cpu on a machine where only that is fair]
    #[arg(long, value_name = "KIND")]
    clock_kind: Option<ClockKind>,
    /// The largest move [default: 1000000]
    #[arg(long, value_name = "N", value_parser = cap)]
    max_move: Option<u32>,
    /// The allowance for a bot's import and construction, off the clock [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub startup: Option<f64>,
    /// Show each bot the empty position first, off the clock, and ignore its answer
    #[arg(long)]
    warm_up: bool,
    /// When remainingMoves lists the legal moves [default: finite]
    #[arg(long, value_name = "WHEN")]
    remaining: Option<Remaining>,
    /// What nextMove's third argument holds [default: left]
    #[arg(long, value_name = "WHAT")]
    time_arg: Option<TimeArg>,
    /// Each bot's memory (address space) [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<Bytes>,
    /// What each bot may write in its private folder [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = disk)]
    disk: Option<Bytes>,
    /// Each bot's threads, the main one included [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4096))]
    max_threads: Option<u32>,
    /// Import these installed modules once, such as numpy,random, and fork each game's process from there
    #[arg(long, value_name = "MODULES", value_parser = modules)]
    preload: Vec<BTreeSet<String>>,
    /// Add a file or folder to every bot's private copy; may be repeated
    #[arg(long, value_name = "PATH")]
    pub share: Vec<PathBuf>,
    /// Fix the bots' random numbers and string hashing [default: drawn, and shown]
    #[arg(long, value_name = "N", group = "given_seed")]
    seed: Option<Seed>,
    /// Read the seed from a file, which keeps it off the command line
    #[arg(long, value_name = "FILE", group = "given_seed", value_parser = seed_in_file)]
    seed_file: Option<Seed>,
    #[command(flatten)]
    pub host: HostFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running bots")]
pub struct HostFlags {
    /// The interpreter: a system, pyenv, venv or conda Python, 3.6 or later [default: python3]
    #[arg(long, value_name = "PATH")]
    pub python: Option<PathBuf>,
    /// What to do where a promise of the sandbox cannot be kept
    /// [default: require for grade, tournament, replay and serve; else best-effort]
    #[arg(long, value_name = "MODE")]
    pub sandbox: Option<Mode>,
    /// Show the protocol's lines on stderr
    #[arg(long)]
    trace: bool,
}

impl HostFlags {
    pub fn settings(&self, default_mode: Mode) -> HostSettings<'_> {
        HostSettings {
            rules: Rules::default(),
            python: self.python.as_deref().unwrap_or(Path::new(DEFAULT_PYTHON)),
            sandbox: self.sandbox.unwrap_or(default_mode),
            shared: Vec::new(),
            withheld: Vec::new(),
            sources: Vec::new(),
            games_a_process: 1,
            tracer: self.trace.then_some(console::note),
        }
    }
}

impl RuleFlags {
    /// `base` holds for each flag that was left out.
    pub fn over(&self, base: Rules) -> Rules {
        let preload = Vec::from_iter(self.preload.iter().flatten().sorted().dedup().cloned());
        Rules {
            preload: if preload.is_empty() { base.preload } else { preload },
            clock: self.clock.unwrap_or(base.clock),
            warm_up: self.warm_up || base.warm_up,
            max_move: self.max_move.unwrap_or(base.max_move),
            clock_kind: self.clock_kind.unwrap_or(base.clock_kind),
            startup: self.startup.unwrap_or(base.startup),
            remaining: self.remaining.unwrap_or(base.remaining),
            time_arg: self.time_arg.unwrap_or(base.time_arg),
            memory: self.memory.unwrap_or(base.memory),
            disk: self.disk.unwrap_or(base.disk),
            max_threads: self.max_threads.unwrap_or(base.max_threads),
            ..base
        }
    }

    /// A resumed run and a shard keep their kind of clock, unless another is given.
    pub fn keep_clock_kind(&self, rules: &mut Rules, kept: Option<ClockKind>) {
        rules.clock_kind = self.clock_kind.or(kept).unwrap_or(rules.clock_kind);
        if self.clock_kind.is_none() && kept == Some(ClockKind::Cpu) && ClockFlaw::here().is_none()
        {
            console::warn("this run began with --clock-kind cpu, and keeps it");
        }
    }

    /// The flags that name paths, which `Rules` does not keep and a command that repeats a game needs.
    pub fn beyond_the_rules(&self) -> Vec<String> {
        let python =
            self.host.python.as_ref().filter(|&python| python != Path::new(DEFAULT_PYTHON));
        let paths = python
            .map(|path| ("--python", path))
            .into_iter()
            .chain(self.share.iter().map(|path| ("--share", path)));
        paths.flat_map(|(flag, path)| [flag.to_owned(), path.display().to_string()]).collect()
    }

    pub fn shared_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.share.iter().filter(|path| path.is_file())
    }

    pub fn seed(&self) -> Result<Seed> {
        self.given_seed().map_or_else(Seed::draw, Ok)
    }

    pub fn given_seed(&self) -> Option<Seed> {
        self.seed.or(self.seed_file)
    }

    /// For runs whose bots must not know what is coming.
    pub fn warn_of_readable_seed(&self, host: &Host) {
        let lacks_landlock = host.sandbox.missing().iter().any(|(it, _)| *it == Layer::Landlock);
        if self.seed.is_some() && lacks_landlock {
            console::warn(
                "without Landlock a bot can read --seed on the judge's command line. Use --seed-file, with a file that only you may read",
            );
        }
    }

    /// `out` is where the results go, which no bot may be given.
    pub fn settings(
        &self,
        default_mode: Mode,
        bots: &[BotArg],
        out: Option<&Path>,
    ) -> HostSettings<'_> {
        let out = out.and_then(|out| out.canonicalize().or_else(|_| std::path::absolute(out)).ok());
        HostSettings {
            rules: self.over(Rules { clock_kind: ClockFlaw::best_kind_here(), ..Rules::default() }),
            withheld: out.into_iter().collect(),
            sources: bots.iter().filter_map(BotArg::real_path).dedup().collect(),
            ..self.host.settings(default_mode)
        }
    }

    /// Copies what is shared, beside any that `settings` has, and starts the host.
    pub fn start_host<'a>(
        &self,
        scratch: &'a Scratch,
        mut settings: HostSettings,
        rule: FileRule,
        cancel: &Cancel,
    ) -> Result<Host<'a>> {
        let copy = |path: &PathBuf| {
            Shared::of_path(scratch, path, rule, &settings.withheld)?
                .map_err(|refusal| refused(&refusal))
        };
        let shared = self.share.iter().map(copy).collect::<Result<Vec<_>>>()?;
        settings.shared.extend(shared);
        start_host(scratch, settings, cancel)
    }
}

/// People think of it as a matter of speed, and leave it out when they come back to a run.
pub fn keep_preload(rules: &mut Rules, stored: Option<&Rules>) {
    if let Some(stored) = stored.filter(|it| rules.preload.is_empty() && !it.preload.is_empty()) {
        rules.preload.clone_from(&stored.preload);
        console::note(&format!(
            "note: keeping --preload {}",
            one_line(&rules.preload.join(","), 200)
        ));
    }
}

#[derive(clap::Args)]
pub struct JobFlags {
    /// How many games to play at once [default: as many as the cores and memory allow]
    #[arg(long, short, value_name = "N", value_parser = jobs())]
    jobs: Option<u16>,
}

impl JobFlags {
    pub fn count(&self, rules: &Rules) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let games_that_fit =
            available_memory().map_or(cores, |bytes| (bytes / (2 * rules.memory.0)) as usize);
        jobs_within_limits(self.jobs.map_or(cores.min(games_that_fit).max(1), usize::from))
    }
}

pub fn jobs_within_limits(wanted: usize) -> usize {
    let jobs = games_that_descriptors_allow(wanted);
    if jobs < wanted {
        console::note(&format!(
            "note: playing {jobs} games at a time, for want of descriptors. For {wanted}, raise `ulimit -n`"
        ));
    }
    jobs
}
