//! What the user should know about the machine and the interpreter.

use crate::caller::Caller;
use crate::player::Host;
use crate::rules::{Bytes, Rules};
use crate::sandbox::machine::ClockFlaw;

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
