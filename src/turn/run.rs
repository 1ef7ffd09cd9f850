//! Sets up the bot, its rival and the game for `move`.

use std::path::PathBuf;

use super::stored::{StoredGame, find_game};
use super::{Answer, Appraisal, Asked, Departure, Question, Script, ask};
use crate::caller::Caller;
use crate::error::{Blame, Error, Result};
use crate::game::{Opening, parse_numbers};
use crate::player::{BotArg, Entrant, Host, Inspection};
use crate::record::Seat;
use crate::referee::Player;
use crate::rules::Rules;
use crate::sandbox::{Console, Scratch};
use crate::seed::Seed;
use crate::setup::{self, PlayOptions};
use crate::store::games_files;
use crate::tournament::StoredPlan;

/// The fields have the meanings of `move`'s flags.
pub struct Options {
    pub bot: PathBuf,
    pub position: String,
    pub from: Option<usize>,
    pub game: Option<PathBuf>,
    pub id: Option<u64>,
    pub against: Option<PathBuf>,
    pub at: Option<usize>,
    pub second: bool,
    pub debug: bool,
    pub profile: bool,
    pub states: u64,
    pub play: PlayOptions,
}

pub struct Outcome {
    pub bot: String,
    pub question: Question,
    pub answer: Answer,
    pub appraisal: Appraisal,
    pub rules: Rules,
}

pub fn run(mut options: Options, caller: Caller) -> Result<Outcome> {
    let (typed, cancel) =
        (BotArg::parse_all([&options.bot].into_iter().chain(&options.against))?, caller.cancel);
    let inspection = match options.debug {
        true => Some(Inspection::Debug(
            Console::of_judge().or_judge(|| "cannot connect stdin to the bot".into())?,
        )),
        false => options.profile.then_some(Inspection::Profile),
    };
    let (rules, seed) = options.play.reconcile(None, caller)?;
    let out = options.game.as_deref().filter(|path| path.is_dir());
    let mut settings = options.play.host_settings(rules, &typed, out);
    let stored = games_files(options.game.as_slice())?.pop().map(|file| {
        let games = StoredPlan::read(&file.with_file_name(""))?.map(|stored| stored.plan.games);
        find_game(&file, options.id, options.play.seed, games)
    });
    let (stored, scratch) = (stored.transpose()?, Scratch::new()?);
    let mut entrants = setup::enter_own(&typed, &scratch, &settings.withheld, caller)?;
    let mut question = match &stored {
        Some(stored) => {
            settings.rules = stored.record.rules.to_play_again()?;
            settings.games_a_process = stored.games_in_one_process();
            stored.question(&entrants[0], options.at, !options.debug)?
        }
        None => typed_question(&options, seed, settings.rules.max_move)?,
    };
    entrants[0].settings.clone_from(&question.settings[0]);
    setup::assign(&options.play.assignments, &mut entrants, Some(0), settings.rules.clock)?;
    question.settings.iter_mut().zip(&entrants).for_each(|(it, bot)| it.clone_from(&bot.settings));
    let bot = &entrants[0];
    let host = options.play.start_host(&scratch, settings, &entrants, caller)?;
    setup::require_named_classes(&entrants, &host, seed, caller)?;
    stored.inspect(|stored| say_what_differs(stored, bot, question.game.seat, &host, caller));

    let mut player = match inspection {
        None => bot.player(&host, cancel),
        Some(inspection) => bot.inspected_player(&host, inspection, cancel).ok_or_else(|| {
            input_error!(
                "{} is not written in Python, or is not a file. Pass a bot that is a Python file",
                bot.name
            )
        })?,
    };
    let mut rival = entrants.get(1).map(|rival| rival.opponent(&host, cancel));
    let rival = rival.as_mut().map(|rival| &mut **rival as &mut dyn Player);
    let answer = ask(&question, &mut *player, rival, &host)?;
    drop(player);
    if let Some(Departure { index, scripted, named }) = answer.departure {
        caller.warn(format!(
            "{} named {named} at move {}, but the game has {scripted} there, so its state may differ from the original game",
            bot.name,
            index + 1
        ));
    }
    if options.profile && answer.is_the_one_asked && answer.profile.is_none() {
        caller
            .warn("the bot left no profile: it died, or was inside one long call to compiled code");
    }
    let board = Opening::replay(&answer.position, host.rules.max_move).map_err(Error::Judge)?;
    let legal = answer.number.filter(|_| answer.forfeit.is_none());
    let appraisal = legal
        .map_or(Appraisal::UNKNOWN, |it| Appraisal::of(&board, it as u32, options.states, cancel));
    cancel.check()?;
    let rules = bot.settings.rules(&host.rules).into_owned();
    Ok(Outcome { bot: bot.name.clone(), question, answer, appraisal, rules })
}

fn typed_question(options: &Options, seed: Seed, cap: u32) -> Result<Question> {
    let unusable = |cause| {
        input_error!("that is not a legal sequence of moves: {cause}. Write one such as 4 5")
    };
    let mut opening = parse_numbers(&options.position).map_err(unusable)?;
    if Opening::replay(&opening, cap).map_err(unusable)?.only_one_left() {
        refuse!(
            "only 1 is left there, so the bot loses without being asked. Leave the last move out"
        );
    }
    let from = options.from.unwrap_or(opening.len());
    if from > opening.len() {
        refuse!("--from is past the last move. Give a number from 0 to {}", opening.len());
    }
    let moves = opening.split_off(from);
    let (asked, seat) = match (options.at, &options.against) {
        (None, Some(_)) => (Asked::All, if options.second { Seat::Second } else { Seat::First }),
        (at, _) => {
            let index = at.map_or(moves.len(), |at| at - 1);
            (Asked::After(index), Seat::to_move_after(index))
        }
    };
    let opening = Opening::new(opening, cap).map_err(unusable)?;
    let game = Script { seed, opening, moves, times: Vec::new(), seat };
    Ok(Question {
        earlier: Vec::new(),
        game,
        asked,
        has_clock: !options.debug,
        settings: Default::default(),
    })
}

fn say_what_differs(stored: &StoredGame, bot: &Entrant, seat: Seat, host: &Host, caller: Caller) {
    if !stored.is_unchanged(bot, seat) {
        caller.note(format!(
            "{} is not the version that played this game. In a tournament, `replay` runs the stored one",
            bot.name
        ));
    }
    if stored.record.rules.shared != host.rules.shared {
        caller.warn("the game was played with other shared files. Pass those with --share");
    }
    setup::warn_of_other_python(&stored.record.rules, host, caller);
}
