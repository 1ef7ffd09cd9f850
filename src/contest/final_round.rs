//! The final: an ordinary tournament in the contest's folder, played here or in shards.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::events::Stage;
use super::facts::VoidGames;
use super::games::{Notes, Played};
use super::state::Contest;
use super::uploads::{StoredBot, make_private_folder};
use super::work::{Session, guarded, rest};
use super::{FINAL, SHARDS};
use crate::caller::{Caller, Event};
use crate::cancel::Cancel;
use crate::error::{Error, Result, write_failure};
use crate::publish;
use crate::sandbox::PrivateDir;
use crate::setup::PlayOptions;
use crate::store::files::{Writing, nameless_draft_for};
use crate::store::{Copies, GAMES_FILE, PLAN_FILE, Store, read_games};
use crate::tournament::{self, Archive, Format, Results, StoredPlan};

/// The games that were ruled void are moved to this file, beside the other games.
const VOID_GAMES_FILE: &str = "void-games.jsonl";
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Progress {
    pub games: u64,
    pub planned: u64,
    /// They are shown only when every game has been played.
    pub standings: Option<Vec<Row>>,
    pub site: Option<PrivateDir>,
}

#[derive(Serialize)]
pub struct Row {
    rank: usize,
    bot: String,
    points: u64,
    wins: u64,
    losses: u64,
}

pub fn rows(results: &Results) -> Vec<Row> {
    let row = |it: &tournament::Standing| Row {
        rank: it.rank,
        bot: it.bot.clone(),
        points: it.points,
        wins: it.wins,
        losses: it.losses,
    };
    results.standings.iter().map(row).collect()
}

/// Gives the final's own folder, and then those of its shards. It gives none before the final.
pub fn folders(contest: &Path) -> Vec<PathBuf> {
    let shards = fs::read_dir(contest.join(SHARDS)).into_iter().flatten().flatten();
    let all = [contest.join(FINAL)].into_iter().chain(shards.map(|entry| entry.path()).sorted());
    let is_set_up =
        |folder: &PathBuf| [PLAN_FILE, GAMES_FILE].iter().all(|name| folder.join(name).exists());
    all.filter(|folder| is_set_up(folder) && is_set_up(&contest.join(FINAL))).collect()
}

pub fn find(contest: &Contest, id: u64) -> Result<Option<Played>> {
    let (folders, mut found) = (folders(&contest.folder), None);
    if !folders.is_empty() {
        Archive::open(&folders, &Cancel::default())?.for_each(|record, place| {
            found = found.take().or((record.id == id && place.counts).then_some(record));
            Ok(())
        })?;
    }
    let state = contest.state();
    let facts = state.facts();
    let receipt = |name: &str| {
        let version = facts.finalists.iter().find(|&&version| facts.owner_of(version).name == name);
        version.map(|&it| facts.versions[it].upload.receipt.clone()).unwrap_or_default()
    };
    Ok(found.map(|record| {
        let (receipts, at) = (record.names().map(receipt), Timestamp::UNIX_EPOCH);
        Played {
            record,
            contest: Notes {
                at,
                receipts,
                elo: [0.0; 2],
                asked_by: None,
                review: Default::default(),
            },
        }
    }))
}

/// All that the final depends on. When any of it changes, the final is looked at again.
#[derive(PartialEq)]
struct Inputs {
    finalists: Vec<usize>,
    void_games: VoidGames,
    plays_here: bool,
    title: String,
    lengths: Vec<u64>,
}

impl Inputs {
    /// It gives `None` while the contest is open.
    fn of(contest: &Contest) -> Option<Inputs> {
        let state = contest.state();
        let (facts, settings) = (state.facts(), &state.settings);
        settings
            .deadline
            .filter(|&deadline| deadline <= Timestamp::now() && !facts.finalists.is_empty())?;
        Some(Inputs {
            finalists: facts.finalists.clone(),
            void_games: facts.void_games(Stage::Final),
            plays_here: settings.final_round.play_here && !facts.is_paused,
            title: settings.title.clone(),
            lengths: lengths_of_games(&contest.folder),
        })
    }
}

fn lengths_of_games(contest: &Path) -> Vec<u64> {
    let length = |folder: &PathBuf| folder.join(GAMES_FILE).metadata().map_or(0, |it| it.len());
    folders(contest).iter().map(length).collect()
}

/// Sets the final up, plays it and publishes it, for as long as the session lasts.
pub fn keep(session: &Session) {
    let (contest, mut done) = (session.contest, None);
    while !session.cancel.is_cancelled() {
        let cancel = contest.state().queue.token();
        match Inputs::of(contest) {
            Some(mut inputs) if Some(&inputs) != done.as_ref() => {
                match guarded(|| advance(session, &mut inputs, &cancel)) {
                    Ok(()) => done = Some(inputs),
                    Err(Error::Interrupted) => {}
                    Err(error) => {
                        contest.problems.report_failure(format!(
                            "The final has stopped, and will be tried again: {error}"
                        ));
                        rest(REST_AFTER_FAILURE, &session.cancel);
                    }
                }
            }
            None if contest.state().facts().finalists.is_empty() => {
                (contest.state().final_round, done) = Default::default()
            }
            _ => {}
        }
        rest(BETWEEN_LOOKS, &session.cancel);
    }
    // The pages lie among the session's temporary files.
    contest.state().final_round.site = None;
}

fn advance(session: &Session, inputs: &mut Inputs, cancel: &Cancel) -> Result<()> {
    let contest = session.contest;
    // The status lines of a tournament show its seed, so they are left out.
    let listen = |event| match event {
        Event::Progress { done, total: Some(total), unit: "games" } => {
            let progress = &mut contest.state().final_round;
            progress.games = progress.planned.saturating_sub(total) + done;
        }
        Event::Warning(warning) => {
            contest.problems.report_failure(format!("In the final: {warning}"))
        }
        _ => {}
    };
    let caller = Caller { cancel, listen: &listen };
    set_field(session, &inputs.finalists, caller)?;
    folders(&contest.folder).iter().try_for_each(|folder| set_aside(folder, &inputs.void_games))?;
    let read = |inputs: &mut Inputs| {
        inputs.lengths = lengths_of_games(&contest.folder);
        let archive = Archive::open(&folders(&contest.folder), cancel)?;
        let results = archive.results(drop)?;
        let progress = &mut contest.state().final_round;
        (progress.games, progress.planned) = (results.games, results.planned.unwrap_or(0));
        progress.standings = results.complete.then(|| rows(&results));
        progress.site = progress.site.take().filter(|_| results.complete);
        Result::Ok((archive, results))
    };
    let (mut archive, mut results) = read(inputs)?;
    if !results.complete && inputs.plays_here {
        let PlayOptions { python, sandbox, .. } = session.settings.play.clone();
        let play = PlayOptions {
            python,
            sandbox,
            jobs: Some(session.jobs as u16),
            ..PlayOptions::default()
        };
        let options = tournament::Options { out: session.path(FINAL), play, ..Default::default() };
        tournament::run(options, caller, |_| Ok(()))?;
        (archive, results) = read(inputs)?;
    }
    if results.complete {
        let site = session.host.scratch.private_dir("site-")?;
        write_site(&archive, &results, &inputs.title, site.path(), caller)?;
        contest.state().final_round.site = Some(site);
    }
    Ok(())
}

pub fn write_site(
    archive: &Archive,
    results: &Results,
    title: &str,
    site: &Path,
    caller: Caller,
) -> Result<()> {
    publish::write_reviewed_site(
        archive,
        results,
        &format!("{title}: the final"),
        None,
        site,
        caller,
    )
}

/// Makes the finalists the field of the final and of its shards.
fn set_field(session: &Session, finalists: &[usize], caller: Caller) -> Result<()> {
    let (out, state) = (session.path(FINAL), session.contest.state());
    let stored =
        finalists.iter().map(|&version| StoredBot::of(state.facts(), version)).collect_vec();
    let (games, rounds) = (state.settings.final_round.games, state.settings.final_round.rounds);
    drop(state);
    let field = StoredPlan::read(&out)?.map(|stored| stored.plan.field()).unwrap_or_default();
    // A backup that was copied just then can have the plan without its bots.
    let has_copies = Copies::of(&out).of_bots(field.clone()).len() == field.len();
    if !has_copies || !field.keys().eq(stored.iter().map(|bot| &bot.name).sorted()) {
        let bots: Vec<_> =
            stored.iter().map(|bot| bot.unpack_accepted(session.host.scratch)).try_collect()?;
        let format = Format {
            games,
            rounds,
            openings: &session.settings.openings,
            rules: &session.host.rules,
        };
        make_private_folder(&out)?;
        tournament::prepare(&out, &bots, format, caller)?;
    }
    let plan_in = |folder: &Path| StoredPlan::read(folder).map(|stored| stored.map(|it| it.plan));
    let plan = plan_in(&out)?;
    for shard in folders(&session.contest.folder).iter().skip(1) {
        if plan_in(shard)? != plan {
            tournament::follow(&out, shard, None)?;
        }
    }
    Ok(())
}

/// Moves the void games out of a tournament's games, so that it plays them again.
fn set_aside(folder: &Path, void_games: &VoidGames) -> Result<()> {
    let (path, mut lines) = (folder.join(GAMES_FILE), HashSet::new());
    if !void_games.0.is_empty() {
        read_games(&path, |entry| {
            lines.extend(
                entry.game.as_ref().is_ok_and(|it| void_games.hold(it)).then_some(entry.line),
            );
            Ok(())
        })?;
    }
    if lines.is_empty() {
        return Ok(());
    }
    let _lock = Store::open(folder)?;
    let split = || {
        let mut void =
            File::options().append(true).create(true).open(folder.join(VOID_GAMES_FILE))?;
        let mut kept = BufWriter::new(nameless_draft_for(&path)?);
        for (number, line) in (1..).zip(BufReader::new(File::open(&path)?).split(b'\n')) {
            let target: &mut dyn Write =
                if lines.contains(&number) { &mut void } else { &mut kept };
            target.write_all(&[line?, vec![b'\n']].concat())?;
        }
        let mut kept = kept.into_inner()?;
        void.sync_data().and_then(|()| kept.rewind())?;
        io::Result::Ok(kept)
    };
    Writing::USUAL.write(&path, split().map_err(|cause| write_failure(&path, &cause))?)
}
