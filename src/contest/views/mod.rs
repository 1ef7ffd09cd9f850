//! What each kind of visitor is shown, as JSON. web/api.js describes the keys.
//!
//! No view holds a seed, a token's hash or a bot's file. A bot's prints, tracebacks and error
//! messages go only to its own entrant and to the organiser.

mod entrant;
mod games;
mod organiser;
mod public;

pub use entrant::{me, version};
pub use games::{game, games_of};
pub use organiser::overview;
pub use public::{bot, disqualified, news, rulings, standings, summary};
