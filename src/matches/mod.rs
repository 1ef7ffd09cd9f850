//! Many games between two players, seats alternating.

mod balanced;
mod score;

pub use balanced::balanced_openings;
pub use score::Score;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Opening;
use crate::player::Host;
use crate::record::{Record, Seat};
use crate::referee::{Contestant, Game, Move};
use crate::rules::Rules;
use crate::seed::Seed;
use crate::stats::{Decision, Elo, Pairs, Sprt, SprtState};

pub const MOST_GAMES: u64 = 1_000_000_000;
/// After this many pairs that only repeat earlier ones, a sequential test gives up.
const MOST_REPEATS: u64 = 10;

pub struct Settings<'a> {
    pub games: u64,
    pub first_id: u64,
    pub seed: Seed,
    pub rules: &'a Rules,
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

/// `unplayed` gives at least one opening. When it ends, they are played again.
pub fn run(
    settings: &Settings,
    mut unplayed: impl Iterator<Item = Opening>,
    [a, b]: &mut [Contestant; 2],
    host: &Host,
    cancel: &Cancel,
    mut listen: impl FnMut(Event) -> Result<()>,
) -> Result<Summary> {
    let mut score = Score::new([a.name, b.name]);
    let (mut pairs, mut openings) = (Pairs::default(), Vec::new());
    let test = |pairs: &Pairs| settings.sprt.map(|test| test.state(pairs.samples()));
    for number in 1..=settings.games {
        cancel.check()?;
        if number % 2 == 1 {
            openings.extend(unplayed.next());
            pairs.openings = openings.len();
        }
        let (opening, seat) = pairing(number, &openings);
        listen(Event::Started { names: seat.arrange(a.name, b.name), opening })?;
        let (id, seed) = (settings.first_id + number - 1, settings.seed.of_game(number));
        let game = Game { rules: settings.rules, ..Game::new(id, seed, opening, host) };
        let record =
            game.play(seat.arrange(&mut *a, &mut *b), &mut |made| listen(Event::Moved(made)))?;
        score.add(&record, seat);
        pairs.add(&record, seat);
        listen(Event::Ended { record: record.into(), score: &score })?;
        let is_settled = |state: SprtState| {
            state.result != Decision::Undecided || pairs.mere_repeats() >= MOST_REPEATS
        };
        if test(&pairs).is_some_and(is_settled) {
            break;
        }
    }
    let is_deterministic = pairs.mere_repeats() > 0;
    Ok(Summary { score, elo: Elo::of(pairs.samples()), sprt: test(&pairs), is_deterministic })
}
