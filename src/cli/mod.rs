//! The command line: one file for each command, which parses, calls and prints.

mod check;
mod completions;
mod console;
mod contest;
mod doctor;
mod engine;
mod grade;
mod help;
mod r#match;
mod r#move;
mod new;
mod options;
mod replay;
mod report;
mod review;
mod serve;
mod solve;
mod spar;
mod tournament;
mod tune;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::caller::Caller;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::sandbox::signals::{self, Interrupts};

/// How a command that did its job ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Success,
    GateFailed,
}

impl Exit {
    fn gated_on(condition: bool) -> Exit {
        if condition { Exit::Success } else { Exit::GateFailed }
    }
}

const AFTER_HELP: &str = "\
To get started:
  sylver-judge new mine
  sylver-judge check mine
  sylver-judge match mine @theorist

For a command's usual flags add -h, and for all of them add --help.

Exit codes:
  0  the job was done, whoever won; a bot that crashes simply loses
  1  a test that you asked for failed: check, verify, replay, --min-score, --pass or --sprt
  2  your input is wrong, such as a flag, a path or a damaged file
  3  the judge could not do its job; no bot loses because of that";

fn exit_code(ending: &Result<Exit>) -> u8 {
    match ending {
        Ok(Exit::Success) => 0,
        Ok(Exit::GateFailed) => 1,
        Err(Error::Input(_)) => 2,
        Err(Error::Judge(_) | Error::Interrupted) => 3,
    }
}

/// A judge for Sylver Coinage bots written in Python
#[derive(Parser)]
#[command(name = "sylver-judge", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "only one is ever made")]
enum Command {
    New(new::Args),
    Check(check::Args),
    Match(r#match::Args),
    Move(r#move::Args),
    Serve(serve::Args),
    Tune(tune::Args),
    Grade(grade::Args),
    Tournament(tournament::Args),
    Contest(contest::Args),
    Report(report::Args),
    Replay(replay::Args),
    Verify(verify::Args),
    Review(review::Args),
    Solve(solve::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Engine,
    #[command(hide = true)]
    Spar(spar::Args),
}

impl Command {
    fn run(self, interrupts: &Interrupts) -> Result<Exit> {
        use Command::*;
        let cancel = &match &self {
            Move(args) if args.leaves_ctrl_c_to_the_bot() => interrupts.catch_all_but_ctrl_c()?,
            // These have nothing to clean up, so a signal may end them at once.
            Engine | Verify(_) | Review(_) | Solve(_) | New(_) | Completions(_) => {
                Cancel::default()
            }
            _ => interrupts.catch()?,
        };
        let caller = Caller { cancel, listen: &console::listen };
        match self {
            Match(args) => r#match::run(args, caller),
            Move(args) => r#move::run(args, caller),
            Check(args) => check::run(args, caller),
            Tune(args) => tune::run(args, caller),
            Grade(args) => grade::run(args, caller),
            Tournament(args) => tournament::run(args, caller),
            Contest(args) => contest::run(args, caller),
            Report(args) => report::run(args, caller),
            Replay(args) => replay::run(args, caller),
            Verify(args) => verify::run(args, caller),
            Review(args) => review::run(args, caller),
            Solve(args) => solve::run(args),
            Serve(args) => serve::run(args, caller),
            Doctor(args) => doctor::run(args, caller),
            New(args) => new::run(args, caller),
            Completions(args) => completions::run(args),
            Engine => engine::run(),
            Spar(args) => spar::run(args, caller),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    signals::survive_overlong_files();
    let matches = help::with_short_help(Cli::command()).get_matches();
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    let interrupts = Interrupts::default();
    let ending = std::panic::catch_unwind(|| command.run(&interrupts));
    console::end_progress();
    let ending = ending.unwrap_or_else(|_| Err(Error::bug()));
    if let Err(error @ (Error::Input(_) | Error::Judge(_))) = &ending {
        console::error(&error.to_string());
    }
    interrupts.die_if_caught();
    ExitCode::from(exit_code(&ending))
}
