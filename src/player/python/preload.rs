//! `--preload`: one interpreter imports some modules, and each game's process is forked from it.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Host, PythonBot, process_faults, protocol};
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::rules::{self, Rules};
use crate::sandbox::{Limits, Template};
use crate::seed::Seed;
use crate::submission::{Bundle, Snapshot};
use crate::text::one_line;

const START: &str = "from sylver_harness import main, template; main.serve(template.await_game())";
/// The value is arbitrary. It is fixed so that a record's seed is enough to repeat its game.
const HASH_SEED: u32 = 1;
const MOST_MODULES: usize = 100;
const LONGEST_NAME: usize = 200;

pub struct Preload {
    pub template: Template,
    /// The top-level modules that the template has imported, and a fresh process has not.
    names: HashSet<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Ready { names: String },
    Failed { module: String, error: String },
    Unforkable { module: String, obstacle: String },
}

/// Checks the names of the modules, and fixes the hash seed if there are any.
pub fn settle(rules: &mut Rules) -> Result<()> {
    if rules.preload.len() > MOST_MODULES || rules.preload.iter().any(|it| it.len() > LONGEST_NAME)
    {
        refuse!(
            "--preload takes at most {MOST_MODULES} modules, with names of {LONGEST_NAME} bytes"
        );
    }
    // Stored rules may be a stranger's, and importing a `__main__` runs a program.
    let is_word = |word: &str| {
        !["", "__main__"].contains(&word)
            && word.chars().all(|it| it.is_alphanumeric() || it == '_')
    };
    if let Some(name) = rules.preload.iter().find(|name| !name.split('.').all(is_word)) {
        refuse!(
            "--preload {} is not a library's name. Name modules as `import` does, with commas between: numpy,scipy.stats",
            one_line(name, LONGEST_NAME)
        );
    }
    rules.preload_hash_seed =
        rules.preload_hash_seed.or((!rules.preload.is_empty()).then_some(HASH_SEED));
    Ok(())
}

impl Preload {
    pub fn start(host: &Host, cancel: &Cancel) -> Result<Preload> {
        let home = host.scratch.private_dir("template-")?;
        let program = host.program(START, home.path(), HASH_SEED, None);
        let order = protocol::preload_order(host, home.path());
        let limits = Limits::new(&host.rules, u64::MAX);
        let template = Template::start(&host.sandbox, &program, home, host.scratch.path(), limits)
            .map_err(|cause| unavailable(&cause.to_string()))?;
        let patience = rules::duration(host.rules.import_allowance());
        let answer = template.ask(&order, patience, cancel)?.ok_or_else(|| {
            judge_error!(
                "Python died, or took over {patience:?}, importing the modules of --preload. Raise --memory or --startup, or preload fewer"
            )
        })?;
        match serde_json::from_slice(&answer).or_judge(|| "--preload went wrong".into())? {
            Answer::Ready { names } => {
                Ok(Preload { template, names: names.split(' ').map(String::from).collect() })
            }
            Answer::Failed { module, error } if !host.rules.preload.contains(&module) => {
                Err(unavailable(&format!("it needs {module}, and this Python says {error}")))
            }
            Answer::Failed { module, error } => {
                let python = host.interpreter.command.display();
                let advice = match process_faults::speaks_of_memory(&error) {
                    true => "Raise --memory".into(),
                    false => format!(
                        "Name only modules that are installed for {python}, and not a bot's own"
                    ),
                };
                let [module, error] = [module, error].map(|text| one_line(&text, 1000));
                Err(input_error!("--preload cannot import {module}: {error}. {advice}"))
            }
            Answer::Unforkable { module, obstacle } => Err(input_error!(
                "{} {obstacle}, so it cannot be preloaded. Leave it out of --preload; bots can still import it",
                one_line(&module, LONGEST_NAME)
            )),
        }
    }

    /// A module among these files that a forked process would not import, having its namesake.
    pub fn hides<'a>(&self, files: &'a Snapshot) -> Option<&'a str> {
        files.module_names().find(|&name| self.names.contains(name))
    }
}

/// Forks once, so that a sandbox layer which fails in a fork is found before any game.
pub fn try_forking(host: &Host, cancel: &Cancel) -> Result<()> {
    let bundle = Bundle::of_source(host.scratch, "first fork", b"")?;
    let mut bot = PythonBot::new(host, &bundle, "first fork", cancel);
    bot.start(Seed::draw()?, &host.rules, super::Owner::Trial)?;
    bot.await_harness()
}

pub fn unavailable(cause: &str) -> Error {
    judge_error!("--preload cannot be used here: {}. Leave it out", one_line(cause, 1000))
}
