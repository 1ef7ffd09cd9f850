//! Referees a stored game again: do its moves, times and result hold?

use itertools::Itertools;

use crate::game::{Board, Opening};
use crate::record::{Reason, Record, Seat, is_huge};
use crate::rules::CAPS;
use crate::text::one_line;

/// This is less than a clock's tick of a microsecond, and more than the rounding of a long sum.
const TOLERANCE: f64 = 5e-7;

/// The error names the first thing that does not hold.
pub fn verify(record: &Record) -> Result<(), String> {
    if !CAPS.contains(&record.rules.max_move)
        || Seat::BOTH.iter().any(|&seat| record.clock(seat) <= 0.0)
    {
        return Err("its rules have an invalid clock or cap".into());
    }
    if record.first == record.second {
        return Err("both seats have the same name".into());
    }
    if !record.bots.iter().map(|bot| &bot.name).eq(record.names()) {
        return Err("its list of bots does not match the names of its two players".into());
    }
    let board = replay(record)?;
    check_times(record)?;
    let loser = expected_loser(record, &board)?;
    let winner = loser.map(|loser| record.names()[loser.other()]);
    if record.winner.as_deref() != winner {
        let shown = |name: Option<&str>| one_line(name.unwrap_or("nobody"), 80);
        let stored = shown(record.winner.as_deref());
        return Err(format!("the winner is {}, not {stored}", shown(winner)));
    }
    check_causes(record, loser)
}

fn check_causes(record: &Record, loser: Option<Seat>) -> Result<(), String> {
    let holds = |seat: Seat| {
        let has_forfeited = record.reason.is_forfeit() && loser.is_none_or(|loser| loser == seat);
        record.cause(seat).map_or(!has_forfeited, |cause| {
            has_forfeited && (loser.is_none() || cause.reason() == record.reason)
        })
    };
    match Seat::BOTH.into_iter().all(holds) {
        true => Ok(()),
        false => Err("its result and its causes disagree on who forfeited, and why".into()),
    }
}

/// Larger numbers have no bearing on what was legal, or on whether only 1 is left, and a board
/// costs by its cap.
fn smallest_cap(record: &Record) -> u32 {
    let returned =
        record.forfeit.as_ref().and_then(|forfeit| forfeit.returned.as_ref()?.parse().ok());
    let named = record.opening.iter().chain(&record.moves).copied().chain(returned);
    named.fold(*CAPS.start(), u32::max).min(record.rules.max_move)
}

fn replay(record: &Record) -> Result<Board, String> {
    let mut board = Opening::replay(&record.opening, smallest_cap(record))
        .map_err(|cause| format!("the opening is illegal: {cause}"))?;
    for (count, &number) in (1..).zip(&record.moves) {
        if board.legal_count() <= 1 {
            return Err(format!("move {count} comes after the game was over"));
        }
        board
            .play(number.into())
            .map_err(|illegal| format!("move {count} is illegal: {illegal}"))?;
    }
    Ok(board)
}

fn check_times(record: &Record) -> Result<(), String> {
    if record.times.len() != record.moves.len() {
        let (moves, times) = (record.moves.len(), record.times.len());
        return Err(format!("it has {moves} moves but {times} times"));
    }
    let last_turn = record.forfeit.as_ref().map(|forfeit| &forfeit.time);
    if record.times.iter().chain(last_turn).any(|&time| time < 0.0) {
        return Err("one of its times is negative".into());
    }
    for (seat, name) in Seat::BOTH.into_iter().zip(record.names()) {
        let (used, clock) = (record.time_on_moves(seat), record.clock(seat));
        if used > clock + TOLERANCE {
            return Err(format!(
                "{}'s times add up to {used:.6} s, past its clock of {clock} s",
                one_line(name, 80)
            ));
        }
    }
    Ok(())
}

fn expected_loser(record: &Record, board: &Board) -> Result<Option<Seat>, String> {
    let reason = record.reason;
    let to_move = record.seat_to_move();
    if reason == Reason::LoadError || record.forfeit.as_ref().is_some_and(|forfeit| forfeit.loading)
    {
        return loser_at_loading(record);
    }
    let on_the_board = match board.legal_count() {
        0 => Some((Reason::NamedOne, to_move.other())),
        1 => Some((Reason::ForcedOne, to_move)),
        _ => None,
    };
    match on_the_board {
        Some((ending, _)) if ending != reason => {
            Err(format!("the moves end in {ending}, not {reason}"))
        }
        Some(_) if record.forfeit.is_some() => {
            Err("it ended without a forfeit, but a forfeit is recorded".into())
        }
        Some((_, loser)) => Ok(Some(loser)),
        None if reason.is_forfeit() => {
            check_forfeit(record, board, to_move).map(|()| Some(to_move))
        }
        None => Err(format!(
            "the reason is {reason}, but the game was not over: {} was legal",
            board.largest_legal()
        )),
    }
}

/// The moves cannot say who failed to load, so the record need only agree with itself.
fn loser_at_loading(record: &Record) -> Result<Option<Seat>, String> {
    let is_possible = match record.reason {
        Reason::LoadError => true,
        Reason::ResourceLimit => record.winner.is_some(),
        _ => false,
    };
    if !is_possible
        || !record.moves.is_empty()
        || record.forfeit.as_ref().is_some_and(|forfeit| !forfeit.loading)
    {
        return Err(format!(
            "its moves, its forfeit and the reason {} disagree on whether both bots loaded",
            record.reason
        ));
    }
    Ok(Seat::BOTH.into_iter().filter(|&seat| record.cause(seat).is_some()).exactly_one().ok())
}

fn check_forfeit(record: &Record, board: &Board, loser: Seat) -> Result<(), String> {
    let (reason, clock) = (record.reason, record.clock(loser));
    let used = record.time_used(loser);
    if reason == Reason::Timeout && used < clock - TOLERANCE {
        return Err(format!(
            "the reason is timeout, but the loser's times add up to only {used:.6} s of {clock} s"
        ));
    }
    if reason != Reason::Timeout && used > clock + TOLERANCE {
        return Err(format!(
            "the reason is {reason}, but the loser's time had run out: {used:.6} s of {clock} s"
        ));
    }
    let returned = match &record.forfeit {
        Some(forfeit) => forfeit.returned.as_deref(),
        None => return Err(format!("the reason is {reason}, but no forfeit is recorded")),
    };
    match (reason, returned) {
        (Reason::IllegalMove | Reason::NotAnInteger, None) => {
            Err(format!("the reason is {reason}, but it does not say what was returned"))
        }
        (Reason::IllegalMove, Some(returned)) => match returned.parse() {
            Ok(number) if board.check(number).is_ok() => {
                Err(format!("the reason is illegal_move, but {number} was legal"))
            }
            Err(_) if !is_huge(returned) => {
                Err("the reason is illegal_move, but what was returned is not a number".into())
            }
            _ => Ok(()),
        },
        (Reason::Crash | Reason::ResourceLimit | Reason::ProtocolError, Some(_)) => {
            Err(format!("the reason is {reason}, but the bot returned a value"))
        }
        _ => Ok(()),
    }
}
