//! Starts a contest, and keeps it running.

use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::events::Event;
use super::facts::Facts;
use super::ladder::Tally;
use super::settings::Settings;
use super::state::Contest;
use super::work::{Openings, Session, Updater, checkers, rest};
use super::{ADDRESS_FILE, SETTINGS_FILE, server, views};
use crate::caller::Caller;
use crate::error::{Blame, Error, Result};
use crate::rules::Rules;
use crate::sandbox::Scratch;
use crate::store::files::{differences, lock, write_whole};

pub const USUAL_ADDRESS: &str = "127.0.0.1:8458";
const REST_AFTER_FAILURE: Duration = Duration::from_secs(30);

pub struct Options {
    pub folder: PathBuf,
    pub listen: SocketAddr,
    pub jobs: Option<u16>,
    /// The nice value of the checks and the games.
    pub nice: u8,
    /// Whether the ratings may start again, if the rules are not those of the stored games.
    pub new_rules: bool,
}

/// All that can change the result of a game, as the ledger keeps it.
#[derive(Serialize, Deserialize)]
pub struct FixedRules {
    #[serde(flatten)]
    pub rules: Rules,
    pub openings: serde_json::Value,
}

/// Serves until the judge is interrupted. `on_ready` gets the address to open.
pub fn run(
    options: Options,
    caller: Caller,
    on_ready: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let (folder, settings) = (&options.folder, Arc::new(Settings::read(&options.folder)?));
    let only_server =
        File::open(folder).or_input(|| format!("cannot read {}", folder.display()))?;
    lock(&only_server, folder).map_err(|_| {
        input_error!("the contest in {} is already running. Stop it first", folder.display())
    })?;
    let listener = TcpListener::bind(options.listen).or_input(|| {
        format!("cannot listen on {}; choose another address with --listen", options.listen)
    })?;
    let contest = Arc::new(Contest::open(folder, settings.clone())?);
    let (mut unstarted, mut updater) = (Some((listener, on_ready)), Updater::default());
    let mut is_serving = false;
    loop {
        let may_change_rules = options.new_rules && !is_serving;
        let ended = with_session(&contest, &settings, &options, caller, |session| {
            fix_rules(session, may_change_rules, caller)?;
            updater.begin(session)?;
            if let Some((listener, on_ready)) = unstarted.take() {
                let address = server::start(
                    listener,
                    contest.clone(),
                    session.jobs + checkers(session.jobs),
                )?;
                // Only links need it, and a full disk must not keep the pages from being served.
                let _ = write_whole(&folder.join(ADDRESS_FILE), &address);
                on_ready(&address)?;
                tell_how_to_go_on(&contest, &options, caller);
                is_serving = true;
            }
            session.run(&mut updater, caller)
        });
        match ended {
            Err(error @ (Error::Input(_) | Error::Judge(_))) if is_serving => {
                contest.problems.report_failure(format!(
                    "No bot can run, and this will be tried again: {error}"
                ));
                contest.problems.take_untold().into_iter().for_each(|problem| caller.warn(problem));
                rest(REST_AFTER_FAILURE, caller.cancel);
            }
            ended => ended?,
        }
        caller.cancel.check()?;
    }
}

fn with_session(
    contest: &Contest,
    settings: &Settings,
    options: &Options,
    caller: Caller,
    work: impl FnOnce(&Session) -> Result<()>,
) -> Result<()> {
    let (mut play, scratch) = (settings.play.clone(), Scratch::new()?);
    let fixed = stored_rules(contest.state().facts())?;
    // The kind of clock is chosen by a look at the machine, but only once.
    play.clock_kind =
        play.clock_kind.or(fixed.filter(|_| !options.new_rules).map(|it| it.rules.clock_kind));
    play.jobs = options.jobs;
    let (rules, _) = play.reconcile(None, caller)?;
    let openings = &Openings::read(&settings.openings, rules.max_move, caller)?;
    let host = &play.start_host(
        &scratch,
        play.host_settings(rules, &[], Some(&contest.folder)),
        [],
        caller,
    )?;
    let jobs = play.count_jobs(&host.rules, caller);
    let (cancel, trial_openings) = (caller.cancel.child(), Default::default());
    work(&Session {
        contest,
        host,
        openings,
        settings,
        jobs,
        nice: options.nice,
        cancel,
        trial_openings,
    })
}

pub fn stored_rules(facts: &Facts) -> Result<Option<FixedRules>> {
    let stored = facts.rules.clone().map(serde_json::from_value).transpose();
    let lift = |it: FixedRules| FixedRules { rules: it.rules.across_machines(), ..it };
    stored
        .map(|it| it.map(lift))
        .or_input(|| "the rules in the contest's ledger are damaged".into())
}

/// Games under different rules cannot be compared, so a change must start the ratings again.
fn fix_rules(session: &Session, may_change: bool, caller: Caller) -> Result<()> {
    let state = &mut *session.contest.state();
    let now = FixedRules {
        rules: session.host.rules.across_machines(),
        openings: session.openings.name(),
    };
    let (facts, first_game) = (state.facts(), state.ladder.0.last_id() + 1);
    if let Some(before) = stored_rules(facts)? {
        let changes = differences(&before, &now).join("; ");
        if changes.is_empty() {
            return Ok(());
        } else if !facts.finalists.is_empty() {
            refuse!(
                "the final has begun under other rules: {changes}. Restore the earlier rules in {SETTINGS_FILE}"
            );
        } else if first_game > facts.first_game && !may_change {
            refuse!(
                "the ladder's games were played under other rules: {changes}. Restore the earlier rules in {SETTINGS_FILE}. Or start with --new-rules, which keeps the entries and starts the ratings again"
            );
        }
        caller.status(format!(
            "The rules have changed: {changes}. Ratings count from game {first_game}."
        ));
    }
    state.ledger.add(Event::RulesFixed { rules: serde_json::json!(now), first_game })?;
    state.tally = Tally::default();
    Ok(())
}

fn tell_how_to_go_on(contest: &Contest, options: &Options, caller: Caller) {
    let (state, folder) = (contest.state(), options.folder.to_string_lossy());
    caller.status(format!(
        "{} Ctrl-C stops the contest, and running the same command again continues it.",
        views::news(&state)
    ));
    if state.facts().organiser.is_none() {
        caller.status(format!(
            "For the link to your own page, run: sylver-judge contest {} --organiser",
            shell_words::quote(&folder)
        ));
    }
    if !options.listen.ip().is_loopback() {
        caller.warn("sign-in tokens are sent over the network unencrypted at this address. On the internet, listen on 127.0.0.1 behind a proxy that adds TLS");
    }
}
