//! The flags that several commands share.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::ValueEnum;

use super::console;
use crate::error::Result;
use crate::matches::OpeningOptions;
use crate::player::Preload;
use crate::rules::{Bytes, ClockKind, Remaining, TimeArg};
use crate::sandbox::{MODE_VARIABLE, Mode};
use crate::seed::Seed;
use crate::setup::values::{cap, disk, entry, memory, modules, seconds, seed_in_file};
use crate::setup::{Assignment, PlayOptions};
use crate::submission::Pick;
use crate::text::one_line;

/// The flags whose values a stored game holds.
pub const RULE_FLAGS: [&str; 10] = [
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
];

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Each bot's time for a whole game [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = shared_clock)]
    clock: Option<f64>,
    /// What the clock counts [default: wall, or cpu on a machine where only that is fair]
    #[arg(long, value_name = "KIND")]
    clock_kind: Option<ClockKind>,
    /// The largest number that a bot may name [default: 1000000]
    #[arg(long, value_name = "N", value_parser = cap)]
    max_move: Option<u32>,
    /// The time that a bot has to load before each game; it does not count on its clock [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    startup: Option<f64>,
    /// Before each game, call nextMove once on the empty position, off the clock, and ignore the answer
    #[arg(long)]
    warm_up: bool,
    /// When remainingMoves lists the legal moves [default: finite]
    #[arg(long, value_name = "WHEN")]
    remaining: Option<Remaining>,
    /// What nextMove's third argument holds [default: left]
    #[arg(long, value_name = "WHAT")]
    time_arg: Option<TimeArg>,
    /// The most memory that each bot may use, counted as address space [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<Bytes>,
    /// How much each bot may write in its own folder [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = disk)]
    disk: Option<Bytes>,
    /// The most threads that each bot may have, including its main thread [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4096))]
    max_threads: Option<u32>,
    /// Give every bot a copy of this file or folder; may be repeated
    #[arg(long, value_name = "PATH")]
    share: Vec<PathBuf>,
    /// The seed for all random numbers; the same seed repeats a run [default: a random seed, which is shown]
    #[arg(long, value_name = "N", group = "given_seed")]
    seed: Option<Seed>,
    /// Read the seed from a file, so that other users cannot see it in the command line
    #[arg(long, value_name = "FILE", group = "given_seed", value_parser = seed_in_file)]
    seed_file: Option<(PathBuf, Seed)>,
    #[command(flatten)]
    host: HostFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running bots")]
pub struct HostFlags {
    /// The Python that runs the bots (3.6 or later), or the folder of a venv or conda environment [default: python3]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// What to do if this machine cannot provide the whole sandbox
    /// [default: $SYLVER_JUDGE_SANDBOX, or else require; built-in bots always run]
    #[arg(long, value_name = "MODE")]
    sandbox: Option<Mode>,
    /// More libraries to import once for the whole run, such as tensorflow; common ones need no flag. With "none", Python starts afresh for every game
    #[arg(long, value_name = "MODULES", value_parser = modules)]
    preload: Vec<BTreeSet<String>>,
    /// Show every message between the judge and the bots on stderr
    #[arg(long)]
    trace: bool,
}

impl HostFlags {
    pub fn resolve(&self) -> Result<PlayOptions> {
        let preload = Preload::of_names(self.preload.iter().flatten().cloned().collect());
        Ok(PlayOptions {
            preload: preload.map_err(|cause| input_error!("--preload {cause}"))?,
            python: self.python.clone(),
            sandbox: self.sandbox.map_or_else(mode_in_environment, |mode| Ok(Some(mode)))?,
            tracer: self.trace.then_some(console::status),
            ..PlayOptions::default()
        })
    }
}

pub fn jobs() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=1024)
}

fn shared_clock(typed: &str) -> Result<f64, String> {
    match typed.contains('=') {
        true => Err(format!(
            "--clock is for every bot. To give one bot its own clock, write --bot-clock {typed}"
        )),
        false => seconds(typed),
    }
}

/// An empty variable counts as unset, since CI services pass unset ones in that way.
fn mode_in_environment() -> Result<Option<Mode>> {
    let value = std::env::var_os(MODE_VARIABLE).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        value => Mode::from_str(value, true).map(Some).map_err(|_| {
            let value = one_line(value, 100);
            input_error!("{MODE_VARIABLE} is \"{value}\". Set it to require, best-effort or off")
        }),
    }
}

impl RuleFlags {
    /// The mode that the flag gave, whatever the environment says.
    pub fn typed_sandbox(&self) -> Option<Mode> {
        self.host.sandbox
    }

    pub fn resolve(&self, jobs: Option<u16>) -> Result<PlayOptions> {
        Ok(PlayOptions {
            clock: self.clock,
            clock_kind: self.clock_kind,
            max_move: self.max_move,
            startup: self.startup,
            remaining: self.remaining,
            time_arg: self.time_arg,
            memory: self.memory,
            disk: self.disk,
            max_threads: self.max_threads,
            warm_up: self.warm_up,
            share: self.share.clone(),
            seed: self.seed.or(self.seed_file.as_ref().map(|&(_, seed)| seed)),
            seed_file: self.seed_file.as_ref().map(|(path, _)| path.clone()),
            jobs,
            ..self.host.resolve()?
        })
    }
}

#[derive(clap::Args)]
pub struct JobFlags {
    /// How many games to play at once [default: as many as the cores and memory allow]
    #[arg(long, short, value_name = "N", value_parser = jobs())]
    pub jobs: Option<u16>,
}

#[derive(clap::Args)]
pub struct ParamFlags {
    /// Set the environment variable KEY for one bot, as in mine.DEPTH=3; may be repeated
    #[arg(long, value_name = "BOT.KEY=VALUE", value_parser = Assignment::of_param)]
    pub param: Vec<Assignment>,
}

#[derive(clap::Args)]
pub struct OddsFlags {
    #[command(flatten)]
    params: ParamFlags,
    /// Give one bot its own clock, as in mine=5; may be repeated
    #[arg(long, value_name = "BOT=SECONDS", value_parser = Assignment::of_clock)]
    bot_clock: Vec<Assignment>,
}

impl OddsFlags {
    pub fn resolve(self) -> Vec<Assignment> {
        [self.params.param, self.bot_clock].concat()
    }
}

#[derive(clap::Args)]
pub struct SubmissionFlags {
    /// A zip from your course system, if you pass other submissions too; may be repeated
    #[arg(long, value_name = "PATH", group = "submissions")]
    pub export: Vec<PathBuf>,
    /// Say which file is the bot in one submission; NAME is the submission's name or the student's id; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = entry)]
    pub entry: Vec<(String, Pick)>,
}

#[derive(clap::Args)]
pub struct OpeningFlags {
    /// Start every game after these moves, such as 4,5
    #[arg(
        long,
        value_name = "MOVES",
        conflicts_with = "openings",
        num_args = 1,
        allow_hyphen_values = true
    )]
    opening: Option<String>,
    /// Play each position in this file twice, with each bot moving first once. @balanced picks positions in which skill decides; @balanced:hard and @balanced:expert pick harder ones
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

impl OpeningFlags {
    pub fn resolve(self) -> OpeningOptions {
        OpeningOptions { moves: self.opening, file: self.openings }
    }
}
