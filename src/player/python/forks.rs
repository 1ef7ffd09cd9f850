//! Decides whether a bot's process is forked from a template or started afresh, and keeps the templates.
//!
//! Forking only saves time. So whenever it is in doubt or fails, the bot starts afresh, with no message.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Instant;

use super::preload::{self, Preload};
use super::template::{Imports, WarmTemplate};
use super::{Bot, Host, Launched};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::rules::{self, HASH_SEED, Rules};
use crate::sandbox::{Limits, Sandbox, available_memory};

/// A template is started once bots that need it have loaded this often. So a run of a few games
/// starts none, and a template imports only what a bot has imported with its own narrower rights.
const LOADS_BEFORE_A_TEMPLATE: u32 = 3;
/// Each template keeps several spare processes, and containers limit the count of processes.
const TEMPLATES_A_CORE: usize = 4;
const MOST_TEMPLATES: usize = 64;

pub struct Forks {
    /// The modules of `--preload`.
    named: BTreeSet<String>,
    most_templates: usize,
    /// What all the templates together may hold, in bytes.
    most_resident: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    is_off: bool,
    /// Each bot's modules, by the hash of its files and its entry.
    modules: HashMap<(String, String), Vec<String>>,
    slots: HashMap<Imports, Slot>,
}

#[derive(Default)]
struct Slot {
    loads: u32,
    last_use: Option<Instant>,
    /// It holds `None` once the template has failed to start.
    template: Arc<OnceLock<Option<Arc<WarmTemplate>>>>,
}

impl Slot {
    fn running(&self) -> Option<&Arc<WarmTemplate>> {
        self.template.get()?.as_ref()
    }
}

impl Forks {
    pub fn new(preload: Preload, rules: &Rules, sandbox: &Sandbox) -> Result<Forks> {
        let (mut named, is_wanted) = match preload {
            Preload::None => (BTreeSet::new(), false),
            Preload::Also(named) => (named, true),
        };
        named.extend(rules.preload.iter().cloned());
        preload::check_names(&named)?;
        // Without the whole sandbox a bot might reach a spare process, and so a later game.
        let is_safe = sandbox.keeps_every_promise() || !named.is_empty();
        let is_off = !(is_wanted && is_safe && rules.hash_seed == Some(HASH_SEED));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Forks {
            named,
            most_templates: (TEMPLATES_A_CORE * cores).min(MOST_TEMPLATES),
            most_resident: available_memory().map_or(u64::MAX, |bytes| bytes / 4),
            state: Mutex::new(State { is_off, ..State::default() }),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics with it held")
    }

    pub fn check_named_modules(&self, host: &Host, cancel: &Cancel) -> Result<()> {
        match self.named.is_empty() || self.state().is_off {
            true => Ok(()),
            false => WarmTemplate::try_named(host, &self.named, cancel),
        }
    }

    /// Makes every later process of this run start afresh.
    pub fn give_up(&self) {
        *self.state() = State { is_off: true, ..State::default() };
    }

    /// The templates that would suit this bot: one with its modules, and then one with none.
    fn choices(&self, bot: Bot) -> Vec<Imports> {
        let mut state = self.state();
        if state.is_off {
            return Vec::new();
        }
        let key = (bot.bundle.files.sha256().to_owned(), bot.bundle.entry.clone());
        let find = || preload::modules_for(bot.bundle, &self.named);
        let modules = state.modules.entry(key).or_insert_with(find).clone();
        let has_library = !modules.iter().all(|module| preload::is_standard(module));
        let params = bot.params.filter(|_| has_library).cloned().unwrap_or_default();
        let mut choices = vec![Imports { modules, params }, Imports::default()];
        choices.dedup();
        choices
    }

    pub fn note_load(&self, bot: Bot) {
        for imports in self.choices(bot) {
            let mut state = self.state();
            let slot = state.slots.entry(imports).or_default();
            slot.loads = slot.loads.saturating_add(1);
        }
    }

    /// Gives `None` if the bot must start afresh.
    pub fn fork(
        &self,
        host: &Host,
        bot: Bot,
        rules: &Rules,
        limits: Limits,
        cancel: &Cancel,
    ) -> Option<Launched> {
        let suits = |warm: &Arc<WarmTemplate>| {
            let shared = host.shared.iter().map(|shared| &shared.files);
            // A bot whose imports alone come near the allowance must be timed while it does them.
            warm.import_time() < rules::duration(rules.startup / 2.0)
                && !shared.chain([&bot.bundle.files]).any(|files| warm.hides(files))
        };
        let templates = self.choices(bot).into_iter();
        let warm = templates.filter_map(|it| self.template_for(it, host, cancel)).find(suits)?;
        let home = host.scratch.private_dir("game-").ok()?;
        let forked = warm.template.fork(&host.sandbox, home, limits, cancel);
        let process = forked.inspect_err(|_| self.give_up_unless(cancel)).ok()?;
        Some(Launched { process, startup_used: warm.import_time() })
    }

    /// A server cancels single games, and goes on with others.
    fn give_up_unless(&self, cancel: &Cancel) {
        if !cancel.is_cancelled() {
            self.give_up();
        }
    }

    fn template_for(
        &self,
        imports: Imports,
        host: &Host,
        cancel: &Cancel,
    ) -> Option<Arc<WarmTemplate>> {
        let mut state = self.state();
        let slot = state.slots.entry(imports.clone()).or_default();
        if slot.loads < LOADS_BEFORE_A_TEMPLATE && self.named.is_empty() {
            return None;
        }
        slot.last_use = Some(Instant::now());
        let template = slot.template.clone();
        drop(state);
        let mut is_new = false;
        let warm = template.get_or_init(|| {
            is_new = true;
            let warm = WarmTemplate::start(host, &imports, cancel).ok();
            warm.filter(|it| !it.facts.drew_numbers && it.facts.resident <= self.most_resident)
                .map(Arc::new)
        });
        if is_new && cancel.is_cancelled() {
            self.state().slots.remove(&imports);
        } else if is_new {
            self.make_room();
        }
        warm.clone()
    }

    /// Ends the templates that were used longest ago, until the rest are within the limits.
    fn make_room(&self) {
        let mut state = self.state();
        let mut slots = Vec::from_iter(state.slots.values_mut());
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.last_use));
        let (mut count, mut resident) = (0, 0);
        for slot in slots {
            let Some(warm) = slot.running() else { continue };
            (count, resident) = (count + 1, resident + warm.facts.resident);
            if count > self.most_templates || resident > self.most_resident {
                *slot = Slot::default();
            }
        }
    }
}
