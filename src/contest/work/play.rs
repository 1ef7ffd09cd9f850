//! Plays the games of the ladder, practice matches and the replays of appeals.

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Session;
use crate::caller::Caller;
use crate::cancel::Cancel;
use crate::check::Trial;
use crate::contest::denial::Denial;
use crate::contest::events::{Event, GameName, Replay};
use crate::contest::facts::Rival;
use crate::contest::games::{Notes, Played};
use crate::contest::uploads::StoredBot;
use crate::error::{Blame, Error, Result};
use crate::game::Opening;
use crate::matches::{Level, OpeningOptions};
use crate::player::{BotArg, Entrant};
use crate::record::Seat;
use crate::report::replay::difference;
use crate::seed::Seed;
use crate::solver::Solver;
use crate::tournament::replay::Difference;
use crate::verdict::of_loss;

/// A practice match plays each of its openings from both seats.
const OPENINGS_A_PRACTICE: usize = 2;

pub enum Openings {
    /// Balanced openings of this level, under this cap.
    Balanced(Level, u32),
    Listed(Vec<Opening>),
}

impl Openings {
    pub fn read(options: &OpeningOptions, cap: u32, caller: Caller) -> Result<Openings> {
        let listed = options
            .read(cap, Seed::draw()?, caller)
            .or_input(|| "rules.openings is wrong".into())?;
        Ok(match options.level() {
            Some(level) => Openings::Balanced(level, cap),
            None => Openings::Listed(listed.collect()),
        })
    }

    pub(super) fn draw(&self, seed: Seed) -> Result<Opening> {
        match self {
            Openings::Balanced(level, cap) => level
                .opening(seed, *cap, &mut Solver::default())
                .ok_or_else(|| judge_error!("no balanced opening was found")),
            Openings::Listed(list) => Ok(list[seed.value() as usize % list.len()].clone()),
        }
    }

    /// Gives what the ledger keeps of them, to tell whether they have changed.
    pub fn name(&self) -> Value {
        let list = match self {
            Openings::Balanced(level, _) => return level.name.into(),
            Openings::Listed(list) => list,
        };
        let moves = Vec::from_iter(list.iter().map(Opening::moves));
        match moves[..] {
            [[]] => "none".into(),
            _ => format!(
                "a file with the hash {}",
                hex::encode(&Sha256::digest(json!(moves).to_string())[..8])
            )
            .into(),
        }
    }
}

/// A bot, with its receipt. A built-in has its name in place of one.
struct Player(Entrant, String);

impl Session<'_> {
    fn player(&self, version: usize) -> Result<Player> {
        let stored = StoredBot::of(self.contest.state().facts(), version);
        Ok(Player(stored.unpack_accepted(self.host.scratch)?, stored.upload.receipt))
    }

    /// Plays a new opening from both seats. It and the seeds come from the system's random numbers
    /// just now, and the two games are published together. So nobody can know any of it in advance.
    fn play_both_seats(&self, [own, rival]: &[Player; 2], cancel: &Cancel) -> Result<Vec<Played>> {
        let (opening, rules) = (&self.openings.draw(Seed::draw()?)?, &self.host.rules);
        let play = |seat: Seat| {
            let trial = Trial { seat, opening, rules, seed: Seed::draw()? };
            let record = trial.play(&own.0, &rival.0, self.host, cancel)?.record;
            let (receipts, review) =
                (seat.arrange(own.1.clone(), rival.1.clone()), Played::review(&record));
            Ok(Played {
                record,
                contest: Notes {
                    at: Timestamp::now(),
                    receipts,
                    elo: [0.0; 2],
                    asked_by: None,
                    review,
                },
            })
        };
        Seat::BOTH.into_iter().map(play).collect()
    }
}

/// Gives the seconds that each of the two had on its clock.
pub fn pair(session: &Session, [a, b]: [usize; 2], cancel: &Cancel) -> Result<[f64; 2]> {
    let mut games = session.play_both_seats(&[session.player(a)?, session.player(b)?], cancel)?;
    session.contest.change(|state| {
        let (facts, (stored, store)) = (state.ledger.facts(), &mut state.ladder);
        let [own, rival] = [a, b].map(|version| {
            state.ratings.of_account(facts.versions[version].account).map_or(0.0, |it| it.elo)
        });
        for (game, seat) in games.iter_mut().zip(Seat::BOTH) {
            (game.contest.elo, game.contest.at) = (seat.arrange(own, rival), Timestamp::now());
        }
        stored.store(store, &mut games, facts, |game| state.tally.add(game, facts))
    })?;
    Ok(Seat::BOTH
        .map(|seat| games[0].record.time_used(seat) + games[1].record.time_used(seat.other())))
}

pub fn practice(session: &Session, number: usize, cancel: &Cancel) -> Result<()> {
    let (version, rival) = {
        let state = session.contest.state();
        (state.facts().practices[number].version, state.facts().practices[number].rival.clone())
    };
    let rival = match rival {
        Rival::Version(version) => session.player(version)?,
        Rival::BuiltIn(name) => {
            let mut bot = Entrant::built_in(&BotArg::parse(name.as_ref())?, session.host.scratch)?;
            // An entrant may have the same name, but never with the @.
            bot.name.clone_from(&name);
            Player(bot, name)
        }
    };
    let (players, mut games) = ([session.player(version)?, rival], Vec::new());
    for _ in 0..OPENINGS_A_PRACTICE {
        games.extend(session.play_both_seats(&players, cancel)?);
    }
    let name = Some(players[0].0.name.clone());
    games.iter_mut().for_each(|game| game.contest.asked_by.clone_from(&name));
    let wins = games.iter().filter(|game| game.record.winner == name).count() as u64;
    session.contest.change(|state| {
        let (stored, store) = &mut state.practice;
        stored.store(store, &mut games, state.ledger.facts(), drop)?;
        let games = games.iter().map(|game| game.record.id).collect();
        state.ledger.add(Event::PracticePlayed { number, games, wins })
    })
}

/// Plays a game again with the same versions, opening and seed.
pub fn replay(session: &Session, game: GameName, cancel: &Cancel) -> Result<()> {
    let replay = match play_again(session, game, cancel) {
        // The organiser can then still rule on it.
        Err(Error::Input(why)) => {
            Replay { is_same: false, report: format!("It could not be played again. {why}") }
        }
        replay => replay?,
    };
    session.contest.change(|state| state.ledger.add(Event::Replayed { game, replay }))
}

fn play_again(session: &Session, game: GameName, cancel: &Cancel) -> Result<Replay> {
    let Played { record: stored, contest: Notes { receipts, .. } } =
        session.contest.find_game(game).map_err(Denial::into_error)?;
    let player = |receipt: &String| {
        let state = session.contest.state();
        let version =
            state.facts().version_with(receipt).filter(|&it| state.facts().versions[it].has_file);
        drop(state);
        session
            .player(version.ok_or_else(|| input_error!("One of its uploads is no longer stored."))?)
    };
    if stored.rules.across_machines() != session.host.rules.across_machines() {
        refuse!("The rules have changed since it was played.");
    }
    let (first, second) = (player(&receipts[0])?.0, player(&receipts[1])?.0);
    let opening =
        &Opening::new(stored.opening.clone(), stored.rules.max_move).map_err(Error::Input)?;
    let trial = Trial { seat: Seat::First, opening, rules: &session.host.rules, seed: stored.seed };
    let replayed = trial.play(&first, &second, session.host, cancel)?.record;
    let same = Seat::BOTH
        .into_iter()
        .filter_map(|seat| of_loss(&replayed, seat))
        .map(|it| it.what)
        .join(", and ");
    Ok(match Difference::between(stored, replayed) {
        None => Replay { is_same: true, report: format!("The replay came out the same: {same}.") },
        Some(found) => {
            Replay { is_same: false, report: format!("The two games {}", difference(&found)) }
        }
    })
}
