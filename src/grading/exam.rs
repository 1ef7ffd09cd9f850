//! Sets every submission the same tests, and gives each game its credit.

use std::time::Duration;

use itertools::Itertools;

use super::attempt::Attempt;
use super::fixtures::{self, Fixture};
use super::played::Played;
use super::practice::{MOST_CHECKS, Practice};
use super::puzzles::{self, Puzzle};
use super::rubric::Rubric;
use crate::cancel::Cancel;
use crate::check::{Check, Problem, SCENARIOS, TrialGame};
use crate::error::Result;
use crate::player::{Entrant, Host};
use crate::record::{BuiltIn, Cause, CauseKind, Hint, Reason, Record, Stage};
use crate::seed::Seed;
use crate::verdict::{of_forfeit, unmet_need};

/// What a built-in opponent may think in a game, and the judge's own work, in seconds.
const OPPONENT_SECONDS: f64 = 3.0;
const SAMPLES_ENDGAME_SECONDS: f64 = 0.2;
const OVERHEAD_SECONDS: f64 = 0.1;
/// The champion's budget follows the clock, and comes to less than this share of it.
const CHAMPIONS_SHARE: f64 = 0.5;
const MOST_NEEDS: usize = 5;

pub struct Exam<'a> {
    pub rubric: &'a Rubric,
    pub seed: Seed,
    puzzles: Vec<Puzzle>,
    /// It is empty if the games have no weight.
    pub opponents: &'a [Entrant],
    fixtures: Vec<Fixture<'a>>,
    pub practice: Practice<'a>,
}

pub struct ExamResult {
    pub sections: Vec<SectionResult>,
    pub practice: Vec<Test>,
}

pub struct SectionResult {
    pub name: &'static str,
    /// This section's share of the exam's 100 marks.
    pub max: f64,
    pub tests: Vec<TestResult>,
}

pub struct TestResult {
    pub test: Test,
    /// The share of the test's marks that was earned, from 0 to 1.
    pub credit: f64,
}

/// A test has no game if its section was given up before it.
pub enum Test {
    /// `fails_on_turn` is set where the game earns nothing for having ended before that turn.
    Scenario {
        name: &'static str,
        check: Option<Check>,
        fails_on_turn: Option<usize>,
    },
    Puzzle {
        number: usize,
        puzzle: Puzzle,
        game: Option<TrialGame>,
    },
    Game {
        number: u32,
        rival: String,
        game: Option<TrialGame>,
    },
}

impl Test {
    pub fn game(&self) -> Option<&TrialGame> {
        match self {
            Test::Scenario { check, .. } => check.as_ref().map(|check| &check.game),
            Test::Puzzle { game, .. } | Test::Game { game, .. } => game.as_ref(),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Test::Scenario { .. } => "check",
            Test::Puzzle { .. } => "puzzle",
            Test::Game { .. } => "game",
        }
    }

    pub fn credit(&self) -> f64 {
        let all_if = |is_earned: bool| f64::from(u8::from(is_earned));
        match self {
            Test::Scenario { check: Some(check), fails_on_turn: None, .. } => match check.problem {
                None => 1.0,
                Some(Problem::Forfeit) => 0.0,
                Some(_) => all_if(check.game.record.reason != Reason::NamedOne) / 2.0,
            },
            Test::Puzzle { puzzle, game: Some(game), .. } => all_if(
                game.record.moves.first().is_some_and(|number| puzzle.answers.contains(number)),
            ),
            Test::Game { game: Some(game), .. } => all_if(game.is_won()),
            _ => 0.0,
        }
    }
}

impl SectionResult {
    pub fn score(&self) -> f64 {
        self.max * self.tests.iter().map(|test| test.credit).sum::<f64>() / self.tests.len() as f64
    }
}

impl ExamResult {
    /// Gives the verdict of the first game that the bot won because its opponent forfeited.
    pub fn opponent_forfeit(&self) -> Option<&str> {
        let game = self.games().find(|game| game.is_won() && game.record.reason.is_forfeit());
        game.map(|game| &*game.record.detail)
    }

    pub fn never_loaded(&self) -> bool {
        self.games().all(|game| game.forfeit().is_some_and(|cause| cause.stage == Stage::Loading))
    }

    /// Gives each thing that the bot needed and this machine lacks, with the first game that it cost.
    /// A module that the rubric does not allow is not among them.
    pub fn unmet_needs(&self, rubric: &Rubric) -> impl Iterator<Item = (String, &TrialGame)> {
        let is_allowed = |cause: &&Cause| match &cause.kind {
            CauseKind::Raised { hint: Some(Hint::NotInstalled(_)), module, .. } => {
                rubric.allows_import(module.as_deref().unwrap_or_default())
            }
            _ => true,
        };
        let need = move |game: &TrialGame| unmet_need(game.forfeit().filter(is_allowed)?);
        let needs = self.games().filter_map(move |game| Some((need(game)?, game)));
        needs.unique_by(|(need, _)| need.clone()).take(MOST_NEEDS)
    }

    /// Gives the games under the ids that the marks use.
    pub fn numbered_games(&self) -> Vec<Record> {
        numbered(self.games())
    }

    pub fn practice_games(&self) -> Vec<Record> {
        numbered(self.practice.iter().filter_map(Test::game))
    }

    pub fn games(&self) -> impl Iterator<Item = &TrialGame> {
        self.sections.iter().flat_map(|section| &section.tests).filter_map(|test| test.test.game())
    }
}

fn numbered<'a>(games: impl Iterator<Item = &'a TrialGame>) -> Vec<Record> {
    (1..).zip(games).map(|(id, game)| Record { id, ..game.record.clone() }).collect()
}

impl<'a> Exam<'a> {
    pub fn new(
        rubric: &'a Rubric,
        seed: Seed,
        opponents: &'a [Entrant],
        cap: u32,
        cancel: &Cancel,
    ) -> Result<Exam<'a>> {
        let puzzles = puzzles::draw(seed, &rubric.puzzles, cap, cancel)?;
        let opponents = if rubric.games.weight > 0.0 { opponents } else { &[] };
        let games = opponents.iter().cartesian_product(1..=rubric.games.per_opponent);
        let fixtures = fixtures::draw(seed, &rubric.games, games, cap, cancel)?;
        let practice =
            Practice::like((&puzzles, &fixtures), &rubric.games, opponents, cap, cancel)?;
        Ok(Exam { rubric, seed, puzzles, opponents, fixtures, practice })
    }

    pub fn require_working_opponents(&self, host: &Host, cancel: &Cancel) -> Result<()> {
        for opponent in self.opponents.iter().filter(|opponent| !opponent.is_built_in()) {
            if let Some(fault) = opponent.try_loading(host, self.seed, cancel)? {
                let why = of_forfeit(&opponent.name, &fault.cause, &host.rules);
                refuse!("the rubric's opponent {why}");
            }
        }
        Ok(())
    }

    /// Without `stored_practice`, the bot gets no practice tests.
    pub fn sit(&self, attempt: &Attempt, stored_practice: Option<&Played>) -> Result<ExamResult> {
        let rubric = self.rubric;
        let has_robustness = rubric.robustness.weight > 0.0;
        let robustness = if has_robustness { attempt.robustness(self)? } else { Vec::new() };
        // The practice comes before the secret tests. Where the sandbox is incomplete, a bot might
        // otherwise save a secret position in a file, and print it in a practice test.
        let practise = |played| Attempt { played, ..*attempt }.practice(self, &robustness);
        let practice = stored_practice.map(practise).transpose()?.unwrap_or_default();
        let parts = [
            ("robustness", robustness),
            ("puzzles", attempt.puzzles(rubric, &self.puzzles)?),
            ("games", attempt.games(rubric, &self.fixtures)?),
        ];
        let counted = parts.into_iter().zip(rubric.weights()).filter(|(_, weight)| *weight > 0.0);
        let sections = counted.map(|((name, tests), weight)| {
            let tests = tests.into_iter().map(|test| TestResult { credit: test.credit(), test });
            SectionResult { name, max: rubric.marks_for(weight), tests: tests.collect() }
        });
        Ok(ExamResult { sections: sections.collect(), practice })
    }

    /// The most tests that a bot plays.
    pub fn most_tests(&self, with_practice: bool) -> usize {
        let has_checks = usize::from(self.rubric.robustness.weight > 0.0);
        let marked = has_checks * SCENARIOS.len() + self.puzzles.len() + self.fixtures.len();
        let practice =
            has_checks * MOST_CHECKS + self.practice.puzzles.len() + self.practice.fixtures.len();
        marked + usize::from(with_practice) * practice
    }

    /// How long the exam takes for a bot that uses every second that it is allowed.
    pub fn worst_case(&self) -> Duration {
        let (rubric, scenarios) = (self.rubric, &SCENARIOS);
        let once = |clock: f64| clock + rubric.startup + OVERHEAD_SECONDS;
        let warmed_up = |clock: f64| once(clock) + rubric.warm_up_allowance(clock);
        // A check that starts in mid-game may be played again, after a warm-up.
        let replays =
            scenarios.iter().filter(|scenario| !scenario.opening().is_empty()).count() as f64;
        let (robustness, games) = (rubric.robustness.clock, &rubric.games);
        let fixtures = self.fixtures.iter().chain(&self.practice.fixtures);
        let rival = |Fixture { rival, opening, .. }: &Fixture| match rival.identity().built_in {
            Some(BuiltIn::Champion) => CHAMPIONS_SHARE * games.clock,
            _ if !rival.is_built_in() => once(games.clock),
            _ if !opening.moves().is_empty() => SAMPLES_ENDGAME_SECONDS,
            _ => OPPONENT_SECONDS,
        };
        let sections = [
            (scenarios.len() + MOST_CHECKS) as f64 * once(robustness)
                + replays * warmed_up(robustness),
            (self.puzzles.len() + self.practice.puzzles.len()) as f64
                * warmed_up(rubric.puzzles.clock),
            fixtures.map(|fixture| once(games.clock) + rival(fixture)).sum(),
        ];
        let counted = sections.into_iter().zip(rubric.weights()).filter(|it| it.1 > 0.0);
        Duration::from_secs_f64(counted.map(|(seconds, _)| seconds).sum())
    }
}
