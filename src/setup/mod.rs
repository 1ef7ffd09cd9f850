//! What every run with bots does first: settle its rules, copy its bots and start their host.

mod bot_settings;
mod notes;
pub mod values;

use std::path::{Path, PathBuf};

use itertools::Itertools;

pub use bot_settings::{Assignment, assign, param_key, param_value, require_usable_params};
pub use notes::warn_of_other_python;

use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::player::{BotArg, Entrant, Host, HostSettings, Lineup, Preload};
use crate::record::{CauseKind, EntryProblem, Refusal};
use crate::referee::Fault;
use crate::rules::{Bytes, ClockKind, Remaining, Rules, TimeArg};
use crate::sandbox::machine::{ClockFlaw, games_that_descriptors_allow};
use crate::sandbox::{Layer, Mode, Scratch, available_memory};
use crate::seed::Seed;
use crate::store::files::is_stream;
use crate::store::inputs::{Inputs, is_judges_output};
use crate::store::outputs::resolved;
use crate::submission::{Neighbours, Shared};
use crate::text::quoted;
use crate::verdict::{of_forfeit, of_refusal};

const DEFAULT_PYTHON: &str = "python3";

/// How the user asked for the games to be played. What is `None` or empty was left out.
#[derive(Clone, Default)]
pub struct PlayOptions {
    pub clock: Option<f64>,
    pub clock_kind: Option<ClockKind>,
    pub max_move: Option<u32>,
    pub startup: Option<f64>,
    pub remaining: Option<Remaining>,
    pub time_arg: Option<TimeArg>,
    pub memory: Option<Bytes>,
    pub disk: Option<Bytes>,
    pub max_threads: Option<u32>,
    pub warm_up: bool,
    pub keep_alive: bool,
    pub preload: Preload,
    pub share: Vec<PathBuf>,
    pub seed: Option<Seed>,
    pub seed_file: Option<PathBuf>,
    pub python: Option<PathBuf>,
    /// If it is `None`, the whole sandbox is required for any code but the judge's own.
    pub sandbox: Option<Mode>,
    pub tracer: Option<fn(&str)>,
    pub jobs: Option<u16>,
    /// What single bots are given.
    pub assignments: Vec<Assignment>,
    /// What will be written from the results, beside the run's own folder.
    pub reports: Vec<PathBuf>,
}

pub struct Stored<'a> {
    pub rules: &'a Rules,
    pub seed: Seed,
    pub python: Option<PathBuf>,
    /// Whether every setting that was left out keeps its stored value.
    pub keeps_all: bool,
}

impl PlayOptions {
    /// Gives a run's rules and seed. Each setting is the typed one, else the stored one, else the
    /// default. Without `keeps_all`, only the seed and the kind of clock are kept, since
    /// users do not think of those as rules. The run's folder then refuses any other difference.
    pub fn reconcile(&mut self, stored: Option<Stored>, caller: Caller) -> Result<(Rules, Seed)> {
        let mut base = Rules { clock_kind: ClockFlaw::best_kind_here(), ..Rules::default() };
        let seed = self.seed.or(stored.as_ref().map(|stored| stored.seed));
        if let Some(Stored { rules, python, keeps_all, .. }) = stored {
            let keeps_cpu_clock = self.clock_kind.is_none() && rules.clock_kind == ClockKind::Cpu;
            if keeps_cpu_clock && ClockFlaw::here().is_none() {
                caller.warn("this run began with --clock-kind cpu, and keeps it");
            }
            self.refuse_unfair_clock(rules.clock_kind, "this run began with the wall clock")?;
            // Another interpreter of the same version may lack a bot's packages.
            if let Some(python) = python.filter(|_| keeps_all && self.python.is_none()) {
                caller.note(format!("keeping --python {}", python.display()));
                self.python = Some(python);
            }
            base = match keeps_all {
                true => rules.to_play_again()?,
                false => Rules { clock_kind: rules.clock_kind, ..base },
            };
        }
        let rules = Rules {
            clock: self.clock.unwrap_or(base.clock),
            clock_kind: self.clock_kind.unwrap_or(base.clock_kind),
            max_move: self.max_move.unwrap_or(base.max_move),
            startup: self.startup.unwrap_or(base.startup),
            remaining: self.remaining.unwrap_or(base.remaining),
            time_arg: self.time_arg.unwrap_or(base.time_arg),
            memory: self.memory.unwrap_or(base.memory),
            disk: self.disk.unwrap_or(base.disk),
            max_threads: self.max_threads.unwrap_or(base.max_threads),
            warm_up: self.warm_up || base.warm_up,
            keep_alive: self.keep_alive || base.keep_alive,
            ..base
        };
        Ok((rules, seed.map_or_else(Seed::draw, Ok)?))
    }

    /// Refuses a kind of clock that the user did not choose, if it is unfair here and another is fair.
    pub fn refuse_unfair_clock(&self, kind: ClockKind, why_this_kind: &str) -> Result<()> {
        match ClockFlaw::here().filter(|flaw| flaw.is_avoided_by(ClockKind::Cpu)) {
            Some(flaw) if self.clock_kind.is_none() && kind == ClockKind::Wall => {
                Err(judge_error!(
                    "{why_this_kind}, which is unfair here, since {flaw}. {}, or add --clock-kind wall to accept that",
                    flaw.advice(kind)
                ))
            }
            _ => Ok(()),
        }
    }

    /// `out` is the folder of the results. No bot may read it, or any bot's original files.
    pub fn host_settings(
        &self,
        rules: Rules,
        bots: &[BotArg],
        out: Option<&Path>,
    ) -> HostSettings<'_> {
        HostSettings {
            rules,
            python: self.python.as_deref().unwrap_or(Path::new(DEFAULT_PYTHON)),
            sandbox: self.sandbox.unwrap_or(Mode::Require),
            preload: self.preload.clone(),
            shared: Vec::new(),
            withheld: self.withheld(out),
            sources: bots.iter().filter_map(BotArg::real_path).dedup().collect(),
            games_a_process: 1,
            tracer: self.tracer,
        }
    }

    /// The real paths that no bot's copy may take along: the results and the seed.
    pub fn withheld(&self, out: Option<&Path>) -> Vec<PathBuf> {
        let files = self.reports.iter().chain(&self.seed_file).map(PathBuf::as_path);
        files.filter(|path| !is_stream(path)).chain(out).map(resolved).collect()
    }

    /// What a command with these options and these bots reads.
    pub fn inputs<'a>(&self, bots: impl IntoIterator<Item = &'a PathBuf>) -> Inputs {
        let real_path = |typed: &PathBuf| BotArg::parse(typed).ok()?.real_path();
        let mut inputs = Inputs::default();
        // A glob may match what an earlier run wrote.
        inputs
            .bots
            .extend(bots.into_iter().filter_map(real_path).filter(|it| !is_judges_output(it)));
        inputs.with(self.share.iter().chain(&self.seed_file).chain(&self.python))
    }

    /// Copies the user's own bots, and gives them their `--param` and `--bot-clock`. Settings that
    /// name no bot go to the one at index `subject`.
    pub fn enter(
        &self,
        bots: &[BotArg],
        subject: Option<usize>,
        scratch: &Scratch,
        settings: &HostSettings,
        caller: Caller,
    ) -> Result<Vec<Entrant>> {
        let mut entrants = enter_own(bots, scratch, &settings.withheld, caller)?;
        assign(&self.assignments, &mut entrants, subject, settings.rules.clock)?;
        Ok(entrants)
    }

    pub fn copy_shared(&self, scratch: &Scratch, withheld: &[PathBuf]) -> Result<Vec<Shared>> {
        let copy =
            |path: &PathBuf| Shared::of_path(scratch, path, withheld)?.map_err(|it| refused(&it));
        self.share.iter().map(copy).collect()
    }

    /// Adds the shared files to `settings`, starts the host, and says where the machine falls short.
    /// `bots` must be all that the host will run.
    pub fn start_host<'a, 'b>(
        &self,
        scratch: &'a Scratch,
        mut settings: HostSettings,
        bots: impl IntoIterator<Item = &'b Entrant>,
        caller: Caller,
    ) -> Result<Host<'a>> {
        settings.shared.extend(self.copy_shared(scratch, &settings.withheld)?);
        let needs_cpu_time = settings.rules.clock_kind == ClockKind::Cpu;
        if needs_cpu_time && ClockFlaw::here() == Some(ClockFlaw::NoWaitsOrCpu) {
            return Err(judge_error!("--clock-kind cpu needs Linux. Leave the flag out here"));
        }
        // A shared file could take the place of a module that our own code imports.
        let is_own_code = self.sandbox.is_none()
            && settings.shared.is_empty()
            && bots.into_iter().all(Entrant::is_judges_own);
        if is_own_code {
            settings.sandbox = Mode::BestEffort;
        }
        let host = Host::new(scratch, settings, caller.cancel)?;
        notes::tell_of_the_sandbox(&host, is_own_code, caller);
        notes::warn_of_the_machine(&host, caller);
        Ok(host)
    }

    /// For runs whose bots must not know which games are coming.
    pub fn warn_of_readable_seed(&self, host: &Host, caller: Caller) {
        let lacks_landlock = host.sandbox.missing().iter().any(|(it, _)| *it == Layer::Landlock);
        let is_on_command_line = self.seed.is_some() && self.seed_file.is_none();
        if is_on_command_line && lacks_landlock && self.sandbox.is_some() {
            caller.warn("without Landlock a bot can read --seed on the judge's command line. Use --seed-file, with a file that only you may read");
        }
    }

    /// The flags that name paths. A record does not hold them, but a command that repeats it needs them.
    pub fn path_flags(&self) -> Vec<String> {
        let python = self.python.iter().filter(|&python| python != Path::new(DEFAULT_PYTHON));
        let shared = self.share.iter().map(|path| ("--share", path));
        let paths = python.map(|path| ("--python", path)).chain(shared);
        paths.flat_map(|(flag, path)| [flag.to_owned(), path.display().to_string()]).collect()
    }

    pub fn count_jobs(&self, rules: &Rules, caller: Caller) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let fitting = available_memory().map_or(cores, |it| (it / (2 * rules.memory.0)) as usize);
        let wanted = self.jobs.map_or(cores.min(fitting).max(1), usize::from);
        let jobs = games_that_descriptors_allow(wanted);
        if jobs < wanted {
            caller.note(format!(
                "playing {jobs} games at a time, since too few files may be open. For {wanted}, raise `ulimit -n`"
            ));
        }
        jobs
    }
}

pub fn refused(refusal: &Refusal) -> Error {
    Error::Input(of_refusal(refusal).to_string())
}

/// Refuses a class that the user named and that its file does not define.
///
/// This is asked once, before any game. A bot that loses its class later loses that game, and so
/// cannot stop a run that is going badly for it.
pub fn require_named_classes<'a>(
    bots: impl IntoIterator<Item = &'a Entrant>,
    host: &Host,
    seed: Seed,
    caller: Caller,
) -> Result<()> {
    for bot in bots.into_iter().filter(|bot| bot.identity().class.is_some()) {
        if let Some(fault) = bot.try_loading(host, seed, caller.cancel)?
            && let CauseKind::NoEntry { problem: EntryProblem::NoSuchClass, .. } = fault.cause.kind
        {
            refuse!("{}", of_forfeit(&bot.name, &fault.cause, &host.rules));
        }
    }
    Ok(())
}

/// Says why a bot did not load, for a command that cannot go on without it.
pub fn with_traceback(bot: &Entrant, fault: &Fault, host: &Host) -> String {
    let traceback = quoted(fault.traceback.as_deref().unwrap_or_default());
    format!("{}\n{traceback}", of_forfeit(&bot.name, &fault.cause, &host.rules)).trim_end().into()
}

/// Copies bots that must all be playable, so that refused files are wrong input.
pub fn enter_playable(lineup: &Lineup, bots: &[BotArg]) -> Result<Vec<Entrant>> {
    let entrants = lineup.enter(bots)?;
    entrants.iter().find_map(Entrant::refusal).map_or(Ok(()), |refusal| Err(refused(refusal)))?;
    Ok(entrants)
}

/// Copies the user's own bots. A one-file bot also gets the files beside it that it imports.
pub fn enter_own(
    bots: &[BotArg],
    scratch: &Scratch,
    withheld: &[PathBuf],
    caller: Caller,
) -> Result<Vec<Entrant>> {
    let (neighbours, starters, cancel) = (Neighbours::Imported, None, caller.cancel);
    let lineup = Lineup { scratch, neighbours, withheld, starters, cancel };
    let entrants = enter_playable(&lineup, bots)?;
    for (bot, entrant) in bots.iter().zip(&entrants).filter(|(bot, _)| bot.pick().file.is_none()) {
        if let Some(file) = entrant.bundle().and_then(|bundle| bundle.chosen.as_ref()) {
            caller.note(format!(
                "the bot in {bot} is assumed to be {file}. To pick another, write {bot}:FILE"
            ));
        }
    }
    Ok(entrants)
}
