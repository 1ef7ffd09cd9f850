//! Plays the games of a match, and counts them in order.

use super::{Event, Score};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Opening;
use crate::player::{Entrant, Host};
use crate::record::{Record, Seat};
use crate::referee::{Contestant, Move};
use crate::seed::Seed;
use crate::stats::{Decision, Pairs, Sprt};
use crate::workers;

/// After this many pairs that only repeat earlier ones, a sequential test gives up.
pub const MOST_REPEATS: u64 = 10;

pub struct Series<'a> {
    pub bots: [&'a Entrant; 2],
    pub host: &'a Host<'a>,
    pub games: u64,
    pub first_id: u64,
    pub seed: Seed,
    pub jobs: usize,
    pub sprt: Option<Sprt>,
}

/// Gives the opening of a match's game, counted from 1, and the first bot's seat in it.
pub fn pairing(number: u64, openings: &[Opening]) -> (&Opening, Seat) {
    let earlier = (number - 1) as usize;
    (&openings[earlier / 2 % openings.len()], Seat::BOTH[earlier % 2])
}

/// What has been counted of a match so far.
pub struct Counts {
    pub score: Score,
    pub pairs: Pairs,
}

impl Counts {
    pub fn new(bots: [&Entrant; 2]) -> Counts {
        Counts { score: Score::new(bots.map(|bot| &*bot.name)), pairs: Pairs::default() }
    }
}

struct Fixture {
    number: u64,
    opening: Opening,
    /// The first bot's seat.
    seat: Seat,
    /// How many openings the match has had, this one included.
    openings: usize,
}

impl Series<'_> {
    /// `unplayed` gives at least one opening. When it ends, they are played again.
    pub fn play(
        &self,
        mut unplayed: impl Iterator<Item = Opening> + Send,
        Counts { score, pairs }: &mut Counts,
        cancel: &Cancel,
        mut listen: impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        let mut openings = Vec::new();
        let fixtures = (1..=self.games).map(move |number| {
            if number % 2 == 1 {
                openings.extend(unplayed.next());
            }
            let (opening, seat) = pairing(number, &openings);
            Fixture { number, opening: opening.clone(), seat, openings: openings.len() }
        });
        let [a, b] = self.bots.map(|bot| &*bot.name);
        // This says whether the match goes on.
        let mut count = |fixture: Fixture, record: Record, listen: &mut dyn FnMut(Event) -> _| {
            pairs.openings = fixture.openings;
            score.add(&record, fixture.seat);
            pairs.add(&record, fixture.seat);
            listen(Event::GameEnded { record: &record, score })?;
            Ok(self.sprt.is_none_or(|test| {
                test.state(pairs.samples()).result == Decision::Undecided
                    && pairs.mere_repeats() < MOST_REPEATS
            }))
        };
        let cancel = &cancel.child();
        let contestants = || self.bots.map(|bot| bot.contestant(self.host, cancel));
        if self.jobs == 1 {
            let mut contestants = contestants();
            for fixture in fixtures {
                cancel.check()?;
                listen(Event::GameStarted {
                    names: fixture.seat.arrange(a, b),
                    opening: &fixture.opening,
                })?;
                let record = self
                    .play_one(&fixture, &mut contestants, &mut |made| listen(Event::Moved(made)))?;
                if !count(fixture, record, &mut listen)? {
                    break;
                }
            }
        } else {
            let play = |fixture| {
                Ok((self.play_one(&fixture, &mut contestants(), &mut |_| Ok(())), fixture))
            };
            workers::while_in_order(self.jobs, cancel, fixtures, play, |(record, fixture)| {
                let goes_on = record.and_then(|record| count(fixture, record, &mut listen));
                // The games that are still being played come after the last one that counts.
                if !matches!(goes_on, Ok(true)) {
                    cancel.cancel();
                }
                goes_on
            })?;
        }
        Ok(())
    }

    fn play_one(
        &self,
        Fixture { number, opening, seat, .. }: &Fixture,
        [a, b]: &mut [Contestant; 2],
        on_move: &mut dyn FnMut(&Move) -> Result<()>,
    ) -> Result<Record> {
        let game = self.host.game(self.first_id + number - 1, self.seed.of_game(*number), opening);
        game.play(seat.arrange(a, b), on_move)
    }
}
