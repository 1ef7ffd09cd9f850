//! Keeps the contest up to date: its settings, its ratings, its published answers and its phase.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::{Session, is_settled};
use crate::caller::Caller;
use crate::contest::events::Event;
use crate::contest::settings::Settings;
use crate::contest::state::Phase;
use crate::contest::{FINAL, SETTINGS_FILE, pages, views};
use crate::error::Result;
use crate::sandbox::machine::thread_cpu_time;
use crate::store::files::start_of;

/// Rating and publishing take at most about one part in this many of a core.
const REST_FACTOR: u32 = 20;
const LEAST_REST: Duration = Duration::from_millis(20);
const BETWEEN_LOOKS_AT_SETTINGS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Updater {
    next_rating: Option<Instant>,
    settings_file: Vec<u8>,
    settings_problem: Option<String>,
    last_look: Option<Instant>,
    interruptions: u64,
    phase: Option<Phase>,
}

fn as_json(value: &impl serde::Serialize) -> Arc<[u8]> {
    serde_json::to_vec(value).expect("a view is plain data").into()
}

impl Updater {
    /// Publishes everything, as it must be before the first request of a session.
    pub fn begin(&mut self, session: &Session) -> Result<()> {
        let settings = session.contest.state().settings.clone();
        self.publish_page(session, &settings)?;
        self.rate(session);
        let summary = as_json(&views::summary(&session.contest.state()));
        session.contest.published().summary = summary;
        Ok(())
    }

    pub(super) fn attend(&mut self, session: &Session, caller: Caller) {
        if let Err(error) = self.try_to_attend(session, caller) {
            session.contest.problems.report_state(error);
        }
        session.contest.problems.take_untold().into_iter().for_each(|problem| caller.warn(problem));
        std::thread::sleep(LEAST_REST);
    }

    fn try_to_attend(&mut self, session: &Session, caller: Caller) -> Result<()> {
        let contest = session.contest;
        if self.last_look.is_none_or(|last| last.elapsed() > BETWEEN_LOOKS_AT_SETTINGS) {
            self.last_look = Some(Instant::now());
            let file = start_of(&session.path(SETTINGS_FILE), 2 << 20);
            if std::mem::replace(&mut self.settings_file, file) != self.settings_file {
                self.settings_problem = self
                    .follow_settings(session)
                    .err()
                    .map(|error| format!("{error}\nThe earlier settings still apply."));
            }
        }
        self.settings_problem.iter().for_each(|problem| contest.problems.report_state(problem));
        let mut state = contest.state();
        if state.settings.rules_as_typed != session.settings.rules_as_typed {
            contest.problems.report_state(format!(
                "[rules] in {SETTINGS_FILE} has changed. Restart the contest to use the new rules"
            ));
        }
        contest.lacks_room(&state, 0);
        state.ledger.refresh()?;
        if std::mem::replace(&mut self.interruptions, state.facts().interruptions)
            != self.interruptions
        {
            state.queue.interrupt();
        }
        let is_stale = state.rated != Some(state.edition());
        let (summary, final_site) = (
            as_json(&views::summary(&state)),
            state.final_round.site.as_ref().map(|it| it.path().to_owned()),
        );
        let phase = state.phase();
        drop(state);
        {
            let mut published = contest.published();
            (published.summary, published.final_site) = (summary, final_site);
        }
        if self.phase.replace(phase).is_some_and(|before| before != phase) {
            caller.status(views::news(&contest.state()));
        }
        if is_stale && self.next_rating.is_none_or(|next| next <= Instant::now()) {
            self.rate(session);
        }
        self.follow_the_deadline(session)
    }

    fn follow_settings(&self, session: &Session) -> Result<()> {
        let (settings, state) =
            (Arc::new(Settings::read(&session.contest.folder)?), session.contest.state());
        // A wrong year would end the contest at once, for everybody to see.
        let last_upload = state.facts().versions.last().map(|version| version.at);
        if let Some((deadline, last_upload)) = settings.deadline.zip(last_upload)
            && deadline < last_upload - SignedDuration::from_hours(24)
            && settings.deadline != state.settings.deadline
        {
            refuse!(
                "the deadline in {SETTINGS_FILE} is now {}, which is before the last upload. Check the year. To close the contest now, set it to the present time",
                settings.in_words(deadline)
            );
        }
        drop(state);
        session.contest.change(|state| (state.settings, state.rated) = (settings.clone(), None));
        self.publish_page(session, &settings)
    }

    fn publish_page(&self, session: &Session, settings: &Settings) -> Result<()> {
        let page = pages::live(settings, session)?.into_bytes().into();
        let mut published = session.contest.published();
        (published.page, published.upload_size, published.url) =
            (page, settings.quotas.upload_size.0, settings.url.clone());
        Ok(())
    }

    fn rate(&mut self, session: &Session) {
        let (state, started) = (session.contest.state(), thread_cpu_time());
        let (evidence, guess) =
            (state.tally.evidence(state.facts()), state.ratings.strengths.clone());
        let (provisional_games, edition) = (state.settings.provisional_games, state.edition());
        drop(state);
        let is_warm = !guess.is_empty();
        let ratings = Arc::new(evidence.rate(guess, provisional_games));
        let standings = as_json(&views::standings(&ratings));
        session.contest.published().standings = standings;
        self.next_rating =
            is_warm.then(|| Instant::now() + (thread_cpu_time() - started) * REST_FACTOR);
        session.contest.change(|state| (state.ratings, state.rated) = (ratings, Some(edition)));
    }

    /// Chooses the finalists once the ladder has settled, and again after a ruling that changes it.
    fn follow_the_deadline(&self, session: &Session) -> Result<()> {
        let state = &mut *session.contest.state();
        let (facts, standings) = (state.facts(), &state.ratings.standings);
        let is_past = state.settings.deadline.is_some_and(|deadline| deadline <= Timestamp::now());
        if !is_past && !facts.finalists.is_empty() {
            if session.path(FINAL).exists() {
                refuse!(
                    "the deadline has been moved, but the final had begun. To open the contest again, move {} and any shards of it out of the contest's folder",
                    session.path(FINAL).display()
                );
            }
            return state.ledger.add(Event::FinalistsChosen { receipts: Vec::new() });
        }
        let is_due = state.phase() == Phase::Closing
            || (!facts.finalists.is_empty() && facts.must_choose_again);
        if !is_due || !is_settled(state) {
            return Ok(());
        }
        let places = state.settings.final_round.entrants as usize;
        let finalists = standings.iter().take(if standings.len() < 2 { 0 } else { places });
        let receipts =
            finalists.map(|it| facts.versions[it.version].upload.receipt.clone()).collect();
        state.ledger.add(Event::FinalistsChosen { receipts })
    }
}
