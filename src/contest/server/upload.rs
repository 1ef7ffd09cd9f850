//! Receives an upload onto the disk, a piece at a time, and answers with its receipt.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::{Multipart, RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::App;
use super::answers::document;
use super::connections::Priority;
use super::guard::AsEntrant;
use crate::contest::denial::{Denial, DenialKind, Outcome};
use crate::contest::requests::{Received, too_large};
use crate::contest::state::locked;
use crate::contest::uploads::Draft;
use crate::contest::views;

const MOST_AT_ONCE: usize = 4;
const MOST_A_MINUTE: usize = 60;
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
/// With `?wait`, the answer waits this long for the check.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// The form around the file may take this many bytes.
pub const ROOM_FOR_THE_FORM: u64 = 64 << 10;
const FORM: &str = "Send one file, in a multipart form whose field is called file. With curl, that is -F file=@bot.py";

/// Limits each entrant's attempts, also those that store nothing and so use no quota.
#[derive(Default)]
pub struct Attempts(Mutex<HashMap<usize, OfEntrant>>);

/// It has a permit for each free slot, and the times of the last minute's attempts.
type OfEntrant = (Arc<Semaphore>, Vec<Instant>);

impl Attempts {
    /// The attempt is under way until the permit is dropped.
    fn begin(&self, account: usize) -> Outcome<OwnedSemaphorePermit> {
        let mut all = locked(&self.0);
        let (slots, recent) =
            all.entry(account).or_insert_with(|| (Semaphore::new(MOST_AT_ONCE).into(), Vec::new()));
        recent.retain(|begun| begun.elapsed() < Duration::from_secs(60));
        DenialKind::OverQuota.unless(
            recent.len() < MOST_A_MINUTE,
            format!("You have tried {MOST_A_MINUTE} uploads in a minute. Wait for a minute."),
        )?;
        recent.push(Instant::now());
        slots.clone().try_acquire_owned().map_err(|_| {
            DenialKind::OverQuota.because(format!(
                "You have {MOST_AT_ONCE} uploads under way already. Wait for one to finish."
            ))
        })
    }
}

async fn patiently<T>(
    limit: u64,
    reading: impl Future<Output = Result<T, MultipartError>>,
) -> Outcome<T> {
    let stalled = |_| {
        DenialKind::TooSlow
            .because("The upload stopped arriving, so nothing was stored. Send it again.")
    };
    timeout(LONGEST_SILENCE, reading).await.map_err(stalled)?.map_err(|error| {
        match error.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(limit),
            _ => DenialKind::Malformed.because(format!(
                "The upload was cut short or is damaged, so nothing was stored. {FORM}"
            )),
        }
    })
}

/// Gives the name that the file was sent under.
async fn receive(
    app: &App,
    mut form: Multipart,
    mut draft: Draft,
    limit: u64,
) -> Outcome<(String, Draft)> {
    let mut name = None;
    while let Some(mut field) = patiently(limit, form.next_field()).await? {
        if field.name() != Some("file") {
            continue;
        }
        // Without the @, curl sends the file's name as a text in place of the file.
        let sent = field.file_name().map(String::from).filter(|_| name.is_none());
        name = Some(sent.ok_or_else(|| DenialKind::Malformed.because(FORM))?);
        while let Some(piece) = patiently(limit, field.chunk()).await? {
            if draft.size + piece.len() as u64 > limit {
                return Err(too_large(limit));
            }
            draft =
                app.run(move |_| draft.add(&piece).map(|()| draft).map_err(Denial::from)).await?;
        }
    }
    Ok((name.ok_or_else(|| DenialKind::Malformed.because(FORM))?, draft))
}

pub async fn submit(
    State(app): State<App>,
    AsEntrant { account, token }: AsEntrant,
    Extension(priority): Extension<Priority>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    form: Result<Multipart, MultipartRejection>,
) -> Outcome<Response> {
    let limit = app.0.contest.published().upload_size;
    let length =
        headers.get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<u64>().ok());
    if length.is_some_and(|length| length > limit + ROOM_FOR_THE_FORM) {
        return Err(too_large(limit));
    }
    let (form, slot) =
        (form.map_err(|_| DenialKind::Malformed.because(FORM))?, app.0.uploads.begin(account)?);
    let draft = app.run(move |contest| contest.begin_upload(account)).await?;
    let (name, draft) = receive(&app, form, draft, limit).await?;
    let Received { version, is_new } =
        app.run(move |contest| contest.finish_upload(account, &token, &name, draft)).await?;
    drop((slot, priority));

    let (waits, started) = (query.is_some_and(|it| it.starts_with("wait")), Instant::now());
    loop {
        let mut receipt =
            app.run(move |contest| Ok(views::version(&contest.state(), version, true))).await?;
        let status = match receipt["status"].as_str() {
            Some("checking") if waits && started.elapsed() < LONGEST_WAIT => {
                sleep(Duration::from_millis(200)).await;
                continue;
            }
            Some("rejected") if waits => StatusCode::UNPROCESSABLE_ENTITY,
            Some("checking") => StatusCode::ACCEPTED,
            _ => StatusCode::OK,
        };
        receipt["is_new"] = is_new.into();
        return Ok((status, document(receipt)).into_response());
    }
}
