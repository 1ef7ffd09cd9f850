//! Tells apart what games that were stored together need not share: bots' versions, and rules.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use crate::record::Identity;
use crate::rules::Rules;
use crate::text::one_line;

const MOST_VALUES_NAMED: usize = 6;

#[derive(Default)]
pub struct Versions {
    rows: Vec<(String, Identity)>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Versions {
    /// A record need not hold an identity. Such a bot joins the first row of its name.
    pub fn find(&self, name: &str, identity: &Identity) -> Option<usize> {
        let (rows, blank) = (self.by_name.get(name)?, Identity::default());
        let known = |&row: &usize| &self.rows[row].1;
        let same = rows.iter().find(|row| known(row) == identity);
        same.or_else(|| rows.iter().find(|row| [known(row), identity].contains(&&blank))).copied()
    }

    pub fn enrol(&mut self, name: &str, identity: &Identity) -> usize {
        let Some(row) = self.find(name, identity) else {
            self.by_name.entry(name.to_owned()).or_default().push(self.rows.len());
            self.rows.push((name.to_owned(), identity.clone()));
            return self.rows.len() - 1;
        };
        let known = &mut self.rows[row].1;
        if *known == Identity::default() {
            known.clone_from(identity);
        }
        row
    }

    pub fn name(&self, row: usize) -> &str {
        &self.rows[row].0
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// Gives each row a different label: its name, and its version if the name has several.
    pub fn labels(&self) -> Vec<String> {
        let mut taken: HashSet<String> = self.by_name.keys().cloned().collect();
        let mut label = |(name, identity): &(String, Identity)| {
            if self.by_name[name].len() == 1 {
                return name.clone();
            }
            let class =
                identity.class.as_ref().map(|class| format!(":{class}")).unwrap_or_default();
            let hash = identity.sha256.as_deref().unwrap_or("built in").chars().take(8).collect();
            let version = identity.version.map_or(hash, |version| format!("version {version}"));
            let settings = identity.settings.phrases().map(|phrase| one_line(&phrase, 40));
            let has_one_code =
                self.by_name[name].iter().all(|&row| self.rows[row].1.has_same_code(identity));
            let mut parts = settings.collect_vec();
            if parts.is_empty() || !has_one_code {
                parts.insert(0, version);
            }
            let label = format!("{name}{class} ({})", parts.join(", "));
            let numbered = (2..).map(|number| format!("{label}-{number}"));
            let mut choices = [label.clone()].into_iter().chain(numbered);
            choices.find(|label| taken.insert(label.clone())).expect("the numbers never run out")
        };
        // The order in which the games were read must not decide who gets which number.
        let mut rows = self.rows.iter().enumerate().collect_vec();
        rows.sort_by_key(|(_, (name, identity))| (name, &identity.sha256, &identity.entry));
        let labels = rows.into_iter().map(|(index, row)| (index, label(row)));
        labels.sorted().map(|(_, label)| label).collect()
    }
}

#[derive(Default)]
pub struct RuleValues {
    last: Option<Rules>,
    values: BTreeMap<String, Vec<serde_json::Value>>,
}

impl RuleValues {
    pub fn add(&mut self, rules: &Rules) {
        if self.last.as_ref() == Some(rules) {
            return;
        }
        let as_stored = serde_json::json!(rules.across_machines());
        for (rule, value) in as_stored.as_object().into_iter().flatten() {
            let values = self.values.entry(rule.clone()).or_default();
            if values.len() < MOST_VALUES_NAMED && !values.contains(value) {
                values.push(value.clone());
            }
        }
        self.last = Some(rules.clone());
    }

    /// Gives each rule that has had several values, with the first few as JSON.
    pub fn differing(self) -> BTreeMap<String, Vec<String>> {
        let several = self.values.into_iter().filter(|(_, values)| values.len() > 1);
        let shown = |value: &serde_json::Value| one_line(&value.to_string(), 100);
        several.map(|(rule, values)| (rule, values.iter().map(shown).collect_vec())).collect()
    }
}
