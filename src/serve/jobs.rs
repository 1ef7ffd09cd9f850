//! The work behind a request: a game, a check or a hint, each told as a stream of events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::sync::OwnedSemaphorePermit;

use super::events::Events;
use super::visitor::{Mailbox, Visitor};
use crate::error::{Error, Result};
use crate::game::{Opening, Position};
use crate::grading::checks::{self, Status, Stop};
use crate::matches;
use crate::player::{Entrant, Host};
use crate::record::{BuiltIn, Identity, Record, Seat};
use crate::referee::Contestant;
use crate::report::cause::sentence;
use crate::report::checks::{CheckReport, conclusion};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::solver::{Outcome, Resources, Solver};
use crate::text::printable;

const HINT_TIME: Duration = Duration::from_secs(3);

pub enum Task {
    /// `seat` is the visitor's.
    Game {
        rival: usize,
        source: Option<String>,
        seat: Seat,
        opening: Opening,
    },
    Check(String),
    Hint(Opening),
}

pub struct Job {
    pub id: u64,
    pub task: Task,
    pub events: Events,
    pub mailbox: Arc<Mailbox>,
    pub _place: OwnedSemaphorePermit,
}

pub struct JobRunner<'a> {
    pub host: &'a Host<'a>,
    pub rivals: &'a [Entrant],
    pub seed: Seed,
}

impl JobRunner<'_> {
    pub fn run(&self, job: Job) {
        let done = match &job.task {
            Task::Game { rival, source, seat, opening } => {
                self.game(&job, &self.rivals[*rival], source.as_deref(), *seat, opening)
            }
            Task::Check(source) => self.check(&job, source),
            Task::Hint(moves) => self.hint(&job.events, moves),
        };
        if let Err(error @ (Error::Input(_) | Error::Judge(_))) = done {
            let _ =
                job.events.send(json!({"event": "error", "text": format!("No result: {error}.")}));
        }
    }

    fn game(
        &self,
        job: &Job,
        rival: &Entrant,
        source: Option<&str>,
        seat: Seat,
        opening: &Opening,
    ) -> Result<()> {
        let (events, cancel, host) = (&job.events, &job.mailbox.cancel, self.host);
        let pasted =
            source.map(|source| Entrant::of_source(host.scratch, "bot", source)).transpose()?;
        // Two seats may not share a name, and a rival can be called anything.
        let name = |choices: [&'static str; 2]| choices[usize::from(rival.name == choices[0])];
        let own = match &pasted {
            Some(bot) => Contestant {
                name: name(["Your bot", "Pasted bot"]),
                ..Contestant::new(bot, host, cancel)
            },
            None => Contestant {
                name: name(["You", "Visitor"]),
                identity: Identity::of_built_in(BuiltIn::Human),
                player: Box::new(Visitor { mailbox: &job.mailbox, events }),
            },
        };
        let mut seated = seat.arrange(own, Contestant::new(rival, host, cancel));
        // An undo starts a game in the middle, which should not trip a bot up.
        let warm_up = host.rules.warm_up || (pasted.is_none() && !opening.moves().is_empty());
        let settings = matches::Settings {
            games: 1,
            first_id: job.id,
            seed: self.seed.of_game(job.id),
            rules: &Rules { warm_up, ..host.rules.clone() },
            sprt: None,
        };
        let played = matches::run(
            &settings,
            std::iter::once(opening.clone()),
            &mut seated,
            host,
            cancel,
            |event| {
                events.send(match event {
                matches::Event::Started { names, opening } => {
                    json!({"event": "start", "game": job.id, "names": names, "opening": opening.moves()})
                }
                matches::Event::Moved(made) => {
                    json!({"event": "move", "move": made.number, "left": made.time_left.map(|left| left.as_secs_f64())})
                }
                matches::Event::Ended { record, .. } => {
                    json!({"event": "end", "winner": record.winner, "reason": record.reason, "detail": sentence(&record), "logs": logs(&record)})
                }
            })
            },
        );
        if let Err(Error::Interrupted) = played {
            let logs = seated.map(|mut contestant| printable(&contestant.player.finish(true)));
            return events.send(json!({"event": "error", "text": "Stopped.", "logs": logs}));
        }
        played.map(drop)
    }

    fn check(&self, job: &Job, source: &str) -> Result<()> {
        let bot = Entrant::of_source(self.host.scratch, "bot", source)?;
        let settings = checks::Settings {
            long_history: true,
            rules: &self.host.rules,
            seed: self.seed.of_game(job.id),
            jobs: 1,
            stop: Stop::AtLoadError(None),
        };
        let mut reports = Vec::new();
        checks::run(&settings, &bot, self.host, &job.mailbox.cancel, |event| match event {
            checks::Event::Next { name, done, of } => {
                job.events.send(json!({"event": "progress", "done": done, "of": of, "name": name}))
            }
            checks::Event::Checked(check) => {
                let report = CheckReport::of(check, &[]);
                let output: String =
                    check.game.record.bots.iter().map(|bot| &*bot.output).collect();
                let is_new_trouble = report.status != Status::Pass && report.same_as.is_none();
                let account =
                    is_new_trouble.then(|| printable(&format!("{}\n{output}", report.in_full())));
                let event = json!({"event": "check", "name": report.name, "status": report.status, "detail": report.detail, "account": account});
                reports.push(report);
                job.events.send(event)
            }
        })?;
        let has_passed = reports.iter().all(|check| check.status != Status::Fail);
        job.events.send(json!({"event": "end", "passed": has_passed, "text": conclusion("Your bot", &reports, has_passed)}))
    }

    fn hint(&self, events: &Events, moves: &Opening) -> Result<()> {
        let board =
            Opening::replay(moves.moves(), self.host.rules.max_move).map_err(Error::Input)?;
        let started = Instant::now();
        let may_go_on = |_| started.elapsed() < HINT_TIME && !events.cancel.is_cancelled();
        let mut solver = Solver::new(Resources { may_go_on: &may_go_on, ..Resources::default() });
        solver.adopt_cap_if_small(&board);
        let position =
            Position::is_quick_to_make(board.moves()).then(|| Position::new(board.moves()));
        let outcome =
            position.as_ref().map_or(Outcome::Unknown, |position| solver.solve(position, u64::MAX));
        let is_exact = position.is_some_and(|position| solver.speaks_for(&position, &board));
        let proviso = if is_exact { "" } else { " in the game without a cap" };
        let (number, text) = match outcome {
            Outcome::Win(Some(number)) if board.is_legal(number) => {
                (Some(number), format!("{number} wins{proviso}."))
            }
            Outcome::Win(_) => {
                (None, format!("You can win{proviso}, but the solver found no move in time."))
            }
            Outcome::Loss => (
                None,
                format!(
                    "Every move loses against perfect play{proviso}. Keep the game large, and hope."
                ),
            ),
            Outcome::Unknown => (None, "The solver could not decide this position in time.".into()),
        };
        events.send(json!({"event": "end", "outcome": outcome, "move": number, "text": text}))
    }
}

/// What each bot printed, and its traceback.
fn logs(record: &Record) -> Vec<String> {
    let logs = record
        .bots
        .iter()
        .map(|bot| format!("{}{}", bot.output, bot.traceback.as_deref().unwrap_or_default()));
    logs.map(|log| printable(&log)).collect()
}
