//! One turn of one bot. The referee plays the game up to it, so the bot is as it was there.

mod appraisal;
mod players;
mod run;
mod stored;

pub use appraisal::Appraisal;
pub use run::{Options, Outcome, run};

use crate::error::Result;
use crate::game::Opening;
use crate::player::Host;
use crate::record::{BotSettings, Cause, Identity, Record, Seat};
use crate::referee::{Contestant, FunctionTime, Player};
use crate::seed::Seed;
use players::{AskedBot, ScriptedRival};

/// A game, as far as its moves are fixed.
pub struct Script {
    pub seed: Seed,
    pub opening: Opening,
    /// The moves after the opening. They are made whatever the bot answers.
    pub moves: Vec<u32>,
    /// What each of those cost, where that is known.
    pub times: Vec<f64>,
    pub seat: Seat,
}

/// Which of the bot's turns in a game are in question.
#[derive(Clone, Copy, PartialEq)]
pub enum Asked {
    /// The turn that follows this many moves, not counting the opening.
    After(usize),
    All,
    None,
}

pub struct Question {
    /// The games that the same process played first, under `--keep-alive`.
    pub earlier: Vec<Script>,
    pub game: Script,
    pub asked: Asked,
    pub has_clock: bool,
    /// The settings of the bot, and then those of its rival.
    pub settings: [BotSettings; 2],
}

/// The bot's last turn: the one in question, unless it forfeited before that.
#[derive(Default)]
pub struct Answer {
    pub is_the_one_asked: bool,
    /// Every move that was played before this turn.
    pub position: Vec<u32>,
    /// What it named, legal or not.
    pub number: Option<i64>,
    pub time: f64,
    pub time_left: f64,
    /// What it printed as it loaded, and in the turns in question.
    pub output: String,
    pub forfeit: Option<Cause>,
    pub traceback: Option<String>,
    pub profile: Option<Vec<FunctionTime>>,
    pub departure: Option<Departure>,
}

/// The first earlier turn in which the bot did not answer as its script says.
pub struct Departure {
    pub index: usize,
    pub scripted: u32,
    pub named: i64,
}

/// `rival` makes the other seat's moves where the script has none.
fn ask(
    question: &Question,
    bot: &mut dyn Player,
    rival: Option<&mut dyn Player>,
    host: &Host,
) -> Result<Answer> {
    let mut turn = Answer::default();
    for script in &question.earlier {
        play(question, script, Asked::None, bot, None, &mut turn, host)?;
        if turn.forfeit.is_some() {
            return Ok(turn);
        }
    }
    let record = play(question, &question.game, question.asked, bot, rival, &mut turn, host)?;
    if !turn.is_the_one_asked && turn.forfeit.is_none() {
        refuse!(
            "the game ended after {} moves ({}), before the bot's turn. Choose an earlier --at, or another rival",
            record.moves.len(),
            record.reason
        );
    }
    Ok(turn)
}

fn play(
    question: &Question,
    script: &Script,
    asked: Asked,
    bot: &mut dyn Player,
    rival: Option<&mut dyn Player>,
    turn: &mut Answer,
    host: &Host,
) -> Result<Record> {
    let record = {
        let asked_bot = AskedBot { bot, script, asked, has_clock: question.has_clock, turn };
        let [own, identity] =
            question.settings.clone().map(|settings| Identity { settings, ..Identity::default() });
        let mut bot = Contestant { name: "bot", identity: own, player: Box::new(asked_bot) };
        let scripted = ScriptedRival { rival, script, asked };
        let mut rival = Contestant { name: "rival", identity, player: Box::new(scripted) };
        let game = host.game(1, script.seed, &script.opening);
        game.play(script.seat.arrange(&mut bot, &mut rival), &mut |_| Ok(()))?
    };
    turn.forfeit = record.cause(script.seat).cloned();
    turn.traceback = record.traceback(script.seat).map(String::from);
    // Count the moves before the bot's last move, or before the one that it failed to make.
    let moves_before = match record.moves.len() {
        made if turn.forfeit.is_some() => made,
        made => made.saturating_sub(1 + usize::from(Seat::to_move_after(made) == script.seat)),
    };
    turn.position = [&record.opening[..], &record.moves[..moves_before]].concat();
    Ok(record)
}
