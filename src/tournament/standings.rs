//! Adds games up into points, places and ratings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::matches::MOST_GAMES;
use crate::record::{BotSettings, Reason, Record, Seat};
use crate::rules;
use crate::stats::{Evidence, Pairing, Rating, rate};

const POINTS_FOR_A_WIN: u64 = 3;
const POINTS_FOR_A_TIE: u64 = 1;
/// A share of games is a whole number out of this, so that equal shares are exactly equal.
const WHOLE_SHARE: u64 = 2 * MOST_GAMES;

/// What the standings are sorted by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    Points,
    /// The share of games won against the gauntlet's own bot, whose own share is taken to be 50%.
    /// Its points cannot be compared with the others', since it plays more matches.
    Gauntlet(#[serde(skip)] usize),
    /// This is for games that `match` stored, if some of their bots have not met.
    Elo,
    /// A contest's ladder has placed the bots, and their rows are in that order.
    Ladder,
}

#[derive(Debug, Serialize)]
pub struct Standing {
    /// Bots that no tie-break separates share a rank.
    pub rank: usize,
    pub bot: String,
    /// The name under which it is published, if that is not `bot`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published_as: Option<String>,
    /// The ids, logins and email addresses of its authors, if it came from a class's export.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub student_ids: Vec<String>,
    #[serde(flatten)]
    pub settings: BotSettings,
    pub points: u64,
    pub wins: u64,
    pub losses: u64,
    #[serde(flatten)]
    pub rating: Rating,
    pub forfeits: BTreeMap<Reason, u64>,
    /// Seconds on its clock, over all games.
    pub time: f64,
    /// Games won against each bot, in the order of the standings.
    pub against: Vec<u64>,
    #[serde(skip)]
    pub row: usize,
}

impl Standing {
    /// Every report that is made to be published uses this name, and never `bot`.
    pub fn public_name(&self) -> &str {
        self.published_as.as_ref().unwrap_or(&self.bot)
    }
}

#[derive(Default, Clone)]
struct Totals {
    losses: u64,
    forfeits: BTreeMap<Reason, u64>,
    /// Time is a whole number, so that the order of the games cannot change the sum.
    microseconds: u128,
}

#[derive(Default)]
struct MatchSoFar {
    games: u64,
    /// The wins of the bot with the lower row, and then of the other.
    wins: [u64; 2],
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    Points((u64, u64), u64, Reverse<u64>),
    /// A bot that has not played has no share.
    Share(Option<u64>),
    /// The Elo rating, in tenths of a point.
    Elo(i64),
    Row(Reverse<usize>),
}

#[derive(Default)]
pub struct Tally {
    pub games: u64,
    pub wins_by_seat: [u64; 2],
    pub evidence: Evidence,
    totals: Vec<Totals>,
    matches: HashMap<([usize; 2], u64), MatchSoFar>,
}

impl Tally {
    /// Games of one pair and one round make a match. `bots` are their rows, in seat order.
    pub fn add(&mut self, record: &Record, bots: [usize; 2], round: u64, pairing: Pairing) {
        self.games += 1;
        self.evidence.add(record, bots, pairing);
        let pair = [bots[0].min(bots[1]), bots[0].max(bots[1])];
        self.totals.resize(self.totals.len().max(pair[1] + 1), Totals::default());
        let so_far = self.matches.entry((pair, round)).or_default();
        so_far.games += 1;
        for (seat, bot) in Seat::BOTH.into_iter().zip(bots) {
            let totals = &mut self.totals[bot];
            totals.microseconds += rules::duration(record.time_used(seat)).as_micros();
            if record.was_won_by(seat) {
                self.wins_by_seat[seat] += 1;
                so_far.wins[usize::from(bot == pair[1])] += 1;
            } else {
                totals.losses += 1;
                if record.reason.is_forfeit() {
                    *totals.forfeits.entry(record.reason).or_default() += 1;
                }
            }
        }
    }

    pub fn match_count(&self) -> usize {
        self.matches.len()
    }

    /// Gives the standings, best first. Bots with equal points are ranked by games won, games won
    /// among those still tied, and then fewest forfeits. A match earns points once it has
    /// `games_a_match` games, but none if neither bot loaded.
    pub fn standings(
        mut self,
        names: &[String],
        games_a_match: u64,
        ranking: Ranking,
        given_ratings: Option<Vec<Rating>>,
    ) -> Vec<Standing> {
        let count = names.len();
        self.totals.resize(count, Totals::default());
        let (mut points, mut beat) = (vec![0; count], vec![vec![0; count]; count]);
        for (&([a, b], _), so_far) in &self.matches {
            for (bot, rival, won, lost) in
                [(a, b, so_far.wins[0], so_far.wins[1]), (b, a, so_far.wins[1], so_far.wins[0])]
            {
                beat[bot][rival] += won;
                if so_far.games >= games_a_match && won >= lost && won > 0 {
                    points[bot] += if won > lost { POINTS_FOR_A_WIN } else { POINTS_FOR_A_TIE };
                }
            }
        }
        let records: Vec<(u64, u64)> =
            (0..count).map(|bot| (points[bot], beat[bot].iter().sum())).collect();
        let ratings = given_ratings.unwrap_or_else(|| rate(count, &self.evidence));
        let merit = |bot: usize| match ranking {
            Ranking::Points => {
                let tied = (0..count).filter(|&rival| records[rival] == records[bot]);
                let among_the_tied: u64 = tied.map(|rival| beat[bot][rival]).sum();
                let forfeits: u64 = self.totals[bot].forfeits.values().sum();
                Merit::Points(records[bot], among_the_tied, Reverse(forfeits))
            }
            Ranking::Gauntlet(own) if own == bot => Merit::Share(Some(WHOLE_SHARE / 2)),
            Ranking::Gauntlet(own) => {
                let (won, lost) = (beat[bot][own], beat[own][bot]);
                Merit::Share((WHOLE_SHARE * won).checked_div(won + lost))
            }
            Ranking::Ladder => Merit::Row(Reverse(bot)),
            Ranking::Elo => Merit::Elo((10.0 * ratings[bot].elo).round() as i64),
        };
        let mut order: Vec<_> =
            (0..count).map(|bot| (Reverse(merit(bot)), &names[bot], bot)).collect();
        order.sort();
        let standing = |(merit, name, bot): &(_, &String, usize)| Standing {
            rank: 1 + order.partition_point(|(other, ..)| other < merit),
            bot: name.to_string(),
            published_as: None,
            student_ids: Vec::new(),
            settings: BotSettings::default(),
            points: points[*bot],
            wins: records[*bot].1,
            losses: self.totals[*bot].losses,
            rating: ratings[*bot],
            forfeits: self.totals[*bot].forfeits.clone(),
            time: self.totals[*bot].microseconds as f64 / 1e6,
            against: order.iter().map(|(.., rival)| beat[*bot][*rival]).collect(),
            row: *bot,
        };
        order.iter().map(standing).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each result is a winner, a loser, a round and a number of games.
    fn placed(results: &[(&str, &str, u64, u64)], games_a_match: u64) -> Vec<(usize, String, u64)> {
        let mut tally = Tally::default();
        let names = results.iter().flat_map(|result| [result.0, result.1]).map(String::from);
        let names: Vec<String> = itertools::Itertools::unique(names).collect();
        for &(winner, loser, round, games) in results {
            let record = serde_json::json!({"format": 1, "id": 1, "seed": 1, "first": winner, "second": loser, "opening": [],
                "moves": [], "times": [], "winner": winner, "reason": "forced_one", "rules": {}});
            let rows =
                [winner, loser].map(|bot| names.iter().position(|name| name == bot).unwrap());
            let pairing = Pairing { sample: None, may_repeat: true };
            (0..games).for_each(|_| {
                tally.add(&serde_json::from_value(record.clone()).unwrap(), rows, round, pairing)
            });
        }
        let standings = tally.standings(&names, games_a_match, Ranking::Points, None).into_iter();
        standings.map(|standing| (standing.rank, standing.bot, standing.points)).collect()
    }

    #[test]
    fn a_won_match_is_three_points_a_tie_one_and_an_unfinished_one_none() {
        let results = [("a", "b", 0, 2), ("a", "b", 1, 1), ("b", "a", 1, 1), ("b", "a", 2, 1)];
        assert_eq!(placed(&results, 2), [(1, "a".into(), 4), (2, "b".into(), 1)]);
    }

    #[test]
    fn ties_are_broken_by_games_won_then_among_the_tied_or_else_shared() {
        let label = |(rank, bot, _)| format!("{rank}{bot}");
        let names = |results| Vec::from_iter(placed(results, 1).into_iter().map(label));
        assert_eq!(names(&[("a", "c", 0, 1), ("b", "c", 0, 2)]), ["1b", "2a", "3c"]);
        assert_eq!(names(&[("b", "a", 0, 1), ("a", "c", 0, 1)]), ["1b", "2a", "3c"]);
        assert_eq!(names(&[("a", "c", 0, 1), ("b", "c", 0, 1)]), ["1a", "1b", "3c"]);
    }
}
