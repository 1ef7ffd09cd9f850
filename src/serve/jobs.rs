//! The work behind a request: a game, a check or a hint, each told as a stream of events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{Sender, error::TrySendError};

use super::visitor::{Mailbox, Visitor};
use crate::error::{Error, Result};
use crate::game::{Opening, Position};
use crate::grading::{Checker, SCENARIOS, Status, merge_repeated_causes};
use crate::player::{Entrant, Host};
use crate::referee::{Game, Played, Seat};
use crate::report::checks::conclusion;
use crate::rules::Rules;
use crate::sandbox::signals;
use crate::seed::Seed;
use crate::solver::{Means, Solver, Verdict};
use crate::text::printable;

const HINT_TIME: Duration = Duration::from_secs(3);

pub enum Task {
    Game { rival: usize, source: Option<String>, is_visitor_first: bool, opening: Opening },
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

#[derive(Clone)]
pub struct Events(pub Sender<String>);

impl Events {
    /// Waits for a slow reader, between two turns and so on nobody's clock.
    pub fn send(&self, event: Value) -> Result<()> {
        let mut line = format!("{event}\n");
        loop {
            signals::check()?;
            match self.0.try_send(line) {
                Err(TrySendError::Full(unsent)) => line = unsent,
                sent => return sent.map_err(|_| Error::Interrupted),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

pub struct Workshop<'a> {
    pub host: &'a Host<'a>,
    pub rivals: &'a [Entrant],
    pub seed: Seed,
}

impl Workshop<'_> {
    pub fn run(&self, job: Job) {
        let (events, mailbox) = (job.events.clone(), job.mailbox.clone());
        signals::interrupt_this_thread_when(move || events.0.is_closed() || mailbox.is_stopped());
        let done = match &job.task {
            Task::Game { rival, source, is_visitor_first, opening } => {
                self.game(&job, &self.rivals[*rival], source.as_deref(), *is_visitor_first, opening)
            }
            Task::Check(source) => self.check(&job, source),
            Task::Hint(moves) => self.hint(&job.events, moves),
        };
        if let Err(error) = done {
            let _ =
                job.events.send(json!({"event": "error", "text": format!("No result: {error}.")}));
        }
    }

    fn game(
        &self,
        job: &Job,
        rival: &Entrant,
        source: Option<&str>,
        is_visitor_first: bool,
        opening: &Opening,
    ) -> Result<()> {
        let events = &job.events;
        let pasted = source
            .map(|source| Entrant::of_source(self.host.scratch, "bot", source))
            .transpose()?;
        // Two seats may not share a name, and a rival can be called anything.
        let name = |choices: [&'static str; 2]| choices[usize::from(rival.name == choices[0])];
        let own = match &pasted {
            Some(bot) => {
                Seat { name: name(["Your bot", "Pasted bot"]), ..Seat::new(bot, self.host) }
            }
            None => Seat {
                name: name(["You", "Visitor"]),
                sha256: None,
                player: Box::new(Visitor { mailbox: &job.mailbox, events }),
            },
        };
        let other = Seat::new(rival, self.host);
        let mut seats = if is_visitor_first { [own, other] } else { [other, own] };
        events.send(json!({"event": "start", "game": job.id, "names": [seats[0].name, seats[1].name], "opening": opening.moves()}))?;
        // An undo starts a game in the middle, which should not trip a bot up.
        let rules = Rules {
            warm_up: self.host.rules.warm_up || (pasted.is_none() && !opening.moves().is_empty()),
            ..self.host.rules.clone()
        };
        let game = Game {
            rules: &rules,
            ..Game::new(job.id, self.seed.of_game(job.id), opening, self.host)
        };
        let mut tell = |played: &Played| {
            events.send(json!({"event": "move", "move": played.number, "left": played.time_left.map(|left| left.as_secs_f64())}))
        };
        let played = game.play(seats.each_mut(), &mut tell);
        // However it ended, that is still to be told.
        let reader = events.clone();
        signals::interrupt_this_thread_when(move || reader.0.is_closed());
        let record = match played {
            Err(Error::Interrupted) if job.mailbox.is_stopped() => {
                let logs = seats.map(|mut seat| printable(&seat.player.finish(true)));
                return events.send(json!({"event": "error", "text": "Stopped.", "logs": logs}));
            }
            played => played?,
        };
        let logs = record.bots.iter().map(|bot| {
            printable(&format!("{}{}", bot.output, bot.traceback.as_deref().unwrap_or_default()))
        });
        events.send(json!({"event": "end", "winner": record.winner, "reason": record.reason, "detail": record.detail, "logs": logs.collect::<Vec<_>>()}))
    }

    fn check(&self, job: &Job, source: &str) -> Result<()> {
        let bot = Entrant::of_source(self.host.scratch, "bot", source)?;
        let flags = self.host.rules.flags();
        let checker = Checker {
            host: self.host,
            rules: &self.host.rules,
            seed: self.seed.of_game(job.id),
            flags: &flags,
        };
        let mut checks = Vec::new();
        for scenario in &SCENARIOS {
            job.events.send(json!({"event": "progress", "done": checks.len(), "of": SCENARIOS.len(), "name": scenario.name}))?;
            checks.push(checker.run(&bot, scenario)?);
            merge_repeated_causes(&mut checks);
            let check = &checks[checks.len() - 1];
            let output = check.record.bots.iter().map(|bot| &*bot.output).collect::<String>();
            let is_new_trouble = check.status != Status::Pass && check.same_as.is_none();
            let account =
                is_new_trouble.then(|| printable(&format!("{}\n{output}", check.account())));
            job.events.send(json!({"event": "check", "name": check.name, "status": check.status, "detail": check.detail, "account": account}))?;
            if check.has_failed_to_load() {
                break;
            }
        }
        let has_passed = checks.iter().all(|check| check.status != Status::Fail);
        job.events.send(json!({"event": "end", "passed": has_passed, "text": conclusion("Your bot", &checks, has_passed)}))
    }

    fn hint(&self, events: &Events, moves: &Opening) -> Result<()> {
        let board =
            Opening::replay(moves.moves(), self.host.rules.max_move).map_err(Error::Input)?;
        let started = Instant::now();
        let may_go_on = |_| started.elapsed() < HINT_TIME && !events.0.is_closed();
        let mut solver = Solver::new(Means { may_go_on: &may_go_on, ..Means::default() });
        solver.adopt_cap_if_small(&board);
        let position =
            Position::is_quick_to_make(board.moves()).then(|| Position::new(board.moves()));
        let verdict =
            position.as_ref().map_or(Verdict::Unknown, |position| solver.solve(position, u64::MAX));
        let is_exact = position.is_some_and(|position| solver.speaks_for(&position, &board));
        let proviso = if is_exact { "" } else { " in the game without a cap" };
        let (number, text) = match verdict {
            Verdict::Win(Some(number)) if board.is_legal(number) => {
                (Some(number), format!("{number} wins{proviso}."))
            }
            Verdict::Win(_) => {
                (None, format!("You can win{proviso}, but the solver found no move in time."))
            }
            Verdict::Loss => (
                None,
                format!(
                    "Every move loses against perfect play{proviso}. Keep the game large, and hope."
                ),
            ),
            Verdict::Unknown => (None, "The solver could not decide this position in time.".into()),
        };
        events.send(json!({"event": "end", "outcome": verdict, "move": number, "text": text}))
    }
}
