//! Records that have only a sentence for their cause. Nothing else reads a sentence back.

use super::{
    BotNotes, BuiltIn, Cause, CauseKind, ChampionVersion, Forfeit, Identity, Reason, Record, Seat,
    Stage,
};

/// Gives a record that has just been read the facts that its sentence and names stand for.
pub fn complete(record: &mut Record) {
    if record.bots.is_empty() {
        add_optional_keys(record);
    }
    for bot in &mut record.bots {
        let identity = &mut bot.identity;
        if identity.is_partial() && identity.sha256.is_none() && bot.name.starts_with("awkward") {
            identity.built_in = Some(BuiltIn::Awkward);
        }
    }
    if record.reason.is_forfeit() && record.bots.iter().all(|bot| bot.cause.is_none()) {
        add_causes(record);
    }
    // A refused file has no hash either, but it never loads.
    let has_loaded =
        |bot: &BotNotes| bot.cause.as_ref().is_none_or(|it| it.stage == Stage::Playing);
    for bot in record.bots.iter_mut().filter(|bot| bot.identity == Identity::default()) {
        if bot.name.split('-').next() == Some("champion") && has_loaded(bot) {
            bot.identity = Identity::of_champion(ChampionVersion::FIRST);
        }
    }
}

/// A record of only the essential keys has an illegal move in its sentence.
fn add_optional_keys(record: &mut Record) {
    let notes = |name: &str| BotNotes { name: name.to_owned(), ..BotNotes::default() };
    record.bots = record.names().map(notes).into();
    if record.reason.is_forfeit() && record.forfeit.is_none() {
        let played = record.detail.split(" played ").nth(1);
        let returned = played.and_then(|rest| rest.split([' ', ',']).next()).map(String::from);
        let loading = record.reason == Reason::LoadError;
        record.forfeit = Some(Forfeit { returned, time: 0.0, loading });
    }
}

fn add_causes(record: &mut Record) {
    let says = |words: &str| record.detail.contains(words);
    let stage = match record.forfeit.as_ref().is_some_and(|forfeit| forfeit.loading) {
        true if says("could not be loaded: shown the empty position") => Stage::WarmingUp,
        true => Stage::Loading,
        false => Stage::Playing,
    };
    let lacks_module = says(" raised ModuleNotFoundError") || says(" raised ImportError");
    let kind = CauseKind::Unrecorded { reason: record.reason, lacks_module };
    let is_said_not_to_load = |seat: Seat| {
        record.detail.starts_with(&format!("{} could not be loaded", record.names()[seat]))
    };
    let is_at_fault = Seat::BOTH.map(|seat| match record.winning_seat() {
        _ if stage == Stage::Playing => seat == record.seat_to_move(),
        Some(winner) if is_said_not_to_load(winner) => seat == winner,
        winner => Some(seat) != winner,
    });
    for (bot, is_at_fault) in record.bots.iter_mut().zip(is_at_fault) {
        bot.cause = is_at_fault.then(|| Cause { kind: kind.clone(), stage, file: None });
    }
}
