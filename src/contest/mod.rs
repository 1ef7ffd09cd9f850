//! `contest`: an open competition in one folder, from the first upload to the final.
//!
//! The folder holds facts: the `ledger` of what people did, their `uploads`, and the `games`.
//! Everything else, such as the `ladder`, is worked out from them, so a restart carries on.
//! `server` answers the browsers, and `work` checks uploads and plays games. They share a `Contest`.

mod advice;
mod denial;
mod entries;
mod events;
mod export;
mod facts;
mod final_round;
mod games;
mod ladder;
mod ledger;
mod links;
mod names;
mod organiser;
mod pages;
mod pairing;
mod problems;
mod requests;
mod run;
mod server;
mod settings;
mod state;
mod tokens;
mod uploads;
mod views;
mod work;

pub use export::write_site;
pub use links::{Link, invite, new_join_code, new_organiser_link};
pub use run::{Options, USUAL_ADDRESS, run};
#[cfg(test)]
pub use settings::Settings;

const SETTINGS_FILE: &str = "contest.toml";
const LEDGER_FILE: &str = "ledger.jsonl";
/// It holds the address that the contest was last served at, for links that are made elsewhere.
const ADDRESS_FILE: &str = ".address";
const UPLOADS: &str = "uploads";
const LADDER: &str = "ladder";
const PRACTICE: &str = "practice";
/// The folder of the final, which is an ordinary tournament folder.
const FINAL: &str = "final";
/// Each folder in it is a shard of the final.
const SHARDS: &str = "shards";
