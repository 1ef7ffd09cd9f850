//! The playground: a page on loopback with the real judge behind it.
//!
//! One thread answers HTTP, and only checks requests and passes them on. Each game, check or
//! hint then gets a thread of its own, whose events are the body of the response. When that
//! response has no reader, because the tab was closed or the job cancelled, the job ends.

mod check;
mod draft;
mod events;
mod game;
mod guard;
mod hint;
mod job_limit;
mod jobs;
mod page;
mod refusal;
mod routes;
mod visitor;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use guard::Guard;
use jobs::{Job, JobRunner, Task};
use serde_json::json;

use crate::caller::Caller;
use crate::error::{Blame, Error, Result};
use crate::player::BotArg;
use crate::sandbox::{Mode, Scratch};
use crate::setup::{self, PlayOptions};

/// The weakest comes first.
const BUILT_IN_RIVALS: [&str; 6] =
    ["@random_mover", "@parity", "@theorist", "@searcher", "@champion", "@awkward"];
/// A browser keeps a page's game and draft by its port, so the same one is tried each time.
const USUAL_PORT: u16 = 8457;

pub struct Options {
    pub bots: Vec<PathBuf>,
    /// Port 0 takes any that is free, as does `None` when the usual one is not.
    pub port: Option<u16>,
    pub play: PlayOptions,
}

/// Serves until the judge is interrupted. `on_ready` gets the address to open.
pub fn run(
    Options { bots, port, mut play }: Options,
    caller: Caller,
    on_ready: impl FnOnce(String) -> Result<()>,
) -> Result<()> {
    let built_in = BUILT_IN_RIVALS.map(PathBuf::from);
    let typed =
        BotArg::parse_all(bots.iter().chain(built_in.iter().filter(|it| !bots.contains(it))))?;
    let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    let guard = Guard::new(listener.local_addr().or_judge(|| "cannot listen".into())?.port())?;
    let ((rules, seed), scratch) = (play.reconcile(None, caller)?, Scratch::new()?);
    let rivals = &setup::enter_own(&typed, &scratch, &play.withheld(None), caller)?;
    // Pasted bots come later, so it is not enough that the rivals are our own code.
    play.sandbox.get_or_insert(Mode::Require);
    let host =
        &play.start_host(&scratch, play.host_settings(rules, &typed, None), rivals, caller)?;
    setup::require_named_classes(rivals, host, seed, caller)?;
    on_ready(guard.address())?;
    caller.status(
        "Open that address in a browser, and keep it to yourself. Ctrl-C stops the server.",
    );

    let (submit, jobs) = mpsc::channel();
    let routes = routes::router(guard, host, rivals, submit, caller.cancel)?;
    let listen = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let answer =
            async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await };
        std::thread::Builder::new().spawn(move || runtime.block_on(answer))
    };
    listen().or_judge(|| "cannot start the server".into())?;
    let runner = JobRunner { host, rivals, seed, flags: &play.path_flags() };
    std::thread::scope(|scope| {
        loop {
            caller.cancel.check()?;
            match jobs.recv_timeout(Duration::from_millis(100)) {
                Ok(job) => _ = scope.spawn(|| runner.run(job)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(judge_error!("the server has stopped"));
                }
            }
        }
    })
}

fn bind(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .or_input(|| format!("cannot listen on port {port}; choose another --port"))
}

impl JobRunner<'_> {
    fn run(&self, job: Job) {
        let done = match &job.task {
            Task::Game(pairing) => self.game(&job, pairing),
            Task::Repeat(repeat) => self.repeat(&job, repeat),
            Task::Check(draft) => self.check(&job, draft),
            Task::Hint(moves) => self.hint(&job.events, moves),
        };
        if let Err(error @ (Error::Input(_) | Error::Judge(_))) = done {
            let _ =
                job.events.send(json!({"event": "error", "text": format!("No result: {error}.")}));
        }
    }
}
