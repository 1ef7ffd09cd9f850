//! Has many students sit the exam at once.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::HumanDuration;

use super::Marks;
use super::attempt::Attempt;
use super::conditions::Conditions;
use super::exam::Exam;
use super::folder::practice_file_beside;
use super::played::Played;
use crate::error::{Error, Result};
use crate::player::{Entrant, Host};
use crate::record::Record;
use crate::rules::Rules;
use crate::workers::{self, Slots};

const THREADS_A_BOT: usize = 8;

/// One bot, which sits the exam once for all the students whose work it is.
pub struct Candidate<'a> {
    /// Blank marks for each of those students.
    pub blanks: Vec<Marks>,
    pub argument: String,
    /// Without it, every test's result must be among the stored games.
    pub bot: Option<&'a Entrant>,
    /// The files of games that need not be played again. The first has the present marks' games.
    pub games_files: Vec<PathBuf>,
}

/// The games behind a student's marks, and those of their practice.
#[derive(Default)]
pub struct Games {
    pub marked: Vec<Record>,
    pub practice: Vec<Record>,
}

pub struct Finished {
    pub marks: Vec<Marks>,
    pub games: Games,
    /// Whether the first student's folder holds exactly these games already.
    pub has_same_games: bool,
    opponent_forfeit: Option<String>,
}

pub struct Sitting<'a> {
    conditions: &'a Conditions<'a>,
    exam: &'a Exam<'a>,
    rules: &'a Rules,
    host: Option<&'a Host<'a>>,
    jobs: usize,
}

impl<'a> Sitting<'a> {
    pub fn new(conditions: &'a Conditions, exam: &'a Exam, host: &'a Host) -> Sitting<'a> {
        let jobs = conditions.options.play.count_jobs(&host.rules, conditions.caller);
        Sitting { conditions, exam, rules: &host.rules, host: Some(host), jobs }
    }

    pub fn without_play(conditions: &'a Conditions, exam: &'a Exam, rules: &'a Rules) -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Sitting { conditions, exam, rules, host: None, jobs }
    }

    /// `what` and `so_far` go into the sentence, as in "Grading 3 submissions" and "; 1 marked already".
    pub fn announce(&self, what: &str, so_far: &str) {
        let (caller, seed, jobs) = (self.conditions.caller, self.exam.seed, self.jobs);
        caller.status(format!("{what} with seed {seed}, {jobs} at a time{so_far}."));
        // Gradescope stops an autograder at a time limit, which the teacher must set high enough.
        if self.conditions.options.is_for_gradescope {
            let longest = HumanDuration(self.exam.worst_case());
            caller.status(format!("If the bot computes for all its time, this takes {longest}."));
        }
    }

    pub fn require_working_opponents(&self) -> Result<()> {
        let cancel = self.conditions.caller.cancel;
        self.host.map_or(Ok(()), |host| self.exam.require_working_opponents(host, cancel))
    }

    /// Gives `collect` each candidate's index and result as it comes. One bot may bring the machine to
    /// its limits, so the machine's failure is a result too, and the rest are still marked.
    pub fn run(
        &self,
        candidates: &[Candidate],
        mut collect: impl FnMut(usize, Result<Finished>) -> Result<()>,
    ) -> Result<()> {
        let &Sitting { exam, rules, host, .. } = self;
        let (caller, flags) = (self.conditions.caller, &self.conditions.flags);
        let (at_once, cancel) = (self.jobs.min(candidates.len()).max(1), caller.cancel);
        // Each bot has threads to spare, so that a slow one can use the cores that the others leave.
        let jobs = (self.jobs / at_once).max(self.jobs.min(THREADS_A_BOT));
        let (slots, options) = (&Slots::new(self.jobs), self.conditions.options);
        let gives_feedback = options.out.is_some() || options.is_for_gradescope;
        // Progress is counted in games, since one bot that thinks can take many minutes.
        let each = exam.most_tests(gives_feedback) as u64;
        let games = Vec::from_iter(candidates.iter().map(|_| AtomicU64::new(0)));
        let show_progress = || {
            let done = games.iter().map(|it| it.load(Ordering::Relaxed).min(each)).sum();
            caller.progress(done, each * candidates.len() as u64, "games");
        };
        let sit = |index: usize| {
            let Candidate { blanks, argument, bot, games_files } = &candidates[index];
            let on_test = &|| {
                games[index].fetch_add(1, Ordering::Relaxed);
                Ok(())
            };
            let live = bot.zip(host);
            let played = &Played::new(&blanks[0].identity, argument, games_files, live.is_some());
            let practice_files =
                Vec::from_iter(games_files.iter().map(|it| practice_file_beside(it)));
            let practised = &played.in_files(&practice_files);
            let attempt = &Attempt { rules, played, live, jobs, slots, cancel, on_test };
            let result = exam.sit(attempt, gives_feedback.then_some(practised))?;
            let games =
                Games { marked: result.numbered_games(), practice: result.practice_games() };
            let imports = live.and_then(|(bot, host)| {
                Some(exam.rubric.unlisted_imports(bot.bundle()?, &host.shared))
            });
            let fill = |blank: &Marks| {
                let unlisted_imports = imports.as_ref().unwrap_or(&blank.unlisted_imports).clone();
                Marks { unlisted_imports, ..blank.clone() }.filled(exam, &result, flags)
            };
            Ok(Finished {
                marks: blanks.iter().map(fill).collect(),
                has_same_games: played.are_current(&games.marked)
                    && practised.are_current(&games.practice),
                opponent_forfeit: result.opponent_forfeit().map(String::from),
                games,
            })
        };
        let sit = |index: usize| match sit(index) {
            Err(error @ (Error::Input(_) | Error::Interrupted)) => Err(error),
            result => Ok((index, result)),
        };
        let mut has_warned = false;
        let collect = |(index, result): (usize, Result<Finished>)| {
            let forfeit = result.as_ref().ok().and_then(|it| it.opponent_forfeit.as_ref());
            if let Some(forfeit) = forfeit.filter(|_| !std::mem::replace(&mut has_warned, true)) {
                caller.warn(format!(
                    "an opponent is forfeiting games, which gives students free marks. Fix or replace it: {forfeit}"
                ));
            }
            games[index].store(each, Ordering::Relaxed);
            collect(index, result)
        };
        workers::for_each_watched(at_once, cancel, 0..candidates.len(), sit, collect, show_progress)
    }
}
