//! Groups the marks that a bot lost by their cause, and says what to do about each cause.

use itertools::Itertools;

use super::{forfeits, open_game_like};
use crate::check::{self, TrialGame};
use crate::grading::exam::{ExamResult, Test};
use crate::record::{Reason, Stage};
use crate::text::{counted, in_words};

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// A forfeit that also happened in this open game, so its details may be told.
    Forfeit(&'a TrialGame),
    /// A forfeit that happened only in secret tests.
    SecretForfeit(Reason),
    NamedOne,
    WrongMove,
    LostGame,
    Slow,
}

pub struct Problem<'a> {
    pub kind: Kind<'a>,
    pub lost: f64,
    /// The tests that it spoiled, each with the index of its section.
    tests: Vec<(usize, &'a Test)>,
    /// How many more tests were not played because of it, or were too short to count.
    others: usize,
}

impl<'a> Kind<'a> {
    /// Gives `None` if the test was not played, or nothing went wrong in its game.
    pub fn of(test: &'a Test, result: &'a ExamResult) -> Option<Kind<'a>> {
        let game = test.game().filter(|_| test.credit() < 1.0)?;
        if let Some(cause) = game.forfeit() {
            let open = open_game_like(result, cause);
            return Some(open.map_or(Kind::SecretForfeit(cause.reason()), Kind::Forfeit));
        }
        match test {
            _ if game.record.reason == Reason::NamedOne && !game.is_won() => Some(Kind::NamedOne),
            Test::Puzzle { .. } => Some(Kind::WrongMove),
            Test::Game { .. } => Some(Kind::LostGame),
            Test::Scenario { check, .. } => {
                (check.as_ref()?.problem == Some(check::Problem::Slow)).then_some(Kind::Slow)
            }
        }
    }

    pub fn is_same_as(&self, other: &Kind) -> bool {
        match (self, other) {
            (Kind::Forfeit(a), Kind::Forfeit(b)) => std::ptr::eq(*a, *b),
            (Kind::SecretForfeit(a), Kind::SecretForfeit(b)) => a == b,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
    }
}

/// The problem that cost most marks comes first.
pub fn find(result: &ExamResult) -> Vec<Problem<'_>> {
    let mut problems: Vec<Problem> = Vec::new();
    for (index, section) in result.sections.iter().enumerate() {
        let each = section.max / section.tests.len() as f64;
        // A test that was skipped, or did not count, is charged to the section's first failure.
        let kinds = section.tests.iter().filter_map(|it| Kind::of(&it.test, result));
        let first = kinds.min_by_key(|kind| matches!(kind, Kind::Slow));
        for failed in section.tests.iter().filter(|it| it.credit < 1.0) {
            let own = Kind::of(&failed.test, result);
            let Some(kind) = own.or(first) else { continue };
            let place = problems.iter().position(|it| it.kind.is_same_as(&kind));
            let place = place.unwrap_or_else(|| {
                problems.push(Problem { kind, lost: 0.0, tests: Vec::new(), others: 0 });
                problems.len() - 1
            });
            let problem = &mut problems[place];
            problem.lost += each * (1.0 - failed.credit);
            problem.tests.extend(own.map(|_| (index, &failed.test)));
            problem.others += usize::from(own.is_none());
        }
    }
    problems.sort_by(|a, b| b.lost.total_cmp(&a.lost));
    problems
}

impl Problem<'_> {
    pub fn sentence(&self, result: &ExamResult) -> String {
        let tests = self.counted_tests(result);
        let what = match self.kind {
            Kind::Forfeit(game) if result.never_loaded() => {
                let why = forfeits::why_it_did_not_load(game);
                return format!("No test could be played, because your bot did not load: {why}.");
            }
            Kind::Forfeit(game) if game.forfeit().is_some_and(|it| it.stage == Stage::Loading) => {
                format!("did not load in {tests}: {}", forfeits::why_it_did_not_load(game))
            }
            Kind::Forfeit(game) => {
                let (what, detail) = forfeits::what_it_did(game);
                format!("{what} in {tests}{detail}")
            }
            Kind::SecretForfeit(reason) => format!("{} in {tests}", forfeits::in_general(reason)),
            Kind::NamedOne => format!("named 1 in {tests}, although other moves were legal"),
            Kind::WrongMove => format!("chose a move that does not win in {tests}"),
            Kind::LostGame => format!("lost {tests}{}", self.counted_rivals(result)),
            Kind::Slow => format!("used more than half of its time in {tests}"),
        };
        let others = match self.others {
            0 => String::new(),
            others => format!(" Because of that, {} earned nothing.", counted(others, "more test")),
        };
        format!("Your bot {what}.{others} This cost {:.2} marks.", self.lost)
    }

    /// Writes "all 25 checks and 3 of the 80 puzzles".
    fn counted_tests(&self, result: &ExamResult) -> String {
        let counts = self.tests.iter().map(|&(section, _)| section).dedup_with_count();
        in_words(counts.map(|(count, section)| {
            let section = &result.sections[section];
            match (section.tests.len(), section.tests[0].test.noun()) {
                (1, noun) => format!("the {noun}"),
                (2, noun) if count == 2 => format!("both {noun}s"),
                (all, noun) if all == count => format!("all {all} {noun}s"),
                (all, noun) => format!("{count} of the {all} {noun}s"),
            }
        }))
    }

    /// Writes " (2 against parity, 9 against champion)", or " against champion" if that was every game.
    fn counted_rivals(&self, result: &ExamResult) -> String {
        let rivals = self.tests.iter().filter_map(|(_, test)| match test {
            Test::Game { rival, .. } => Some(rival),
            _ => None,
        });
        match &rivals.dedup_with_count().collect_vec()[..] {
            [(count, only)] if *count == result.sections[self.tests[0].0].tests.len() => {
                format!(" against {only}")
            }
            all => format!(
                " ({})",
                all.iter().map(|(count, rival)| format!("{count} against {rival}")).join(", ")
            ),
        }
    }

    pub fn advice(&self, result: &ExamResult) -> String {
        let is_rare = self.tests.first().is_some_and(|&(section, _)| {
            3 * self.tests.len() <= result.sections[section].tests.len()
        });
        match self.kind {
            Kind::Forfeit(game) => forfeits::advice(game) + ".",
            Kind::SecretForfeit(reason) => forfeits::general_advice(reason).into(),
            Kind::NamedOne => "Whoever names 1 loses, so name it only when no other move is legal.".into(),
            Kind::WrongMove | Kind::LostGame if is_rare => "Your bot is right in most positions. Let it search positions with more legal moves. To make that quick enough, store the result for each position, and stop trying moves as soon as one wins.".into(),
            Kind::WrongMove | Kind::LostGame => "Make your bot look ahead. Try each legal move, and choose one after which the opponent has no winning move. Store the result for each position, so that your bot works it out only once.".into(),
            Kind::Slow => "Make your bot quicker. remainingMoves can hold a million numbers, so do not go through all of it on every turn.".into(),
        }
    }
}
