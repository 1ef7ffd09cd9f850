//! What the organiser can do, from the private page or from the command line.

use jiff::Timestamp;
use serde::Deserialize;

use super::denial::{DenialKind, Outcome};
use super::events::{Event, GameName, Ruling, Stage, hash_of};
use super::facts::Facts;
use super::games::Played;
use super::ledger::Ledger;
use super::names;
use super::settings::Settings;
use super::state::Contest;
use super::tokens::{self, Hash};
use crate::error::Result;
use crate::text::{grouped, one_line};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Action {
    Invite { name: String },
    InviteAgain { name: String },
    Rename { name: String, new_name: String },
    Revoke { name: String },
    Disqualify { name: String, reason: String },
    Reinstate { name: String },
    Pause,
    Resume,
    NewJoinCode,
    StopJoining,
    Replay { game: GameName },
    Rule { game: GameName, is_void: bool, reason: String },
}

/// What an action has made, which is shown once and is not stored.
pub enum Secret {
    Token { name: String, token: String },
    Code(String),
}

pub fn namesake(facts: &Facts, name: &str) -> Option<usize> {
    let key = names::key(name);
    facts.account_named(name).or(facts.accounts.iter().position(|it| names::key(&it.name) == key))
}

fn stored_name(facts: &Facts, name: &str) -> Outcome<String> {
    let missing = || {
        DenialKind::Missing
            .because(format!("There is no entrant called {}. Check the name.", one_line(name, 80)))
    };
    namesake(facts, name).map(|account| facts.accounts[account].name.clone()).ok_or_else(missing)
}

/// `owner` is an entrant who may have the name already.
fn check_name_is_free(facts: &Facts, name: &str, owner: Option<usize>) -> Outcome<()> {
    namesake(facts, name).filter(|&other| Some(other) != owner).map_or(Ok(()), |other| {
        Err(DenialKind::Conflict.because(format!(
            "There is already an entrant called {}. Another person needs another name, and the same person needs a new link from the organiser's page.",
            facts.accounts[other].name
        )))
    })
}

/// Adds an entrant, if `may_join` agrees. Gives the name as it is stored, and the token.
pub fn admit(
    ledger: &mut Ledger,
    settings: &Settings,
    name: &str,
    may_join: impl FnOnce(&Facts, Timestamp) -> Outcome<()>,
) -> Outcome<(String, String)> {
    let (name, token) = (names::entrant(name)?, tokens::new_token()?);
    ledger.add_if(|facts, now| {
        may_join(facts, now)?;
        check_name_is_free(facts, &name, None)?;
        let most = settings.quotas.entrants;
        DenialKind::OverQuota.unless((facts.accounts.len() as u64) < most, format!("The contest has reached its limit of {} entrants. The organiser can raise entrants under [quotas].", grouped(most)))?;
        Ok(Event::Invited { name: name.clone(), token: Hash::of_token(&token) })
    })?;
    Ok((name, token))
}

/// Replaces an entrant's token. Gives the name as it is stored, and the new token.
pub fn invite_again(ledger: &mut Ledger, name: &str) -> Outcome<(String, String)> {
    let (name, token) = (stored_name(ledger.facts(), name)?, tokens::new_token()?);
    ledger.add(Event::Invited { name: name.clone(), token: Hash::of_token(&token) })?;
    Ok((name, token))
}

pub fn new_join_code(ledger: &mut Ledger) -> Result<String> {
    let code = tokens::new_code()?;
    ledger.add(Event::JoinCodeSet { code: Some(Hash::of_code(&code)) }).map(|()| code)
}

pub fn check_not_void(facts: &Facts, game: GameName, played: &Played) -> Outcome<()> {
    DenialKind::Conflict
        .unless(!facts.void_games(game.stage).hold(&played.record), "That game is void already.")
}

impl Contest {
    pub fn carry_out(&self, action: Action) -> Outcome<Option<Secret>> {
        let token = |(name, token)| Some(Secret::Token { name, token });
        let name_of = |name: String| stored_name(self.state().facts(), &name);
        let event = match action {
            Action::Invite { name } => {
                return self
                    .change(|it| admit(&mut it.ledger, &it.settings, &name, |_, _| Ok(())))
                    .map(token);
            }
            Action::InviteAgain { name } => {
                return self.change(|it| invite_again(&mut it.ledger, &name)).map(token);
            }
            Action::NewJoinCode => {
                return Ok(Some(Secret::Code(self.change(|it| new_join_code(&mut it.ledger))?)));
            }
            Action::Rule { game, is_void, reason } => {
                return self.rule(game, is_void, &reason).map(|()| None);
            }
            Action::Rename { name, new_name } => {
                return self.rename(&name, &new_name).map(|()| None);
            }
            Action::Revoke { name } => Event::Revoked { name: name_of(name)? },
            Action::Disqualify { name, reason } => Event::Disqualified {
                name: name_of(name)?,
                reason: Some(names::message(&reason, "a reason to publish")?),
            },
            Action::Reinstate { name } => {
                Event::Disqualified { name: name_of(name)?, reason: None }
            }
            Action::Pause => Event::Paused { is_paused: true },
            Action::Resume => Event::Paused { is_paused: false },
            Action::StopJoining => Event::JoinCodeSet { code: None },
            Action::Replay { game } => {
                self.game_to_rule_on(game).map(|_| Event::ReplayAsked { game })?
            }
        };
        self.change(|state| state.ledger.add(event))?;
        Ok(None)
    }

    fn rename(&self, name: &str, new_name: &str) -> Outcome<()> {
        let new_name = names::entrant(new_name)?;
        self.state().ledger.add_if(|facts, _| {
            let name = stored_name(facts, name)?;
            let account = facts.account_named(&name);
            let is_unused = account.is_some_and(|it| facts.accounts[it].last_accepted.is_none());
            DenialKind::Conflict.unless(is_unused, "This entrant cannot be renamed, because their bot has been accepted and its games are stored under that name.")?;
            check_name_is_free(facts, &new_name, account)?;
            Ok(Event::Renamed { name, new_name })
        })
    }

    fn game_to_rule_on(&self, game: GameName) -> Outcome<Played> {
        DenialKind::Malformed.unless(
            game.stage != Stage::Practice,
            "A practice game does not count, so it needs no ruling.",
        )?;
        let played = self.find_game(game)?;
        check_not_void(self.state().facts(), game, &played).map(|()| played)
    }

    fn rule(&self, game: GameName, is_void: bool, reason: &str) -> Outcome<()> {
        let (reason, played) =
            (names::message(reason, "a reason to publish")?, self.game_to_rule_on(game)?);
        let (players, record) = (played.record.names().map(String::from), hash_of(&played.record));
        self.change(|state| {
            state.ledger.add_if(|facts, _| {
                let is_replayed =
                    facts.open_cases.get(&game).is_some_and(|case| case.replay.is_some());
                DenialKind::Conflict.unless(
                    is_replayed,
                    "Replay the game first, and make your ruling when its result is shown.",
                )?;
                check_not_void(facts, game, &played)?;
                Ok(Event::Ruled { game, ruling: Ruling { is_void, reason, players, record } })
            })?;
            if is_void && game.stage == Stage::Ladder {
                state.tally.remove(&played, state.ledger.facts());
            }
            Ok(())
        })
    }
}
