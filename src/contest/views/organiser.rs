//! The organiser's overview: the entrants, the queue, the appeals and any problems.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::contest::events::GameName;
use crate::contest::facts::{Account, Case};
use crate::contest::state::Contest;
use crate::contest::work::{Job, is_settled, needs_games, waiting_jobs};

pub fn overview(contest: &Contest) -> Value {
    let state = contest.state();
    let facts = state.facts();
    let entrant = |account: &Account| {
        json!({
            "name": account.name, "can_sign_in": account.token.is_some(), "disqualified": account.disqualified,
            "can_be_renamed": account.last_accepted.is_none(), "uploads": account.versions.len(), "playing": account.current.map(|it| facts.versions[it].number),
            "last_upload": account.versions.last().map(|&it| facts.versions[it].at),
        })
    };
    let case = |(game, case): (&GameName, &Case)| {
        let appeals = case.appeals.iter().map(
            |(account, message)| json!({"name": facts.accounts[*account].name, "message": message}),
        );
        json!({"game": game, "appeals": appeals.collect_vec(), "awaits_replay": case.awaits_replay, "replay": case.replay})
    };
    let needs_games = needs_games(&state);
    let described = |job: &Job| job.describe(facts);
    let problems = contest.problems.to_show().into_iter();
    json!({
        "entrants": facts.accounts.iter().map(entrant).collect_vec(),
        "cases": facts.open_cases.iter().map(case).collect_vec(),
        "running": state.queue.running.iter().map(described).collect_vec(),
        "waiting": waiting_jobs(&state).map(|job| described(&job)).collect_vec(),
        "needing_games": state.ratings.standings.iter().filter(|it| needs_games(it)).count(),
        "is_settled": is_settled(&state),
        "problems": problems.map(|(at, text)| json!({"text": text, "at": at})).collect_vec(),
        "is_paused": facts.is_paused, "has_join_code": facts.join_code.is_some(),
    })
}
