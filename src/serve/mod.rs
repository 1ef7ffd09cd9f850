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
mod jobs;
mod page;
mod places;
mod refusal;
mod routes;
mod visitor;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::player::{Entrant, Host};
use crate::seed::Seed;
use guard::Guard;
use jobs::JobRunner;

/// A browser keeps a page's game and draft by its port, so the same one is tried each time.
const USUAL_PORT: u16 = 8457;

pub struct Server {
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    /// Port 0 takes any that is free, as does `None` when the usual one is not.
    pub fn bind(port: Option<u16>) -> Result<Server> {
        let Some(port) = port else {
            return Server::bind(Some(USUAL_PORT)).or_else(|_| Server::bind(Some(0)));
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .or_input(|| format!("cannot listen on port {port}; choose another --port"))?;
        let port = listener.local_addr().or_judge(|| "cannot listen".into())?.port();
        Ok(Server { listener, guard: Guard::new(port)? })
    }

    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Until the judge is interrupted. `flags` are those that a command needs, beyond the rules.
    pub fn run(
        self,
        host: &Host,
        rivals: &[Entrant],
        seed: Seed,
        flags: &[String],
        cancel: &Cancel,
    ) -> Result<()> {
        let (submit, jobs) = mpsc::channel();
        let routes = routes::router(self.guard, host, rivals, submit, cancel)?;
        let listen = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            self.listener.set_nonblocking(true)?;
            let answer = async {
                axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await
            };
            std::thread::Builder::new().spawn(move || runtime.block_on(answer))
        };
        listen().or_judge(|| "cannot start the server".into())?;
        let runner = JobRunner { host, rivals, seed, flags };
        std::thread::scope(|scope| {
            loop {
                cancel.check()?;
                match jobs.recv_timeout(Duration::from_millis(100)) {
                    Ok(job) => _ = scope.spawn(|| runner.run(job)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(Error::Judge("the server has stopped".into()));
                    }
                }
            }
        })
    }
}
