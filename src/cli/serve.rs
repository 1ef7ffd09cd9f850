//! `serve`: the playground in a browser.

use std::path::PathBuf;

use super::options::{RuleFlags, start_host};
use super::{Gate, console};
use crate::error::Result;
use crate::player::{BotArg, Lineup, Neighbours};
use crate::sandbox::{Mode, Scratch};
use crate::serve::Server;

/// From the gentlest.
const BUILT_IN_RIVALS: [&str; 6] =
    ["@random_mover", "@parity", "@theorist", "@searcher", "@champion", "@awkward"];

/// Play the bots, and try your own, in a browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge serve mybot.py --port 8000")]
pub struct Args {
    /// Rivals to offer beside the built-in ones
    #[arg(value_name = "BOT")]
    bots: Vec<PathBuf>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args) -> Result<Gate> {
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
    let rivals =
        Lineup { scratch: &scratch, neighbours: Neighbours::Imported, withheld: &[] }.enter(&bots);
    let rivals = rivals.into_iter().collect::<Result<Vec<_>>>()?;
    let host = start_host(&scratch, args.rules.settings(Mode::Require, &bots, None))?;
    console::print(&format!("{}\n", server.address()))?;
    console::note(
        "Open that address in a browser, and keep it to yourself. Ctrl-C stops the server.",
    );
    server.run(&host, &rivals, args.rules.seed()?).map(|()| Gate::Passed)
}
