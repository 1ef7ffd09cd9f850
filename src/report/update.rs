//! Who joins, changes and leaves a tournament.

use crate::record::Identity;
use crate::text::one_line;
use crate::tournament::{Field, Plan};

/// The last of the plan's updates, which replaces the field `before`.
pub fn announcement(plan: &Plan, before: &Field) -> String {
    let Some((update, earlier)) = plan.updates.split_last() else { return String::new() };
    let past = Plan { updates: earlier.to_vec(), ..plan.clone() }.versions();
    let entry = |(name, version): (&String, &Identity)| {
        let is_back = past.iter().any(|(other, then)| other == name && then.is_same_as(version));
        let what = match (before.contains_key(name), is_back) {
            (false, false) => "joins",
            (false, true) => "joins again, and its games count again",
            (true, false) => "changes, and the games of its last version stop counting",
            (true, true) => "changes back to an earlier version, whose games count again",
        };
        format!("\n  {} {what}", one_line(name, 200))
    };
    let exit =
        |name: &String| format!("\n  {} leaves, and its games stop counting", one_line(name, 200));
    let lines = update.entered.iter().map(entry).chain(update.withdrawn.iter().map(exit));
    format!("Update {}:{}", plan.updates.len(), lines.collect::<String>())
}
