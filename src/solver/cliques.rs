//! Lays a finite position's moves out in cliques: sets in which the reply to a member is a
//! member, and the two together exclude everything outside.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::game::Position;

/// A losing move, and a reply that beats it, where one was found.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Refutation {
    #[serde(rename = "move")]
    pub number: u32,
    pub reply: Option<u32>,
}

/// {1}, a move with its reply, or the unpaired move that wins.
#[derive(Debug, PartialEq, Serialize)]
pub struct Group {
    pub moves: Vec<u32>,
    pub closes: bool,
}

/// `refutations` are those of the moves below `win`, ascending; of all moves if there is no win.
pub fn lay_out(
    position: &Position,
    cap: Option<u32>,
    refutations: &[Refutation],
    win: Option<u32>,
) -> Vec<Group> {
    let mut groups = vec![Group { moves: vec![1], closes: true }];
    let mut members = BTreeSet::from([1]);
    let mut left_by_members = BTreeSet::new();
    for &Refutation { number, reply } in refutations {
        if members.contains(&number) {
            continue;
        }
        // Without this reply the later groups could not be called cliques.
        let Some(reply) = reply else { return Vec::new() };
        members.extend([number, reply]);
        left_by_members.extend(
            position.with(number).with(reply).gaps_up_to(cap.unwrap_or(u32::MAX)).numbers(),
        );
        groups.push(Group {
            moves: vec![number, reply],
            closes: left_by_members.is_subset(&members),
        });
    }
    groups.extend(win.map(|number| Group { moves: vec![number], closes: false }));
    groups
}
