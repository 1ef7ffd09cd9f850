//! `move`: asks one bot for one move.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::host::{enter_own, warn_of_other_python};
use super::options::{RULE_FLAGS, RuleFlags};
use super::{Exit, console};
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::game::{Opening, parse_numbers};
use crate::player::{BotArg, Entrant, Host, Inspection, Player};
use crate::record::Seat;
use crate::report::turn::TurnReport;
use crate::review::DEFAULT_STATES;
use crate::sandbox::{Console, Mode, Scratch};
use crate::store::games_files;
use crate::submission::FileRule;
use crate::tournament::StoredPlan;
use crate::turn::{self, Appraisal, Asked, Departure, Question, Script, StoredGame, Turn};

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
    rules: RuleFlags,
}

impl Args {
    pub fn leaves_ctrl_c_to_the_bot(&self) -> bool {
        self.debug && std::io::stdin().is_terminal()
    }

    fn inspection(&self) -> Result<Option<Inspection>> {
        if !self.debug {
            return Ok(self.profile.then_some(Inspection::Profile));
        }
        if self.rules.host.sandbox.is_some_and(|mode| mode != Mode::Off) {
            return Err(Error::Input("--debug turns the sandbox off. Leave --sandbox out".into()));
        }
        let console = Console::of_judge().or_judge(|| "cannot lend the bot stdin".into())?;
        Ok(Some(Inspection::Debug(console)))
    }

    /// The question that the command line spells out.
    fn question(&self, cap: u32) -> Result<Question> {
        let unusable = |cause| {
            Error::Input(format!(
                "that is not a legal sequence of moves: {cause}. Write one such as 4 5"
            ))
        };
        let mut opening = parse_numbers(&self.position.join(" ")).map_err(unusable)?;
        if Opening::replay(&opening, cap).map_err(unusable)?.only_one_left() {
            return Err(Error::Input(
                "only 1 is left there, so the bot loses without being asked. Leave the last move out".into(),
            ));
        }
        let from = self.from.unwrap_or(opening.len());
        if from > opening.len() {
            return Err(Error::Input(format!(
                "--from is past the last move. Give 0 to {}",
                opening.len()
            )));
        }
        let moves = opening.split_off(from);
        let (asked, seat) = match (self.at, &self.against) {
            (None, Some(_)) => (Asked::All, if self.second { Seat::Second } else { Seat::First }),
            (at, _) => {
                let index = at.map_or(moves.len(), |at| at as usize - 1);
                (Asked::After(index), Seat::to_move_after(index))
            }
        };
        let (seed, opening) = (self.rules.seed()?, Opening::new(opening, cap).map_err(unusable)?);
        let game = Script { seed, opening, moves, times: Vec::new(), seat };
        Ok(Question { earlier: Vec::new(), game, asked, has_clock: !self.debug })
    }
}

pub fn run(args: Args, cancel: &Cancel) -> Result<Exit> {
    let bots = [&args.bot].into_iter().chain(&args.against);
    let bots = bots.map(|bot| BotArg::parse_unattended(bot)).collect::<Result<Vec<_>>>()?;
    let inspection = args.inspection()?;
    let out = args.game.as_deref().filter(|path| path.is_dir());
    let mut settings = args.rules.settings(Mode::BestEffort, &bots, out);
    let file = games_files(args.game.as_slice())?.pop();
    let stored = file.map(|file| {
        let games = StoredPlan::read(&file.with_file_name(""))?.map(|stored| stored.plan.games);
        turn::find_game(&file, args.id, args.rules.given_seed(), games)
    });
    let stored = stored.transpose()?;
    let scratch = Scratch::new()?;
    let entrants = enter_own(&bots, &scratch, &settings.withheld, cancel)?;
    let bot = &entrants[0];
    let question = match &stored {
        Some(stored) => {
            settings.rules = stored.record.rules.to_play_again().map_err(Error::Input)?;
            settings.games_a_process = stored.games_in_one_process();
            stored.question(bot, args.at.map(|at| at as usize), !args.debug)?
        }
        None => args.question(settings.rules.max_move)?,
    };
    if args.debug {
        settings.sandbox = Mode::Off;
    }
    let host = args.rules.start_host(&scratch, settings, FileRule::Current, cancel)?;
    stored.iter().for_each(|stored| tell_what_differs(stored, bot, question.game.seat, &host));

    let mut player = match inspection {
        None => bot.player(&host, cancel),
        Some(inspection) => bot.inspected_player(&host, inspection, cancel).ok_or_else(|| {
            Error::Input(format!("{} is not written in Python. Name a bot that is", bot.argument))
        })?,
    };
    let mut rival = entrants.get(1).map(|rival| rival.opponent(&host, cancel));
    let rival = rival.as_mut().map(|rival| &mut **rival as &mut dyn Player);
    let turn = turn::ask(&question, &mut *player, rival, &host)?;
    drop(player);
    if args.debug {
        // The debugger's last prompt may have left its line open.
        console::print("\n")?;
    }
    if let Some(Departure { index, scripted, named }) = turn.departure {
        console::warn(&format!(
            "{} named {named} at move {}, where the game has {scripted}, so its state may not be what it was",
            bot.name,
            index + 1
        ));
    }
    let appraisal = appraise(&turn, host.rules.max_move, args.states, cancel)?;
    let report = TurnReport::of(&bot.name, &question, &turn, appraisal, &host.rules);
    if args.profile && turn.is_the_one_asked && turn.profile.is_none() {
        console::warn(
            "the bot left no profile: it died, or was inside one long call to compiled code",
        );
    }
    if args.json { console::print_json(&report) } else { console::print(&report.text()) }?;
    Ok(Exit::Success)
}

fn appraise(turn: &Turn, cap: u32, states: u64, cancel: &Cancel) -> Result<Appraisal> {
    let Some(number) = turn.number.filter(|_| turn.forfeit.is_none()) else {
        return Ok(Appraisal::UNKNOWN);
    };
    let board = Opening::replay(&turn.position, cap).map_err(Error::Judge)?;
    let appraisal = Appraisal::of(&board, number as u32, states, cancel);
    cancel.check().map(|()| appraisal)
}

fn tell_what_differs(stored: &StoredGame, bot: &Entrant, seat: Seat, host: &Host) {
    if !stored.is_unchanged(bot, seat) {
        console::note(&format!(
            "note: {} is not the version that played this game. In a tournament, `replay` runs the stored one",
            bot.name
        ));
    }
    if stored.record.rules.shared != host.rules.shared {
        console::warn("the game was played with other shared files. Pass those with --share");
    }
    warn_of_other_python(&stored.record.rules, host);
}
