//! The full answer to `solve`: the outcome, the winning moves, the reasons and the replies.

use serde::Serialize;

use super::cliques::{self, Group, Refutation};
use super::infinite::Candidates;
use super::periodicity::OddMoves;
use super::theorems::Pairing;
use super::{Outcome, Solver};
use crate::game::Position;

/// More legal moves than this are never gone through one by one.
const MOST_LISTED: usize = 5000;
const FIRST_ROUND: u64 = 1 << 18;

#[derive(Debug, Clone, Copy, Default)]
pub struct Wanted {
    pub all_moves: bool,
    pub explanation: bool,
}

#[derive(Debug, Serialize)]
pub struct Analysis {
    pub position: Vec<u32>,
    pub outcome: Outcome,
    pub winning_moves: Vec<u32>,
    /// Whether no other move wins.
    pub complete: bool,
    pub why: String,
    /// The cap of the game that this is about, if it has one.
    pub max_move: Option<u32>,
    pub states: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cliques: Vec<Group>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<Refutation>,
}

impl Solver<'_> {
    pub fn analyse(&mut self, position: &Position, wanted: Wanted, states: u64) -> Analysis {
        let (before, until) = (self.spent, self.spent.saturating_add(states));
        self.ran_out_of_memory = false;
        let mut outcome = self.solve(position, states);
        let mut winning_moves = Vec::new();
        if let Outcome::Win(Some(number)) = outcome {
            winning_moves.push(number);
        }
        let mut complete = outcome == Outcome::Loss;
        if wanted.all_moves && !complete {
            complete = self.find_more_wins(position, &mut winning_moves, until);
            if let Some(&number) = winning_moves.first() {
                outcome = Outcome::Win(Some(number));
            }
        }
        let (replies, least_win) = if wanted.explanation {
            self.replies(position, outcome, until)
        } else {
            Default::default()
        };
        if let Some(number) = least_win.filter(|_| !wanted.all_moves) {
            (outcome, winning_moves) = (Outcome::Win(Some(number)), vec![number]);
        }
        let is_laid_out = wanted.explanation
            && self.gaps(position).is_some()
            && (outcome == Outcome::Loss || least_win.is_some());
        let cliques = if is_laid_out {
            cliques::lay_out(position, self.cap, &replies, least_win)
        } else {
            Vec::new()
        };
        let why = self.why(position, outcome);
        Analysis {
            position: position.generators().to_vec(),
            outcome,
            winning_moves,
            complete,
            why,
            max_move: self.cap,
            states: self.spent - before,
            cliques,
            replies,
        }
    }

    /// The moves that could win, ascending, and whether they are all here.
    fn candidates(&self, position: &Position) -> (Vec<u32>, bool) {
        if position.contains(2) || position.contains(3) {
            // Any other move leaves the rival to name the one of the two that is left.
            return (
                [2, 3].into_iter().filter(|&number| !position.contains(number)).collect(),
                true,
            );
        }
        let (mut numbers, is_finite): (Vec<u32>, bool) = match self.gaps(position) {
            Some(gaps) => (gaps.numbers().skip(1).take(MOST_LISTED).collect(), true),
            None if position.gcd() == 0 => ((2..).take(MOST_LISTED).collect(), false),
            None => {
                let candidates = Candidates::of(position);
                let ending = candidates.ending(4).take(MOST_LISTED);
                let large = ending.chain(candidates.continuing().take(MOST_LISTED));
                ([2, 3].into_iter().chain(large).collect(), candidates.is_short())
            }
        };
        numbers.sort_unstable();
        let is_whole = is_finite && numbers.len() < MOST_LISTED;
        numbers.truncate(MOST_LISTED);
        (numbers, is_whole)
    }

    /// Gives a finite list that holds every winning move of an infinite position.
    fn shortlist(&mut self, position: &Position, wins: &[u32], until: u64) -> Option<Vec<u32>> {
        // A winning move also answers each move that it makes a sum.
        let mut left = wins.iter().filter_map(|&win| position.with(win).gaps());
        if let Some(gaps) = left.find(|gaps| gaps.count() < MOST_LISTED as u64) {
            return Some(gaps.numbers().skip(1).collect());
        }
        let odd = match self.odd_moves(position, until)? {
            OddMoves::AllLose(_) => Vec::new(),
            OddMoves::FirstWin(first) => {
                let halves = position.reduced().gaps()?;
                halves.numbers().chain([0]).map(|half| first + 2 * half).collect()
            }
        };
        Some(Candidates::of(position).continuing().chain(odd).collect())
    }

    /// Says whether every move was settled.
    fn find_more_wins(&mut self, position: &Position, wins: &mut Vec<u32>, until: u64) -> bool {
        let (mut open, mut is_whole) = self.candidates(position);
        open.retain(|number| !wins.contains(number));
        let is_infinite = self.gaps(position).is_none();
        let mut round = FIRST_ROUND;
        while self.left(until) > 0 && round < u64::MAX {
            if is_infinite && !is_whole {
                let until = self.spent + self.left(until).min(round);
                if let Some(numbers) = self.shortlist(position, wins, until) {
                    (open, is_whole) = (numbers, true);
                    open.retain(|number| !wins.contains(number));
                }
            }
            if open.is_empty() && (is_whole || !is_infinite) {
                break;
            }
            // Larger moves are mostly harder, so each failure lessens the next one's share.
            let mut failures = 0;
            open.retain(|&number| {
                let left = self.left(until);
                let outcome = if left > 0 {
                    self.outcome(
                        &position.with(number),
                        left.min(round / (1 + failures * failures)),
                    )
                } else {
                    Outcome::Unknown
                };
                wins.extend((outcome == Outcome::Loss).then_some(number));
                failures += u64::from(outcome == Outcome::Unknown);
                outcome == Outcome::Unknown
            });
            round = round.saturating_mul(4);
        }
        wins.sort_unstable();
        is_whole && open.is_empty()
    }

    /// Every winning move of a finite position, if they can all be found.
    pub fn all_wins(&mut self, position: &Position, states: u64) -> Option<Vec<u32>> {
        let mut wins = Vec::new();
        self.find_more_wins(position, &mut wins, self.spent.saturating_add(states)).then_some(wins)
    }

    /// For a P-position each move's reply; for an N-position, those of the moves below its least
    /// winning move, and that move.
    fn replies(
        &mut self,
        position: &Position,
        outcome: Outcome,
        until: u64,
    ) -> (Vec<Refutation>, Option<u32>) {
        let is_finite = self.gaps(position).is_some();
        let (numbers, is_whole) = self.candidates(position);
        if outcome == Outcome::Loss && !is_finite && (!is_whole || Pairing::of(position).is_some())
        {
            return (self.first_replies(position, until), None);
        }
        let mut replies = Vec::new();
        if !is_whole || !(outcome == Outcome::Loss || (is_finite && outcome != Outcome::Unknown)) {
            return (replies, None);
        }
        for number in numbers {
            match self.solve(&position.with(number), self.left(until)) {
                Outcome::Win(reply) => replies.push(Refutation { number, reply }),
                Outcome::Unknown if outcome == Outcome::Loss => {
                    replies.push(Refutation { number, reply: None })
                }
                Outcome::Loss => return (replies, Some(number)),
                Outcome::Unknown => break,
            }
        }
        (replies, None)
    }

    /// Gives some replies in an infinite position that a theorem shows to be P.
    fn first_replies(&mut self, position: &Position, until: u64) -> Vec<Refutation> {
        const SHOWN: usize = 20;
        const STATES_EACH: u64 = 10_000_000;
        let pairing = Pairing::of(position);
        let refute = |number| {
            let reply = pairing.map(|pairing| pairing.mate(number)).or_else(|| {
                match self.solve(&position.with(number), self.left(until).min(STATES_EACH)) {
                    Outcome::Win(reply) => reply,
                    _ => None,
                }
            });
            Refutation { number, reply }
        };
        (2..).filter(|&number| !position.contains(number)).take(SHOWN).map(refute).collect()
    }
}
