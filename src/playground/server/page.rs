//! The page and its files, which are built into the binary. The static site has the same ones.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};
use serde_json::Value;

use crate::playground::request::Refusal;
use crate::report::html::{BOARD_SCRIPT, STYLE};
use crate::text::json_for_script;

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/playground/web");
const VENDOR: &str = include_str!("../vendor/vendor.min.js");

pub fn render(settings: &Value) -> String {
    let page = WEB.get_file("index.html").and_then(|file| file.contents_utf8());
    let settings = json_for_script(&settings.to_string());
    page.expect("it is built in").replace("{{ settings }}", &settings)
}

/// A script or a style sheet. They are the same for everybody, so they need no token.
pub fn file(name: &str) -> Result<Response, Refusal> {
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => return Err(Refusal::no_such_page()),
    };
    let bytes = match name {
        "board.js" => BOARD_SCRIPT.as_bytes(),
        "style.css" => STYLE.as_bytes(),
        "vendor.min.js" => VENDOR.as_bytes(),
        _ => WEB.get_file(name).ok_or_else(Refusal::no_such_page)?.contents(),
    };
    Ok(([(header::CONTENT_TYPE, kind)], bytes).into_response())
}
