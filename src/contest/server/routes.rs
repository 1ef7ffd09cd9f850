//! Every address of the contest, and who may use it.

use std::fs::File;

use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::header;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answers::{
    HTML, JSON, as_download, document, from_file, from_memory, kind_of, no_such_page,
};
use super::guard::{AsEntrant, AsOrganiser, UPLOAD_PATH, protect};
use super::{App, upload};
use crate::contest::denial::{DenialKind, Outcome};
use crate::contest::events::GameName;
use crate::contest::games::Only;
use crate::contest::organiser::{Action, Secret};
use crate::contest::requests::Visitor;
use crate::contest::state::Contest;
use crate::contest::{entries, views};
use crate::report::html::{REPLAY_SCRIPTS, STYLES};
use crate::submission::handouts::lone_starter;

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/contest/web");
const LARGEST_JSON: usize = 16 << 10;

type Answer = Outcome<Response>;
type Body<T> = Result<Json<T>, JsonRejection>;

pub fn router(app: App) -> Router {
    let everybody = Router::new()
        .route(
            "/",
            get(async |State(app): State<App>| {
                from_memory(HTML, app.0.contest.published().page.clone())
            }),
        )
        .route(
            "/api/standings",
            get(async |State(app): State<App>| {
                from_memory(JSON, app.0.contest.published().standings.clone())
            }),
        )
        .route(
            "/api/contest",
            get(async |State(app): State<App>| {
                from_memory(JSON, app.0.contest.published().summary.clone())
            }),
        )
        .route("/bot.py", get(async || as_download("bot.py", lone_starter())))
        .route("/web/{name}", get(script_or_style))
        .route("/final/", get(async || Redirect::temporary("index.html")))
        .route("/final/{*name}", get(page_of_the_final))
        .route("/api/bot", get(bot))
        .route("/api/games", get(games))
        .route("/api/games/{stage}/{id}", get(game))
        .route("/api/join", post(join));
    let entrants = Router::new()
        .route("/api/me", get(me))
        .route(
            UPLOAD_PATH,
            post(upload::submit).layer(from_fn_with_state(app.clone(), limit_upload)),
        )
        .route("/api/submissions/{receipt}", get(submission))
        .route("/api/practice", post(practice))
        .route("/api/appeals", post(appeal));
    let organiser = Router::new()
        .route("/api/organiser", get(overview).post(act))
        .route("/api/organiser/entries.zip", get(download_entries));
    let all = everybody.merge(entrants).merge(organiser).fallback(async || no_such_page());
    all.layer(DefaultBodyLimit::max(LARGEST_JSON))
        .layer(from_fn_with_state(app.clone(), protect))
        .with_state(app)
}

/// The limit is a setting, which can change while the contest runs.
async fn limit_upload(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let limit = app.0.contest.published().upload_size + upload::ROOM_FOR_THE_FORM;
    DefaultBodyLimit::max(limit as usize).apply(&mut request);
    next.run(request).await
}

impl App {
    async fn show(&self, view: impl FnOnce(&Contest) -> Outcome<Value> + Send + 'static) -> Answer {
        self.run(move |contest| view(contest).map(document)).await
    }

    /// Strangers wait in a line of their own, so they cannot keep an entrant from uploading.
    async fn read(
        &self,
        visitor: Visitor,
        view: impl FnOnce(&Contest) -> Outcome<Value> + Send + 'static,
    ) -> Answer {
        let turn =
            self.0.readers[usize::from(visitor != Visitor::Stranger)].clone().acquire_owned().await;
        self.show(move |contest| (view(contest), turn).0).await
    }
}

async fn script_or_style(name: Result<Path<String>, PathRejection>) -> Answer {
    let Path(name) = name?;
    let bytes = match &*name {
        "replay.js" => REPLAY_SCRIPTS.concat().into_bytes(),
        "results.css" => STYLES.concat().into_bytes(),
        _ => WEB.get_file(&name).ok_or_else(no_such_page)?.contents().into(),
    };
    Ok(([(header::CONTENT_TYPE, kind_of(&name).ok_or_else(no_such_page)?)], bytes).into_response())
}

async fn page_of_the_final(
    State(app): State<App>,
    name: Result<Path<String>, PathRejection>,
) -> Answer {
    let (Path(name), site) = (name?, app.0.contest.published().final_site.clone());
    let site = site.ok_or_else(|| {
        DenialKind::Missing
            .because("The final's games are published when it is over. Come back then.")
    })?;
    let stays_inside = name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'));
    let kind = kind_of(&name).filter(|_| stays_inside).ok_or_else(no_such_page)?;
    Ok(from_file(
        kind,
        app.run(move |_| File::open(site.join(name)).map_err(|_| no_such_page())).await?,
    ))
}

#[derive(Deserialize)]
struct OfBot {
    bot: String,
    from: Option<u64>,
    only: Option<Only>,
}

async fn bot(
    State(app): State<App>,
    visitor: Visitor,
    query: Result<Query<OfBot>, QueryRejection>,
) -> Answer {
    let Query(OfBot { bot, .. }) = query?;
    app.read(visitor, move |contest| views::bot(&contest.state(), &bot)).await
}

async fn games(
    State(app): State<App>,
    visitor: Visitor,
    query: Result<Query<OfBot>, QueryRejection>,
) -> Answer {
    let Query(OfBot { bot, from, only }) = query?;
    app.read(visitor, move |contest| views::games_of(contest, &bot, from, only)).await
}

async fn game(
    State(app): State<App>,
    visitor: Visitor,
    name: Result<Path<GameName>, PathRejection>,
) -> Answer {
    let Path(name) = name?;
    app.read(visitor, move |contest| views::game(contest, name, visitor)).await
}

#[derive(Deserialize)]
struct Joining {
    code: String,
    name: String,
}

async fn join(State(app): State<App>, body: Body<Joining>) -> Answer {
    let Json(Joining { code, name }) = body?;
    let joined = move |contest: &Contest| {
        contest.join(&code, &name).map(|(name, token)| json!({"name": name, "token": token}))
    };
    app.read(Visitor::Stranger, joined).await
}

async fn me(State(app): State<App>, AsEntrant { account, .. }: AsEntrant) -> Answer {
    app.show(move |contest| Ok(views::me(&contest.state(), account))).await
}

async fn submission(
    State(app): State<App>,
    AsEntrant { account, .. }: AsEntrant,
    receipt: Result<Path<String>, PathRejection>,
) -> Answer {
    let Path(receipt) = receipt?;
    app.show(move |contest| {
        let state = contest.state();
        let own = state
            .facts()
            .version_with(&receipt)
            .filter(|&it| state.facts().versions[it].account == account);
        let own = own.ok_or_else(|| {
            DenialKind::Missing.because("None of your uploads has that receipt. Check it.")
        })?;
        Ok(views::version(&state, own, true))
    })
    .await
}

#[derive(Deserialize)]
struct Practice {
    rival: String,
}

async fn practice(
    State(app): State<App>,
    AsEntrant { account, .. }: AsEntrant,
    body: Body<Practice>,
) -> Answer {
    let Json(Practice { rival }) = body?;
    app.show(move |contest| contest.ask_for_practice(account, &rival).map(|()| json!({}))).await
}

#[derive(Deserialize)]
struct Appeal {
    game: GameName,
    message: String,
}

async fn appeal(
    State(app): State<App>,
    AsEntrant { account, .. }: AsEntrant,
    body: Body<Appeal>,
) -> Answer {
    let Json(Appeal { game, message }) = body?;
    app.read(Visitor::Entrant(account), move |contest| {
        contest.appeal(account, game, &message).map(|()| json!({}))
    })
    .await
}

async fn overview(State(app): State<App>, _: AsOrganiser) -> Answer {
    app.show(|contest| Ok(views::overview(contest))).await
}

async fn act(State(app): State<App>, _: AsOrganiser, body: Body<Action>) -> Answer {
    let Json(action) = body?;
    app.show(|contest| {
        Ok(match contest.carry_out(action)? {
            Some(Secret::Token { name, token }) => json!({"name": name, "token": token}),
            Some(Secret::Code(code)) => json!({"code": code}),
            None => json!({}),
        })
    })
    .await
}

async fn download_entries(State(app): State<App>, _: AsOrganiser) -> Answer {
    let zip = app.run(|contest| Ok(entries::zip(contest)?)).await?;
    Ok(as_download("entries.zip", from_file("application/zip", zip)))
}
