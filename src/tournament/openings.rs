//! The openings of a tournament's first field, and those of the pairs that an update adds.

use std::collections::HashSet;

use super::Options;
use super::plan::Plan;
use crate::caller::Caller;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Opening;
use crate::matches::{Level, OpeningOptions};
use crate::seed::Seed;

/// `games` is how many each pair plays, over all rounds.
pub fn read_openings(
    options: &Options,
    stored: Option<&Plan>,
    games: u64,
    cap: u32,
    seed: Seed,
    caller: Caller,
) -> Result<Vec<Vec<u32>>> {
    let typed = &options.openings;
    let gone = typed.file.as_ref().filter(|path| !path.exists() && !typed.are_balanced());
    if let Some(plan) =
        stored.filter(|_| gone.is_some() || (options.inherits() && !typed.are_given()))
    {
        gone.inspect(|path| {
            caller.note(format!("using the stored openings instead of {}", path.display()))
        });
        return Ok(plan.openings.clone());
    }
    draw_openings(typed, games, cap, seed, caller)
}

pub fn draw_openings(
    typed: &OpeningOptions,
    games: u64,
    cap: u32,
    seed: Seed,
    caller: Caller,
) -> Result<Vec<Vec<u32>>> {
    let most = if typed.are_balanced() { games.div_ceil(2) as usize } else { usize::MAX };
    let openings = moves_of(typed.read(cap, seed, caller)?.take(most), caller.cancel)?;
    let needed = 2 * openings.len() as u64;
    if typed.file.is_some() && games < needed {
        caller.warn(format!(
            "it takes {needed} games a pair to play each opening from both seats. Raise --games or --rounds"
        ));
    }
    Ok(openings)
}

/// Draws openings for the plan's next update, if its own are `@balanced`. Otherwise it gives none.
///
/// The earlier ones may have been published, and a late entrant could have learnt them by heart.
pub fn draw_for_update(plan: &Plan, cancel: &Cancel) -> Result<Vec<Vec<u32>>> {
    let Some(level) = level_of(plan) else { return Ok(Vec::new()) };
    let seen = plan.updates.iter().flat_map(|update| &update.openings).chain(&plan.openings);
    let seed = plan.seed.derive("openings of an update", plan.updates.len() as u64);
    let drawn = level.openings(seed, plan.rules.max_move, seen.cloned().collect())?;
    let openings = moves_of(drawn.take(plan.openings.len()), cancel)?;
    if openings.is_empty() {
        refuse!(
            "this tournament has used every @balanced opening that fits under its --max-move, so a new bot could know them all. Start a new tournament, with a new --out"
        );
    }
    Ok(openings)
}

/// A plan stores only the positions, so this asks at which level its seed draws the first of them.
fn level_of(plan: &Plan) -> Option<Level> {
    Level::ALL.into_iter().find(|level| {
        let first = level.openings(plan.seed, plan.rules.max_move, HashSet::new()).ok();
        let first = first.and_then(|mut drawn| drawn.next());
        first.zip(plan.openings.first()).is_some_and(|(drawn, stored)| drawn.moves() == stored)
    })
}

fn moves_of(openings: impl Iterator<Item = Opening>, cancel: &Cancel) -> Result<Vec<Vec<u32>>> {
    openings.map(|opening| cancel.check().map(|()| opening.moves().to_vec())).collect()
}
