//! Tournament folders that are set up with their bots, rules and seed, and are played later.

use std::path::Path;

use super::folder::Folder;
use super::openings::draw_openings;
use super::plan::{Plan, StoredPlan};
use super::public::StudentIds;
use crate::caller::Caller;
use crate::error::Result;
use crate::matches::OpeningOptions;
use crate::player::Entrant;
use crate::rules::Rules;
use crate::sandbox::Scratch;
use crate::seed::Seed;
use crate::shard::Shard;
use crate::store::files::Writing;
use crate::store::{Copies, PLAN_FILE, Store};

pub struct Format<'a> {
    pub games: u64,
    pub rounds: u64,
    pub openings: &'a OpeningOptions,
    pub rules: &'a Rules,
}

/// Starts a tournament of these bots from a new seed, and plays nothing. If `out` holds one
/// already, the bots become its field, and it keeps its own format.
pub fn prepare(out: &Path, bots: &[Entrant], format: Format, caller: Caller) -> Result<()> {
    let Format { games, rounds, openings, rules } = format;
    let plan = match StoredPlan::read(out)? {
        Some(StoredPlan { plan, .. }) => {
            Plan::new(bots, (plan.games, plan.rounds), plan.openings, &plan.rules, plan.seed)
        }
        None => {
            let seed = Seed::draw()?;
            let openings = draw_openings(openings, games * rounds, rules.max_move, seed, caller)?;
            Plan::new(bots, (games, rounds), openings, rules, seed)
        }
    };
    let wanted = StoredPlan { plan, shard: Shard::WHOLE, student_ids: StudentIds::new() };
    let folder = Folder::open(out, wanted, true, caller.cancel)?;
    Copies::of(out).keep(bots, &[])?;
    folder.commit().map(drop)
}

/// Makes `out` a shard of the tournament in `source`, or gives it the updates that it lacks.
/// Without `shard` it keeps its own.
pub fn follow(source: &Path, out: &Path, shard: Option<Shard>) -> Result<()> {
    let Some(original) = StoredPlan::read(source)? else {
        refuse!(
            "{} contains no tournament. Pass a tournament's folder to --from",
            source.display()
        );
    };
    let store = Store::open(out)?;
    let before = StoredPlan::read(out)?;
    let shard = shard.or(before.as_ref().map(|it| it.shard)).unwrap_or(Shard::WHOLE);
    let wanted = StoredPlan { shard, ..original };
    let fits = before.as_ref().map_or(store.is_empty(), |before| {
        let mut earlier = wanted.plan.clone();
        earlier.updates.truncate(before.plan.updates.len());
        before.shard == shard && before.plan == earlier
    });
    if !fits {
        refuse!(
            "{} contains games that are not from that shard of {}. Choose another --out",
            out.display(),
            source.display()
        );
    }
    if before.as_ref() == Some(&wanted) {
        return Ok(());
    }
    let (scratch, originals, copies) = (Scratch::new()?, Copies::of(source), Copies::of(out));
    for (name, version) in wanted.plan.field() {
        copies.keep([&originals.restore_bot(&name, &version, &scratch)?], &[])?;
    }
    for (name, sha256) in &wanted.plan.rules.shared {
        copies.keep([], &[originals.restore_shared(name, sha256, &scratch)?])?;
    }
    Writing::PRIVATE.write_document(&out.join(PLAN_FILE), &wanted)
}
