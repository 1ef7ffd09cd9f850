//! `serve`: the playground on loopback, with the real judge behind it.
//!
//! One thread answers HTTP, and only checks requests and passes them on. Each game, check or
//! hint then gets a thread of its own, whose events are the body of the response. When that
//! response has no reader, because the tab was closed or the job cancelled, the job ends.

mod connection;
mod events;
mod guard;
mod job_limit;
mod mailbox;
mod own_bot;
mod page;
mod refusal;
mod routes;

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use connection::Connection;
use guard::Guard;
use job_limit::Permit;
use serde_json::json;

use super::jobs::{Job, Task, tell_of_failure};
use super::request::Offer;
use super::settings::{built_in_rivals, settings};
use crate::caller::Caller;
use crate::error::{Blame, Result};
use crate::grading::{PracticeMark, Rubric};
use crate::player::{BotArg, Lineup};
use crate::sandbox::{Mode, Scratch};
use crate::seed::Seed;
use crate::setup::{self, PlayOptions};
use crate::submission::Neighbours;

/// A browser keeps a page's game and draft by its port, so the same one is tried each time.
const USUAL_PORT: u16 = 8457;

pub struct Options {
    pub bots: Vec<PathBuf>,
    /// Port 0 takes any that is free, as does `None` when the usual one is not.
    pub port: Option<u16>,
    pub rubric: Option<PathBuf>,
    pub play: PlayOptions,
}

/// A request that has been accepted, on its way to a thread.
struct Order {
    id: u64,
    seed: Option<Seed>,
    /// It is `None` if the page asks for the bot that `serve` was given.
    task: Option<Task>,
    connection: Connection,
    _permit: Permit,
}

/// Serves until the judge is interrupted. `on_ready` gets the address to open.
pub fn run(
    Options { bots, port, rubric, mut play }: Options,
    caller: Caller,
    on_ready: impl FnOnce(String) -> Result<()>,
) -> Result<()> {
    let built_in = Vec::from_iter(built_in_rivals().map(PathBuf::from));
    let typed =
        BotArg::parse_all(bots.iter().chain(built_in.iter().filter(|it| !bots.contains(it))))?;
    let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
    let guard = Guard::new(listener.local_addr().or_judge(|| "cannot listen".into())?.port())?;
    let ((rules, seed), scratch) = (play.reconcile(None, caller)?, Scratch::new()?);
    let withheld = &play.withheld(None);
    let rivals = &setup::enter_own(&typed, &scratch, withheld, caller)?;
    let (neighbours, starters, cancel) = (Neighbours::Imported, None, caller.cancel);
    let lineup = &Lineup { scratch: &scratch, neighbours, withheld, starters, cancel };
    let own = typed.iter().find(|bot| bot.path().is_some());
    let rehearsal = &rubric.map(|path| read_rehearsal(&path, lineup)).transpose()?;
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
    let runs_bots = host.sandbox.keeps_every_promise();
    let mut settings = settings(rivals, &host.rules, runs_bots);
    (settings["hasOwnBot"], settings["hasRubric"]) =
        (json!(own.is_some()), json!(rehearsal.is_some()));
    let names = rivals.iter().map(|rival| rival.name.clone()).collect();
    let offer = Offer { rivals: names, cap: host.rules.max_move, runs_bots };
    let routes = routes::router(guard, offer, &settings, submit, caller.cancel);
    let listen = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let answer =
            async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await };
        std::thread::Builder::new().spawn(move || runtime.block_on(answer))
    };
    listen().or_judge(|| "cannot start the server".into())?;
    let flags = &play.path_flags();
    let carry_out = |order: Order| {
        let (id, page, rehearsal) = (order.id, &order.connection, rehearsal.as_ref());
        let (seed, cancel) = (order.seed.unwrap_or(seed.of_game(id)), &page.mailbox.cancel);
        let rubric = rehearsal.map(|it| &it.rubric);
        let job = Job { id, seed, page, cancel, host, rivals, rubric, rehearsal, flags };
        let open_own = || {
            let own = own.ok_or_else(|| input_error!("`serve` was given no bot"))?;
            job.open(&own_bot::read(own, lineup)?)
        };
        match &order.task {
            Some(task) => job.run(task),
            None => open_own().unwrap_or_else(|error| tell_of_failure(page, error)),
        }
    };
    std::thread::scope(|scope| {
        loop {
            caller.cancel.check()?;
            match jobs.recv_timeout(Duration::from_millis(100)) {
                Ok(order) => _ = scope.spawn(|| carry_out(order)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(judge_error!("the server has stopped"));
                }
            }
        }
    })
}

fn read_rehearsal(path: &Path, lineup: &Lineup) -> Result<PracticeMark> {
    let rubric = Rubric::load(path)?;
    let lineup = Lineup { neighbours: Neighbours::None, ..*lineup };
    let opponents = setup::enter_playable(&lineup, &rubric.rivals(Some(path))?)?;
    PracticeMark::new(rubric, opponents.into_iter().map(Some).collect())
}

fn bind(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .or_input(|| format!("cannot listen on port {port}; choose another --port"))
}
