//! `serve`: the playground in a browser.

use std::path::PathBuf;

use super::host::enter_own;
use super::options::RuleFlags;
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::BotArg;
use crate::sandbox::{Mode, Scratch};
use crate::serve::Server;
use crate::submission::FileRule;

/// From the gentlest.
const BUILT_IN_RIVALS: [&str; 7] =
    ["@random_mover", "@parity", "@theorist", "@searcher", "@veteran", "@champion", "@awkward"];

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

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    let built_in =
        BUILT_IN_RIVALS.map(PathBuf::from).into_iter().filter(|rival| !args.bots.contains(rival));
    let bots = args
        .bots
        .iter()
        .cloned()
        .chain(built_in)
        .map(|bot| BotArg::parse_unattended(&bot))
        .collect::<Result<Vec<_>>>()?;
    let server = Server::bind(args.port)?;
    let scratch = Scratch::new()?;
    let rivals = enter_own(&bots, &scratch, &[], cancel)?;
    let settings = args.rules.settings(Mode::Require, &bots, None);
    let host = args.rules.start_host(&scratch, settings, FileRule::Current, cancel)?;
    console::print(&format!("{}\n", server.address()))?;
    console::note(
        "Open that address in a browser, and keep it to yourself. Ctrl-C stops the server.",
    );
    let (seed, flags) = (args.rules.seed()?, args.rules.beyond_the_rules());
    server.run(&host, &rivals, seed, &flags, cancel).map(|()| Exit::Success)
}
