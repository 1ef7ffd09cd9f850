//! The server's requests, and the limits on how many jobs run at once.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak, mpsc};

use axum::body::Body;
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::Value;

use super::connection::Connection;
use super::events::Events;
use super::guard::{Guard, protect};
use super::job_limit::JobLimit;
use super::mailbox::Mailbox;
use super::refusal::LARGEST_BODY;
use super::{Order, page};
use crate::cancel::Cancel;
use crate::playground::jobs::Task;
use crate::playground::request::{Common, Offer, Refusal, read};

/// Each job holds a connection. A browser opens six to a server, and one must stay free for moves.
const MOST_GAMES: usize = 3;
const MOST_JOBS: usize = 2;

struct AppState {
    offer: Offer,
    submit: mpsc::Sender<Order>,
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
    offer: Offer,
    settings: &Value,
    submit: mpsc::Sender<Order>,
    cancel: &Cancel,
) -> Router {
    let state = AppState {
        offer,
        submit,
        games: JobLimit::new(MOST_GAMES, "games"),
        jobs: JobLimit::new(MOST_JOBS, "checks or hints"),
        last_id: 0.into(),
        cancel: cancel.clone(),
        mailboxes: Mutex::default(),
    };
    Router::new()
        .route("/", get(Html(page::render(settings))))
        .route("/web/{name}", get(async |Path(name): Path<String>| page::file(&name)))
        .route("/api/move", post(make_move))
        .route("/api/stop", post(stop))
        .route("/api/{route}", post(start_job))
        .fallback(async || Refusal::no_such_page().as_page())
        .layer(DefaultBodyLimit::max(LARGEST_BODY.0 as usize))
        .layer(middleware::from_fn_with_state(guard, protect))
        .with_state(state.into())
}

impl AppState {
    fn mailbox(&self, game: u64) -> Result<Arc<Mailbox>, Refusal> {
        let mailboxes = self.mailboxes.lock().expect("no handler panics");
        let mailbox = mailboxes.get(&game).and_then(Weak::upgrade);
        mailbox.ok_or(Refusal::of(StatusCode::NOT_FOUND, "That game is over. Start a new one."))
    }
}

/// Answers with the job's events, a line of JSON each.
async fn start_job(
    State(state): Shared,
    Path(route): Path<String>,
    posted: Posted<Value>,
) -> Answer {
    let Json(body) = posted?;
    let task = (route != "own").then(|| state.offer.task(&route, &body)).transpose()?;
    let Common { seed, table } = read(&body)?;
    let is_game = matches!(task, Some(Task::Game(_) | Task::Repeat(_)));
    let (events, mut lines) = Events::channel(&state.cancel);
    let permit = match is_game {
        true => state.games.take(table, &events.cancel).await?,
        false => state.jobs.take(None, &events.cancel).await?,
    };
    let id = state.last_id.fetch_add(1, Ordering::Relaxed) + 1;
    let mailbox = Arc::new(Mailbox::new(events.cancel.child()));
    let mut mailboxes = state.mailboxes.lock().expect("no handler panics");
    mailboxes.retain(|_, mailbox| mailbox.strong_count() > 0);
    mailboxes.insert(id, Arc::downgrade(&mailbox));
    let order =
        Order { id, seed, task, connection: Connection::new(events, mailbox), _permit: permit };
    let stopping = |_| Refusal::of(StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.");
    state.submit.send(order).map_err(stopping)?;
    let lines = futures_util::stream::poll_fn(move |context| {
        lines.poll(context).map(|line| line.map(Ok::<_, Infallible>))
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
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
        false => Err(Refusal::of(StatusCode::CONFLICT, "It is not your turn.")),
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
