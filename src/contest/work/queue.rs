//! Which job a free worker takes next.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Session, checkers};
use crate::cancel::Cancel;
use crate::contest::events::{GameName, Stage};
use crate::contest::facts::Facts;
use crate::contest::ladder::Standing;
use crate::contest::pairing::Matchmaker;
use crate::contest::state::{Phase, State};
use crate::seed::Seed;

/// Versions and practice matches are given by their places in `Facts`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Job {
    Check(usize),
    /// Two games of the ladder, from one opening.
    Pair([usize; 2]),
    Practice(usize),
    Replay(GameName),
}

#[derive(Default)]
pub struct Queue {
    pub running: Vec<Job>,
    pub has_failed: bool,
    /// It stops the jobs that are under way, and is then replaced.
    cancel: Cancel,
    session: Cancel,
    matchmaker: Matchmaker,
    /// A job that has failed goes behind the others.
    failures: HashMap<Job, u32>,
    /// When each entrant's last check ended.
    last_checks: HashMap<usize, Instant>,
    /// Until then the ladder goes before any practice match.
    ladder_first_until: Option<Instant>,
}

pub(super) struct Ending {
    pub time: Duration,
    /// The seconds on each bot's clock, if the job was a pair of games.
    pub clocks: [f64; 2],
    pub has_failed: bool,
}

impl Job {
    pub fn describe(&self, facts: &Facts) -> String {
        let bot = |version: usize| {
            format!("{} (version {})", facts.owner_of(version).name, facts.versions[version].number)
        };
        match *self {
            Job::Check(version) => format!("The check of {}", bot(version)),
            Job::Pair([a, b]) => format!("The games of {} against {}", bot(a), bot(b)),
            Job::Practice(number) => {
                format!("The practice match of {}", bot(facts.practices[number].version))
            }
            Job::Replay(GameName { stage: Stage::Final, id }) => {
                format!("The replay of game {id} of the final")
            }
            Job::Replay(GameName { id, .. }) => format!("The replay of game {id}"),
        }
    }
}

impl Queue {
    pub(super) fn begin_session(&mut self, session: &Cancel) {
        (self.session, self.cancel, self.has_failed) = (session.clone(), session.child(), false);
    }

    /// Stops the jobs that are under way. They have no result, and are taken up again later.
    pub(super) fn interrupt(&mut self) {
        std::mem::replace(&mut self.cancel, self.session.child()).cancel();
    }

    pub fn token(&self) -> Cancel {
        self.cancel.clone()
    }

    pub(super) fn start(&mut self, job: Job) -> Cancel {
        self.running.push(job);
        self.token()
    }

    pub(super) fn finish(
        &mut self,
        job: Job,
        facts: &Facts,
        Ending { time, clocks, has_failed }: Ending,
        workers: usize,
    ) {
        self.running.iter().position(|&other| other == job).map(|place| self.running.remove(place));
        self.has_failed |= has_failed;
        let account = |version: usize| facts.versions[version].account;
        match job {
            Job::Pair(versions) => {
                return self.matchmaker.finish(versions.map(account), time.as_secs_f64(), clocks);
            }
            Job::Check(version) => _ = self.last_checks.insert(account(version), Instant::now()),
            Job::Practice(_) => {
                self.ladder_first_until = Some(Instant::now() + time / workers as u32)
            }
            Job::Replay(_) => {}
        }
        let failures = self.failures.remove(&job).unwrap_or(0);
        self.failures.extend(has_failed.then_some((job, failures + 1)));
    }

    fn failures_of(&self, job: &Job) -> u32 {
        self.failures.get(job).copied().unwrap_or(0)
    }
}

/// Lists the checks, replays and practice matches that no worker has yet.
pub fn waiting_jobs(state: &State) -> impl Iterator<Item = Job> {
    let facts = state.facts();
    let replays = facts
        .open_cases
        .iter()
        .filter(|(_, case)| case.awaits_replay)
        .map(|(&game, _)| Job::Replay(game));
    let is_allowed =
        |&&number: &&usize| facts.owner_of(facts.practices[number].version).disqualified.is_none();
    let practices =
        facts.unplayed_practices.iter().filter(is_allowed).map(|&number| Job::Practice(number));
    let all = facts.waiting_for_checks().map(Job::Check).chain(replays).chain(practices);
    all.filter(|job| !state.queue.running.contains(job))
}

/// Gives the rule for who still needs games on the ladder.
///
/// After the deadline these are only the versions whose place in the final is in doubt. They
/// may play twice the usual number, so a rating that is high only by luck can come down again.
pub fn needs_games(state: &State) -> impl Fn(&Standing) -> bool + use<> {
    let (standings, phase, most) =
        (&state.ratings.standings, state.phase(), state.settings.games_per_version);
    let places = state.settings.final_round.entrants as usize;
    let cut =
        standings.get(places).map(|first_out| (standings[places - 1].elo + first_out.elo) / 2.0);
    move |it| match phase {
        Phase::NotOpen | Phase::Open => it.games < most,
        Phase::Closing => cut.is_some_and(|cut| {
            it.provisional || (it.games < 2 * most && (it.elo - cut).abs() < it.elo_margin)
        }),
        Phase::Final | Phase::Over => false,
    }
}

/// Whether the standings are up to date, and no check or game is due that could change them.
pub fn is_settled(state: &State) -> bool {
    state.rated == Some(state.edition())
        && state.facts().waiting_for_checks().next().is_none()
        && !state.queue.running.iter().any(|job| matches!(job, Job::Pair(_)))
        && !(state.ratings.standings.len() > 1
            && state.ratings.standings.iter().any(needs_games(state)))
}

/// Each entrant's uploads are checked in order, and the entrant who has waited longest is next.
pub fn next_check(_: &Session, state: &mut State) -> Option<Job> {
    let (facts, queue) = (state.facts(), &state.queue);
    let account = |&version: &usize| facts.versions[version].account;
    let firsts = facts.waiting_for_checks().unique_by(account).filter(|_| !facts.is_paused);
    let free = firsts.filter(|&version| !queue.running.contains(&Job::Check(version)));
    free.min_by_key(|it| (queue.failures_of(&Job::Check(*it)), queue.last_checks.get(&account(it))))
        .map(Job::Check)
}

/// Practice and replays get at most half of the machine, unless the ladder has no use for it.
pub fn next_game(session: &Session, state: &mut State) -> Option<Job> {
    // In a rush of uploads, as before the deadline, their checks come first.
    let checks = state.queue.running.iter().filter(|job| matches!(job, Job::Check(_))).count();
    if checks >= checkers(session.jobs)
        && let Some(check) = next_check(session, state)
    {
        return Some(check);
    }
    if state.facts().is_paused || session.contest.lacks_room(state, 0) {
        return None;
    }
    let (queue, is_extra) =
        (&state.queue, |job: &Job| matches!(job, Job::Practice(_) | Job::Replay(_)));
    let has_room =
        queue.running.iter().filter(|job| is_extra(job)).count() < (session.jobs / 2).max(1);
    let is_due = has_room && queue.ladder_first_until.is_none_or(|until| until <= Instant::now());
    let extra = waiting_jobs(state).filter(is_extra).min_by_key(|job| queue.failures_of(job));
    extra.filter(|_| is_due).or_else(|| next_pair(state)).or(extra)
}

fn next_pair(state: &mut State) -> Option<Job> {
    let (needs_games, facts) = (needs_games(state), state.ledger.facts());
    let players =
        state.ratings.standings.iter().filter(|it| facts.is_playing(it.version)).collect_vec();
    let games_between =
        |a: &Standing, b: &Standing| state.tally.games_between([a.version, b.version], facts);
    let pair =
        state.queue.matchmaker.choose(&players, needs_games, games_between, Seed::draw().ok()?)?;
    Some(Job::Pair(pair.map(|player| player.version)))
}
