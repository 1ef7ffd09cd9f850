//! Who takes part in a tournament, and how that changes.

use std::collections::BTreeMap;

use itertools::join;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::record::{BotSettings, Identity};
use crate::store::files::first_difference;
use crate::text::{one_line, shortened};

/// The version of each bot, by its name.
pub type Field = BTreeMap<String, Identity>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// The bots that join, and the new versions of those that change.
    pub entered: Field,
    pub withdrawn: Vec<String>,
    /// The openings of the pairs that it adds. If it has none, they play those of the first field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openings: Vec<Vec<u32>>,
}

impl Update {
    pub fn between(before: &Field, after: &Field) -> Option<Update> {
        let mut entered = after.clone();
        entered.retain(|name, now| before.get(name) != Some(now));
        let withdrawn: Vec<String> =
            before.keys().filter(|&name| !after.contains_key(name)).cloned().collect();
        let is_change = !entered.is_empty() || !withdrawn.is_empty();
        is_change.then_some(Update { entered, withdrawn, openings: Vec::new() })
    }

    pub fn apply_to(&self, field: &mut Field) {
        self.withdrawn.iter().for_each(|name| _ = field.remove(name));
        field.extend(self.entered.clone());
    }

    /// Says who joins, changes and leaves, a line each. `past` holds every earlier version.
    pub fn describe(&self, before: &Field, past: &[(String, Identity)]) -> String {
        let entry = |(name, version): (&String, &Identity)| {
            let is_back = past.iter().any(|(other, then)| (other, then) == (name, version));
            let what = match (before.contains_key(name), is_back) {
                (false, false) => "joins",
                (false, true) => "joins again, and its games count again",
                (true, false) => "changes, and the games of its last version stop counting",
                (true, true) => "changes back to an earlier version, whose games count again",
            };
            let settings = match before.get(name).filter(|it| it.settings != version.settings) {
                Some(_) if version.settings == BotSettings::default() => {
                    ". It now has no settings".into()
                }
                Some(_) => format!(
                    ". It now has {}",
                    one_line(&join(version.settings.phrases(), ", "), 300)
                ),
                None => String::new(),
            };
            format!("\n  {} {what}{settings}", one_line(name, 200))
        };
        let exit = |name: &String| {
            format!("\n  {} leaves, and its games stop counting", one_line(name, 200))
        };
        let openings = (!self.openings.is_empty())
            .then(|| "\n  Any new pairs play @balanced openings that nobody has seen".to_owned());
        let changes = self.entered.iter().map(entry).chain(self.withdrawn.iter().map(exit));
        changes.chain(openings).collect()
    }

    /// Names the first thing that it changes, worded like any other setting that differs.
    pub fn first_change(&self, before: &Field) -> String {
        let name = self.entered.keys().chain(&self.withdrawn).min().cloned().unwrap_or_default();
        let [then, now] = [before, &self.entered].map(|field| {
            let identity = field.get(&name);
            let hash = identity.map(|it| {
                it.sha256.as_deref().map_or("without files".into(), |hash| shortened(hash, 12))
            });
            json!({"bots": {&name: hash}, "identities": {&name: identity}})
        });
        first_difference(&then, &now).unwrap_or(name)
    }
}
