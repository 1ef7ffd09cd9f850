//! What everybody may see.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::contest::denial::{DenialKind, Outcome};
use crate::contest::facts::Facts;
use crate::contest::ladder::{Point, Ratings, Standing};
use crate::contest::state::{Phase, State};
use crate::player::LADDER;
use crate::store::files::Document;
use crate::text::{counted, grouped};

pub fn standings(ratings: &Ratings) -> impl Serialize {
    #[derive(Serialize)]
    struct Standings<'a> {
        standings: &'a [Standing],
    }
    Document::new(Standings { standings: &ratings.standings })
}

pub fn news(state: &State) -> String {
    let (settings, progress) = (&state.settings, &state.final_round);
    let when = |time: Option<_>| time.map(|time| settings.in_words(time));
    let closed = when(settings.deadline.filter(|&it| it <= Timestamp::now()))
        .map_or("Uploads have closed.".into(), |it| format!("Uploads closed on {it}."));
    let news = match (state.phase(), &progress.standings) {
        (Phase::NotOpen, _) => {
            format!("Uploads open on {}.", when(settings.opens).unwrap_or_default())
        }
        (Phase::Open, _) => when(settings.deadline)
            .map_or("Uploads are open.".into(), |it| format!("Uploads are open until {it}.")),
        (Phase::Closing, _) => {
            format!("{closed} The ladder's last games are deciding who plays the final.")
        }
        (Phase::Final, _) if progress.planned == 0 => {
            format!("{closed} The final is about to begin.")
        }
        (Phase::Final, _) => format!(
            "The final is under way: {} of {} played.",
            grouped(progress.games),
            counted(progress.planned, "game")
        ),
        (Phase::Over, Some(_)) => "The contest is over.".into(),
        (Phase::Over, None) => format!("{closed} There were too few entries for a final."),
    };
    let pause =
        state.facts().is_paused.then_some(" The organiser has paused all checks and games.");
    news + pause.unwrap_or_default()
}

pub fn rulings(facts: &Facts) -> Vec<Value> {
    let shown = facts.rulings.iter().rev().map(|(game, ruling)| {
        json!({"game": game, "is_void": ruling.is_void, "reason": ruling.reason, "players": ruling.players})
    });
    shown.collect()
}

pub fn disqualified(facts: &Facts) -> Vec<Value> {
    let accounts = facts.accounts.iter().filter(|account| account.disqualified.is_some());
    accounts.map(|account| json!({"name": account.name, "reason": account.disqualified})).collect()
}

pub fn summary(state: &State) -> Value {
    let (facts, phase, progress) = (state.facts(), state.phase(), &state.final_round);
    let finalists = facts.finalists.iter().map(|&version| &facts.owner_of(version).name);
    json!({
        "phase": phase, "news": news(state), "is_paused": facts.is_paused,
        "has_join_code": facts.join_code.is_some() && matches!(phase, Phase::NotOpen | Phase::Open),
        "games": state.ladder.0.last_id(), "built_ins": LADDER, "upload_size": state.settings.quotas.upload_size,
        "finalists": Vec::from_iter(finalists), "final": progress.standings, "has_final_site": progress.site.is_some(),
        "rulings": rulings(facts), "disqualified": disqualified(facts),
    })
}

pub(super) fn account_named(facts: &Facts, name: &str) -> Outcome<usize> {
    facts.account_named(name).ok_or_else(|| {
        DenialKind::Missing.because("There is no such bot. Choose one from the standings.")
    })
}

/// The last point is the rating of now.
pub(super) fn history(state: &State, account: usize) -> Vec<Point> {
    let points = state.tally.history(account);
    let now = state.ratings.of_account(account).filter(|_| !points.is_empty());
    let now = now.map(|it| Point { at: state.tally.last_game_at, elo: it.elo, version: it.number });
    points.iter().cloned().chain(now).collect()
}

pub fn bot(state: &State, name: &str) -> Outcome<Value> {
    let account = account_named(state.facts(), name)?;
    Ok(
        json!({"name": name, "standing": state.ratings.of_account(account), "history": history(state, account)}),
    )
}
