//! The pages that an organiser publishes: one file with a sample of the games, or a whole site.
//!
//! Both are one template and one script over one kind of data. A page never shows a seed, from
//! which an entrant could work out a rival's random numbers in the games to come.

mod annotator;
mod catalog;
mod chunks;
mod game;
mod notebook;
mod page;
mod private;
mod sample;
mod site;
mod words;

pub use game::{DetailLevel, Game, shown_log};
pub use notebook::{Seated, notebook_page};
pub use sample::one_page;
pub use site::write_site;

use crate::caller::Caller;
use crate::error::Result;
use crate::record::Record;
use crate::review::Review;
use crate::tournament::{Archive, PublicNames, Results};

/// The playground shows the same grid in the same style.
pub const BOARD_SCRIPT: &str = include_str!("../web/board.js");
pub const STYLE: &str = include_str!("../web/style.css");

/// A contest's page replays a game with the same markup, scripts and styles.
pub const REPLAY_TEMPLATE: &str = include_str!("../web/replay.html");
pub const REPLAY_SCRIPTS: [&str; 4] = [
    BOARD_SCRIPT,
    include_str!("../web/words.js"),
    include_str!("../web/focus.js"),
    include_str!("../web/replay.js"),
];
pub const STYLES: [&str; 2] = [STYLE, include_str!("../web/results.css")];

/// A front page has this near its start if its names came from `--names`.
pub const SIGN_OF_GIVEN_NAMES: &str = r#"<meta name="names" content="given">"#;

pub struct Publication<'a> {
    pub archive: &'a Archive,
    pub results: &'a Results,
    pub names: &'a PublicNames,
    pub title: &'a str,
    /// Whether to show what the bots printed, their tracebacks and their exceptions' messages.
    pub logs: bool,
    pub review: Option<&'a ReviewBatch<'a>>,
    pub caller: Caller<'a>,
}

/// Takes some records and the count of games in the whole publication, and hands on a review of
/// each record, in order.
pub type ReviewBatch<'a> =
    dyn Fn(&[Option<Record>], u64, &mut dyn FnMut(Option<Review>) -> Result<()>) -> Result<()> + 'a;
