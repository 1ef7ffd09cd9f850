//! Plays the tests of an exam with one bot. A test is played only if it has no stored game.

use std::cell::Cell;

use itertools::Itertools;

use super::exam::{Exam, Test};
use super::fixtures::Fixture;
use super::played::Played;
use super::practice::{MOST_CHECKS, USUAL_PUZZLES};
use super::puzzles::Puzzle;
use super::rubric::Rubric;
use crate::cancel::Cancel;
use crate::check::{
    self, Check, Event, HOPELESS_AFTER, Problem, SCENARIOS, Scenario, Stop, Trial, TrialGame,
};
use crate::error::Result;
use crate::player::{Entrant, Host};
use crate::record::{Reason, Seat};
use crate::rules::Rules;
use crate::workers::{self, Slots};

/// A bot fails early if it never makes more moves than this, and fails its next turn this often.
const EARLY_MOVES: usize = 5;
const EARLY_FAILURES: usize = 3;

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub rules: &'a Rules,
    pub played: &'a Played<'a>,
    /// Without these, the attempt fails at the first marked test that has no stored game.
    pub live: Option<(&'a Entrant, &'a Host<'a>)>,
    pub jobs: usize,
    /// Each game takes one of these, which other students' attempts share.
    pub slots: &'a Slots,
    pub cancel: &'a Cancel,
    /// It is called after each test that had to be played.
    pub on_test: &'a (dyn Fn() -> Result<()> + Sync),
}

impl Attempt<'_> {
    fn rules(&self, rubric: &Rubric, clock: f64) -> Rules {
        Rules { clock, startup: rubric.startup, ..self.rules.clone() }
    }

    fn live(&self) -> Result<(&Entrant, &Host<'_>)> {
        self.live.ok_or_else(|| judge_error!("a test has no stored game, and cannot be played"))
    }

    pub fn robustness(&self, &Exam { seed, rubric, .. }: &Exam) -> Result<Vec<Test>> {
        let rules = &self.rules(rubric, rubric.robustness.clock);
        let (jobs, slots) = (self.jobs, self.slots);
        let settings = check::Settings { rules, seed, jobs, slots, stop: Stop::WhenHopeless };
        let listen = |event: Event| match event {
            Event::Checked(_) => (self.on_test)(),
            Event::Next { .. } => Ok(()),
        };
        let play = |(bot, host)| check::run_scenarios(&settings, bot, host, self.cancel, listen);
        let checks = self.played.checks(rules, seed).map_or_else(|| play(self.live()?), Ok)?;
        let turn = early_failure(&checks);
        let mut checks = checks.into_iter();
        let tests = SCENARIOS.iter().map(|scenario| {
            let check = checks.next();
            let fails_on_turn =
                turn.filter(|_| check.as_ref().is_some_and(|check| !has_failed(check)));
            Test::Scenario { name: scenario.name, check, fails_on_turn }
        });
        Ok(tests.collect())
    }

    pub fn puzzles(&self, rubric: &Rubric, puzzles: &[Puzzle]) -> Result<Vec<Test>> {
        let rules = &Rules { warm_up: true, ..self.rules(rubric, rubric.puzzles.clock) };
        // The rival resigns, since only the first move is marked.
        let rival = &Entrant::awkward("1".parse().expect("it is a valid script"));
        let trials = puzzles.iter().map(|Puzzle { opening, seed, .. }| {
            (Trial { seat: Seat::First, opening, rules, seed: *seed }, rival)
        });
        let games = self.unless_hopeless(trials.collect())?;
        let tests = (1..).zip(puzzles.iter().cloned()).zip(games);
        Ok(tests.map(|((number, puzzle), game)| Test::Puzzle { number, puzzle, game }).collect())
    }

    pub fn games(&self, rubric: &Rubric, fixtures: &[Fixture]) -> Result<Vec<Test>> {
        let rules = &self.rules(rubric, rubric.games.clock);
        let trials = fixtures.iter().map(|&Fixture { rival, seat, ref opening, seed, .. }| {
            (Trial { seat, opening, rules, seed }, rival)
        });
        let games = self.unless_hopeless(trials.collect())?;
        let tests = fixtures.iter().zip(games).map(|(&Fixture { rival, number, .. }, game)| {
            if game.as_ref().is_some_and(|game| game.is_won() && game.record.reason == Reason::LoadError) {
                refuse!(
                    "the rubric's opponent {} could not be loaded in one game. Run `sylver-judge check` on it to look for the cause",
                    rival.name
                );
            }
            Ok(Test::Game { number, rival: rival.name.clone(), game })
        });
        tests.collect()
    }

    /// Plays the practice tests, and then again some of the checks in `robustness` that did not pass.
    /// If the bot is not there to play, a test that has no stored game is left out.
    pub fn practice(&self, exam: &Exam, robustness: &[Test]) -> Result<Vec<Test>> {
        let (rubric, practice) = (exam.rubric, &exam.practice);
        let has_missed = Cell::new(false);
        let puzzles = practice.puzzles.chunks(1).enumerate();
        let puzzles = puzzles.take_while(|&(index, _)| index < USUAL_PUZZLES || !has_missed.get());
        let puzzles = puzzles.map(|(_, it)| self.puzzles(rubric, it));
        let games = practice.fixtures.chunks(1).map(|it| self.games(rubric, it));
        let failed = robustness.iter().filter_map(|test| match test {
            Test::Scenario { check: Some(check), .. } => Some(check),
            _ => None,
        });
        let failed = failed.filter(|check| check.problem.is_some() && check.same_as.is_none());
        let failed = failed.sorted_by_key(|check| std::cmp::Reverse(check.status()));
        let scenarios = failed.filter_map(|check| Scenario::named(check.name)).take(MOST_CHECKS);
        let checks = scenarios.map(|scenario| Ok(vec![self.practice_check(exam, scenario)?]));

        let mut tests = Vec::new();
        for played in puzzles.chain(games).chain(checks) {
            match played {
                Err(_) if self.live.is_none() => continue,
                played => tests.extend(played?),
            }
            has_missed.set(tests.iter().any(|test| test.credit() < 1.0));
            // The first test is the easiest, so the rest would only run out the clock too.
            let has_others = !(practice.puzzles.is_empty() && practice.fixtures.is_empty());
            if has_others && tests[0].game().is_some_and(TrialGame::is_hopeless) {
                break;
            }
        }
        Ok(tests)
    }

    fn practice_check(&self, exam: &Exam, scenario: &Scenario) -> Result<Test> {
        let rules = &self.rules(exam.rubric, exam.rubric.robustness.clock);
        let (seed, rival) = (exam.practice.seed, &Entrant::awkward(scenario.rival()));
        let check = match scenario.recall(rules, seed, |trial| self.played.game(trial, rival)) {
            Some(check) => check,
            None => scenario.check(rules, seed, |trial| self.play(trial, rival))?,
        };
        Ok(Test::Scenario { name: scenario.name, check: Some(check), fails_on_turn: None })
    }

    fn play(&self, trial: &Trial, rival: &Entrant) -> Result<TrialGame> {
        let (bot, host) = self.live()?;
        let play = || self.cancel.check().and_then(|()| trial.play(bot, rival, host, self.cancel));
        let game = self.slots.with_one(play)?;
        (self.on_test)().map(|()| game)
    }

    /// Plays the trials, unless the first few show that the rest would only run out the clock.
    fn unless_hopeless(&self, trials: Vec<(Trial, &Entrant)>) -> Result<Vec<Option<TrialGame>>> {
        let play_one = |(trial, rival): &(Trial, &Entrant)| {
            self.played.game(trial, rival).map_or_else(|| self.play(trial, rival), Ok)
        };
        let play = |trials: &[_]| match self.live {
            Some(_) => workers::map(self.jobs, self.cancel, trials, play_one),
            None => trials.iter().map(play_one).collect(),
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
