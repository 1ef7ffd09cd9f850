//! Keeps each bot's name while the field changes around it.
//!
//! A name is the shortest that tells a bot from the others, so a namesake who joins or leaves
//! would change it. Its stored games would then stop counting.

use std::collections::HashSet;

use itertools::Itertools;

use super::plan::Plan;
use crate::player::{BotArg, Entrant};
use crate::store::Copies;

/// Renames `entrants`, which were made from `bots`. The names in `taken` are others'.
pub fn keep_names(
    entrants: &mut [Entrant],
    bots: &[BotArg],
    mut taken: HashSet<String>,
    plan: &Plan,
    copies: &Copies,
) {
    let possible = bots.iter().map(BotArg::possible_names).collect_vec();
    let identities = entrants.iter().map(Entrant::identity).collect_vec();
    let (field, versions) = (plan.field(), plan.versions());
    let past_copies = copies.of_bots(versions.clone());
    let could_be = |bot: usize, name: &String| {
        let number = name.strip_prefix(&possible[bot][0]).and_then(|rest| rest.strip_prefix('-'));
        possible[bot].contains(name) || number.is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let had_this_source = |bot: usize| {
        let copies =
            past_copies.iter().filter(|copy| copy.provenance.is_same_as(&entrants[bot].provenance));
        copies.map(|copy| copy.name.clone()).collect()
    };
    let had_this_code = |bot: usize| {
        let same = versions.iter().filter(|(_, version)| version.has_same_code(&identities[bot]));
        same.map(|(name, _)| name.clone()).filter(|name| could_be(bot, name)).collect()
    };
    let mut names: Vec<Option<String>> = vec![None; bots.len()];
    let mut claim = |names: &mut [Option<String>], claims: &dyn Fn(usize) -> Vec<String>| {
        for (bot, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_none()) {
            *name = claims(bot).into_iter().find(|name| taken.insert(name.clone()));
        }
    };
    claim(&mut names, &had_this_source);
    claim(&mut names, &had_this_code);
    // A new version at a new path takes its bot's place, unless another could as well.
    let claimants = names.iter().positions(Option::is_none).flat_map(|bot| &possible[bot]).counts();
    let is_its_alone = |name: &&String| field.contains_key(*name) && claimants[name] == 1;
    claim(&mut names, &|bot| possible[bot].iter().filter(is_its_alone).cloned().collect());
    claim(&mut names, &|bot| [vec![entrants[bot].name.clone()], possible[bot].clone()].concat());
    let most = bots.len() + versions.len();
    claim(&mut names, &|bot| (2..=most + 1).map(|n| format!("{}-{n}", possible[bot][0])).collect());
    for (entrant, name) in entrants.iter_mut().zip(names) {
        entrant.name = name.expect("there are more numbers than bots");
    }
}
