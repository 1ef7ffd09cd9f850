//! Who takes part in a tournament, and how that changes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::record::Identity;
use crate::store::files::first_difference;
use crate::text::shortened;

/// The version of each bot, by its name.
pub type Field = BTreeMap<String, Identity>;

/// One change of the field.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// Those that join, and the new versions of those that change.
    pub entered: Field,
    pub withdrawn: Vec<String>,
}

impl Update {
    /// `None` if nothing changes.
    pub fn between(before: &Field, after: &Field) -> Option<Update> {
        let mut entered = after.clone();
        entered.retain(|name, now| before.get(name).is_none_or(|then| !then.is_same_as(now)));
        let withdrawn: Vec<String> =
            before.keys().filter(|&name| !after.contains_key(name)).cloned().collect();
        (!entered.is_empty() || !withdrawn.is_empty()).then_some(Update { entered, withdrawn })
    }

    pub fn apply_to(&self, field: &mut Field) {
        self.withdrawn.iter().for_each(|name| _ = field.remove(name));
        field.extend(self.entered.clone());
    }

    /// The first thing that it changes, in the words of any other setting that differs.
    pub fn first_change(&self, before: &Field) -> String {
        let name = self.entered.keys().chain(&self.withdrawn).min().cloned().unwrap_or_default();
        let [then, now] = [before, &self.entered].map(|field| {
            let identity = field.get(&name).map(Identity::essentials);
            let hash = identity.as_ref().map(|it| {
                it.sha256.as_deref().map_or("without files".into(), |hash| shortened(hash, 12))
            });
            json!({"bots": {&name: hash}, "identities": {&name: identity}})
        });
        first_difference(&then, &now).unwrap_or(name)
    }
}
