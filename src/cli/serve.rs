//! `serve`: the playground in a browser.

use std::path::PathBuf;

use super::options::RuleFlags;
use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::serve;

/// Play the bots, and try your own, in a browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge serve mybot.py --port 8000")]
pub struct Args {
    /// Rivals to offer beside the built-in ones
    #[arg(value_name = "BOT")]
    bots: Vec<PathBuf>,
    /// The port on 127.0.0.1 [default: 8457, or else any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(Args { bots, port, rules }: Args, caller: Caller) -> Result<Exit> {
    let options = serve::Options { bots, port, play: rules.resolve(None)? };
    serve::run(options, caller, |address| console::print(&format!("{address}\n")))?;
    Ok(Exit::Success)
}
