//! `@awkward:STEPS`: a rival that steers a game into the corners where bots break.

use std::collections::VecDeque;

use itertools::join;

use crate::error::Result;
use crate::game::Board;
use crate::referee::{Player, Reply, Turn};
use crate::rules::Rules;
use crate::seed::Seed;

/// Once its steps are done it names one of the first few legal numbers, which ends a game soon.
const SMALL_CHOICES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Step {
    /// Names this number, or skips the step if it is illegal.
    Name(u32),
    Largest(u32),
    /// This many times, the largest legal multiple of the gcd, while that is above 1.
    Shared(u32),
}

/// A list of steps, typed as `101`, `999983,largest=100` or `720720,shared=50,1`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script(Vec<Step>);

impl std::str::FromStr for Script {
    type Err = String;

    fn from_str(text: &str) -> Result<Script, String> {
        let step = |word: &str| match word.split_once('=') {
            None => word.parse().ok().map(Step::Name),
            Some(("largest", times)) => times.parse().ok().map(Step::Largest),
            Some(("shared", times)) => times.parse().ok().map(Step::Shared),
            Some(_) => None,
        };
        let steps =
            text.split(',').filter(|word| !word.is_empty()).map(step).collect::<Option<_>>();
        steps.map(Script).ok_or_else(|| {
            "write its steps as numbers, largest=N or shared=N, separated by commas".into()
        })
    }
}

impl std::fmt::Display for Script {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let steps = self.0.iter().map(|step| match step {
            Step::Name(number) => number.to_string(),
            Step::Largest(times) => format!("largest={times}"),
            Step::Shared(times) => format!("shared={times}"),
        });
        write!(f, "@awkward{}{}", if self.0.is_empty() { "" } else { ":" }, join(steps, ","))
    }
}

pub struct Awkward<'a> {
    script: &'a Script,
    steps: VecDeque<Step>,
    seed: Option<Seed>,
}

impl Awkward<'_> {
    pub fn new(script: &Script) -> Awkward<'_> {
        Awkward { script, steps: VecDeque::new(), seed: None }
    }

    fn scripted(&mut self, board: &Board) -> Option<u32> {
        while let Some(step) = self.steps.pop_front() {
            let (number, again) = match step {
                Step::Name(number) => (Some(number), None),
                Step::Largest(times @ 1..) => {
                    (Some(board.largest_legal()), Some(Step::Largest(times - 1)))
                }
                Step::Shared(times @ 1..) if board.gcd() > 1 => {
                    let multiples = (2..=board.cap() / board.gcd()).map(|it| it * board.gcd());
                    let largest = multiples.rev().find(|&number| board.is_legal(number));
                    (largest, Some(Step::Shared(times - 1)))
                }
                _ => (None, None),
            };
            if let Some(number) = number.filter(|&number| board.is_legal(number)) {
                again.into_iter().for_each(|step| self.steps.push_front(step));
                return Some(number);
            }
        }
        None
    }
}

impl Player for Awkward<'_> {
    fn prepare(&mut self, seed: Seed, _: &Rules) -> Result<()> {
        (self.steps, self.seed) = (self.script.0.iter().copied().collect(), Some(seed));
        Ok(())
    }

    fn choose(&mut self, &Turn { board, .. }: &Turn) -> Result<Reply> {
        let luck =
            self.seed.map_or(0, |seed| seed.derive("move", board.moves().len() as u64).value());
        let small = || {
            let choices =
                Vec::from_iter(board.legal_moves().filter(|&n| n > 3).take(SMALL_CHOICES));
            let chosen = choices.get((luck % choices.len().max(1) as u64) as usize);
            chosen.copied().unwrap_or(board.largest_legal())
        };
        Ok(Reply::untimed(self.scripted(board).unwrap_or_else(small)))
    }
}
