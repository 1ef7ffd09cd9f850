//! `serve`: the playground in a browser.

use std::path::PathBuf;

use super::options::RuleFlags;
use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::playground::server;

/// Play against bots, and edit and test your own, in a browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge serve mybot.py --port 8000")]
pub struct Args {
    /// Your bot, which opens in the editor, and any other bots to play against
    #[arg(value_name = "BOT")]
    bots: Vec<PathBuf>,
    /// The port on 127.0.0.1 [default: 8457, or a free port if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The assignment's rubric; the page then offers a practice mark
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(Args { bots, port, rubric, rules }: Args, caller: Caller) -> Result<Exit> {
    let options = server::Options { bots, port, rubric, play: rules.resolve(None)? };
    server::run(options, caller, |address| console::print(&format!("{address}\n")))?;
    Ok(Exit::Success)
}
