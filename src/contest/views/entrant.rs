//! What an entrant sees of their own entry.

use serde_json::{Value, json};

use super::public::history;
use crate::contest::events::Status;
use crate::contest::facts::{Practice, Rival};
use crate::contest::requests::Allowance;
use crate::contest::state::State;

/// An older version's log is fetched by its receipt.
const LOGS_SHOWN: usize = 5;
const PRACTICES_SHOWN: usize = 20;

/// It is also the receipt for an upload.
pub fn version(state: &State, index: usize, with_log: bool) -> Value {
    let (facts, version) = (state.facts(), &state.facts().versions[index]);
    let mut shown = json!(version.upload);
    (shown["version"], shown["at"]) = (json!(version.number), json!(version.at));
    shown["is_playing"] = facts.is_playing(index).into();
    shown["status"] = match &version.status {
        Status::Checking => "checking",
        Status::Accepted { note, .. } => {
            let [wins, losses] =
                state.ratings.records.get(version.rated_as).copied().unwrap_or_default();
            let standing =
                state.ratings.of_account(version.account).filter(|it| it.version == index);
            let (elo, wins, losses) = standing
                .map_or((state.ratings.elo_of(version.rated_as), wins, losses), |it| {
                    (Some(it.elo), it.wins, it.losses)
                });
            (shown["wins"], shown["losses"], shown["elo"]) =
                (wins.into(), losses.into(), elo.into());
            shown["same_as"] =
                (version.rated_as != index).then(|| facts.versions[version.rated_as].number).into();
            let earlier =
                facts.owner_of(index).versions.iter().take_while(|&&it| it < version.rated_as);
            let first =
                earlier.map(|&it| &facts.versions[it]).find(|it| it.program() == version.program());
            shown["goes_back_to"] = first.map(|it| it.number).into();
            shown["forfeits"] =
                state.tally.forfeits.get(&version.rated_as).copied().unwrap_or(0).into();
            shown["note"] = json!(note);
            "accepted"
        }
        Status::Rejected { why, log } => {
            (shown["why"], shown["log"]) = (json!(why), json!(with_log.then_some(log)));
            "rejected"
        }
    }
    .into();
    shown
}

pub fn me(state: &State, index: usize) -> Value {
    let (facts, settings, account) =
        (state.facts(), &state.settings, &state.facts().accounts[index]);
    let with_logs = account.versions.len().saturating_sub(LOGS_SHOWN);
    let versions = account.versions.iter().enumerate();
    let practice = |practice: &Practice| {
        let rival = match &practice.rival {
            Rival::BuiltIn(name) => name,
            Rival::Version(version) => &facts.owner_of(*version).name,
        };
        json!({"rival": rival, "version": facts.versions[practice.version].number, "games": practice.games, "wins": practice.wins})
    };
    json!({
        "name": account.name, "disqualified": account.disqualified,
        "versions": Vec::from_iter(versions.map(|(place, &it)| version(state, it, place >= with_logs))),
        "standing": state.ratings.of_account(index), "history": history(state, index),
        "practices": Vec::from_iter(facts.practices_of(index).rev().take(PRACTICES_SHOWN).map(practice)),
        "uploads_left": Allowance::of_uploads(facts, settings, index).left(),
        "practices_left": Allowance::of_practice(facts, settings, index).left(),
    })
}
