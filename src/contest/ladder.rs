//! The ladder's ratings and standings, from the games that count.
//!
//! Each version that changes an entrant's program has a rating of its own. All are fitted together,
//! so the games against versions that no longer play still tell something.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::events::Stage;
use super::facts::{Account, Facts, Version};
use super::games::{Games, Played, Summary};
use crate::error::Result;
use crate::stats::sparse::{Fit, Results};
use crate::stats::{NORMAL_QUANTILE, in_elo};

/// A version is given this many imaginary wins and losses against the one that it replaced, so it
/// starts from that rating. A first version has them against a rival rated 0.
const PRIOR_WINS: f64 = 2.0;
const MOST_POINTS: usize = 200;

/// Its size depends on the pairs of versions that have met, and not on their games.
#[derive(Default)]
pub struct Tally {
    /// The wins of two rated versions against each other. The earlier version comes first.
    wins: BTreeMap<[u32; 2], [u32; 2]>,
    /// How many games each rated version has forfeited.
    pub forfeits: BTreeMap<usize, u64>,
    histories: Vec<History>,
    pub last_game_at: Timestamp,
}

/// An entrant's rating at every `stride`-th game. The stride doubles when the list is full.
#[derive(Clone, Default)]
struct History {
    points: Vec<Point>,
    games: u64,
    stride: u64,
}

#[derive(Clone, Serialize)]
pub struct Point {
    pub at: Timestamp,
    pub elo: f64,
    pub version: usize,
}

impl History {
    fn add(&mut self, point: Point) {
        self.stride = self.stride.max(2);
        if self.games.is_multiple_of(self.stride) {
            self.points.push(point);
        }
        self.games += 1;
        if self.points.len() == MOST_POINTS {
            self.points = self.points.iter().step_by(2).cloned().collect();
            self.stride *= 2;
        }
    }
}

impl Tally {
    /// Reads all the games that are stored.
    pub fn of(games: &mut Games, facts: &Facts) -> Result<Tally> {
        let mut tally = Tally::default();
        games.read_new(facts, |game| tally.add(game, facts))?;
        let void_games = facts.void_games(Stage::Ladder);
        for &id in void_games.0.iter().map(|(id, _)| id).dedup() {
            let played = games.find(id)?.map(|place| place.read()).transpose()?;
            played
                .filter(|it| void_games.hold(&it.record))
                .inspect(|played| tally.remove(played, facts));
        }
        Ok(tally)
    }

    fn wins_of(&mut self, winner: usize, loser: usize, facts: &Facts) -> &mut u32 {
        let [winner, loser] =
            [winner, loser].map(|version| facts.versions[version].rated_as as u32);
        let pair = self.wins.entry([winner.min(loser), winner.max(loser)]).or_default();
        &mut pair[usize::from(winner > loser)]
    }

    pub fn add(
        &mut self,
        Summary { id, at, versions, winner, is_forfeit, elo }: Summary,
        facts: &Facts,
    ) {
        if id < facts.first_game {
            return;
        }
        self.last_game_at = at;
        self.histories.resize(facts.accounts.len(), History::default());
        for (version, elo) in versions.into_iter().map(|it| &facts.versions[it]).zip(elo) {
            self.histories[version.account].add(Point { at, elo, version: version.number });
        }
        if let Some(seat) = winner {
            *self.wins_of(versions[seat], versions[seat.other()], facts) += 1;
            *self.forfeits.entry(facts.versions[versions[seat.other()]].rated_as).or_default() +=
                u64::from(is_forfeit);
        }
    }

    pub fn remove(&mut self, Played { record, contest }: &Played, facts: &Facts) {
        let versions = contest.receipts.each_ref().map(|receipt| facts.version_with(receipt));
        if let Some(seat) = record.winning_seat().filter(|_| record.id >= facts.first_game)
            && let (Some(winner), Some(loser)) = (versions[seat], versions[seat.other()])
        {
            *self.wins_of(winner, loser, facts) -= 1;
            *self.forfeits.entry(facts.versions[loser].rated_as).or_default() -=
                u64::from(record.reason.is_forfeit());
        }
    }

    pub fn games_between(&self, versions: [usize; 2], facts: &Facts) -> u32 {
        let [a, b] = versions.map(|version| facts.versions[version].rated_as as u32);
        self.wins.get(&[a.min(b), a.max(b)]).map_or(0, |[won, lost]| won + lost)
    }

    pub fn history(&self, account: usize) -> &[Point] {
        self.histories.get(account).map_or(&[], |history| &history.points)
    }

    /// Takes a copy of what a fit needs, so that the fit can run without the contest's lock.
    pub fn evidence(&self, facts: &Facts) -> Evidence {
        let prior = |(player, version): (usize, &Version)| Results {
            player,
            rival: version.follows,
            wins: [PRIOR_WINS; 2],
        };
        let mut results = Vec::from_iter(facts.versions.iter().enumerate().map(prior));
        let mut records = vec![[0, 0]; facts.versions.len()];
        for (pair, &[won, lost]) in &self.wins {
            let [a, b] = pair.map(|version| version as usize);
            if [a, b].iter().all(|&version| facts.owner_of(version).disqualified.is_none()) {
                results.push(Results {
                    player: a,
                    rival: Some(b),
                    wins: [won.into(), lost.into()],
                });
                for (version, wins, losses) in [(a, won, lost), (b, lost, won)] {
                    records[version][0] += u64::from(wins);
                    records[version][1] += u64::from(losses);
                }
            }
        }
        let playing = facts.accounts.iter().filter(|account| account.disqualified.is_none());
        let entry = |account: &Account| {
            let version = account.current?;
            let own = &facts.versions[version];
            let runs = account.versions.iter().copied().filter(|&other| {
                facts.versions[other].rated_as == other
                    && facts.versions[other].program() == own.program()
            });
            let (bot, number, rated_as) = (account.name.clone(), own.number, own.rated_as);
            Some(Entry {
                bot,
                account: own.account,
                version,
                number,
                rated_as,
                runs: runs.collect(),
            })
        };
        Evidence { results, records, entries: playing.filter_map(entry).collect() }
    }
}

pub struct Evidence {
    results: Vec<Results>,
    records: Vec<[u64; 2]>,
    entries: Vec<Entry>,
}

struct Entry {
    bot: String,
    account: usize,
    version: usize,
    number: usize,
    rated_as: usize,
    /// The rated versions that have this same program. There are several if the entrant went back.
    runs: Vec<usize>,
}

#[derive(Clone, Serialize)]
pub struct Standing {
    pub rank: usize,
    pub bot: String,
    #[serde(rename = "version")]
    pub number: usize,
    pub wins: u64,
    pub losses: u64,
    pub elo: f64,
    pub elo_margin: f64,
    pub provisional: bool,
    #[serde(skip)]
    pub account: usize,
    #[serde(skip)]
    pub version: usize,
    /// The games since this program last replaced another.
    #[serde(skip)]
    pub games: u64,
}

#[derive(Default)]
pub struct Ratings {
    /// The best comes first.
    pub standings: Vec<Standing>,
    /// These have a value for each version, of which only the rated ones mean anything.
    pub strengths: Vec<f64>,
    pub records: Vec<[u64; 2]>,
    mean: f64,
}

impl Ratings {
    pub fn of_account(&self, account: usize) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.account == account)
    }

    pub fn elo_of(&self, rated_version: usize) -> Option<f64> {
        self.strengths.get(rated_version).map(|strength| in_elo(strength - self.mean))
    }
}

impl Evidence {
    /// `guess` only saves time. It may have fewer values than there are versions.
    pub fn rate(self, mut guess: Vec<f64>, provisional_games: u64) -> Ratings {
        let Evidence { results, records, entries } = self;
        guess.resize(records.len(), 0.0);
        let Fit { strengths, precisions } = crate::stats::sparse::fit(&results, guess);
        // An entrant who goes back to an earlier program gets the lower of two ratings: that from
        // its new games, and that from all its games. Old luck is lost, and old losses are not.
        let strength_of = |entry: &Entry| {
            let weight: f64 = entry.runs.iter().map(|&run| precisions[run]).sum();
            let all = entry.runs.iter().map(|&run| strengths[run] * precisions[run] / weight);
            strengths[entry.rated_as].min(all.sum())
        };
        let mean = entries.iter().map(strength_of).sum::<f64>() / entries.len().max(1) as f64;
        let standing = |entry: &Entry| {
            let total = |side: usize| entry.runs.iter().map(|&run| records[run][side]).sum();
            let games = records[entry.rated_as].iter().sum();
            Standing {
                rank: 0,
                bot: entry.bot.clone(),
                number: entry.number,
                wins: total(0),
                losses: total(1),
                elo: in_elo(strength_of(entry) - mean),
                elo_margin: in_elo(NORMAL_QUANTILE / precisions[entry.rated_as].sqrt()).round(),
                provisional: games < provisional_games,
                account: entry.account,
                version: entry.version,
                games,
            }
        };
        // Of two with the same rating, the one that was uploaded first is placed higher.
        let ranked = entries.iter().map(|entry| (standing(entry), entry.rated_as));
        let ranked = ranked.sorted_by(|(a, a_since), (b, b_since)| {
            b.elo.total_cmp(&a.elo).then(a_since.cmp(b_since))
        });
        let standings = ranked.zip(1..).map(|((it, _), rank)| Standing { rank, ..it }).collect();
        Ratings { standings, strengths, records, mean }
    }
}

#[cfg(test)]
mod tests {
    use super::super::events::{Event, Status, Upload};
    use super::super::tokens::Hash;
    use super::*;
    use crate::record::Seat;

    /// Ann's and Bo's versions play each other.
    struct Duel {
        folder: tempfile::TempDir,
        facts: Facts,
        tally: Tally,
    }

    impl Duel {
        fn new() -> Duel {
            let folder = tempfile::tempdir().unwrap();
            let mut duel =
                Duel { facts: Facts::new(folder.path().into()), folder, tally: Tally::default() };
            for name in ["ann", "bo"] {
                duel.apply(Event::Invited { name: name.into(), token: Hash::of_token(name) });
                duel.upload(name, "first");
            }
            duel
        }

        fn apply(&mut self, event: Event) {
            self.facts.apply(event, Timestamp::UNIX_EPOCH).unwrap();
        }

        fn upload(&mut self, name: &str, program: &str) -> &mut Duel {
            let receipt = self.facts.versions.len().to_string();
            std::fs::write(self.folder.path().join(&receipt), "").unwrap();
            let upload = Upload {
                receipt: receipt.clone(),
                file: String::new(),
                size: 0,
                sha256: String::new(),
            };
            self.apply(Event::Uploaded { name: name.into(), upload });
            self.apply(Event::Checked {
                receipt,
                status: Status::Accepted { program: program.into(), note: None },
            });
            self
        }

        fn play(&mut self, won: usize, lost: usize) -> &mut Duel {
            let versions = [0, 1].map(|account| self.facts.accounts[account].current.unwrap());
            for winner in [[Seat::First].repeat(won), [Seat::Second].repeat(lost)].concat() {
                let (at, winner) = (Timestamp::UNIX_EPOCH, Some(winner));
                self.tally.add(
                    Summary { id: 1, at, versions, winner, is_forfeit: false, elo: [0.0; 2] },
                    &self.facts,
                );
            }
            self
        }

        fn ann(&self) -> (f64, u64, u64, bool) {
            let ratings = self.tally.evidence(&self.facts).rate(Vec::new(), 50);
            ratings.of_account(0).map(|it| (it.elo, it.wins, it.losses, it.provisional)).unwrap()
        }
    }

    #[test]
    fn the_same_program_keeps_its_games_and_a_new_one_starts_from_the_old_rating() {
        let mut duel = Duel::new();
        let before = duel.play(25, 75).ann();
        assert!((-96.0..-88.0).contains(&before.0), "{before:?}");
        assert_eq!(duel.upload("ann", "first").ann(), before);
        assert_eq!(duel.upload("ann", "second").ann(), (before.0, 0, 0, true));
    }

    #[test]
    fn going_back_brings_no_luck_back_and_drops_no_losses() {
        let after = |won, lost| {
            let mut duel = Duel::new();
            duel.play(won, lost).upload("ann", "second").play(50, 50).upload("ann", "first");
            let (at_once, .., is_provisional) = duel.ann();
            assert!(is_provisional && at_once < 3.0, "{at_once}");
            duel.play(50, 50).ann()
        };
        let (lucky, unlucky) = (after(70, 30), after(30, 70));
        assert!(lucky.0.abs() < 1.0 && unlucky.0 < -30.0, "{lucky:?} {unlucky:?}");
        assert_eq!((unlucky.1, unlucky.2), (80, 120));
    }

    #[test]
    fn a_history_stays_short_however_many_games_there_are() {
        let mut duel = Duel::new();
        let points = duel.play(20_000, 0).tally.history(0).len();
        assert!((MOST_POINTS / 2..MOST_POINTS).contains(&points), "{points}");
    }
}
