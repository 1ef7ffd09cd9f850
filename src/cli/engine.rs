//! `engine`: the boards and the solver behind the Python package, a JSON line each way.
//!
//! The command is hidden and may change freely, since the package and the binary come in one wheel.

use std::collections::{HashMap, VecDeque};
use std::io::BufRead;
use std::path::PathBuf;

use clap::Parser;
use serde::{Deserialize, Serialize};

use super::solve::SolveFlags;
use super::{Exit, console};
use crate::caller::Caller;
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::game::{Board, Opening, parse_numbers};
use crate::matches::{Level, OpeningOptions};
use crate::notebook;
use crate::record::Record;
use crate::seed::Seed;
use crate::setup::values;
use crate::solver::{Analysis, Solver};
use crate::solving::{Session, with_session};
use crate::turn::Appraisal;

/// A list this short comes with every move, which saves asking for it.
const LONGEST_UNASKED_LIST: u32 = 256;
/// A training loop asks for a verdict on every move, so each must be quick.
const STATES_A_VERDICT: u64 = 2_000_000;
/// The caps of the boards that are kept add up to this, which is at most about 100 MB.
const ROOM: u64 = 128_000_000;
/// What any board counts for, beside its cap.
const ROOM_A_BOARD: u64 = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Open {
        id: u64,
        cap: String,
        moves: Vec<i64>,
    },
    Play(Game, i64),
    Check(Game, i64),
    /// The legal moves up to the cap, even if the gcd is not 1.
    List(Game),
    Solve {
        position: String,
        flags: Vec<String>,
    },
    Appraise {
        moves: Vec<u32>,
        cap: u32,
        number: u32,
    },
    /// `source` is what `--openings` takes. Of a level, `count` are drawn.
    Openings {
        source: PathBuf,
        cap: String,
        seed: Option<Seed>,
        count: usize,
    },
    /// Draws one opening, whose size the seed chooses.
    Draw {
        level: String,
        cap: u32,
        seed: Seed,
    },
    ShowGames(Vec<Record>),
    ShowMoves {
        moves: Vec<u32>,
        cap: u32,
    },
}

/// A game's id, and how many of its moves the caller has seen.
#[derive(Deserialize)]
struct Game(u64, usize);

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    State {
        over: bool,
        remaining: Option<Vec<u32>>,
    },
    Legal(bool),
    Remaining(Vec<u32>),
    Solution(Box<Analysis>),
    Appraisal(Appraisal),
    Openings(Vec<Vec<u32>>),
    Page(String),
    Illegal(String),
    Error(String),
    /// The caller holds the moves, and opens the game again.
    Forgotten(bool),
}

/// The oldest makes room.
#[derive(Default)]
struct Boards {
    by_id: HashMap<u64, Board>,
    by_age: VecDeque<(u64, u64)>,
    room_taken: u64,
}

impl Boards {
    fn keep(&mut self, id: u64, board: Board) {
        let room = u64::from(board.cap()) + ROOM_A_BOARD;
        self.room_taken += room;
        while self.room_taken > ROOM
            && let Some((id, room)) = self.by_age.pop_front()
        {
            self.by_id.remove(&id);
            self.room_taken -= room;
        }
        self.by_age.push_back((id, room));
        self.by_id.insert(id, board);
    }

    fn get(&mut self, Game(id, moves): Game) -> Result<&mut Board, Reply> {
        let board = self.by_id.get_mut(&id).filter(|board| board.moves().len() == moves);
        board.ok_or(Reply::Forgotten(true))
    }
}

#[derive(Default)]
struct Engine {
    boards: Boards,
    /// It draws the openings, and gets quicker at that as it learns.
    drawer: Solver<'static>,
    /// The last that were given, since parsing them costs more than a small solve.
    flags: Option<(Vec<String>, SolveFlags)>,
}

impl Engine {
    fn answer(&mut self, request: Request, session: &mut Session) -> Result<Reply, Reply> {
        match request {
            Request::Open { id, cap, moves } => {
                let mut board = Board::new(read_cap(&cap)?);
                moves.into_iter().try_for_each(|number| play(&mut board, number))?;
                let state = state(&board);
                self.boards.keep(id, board);
                Ok(state)
            }
            Request::Play(game, number) => {
                let board = self.boards.get(game)?;
                play(board, number).map(|()| state(board))
            }
            Request::Check(game, number) => {
                let board = self.boards.get(game)?;
                Ok(Reply::Legal(u32::try_from(number).is_ok_and(|number| board.is_legal(number))))
            }
            Request::List(game) => {
                Ok(Reply::Remaining(self.boards.get(game)?.legal_moves().collect()))
            }
            Request::Solve { position, flags } => {
                let flags = self.parse(flags).map_err(Reply::Error)?;
                let analysis = session.solve(parse_numbers(&position), &flags.resolve());
                Ok(Reply::Solution(analysis.map_err(Reply::Error)?.into()))
            }
            Request::Appraise { moves, cap, number } => {
                let board = Opening::replay(&moves, cap).map_err(Reply::Error)?;
                Ok(Reply::Appraisal(Appraisal::of(
                    &board,
                    number,
                    STATES_A_VERDICT,
                    &Cancel::default(),
                )))
            }
            Request::Openings { source, cap, seed, count } => {
                let options = OpeningOptions { moves: None, file: Some(source) };
                let caller = Caller { cancel: &Cancel::default(), listen: &drop };
                let openings =
                    options.read(read_cap(&cap)?, seed.map_or_else(Seed::draw, Ok)?, caller)?;
                let count = if options.are_balanced() { count } else { usize::MAX };
                Ok(listed(openings.take(count)))
            }
            Request::Draw { level, cap, seed } => Ok(listed(
                Level::named(&level).and_then(|level| level.opening(seed, cap, &mut self.drawer)),
            )),
            Request::ShowGames(records) => Ok(Reply::Page(notebook::page_of_games(records)?)),
            Request::ShowMoves { moves, cap } => {
                Ok(Reply::Page(notebook::page_of_moves(moves, cap)?))
            }
        }
    }

    fn parse(&mut self, words: Vec<String>) -> Result<&SolveFlags, String> {
        let known = match self.flags.take().filter(|(last, _)| *last == words) {
            Some(known) => known,
            None => {
                let flags = SolveFlags::try_parse_from([&"solve".into()].into_iter().chain(&words));
                (words, flags.map_err(|error| error.to_string())?)
            }
        };
        Ok(&self.flags.insert(known).1)
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Reply {
        Reply::Error(error.to_string())
    }
}

fn read_cap(typed: &str) -> Result<u32, Reply> {
    values::cap(typed).map_err(|cause| Reply::Error(format!("max_move: {cause}")))
}

fn listed(openings: impl IntoIterator<Item = Opening>) -> Reply {
    Reply::Openings(openings.into_iter().map(|opening| opening.moves().to_vec()).collect())
}

fn play(board: &mut Board, number: i64) -> Result<(), Reply> {
    board.play(number).map(drop).map_err(|why| Reply::Illegal(why.to_string()))
}

/// As a bot is given it.
fn remaining(board: &Board) -> Vec<u32> {
    if board.is_finite() { board.legal_moves().collect() } else { Vec::new() }
}

fn state(board: &Board) -> Reply {
    let is_short = !board.is_finite() || board.legal_count() <= LONGEST_UNASKED_LIST;
    Reply::State { over: board.legal_count() <= 1, remaining: is_short.then(|| remaining(board)) }
}

pub fn run() -> Result<Exit> {
    let mut engine = Engine::default();
    with_session(drop, |session| {
        for line in std::io::stdin().lock().split(b'\n') {
            let line = line.or_input(|| "cannot read stdin".into())?;
            let request = serde_json::from_slice(&line).map_err(|_| {
                Reply::Error("sylver-judge and its Python package have different versions. Install the wheel again".into())
            });
            let (Ok(reply) | Err(reply)) =
                request.and_then(|request| engine.answer(request, session));
            console::print_json(&reply)?;
        }
        Ok(Exit::Success)
    })
}
