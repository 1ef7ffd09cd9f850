//! `doctor`: what this machine can enforce.

use super::options::HostFlags;
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::doctor::{examine, probe_rules};
use crate::error::{Error, Result};
use crate::player::{Host, HostSettings};
use crate::report::doctor::as_text;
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

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    let settings = args.host.settings(Mode::BestEffort);
    // An incomplete sandbox is what this command is for, so `require` only sets the exit code.
    let is_required = settings.sandbox == Mode::Require;
    let sandbox = if is_required { Mode::BestEffort } else { settings.sandbox };
    let scratch = Scratch::new()?;
    let host =
        Host::new(&scratch, HostSettings { rules: probe_rules(), sandbox, ..settings }, cancel)?;
    let diagnosis = examine(&host, cancel)?;
    if args.json {
        console::print_json(&diagnosis)?;
    } else {
        console::print(&as_text(&diagnosis))?;
    }
    if is_required && !diagnosis.all_hold() {
        return Err(Error::Judge("not every promise holds here".into()));
    }
    Ok(Exit::Success)
}
