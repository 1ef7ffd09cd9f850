//! The answer to a request that will not be served.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use minijinja::{Environment, context};
use serde_json::json;

use crate::playground::request::Refusal;
use crate::report::html::STYLE;
use crate::rules::Bytes;
use crate::text::one_line;

/// It has room for two versions of the largest bot, in Base64.
pub const LARGEST_BODY: Bytes = Bytes(64 << 20);

impl Refusal {
    pub(super) fn of(status: StatusCode, text: impl Into<String>) -> Refusal {
        Refusal(status.as_u16(), text.into())
    }

    fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.0).unwrap_or(StatusCode::BAD_REQUEST)
    }

    /// For somebody who has opened the address in a browser.
    pub(super) fn as_page(&self) -> Response {
        let values = context! { text => &self.1, style => STYLE };
        let page = Environment::new().render_named_str(
            "refusal.html",
            include_str!("refusal.html"),
            values,
        );
        (self.status(), Html(page.expect("the template fits its values"))).into_response()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status(), Json(json!({"error": self.1}))).into_response()
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Refusal {
        let text = match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => format!("A request may be at most {LARGEST_BODY}."),
            _ => one_line(&rejection.body_text(), 300),
        };
        Refusal::of(rejection.status(), text)
    }
}
