//! Who is asking, and from where.
//!
//! A token comes only in the Authorization header. There are no cookies, so another site cannot
//! make a browser send one.

use std::time::Duration;

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::App;
use super::connections::Priority;
use crate::contest::denial::{Denial, DenialKind, Outcome};
use crate::contest::requests::{Visitor, identify};
use crate::contest::tokens::Hash;
use crate::http::with_security_headers;

const LONGEST_REQUEST: Duration = Duration::from_secs(15 * 60);
pub const UPLOAD_PATH: &str = "/api/submissions";

fn is_from_another_site(headers: &HeaderMap, url: Option<&str>) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text("origin") else { return false };
    // A proxy may have changed the Host, but a browser says for itself whose page is asking.
    let is_own = text("sec-fetch-site") == Some("same-origin")
        || origin.split_once("://").is_some_and(|(_, host)| Some(host) == text("host"))
        || url.is_some_and(|url| url.to_lowercase().starts_with(&format!("{origin}/")));
    !is_own
}

pub async fn protect(State(app): State<App>, mut request: Request, next: Next) -> Response {
    if request.uri().path() != UPLOAD_PATH {
        request.extensions_mut().remove::<Priority>();
    }
    let is_public =
        request.method().is_safe() && !request.headers().contains_key(header::AUTHORIZATION);
    let is_foreign = !is_public
        && is_from_another_site(request.headers(), app.0.contest.published().url.as_deref());
    let response = match is_foreign {
        true => DenialKind::Forbidden
            .because("Requests from other sites are refused. Use the contest's own page.")
            .into_response(),
        false => {
            tokio::time::timeout(LONGEST_REQUEST, next.run(request)).await.unwrap_or_else(|_| {
                DenialKind::TooSlow
                    .because(
                        "That request took more than 15 minutes. Try again on a faster connection.",
                    )
                    .into_response()
            })
        }
    };
    with_security_headers(response)
}

fn token_in(parts: &Parts) -> Option<Hash> {
    let value = parts.headers.get(header::AUTHORIZATION)?.to_str().unwrap_or_default();
    let bearer = value.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    Some(Hash::of_token(bearer.map_or("", |(_, token)| token.trim())))
}

/// A token that is wrong is refused. It does not make its sender a stranger.
impl FromRequestParts<App> for Visitor {
    type Rejection = Denial;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Outcome<Visitor> {
        let Some(token) = token_in(parts) else { return Ok(Visitor::Stranger) };
        app.run(move |contest| {
            let ledger = &mut contest.state().ledger;
            ledger.refresh()?;
            identify(ledger.facts(), &token)
        })
        .await
    }
}

pub struct AsEntrant {
    pub account: usize,
    pub token: Hash,
}

impl FromRequestParts<App> for AsEntrant {
    type Rejection = Denial;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Outcome<AsEntrant> {
        match (Visitor::from_request_parts(parts, app).await?, token_in(parts)) {
            (Visitor::Entrant(account), Some(token)) => Ok(AsEntrant { account, token }),
            (Visitor::Organiser, _) => Err(DenialKind::Forbidden.because("That is the organiser's token. To take part, invite yourself as an entrant.")),
            _ => Err(DenialKind::SignedOut.because("Open your invitation link, or send your token in the header `Authorization: Bearer TOKEN`.")),
        }
    }
}

pub struct AsOrganiser;

impl FromRequestParts<App> for AsOrganiser {
    type Rejection = Denial;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Outcome<AsOrganiser> {
        let text = "Only the organiser can do this. To get the organiser's link, run `sylver-judge contest FOLDER --organiser`.";
        match Visitor::from_request_parts(parts, app).await? {
            Visitor::Organiser => Ok(AsOrganiser),
            Visitor::Entrant(_) => Err(DenialKind::Forbidden.because(text)),
            Visitor::Stranger => Err(DenialKind::SignedOut.because(text)),
        }
    }
}
