//! `move`: asks one bot for one move.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::options::{OddsFlags, RULE_FLAGS, RuleFlags};
use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::report::turn::TurnReport;
use crate::review::DEFAULT_STATES;
use crate::sandbox::Mode;
use crate::turn;

/// Ask a bot for one move, to debug or profile it
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("played").args(["game", "against"]), after_help = "\
Examples:
  sylver-judge move mybot.py 4 5
  sylver-judge move mybot.py 5 101 --from 0 --debug
  sylver-judge move mybot.py --game results --id 7 --at 12 --profile")]
pub struct Args {
    /// The bot: a .py file, FILE.py:Class, a notebook, a folder, a zip, or a built-in bot such as @theorist
    bot: PathBuf,
    /// The moves so far, in order: 4 5, 4,5 or "[4,5]" [default: none]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    position: Vec<String>,
    /// Treat only the first K moves as the opening, and call the bot on each of its turns after them
    #[arg(long, value_name = "K", conflicts_with = "played")]
    from: Option<usize>,
    /// Repeat a saved game: a folder that --out wrote, or a games.jsonl
    #[arg(long, value_name = "PATH", conflicts_with = "position", conflicts_with_all = RULE_FLAGS)]
    game: Option<PathBuf>,
    /// The id of that game
    #[arg(long, value_name = "ID", requires = "game")]
    id: Option<u64>,
    /// Play a game against this bot, from the position
    #[arg(long, value_name = "RIVAL")]
    against: Option<PathBuf>,
    /// The move to stop at, counted from 1 after the opening [default: the bot's last]
    #[arg(long, value_name = "MOVE", requires = "played", value_parser = clap::value_parser!(u32).range(1..))]
    at: Option<u32>,
    /// Let the rival move first
    #[arg(long, requires = "against", conflicts_with_all = ["at", "game"])]
    second: bool,
    /// Run the bot with no clock and no sandbox, so that breakpoint() works and an exception opens the debugger
    #[arg(long, conflicts_with = "profile")]
    debug: bool,
    /// Show which functions took the most time
    #[arg(long)]
    profile: bool,
    /// How many positions the solver may look at, to say whether the move wins
    #[arg(long, value_name = "N", default_value_t = 2 * DEFAULT_STATES)]
    states: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    odds: OddsFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Args {
    pub fn leaves_ctrl_c_to_the_bot(&self) -> bool {
        self.debug && std::io::stdin().is_terminal()
    }
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    let Args { bot, from, game, id, against, second, debug, profile, states, .. } = args;
    let mut play = args.rules.resolve(None)?;
    play.assignments = args.odds.resolve();
    if debug {
        if args.rules.typed_sandbox().is_some_and(|mode| mode != Mode::Off) {
            refuse!("--debug turns the sandbox off. Leave --sandbox out");
        }
        play.sandbox = Some(Mode::Off);
    }
    let (position, at) = (args.position.join(" "), args.at.map(|at| at as usize));
    let options = turn::Options {
        bot,
        position,
        from,
        game,
        id,
        against,
        at,
        second,
        debug,
        profile,
        states,
        play,
    };
    let outcome = turn::run(options, caller)?;
    if debug {
        // The debugger's last prompt may have left its line open.
        console::print("\n")?;
    }
    let report = TurnReport::of(&outcome);
    console::show(args.json, &report, || report.text()).map(|()| Exit::Success)
}
