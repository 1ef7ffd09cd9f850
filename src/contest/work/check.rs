//! The check of an upload: a few games under the contest's own rules.
//!
//! `sylver-judge check` tries corners that a contest's openings may never reach, so it would reject
//! bots that can play here. The openings are always the same, so sending a file again is no lottery.

use itertools::izip;

use super::Session;
use crate::built_in::Script;
use crate::cancel::Cancel;
use crate::check::{Trial, TrialGame};
use crate::contest::advice::explain;
use crate::contest::events::{Event, Status};
use crate::contest::uploads::StoredBot;
use crate::error::{Blame, Error, Result};
use crate::player::Entrant;
use crate::record::{RefusalKind, Seat, Stage};
use crate::report::html::shown_log;
use crate::seed::Seed;
use crate::submission::names;
use crate::text::first_few;
use crate::verdict::of_failed_cells;

const GAMES: u64 = 4;
const LONGEST_LOG: usize = 6000;

pub fn run(session: &Session, version: usize, cancel: &Cancel) -> Result<()> {
    let stored = StoredBot::of(session.contest.state().facts(), version);
    let status = judge(session, &stored.unpack(session.host.scratch)?, cancel)?;
    let receipt = stored.upload.receipt;
    session.contest.change(|state| state.ledger.add(Event::Checked { receipt, status }))
}

fn judge(session: &Session, bot: &Entrant, cancel: &Cancel) -> Result<Status> {
    if let Some(RefusalKind::Unreadable(why)) = bot.refusal().map(|refusal| &refusal.why) {
        return Err(judge_error!("{}: {why}", session.host.scratch.write_failure()));
    }
    if names::is_document(bot.file.as_ref()) {
        let why = "That file is a document. Upload your bot as a .py file, a notebook or a zip.";
        return Ok(Status::Rejected { why: why.into(), log: String::new() });
    }
    let (rival, rules, mut note) = (Entrant::awkward(Script::default()), &session.host.rules, None);
    let seeds = || (0..GAMES).flat_map(Seed::try_from);
    let openings = session
        .trial_openings
        .get_or_init(|| seeds().map(|seed| session.openings.draw(seed)).collect());
    for (seed, opening, seat) in
        izip!(seeds(), openings.as_ref().map_err(Error::clone)?, Seat::BOTH.into_iter().cycle())
    {
        let game = Trial { seat, opening, rules, seed }.play(bot, &rival, session.host, cancel)?;
        if let Some(why) = explain(&game.record, seat) {
            let log = shown_log(&game.record, seat, LONGEST_LOG);
            return Ok(Status::Rejected { why: why + &circumstances(&game), log });
        }
        note = of_failed_cells(game.record.failed_cells(seat))
            .map(|it| game.record.without_paths(&it) + ".");
    }
    let bundle = bot.bundle().ok_or_else(|| judge_error!("a bot without files has played"))?;
    let program = bundle.program_hash().or_judge(|| session.host.scratch.write_failure())?;
    let chosen = bundle.chosen.iter().map(|file| {
        format!("The file that plays is {file}. If another one should, call that one bot.py.")
    });
    let note = Some(itertools::join(chosen.chain(note), " ")).filter(|note| !note.is_empty());
    Ok(Status::Accepted { program, note })
}

/// Says where a forfeit happened, so that the entrant can repeat it.
fn circumstances(game: &TrialGame) -> String {
    let record = &game.record;
    if game.forfeit().is_some_and(|cause| cause.stage != Stage::Playing) {
        return String::new();
    }
    let moves = first_few(&[&record.opening[..], &record.moves].concat(), 100, ", ");
    let is_first_call =
        record.moves.len() < 2 && !record.opening.is_empty() && !record.rules.warm_up;
    let reminder = " That was the first call of nextMove. Games here start from an opening, so movesPlayed is not empty even in the first call.";
    format!(
        " It happened in a trial game, when movesPlayed was [{moves}].{}",
        if is_first_call { reminder } else { "" }
    )
}
