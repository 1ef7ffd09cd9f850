//! The server's requests and their limits. None of them can name a path: a rival is chosen
//! from a list, and a visitor's bot is its text and a bare name.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak, mpsc};

use axum::body::Body;
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;

use super::draft::Draft;
use super::events::Events;
use super::guard::{Guard, protect};
use super::job_limit::JobLimit;
use super::jobs::{Job, Pairing, Repeat, Task};
use super::page;
use super::refusal::Refusal;
use super::visitor::Mailbox;
use crate::cancel::Cancel;
use crate::check::Scenario;
use crate::error::Result;
use crate::game::Opening;
use crate::player::{Entrant, Host};
use crate::record::Seat;
use crate::rules::Bytes;
use crate::seed::Seed;
use crate::text::one_line;

const LARGEST_BODY: usize = 1 << 20;
const LONGEST_OPENING: usize = 5000;
/// Each game holds a connection. A browser opens six to a server, and one must stay free for moves.
const MOST_GAMES: usize = 3;
const MOST_JOBS: usize = 2;

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Refusal {
        let text = match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                format!("A request may be at most {}.", Bytes(LARGEST_BODY as u64))
            }
            _ => one_line(&rejection.body_text(), 300),
        };
        Refusal(rejection.status(), text)
    }
}

fn bad(text: String) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, text)
}

struct AppState {
    rivals: Vec<String>,
    cap: u32,
    is_contained: bool,
    submit: mpsc::Sender<Job>,
    games: JobLimit,
    jobs: JobLimit,
    last_id: AtomicU64,
    cancel: Cancel,
    mailboxes: Mutex<HashMap<u64, Weak<Mailbox>>>,
}

type Shared = State<Arc<AppState>>;
type Posted<T> = Result<Json<T>, JsonRejection>;
type Answer = Result<Response, Refusal>;

pub fn router(
    guard: Guard,
    host: &Host,
    rivals: &[Entrant],
    submit: mpsc::Sender<Job>,
    cancel: &Cancel,
) -> Result<Router> {
    let state = AppState {
        rivals: rivals.iter().map(|rival| rival.name.clone()).collect(),
        cap: host.rules.max_move,
        is_contained: host.sandbox.keeps_every_promise(),
        submit,
        games: JobLimit::new(MOST_GAMES, "games"),
        jobs: JobLimit::new(MOST_JOBS, "checks or hints"),
        last_id: 0.into(),
        cancel: cancel.clone(),
        mailboxes: Mutex::default(),
    };
    let page = page::render(rivals, &host.rules, state.is_contained, &guard.nonce)?;
    Ok(Router::new()
        .route("/", get(Html(page)))
        .route("/api/game", post(game))
        .route("/api/move", post(make_move))
        .route("/api/stop", post(stop))
        .route("/api/hint", post(hint))
        .route("/api/check", post(check))
        .route("/api/repeat", post(repeat))
        .fallback(async || Refusal(StatusCode::NOT_FOUND, "There is no such page.".into()))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::from_fn_with_state(guard, protect))
        .with_state(state.into()))
}

impl AppState {
    fn mailbox(&self, game: u64) -> Result<Arc<Mailbox>, Refusal> {
        let mailboxes = self.mailboxes.lock().expect("no handler panics");
        let mailbox = mailboxes.get(&game).and_then(Weak::upgrade);
        mailbox.ok_or(Refusal(StatusCode::NOT_FOUND, "That game is over. Start a new one.".into()))
    }

    fn opening(&self, typed: &str) -> Result<Opening, Refusal> {
        let illegal = |cause| bad(format!("That is not a legal sequence of moves: {cause}."));
        let moves = crate::game::parse_numbers(typed).map_err(illegal)?;
        if moves.len() > LONGEST_OPENING {
            return Err(bad(format!(
                "An opening, an undo or a hint may have at most {LONGEST_OPENING} moves."
            )));
        }
        Opening::new(moves, self.cap).map_err(illegal)
    }

    fn draft(&self, source: String, file: Option<String>) -> Result<Draft, Refusal> {
        if !self.is_contained {
            return Err(Refusal(StatusCode::FORBIDDEN, "Pasted bots need the whole sandbox, which this server lacks. `sylver-judge doctor` says why.".into()));
        }
        Draft::new(source, file)
    }

    /// Answers with the task's events, a line of JSON each.
    async fn start(&self, task: Task, table: Option<u64>) -> Answer {
        let limit = match task {
            Task::Game(_) | Task::Repeat(_) => &self.games,
            Task::Check(_) | Task::Hint(_) => &self.jobs,
        };
        let (events, mut lines) = Events::channel(&self.cancel);
        let permit = limit.take(table, &events.cancel).await?;
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mailbox = Arc::new(Mailbox::new(events.cancel.child()));
        let mut mailboxes = self.mailboxes.lock().expect("no handler panics");
        mailboxes.retain(|_, mailbox| mailbox.strong_count() > 0);
        mailboxes.insert(id, Arc::downgrade(&mailbox));
        let job = Job { id, task, events, mailbox, _permit: permit };
        self.submit.send(job).map_err(|_| {
            Refusal(StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.".into())
        })?;
        let lines = futures_util::stream::poll_fn(move |context| {
            lines.poll(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines))
            .into_response())
    }
}

#[derive(Deserialize)]
struct GameRequest {
    rival: String,
    /// The visitor's bot. Without one, the visitor plays.
    source: Option<String>,
    file: Option<String>,
    first: bool,
    #[serde(default)]
    opening: String,
    seed: Option<Seed>,
    table: Option<u64>,
}

async fn game(State(state): Shared, posted: Posted<GameRequest>) -> Answer {
    let Json(request) = posted?;
    let rival = state.rivals.iter().position(|name| *name == request.rival);
    let rival = rival.ok_or_else(|| {
        bad(format!("There is no such rival. Choose from {}.", state.rivals.join(", ")))
    })?;
    let pairing = Pairing {
        rival,
        draft: request.source.map(|source| state.draft(source, request.file)).transpose()?,
        seat: if request.first { Seat::First } else { Seat::Second },
        opening: state.opening(&request.opening)?,
        seed: request.seed,
    };
    state.start(Task::Game(pairing), request.table).await
}

#[derive(Deserialize)]
struct MoveRequest {
    game: u64,
    #[serde(rename = "move")]
    typed: String,
}

async fn make_move(State(state): Shared, posted: Posted<MoveRequest>) -> Answer {
    let Json(request) = posted?;
    match state.mailbox(request.game)?.deliver(request.typed) {
        true => Ok(StatusCode::NO_CONTENT.into_response()),
        false => Err(Refusal(StatusCode::CONFLICT, "It is not your turn.".into())),
    }
}

#[derive(Deserialize)]
struct StopRequest {
    game: u64,
}

/// Unlike hanging up, this leaves the game's response open for what its bots printed.
async fn stop(State(state): Shared, posted: Posted<StopRequest>) -> Answer {
    state.mailbox(posted?.game)?.cancel.cancel();
    Ok(StatusCode::NO_CONTENT.into_response())
}

#[derive(Deserialize)]
struct HintRequest {
    moves: String,
}

async fn hint(State(state): Shared, posted: Posted<HintRequest>) -> Answer {
    state.start(Task::Hint(state.opening(&posted?.moves)?), None).await
}

#[derive(Deserialize)]
struct CheckRequest {
    source: String,
    file: Option<String>,
}

async fn check(State(state): Shared, posted: Posted<CheckRequest>) -> Answer {
    let Json(request) = posted?;
    state.start(Task::Check(state.draft(request.source, request.file)?), None).await
}

#[derive(Deserialize)]
struct RepeatRequest {
    source: String,
    file: Option<String>,
    check: String,
    seed: Seed,
    table: Option<u64>,
}

async fn repeat(State(state): Shared, posted: Posted<RepeatRequest>) -> Answer {
    let Json(request) = posted?;
    let scenario = Scenario::named(&request.check)
        .ok_or_else(|| bad("There is no such check. Run the check again.".into()))?;
    let draft = state.draft(request.source, request.file)?;
    state.start(Task::Repeat(Repeat { draft, scenario, seed: request.seed }), request.table).await
}
