//! What the user should know about the machine, the interpreter and the speed of a run.

use crate::caller::Caller;
use crate::player::{Entrant, Host};
use crate::rules::{Bytes, Rules};
use crate::sandbox::machine::ClockFlaw;
use crate::text::counted;

/// Says, at the end of a run, what would make the next one much quicker.
pub fn advise_on_preload<'a>(
    host: &Host,
    entrants: impl IntoIterator<Item = &'a Entrant>,
    caller: Caller,
) {
    let bots = Vec::from_iter(entrants.into_iter().filter_map(|it| Some((&it.name, it.bundle()?))));
    let mut afresh = bots.iter().filter_map(|(name, bundle)| Some((name, host.clash_of(bundle)?)));
    if let Some((name, module)) = afresh.next() {
        let others = match afresh.count() as u64 {
            0 => String::new(),
            count => format!(" So did {}", counted(count, "other bot")),
        };
        caller.note(format!("{name} started afresh in each game, since it has a module {module} of its own, and one of that name is preloaded.{others}"
        ));
    }
    // The results are in, and advice that fails is no reason to lose them.
    if let Ok(Some(advice)) = host.suggest_preload(bots.iter().map(|bot| bot.1), caller.cancel) {
        caller.note(format!("{:.0}% of this run went on starting Python and on imports. A new run would save most of that with --preload {}",
            100.0 * advice.share,
            itertools::join(advice.modules, ",")
        ));
    }
}

pub fn warn_of_other_python(stored: &Rules, host: &Host, caller: Caller) {
    let [then, now] = [stored, &host.rules].map(|rules| rules.across_machines().python);
    if let Some(version) = then.filter(|version| Some(version) != now.as_ref()) {
        caller.warn(format!("the game was played on Python {version}. Pick it with --python"));
    }
}

pub fn tell_of_the_sandbox(host: &Host, is_own_code: bool, caller: Caller) {
    match host.sandbox.shortfall() {
        Some(_) if is_own_code => caller.note(format!(
            "the sandbox is incomplete ({}). These bots run because they are the judge's own code",
            host.sandbox.causes_of_shortfall()
        )),
        Some(shortfall) => caller.warn(shortfall),
        None => {}
    }
}

pub fn warn_of_the_machine(host: &Host, caller: Caller) {
    let (kind, disk) = (host.rules.clock_kind, host.rules.disk);
    match ClockFlaw::here() {
        Some(flaw) if flaw.is_avoided_by(kind) => {
            caller.note(format!("the clock counts CPU time only, since {flaw}"))
        }
        Some(flaw) => caller.warn(format!(
            "with the {kind} clock a busy machine can cost a bot time, since {flaw}. {}",
            flaw.advice(kind)
        )),
        None => {}
    }
    if !host.scratch.seems_to_have_room_for(Bytes(2 * disk.0)) {
        caller.warn(format!(
            "TMPDIR lacks room for two bots to write {disk} each, and a game that fills it has no result. Free some space, or lower --disk"
        ));
    }
}
