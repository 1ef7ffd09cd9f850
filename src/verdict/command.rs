//! Commands that repeat a game, or one move of it.
//!
//! `arguments` name the bots in seat order, and `flags` are those that a game's rules do not hold.

use std::path::Path;

use itertools::{Itertools, join};

use crate::record::{Record, Seat};
use crate::text::one_line;

/// A command, a call or a link lists at most this many moves.
pub const MOST_MOVES_SPELT: usize = 200;

/// The Python package passes a function as this, its slot, its hash and its name, with colons between.
pub const FUNCTION_PREFIX: &str = "@function:";

/// It is a call of the Python package if one of the bots is a function.
fn command(name: &str, words: Vec<String>, flags: &[String]) -> String {
    let words = Vec::from_iter(words.iter().chain(flags).map(String::as_str));
    let text = match words.iter().any(|word| word.starts_with(FUNCTION_PREFIX)) {
        true => python_call(name, &words),
        false => shell_words::join(["sylver-judge", name].into_iter().chain(words)),
    };
    one_line(&text, usize::MAX)
}

fn python_call(name: &str, words: &[&str]) -> String {
    let literal = |word: &str| match word.strip_prefix(FUNCTION_PREFIX) {
        Some(function) => function.splitn(3, ':').last().unwrap_or_default().to_owned(),
        None if word.parse::<u64>().is_ok_and(|number| number.to_string() == word) => word.into(),
        None => serde_json::json!(word).to_string(),
    };
    let mut groups = words.chunk_by(|_, next| !next.starts_with("--"));
    let mut arguments = Vec::new();
    for word in groups.next().unwrap_or_default() {
        // A position of one move is not a number.
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        arguments.push(if is_number { format!("[{word}]") } else { literal(word) });
    }
    for (flag, groups) in &groups.chunk_by(|group| group[0]) {
        let values =
            groups.map(|group| group.get(1).map_or("True".into(), |it| literal(it))).collect_vec();
        let keyword = if flag == "--from" { "from_".into() } else { flag[2..].replace('-', "_") };
        arguments.push(match &values[..] {
            [value] if flag != "--opening" || value.starts_with('"') => {
                format!("{keyword}={value}")
            }
            _ => format!("{keyword}=[{}]", values.join(", ")),
        });
    }
    format!("sylver_judge.{name}({})", arguments.join(", "))
}

/// The flags that give the bots in these seats their settings. The command names them in this order.
fn settings(record: &Record, seats: &[Seat], arguments: &[String; 2]) -> Vec<String> {
    // A bot that plays itself has two names, and whichever is typed first gets the shorter.
    let own_names = record.names().into_iter().sorted_by_key(|name| name.len());
    let (mut params, mut clocks) = (Vec::new(), Vec::new());
    for (&seat, own_name) in seats.iter().zip(own_names) {
        let Some(settings) = record.bot(seat).map(|bot| &bot.identity.settings) else { continue };
        let bot =
            if arguments[0] == arguments[1] { own_name.into() } else { path(&arguments[seat]) };
        for (key, value) in &settings.params {
            params.extend(["--param".into(), format!("{bot}.{key}={value}")]);
        }
        clocks.extend(
            settings.clock.iter().flat_map(|it| ["--bot-clock".into(), format!("{bot}={it}")]),
        );
    }
    [params, clocks].concat()
}

fn path(typed: &str) -> String {
    if typed.starts_with('-') { format!("./{typed}") } else { typed.into() }
}

fn seed_and_rules(record: &Record) -> Vec<String> {
    [vec!["--seed".into(), record.seed.to_string()], record.rules.flags()].concat()
}

pub fn check_command(bot: &str, flags: &[String]) -> String {
    command("check", vec![path(bot)], flags)
}

pub fn replay_command(record: &Record, arguments: &[String; 2], flags: &[String]) -> String {
    let mut words: Vec<String> = arguments.iter().map(|bot| path(bot)).collect();
    if !record.opening.is_empty() {
        words.extend(["--opening".into(), join(&record.opening, ",")]);
    }
    let settings = settings(record, &Seat::BOTH, arguments);
    command("match", [words, settings, seed_and_rules(record)].concat(), flags)
}

/// Stops at the turn of `seat` that follows `index` moves. Without an index, at its last.
pub fn move_command(
    record: &Record,
    seat: Seat,
    index: Option<usize>,
    arguments: &[String; 2],
    flags: &[String],
) -> String {
    let rival = &arguments[seat.other()];
    let spelt = index.filter(|&index| index <= MOST_MOVES_SPELT || rival == "@human");
    let moves = join(record.opening.iter().chain(&record.moves[..spelt.unwrap_or(0)]), ",");
    let mut words = vec![path(&arguments[seat])];
    words.extend(Some(moves).filter(|moves| !moves.is_empty()));
    match spelt {
        Some(0) => {}
        Some(_) => words.extend(["--from".into(), record.opening.len().to_string()]),
        None => {
            words.extend(["--against".into(), path(rival)]);
            match index {
                Some(index) => words.extend(["--at".into(), (index + 1).to_string()]),
                None => words.extend((seat == Seat::Second).then(|| "--second".into())),
            }
        }
    }
    let seats = [seat, seat.other()];
    let settings = settings(record, &seats[..if spelt.is_some() { 1 } else { 2 }], arguments);
    command("move", [words, settings, seed_and_rules(record)].concat(), flags)
}

/// `needs_seed` says that an earlier game in that file has the same id.
pub fn stored_move_command(
    bot: &str,
    games: &Path,
    record: &Record,
    index: usize,
    needs_seed: bool,
    flags: &[String],
) -> String {
    let mut words = vec![path(bot), "--game".into(), path(&games.to_string_lossy())];
    words.extend(["--id".into(), record.id.to_string(), "--at".into(), (index + 1).to_string()]);
    if needs_seed {
        words.extend(["--seed".into(), record.seed.to_string()]);
    }
    command("move", words, flags)
}
