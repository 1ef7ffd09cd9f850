//! The command line: one file for each command, which parses, calls and prints.

mod check;
mod choices;
mod completions;
mod console;
mod doctor;
mod engine;
mod grade;
mod host;
mod inputs;
mod r#match;
mod r#move;
mod new;
mod options;
mod replay;
mod report;
mod review;
mod serve;
mod solve;
mod submissions;
mod tournament;
mod values;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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

const EXIT_CODES: &str = "\
Exit codes:
  0  judged, whoever won; a bot's forfeit is a result
  1  a gate failed: check, verify, replay, --min-score, --pass or --sprt
  2  the input is wrong: a flag, a path, an opening or a damaged file
  3  the judge could not do its job; this is never charged to a bot";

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
#[command(name = "sylver-judge", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "only one is ever made")]
enum Command {
    Match(r#match::Args),
    Move(r#move::Args),
    Check(check::Args),
    Grade(grade::Args),
    Tournament(tournament::Args),
    Report(report::Args),
    Replay(replay::Args),
    Verify(verify::Args),
    Review(review::Args),
    Solve(solve::Args),
    Serve(serve::Args),
    Doctor(doctor::Args),
    New(new::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Engine,
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    signals::survive_overlong_files();
    let command = Cli::parse().command;
    let interrupts = Interrupts::default();
    let ending = std::panic::catch_unwind(|| match command {
        Command::Match(args) => r#match::run(args, &interrupts.catch()?),
        Command::Move(args) if args.leaves_ctrl_c_to_the_bot() => {
            r#move::run(args, &interrupts.catch_all_but_ctrl_c()?)
        }
        Command::Move(args) => r#move::run(args, &interrupts.catch()?),
        Command::Engine => engine::run(),
        Command::Verify(args) => verify::run(args),
        Command::Review(args) => review::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Check(args) => check::run(args, &interrupts.catch()?),
        Command::Grade(args) => grade::run(args, &interrupts.catch()?),
        Command::New(args) => new::run(args),
        Command::Tournament(args) => tournament::run(args, &interrupts.catch()?),
        Command::Report(args) => report::run(args, &interrupts.catch()?),
        Command::Replay(args) => replay::run(args, &interrupts.catch()?),
        Command::Serve(args) => serve::run(args, &interrupts.catch()?),
        Command::Completions(args) => completions::run(args),
        Command::Doctor(args) => doctor::run(args, &interrupts.catch()?),
    });
    let ending = ending.unwrap_or_else(|_| {
        Err(Error::Judge("this is a bug in the judge, and no bot's fault. Please report it".into()))
    });
    if let Err(error @ (Error::Input(_) | Error::Judge(_))) = &ending {
        console::error(&error.to_string());
    }
    interrupts.die_if_caught();
    ExitCode::from(exit_code(&ending))
}
