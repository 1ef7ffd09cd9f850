//! Where the time of a run's Python processes goes, and whether `--preload` would save most of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::{Host, compiler};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::sandbox::machine::own_cpu_time;
use crate::submission::Bundle;

const LEAST_SAVING: Duration = Duration::from_secs(3);
const MOST_NAMES: usize = 2000;
const MOST_SUGGESTED: usize = 10;

#[derive(Default)]
pub struct Usage(Mutex<Totals>);

/// These are CPU times, which a busy machine does not stretch.
#[derive(Default, Clone)]
struct Totals {
    /// How often each bot started and how long that took in all, by the hash of its files.
    starts: HashMap<String, (u32, Duration)>,
    all: Duration,
}

pub struct Suggestion {
    pub modules: BTreeSet<String>,
    /// The fraction of the run's CPU time that they would save.
    pub share: f64,
}

impl Usage {
    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().expect("nothing panics with it held")
    }

    pub fn add(&self, bundle: &Bundle, start: Duration, all: Duration) {
        let mut totals = self.totals();
        let (count, time) = totals.starts.entry(bundle.files.sha256().to_owned()).or_default();
        (*count, *time) = (*count + 1, *time + start);
        totals.all += all;
    }
}

impl Host<'_> {
    /// What to preload, if the run so far has mostly gone on starting Python and on imports.
    pub fn suggest_preload<'a>(
        &self,
        bundles: impl Iterator<Item = &'a Bundle>,
        cancel: &Cancel,
    ) -> Result<Option<Suggestion>> {
        let Totals { starts, all } = self.usage.totals().clone();
        let all = all + own_cpu_time();
        let is_most = |saving: Duration| saving >= LEAST_SAVING.max(all / 2);
        let starting: Duration = starts.values().map(|&(_, time)| time).sum();
        if !is_most(starting) {
            return Ok(None);
        }
        // Every bot gets what is preloaded, so only what matters to many of them is.
        let mut weights = BTreeMap::<String, Duration>::new();
        let mut names = Vec::new();
        for bundle in bundles {
            let Some(&(_, time)) = starts.get(bundle.files.sha256()) else { continue };
            let imported = bundle.files.imported_names();
            let mut packages = Vec::from_iter(imported.iter().map(|name| package_of(name)));
            packages.dedup();
            packages.into_iter().for_each(|it| *weights.entry(it.into()).or_default() += time);
            names.extend(imported.into_iter().take(MOST_NAMES - names.len()));
        }
        names.retain(|name| weights[package_of(name)] >= starting / 4);
        // A bot's own work at its start would not be saved, so the imports are timed alone.
        let Some((needed, cost)) = compiler::time_imports(&names, self, cancel)? else {
            return Ok(None);
        };
        let saving = starts.values().map(|&(count, time)| time.min(cost * count)).sum();
        let mut modules = BTreeSet::from_iter(self.rules.preload.iter().cloned());
        modules.extend(needed.into_iter().take(MOST_SUGGESTED));
        if modules.is_empty() {
            modules.insert("random".into());
        }
        let is_worth_it = is_most(saving) && modules.len() > self.rules.preload.len();
        Ok(is_worth_it.then(|| Suggestion { modules, share: saving.div_duration_f64(all) }))
    }
}

fn package_of(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}
