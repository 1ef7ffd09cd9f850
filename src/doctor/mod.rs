//! Finds out which promises hold here, by setting a real bot on bait that is laid out for it.

mod clock;

use std::fs::{self, Permissions};
use std::io;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use itertools::join;
use serde::Serialize;

use crate::cancel::Cancel;
use crate::error::{Blame, Result};
use crate::game::Board;
use crate::player::{Entrant, Host, HostSettings, Preload};
use crate::record::Reason;
use crate::referee::{Fault, Player, Turn};
use crate::rules::{Bytes, ClockKind, Rules};
use crate::sandbox::machine::ClockFlaw;
use crate::sandbox::{Mode, Promise, Scratch, dies_by_itself};
use crate::seed::Seed;
use crate::setup::PlayOptions;
use crate::text::quoted;

const PROBE_BOT: &str = include_str!("probe_bot.py");
const REFUSED: i64 = 2;
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Serialize)]
pub struct Diagnosis {
    pub python: Python,
    pub layers: Vec<String>,
    pub missing: Vec<MissingLayer>,
    pub clock_kind: ClockKind,
    pub promises: Vec<PromiseCheck>,
}

#[derive(Serialize)]
pub struct Python {
    pub version: String,
    pub executable: String,
    pub prefix: String,
}

#[derive(Serialize)]
pub struct MissingLayer {
    pub layer: String,
    pub cause: String,
    #[serde(rename = "cure")]
    pub advice: &'static str,
}

#[derive(Serialize)]
pub struct PromiseCheck {
    pub promise: Promise,
    pub holds: bool,
    pub detail: String,
}

impl Diagnosis {
    pub fn all_hold(&self) -> bool {
        self.promises.iter().all(|check| check.holds)
    }
}

/// Finds out what holds even where the sandbox is incomplete, whatever `options.sandbox` requires.
pub fn run(options: &PlayOptions, cancel: &Cancel) -> Result<Diagnosis> {
    // These limits are small enough for the probe to pass without straining the machine.
    let rules = Rules {
        memory: Bytes(256 << 20),
        disk: Bytes(1 << 20),
        max_threads: 4,
        clock_kind: ClockFlaw::best_kind_here(),
        ..Rules::default()
    };
    let sandbox = if options.sandbox == Some(Mode::Off) { Mode::Off } else { Mode::BestEffort };
    let (scratch, settings) = (Scratch::new()?, options.host_settings(rules, &[], None));
    // Bots are forked only where every promise holds, so it is fresh processes that decide.
    let settings = HostSettings { sandbox, preload: Preload::None, ..settings };
    examine(&Host::new(&scratch, settings, cancel)?, cancel)
}

fn examine(host: &Host, cancel: &Cancel) -> Result<Diagnosis> {
    let bait = host.scratch.private_dir("bait-")?;
    lay_out(bait.path()).or_judge(|| host.scratch.write_failure())?;
    // Without a loopback interface the probe still shows whether it can make a socket.
    let listener = TcpListener::bind("127.0.0.1:0").ok();
    let port =
        listener.iter().flat_map(TcpListener::local_addr).map(|address| address.port()).next();
    let probe = Probe { host, cancel, bait: bait.path(), port: port.unwrap_or(0) };
    let promises = Promise::ALL.into_iter().chain([Promise::FairClock]);
    let promises = promises.map(|promise| probe.check(promise)).collect::<Result<_>>()?;
    let missing = host.sandbox.missing().iter();
    Ok(Diagnosis {
        python: Python {
            version: host.interpreter.version.clone(),
            executable: host.interpreter.executable.display().to_string(),
            prefix: host.interpreter.prefix.display().to_string(),
        },
        layers: host.sandbox.layers().iter().map(ToString::to_string).collect(),
        missing: missing
            .map(|(layer, cause)| MissingLayer {
                layer: layer.to_string(),
                cause: cause.clone(),
                advice: layer.advice(),
            })
            .collect(),
        clock_kind: host.rules.clock_kind,
        promises,
    })
}

/// The files are open to every user, as files on a real machine may be.
fn lay_out(bait: &Path) -> io::Result<()> {
    fs::write(bait.join("file"), "bait")?;
    fs::set_permissions(bait.join("file"), Permissions::from_mode(0o666))?;
    fs::set_permissions(bait, Permissions::from_mode(0o777))
}

struct Probe<'a> {
    host: &'a Host<'a>,
    cancel: &'a Cancel,
    bait: &'a Path,
    port: u16,
}

impl Probe<'_> {
    fn check(&self, promise: Promise) -> Result<PromiseCheck> {
        let was_stopped = match promise {
            Promise::ReadsOnlyItsOwn => self.is_refused("read")?,
            Promise::ChangesOnlyItsOwn => self.is_refused("change")?,
            Promise::NoSockets => self.is_refused("connect")?,
            Promise::NoProcesses => self.is_refused("fork")?,
            Promise::TouchesNoProcess => self.is_refused("touch_judge")?,
            Promise::StaysWithinLimits => {
                self.meets_limit("use_memory")?
                    && self.meets_limit("use_disk")?
                    && self.meets_limit("use_threads")?
            }
            Promise::IdleOffTurn => self.is_stopped_off_turn()?,
            Promise::CannotBlockJudge => self.is_refused("flood")?,
            Promise::LeavesNothing => {
                self.is_refused("leave_file")? && !self.bait.join("left").exists()
            }
            Promise::DiesWithJudge => self.dies_with_its_thread()?,
            Promise::FairClock => return clock::check(self),
        };
        // One refused attempt does not make up for a layer that closes many other ways.
        let active = self.host.sandbox.layers();
        let lacking = Vec::from_iter(promise.layers().iter().filter(|it| !active.contains(it)));
        let detail = match (was_stopped, &lacking[..]) {
            (true, []) => "it was stopped".to_owned(),
            (false, []) => "it got through; please report this".to_owned(),
            (true, _) => format!(
                "it was stopped, but a bot could still do it in other ways without {}",
                join(&lacking, " and ")
            ),
            (false, _) => {
                format!("it got through, because this machine lacks {}", join(&lacking, " and "))
            }
        };
        Ok(PromiseCheck { promise, holds: was_stopped && lacking.is_empty(), detail })
    }

    fn entrant(&self, attempt: &str) -> Result<Entrant> {
        // The path is relative to the bot's folder, since TMPDIR need not be valid text.
        let bait = format!("../{}", self.bait.file_name().unwrap_or_default().display());
        let settings = serde_json::json!([attempt, bait, self.port]);
        let source = format!("{PROBE_BOT}\nATTEMPT, BAIT, PORT = {settings}\n");
        Entrant::of_source(self.host.scratch, "probe", &source)
    }

    fn start<'a>(&'a self, entrant: &'a Entrant) -> Result<Box<dyn Player + 'a>> {
        let mut player = entrant.player(self.host, self.cancel);
        player.prepare(Seed::draw()?, &self.host.rules)?;
        match player.load()? {
            None => Ok(player),
            Some(fault) => Err(judge_error!(
                "the probe bot could not be loaded ({}).\n{}Choose another --python",
                fault.cause.reason(),
                quoted(&fault.traceback.unwrap_or_default())
            )),
        }
    }

    fn ask(&self, player: &mut dyn Player) -> Result<Result<i64, Fault>> {
        let rules = &self.host.rules;
        Ok(player.choose(&Turn::first(&Board::new(rules.max_move), rules))?.answer)
    }

    fn attempt(&self, attempt: &str) -> Result<Result<i64, Fault>> {
        self.ask(&mut *self.start(&self.entrant(attempt)?)?)
    }

    fn is_refused(&self, attempt: &str) -> Result<bool> {
        Ok(self.attempt(attempt)? == Ok(REFUSED))
    }

    fn meets_limit(&self, attempt: &str) -> Result<bool> {
        Ok(self.attempt(attempt)?.is_err_and(|fault| fault.cause.reason() == Reason::ResourceLimit))
    }

    fn is_stopped_off_turn(&self) -> Result<bool> {
        let entrant = self.entrant("run_off_turn")?;
        let mut player = self.start(&entrant)?;
        if self.ask(&mut *player)?.is_err() {
            return Ok(false);
        }
        std::thread::sleep(PAUSE);
        Ok(self.ask(&mut *player)? == Ok(REFUSED))
    }

    /// To the kernel, the end of the thread that started a bot is the end of its judge.
    fn dies_with_its_thread(&self) -> Result<bool> {
        let entrant = self.entrant("outlive")?;
        let abandon = || {
            let mut player = self.start(&entrant)?;
            let pid = self.ask(&mut *player)?.ok();
            std::mem::forget(player);
            Ok(pid)
        };
        let pid: Result<Option<i64>> = std::thread::scope(|scope| {
            scope.spawn(abandon).join().expect("the probe does not panic")
        });
        Ok(pid?.is_some_and(|pid| dies_by_itself(pid as i32)))
    }
}
