//! Games between a bot and the agent of a training environment, for as long as the agent likes.
//!
//! The referee judges the bot as in any game. The agent has no clock, and checks its own moves.

use std::cell::RefCell;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::caller::Caller;
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::player::{BotArg, HostSettings};
use crate::record::{Identity, Seat};
use crate::referee::{Contestant, Game, Player, Reply, Turn};
use crate::rules::Rules;
use crate::sandbox::Scratch;
use crate::seed::Seed;
use crate::setup::{self, PlayOptions};
use crate::verdict::of_loss;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Request {
    Move(u32),
    /// It ends any game in progress.
    Start {
        opening: Vec<u32>,
        seed: Seed,
        agent_is_first: bool,
    },
    Quit,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Move(u32),
    Forfeit {
        forfeit: String,
        traceback: Option<String>,
        is_of_loading: bool,
    },
    /// The bot has loaded, and the agent moves first.
    Ready,
}

pub trait Channel {
    fn receive(&mut self) -> Result<Request>;
    fn send(&mut self, answer: &Answer) -> Result<()>;
}

struct Agent<'a, 'b> {
    channel: &'a RefCell<&'b mut dyn Channel>,
    /// Receives the request that came in place of a move.
    next: &'a RefCell<Option<Request>>,
    opening_length: usize,
}

impl Player for Agent<'_, '_> {
    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        let mut channel = self.channel.borrow_mut();
        if turn.board.moves().len() == self.opening_length {
            channel.send(&Answer::Ready)?;
        }
        Ok(Reply::untimed(match channel.receive()? {
            Request::Move(number) => number,
            other => {
                self.next.replace(Some(other));
                1
            }
        }))
    }
}

pub fn run(
    bot: PathBuf,
    mut play: PlayOptions,
    channel: &mut dyn Channel,
    caller: Caller,
) -> Result<()> {
    let (typed, scratch) = (BotArg::parse_all([&bot])?, Scratch::new()?);
    let (rules, seed) = play.reconcile(None, caller)?;
    let settings =
        HostSettings { games_a_process: u64::MAX, ..play.host_settings(rules, &typed, None) };
    let bots = play.enter(&typed, Some(0), &scratch, &settings, caller)?;
    let host = play.start_host(&scratch, settings, &bots, caller)?;
    let bot = &bots[0];
    if let Some(fault) = bot.try_loading(&host, seed, caller.cancel)? {
        refuse!("{}", setup::with_traceback(bot, &fault, &host));
    }
    let reloading = bot.reloading_player(&host, caller.cancel).filter(|_| !host.rules.keep_alive);
    let rules =
        Rules { keep_alive: host.rules.keep_alive || reloading.is_some(), ..host.rules.clone() };
    let player = reloading.unwrap_or_else(|| bot.player(&host, caller.cancel));
    let (channel, next) = (&RefCell::new(channel), &RefCell::new(None));
    let agent_name = &format!("the rival of {}", bot.name);
    let mut bot = Contestant { name: &bot.name, identity: bot.identity(), player };
    loop {
        caller.cancel.check()?;
        let request = next.take().map_or_else(|| channel.borrow_mut().receive(), Ok)?;
        let Request::Start { opening, seed, agent_is_first } = request else { return Ok(()) };
        let opening = Opening::new(opening, rules.max_move).map_err(Error::Input)?;
        let player = Box::new(Agent { channel, next, opening_length: opening.moves().len() });
        let mut agent = Contestant { name: agent_name, identity: Identity::default(), player };
        let seat = if agent_is_first { Seat::Second } else { Seat::First };
        let game = Game { rules: rules.clone(), ..host.game(1, seed, &opening) };
        let record =
            game.play(seat.arrange(&mut bot, &mut agent), &mut |made| match made.seat == seat {
                true => channel.borrow_mut().send(&Answer::Move(made.number)),
                false => Ok(()),
            })?;
        if let Some((loss, forfeit)) = of_loss(&record, seat).zip(record.forfeit.as_ref()) {
            channel.borrow_mut().send(&Answer::Forfeit {
                forfeit: loss.to_string(),
                traceback: record.traceback(seat).map(String::from),
                is_of_loading: forfeit.loading,
            })?;
        }
    }
}
