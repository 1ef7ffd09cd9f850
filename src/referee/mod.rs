//! One game: the turn loop, the clocks and the verdict. Every command judges through it.

mod record;
mod verify;

use std::time::Duration;

pub use record::{BotNotes, FORMAT, Forfeit, Record};
pub use verify::verify;

use crate::error::{Error, Result};
use crate::game::{Board, Illegal, Opening};
use crate::player::{Entrant, Fault, Host, Player, Reason};
use crate::rules::{self, Rules};
use crate::seed::Seed;

pub struct Seat<'a> {
    pub name: &'a str,
    pub sha256: Option<&'a str>,
    pub player: Box<dyn Player + 'a>,
}

impl<'a> Seat<'a> {
    pub fn new(entrant: &'a Entrant, host: &'a Host) -> Seat<'a> {
        Seat { name: &entrant.name, sha256: entrant.sha256(), player: entrant.player(host) }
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
pub struct Played<'a> {
    pub board: &'a Board,
    pub number: u32,
    pub time_left: [Duration; 2],
}

enum Ending {
    OnTheBoard { loser: usize, reason: Reason },
    Forfeit { loser: usize, fault: Fault, charged: Duration },
    NotLoaded([Option<Fault>; 2]),
}

impl<'a> Game<'a> {
    pub fn new(id: u64, seed: Seed, opening: &'a Opening, host: &'a Host) -> Game<'a> {
        let sandbox = host.sandbox.layers().iter().map(ToString::to_string).collect();
        Game { id, seed, opening, rules: &host.rules, sandbox }
    }

    /// The first seat makes the first move after the opening.
    pub fn play(
        &self,
        mut seats: [&mut Seat; 2],
        on_move: &mut dyn FnMut(&Played) -> Result<()>,
    ) -> Result<Record> {
        for (index, seat) in (0..).zip(&mut seats) {
            seat.player.prepare(self.seed.derive("seat", index), self.rules)?;
        }
        let mut board =
            Opening::replay(self.opening.moves(), self.rules.max_move).map_err(Error::Input)?;
        let mut times = Vec::new();
        // One at a time, so that neither runs while the other loads.
        let ending = match [seats[0].player.load()?, seats[1].player.load()?] {
            [None, None] => self.take_turns(&mut board, &mut seats, &mut times, on_move)?,
            faults => Ending::NotLoaded(faults),
        };
        Ok(self.record(&board, seats, times, ending))
    }

    fn take_turns(
        &self,
        board: &mut Board,
        seats: &mut [&mut Seat; 2],
        times: &mut Vec<f64>,
        on_move: &mut dyn FnMut(&Played) -> Result<()>,
    ) -> Result<Ending> {
        let mut time_left = [rules::duration(self.rules.clock); 2];
        loop {
            let seat = times.len() % 2;
            if board.only_one_left() {
                return Ok(Ending::OnTheBoard { loser: seat, reason: Reason::ForcedOne });
            }
            let reply = seats[seat].player.choose(board, time_left[seat])?;
            let is_late = reply.charged >= time_left[seat];
            let judged = match reply.answer {
                Ok(number) if is_late => Err(Fault {
                    returned: Some(number.to_string()),
                    ..Fault::out_of_time(self.rules.clock)
                }),
                Err(fault) if is_late && fault.reason != Reason::Timeout => {
                    Err(Fault::out_of_time(self.rules.clock))
                }
                Ok(number) => board.play(number).map_err(|illegal| illegal_move(number, &illegal)),
                Err(fault) => Err(fault),
            };
            let number = match judged {
                Ok(number) => number,
                Err(fault) => {
                    return Ok(Ending::Forfeit { loser: seat, fault, charged: reply.charged });
                }
            };
            time_left[seat] -= reply.charged;
            times.push(rules::seconds(reply.charged));
            on_move(&Played { board, number, time_left })?;
            if number == 1 {
                return Ok(Ending::OnTheBoard { loser: seat, reason: Reason::NamedOne });
            }
        }
    }

    fn record(
        &self,
        board: &Board,
        seats: [&mut Seat; 2],
        times: Vec<f64>,
        ending: Ending,
    ) -> Record {
        let mut faults = [None, None];
        let (loser, reason, forfeit) = match ending {
            Ending::OnTheBoard { loser, reason } => (Some(loser), reason, None),
            Ending::Forfeit { loser, fault, charged } => {
                let forfeit = Forfeit {
                    returned: fault.returned.clone(),
                    time: rules::seconds(charged),
                    loading: false,
                };
                (Some(loser), faults[loser].insert(fault).reason, Some(forfeit))
            }
            Ending::NotLoaded(failures) => {
                faults = failures;
                let (loser, reason) = match &faults {
                    [Some(fault), None] => (Some(0), fault.reason),
                    [None, Some(fault)] => (Some(1), fault.reason),
                    _ => (None, Reason::LoadError),
                };
                (loser, reason, Some(Forfeit { returned: None, time: 0.0, loading: true }))
            }
        };
        let names = [seats[0].name, seats[1].name];
        let detail = match (loser, reason) {
            (Some(loser), Reason::ForcedOne) => format!("{} was left with only 1", names[loser]),
            (Some(loser), Reason::NamedOne) => format!(
                "{} named 1 with other moves left. Name any other legal number to play on",
                names[loser]
            ),
            _ => {
                let faults = names
                    .iter()
                    .zip(&faults)
                    .filter_map(|(name, fault)| Some(format!("{name} {}", fault.as_ref()?.detail)));
                crate::text::joined(faults, ". ")
            }
        };
        let notes = seats.into_iter().zip(faults).map(|(seat, fault)| BotNotes {
            name: seat.name.to_owned(),
            sha256: seat.sha256.map(str::to_owned),
            output: seat.player.finish(fault.is_some()),
            traceback: fault.and_then(|fault| fault.traceback),
        });
        Record {
            format: FORMAT,
            id: self.id,
            seed: self.seed,
            first: names[0].to_owned(),
            second: names[1].to_owned(),
            opening: self.opening.moves().to_vec(),
            moves: board.moves()[self.opening.moves().len()..].to_vec(),
            times,
            winner: loser.map(|loser| names[1 - loser].to_owned()),
            reason,
            detail,
            forfeit,
            rules: self.rules.clone(),
            sandbox: self.sandbox.clone(),
            bots: notes.collect(),
        }
    }
}

fn illegal_move(number: i64, illegal: &Illegal) -> Fault {
    let cure = match illegal {
        Illegal::Sum(_) => {
            "Name a number that is not a sum of earlier moves; remainingMoves lists them once their gcd is 1"
        }
        _ => "Name a number from 2 up to the cap",
    };
    Fault {
        returned: Some(number.to_string()),
        ..Fault::new(Reason::IllegalMove, format!("played {illegal}. {cure}"))
    }
}

#[cfg(test)]
mod tests;
