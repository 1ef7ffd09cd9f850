//! Enters a run's bots and starts their host, and tells the user what they should know of either.

use std::path::PathBuf;

use super::console;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::player::{BotArg, Entrant, Host, HostSettings, Lineup};
use crate::record::Refusal;
use crate::report::cause::of_refusal;
use crate::rules::{Bytes, ClockKind, Rules};
use crate::sandbox::Scratch;
use crate::sandbox::machine::ClockFlaw;
use crate::submission::{FileRule, Neighbours};
use crate::text::counted;

pub fn refused(refusal: &Refusal) -> Error {
    Error::Input(of_refusal(refusal).to_string())
}

/// Outside a batch, a bot whose files are refused is wrong input.
pub fn all_accepted(entrants: Vec<Entrant>) -> Result<Vec<Entrant>> {
    match entrants.iter().find_map(Entrant::refusal) {
        Some(refusal) => Err(refused(refusal)),
        None => Ok(entrants),
    }
}

/// Bots that the user vouches for: a one-file bot gets the neighbours that it imports.
pub fn enter_own(
    bots: &[BotArg],
    scratch: &Scratch,
    withheld: &[PathBuf],
    cancel: &Cancel,
) -> Result<Vec<Entrant>> {
    let (rule, neighbours) = (FileRule::Current, Neighbours::Imported);
    let entrants =
        all_accepted(Lineup { scratch, rule, neighbours, withheld, cancel }.enter(bots)?)?;
    for (bot, entrant) in bots.iter().zip(&entrants).filter(|(bot, _)| bot.pick().file.is_none()) {
        if let Some(file) = entrant.bundle().and_then(|bundle| bundle.chosen.as_ref()) {
            console::note(&format!(
                "note: the bot in {bot} is taken to be {file}. To pick another, write {bot}:FILE"
            ));
        }
    }
    Ok(entrants)
}

/// At the end of a run: what would make the next one much quicker.
pub fn advise_on_preload<'a>(
    host: &Host,
    entrants: impl IntoIterator<Item = &'a Entrant>,
    cancel: &Cancel,
) {
    let bots = Vec::from_iter(entrants.into_iter().filter_map(|it| Some((&it.name, it.bundle()?))));
    let mut afresh = bots.iter().filter_map(|(name, bundle)| Some((name, host.clash_of(bundle)?)));
    if let Some((name, module)) = afresh.next() {
        let others = match afresh.count() as u64 {
            0 => String::new(),
            count => format!(" So did {}", counted(count, "other bot")),
        };
        console::note(&format!(
            "note: {name} started afresh in each game, since it has a module {module} of its own, and one of that name is preloaded.{others}"
        ));
    }
    // The results are in, and advice that fails is no reason to lose them.
    if let Ok(Some(advice)) = host.suggest_preload(bots.iter().map(|bot| bot.1), cancel) {
        console::note(&format!(
            "note: {:.0}% of this run went on starting Python and on imports. A new run would save most of that with --preload {}",
            100.0 * advice.share,
            itertools::join(advice.modules, ",")
        ));
    }
}

pub fn warn_of_other_python(stored: &Rules, host: &Host) {
    let [then, now] = [stored, &host.rules].map(|rules| rules.across_machines().python);
    if let Some(version) = then.filter(|version| Some(version) != now.as_ref()) {
        console::warn(&format!("the game was played on Python {version}. Pick it with --python"));
    }
}

/// Says once where this machine falls short.
pub fn start_host<'a>(
    scratch: &'a Scratch,
    settings: HostSettings,
    cancel: &Cancel,
) -> Result<Host<'a>> {
    let (kind, disk) = (settings.rules.clock_kind, settings.rules.disk);
    let flaw = ClockFlaw::here();
    if kind == ClockKind::Cpu && flaw == Some(ClockFlaw::NoWaitsOrCpu) {
        return Err(Error::Judge("--clock-kind cpu needs Linux. Leave the flag out here".into()));
    }
    let host = Host::new(scratch, settings, cancel)?;
    host.sandbox.shortfall().inspect(|shortfall| console::warn(shortfall));
    match flaw {
        Some(flaw) if flaw.is_cured_by(kind) => {
            console::note(&format!("note: the clock counts CPU time only, since {flaw}"))
        }
        Some(flaw) => console::warn(&format!(
            "with the {kind} clock a busy machine can cost a bot time, since {flaw}. {}",
            flaw.cure(kind)
        )),
        None => {}
    }
    if !scratch.seems_to_have_room_for(Bytes(2 * disk.0)) {
        console::warn(&format!(
            "TMPDIR lacks room for two bots to write {disk} each, and a game that fills it has no result. Free some space, or lower --disk"
        ));
    }
    Ok(host)
}
