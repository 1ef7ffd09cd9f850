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

/// Ask a bot for one move, and debug or profile it there
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("played").args(["game", "against"]), after_help = "\
Examples:
  sylver-judge move mybot.py 4 5
  sylver-judge move mybot.py 5 101 --from 0 --debug
  sylver-judge move mybot.py --game results --id 7 --at 12 --profile")]
pub struct Args {
    /// A .py file, FILE.py:Class, a notebook, a folder, a zip, or a built-in such as @theorist
    bot: PathBuf,
    /// The moves so far, in order: 4 5, 4,5 or "[4,5]" [default: none]
    #[arg(value_name = "N", allow_negative_numbers = true)]
    position: Vec<String>,
    /// Take only the first K moves for the opening: the bot takes its turns among the rest first
    #[arg(long, value_name = "K", conflicts_with = "played")]
    from: Option<usize>,
    /// Take the moves, the seed and the rules from stored games
    #[arg(long, value_name = "PATH", conflicts_with = "position", conflicts_with_all = RULE_FLAGS)]
    game: Option<PathBuf>,
    /// Which of those games
    #[arg(long, value_name = "ID", requires = "game")]
    id: Option<u64>,
    /// Play a game against this bot, from the position
    #[arg(long, value_name = "RIVAL")]
    against: Option<PathBuf>,
    /// The move of that game to stop at, from 1, the opening aside [default: the bot's last]
    #[arg(long, value_name = "MOVE", requires = "played", value_parser = clap::value_parser!(u32).range(1..))]
    at: Option<u32>,
    /// Let the rival move first
    #[arg(long, requires = "against", conflicts_with_all = ["at", "game"])]
    second: bool,
    /// Give the bot this stdin and stdout, with no clock and no sandbox: breakpoint() works, and an exception opens pdb
    #[arg(long, conflicts_with = "profile")]
    debug: bool,
    /// Show where its time went
    #[arg(long)]
    profile: bool,
    /// How many positions the solver may look at, to say whether the move wins
    #[arg(long, value_name = "N", default_value_t = 2 * DEFAULT_STATES)]
    states: u64,
    /// Print one JSON document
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
