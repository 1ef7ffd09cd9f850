//! Records that have only a sentence for their cause, or do not list the paths in their texts.
//! Nothing else reads a sentence back.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::first_built_in;
use crate::record::{
    BotNotes, Cause, CauseKind, Forfeit, Identity, Reason, Record, Seat, Stage, with_folders_above,
};
use crate::submission::pattern;

/// What the paths of a private copy and of an interpreter have in them.
const SIGNS_OF_OUR_PATHS: [&str; 5] =
    ["/sylver-judge-", "/lib/py", "/lib64/py", "/bin/py", "/site-packages"];

/// Matches a path up to its last such sign. A folder's name may have spaces, but not at its ends.
static OUR_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"[^\s/'":,]+"#;
    let signs = SIGNS_OF_OUR_PATHS.join("|");
    pattern(&format!(
        r"(?:^|[^\w./]|\\[nt])((?:/{word}(?: {word})*)*(?:{signs})[\w.]*(?:/game-\w+)?)"
    ))
});

/// Gives a record that has just been read the facts that its sentence and names stand for.
pub fn add_missing_facts(record: &mut Record) {
    if record.bots.is_empty() {
        add_optional_keys(record);
    }
    if record.reason.is_forfeit() && record.bots.iter().all(|bot| bot.cause.is_none()) {
        add_causes(record);
    }
    // A refused file has no hash either, but it never loads.
    let has_loaded =
        |bot: &BotNotes| bot.cause.as_ref().is_none_or(|it| it.stage == Stage::Playing);
    for bot in record.bots.iter_mut().filter(|bot| bot.identity == Identity::default()) {
        bot.identity = first_built_in(&bot.name).filter(|_| has_loaded(bot)).unwrap_or_default();
    }
    record.bots.iter_mut().filter(|bot| bot.paths.is_none()).for_each(add_paths);
}

/// The machine that played the game is not known, so its paths are recognised by their shape.
fn add_paths(bot: &mut BotNotes) {
    let texts = bot.texts();
    let lines = texts.lines().filter(|line| SIGNS_OF_OUR_PATHS.iter().any(|it| line.contains(it)));
    let found = lines.flat_map(|line| OUR_PATH.captures_iter(line));
    let paths = found.filter_map(|found| Some(Path::new(found.get(1)?.as_str())));
    bot.note_paths(&with_folders_above(paths));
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
    let returned = record.forfeit.as_ref().and_then(|forfeit| forfeit.returned.clone());
    let kind = CauseKind::Unrecorded { reason: record.reason, returned };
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
