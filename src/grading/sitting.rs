//! Has many students sit the exam at once.

use std::path::PathBuf;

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
use crate::rules::{self, ClockKind, Rules};
use crate::sandbox::backstop;
use crate::workers;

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

    fn at_once(&self, candidates: usize) -> usize {
        self.jobs.min(candidates).max(1)
    }

    /// `what` and `so_far` go into the sentence, as in "Grading 3 submissions" and "; 1 marked already".
    pub fn announce(&self, what: &str, so_far: &str, candidates: usize) {
        let (caller, waves) =
            (self.conditions.caller, candidates.div_ceil(self.at_once(candidates)));
        caller.status(format!(
            "{what} with seed {}, {} at a time{so_far}. At worst, if every bot uses all its time, this takes {}.",
            self.exam.seed,
            self.jobs,
            HumanDuration(self.exam.worst_case() * waves as u32),
        ));
        if self.rules.clock_kind == ClockKind::Cpu {
            caller.status(format!(
                "The CPU clock does not count sleep: a bot may add up to {} of that to each game.",
                HumanDuration(backstop(rules::duration(self.conditions.rubric.games.clock)))
            ));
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
        let (at_once, cancel) = (self.at_once(candidates.len()), caller.cancel);
        let (jobs, options) = (self.jobs / at_once, self.conditions.options);
        let gives_feedback = options.out.is_some() || options.is_for_gradescope;
        let sit = |Candidate { blanks, argument, bot, games_files }: &Candidate| {
            let live = bot.zip(host);
            let played = &Played::new(&blanks[0].identity, argument, games_files, live.is_some());
            let practice_files =
                Vec::from_iter(games_files.iter().map(|it| practice_file_beside(it)));
            let practised = &played.in_files(&practice_files);
            let attempt = &Attempt { rules, played, live, jobs, cancel, on_test: &|| Ok(()) };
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
        let sit = |index: usize| match sit(&candidates[index]) {
            Err(error @ (Error::Input(_) | Error::Interrupted)) => Err(error),
            result => Ok((index, result)),
        };
        let (mut done, mut has_warned) = (0, false);
        caller.progress(done, candidates.len() as u64, "submissions");
        workers::for_each(at_once, cancel, 0..candidates.len(), sit, |(index, result)| {
            let forfeit = result.as_ref().ok().and_then(|it| it.opponent_forfeit.as_ref());
            if let Some(forfeit) = forfeit.filter(|_| !std::mem::replace(&mut has_warned, true)) {
                caller.warn(format!(
                    "an opponent is giving marks away, so fix or replace it: {forfeit}"
                ));
            }
            collect(index, result)?;
            done += 1;
            caller.progress(done, candidates.len() as u64, "submissions");
            Ok(())
        })
    }
}
