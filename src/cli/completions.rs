//! `completions`: a script that teaches a shell the commands and flags.

use clap::CommandFactory;

use super::{Cli, Exit, console};
use crate::error::Result;

/// Print a script for tab completion in your shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sylver-judge completions bash > ~/.local/share/bash-completion/completions/sylver-judge"
)]
pub struct Args {
    /// Your shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sylver-judge", &mut script);
    console::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}
