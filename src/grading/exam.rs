//! Sets every submission the same tests, and gives each game its credit.

use std::time::Duration;

use itertools::Itertools;

use super::checks::{self, Check, Problem, Stop};
use super::fixtures::{self, Fixture};
use super::puzzles::{self, Puzzle};
use super::rubric::Rubric;
use super::scenarios::scenarios;
use super::trial::{HOPELESS_AFTER, Trial, TrialGame};
use super::version::ExamVersion;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::player::{Entrant, Host};
use crate::record::{ChampionVersion, Reason, Seat, Stage};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::workers;

/// What a built-in opponent may think in a game, and the judge's own work, in seconds.
const OPPONENT_SECONDS: f64 = 3.0;
const SAMPLES_ENDGAME_SECONDS: f64 = 0.2;
const OVERHEAD_SECONDS: f64 = 0.1;
/// The champion's budget follows the clock, and comes to less than this share of it.
const CHAMPIONS_SHARE: f64 = 1.0 / 3.0;
/// A bot fails early if it never makes more moves than this, and fails its next turn this often.
const EARLY_MOVES: usize = 5;
const EARLY_FAILURES: usize = 3;

pub struct Exam<'a> {
    version: ExamVersion,
    rubric: &'a Rubric,
    pub seed: Seed,
    puzzles: Vec<Puzzle>,
    opponents: &'a [Entrant],
    fixtures: Vec<Fixture<'a>>,
}

pub struct ExamResult {
    pub sections: Vec<SectionResult>,
}

pub struct SectionResult {
    pub name: &'static str,
    /// Of the exam's 100 marks.
    pub max: f64,
    pub tests: Vec<TestResult>,
}

pub struct TestResult {
    pub test: Test,
    /// From 0 to 1.
    pub credit: f64,
}

/// Each lacks its game if its section was given up.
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
        /// What wins against the move that the bot made, if that was wrong.
        reply: Option<u32>,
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

    fn credit(&self) -> f64 {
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
    pub fn never_loaded(&self) -> bool {
        self.games().all(|game| game.forfeit().is_some_and(|cause| cause.stage == Stage::Loading))
    }

    pub fn games(&self) -> impl Iterator<Item = &TrialGame> {
        self.sections.iter().flat_map(|section| &section.tests).filter_map(|test| test.test.game())
    }
}

impl<'a> Exam<'a> {
    pub fn new(
        version: ExamVersion,
        rubric: &'a Rubric,
        seed: Seed,
        opponents: &'a [Entrant],
        cap: u32,
        cancel: &Cancel,
    ) -> Result<Exam<'a>> {
        let puzzles = puzzles::draw(seed, &rubric.puzzles, cap, cancel)?;
        let opponents = if rubric.games.weight > 0.0 { opponents } else { &[] };
        let fixtures = fixtures::draw(seed, &rubric.games, opponents, cap, cancel)?;
        Ok(Exam { version, rubric, seed, puzzles, opponents, fixtures })
    }

    /// Those that will be met.
    pub(super) fn opponents(&self) -> &[Entrant] {
        self.opponents
    }

    pub(super) fn sit(
        &self,
        bot: &Entrant,
        jobs: usize,
        host: &Host,
        cancel: &Cancel,
    ) -> Result<ExamResult> {
        let sitting = Sitting { exam: self, bot, jobs, host, cancel };
        let parts: [(_, &dyn Fn() -> Result<Vec<Test>>); 3] = [
            ("robustness", &|| sitting.robustness()),
            ("puzzles", &|| sitting.puzzles()),
            ("games", &|| sitting.games()),
        ];
        let weights = self.rubric.weights();
        let counted = parts.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0);
        let sections = counted.map(|((name, play), weight)| {
            let tests = play()?.into_iter().map(|test| TestResult { credit: test.credit(), test });
            let max = 100.0 * weight / weights.iter().sum::<f64>();
            Ok(SectionResult { name, max, tests: tests.collect() })
        });
        Ok(ExamResult { sections: sections.collect::<Result<_>>()? })
    }

    /// For a bot that uses every second that it is allowed.
    pub fn worst_case(&self) -> Duration {
        let (rubric, scenarios) = (self.rubric, scenarios(self.rubric.robustness.long_history));
        let once = |clock: f64| clock + rubric.startup + OVERHEAD_SECONDS;
        let warmed_up = |clock: f64| {
            let rules = Rules { clock, startup: rubric.startup, warm_up: true, ..Rules::default() };
            once(clock) + rules.warm_up_allowance()
        };
        // A check that starts in mid-game may be played again, after a warm-up.
        let replays =
            scenarios.iter().filter(|scenario| !scenario.opening().is_empty()).count() as f64;
        let (robustness, puzzles, games) =
            (rubric.robustness.clock, &rubric.puzzles, &rubric.games);
        let rival = |Fixture { rival, opening, .. }: &Fixture| match rival.identity().version {
            Some(ChampionVersion::CURRENT) => CHAMPIONS_SHARE * games.clock,
            _ if !rival.is_built_in() => once(games.clock),
            None if !opening.moves().is_empty() => SAMPLES_ENDGAME_SECONDS,
            _ => OPPONENT_SECONDS,
        };
        let sections = [
            scenarios.len() as f64 * once(robustness) + replays * warmed_up(robustness),
            puzzles.tiers.len() as f64 * f64::from(puzzles.per_tier) * warmed_up(puzzles.clock),
            self.fixtures.iter().map(|fixture| once(games.clock) + rival(fixture)).sum(),
        ];
        Duration::from_secs_f64(
            sections
                .into_iter()
                .zip(rubric.weights())
                .filter(|(_, weight)| *weight > 0.0)
                .map(|(seconds, _)| seconds)
                .sum(),
        )
    }
}

/// One bot at one exam.
struct Sitting<'a> {
    exam: &'a Exam<'a>,
    bot: &'a Entrant,
    jobs: usize,
    host: &'a Host<'a>,
    cancel: &'a Cancel,
}

impl Sitting<'_> {
    fn rules(&self, clock: f64) -> Rules {
        Rules { clock, startup: self.exam.rubric.startup, ..self.host.rules.clone() }
    }

    fn robustness(&self) -> Result<Vec<Test>> {
        let Exam { version, seed, rubric, .. } = *self.exam;
        let rules = &self.rules(rubric.robustness.clock);
        let long_history = rubric.robustness.long_history;
        let settings = checks::Settings {
            long_history,
            rules,
            seed,
            jobs: self.jobs,
            stop: Stop::WhenHopeless,
        };
        let checks = checks::run(&settings, self.bot, self.host, self.cancel, |_| Ok(()))?;
        let turn = early_failure(&checks).filter(|_| !version.credits_games_too_short_to_fail());
        let mut checks = checks.into_iter();
        let tests = scenarios(long_history).iter().map(|scenario| {
            let check = checks.next();
            let fails_on_turn =
                turn.filter(|_| check.as_ref().is_some_and(|check| !has_failed(check)));
            Test::Scenario { name: scenario.name, check, fails_on_turn }
        });
        Ok(tests.collect())
    }

    fn puzzles(&self) -> Result<Vec<Test>> {
        let (bot, puzzles) = (self.bot, &self.exam.puzzles);
        let rules = &Rules { warm_up: true, ..self.rules(self.exam.rubric.puzzles.clock) };
        // The rival resigns, since only the first move is marked.
        let rival = &Entrant::awkward("1".parse().map_err(Error::Judge)?);
        let trials = puzzles.iter().map(|Puzzle { opening, seed, .. }| Trial {
            bot,
            rival,
            seat: Seat::First,
            opening,
            rules,
            seed: *seed,
        });
        let games = self.unless_hopeless(trials.collect())?;
        let tests = (1..).zip(puzzles.iter().cloned()).zip(games);
        let tests = tests.map(|((number, puzzle), game)| {
            let named = game.as_ref().and_then(|game| game.record.moves.first());
            let reply = named
                .filter(|named| !puzzle.answers.contains(named))
                .and_then(|&named| puzzle.reply_to(named));
            Test::Puzzle { number, puzzle, reply, game }
        });
        Ok(tests.collect())
    }

    fn games(&self) -> Result<Vec<Test>> {
        let (rules, fixtures) = (&self.rules(self.exam.rubric.games.clock), &self.exam.fixtures);
        let trials = fixtures.iter().map(|&Fixture { rival, seat, ref opening, seed, .. }| Trial {
            bot: self.bot,
            rival,
            seat,
            opening,
            rules,
            seed,
        });
        let games = self.unless_hopeless(trials.collect())?;
        let tests = fixtures.iter().zip(games).map(|(&Fixture { rival, number, .. }, game)| {
            if game.as_ref().is_some_and(|game| game.is_won() && game.record.reason == Reason::LoadError) {
                return Err(Error::Input(format!(
                    "the rubric's opponent {} could not be loaded in one game. `sylver-judge check` on it may say why",
                    rival.name
                )));
            }
            Ok(Test::Game { number, rival: rival.name.clone(), game })
        });
        tests.collect()
    }

    /// Plays the trials, unless the first few show that the rest would only run out the clock.
    fn unless_hopeless(&self, trials: Vec<Trial>) -> Result<Vec<Option<TrialGame>>> {
        let play = |trials| {
            workers::map(self.jobs, self.cancel, trials, |trial: &Trial| {
                trial.play(self.host, self.cancel)
            })
        };
        let (first, rest) = trials.split_at(trials.len().min(HOPELESS_AFTER));
        let mut games = play(first)?;
        if !games.iter().all(TrialGame::is_hopeless) {
            games.extend(play(rest)?);
        }
        Ok(games.into_iter().map(Some).pad_using(trials.len(), |_| None).collect())
    }
}

fn has_failed(check: &Check) -> bool {
    matches!(check.problem, Some(Problem::Forfeit | Problem::NamedOne))
}

/// The early turn that the bot never got past, if there is one. The games that it survived
/// then show only that they were short.
fn early_failure(checks: &[Check]) -> Option<usize> {
    let moves = |check: &&Check| {
        check.game.record.moves_of(check.game.seat).filter(|&number| number > 1).count()
    };
    let longest = checks.iter().max_set_by_key(moves);
    let most = moves(longest.first()?);
    let failures = longest.into_iter().filter(|check| has_failed(check)).count();
    ((1..=EARLY_MOVES).contains(&most) && failures >= EARLY_FAILURES).then_some(most + 1)
}
