//! `doctor`: what this machine can enforce.

use super::options::HostFlags;
use super::{Gate, console};
use crate::doctor::{examine, probe_rules};
use crate::error::{Error, Result};
use crate::player::{Host, HostSettings};
use crate::report::doctor::diagnosis;
use crate::sandbox::{Mode, Scratch};

/// Show the interpreter, and try each promise of the sandbox with a real bot
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sylver-judge doctor --python /usr/bin/python3")]
pub struct Args {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub fn run(args: Args) -> Result<Gate> {
    let settings = args.host.settings(Mode::BestEffort);
    // An incomplete sandbox is what this command is for, so `require` only sets the exit code.
    let is_required = settings.sandbox == Mode::Require;
    let sandbox = if is_required { Mode::BestEffort } else { settings.sandbox };
    let scratch = Scratch::new()?;
    let host = Host::new(&scratch, HostSettings { rules: probe_rules(), sandbox, ..settings })?;
    let examination = examine(&host)?;
    if args.json {
        console::print_json(&examination)?;
    } else {
        console::print(&diagnosis(&examination))?;
    }
    if is_required && !examination.all_hold() {
        return Err(Error::Judge("not every promise holds here".into()));
    }
    Ok(Gate::Passed)
}
