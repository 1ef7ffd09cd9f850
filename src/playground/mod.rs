//! The playground: one page, with the judge behind it.
//!
//! The page asks for a job, such as a game or a check, and is told its events. The jobs are the
//! same for both back ends: `server` runs them for `serve`, and `browser` in the static site.
//!
//! In the static site, each job runs in a worker, and so does each bot, inside a sandboxed frame.
//! The judge is built twice, so that playing by hand needs only a small download. `web` is the page,
//! and `vendor` holds its editor. tests/browser/static_parity.py compares the two back ends.

mod check;
mod draft;
mod game;
mod hint;
mod jobs;
mod mark;
mod open;
mod repeat;
mod request;
mod settings;
mod strength;
mod visitor;

#[cfg(not(unix))]
mod browser;
#[cfg(unix)]
pub mod server;

/// The static site has a small build, for games by hand and hints, so that a first visit loads
/// little. All that only a visitor's bot needs is behind this, and is left out of that build.
const TAKES_BOTS: bool = !cfg!(play_only);
