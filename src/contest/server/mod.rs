//! The contest's HTTP server.
//!
//! One thread answers every connection. It never waits for the disk or for the contest's lock: it
//! hands such work to other threads, and answers the pages and the standings from memory.

mod answers;
mod connections;
mod guard;
mod routes;
mod upload;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use tokio::sync::Semaphore;

use super::denial::{Denial, Outcome};
use super::state::Contest;
use crate::error::{Blame, Error, Result};
use crate::sandbox::machine::descriptors_beside;

const MOST_CONNECTIONS: u64 = 1000;
const FEWEST_CONNECTIONS: u64 = 16;
/// A connection may also have a file open.
const DESCRIPTORS_A_CONNECTION: u64 = 2;
const MOST_HELPERS: usize = 16;
/// How many stored games can be read at once for strangers, and how many for everybody else.
const MOST_READERS: usize = 2;

#[derive(Clone)]
struct App(Arc<Shared>);

struct Shared {
    contest: Arc<Contest>,
    /// Limits on concurrent reads: the first for visitors who are not signed in, the second for the
    /// rest.
    readers: [Arc<Semaphore>; 2],
    uploads: upload::Attempts,
}

impl App {
    /// Runs work that may wait on a helper's thread. The organiser is told of any failure.
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Contest) -> Outcome<T> + Send + 'static,
    ) -> Outcome<T> {
        let contest = self.0.contest.clone();
        let done = tokio::task::spawn_blocking(move || work(&contest)).await;
        let done = done.unwrap_or_else(|_| Err(Error::bug().into()));
        if let Err(Denial::Failed(error)) = &done {
            self.0.contest.problems.report_failure(format!("A request failed: {error}"));
        }
        done
    }
}

/// Serves on a thread of its own, and gives the address. `games` is how many may run at once.
pub fn start(listener: TcpListener, contest: Arc<Contest>, games: usize) -> Result<String> {
    let descriptors = descriptors_beside(games, DESCRIPTORS_A_CONNECTION * MOST_CONNECTIONS);
    let most = (descriptors / DESCRIPTORS_A_CONNECTION).max(FEWEST_CONNECTIONS) as usize;
    let readers = [(); 2].map(|()| Semaphore::new(MOST_READERS).into());
    let routes =
        routes::router(App(Shared { contest, readers, uploads: Default::default() }.into()));
    let start = || {
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(MOST_HELPERS)
            .enable_all()
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        std::thread::Builder::new()
            .spawn(move || runtime.block_on(connections::accept(listener, routes, most)))?;
        let host = Some(address.ip())
            .filter(|ip| !ip.is_unspecified())
            .unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST));
        std::io::Result::Ok(format!("http://{}/", SocketAddr::new(host, address.port())))
    };
    start().or_judge(|| "cannot start the server".into())
}
