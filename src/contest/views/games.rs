//! One game, and the list of a bot's games.

use serde_json::{Value, json};

use super::public::account_named;
use crate::contest::advice::explain;
use crate::contest::denial::{DenialKind, Outcome};
use crate::contest::events::{GameName, Stage};
use crate::contest::facts::Facts;
use crate::contest::games::{Only, Played, missing};
use crate::contest::requests::Visitor;
use crate::contest::state::Contest;
use crate::record::{Record, Seat};
use crate::report::html::{DetailLevel, Game, shown_log};
use crate::review::Review;
use crate::tournament::PublicNames;

const GAMES_A_PAGE: usize = 25;
const LONGEST_GAME: usize = 20_000;

/// It holds none of the bots' own text.
fn public(record: &Record, review: Review) -> Game {
    let detail = DetailLevel {
        logs: false,
        longest_log: 0,
        longest_game: LONGEST_GAME,
        ids_are_unique: true,
    };
    let mut game = Game::of(record, &detail, &PublicNames::default());
    game.mark(review);
    game
}

fn versions_in(facts: &Facts, played: &Played) -> [Option<usize>; 2] {
    let versions = played.contest.receipts.each_ref().map(|receipt| facts.version_with(receipt));
    versions.map(|version| version.map(|it| facts.versions[it].number))
}

/// Says why a game is left out of the ratings, if it is.
fn why_not_counted(facts: &Facts, game: GameName, played: &Played) -> Option<&'static str> {
    let is_disqualified = |name: &str| {
        facts.account_named(name).is_some_and(|it| facts.accounts[it].disqualified.is_some())
    };
    match game.stage {
        Stage::Practice => Some("it was a practice game"),
        _ if facts.void_games(game.stage).hold(&played.record) => {
            Some("the organiser has ruled it void")
        }
        Stage::Ladder if game.id < facts.first_game => Some("it was played under earlier rules"),
        _ => played
            .record
            .names()
            .into_iter()
            .any(is_disqualified)
            .then_some("one of its players is disqualified"),
    }
}

pub fn game(contest: &Contest, name: GameName, visitor: Visitor) -> Outcome<Value> {
    let own_name = match visitor {
        Visitor::Entrant(account) => Some(contest.state().facts().accounts[account].name.clone()),
        _ => None,
    };
    // Finding a game of the final takes a search, and everybody can read it in the final's pages.
    let is_for_entrants = name.stage != Stage::Ladder;
    DenialKind::SignedOut
        .unless(!is_for_entrants || visitor != Visitor::Stranger, "Sign in to see that game.")?;
    let played = contest.find_game(name)?;
    let is_own = |seat: Seat| {
        visitor == Visitor::Organiser || own_name.as_deref() == Some(played.record.names()[seat])
    };
    let may_see = match name.stage {
        Stage::Ladder => true,
        Stage::Practice => visitor == Visitor::Organiser || played.contest.asked_by == own_name,
        Stage::Final => Seat::BOTH.into_iter().any(is_own),
    };
    if !may_see {
        return Err(missing(name));
    }
    let record = &played.record;
    let review = if name.stage == Stage::Final {
        Played::review(record)
    } else {
        played.contest.review.clone()
    };
    let game = public(record, review);
    let own_seats = || Seat::BOTH.into_iter().filter(|&seat| is_own(seat));
    let logs = Seat::BOTH
        .map(|seat| if is_own(seat) { shown_log(record, seat, usize::MAX) } else { String::new() });
    let state = contest.state();
    let facts = state.facts();
    let ruling =
        facts.rulings.iter().rfind(|(other, it)| *other == name && it.players == record.names());
    Ok(json!({
        "game": game, "seats": record.names(), "versions": versions_in(facts, &played), "logs": logs,
        "advice": own_seats().find_map(|seat| explain(record, seat)),
        "not_counted": why_not_counted(facts, name, &played), "ruling": ruling.map(|it| &it.1.reason),
        "is_appealed": matches!(visitor, Visitor::Entrant(account) if facts.has_appealed(account, name)),
        "may_appeal": name.stage != Stage::Practice && own_name.is_some() && own_seats().next().is_some(),
    }))
}

/// Lists a bot's games on the ladder, the latest first. `next` is the `from` of the next page.
pub fn games_of(
    contest: &Contest,
    bot: &str,
    from: Option<u64>,
    only: Option<Only>,
) -> Outcome<Value> {
    let (places, next) = {
        let state = contest.state();
        state.ladder.0.of_account(account_named(state.facts(), bot)?, from, only, GAMES_A_PAGE)?
    };
    let mut rows = Vec::new();
    for place in places {
        let played = place.read()?;
        let (record, name) =
            (&played.record, GameName { stage: Stage::Ladder, id: played.record.id });
        let seat = if record.first == bot { Seat::First } else { Seat::Second };
        let turning = public(record, played.contest.review.clone()).turning;
        let state = contest.state();
        rows.push(json!({
            "id": record.id, "at": played.contest.at, "rival": record.names()[seat.other()],
            "version": versions_in(state.facts(), &played)[seat], "has_won": record.was_won_by(seat),
            "reason": record.reason, "turning": turning, "not_counted": why_not_counted(state.facts(), name, &played),
        }));
    }
    Ok(json!({"games": rows, "next": next}))
}
