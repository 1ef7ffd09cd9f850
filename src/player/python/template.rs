//! Starts one template: an interpreter that imports some modules, and is then forked for each game.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use serde::Deserialize;

use super::{Host, process_faults, protocol};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::record::Params;
use crate::rules::{self, HASH_SEED};
use crate::sandbox::{Limits, Template};
use crate::submission::Snapshot;
use crate::text::one_line;

const START: &str = "from sylver_harness import main, template; main.serve(template.await_game())";

/// What a template imports. Bots that need the same share one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Imports {
    pub modules: Vec<String>,
    /// A library may read the environment as it is imported, so the bot's parameters come first.
    pub params: Params,
}

pub struct WarmTemplate {
    pub template: Template,
    pub facts: Facts,
}

#[derive(Deserialize)]
pub struct Facts {
    /// The top-level modules that the template has imported, and a fresh process has not.
    names: HashSet<String>,
    /// The CPU time that the imports took, in seconds.
    seconds: f64,
    /// The memory that it holds, in bytes.
    pub resident: u64,
    /// Whether the imports drew random numbers. A fork is seeded after that, and so would differ.
    pub drew_numbers: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Ready(Facts),
    Failed { module: String, error: String },
    Unforkable { module: String, obstacle: String },
}

/// Why there is no template.
pub enum Obstacle {
    /// This system cannot fork bots' processes.
    System,
    /// Its modules could not be imported, or cannot be forked. This is an error if the user named them.
    Modules(Error),
}

impl WarmTemplate {
    pub fn start(host: &Host, imports: &Imports, cancel: &Cancel) -> Result<Self, Obstacle> {
        let home = host.scratch.private_dir("template-").map_err(|_| Obstacle::System)?;
        let program = host.program(START, home.path(), HASH_SEED, None);
        let order = protocol::preload_order(host, home.path(), &imports.modules, &imports.params);
        let limits = Limits::new(&host.rules, u64::MAX);
        let template = Template::start(&host.sandbox, &program, home, host.scratch.path(), limits)
            .map_err(|_| Obstacle::System)?;
        let patience = rules::duration(host.rules.import_allowance());
        let answer = template.ask(&order, patience, cancel).map_err(Obstacle::Modules)?;
        let error = match answer.and_then(|answer| serde_json::from_slice(&answer).ok()) {
            Some(Answer::Ready(facts)) => return Ok(WarmTemplate { template, facts }),
            Some(Answer::Failed { module, .. } | Answer::Unforkable { module, .. })
                if !imports.modules.contains(&module) =>
            {
                return Err(Obstacle::System);
            }
            Some(Answer::Failed { module, error }) => {
                let python = host.interpreter.command.display();
                let advice = match process_faults::speaks_of_memory(&error) {
                    true => "Raise --memory".into(),
                    false => format!(
                        "List only modules that are installed for {python}, and not a bot's own"
                    ),
                };
                let error = one_line(&error, 1000);
                input_error!("--preload cannot import {module}: {error}. {advice}")
            }
            Some(Answer::Unforkable { module, obstacle }) => input_error!(
                "{module} {obstacle}, so it cannot be preloaded. Leave it out of --preload; bots can still import it"
            ),
            None => judge_error!(
                "Python died, or took more than {patience:?}, while it imported the modules of --preload. Raise --memory or --startup, or preload fewer modules"
            ),
        };
        Err(Obstacle::Modules(error))
    }

    /// Refuses modules that the user named, if they cannot be preloaded.
    pub fn try_named(host: &Host, named: &BTreeSet<String>, cancel: &Cancel) -> Result<()> {
        let imports = Imports { modules: named.iter().cloned().collect(), params: Params::new() };
        match WarmTemplate::start(host, &imports, cancel) {
            Ok(_) | Err(Obstacle::System) => Ok(()),
            Err(Obstacle::Modules(error)) => Err(error),
        }
    }

    /// A fresh process would spend this much of its start-up allowance on the same imports.
    pub fn import_time(&self) -> Duration {
        rules::duration(self.facts.seconds)
    }

    /// Whether a fork would get an installed module in place of one of these files.
    pub fn hides(&self, files: &Snapshot) -> bool {
        files.module_names().any(|name| self.facts.names.contains(name))
    }
}
