//! Sets every submission the same tests, and turns the games into marks.

use std::collections::BTreeSet;
use std::time::Duration;

use super::marks::{Marks, Section, Test};
use super::puzzles::{self, Puzzle};
use super::{Check, Checker, Rubric, SCENARIOS, Status, Trial, merge_repeated_causes};
use crate::error::{Error, Result};
use crate::game::Opening;
use crate::player::{Entrant, Host, Reason};
use crate::referee::Record;
use crate::rules::Rules;
use crate::seed::Seed;
use crate::text::{joined, listed};
use crate::workers;

/// A section is given up when this many tests at its start all hang or fail to load.
const HOPELESS_AFTER: usize = 3;
/// What a built-in opponent may think in a game, and the judge's own work, in seconds.
const OPPONENT_SECONDS: f64 = 3.0;
const OVERHEAD_SECONDS: f64 = 0.1;

type Played = (Test, Option<Record>);

pub struct Exam<'a> {
    host: &'a Host<'a>,
    rubric: &'a Rubric,
    seed: Seed,
    puzzles: Vec<Puzzle>,
    opponents: &'a [Entrant],
    flags: &'a [String],
}

fn to_hundredths(marks: f64) -> f64 {
    (marks * 100.0).round() / 100.0
}

impl Rubric {
    /// For a bot that uses every second that it is allowed.
    pub fn worst_case(&self) -> Duration {
        let once = |clock: f64| clock + self.startup + OVERHEAD_SECONDS;
        let warmed_up = |clock: f64| {
            let rules = Rules { clock, startup: self.startup, warm_up: true, ..Rules::default() };
            once(clock) + rules.warm_up_allowance()
        };
        // A check that starts in mid-game may be played again, after a warm-up.
        let replays =
            SCENARIOS.iter().filter(|scenario| !scenario.opening.is_empty()).count() as f64;
        let (robustness, puzzles, games) = (self.robustness.clock, &self.puzzles, &self.games);
        let rival = |name: &String| {
            if name.starts_with('@') { OPPONENT_SECONDS } else { once(games.clock) }
        };
        let sections = [
            SCENARIOS.len() as f64 * once(robustness) + replays * warmed_up(robustness),
            puzzles.tiers.len() as f64 * f64::from(puzzles.per_tier) * warmed_up(puzzles.clock),
            games
                .opponents
                .iter()
                .map(|name| f64::from(games.per_opponent) * (once(games.clock) + rival(name)))
                .sum(),
        ];
        Duration::from_secs_f64(
            sections
                .into_iter()
                .zip(self.weights())
                .filter(|(_, weight)| *weight > 0.0)
                .map(|(seconds, _)| seconds)
                .sum(),
        )
    }
}

impl<'a> Exam<'a> {
    pub fn new(
        host: &'a Host,
        rubric: &'a Rubric,
        seed: Seed,
        opponents: &'a [Entrant],
        flags: &'a [String],
    ) -> Result<Exam<'a>> {
        let tiers = if rubric.puzzles.weight > 0.0 { &rubric.puzzles.tiers[..] } else { &[] };
        let puzzles = puzzles::draw(seed, tiers, rubric.puzzles.per_tier, host.rules.max_move)?;
        Ok(Exam { host, rubric, seed, puzzles, opponents, flags })
    }

    /// The marks, and the games behind them.
    pub fn mark(&self, bot: &Entrant, jobs: usize) -> Result<(Marks, Vec<Record>)> {
        let total: f64 = self.rubric.weights().iter().sum();
        let mut marks = Marks::blank(bot);
        let mut games = Vec::new();
        let mut tracebacks_shown = BTreeSet::new();
        let sections = [
            ("robustness", Self::robustness as fn(&Self, _, _) -> _),
            ("puzzles", Self::puzzles),
            ("games", Self::ladder),
        ];
        for ((name, play), weight) in
            sections.into_iter().zip(self.rubric.weights()).filter(|(_, weight)| *weight > 0.0)
        {
            let mut tests = Vec::new();
            for (mut test, record) in play(self, bot, jobs)? {
                let game = record.map(|record| {
                    if record.reason.is_forfeit() && !record.was_won_by(&bot.name) {
                        marks.cause.get_or_insert_with(|| record.detail.clone());
                    }
                    let own = record.bots.iter().find(|notes| notes.name == bot.name);
                    // A check gives its own.
                    if let Some(traceback) = own.and_then(|notes| notes.traceback.as_deref())
                        && name != "robustness"
                        && tracebacks_shown.insert(traceback.to_owned())
                    {
                        test.detail += &format!("\n{}", traceback.trim_end());
                    }
                    games.push(Record { id: games.len() as u64 + 1, ..record });
                    games.len() as u64
                });
                tests.push(Test { game, ..test });
            }
            let max = 100.0 * weight / total;
            let score =
                max * tests.iter().map(|test| test.credit).sum::<f64>() / tests.len() as f64;
            marks.sections.push(Section {
                name: name.into(),
                score: to_hundredths(score),
                max: to_hundredths(max),
                tests,
            });
        }
        marks.score = Some(
            to_hundredths(marks.sections.iter().map(|section| section.score).sum()).min(100.0),
        );
        Ok((marks, games))
    }

    fn rules(&self, clock: f64) -> Rules {
        Rules { clock, startup: self.rubric.startup, ..self.host.rules.clone() }
    }

    fn robustness(&self, bot: &Entrant, jobs: usize) -> Result<Vec<Played>> {
        let rules = self.rules(self.rubric.robustness.clock);
        let flags = [&rules.flags()[..], self.flags].concat();
        let checker = Checker { host: self.host, rules: &rules, seed: self.seed, flags: &flags };
        let mut checks = unless_hopeless(
            bot,
            jobs,
            &SCENARIOS,
            |scenario| checker.run(bot, scenario),
            |check| &check.record,
        )?;
        merge_repeated_causes(&mut checks);
        let played = checks.into_iter().map(|check: Check| {
            let credit = match check.status {
                Status::Pass => 1.0,
                Status::Warn if check.record.reason != Reason::NamedOne => 0.5,
                _ => 0.0,
            };
            let detail = if check.status == Status::Pass { String::new() } else { check.account() };
            (
                Test { name: check.name.into(), credit, detail, game: None, time: check.time },
                Some(check.record),
            )
        });
        Ok(with_the_unplayed(
            played.collect(),
            SCENARIOS.iter().map(|scenario| scenario.name.to_owned()),
        ))
    }

    fn puzzles(&self, bot: &Entrant, jobs: usize) -> Result<Vec<Played>> {
        let rules = Rules { warm_up: true, ..self.rules(self.rubric.puzzles.clock) };
        // The rival resigns, since only the first move is marked.
        let rival = Entrant::awkward("1".parse().map_err(Error::Judge)?);
        let play = |puzzle: &Puzzle| {
            Trial {
                bot,
                rival: &rival,
                is_bot_first: true,
                opening: &puzzle.opening,
                rules: &rules,
                seed: puzzle.seed,
            }
            .play(self.host)
        };
        let records = unless_hopeless(bot, jobs, &self.puzzles, play, |record| record)?;
        let names = (1..).zip(&self.puzzles).map(|(number, puzzle)| {
            format!("puzzle {number}, {{{}}}", listed(puzzle.opening.moves()))
        });
        let played = records.into_iter().zip(&self.puzzles).zip(names.clone()).map(
            |((record, puzzle), name)| {
                let wins = joined(&puzzle.answers, " or ");
                let detail = match record.moves.first() {
                    Some(number) if puzzle.answers.contains(number) => String::new(),
                    Some(number) => format!("It named {number}, but only {wins} wins."),
                    None => format!("{}. The winning move was {wins}.", record.detail),
                };
                (
                    Test {
                        name,
                        credit: f64::from(u8::from(detail.is_empty())),
                        detail,
                        game: None,
                        time: record.time_used(0),
                    },
                    Some(record),
                )
            },
        );
        Ok(with_the_unplayed(played.collect(), names))
    }

    fn ladder(&self, bot: &Entrant, jobs: usize) -> Result<Vec<Played>> {
        let (rules, opening) = (self.rules(self.rubric.games.clock), Opening::default());
        let flags = [&rules.flags()[..], self.flags].concat();
        let games: Vec<_> = self
            .opponents
            .iter()
            .flat_map(|rival| {
                (1..=self.rubric.games.per_opponent).map(move |number| (rival, number))
            })
            .collect();
        let name =
            |(rival, number): &(&Entrant, u32)| format!("game {number} against {}", rival.name);
        let play = |game @ &(rival, number): &(&Entrant, u32)| {
            let seed = self.seed.derive(&format!("game against {}", rival.name), number.into());
            let trial = Trial {
                bot,
                rival,
                is_bot_first: number % 2 == 1,
                opening: &opening,
                rules: &rules,
                seed,
            };
            let record = trial.play(self.host)?;
            let has_won = record.was_won_by(&bot.name);
            if has_won && record.reason == Reason::LoadError {
                return Err(Error::Input(format!("the rubric's opponent {}", record.detail)));
            }
            let lost = || {
                format!(
                    "{}.\nMoves, from {}'s first: {}\nTo reproduce: {}",
                    record.detail,
                    record.first,
                    listed(&record.moves),
                    trial.replay_command(&record, &flags)
                )
            };
            let (detail, time) = (
                if has_won { String::new() } else { lost() },
                record.time_used(usize::from(!trial.is_bot_first)),
            );
            Ok((
                Test {
                    name: name(game),
                    credit: f64::from(u8::from(has_won)),
                    detail,
                    game: None,
                    time,
                },
                record,
            ))
        };
        let played = unless_hopeless(bot, jobs, &games, play, |(_, record)| record)?;
        Ok(with_the_unplayed(
            played.into_iter().map(|(test, record)| (test, Some(record))).collect(),
            games.iter().map(name),
        ))
    }
}

/// Plays the tests, unless the first few show that the rest would only run out the clock.
fn unless_hopeless<T: Sync, R: Send>(
    bot: &Entrant,
    jobs: usize,
    tests: &[T],
    play: impl Fn(&T) -> Result<R> + Sync,
    record_of: impl Fn(&R) -> &Record,
) -> Result<Vec<R>> {
    let (first, rest) = tests.split_at(tests.len().min(HOPELESS_AFTER));
    let mut results = workers::map(jobs, first, &play)?;
    let never_moved = |record: &Record| {
        matches!(record.reason, Reason::Timeout | Reason::LoadError)
            && record.moves.len() < 2
            && !record.was_won_by(&bot.name)
    };
    if !results.iter().map(record_of).all(never_moved) {
        results.extend(workers::map(jobs, rest, &play)?);
    }
    Ok(results)
}

fn with_the_unplayed(mut played: Vec<Played>, names: impl Iterator<Item = String>) -> Vec<Played> {
    let detail = format!(
        "Not played: the bot made no move in the first {HOPELESS_AFTER} tests of this section."
    );
    let unplayed = names.skip(played.len()).map(|name| {
        (Test { name, credit: 0.0, detail: detail.clone(), game: None, time: 0.0 }, None)
    });
    played.extend(unplayed);
    played
}
