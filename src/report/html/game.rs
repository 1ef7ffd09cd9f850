//! One game as a page shows it, and the move that lost it.

use serde::Serialize;

use super::private::anonymised;
use super::words;
use crate::record::{Reason, Record, Seat};
use crate::referee::verify;
use crate::review::Review;
use crate::text::{grouped, slug};
use crate::tournament::PublicNames;

pub struct DetailLevel {
    pub logs: bool,
    pub longest_log: usize,
    pub longest_game: usize,
    /// If ids are not unique, a game's key needs more than its id.
    pub ids_are_unique: bool,
}

#[derive(Serialize)]
pub struct Game {
    /// Its name in a web address, which depends on nothing but the game.
    pub key: String,
    pub id: u64,
    /// Which of its match's two bots has the first seat.
    pub first: usize,
    pub winner: Option<Seat>,
    /// It is `None` for moves that nobody judged.
    pub reason: Option<Reason>,
    loss: String,
    pub turning: TurningPoint,
    #[serde(flatten)]
    course: ShownMoves,
    #[serde(skip_serializing_if = "Option::is_none")]
    logs: Option<[String; 2]>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ShownMoves {
    Shown(Moves),
    Unshown { unshown: String },
}

#[derive(Serialize)]
struct Moves {
    cap: u32,
    /// Each seat's seconds, unless the game had no clocks.
    clocks: Option<[f64; 2]>,
    opening: Vec<u32>,
    moves: Vec<u32>,
    /// The time of each move, and then of the turn that forfeited, if one did.
    microseconds: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mistakes: Vec<ShownMistake>,
    /// The first and the last step of each run of moves that were not judged.
    unjudged: Vec<[usize; 2]>,
}

/// A step is a move's number, from 1, the opening aside.
#[derive(Clone, Serialize)]
pub struct ShownMistake {
    step: usize,
    named: u32,
    better: Option<u32>,
    without_cap: bool,
}

#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TurningPoint {
    Forfeit {
        step: usize,
    },
    /// The loser's last mistake, after which it never had a win again.
    Mistake(ShownMistake),
    /// This move was not judged, and no later move of the loser's would have helped.
    Unjudged {
        step: usize,
        named: u32,
    },
    /// No move of the loser's would ever have helped.
    Opening {
        step: usize,
    },
    Unknown {
        step: usize,
    },
}

/// Gives what one bot printed, and then its traceback.
pub fn shown_log(record: &Record, seat: Seat, longest: usize) -> String {
    let bot = record.bot(seat).into_iter();
    let texts = bot.flat_map(|bot| [Some(&bot.output), bot.traceback.as_ref()]).flatten();
    let texts = texts.filter(|text| !text.is_empty());
    texts.map(|text| words::log(text.trim_end(), record, longest) + "\n").collect()
}

impl ShownMoves {
    fn too_many(count: usize) -> ShownMoves {
        let unshown = format!("Its {} moves are too many for this page.", grouped(count));
        ShownMoves::Unshown { unshown }
    }
}

impl Game {
    /// Legal moves that nobody judged, and that need not have ended a game.
    pub fn of_moves(moves: Vec<u32>, cap: u32, detail: &DetailLevel) -> Game {
        let (step, (opening, microseconds, mistakes, unjudged)) = (moves.len(), Default::default());
        let moves = Moves { cap, clocks: None, opening, moves, microseconds, mistakes, unjudged };
        Game {
            key: String::new(),
            id: 0,
            first: 0,
            winner: None,
            reason: None,
            loss: String::new(),
            turning: TurningPoint::Unknown { step },
            course: match step > detail.longest_game {
                true => ShownMoves::too_many(step),
                false => ShownMoves::Shown(moves),
            },
            logs: None,
        }
    }

    pub fn of(record: &Record, detail: &DetailLevel, names: &PublicNames) -> Game {
        let public = &anonymised(record, names, detail.logs);
        let (made, longest) = (record.moves.len(), detail.longest_game);
        let course = match verify(record) {
            Err(_) => ShownMoves::Unshown {
                unshown:
                    "Its stored moves, times or result failed verification, so it cannot be shown."
                        .into(),
            },
            Ok(()) if record.opening.len() + made > longest => ShownMoves::too_many(made),
            Ok(()) => ShownMoves::Shown(Moves::of(record)),
        };
        let log = |seat: Seat| shown_log(public, seat, detail.longest_log);
        let logs = detail.logs.then(|| Seat::BOTH.map(log));
        let key = record.id.to_string();
        let own = || {
            format!("{} {:?} {:?} {:?}", record.seed, record.names(), record.opening, record.moves)
        };
        Game {
            key: if detail.ids_are_unique { key } else { slug(&key, Some(&own())) },
            id: record.id,
            first: 0,
            winner: record.winning_seat(),
            reason: Some(record.reason),
            loss: words::loss(public, detail.logs),
            turning: match record.reason.is_forfeit() {
                true => TurningPoint::Forfeit { step: made + 1 },
                false => TurningPoint::Unknown { step: made },
            },
            course,
            logs: logs.filter(|logs| logs.iter().any(|log| !log.is_empty())),
        }
    }

    /// Gives the record if its moves are shown. It has no bots, so `@awkward` is reviewed too.
    pub fn for_review(&self, record: Record) -> Option<Record> {
        matches!(self.course, ShownMoves::Shown(_)).then(|| Record { bots: Vec::new(), ..record })
    }

    pub fn mark(&mut self, Review { mistakes, unjudged }: Review) {
        let ShownMoves::Shown(course) = &mut self.course else { return };
        let shown = mistakes.iter().map(|mistake| ShownMistake {
            step: mistake.index + 1,
            named: mistake.number,
            better: mistake.better,
            without_cap: mistake.without_cap,
        });
        course.mistakes = shown.collect();
        let runs = unjudged.chunk_by(|a, b| a + 1 == *b);
        course.unjudged = runs.map(|run| [run[0] + 1, run[run.len() - 1] + 1]).collect();
        let Some(winner) = self.winner.filter(|_| !self.reason.is_some_and(Reason::is_forfeit))
        else {
            return;
        };
        let is_losers = |index: usize| Seat::to_move_after(index) != winner;
        let mistake = course.mistakes.iter().rfind(|mistake| is_losers(mistake.step - 1));
        self.turning = match (mistake, unjudged.into_iter().rfind(|&index| is_losers(index))) {
            (Some(mistake), index) if index < Some(mistake.step) => {
                TurningPoint::Mistake(mistake.clone())
            }
            (_, Some(index)) => {
                TurningPoint::Unjudged { step: index + 1, named: course.moves[index] }
            }
            _ => TurningPoint::Opening { step: 0 },
        };
    }
}

impl Moves {
    fn of(record: &Record) -> Moves {
        let last_turn = record.forfeit.as_ref().map(|forfeit| &forfeit.time);
        let times = record.times.iter().chain(last_turn);
        Moves {
            cap: record.rules.max_move,
            clocks: Some(Seat::BOTH.map(|seat| record.clock(seat))),
            opening: record.opening.clone(),
            moves: record.moves.clone(),
            microseconds: times.map(|time| (time * 1e6).round() as u64).collect(),
            mistakes: Vec::new(),
            unjudged: vec![[1, record.moves.len()]],
        }
    }
}
