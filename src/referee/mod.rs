//! One game as a state machine with no I/O. Every command judges through it.
//!
//! `Referee::next` says what it waits for, `loaded` and `reply` answer that, and the last step
//! holds the record. `Game::play` runs this loop for players that can be called and waited for.

mod player;
mod verify;

use std::time::Duration;

pub use player::{Contestant, FunctionTime, Player};
pub use verify::verify;

use crate::error::{Error, Result};
use crate::game::{Board, Opening};
use crate::record::{
    BotNotes, Cause, CauseKind, FORMAT, Forfeit, Hint, Identity, Reason, Record, Seat, Stage,
};
use crate::rules::{self, Remaining, Rules, TimeArg};
use crate::seed::Seed;
use crate::verdict;

/// All that is fixed before a game, except who plays it.
#[derive(Clone)]
pub struct Game {
    pub id: u64,
    pub seed: Seed,
    pub opening: Opening,
    pub rules: Rules,
    pub sandbox: Vec<String>,
}

pub struct Referee {
    game: Game,
    bots: [(String, Identity); 2],
    /// The game's rules, each with that seat's clock.
    rules: [Rules; 2],
    board: Board,
    times: Vec<f64>,
    time_left: [Duration; 2],
    /// How many of the bots have tried to load.
    loaded: usize,
    faults: [Option<Fault>; 2],
    /// The time charged for the turn in which a bot forfeited.
    last_charge: Duration,
}

pub enum Step<'a> {
    /// Load this seat's bot. They load one at a time, so that neither runs while the other loads.
    Load(Seat),
    Move(Turn<'a>),
    /// The record lacks only what the bots printed.
    Over(Box<Record>),
}

/// Whose turn it is, and what its `nextMove` is given.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub seat: Seat,
    pub board: &'a Board,
    pub time_left: Duration,
    pub rules: &'a Rules,
}

pub struct Reply {
    /// The number that the player named, legal or not.
    pub answer: Result<i64, Fault>,
    /// The time taken, in whole microseconds. The referee has no other source of time.
    pub charged: Duration,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub cause: Box<Cause>,
    pub returned: Option<String>,
    pub traceback: Option<String>,
}

/// A legal move, with the board and the clocks after it.
pub struct Move<'a> {
    pub board: &'a Board,
    pub seat: Seat,
    pub number: u32,
    pub time_left: [Duration; 2],
}

impl Game {
    pub fn seed_of(&self, seat: Seat) -> Seed {
        self.seed.derive("seat", usize::from(seat) as u64)
    }
}

impl<'a> Turn<'a> {
    pub fn first(board: &'a Board, rules: &'a Rules) -> Turn<'a> {
        Turn { seat: Seat::First, board, time_left: rules::duration(rules.clock), rules }
    }

    /// Whether `remainingMoves` holds the board's legal moves. Otherwise it is empty.
    pub fn lists_legal_moves(&self) -> bool {
        self.board.is_finite() || self.rules.remaining == Remaining::Always
    }

    pub fn time_argument(&self) -> f64 {
        rules::seconds(match self.rules.time_arg {
            TimeArg::Left => self.time_left,
            TimeArg::Used => rules::duration(self.rules.clock).saturating_sub(self.time_left),
        })
    }
}

impl Reply {
    pub fn untimed(number: u32) -> Reply {
        Reply { answer: Ok(number.into()), charged: Duration::ZERO }
    }
}

impl Fault {
    pub fn new(kind: CauseKind, stage: Stage) -> Fault {
        Fault { cause: Cause { kind, stage, file: None }.into(), returned: None, traceback: None }
    }

    /// The commonest crash of a first bot is to pick from `remainingMoves` before it has any moves.
    fn note_empty_list(&mut self) {
        if let CauseKind::Raised { exception, hint, .. } = &mut self.cause.kind
            && exception == "IndexError"
        {
            hint.get_or_insert(Hint::EmptyList);
        }
    }
}

impl Referee {
    /// `bots` holds each one's name and identity, in seat order.
    pub fn new(game: Game, bots: [(String, Identity); 2]) -> Result<Referee> {
        let board = Opening::replay(game.opening.moves(), game.rules.max_move);
        let rules = bots.each_ref().map(|(_, bot)| bot.settings.rules(&game.rules).into_owned());
        Ok(Referee {
            board: board.map_err(Error::Input)?,
            times: Vec::new(),
            time_left: rules.each_ref().map(|rules| rules::duration(rules.clock)),
            rules,
            loaded: 0,
            faults: [None, None],
            last_charge: Duration::ZERO,
            game,
            bots,
        })
    }

    pub fn next(&self) -> Step<'_> {
        match (Seat::BOTH.get(self.loaded), self.seat_to_move()) {
            (Some(&seat), _) => Step::Load(seat),
            (None, Some(seat)) => Step::Move(self.turn(seat)),
            (None, None) => Step::Over(self.record().into()),
        }
    }

    /// Answers `Step::Load`, and does nothing at any other step.
    pub fn loaded(&mut self, fault: Option<Fault>) {
        if let Some(slot) = self.faults.get_mut(self.loaded) {
            (*slot, self.loaded) = (fault, self.loaded + 1);
        }
    }

    /// Answers `Step::Move`, and does nothing at any other step. Gives the move if it stands.
    pub fn reply(&mut self, Reply { answer, charged }: Reply) -> Option<Move<'_>> {
        let seat = self.seat_to_move()?;
        let fault = |kind, number: Option<i64>| Fault {
            returned: number.map(|number| number.to_string()),
            ..Fault::new(kind, Stage::Playing)
        };
        let is_late = charged >= self.time_left[seat];
        let judged = match answer {
            Err(fault) if !is_late || fault.cause.reason() == Reason::Timeout => Err(fault),
            Ok(number) if !is_late => (self.board.play(number))
                .map_err(|why| fault(CauseKind::IllegalMove { why }, Some(number))),
            late => Err(fault(CauseKind::OutOfTime, late.ok())),
        };
        match judged {
            Ok(number) => {
                self.time_left[seat] -= charged;
                self.times.push(rules::seconds(charged));
                Some(Move { board: &self.board, seat, number, time_left: self.time_left })
            }
            Err(mut fault) => {
                if !self.turn(seat).lists_legal_moves() {
                    fault.note_empty_list();
                }
                (self.faults[seat], self.last_charge) = (Some(fault), charged);
                None
            }
        }
    }

    fn turn(&self, seat: Seat) -> Turn<'_> {
        Turn { seat, board: &self.board, time_left: self.time_left[seat], rules: &self.rules[seat] }
    }

    /// `None` until both bots have loaded, and once the game is over.
    fn seat_to_move(&self) -> Option<Seat> {
        let is_playing = self.loaded == 2 && matches!(self.faults, [None, None]);
        (is_playing && self.board.legal_count() > 1).then(|| Seat::to_move_after(self.times.len()))
    }

    fn record(&self) -> Record {
        let (game, next_seat) = (&self.game, Seat::to_move_after(self.times.len()));
        let (loser, reason) = match &self.faults {
            [Some(_), Some(_)] => (None, Reason::LoadError),
            [Some(fault), None] => (Some(Seat::First), fault.cause.reason()),
            [None, Some(fault)] => (Some(Seat::Second), fault.cause.reason()),
            [None, None] if self.board.only_one_left() => (Some(next_seat), Reason::ForcedOne),
            [None, None] => (Some(next_seat.other()), Reason::NamedOne),
        };
        let forfeit = self.faults.iter().flatten().next().map(|fault| Forfeit {
            returned: fault.returned.clone(),
            time: rules::seconds(self.last_charge),
            loading: fault.cause.stage != Stage::Playing,
        });
        let bots = self.bots.iter().zip(&self.faults).map(|((name, identity), fault)| BotNotes {
            name: name.clone(),
            identity: identity.clone(),
            output: String::new(),
            traceback: fault.as_ref().and_then(|fault| fault.traceback.clone()),
            cause: fault.as_ref().map(|fault| (*fault.cause).clone()),
            failed_cells: Vec::new(),
            paths: None,
        });
        let [first, second] = self.bots.each_ref().map(|(name, _)| name.clone());
        let record = Record {
            format: FORMAT,
            id: game.id,
            seed: game.seed,
            first,
            second,
            opening: game.opening.moves().to_vec(),
            moves: self.board.moves()[game.opening.moves().len()..].to_vec(),
            times: self.times.clone(),
            winner: loser.map(|loser| self.bots[loser.other()].0.clone()),
            reason,
            detail: String::new(),
            forfeit,
            rules: game.rules.clone(),
            sandbox: game.sandbox.clone(),
            bots: bots.collect(),
        };
        Record { detail: verdict::sentence(&record), ..record }
    }
}

#[cfg(test)]
mod tests;
