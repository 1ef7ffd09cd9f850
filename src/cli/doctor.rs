//! `doctor`: what this machine can enforce.

use super::options::HostFlags;
use super::{Exit, console};
use crate::caller::Caller;
use crate::doctor;
use crate::error::Result;
use crate::report::doctor::as_text;
use crate::sandbox::Mode;

/// Test whether Python and the sandbox work on this machine
#[derive(clap::Args)]
#[command(mut_arg("preload", |flag| flag.hide(true)), after_help = "Example:\n  sylver-judge doctor --python /usr/bin/python3")]
pub struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    host: HostFlags,
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let options = args.host.resolve()?;
    let diagnosis = doctor::run(&options, caller.cancel)?;
    console::show(args.json, &diagnosis, || as_text(&diagnosis))?;
    // An incomplete sandbox is what this command is for, so `require` only sets the exit code.
    if options.sandbox == Some(Mode::Require) && !diagnosis.all_hold() {
        return Err(judge_error!("the sandbox failed some tests on this machine"));
    }
    Ok(Exit::Success)
}
