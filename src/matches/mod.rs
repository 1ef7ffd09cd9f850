//! Many games between two players, seats alternating.

mod balanced;
mod score;

pub use balanced::balanced_openings;
pub use score::Score;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Opening;
use crate::player::{Entrant, Host};
use crate::record::{Record, Seat};
use crate::referee::{Contestant, Game, Move};
use crate::seed::Seed;
use crate::stats::{Decision, Elo, Pairs, Sprt, SprtState};
use crate::workers;

pub const MOST_GAMES: u64 = 1_000_000_000;
/// After this many pairs that only repeat earlier ones, a sequential test gives up.
const MOST_REPEATS: u64 = 10;

pub struct Settings {
    pub games: u64,
    pub first_id: u64,
    pub seed: Seed,
    /// With more than one, each game has players of its own, and only its end is told.
    pub jobs: usize,
    /// Ends the match as soon as it decides.
    pub sprt: Option<Sprt>,
}

pub enum Event<'a> {
    /// The names are in seat order.
    Started {
        names: [&'a str; 2],
        opening: &'a Opening,
    },
    Moved(&'a Move<'a>),
    Ended {
        record: Box<Record>,
        score: &'a Score,
    },
}

/// Its figures are the first player's.
pub struct Summary {
    pub score: Score,
    pub elo: Elo,
    pub sprt: Option<SprtState>,
    /// Whether the games only repeated themselves.
    pub is_deterministic: bool,
}

/// The opening of a match's game, counted from 1, and the first player's seat in it.
pub fn pairing(number: u64, openings: &[Opening]) -> (&Opening, Seat) {
    let earlier = (number - 1) as usize;
    (&openings[earlier / 2 % openings.len()], Seat::BOTH[earlier % 2])
}

struct Fixture {
    /// From 1.
    number: u64,
    opening: Opening,
    /// The first player's.
    seat: Seat,
    /// How many openings the match has had, this one included.
    openings: usize,
}

fn fixtures(
    games: u64,
    mut unplayed: impl Iterator<Item = Opening>,
) -> impl Iterator<Item = Fixture> {
    let mut openings = Vec::new();
    (1..=games).map(move |number| {
        if number % 2 == 1 {
            openings.extend(unplayed.next());
        }
        let (opening, seat) = pairing(number, &openings);
        Fixture { number, opening: opening.clone(), seat, openings: openings.len() }
    })
}

impl Fixture {
    fn play(
        &self,
        settings: &Settings,
        [a, b]: &mut [Contestant; 2],
        host: &Host,
        on_move: &mut dyn FnMut(&Move) -> Result<()>,
    ) -> Result<Record> {
        let (id, seed) = (settings.first_id + self.number - 1, settings.seed.of_game(self.number));
        Game::new(id, seed, &self.opening, host).play(self.seat.arrange(a, b), on_move)
    }
}

/// `unplayed` gives at least one opening. When it ends, they are played again.
pub fn run(
    settings: &Settings,
    unplayed: impl Iterator<Item = Opening> + Send,
    entrants @ [a, b]: [&Entrant; 2],
    host: &Host,
    cancel: &Cancel,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<Summary> {
    let (mut score, mut pairs) = (Score::new([&a.name, &b.name]), Pairs::default());
    let test = |pairs: &Pairs| settings.sprt.map(|test| test.state(pairs.samples()));
    // Says whether the match goes on.
    let mut count = |fixture: Fixture, record: Record, listen: &mut dyn FnMut(Event) -> _| {
        pairs.openings = fixture.openings;
        score.add(&record, fixture.seat);
        pairs.add(&record, fixture.seat);
        listen(Event::Ended { record: record.into(), score: &score })?;
        Ok(test(&pairs).is_none_or(|state| {
            state.result == Decision::Undecided && pairs.mere_repeats() < MOST_REPEATS
        }))
    };
    let (fixtures, cancel) = (fixtures(settings.games, unplayed), &cancel.child());
    let contestants = || entrants.map(|entrant| Contestant::new(entrant, host, cancel));
    if settings.jobs == 1 {
        let mut contestants = contestants();
        for fixture in fixtures {
            cancel.check()?;
            let names = fixture.seat.arrange(&*a.name, &*b.name);
            listen(Event::Started { names, opening: &fixture.opening })?;
            let mut on_move = |made: &Move| listen(Event::Moved(made));
            let record = fixture.play(settings, &mut contestants, host, &mut on_move)?;
            if !count(fixture, record, &mut listen)? {
                break;
            }
        }
    } else {
        let play = |fixture: Fixture| {
            let record = fixture.play(settings, &mut contestants(), host, &mut |_| Ok(()));
            Ok((fixture, record))
        };
        workers::while_in_order(settings.jobs, cancel, fixtures, play, |(fixture, record)| {
            let goes_on = record.and_then(|record| count(fixture, record, &mut listen));
            // The games under way come after the last that counts.
            if !matches!(goes_on, Ok(true)) {
                cancel.cancel();
            }
            goes_on
        })?;
    }
    let is_deterministic = pairs.mere_repeats() > 0;
    Ok(Summary { score, elo: Elo::of(pairs.samples()), sprt: test(&pairs), is_deterministic })
}
