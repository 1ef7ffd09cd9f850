//! Takes the keys out of a file of settings, and says what to do about any that is not known.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;
use toml::Table;

use crate::submission::pattern;
use crate::text::{grouped, one_line, toml_value_as_text};

const SECTIONS: [&str; 5] = ["dates", "rules", "ladder", "final", "quotas"];
static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[,_ ](\d{3})\b"));

/// The values of a file, each under a name such as `rules.clock`. Reading one takes it out.
pub struct Keys {
    pub unread: Vec<(String, String)>,
    known: Vec<&'static str>,
}

impl Keys {
    pub fn of(table: Table) -> Result<Keys, String> {
        let plain = |key: &str| key.to_lowercase().replace(['-', ' '], "_");
        let mut unread = Vec::new();
        for (key, value) in &table {
            let inner = value.as_table().into_iter().flatten();
            unread.extend(
                inner.map(|(it, value)| (plain(&format!("{key}.{it}")), toml_value_as_text(value))),
            );
            unread.extend((!value.is_table()).then(|| (plain(key), toml_value_as_text(value))));
        }
        match unread.iter().map(|(key, _)| key).duplicates().next() {
            Some(key) => Err(format!("{} is set twice. Keep one line", one_line(key, 60))),
            None => Ok(Keys { unread, known: Vec::new() }),
        }
    }

    /// An empty value counts as one that is left out.
    pub fn read<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let Some(text) = self.take(key) else { return Ok(None) };
        read(&text).map(Some).map_err(|why| format!("{key} is \"{}\": {why}", one_line(&text, 60)))
    }

    pub fn take(&mut self, key: &'static str) -> Option<String> {
        self.known.push(key);
        let place = self.unread.iter().position(|(name, _)| name == key)?;
        Some(self.unread.remove(place).1).filter(|text| !text.is_empty())
    }

    pub fn count(
        &mut self,
        key: &'static str,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, String> {
        self.read(key, |text| {
            let digits = THOUSANDS.replace_all(text, "$1");
            let [least, most] = [range.start(), range.end()].map(grouped);
            let count = digits.parse().ok().filter(|count| range.contains(count));
            count.ok_or(format!("give a whole number from {least} to {most}"))
        })
    }

    pub fn finish(self) -> Result<(), String> {
        let Some((key, _)) = self.unread.first() else { return Ok(()) };
        let name = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
        let distance = |known: &&&str| {
            (strsim::levenshtein(&name(known), &name(key)), strsim::levenshtein(known, key))
        };
        let nearest = self.known.iter().min_by_key(distance).filter(|it| distance(it).0 <= 3);
        let advice = match nearest.map(|known| known.split_once('.').ok_or(known)) {
            Some(Ok((section, name))) => format!("Did you mean {name}, under [{section}]?"),
            Some(Err(name)) => format!("Did you mean {name}, above the first [section]?"),
            None if key.contains("sandbox") => "A contest always uses the whole sandbox".into(),
            None if key.contains("join") => {
                "Make a join code on the organiser's page, or with --join-code".into()
            }
            None => format!(
                "Remove it. `sylver-judge new FOLDER --kit contest` writes a file that shows the keys of {}",
                SECTIONS.map(|name| format!("[{name}]")).join(", ")
            ),
        };
        Err(format!("there is no setting {}. {advice}", one_line(key, 60)))
    }
}
