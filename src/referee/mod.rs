//! One game: the turn loop, the clocks and the verdict. Every command judges through it.

mod audit;
mod verify;

use std::time::Duration;

pub use audit::Audit;
pub use verify::verify;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::{Board, Opening};
use crate::player::{Entrant, Fault, Host, Player};
use crate::record::{BotNotes, CauseKind, FORMAT, Forfeit, Identity, Reason, Record, Seat, Stage};
use crate::rules::{self, Rules};
use crate::seed::Seed;
use crate::workers;

/// Whoever sits in a seat.
pub struct Contestant<'a> {
    pub name: &'a str,
    pub identity: Identity,
    pub player: Box<dyn Player + 'a>,
}

impl<'a> Contestant<'a> {
    pub fn new(entrant: &'a Entrant, host: &'a Host, cancel: &'a Cancel) -> Contestant<'a> {
        let player = entrant.player(host, cancel);
        Contestant { name: &entrant.name, identity: entrant.identity(), player }
    }
}

pub struct Game<'a> {
    pub id: u64,
    pub seed: Seed,
    pub opening: &'a Opening,
    pub rules: &'a Rules,
    pub sandbox: Vec<String>,
}

/// A legal move, as it is made.
pub struct Move<'a> {
    pub board: &'a Board,
    pub seat: Seat,
    pub number: u32,
    pub time_left: [Duration; 2],
}

enum Ending {
    OnTheBoard { loser: Seat, reason: Reason },
    Forfeit { loser: Seat, fault: Fault, charged: Duration },
    NotLoaded([Option<Fault>; 2]),
}

impl<'a> Game<'a> {
    pub fn new(id: u64, seed: Seed, opening: &'a Opening, host: &'a Host) -> Game<'a> {
        let sandbox = host.sandbox.layers().iter().map(ToString::to_string).collect();
        Game { id, seed, opening, rules: &host.rules, sandbox }
    }

    /// `seated` is in seat order.
    pub fn play(
        &self,
        mut seated: [&mut Contestant; 2],
        on_move: &mut dyn FnMut(&Move) -> Result<()>,
    ) -> Result<Record> {
        for (index, contestant) in (0..).zip(&mut seated) {
            contestant.player.prepare(self.seed.derive("seat", index), self.rules)?;
        }
        let mut board =
            Opening::replay(self.opening.moves(), self.rules.max_move).map_err(Error::Input)?;
        let mut times = Vec::new();
        // One at a time, so that neither runs while the other loads.
        let ending = match [seated[Seat::First].player.load()?, seated[Seat::Second].player.load()?]
        {
            [None, None] => self.take_turns(&mut board, &mut seated, &mut times, on_move)?,
            faults => Ending::NotLoaded(faults),
        };
        Ok(self.record(&board, seated, times, ending))
    }

    fn take_turns(
        &self,
        board: &mut Board,
        seated: &mut [&mut Contestant; 2],
        times: &mut Vec<f64>,
        on_move: &mut dyn FnMut(&Move) -> Result<()>,
    ) -> Result<Ending> {
        let mut time_left = [rules::duration(self.rules.clock); 2];
        let fault = |kind, number: Option<i64>| Fault {
            returned: number.map(|number| number.to_string()),
            ..Fault::new(kind, Stage::Playing)
        };
        loop {
            let seat = Seat::to_move_after(times.len());
            if board.only_one_left() {
                return Ok(Ending::OnTheBoard { loser: seat, reason: Reason::ForcedOne });
            }
            let reply = seated[seat].player.choose(board, time_left[seat])?;
            let is_late = reply.charged >= time_left[seat];
            let judged = match reply.answer {
                Err(fault) if !is_late || fault.cause.reason() == Reason::Timeout => Err(fault),
                Ok(number) if !is_late => board
                    .play(number)
                    .map_err(|why| fault(CauseKind::IllegalMove { why }, Some(number))),
                late => Err(fault(CauseKind::OutOfTime, late.ok())),
            };
            let number = match judged {
                Ok(number) => number,
                Err(fault) => {
                    return Ok(Ending::Forfeit { loser: seat, fault, charged: reply.charged });
                }
            };
            time_left[seat] -= reply.charged;
            times.push(rules::seconds(reply.charged));
            on_move(&Move { board, seat, number, time_left })?;
            if number == 1 {
                return Ok(Ending::OnTheBoard { loser: seat, reason: Reason::NamedOne });
            }
        }
    }

    fn record(
        &self,
        board: &Board,
        seated: [&mut Contestant; 2],
        times: Vec<f64>,
        ending: Ending,
    ) -> Record {
        let (loser, reason, forfeit, faults) = match ending {
            Ending::OnTheBoard { loser, reason } => (Some(loser), reason, None, [None, None]),
            Ending::Forfeit { loser, fault, charged } => {
                let (returned, time) = (fault.returned.clone(), rules::seconds(charged));
                let forfeit = Forfeit { returned, time, loading: false };
                (Some(loser), fault.cause.reason(), Some(forfeit), loser.arrange(Some(fault), None))
            }
            Ending::NotLoaded(faults) => {
                let (loser, reason) = match &faults {
                    [Some(fault), None] => (Some(Seat::First), fault.cause.reason()),
                    [None, Some(fault)] => (Some(Seat::Second), fault.cause.reason()),
                    _ => (None, Reason::LoadError),
                };
                (loser, reason, Some(Forfeit { returned: None, time: 0.0, loading: true }), faults)
            }
        };
        let names = seated.each_ref().map(|contestant| contestant.name);
        let notes = seated.into_iter().zip(faults).map(|(contestant, fault)| {
            let (cause, traceback) = fault.map(|fault| (*fault.cause, fault.traceback)).unzip();
            BotNotes {
                name: contestant.name.to_owned(),
                identity: contestant.identity.clone(),
                output: contestant.player.finish(cause.is_some()),
                traceback: traceback.flatten(),
                cause,
            }
        });
        Record {
            format: FORMAT,
            id: self.id,
            seed: self.seed,
            first: names[Seat::First].to_owned(),
            second: names[Seat::Second].to_owned(),
            opening: self.opening.moves().to_vec(),
            moves: board.moves()[self.opening.moves().len()..].to_vec(),
            times,
            winner: loser.map(|loser| names[loser.other()].to_owned()),
            reason,
            detail: String::new(),
            forfeit,
            rules: self.rules.clone(),
            sandbox: self.sandbox.clone(),
            bots: notes.collect(),
        }
    }
}

/// Loads each bot outside any game, and gives those that fail.
pub fn try_loading<'a>(
    bots: impl IntoIterator<Item = &'a Entrant>,
    host: &Host,
    seed: Seed,
    jobs: usize,
    cancel: &Cancel,
) -> Result<Vec<(&'a Entrant, Fault)>> {
    let bots = Vec::from_iter(bots);
    let faults = workers::map(jobs, cancel, &bots, |bot| {
        let mut player = bot.player(host, cancel);
        player.prepare(seed.derive("trial load", 0), &host.rules)?;
        player.load()
    })?;
    Ok(bots.into_iter().zip(faults).filter_map(|(bot, fault)| Some((bot, fault?))).collect())
}

#[cfg(test)]
mod tests;
