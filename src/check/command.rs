//! The `check` command: from a path to the reports of all the checks.

use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::{CheckReport, Event, Settings, Status, Stop, problems, run_scenarios};
use crate::caller::Caller;
use crate::error::Result;
use crate::player::BotArg;
use crate::record::FailedCell;
use crate::sandbox::Scratch;
use crate::seed::Seed;
use crate::setup::{self, PlayOptions};
use crate::submission::imports::{UnlistedImport, unlisted};
use crate::text::{counted, quoted};
use crate::verdict::of_failed_cells;
use crate::workers::Slots;

pub struct Options {
    pub bot: PathBuf,
    pub failing: Status,
    pub fail_fast: bool,
    /// The modules that the bot may import, if a rubric lists them.
    pub imports: Option<Vec<String>>,
    pub rubric_file: Option<PathBuf>,
    pub play: PlayOptions,
}

#[derive(Serialize)]
pub struct Checked {
    pub bot: String,
    pub passed: bool,
    pub seed: Seed,
    pub checks: Vec<CheckReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_cells: Vec<FailedCell>,
    /// It is there only if a rubric lists the modules that are allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted_imports: Option<Vec<UnlistedImport>>,
}

pub fn run(
    Options { bot, failing, fail_fast, imports, rubric_file, mut play }: Options,
    caller: Caller,
) -> Result<Checked> {
    let (typed, scratch) = (BotArg::parse_all([&bot])?, Scratch::new()?);
    let inputs = play.inputs([&bot]).with(&rubric_file);
    let (rules, seed) = play.reconcile(None, caller)?;
    let settings = play.host_settings(rules, &typed, None);
    let bot = play.enter(&typed, Some(0), &scratch, &settings, caller)?.remove(0);
    let neighbours = inputs.bots.iter().cartesian_product(bot.imported_neighbours());
    let neighbours = neighbours.map(|(file, (name, _))| file.with_file_name(name)).collect_vec();
    inputs.with(neighbours).check(&play.reports)?;
    let host = play.start_host(&scratch, settings, [&bot], caller)?;
    setup::require_named_classes([&bot], &host, seed, caller)?;
    let (jobs, stop) =
        (play.count_jobs(&host.rules, caller), Stop::AtLoadError(fail_fast.then_some(failing)));
    let settings = Settings { rules: &host.rules, seed, jobs, slots: &Slots::new(jobs), stop };
    let (mut checks, flags) = (Vec::new(), play.path_flags());
    let unlisted_imports = imports.map(|listed| {
        let found = bot.bundle().map_or(Vec::new(), |it| unlisted(it, &listed, &host.shared));
        checks.push(super::imports::report(&listed, &found));
        found
    });
    let mut failed_cells = Vec::new();
    if fail_fast && checks.iter().any(|check| check.status >= failing) {
        let (bot, passed) = (bot.name.clone(), false);
        return Ok(Checked { bot, passed, seed, checks, failed_cells, unlisted_imports });
    }
    let played = run_scenarios(&settings, &bot, &host, caller.cancel, |event| {
        match event {
            Event::Next { done, of, .. } => caller.progress(done as u64, of as u64, "checks"),
            Event::Checked(check) => {
                if failed_cells.is_empty() {
                    failed_cells = check.game.record.failed_cells(check.game.seat).to_vec();
                }
                checks.push(CheckReport::of(check, &flags));
            }
        }
        Ok(())
    });
    played.inspect_err(|_| tell_of_finished_checks(&checks, caller))?;
    of_failed_cells(&failed_cells).into_iter().for_each(|sentence| caller.note(sentence));
    let passed = checks.iter().all(|check| check.status < failing);
    Ok(Checked { bot: bot.name.clone(), passed, seed, checks, failed_cells, unlisted_imports })
}

fn tell_of_finished_checks(checks: &[CheckReport], caller: Caller) {
    if !checks.is_empty() {
        let passed = checks.iter().filter(|check| check.status == Status::Pass).count();
        caller
            .status(format!("Stopped after {}; {passed} passed.", counted(checks.len(), "check")));
        for check in problems(checks) {
            caller.status(format!("{}\n{}", check.name, quoted(&check.in_full())));
        }
    }
}
