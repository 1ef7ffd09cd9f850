//! What this machine can give a game: a fair clock, a core, and descriptors.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::time::ClockId;

use super::os;
use crate::record::DEEPEST_FOLDER;
use crate::rules::ClockKind;

/// Each of two bots has its pipes and its files in /proc. A launch or a disk walk needs the rest.
const DESCRIPTORS_A_GAME: u64 = 2 * 12 + 4 + DEEPEST_FOLDER as u64;
const DESCRIPTORS_OF_THE_JUDGE: u64 = 64;

/// Why wall time, less the waits that the kernel reports, would charge a bot for a busy machine.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "each platform has its own")]
pub enum ClockFlaw {
    /// The judge has a CPU quota of this many cores.
    Quota(f64),
    NoWaits,
    /// As under gVisor, which counts the ticks at which a thread wanted to run.
    NoWaitsAndSampledCpu,
    NoWaitsOrCpu,
}

impl ClockFlaw {
    pub fn here() -> Option<ClockFlaw> {
        static FLAW: LazyLock<Option<ClockFlaw>> = LazyLock::new(os::clock_flaw);
        *FLAW
    }

    pub fn best_kind_here() -> ClockKind {
        match ClockFlaw::here() {
            None | Some(ClockFlaw::NoWaitsOrCpu) => ClockKind::Wall,
            Some(_) => ClockKind::Cpu,
        }
    }

    pub fn is_avoided_by(self, kind: ClockKind) -> bool {
        kind == ClockKind::Cpu && matches!(self, ClockFlaw::Quota(_) | ClockFlaw::NoWaits)
    }

    /// Says what to do about the flaw, when the clock is of a kind that suffers from it.
    pub fn advice(self, kind: ClockKind) -> &'static str {
        match (self, kind) {
            (ClockFlaw::NoWaitsOrCpu, _) | (_, ClockKind::Cpu) => {
                "No clock is fair here: avoid running other programs, or use an ordinary Linux kernel where results matter"
            }
            _ => "Start a new run with --clock-kind cpu, on every shard if it has any",
        }
    }
}

impl std::fmt::Display for ClockFlaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            ClockFlaw::Quota(cores) => {
                write!(f, "a CPU quota of {cores:.2} cores pauses the bots here")
            }
            ClockFlaw::NoWaits => f.write_str("this kernel does not report how long a process waits for a core"),
            ClockFlaw::NoWaitsAndSampledCpu => f.write_str(
                "this kernel, like gVisor, does not report how long a process waits for a core, and only samples CPU time",
            ),
            ClockFlaw::NoWaitsOrCpu => {
                f.write_str("a bot's CPU time and waits for a core can be read only on Linux")
            }
        }
    }
}

pub fn thread_cpu_time() -> Duration {
    ClockId::CLOCK_THREAD_CPUTIME_ID.now().map(Duration::from).unwrap_or_default()
}

/// Whether a thread that only computes gets under a twentieth of a core.
pub(super) fn is_swamped() -> bool {
    const TRIAL: Duration = Duration::from_secs(2);
    let (started, cpu_time) = (Instant::now(), thread_cpu_time());
    while started.elapsed() < TRIAL {
        std::hint::spin_loop();
    }
    thread_cpu_time().saturating_sub(cpu_time) < started.elapsed() / 20
}

/// Raises the limit on descriptors as far as it goes towards `needed`, and gives that limit.
fn raise_descriptors(needed: u64) -> u64 {
    let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) else { return needed };
    let raised = needed.min(hard).max(soft);
    setrlimit(Resource::RLIMIT_NOFILE, raised, hard).map_or(soft, |()| raised)
}

/// How many games can run at once.
pub fn games_that_descriptors_allow(wanted: usize) -> usize {
    let limit = raise_descriptors(DESCRIPTORS_OF_THE_JUDGE + DESCRIPTORS_A_GAME * wanted as u64);
    let games = limit.saturating_sub(DESCRIPTORS_OF_THE_JUDGE) / DESCRIPTORS_A_GAME;
    games.clamp(1, wanted as u64) as usize
}

/// How many of the `wanted` descriptors can be open beside those of these games.
pub fn descriptors_beside(games: usize, wanted: u64) -> u64 {
    let of_games = DESCRIPTORS_OF_THE_JUDGE + DESCRIPTORS_A_GAME * games as u64;
    raise_descriptors(of_games + wanted).saturating_sub(of_games).min(wanted)
}
