//! Turns refusals, JSON and files into HTTP responses.

use std::fs::File;
use std::sync::Arc;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;

use crate::contest::denial::{Denial, DenialKind};
use crate::store::files::Document;
use crate::text::one_line;

pub const JSON: &str = "application/json";
pub const HTML: &str = "text/html; charset=utf-8";

impl IntoResponse for Denial {
    fn into_response(self) -> Response {
        let (status, text) = match self {
            Denial::Refused(kind, text) => (StatusCode::from_u16(kind as u16).unwrap_or(StatusCode::BAD_REQUEST), text),
            Denial::Failed(_) => (
                StatusCode::SERVICE_UNAVAILABLE,
                "The contest could not do that, perhaps because its disk is full, and nothing was changed. The organiser's page says why. Try again later.".into(),
            ),
        };
        let mut response = (status, document(json!({"error": text}))).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

fn malformed(why: &str) -> Denial {
    DenialKind::Malformed.because(format!(
        "The request has the wrong format for this address: {}",
        one_line(why, 300)
    ))
}

impl From<JsonRejection> for Denial {
    fn from(rejection: JsonRejection) -> Denial {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                DenialKind::TooLarge.because("That request is too large. Send a shorter text.")
            }
            _ => malformed(&rejection.body_text()),
        }
    }
}

impl From<QueryRejection> for Denial {
    fn from(rejection: QueryRejection) -> Denial {
        malformed(&rejection.body_text())
    }
}

impl From<PathRejection> for Denial {
    fn from(_: PathRejection) -> Denial {
        no_such_page()
    }
}

pub fn no_such_page() -> Denial {
    DenialKind::Missing.because("There is no such page. Go to the contest's front page.")
}

pub fn document(body: Value) -> Response {
    Json(Document::new(body)).into_response()
}

pub fn from_memory(kind: &'static str, bytes: Arc<[u8]>) -> Response {
    ([(header::CONTENT_TYPE, kind)], Bytes::from_owner(bytes)).into_response()
}

/// Gives the type of a page, a script or a style sheet. No other kind of file is served by its name.
pub fn kind_of(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "html" => Some(HTML),
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        _ => None,
    }
}

/// Sends a file a piece at a time, so that a slow reader costs little memory.
pub fn from_file(kind: &'static str, file: File) -> Response {
    let pieces =
        futures_util::stream::try_unfold(tokio::fs::File::from_std(file), |mut file| async {
            let mut piece = Vec::with_capacity(1 << 16);
            file.read_buf(&mut piece).await.map(|length| (length > 0).then_some((piece, file)))
        });
    ([(header::CONTENT_TYPE, kind)], Body::from_stream(pieces)).into_response()
}

pub fn as_download(name: &'static str, response: impl IntoResponse) -> Response {
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], response)
        .into_response()
}
