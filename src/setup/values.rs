//! Reads the value of one flag, or of one key in a contest's settings.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::rules::{Bytes, CAPS, LONGEST_CLOCK};
use crate::seed::Seed;
use crate::store::files::read_file;
use crate::submission::Pick;
use crate::text::{decoded, grouped, printable};

pub fn seconds(typed: &str) -> Result<f64, String> {
    match typed.strip_suffix('s').unwrap_or(typed).parse() {
        Ok(seconds) if (0.001..=LONGEST_CLOCK).contains(&seconds) => {
            Ok(crate::rules::seconds(crate::rules::duration(seconds)))
        }
        _ => Err(format!("give a number of seconds from 0.001 to {LONGEST_CLOCK}")),
    }
}

pub fn cap(typed: &str) -> Result<u32, String> {
    let cap = typed.replace([',', '_'], "").parse().ok().filter(|cap| CAPS.contains(cap));
    cap.ok_or_else(|| {
        format!("give a whole number from {} to {}", CAPS.start(), grouped(CAPS.end()))
    })
}

pub fn modules(typed: &str) -> Result<BTreeSet<String>, String> {
    let names = typed.split([',', ';', ' ']).filter(|name| !name.is_empty());
    let names = BTreeSet::from_iter(names.map(String::from));
    Some(names)
        .filter(|names| !names.is_empty())
        .ok_or("give a module, such as numpy, or none".into())
}

pub fn seed_in_file(path: &str) -> Result<(PathBuf, Seed), String> {
    let bytes = read_file(path.as_ref(), Bytes(1 << 10)).map_err(|error| error.to_string())?;
    let seed = decoded(&bytes).trim().parse();
    Ok((path.into(), seed.map_err(|cause| format!("it must hold only a seed, and {cause}"))?))
}

fn from_zero_to(most: f64, typed: &str) -> Option<f64> {
    typed.parse().ok().filter(|number| (0.0..=most).contains(number))
}

pub fn share_of_one(typed: &str) -> Result<f64, String> {
    from_zero_to(1.0, typed).ok_or("give a share from 0 to 1, such as 0.6".into())
}

pub fn mark(typed: &str) -> Result<f64, String> {
    from_zero_to(100.0, typed).ok_or("give a mark from 0 to 100".into())
}

pub fn points(typed: &str) -> Result<f64, String> {
    from_zero_to(1e6, typed)
        .filter(|&points| points > 0.0)
        .ok_or("give a number of points above 0, and at most 1,000,000".into())
}

pub fn title(typed: &str) -> Result<String, String> {
    const LONGEST: usize = 200;
    match typed.trim().chars().count() {
        1..=LONGEST => Ok(printable(typed.trim())),
        _ => Err(format!("give from 1 to {LONGEST} characters")),
    }
}

pub fn entry(typed: &str) -> Result<(String, Pick), String> {
    let parts = typed.split_once('=').filter(|(who, file)| !who.is_empty() && !file.is_empty());
    parts
        .map(|(who, file)| (who.into(), Pick::parse(file)))
        .ok_or("write a name or an id, = and a file, as in alice=v2/bot.py".into())
}

fn size_of_at_least(typed: &str, least: Bytes) -> Result<Bytes, String> {
    let size: Bytes = typed.parse()?;
    if size < least { Err(format!("give at least {least}, with its unit")) } else { Ok(size) }
}

pub fn memory(typed: &str) -> Result<Bytes, String> {
    size_of_at_least(typed, Bytes(32 << 20))
}

pub fn disk(typed: &str) -> Result<Bytes, String> {
    size_of_at_least(typed, Bytes(1 << 10))
}
