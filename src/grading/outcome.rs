//! What a grading gives back, and what is worked out from the whole class's marks.

use std::collections::HashSet;

use itertools::Itertools;

use super::ledger::Ledger;
use super::{Marks, Moved, SavedGradebook};
use crate::class::similar::Likeness;
use crate::error::Result;
use crate::seed::Seed;

pub struct Graded {
    pub seed: Seed,
    /// The marks of those whom the command named, in its order. If it named nobody, all of them.
    pub results: Vec<Marks>,
    pub others: Vec<Marks>,
    /// The names that have no mark through the machine's fault.
    pub(super) failures: HashSet<String>,
    pub similar: Vec<Likeness>,
    pub gradebook: Option<SavedGradebook>,
    /// The marks that a regrade changed. It is `None` in any other run.
    pub moved: Option<Vec<Moved>>,
}

impl Graded {
    /// If `has_whole_class`, the results include those who have an override but no submission.
    pub(super) fn of(
        seed: Seed,
        ledger: Ledger,
        named: &[&String],
        has_whole_class: bool,
    ) -> Graded {
        let without_work = ledger.without_work().into_iter().map(|(_, marks)| marks).collect_vec();
        let Ledger { mut marks, failures, .. } = ledger;
        let mut results = named.iter().filter_map(|&name| marks.remove(name)).collect_vec();
        let mut others = marks.into_values().collect_vec();
        if named.is_empty() {
            results.append(&mut others);
        }
        (if named.is_empty() || has_whole_class { &mut results } else { &mut others })
            .extend(without_work);
        Graded {
            seed,
            results,
            others,
            failures,
            similar: Vec::new(),
            gradebook: None,
            moved: None,
        }
    }

    pub fn everybody(&self) -> Vec<&Marks> {
        let mut everybody = self.results.iter().chain(&self.others).collect_vec();
        if !self.others.is_empty() {
            everybody.sort_by_key(|marks| &marks.bot);
        }
        everybody
    }

    /// Gives the names that have no mark, except for those in `needs`. If the machine failed, it is an error.
    pub fn unmarked(&self) -> Result<Vec<&str>> {
        let unmarked = self.results.iter().filter(|marks| marks.score.is_none());
        match unmarked.clone().find(|marks| self.failures.contains(&marks.bot)) {
            Some(Marks { bot, cause, .. }) => Err(judge_error!(
                "{bot} has no mark: {}. When that is fixed, run this again",
                cause.as_deref().unwrap_or_default()
            )),
            None => Ok(unmarked
                .filter(|marks| marks.needs.is_empty())
                .map(|marks| &*marks.bot)
                .collect()),
        }
    }

    /// Gives each thing that this machine lacks, with the students who have no mark because of it.
    pub fn needs(&self) -> Vec<(&String, Vec<&String>)> {
        let pairs = self.everybody().into_iter().filter(|marks| marks.score.is_none());
        let pairs = pairs.flat_map(|marks| marks.needs.iter().map(move |need| (need, &marks.bot)));
        pairs.into_group_map().into_iter().sorted().collect()
    }
}
