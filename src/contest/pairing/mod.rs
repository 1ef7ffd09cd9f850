//! Who plays next on the ladder.
//!
//! Entrants take turns by the time that their games have used, so a slow bot gets fewer games and
//! not more of the machine. The one whose turn it is meets the rival that tells most about both:
//! one of about its own strength that it has seldom met, and that has not had more than its share.

use super::ladder::Standing;
use crate::seed::Seed;
use crate::stats::{ELO_A_LOG_ODDS, variance_of_a_game};

/// A provisional version gets this many times the usual share of the machine.
const PROVISIONAL_SHARE: f64 = 4.0;
/// Until a version has played, a pair of its games is expected to take this many seconds.
const UNKNOWN_PACE: f64 = 2.0;
/// Games that are quicker than this all count alike.
const LEAST_PACE: f64 = 0.5;
/// A rival that has had this many more seconds is worth half as much.
const HALVING_LEAD: f64 = 5.0;

#[derive(Clone, Default)]
struct Turns {
    version: Option<usize>,
    /// The time that the entrant has had. Whoever has had the least is next.
    served: f64,
    share: f64,
    /// Its own part of the seconds that its last pair of games took.
    pace: Option<f64>,
    under_way: u32,
}

#[derive(Default)]
pub struct Matchmaker {
    by_account: Vec<Turns>,
    /// The least `served` among those who need games. A newcomer starts here, and not from 0.
    clock: f64,
}

impl Turns {
    /// A slow bot that is playing already has a load above 0. It is then picked last, so that it
    /// cannot hold every core.
    fn load(&self) -> u64 {
        (f64::from(self.under_way) * self.pace.unwrap_or(UNKNOWN_PACE) / UNKNOWN_PACE) as u64
    }
}

impl Matchmaker {
    /// `games_between` counts two players' games so far. It gives nothing if nobody `needs_games`.
    pub fn choose<'a>(
        &mut self,
        players: &[&'a Standing],
        needs_games: impl Fn(&Standing) -> bool,
        games_between: impl Fn(&Standing, &Standing) -> u32,
        chance: Seed,
    ) -> Option<[&'a Standing; 2]> {
        for player in players {
            self.by_account.resize(self.by_account.len().max(player.account + 1), Turns::default());
            let turns = &mut self.by_account[player.account];
            if turns.version.replace(player.version) != Some(player.version) {
                turns.pace = None;
            }
            turns.served = turns.served.max(self.clock);
        }
        // Ties go to a different player each time.
        let start = chance.value() as usize % players.len().max(1);
        let all = || players[start..].iter().chain(&players[..start]).copied();
        let turns = |player: &Standing| &self.by_account[player.account];
        let first =
            least(all().filter(|it| needs_games(it)), |it| (turns(it).load(), turns(it).served))?;
        let worth = |rival: &Standing| {
            let evenness = variance_of_a_game((first.elo - rival.elo) / ELO_A_LOG_ODDS);
            let ahead = (turns(rival).served - turns(first).served).max(0.0);
            let repeats = games_between(first, rival) / 2 + turns(rival).under_way;
            evenness / f64::from(1 + repeats) / (1.0 + ahead / HALVING_LEAD)
        };
        let rivals = all().filter(|rival| rival.account != first.account);
        let pair = [first, least(rivals, |rival| (turns(rival).load(), -worth(rival)))?];
        let waiting = all().filter(|it| needs_games(it)).map(|it| turns(it).served);
        self.clock = waiting.fold(f64::MAX, f64::min);
        for player in pair {
            let turns = &mut self.by_account[player.account];
            turns.share = if player.provisional { PROVISIONAL_SHARE } else { 1.0 };
            turns.served += LEAST_PACE / turns.share;
            turns.under_way += 1;
        }
        Some(pair)
    }

    /// Call this for each pair that was chosen, with the seconds that its games took in all, and
    /// those on each bot's clock.
    pub fn finish(&mut self, accounts: [usize; 2], seconds: f64, clocks: [f64; 2]) {
        for (side, account) in accounts.into_iter().enumerate() {
            let turns = &mut self.by_account[account];
            // Start-up time is on no clock, and could be either bot's. So a bot is charged for it
            // only up to twice its last pace.
            let recurring = turns.pace.map_or(f64::MAX, |pace| 2.0 * pace.max(LEAST_PACE));
            let pace = (seconds - clocks[1 - side]).min(recurring).max(clocks[side]);
            turns.served += (pace - LEAST_PACE).max(0.0) / turns.share;
            (turns.pace, turns.under_way) = (Some(pace), turns.under_way - 1);
        }
    }
}

fn least<'a>(
    players: impl Iterator<Item = &'a Standing>,
    key: impl Fn(&Standing) -> (u64, f64),
) -> Option<&'a Standing> {
    let keyed = players.map(|player| (key(player), player));
    keyed.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, player)| player)
}

#[cfg(test)]
mod simulation;
