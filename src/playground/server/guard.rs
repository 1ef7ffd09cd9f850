//! Who may talk to the server: only a page that it served, to someone with its address.

use axum::extract::{Request, State};
use axum::http::{Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use crate::error::{Blame, Result};
use crate::http::with_security_headers;
use crate::playground::request::Refusal;

#[derive(Clone)]
pub struct Guard {
    port: u16,
    token: String,
}

fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).or_judge(|| "cannot generate a random token".into())?;
    Ok(hex::encode(bytes))
}

impl Guard {
    pub fn new(port: u16) -> Result<Guard> {
        Ok(Guard { port, token: secret()? })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn objection(&self, request: &Request) -> Option<&'static str> {
        let all_are_own = |name, scheme: &str| {
            let own =
                ["127.0.0.1", "localhost"].map(|host| format!("{scheme}{host}:{}", self.port));
            request.headers().get_all(name).iter().all(|value| own.iter().any(|own| value == own))
        };
        let query = request.uri().query().unwrap_or_default();
        let mut tokens = query.split('&').filter_map(|pair| pair.strip_prefix("token="));
        // Another site can point its own name at 127.0.0.1, but cannot forge Host or Origin.
        if !request.headers().contains_key(header::HOST) || !all_are_own(header::HOST, "") {
            Some(
                "The request's Host header does not match this server. Use the address that `sylver-judge serve` printed.",
            )
        } else if !all_are_own(header::ORIGIN, "http://") {
            Some("Requests from other sites are refused.")
        } else if request.uri().path().starts_with("/web/") {
            None
        } else if !tokens
            .next()
            .is_some_and(|token| token.as_bytes().ct_eq(self.token.as_bytes()).into())
        {
            Some(
                "The token is missing or wrong. Open the whole address that `sylver-judge serve` printed. It prints a new one each time that it starts.",
            )
        } else {
            None
        }
    }
}

pub async fn protect(State(guard): State<Guard>, request: Request, next: Next) -> Response {
    let refusal = guard.objection(&request).map(|text| Refusal(Refusal::FORBIDDEN, text.into()));
    let response = match refusal {
        Some(refusal) if request.method() == Method::GET => refusal.as_page(),
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    with_security_headers(response)
}
