//! "How strong is my bot?": many games from both seats, with a running score and a conclusion.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::draft::Draft;
use super::game::ending;
use super::jobs::Job;
use crate::check::{HOPELESS_AFTER, Trial, TrialGame};
use crate::error::Result;
use crate::game::Opening;
use crate::matches::Level;
use crate::player::Entrant;
use crate::player::LADDER;
use crate::record::{Seat, Stage};
use crate::review::{DEFAULT_STATES, Review, Reviewer};
use crate::rules::Rules;
use crate::stats::{Pairs, Standing, Strength};
use crate::text::{counted, in_words};

/// A pair is two games from one opening, with the seats swapped.
const PAIRS_A_RUNG: usize = 20;
/// Two versions of a bot differ less than two rungs do.
const PAIRS_AGAINST_ONE: usize = 50;
/// From the empty position, bots that use no chance play the same pair again and again.
const MOST_REPEATS: u64 = 3;
const REVIEW_STATES: u64 = DEFAULT_STATES / 5;

pub struct Contest {
    pub draft: Draft,
    pub against: Against,
    pub from_empty: bool,
}

pub enum Against {
    Ladder,
    Rival(usize),
    /// An earlier version of the bot.
    Before(Draft),
}

/// How the games against one rival went.
struct Rung<'a> {
    rival: &'a str,
    standing: Standing,
    /// How many games the bot forfeited, and how many its rival did.
    forfeits: [usize; 2],
    /// Whether it was given up, since the bot never got as far as playing.
    is_hopeless: bool,
}

impl Job<'_> {
    pub fn strength(&self, Contest { draft, against, from_empty }: &Contest) -> Result<()> {
        if !from_empty && self.host.rules.max_move < Level::BALANCED.least_cap {
            refuse!(
                "varied positions need a cap of at least {}. Start from the empty position",
                Level::BALANCED.least_cap
            );
        }
        let (bot, mut before) = (draft.enter(self.host.scratch)?, None);
        let on_ladder = |name: &&str| self.rivals.iter().find(|rival| rival.argument == *name);
        let rivals: Vec<&Entrant> = match against {
            Against::Ladder => LADDER.iter().filter_map(on_ladder).collect(),
            Against::Rival(index) => vec![&self.rivals[*index]],
            Against::Before(draft) => {
                let before = before.insert(draft.enter(self.host.scratch)?);
                before.name = "the previous version".into();
                vec![before]
            }
        };
        let most_pairs = if rivals.len() == 1 { PAIRS_AGAINST_ONE } else { PAIRS_A_RUNG };
        let (mut reviewer, mut rungs) = (Reviewer::new(REVIEW_STATES), Vec::new());
        for rival in rivals {
            let openings = match from_empty {
                true => vec![Opening::default(); most_pairs],
                false => Level::BALANCED
                    .openings(self.seed, self.host.rules.max_move, HashSet::new())?
                    .take(most_pairs)
                    .collect(),
            };
            let pairs = Pairs::of(if *from_empty { 1 } else { openings.len() });
            let rung = self.play_against([&bot, rival], &openings, pairs, &mut reviewer)?;
            let is_last = rung.standing == Standing::Weaker || rung.is_hopeless;
            rungs.push(rung);
            if is_last {
                break;
            }
        }
        self.page.send(json!({"event": "end", "text": conclusion(&rungs)}))
    }

    fn play_against<'a>(
        &self,
        [bot, rival]: [&'a Entrant; 2],
        openings: &[Opening],
        mut pairs: Pairs,
        reviewer: &mut Reviewer,
    ) -> Result<Rung<'a>> {
        let (mut wins, mut forfeits, mut hopeless) = (0, [0, 0], 0);
        let mut rung =
            Rung { rival: &rival.name, standing: Standing::Unclear, forfeits, is_hopeless: false };
        let games = openings.iter().flat_map(|opening| Seat::BOTH.map(|seat| (opening, seat)));
        for (number, (opening, seat)) in (1..).zip(games) {
            // Many bots set themselves up on their first call, which they expect at the start.
            let warm_up = self.host.rules.warm_up || !opening.moves().is_empty();
            let rules = &Rules { warm_up, ..self.host.rules.clone() };
            let seed = self.seed.derive(&rival.name, number as u64);
            let game =
                Trial { seat, opening, rules, seed }.play(bot, rival, self.host, self.cancel)?;
            pairs.add(&game.record, seat);
            wins += usize::from(game.is_won());
            for (count, seat) in forfeits.iter_mut().zip([seat, seat.other()]) {
                *count += usize::from(game.record.cause(seat).is_some());
            }
            hopeless += usize::from(game.is_hopeless());
            let never_loads = game.forfeit().is_some_and(|cause| cause.stage == Stage::Loading);
            let is_hopeless = hopeless == number && (never_loads || number == HOPELESS_AFTER);
            let strength = Strength::of(pairs.samples());
            rung = Rung { standing: strength.standing, forfeits, is_hopeless, ..rung };
            let is_settled = seat == Seat::Second
                && (strength.is_settled || pairs.mere_repeats() >= MOST_REPEATS);
            let is_over = is_hopeless || is_settled || number == 2 * openings.len();
            let loss = (!game.is_won()).then(|| self.loss(&game, reviewer));
            self.page.send(json!({
                "event": "score", "rival": rival.name, "wins": wins, "games": number, "most": 2 * openings.len(),
                "strength": strength, "repeats": pairs.mere_repeats(), "over": is_over, "loss": loss,
            }))?;
            if is_over {
                break;
            }
        }
        Ok(rung)
    }

    /// The mistake is the last move with which the bot threw a win away.
    fn loss(&self, game: &TrialGame, reviewer: &mut Reviewer) -> Value {
        let TrialGame { record, seat, .. } = game;
        let review =
            if game.forfeit().is_none() { reviewer.review(record) } else { Review::default() };
        let is_own = |index: usize| Seat::to_move_after(index) == *seat;
        json!({
            "start": self.start(record.names(), &record.opening, record.seed, *seat),
            "moves": record.moves, "end": ending(record),
            "left": Seat::BOTH.map(|seat| (record.rules.clock - record.time_used(seat)).max(0.0)),
            "mistake": review.mistakes.iter().rfind(|mistake| is_own(mistake.index)),
            "unjudged": review.unjudged.iter().any(|&index| is_own(index)),
        })
    }
}

fn conclusion(rungs: &[Rung]) -> String {
    if rungs.iter().any(|rung| rung.is_hopeless) {
        return "Your bot failed before it could play. Open a lost game to see why.".into();
    }
    let findings = [
        (Standing::Stronger, "Your bot is stronger than"),
        (Standing::Unclear, "These games show no clear difference between your bot and"),
        (Standing::Weaker, "Your bot is weaker than"),
    ];
    let mut sentences = Vec::new();
    for (standing, words) in findings {
        let rivals =
            Vec::from_iter(rungs.iter().filter(|it| it.standing == standing).map(|it| it.rival));
        sentences.extend((!rivals.is_empty()).then(|| format!("{words} {}.", in_words(rivals))));
    }
    let forfeits = |side: usize| {
        Some(rungs.iter().map(|rung| rung.forfeits[side]).sum::<usize>()).filter(|&it| it > 0)
    };
    let how = "by a crash, an illegal move or running out of time";
    sentences.extend(
        forfeits(0)
            .map(|count| format!("It lost {} {how}, so fix that first.", counted(count, "game"))),
    );
    sentences.extend(
        forfeits(1).map(|count| format!("Its rival lost {} {how}.", counted(count, "game"))),
    );
    sentences.join(" ")
}
