//! Starts, limits, times, stops and kills one untrusted process. All OS-level `unsafe` is here.
//!
//! ```text
//! judge
//! ├─ a thread for each game      keeps the clock, and outlives the bots that it starts
//! │  ├─ python3, the first bot   leads its own session; stopped except on its turn
//! │  └─ python3, the second bot
//! └─ a thread for each look at a running bot's folder
//! ```
//!
//! There is no process between the judge and a bot. They share three pipes: requests, replies,
//! and whatever the bot prints. Where the kernel cannot end a bot with its judge, a small shell
//! beside each bot does (`tether`).
//!
//! A fresh process puts its layers on between fork and exec. In a longer run the process is forked
//! from a `Template` instead, and the judge adopts it. `linux/layers.rs` lists the layers for both.
//! The judge then fills the bot's folder, and supervises it from outside (`exchange`, `watch`).

mod c_strings;
mod disk;
mod exchange;
mod excused;
mod helper;
mod launch;
mod limits;
mod log;
pub mod machine;
mod process;
mod promise;
mod scratch;
pub mod signals;
mod stopwatch;
#[allow(dead_code, reason = "Linux has no need of it, but tests it")]
mod tether;
mod watch;

// The one platform boundary.
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    path = "linux/mod.rs"
)]
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "portable.rs"
)]
mod os;

use std::path::PathBuf;

pub use exchange::TurnEnd;
pub use excused::EXCUSED_FILE;
pub use helper::{dies_by_itself, run_helper};
pub use launch::{Console, Program};
pub use limits::Limits;
pub use os::{Template, available_memory, lower_priority, stay_on_this_core};
pub use process::Process;
pub use promise::{Layer, Promise};
pub use scratch::{PrivateDir, Scratch};

use itertools::join;
use nix::sys::resource::Resource;

use crate::error::Result;

/// It gives the default for `--sandbox`.
pub const MODE_VARIABLE: &str = "SYLVER_JUDGE_SANDBOX";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Refuse to run without the whole sandbox
    Require,
    /// Warn about what is missing, and run anyway; for code that you trust
    BestEffort,
    /// No limits and no isolation, for debugging your own bot
    Off,
    /// A contest requires every promise, and gives the user no choice.
    #[value(skip)]
    Mandatory,
}

/// What a contained process needs from outside its own folder.
pub struct Access {
    pub executable: PathBuf,
    pub readable: Vec<PathBuf>,
}

impl Access {
    #[allow(dead_code, reason = "only the Linux layers ask")]
    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.executable].into_iter().chain(&self.readable)
    }
}

/// The layers that work on this machine, found by trying each.
pub struct Sandbox {
    mode: Mode,
    confinement: os::Confinement,
    layers: Vec<Layer>,
    missing: Vec<(Layer, String)>,
    /// macOS may refuse this one limit, and still keep the others.
    limits_memory: bool,
    /// A private path that every bot can read, and the readable folder that it lies in.
    exposed: Option<(PathBuf, PathBuf)>,
}

impl Sandbox {
    /// `private` lists what no bot may read: the bots' sources and the results.
    pub fn new(
        mode: Mode,
        access: &Access,
        limits: &Limits,
        private: &[PathBuf],
    ) -> Result<Sandbox> {
        let mut sandbox = Sandbox {
            mode,
            confinement: os::Confinement::default(),
            layers: Vec::new(),
            missing: Vec::new(),
            limits_memory: false,
            exposed: None,
        };
        if mode == Mode::Off {
            return Ok(sandbox);
        }
        limits.check_against_own()?;
        limits::set_usual_stack();
        let limits = *limits;
        sandbox.limits_memory = launch::try_in_child(move || limits.apply(true)).is_ok();
        let others = match sandbox.limits_memory {
            true => Ok(()),
            false => launch::try_in_child(move || limits.apply(false)),
        };
        let mut trials =
            vec![(Layer::Rlimits, others.map_err(|cause| format!("they cannot be set: {cause}")))];
        trials.extend(sandbox.confinement.try_layers(access));
        for (layer, trial) in trials {
            match trial {
                Ok(()) => sandbox.layers.push(layer),
                Err(cause) => sandbox.missing.push((layer, cause)),
            }
        }
        sandbox.exposed = private.iter().find_map(|path| {
            let path = path.ancestors().find_map(|part| part.canonicalize().ok())?;
            let folder = sandbox.confinement.readable().find(|folder| path.starts_with(folder))?;
            Some((path.clone(), folder.to_owned()))
        });
        match sandbox.shortfall() {
            Some(shortfall) if mode == Mode::Require => Err(judge_error!(
                "{shortfall}\nTo run code that you trust, add --sandbox best-effort, or set {MODE_VARIABLE}=best-effort."
            )),
            Some(shortfall) if mode == Mode::Mandatory => Err(judge_error!(
                "{shortfall}\nA contest runs strangers' code, so it needs the whole sandbox. Fix that, or use another machine."
            )),
            _ => Ok(sandbox),
        }
    }

    /// The rlimits to set for a process, which are none if that layer is missing.
    fn rlimits(&self, limits: &Limits) -> Vec<(Resource, u64)> {
        let has_layer = self.layers.contains(&Layer::Rlimits);
        limits.ceilings(self.limits_memory).filter(|_| has_layer).collect()
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn limits_memory(&self) -> bool {
        self.limits_memory
    }

    pub fn missing(&self) -> &[(Layer, String)] {
        &self.missing
    }

    pub fn keeps_every_promise(&self) -> bool {
        self.broken_promises().is_empty()
    }

    pub fn broken_promises(&self) -> Vec<Promise> {
        let is_kept = |promise: &Promise| {
            promise.layers().iter().all(|layer| self.layers.contains(layer))
                && !(*promise == Promise::ReadsOnlyItsOwn && self.exposed.is_some())
                && (*promise != Promise::StaysWithinLimits || self.limits_memory)
        };
        Promise::ALL.into_iter().filter(|promise| !is_kept(promise)).collect()
    }

    /// Says in one line what a bot could do here and why, if a promise cannot be kept.
    pub fn shortfall(&self) -> Option<String> {
        if self.mode == Mode::Off {
            return Some("the sandbox is off: a bot can do whatever you can".into());
        }
        let broken = self.broken_promises();
        (!broken.is_empty()).then(|| {
            format!(
                "the sandbox is incomplete ({}), so a bot may be able to: {}. `sylver-judge doctor` says more.",
                self.causes_of_shortfall(),
                join(broken.iter().map(|promise| promise.forbidden_act()), "; "),
            )
        })
    }

    pub fn causes_of_shortfall(&self) -> String {
        // No promise rests on the uid layer, but it guards some files where Landlock is missing.
        let lacks_landlock = !self.layers.contains(&Layer::Landlock);
        let missing = self.missing.iter().filter(|it| it.0 != Layer::Uid || lacks_landlock);
        let mut causes =
            Vec::from_iter(missing.map(|(layer, cause)| format!("no {layer} layer: {cause}")));
        if self.layers.contains(&Layer::Rlimits) && !self.limits_memory {
            causes.push("this system refuses a limit on memory, so --memory does nothing".into());
        }
        if let Some((path, folder)) = &self.exposed {
            let (path, folder) = (path.display(), folder.display());
            causes.push(format!("{path} is in {folder}, which every bot may read: move it out"));
        }
        causes.join("; ")
    }
}
