//! A sweep must agree with the search, which shares none of its reasoning.

use proptest::prelude::*;

use super::*;
use crate::game::Position;
use crate::solver::{Outcome, Solver};

const PLENTY: Allowance =
    Allowance { states: u64::MAX, bytes: 1 << 30, threads: 1, may_go_on: &|_| true };

fn searcher() -> Solver<'static> {
    Solver { widest_swept: 0, periodicity: None, ..Solver::default() }
}

fn sweep_of(gaps: &Gaps) -> (Sweep, u64) {
    let (sweep, spent) = Plan::new(gaps).unwrap().run(&PLENTY);
    (sweep.unwrap(), spent.states)
}

/// Compares the least winning move of the position, and of those that the picks lead to.
fn assert_agrees(mut position: Position, cap: u32, picks: &[u32]) {
    let (sweep, mut searcher) = (sweep_of(&position.gaps_up_to(cap)).0, searcher());
    searcher.set_cap(Some(cap));
    for &pick in picks {
        let gaps = position.gaps_up_to(cap);
        let least = searcher.all_wins(&position, u64::MAX).unwrap().first().copied();
        assert_eq!(sweep.solve(&gaps).unwrap().answer, Some(least), "{position} under {cap}");
        // Large moves keep the position large.
        let Some(number) = gaps.numbers().rev().nth(pick as usize).filter(|&it| it > 1) else {
            return;
        };
        position = position.with(number);
    }
}

proptest! {
    #[test]
    fn it_agrees_with_the_search_at_every_width(
        modulus in 4u32..=13,
        others in prop::collection::vec(0u32..60, 0..3),
        cap in 5u32..48,
        picks in prop::collection::vec(0u32..12, 12),
    ) {
        let moves = Vec::from_iter(others.iter().map(|other| modulus + other).chain([modulus]));
        assert_agrees(Position::new(&moves), cap, &picks);
    }
}

#[test]
fn it_agrees_with_the_search_on_lines_of_several_words() {
    for (moves, cap) in
        [(&[4, 403][..], 2000), (&[5, 123], 2000), (&[5], 340), (&[6, 9], 700), (&[7, 45], 2000)]
    {
        assert_agrees(Position::new(moves), cap, &[0, 30, 3, 11, 0, 50, 7, 1]);
    }
}

#[test]
fn it_answers_for_no_position_that_it_does_not_cover() {
    let (sweep, _) = sweep_of(&Position::new(&[7, 20]).gaps().unwrap());
    for (moves, is_covered) in
        [([7, 13], true), ([7, 27], false), ([8, 9], false), ([5, 7], true), ([5, 6], false)]
    {
        assert_eq!(
            sweep.solve(&Position::new(&moves).gaps().unwrap()).is_some(),
            is_covered,
            "{moves:?}"
        );
    }
}

#[test]
fn its_estimate_is_close_and_it_keeps_to_its_allowance() {
    for moves in [&[5, 301][..], &[7, 81], &[11, 40, 47, 54], &[13, 35, 41, 44]] {
        let gaps = Position::new(moves).gaps().unwrap();
        let (plan, (_, states)) = (Plan::new(&gaps).unwrap(), sweep_of(&gaps));
        assert!((plan.states / 5 * 4..=plan.states_at_most()).contains(&states), "{moves:?}");
        let (sweep, spent) = plan.run(&Allowance { states: states / 2, ..PLENTY });
        assert!(sweep.is_none() && spent.states < states && !spent.is_out_of_memory);
        let (sweep, spent) = Plan::new(&gaps).unwrap().run(&Allowance { bytes: 100_000, ..PLENTY });
        assert!(sweep.is_none() && spent.is_out_of_memory);
    }
}

#[test]
fn the_solver_sweeps_where_a_search_would_run_out_of_states() {
    let position = Position::new(&[5, 402]);
    assert_eq!(searcher().solve(&position, 6_000_000), Outcome::Win(None));
    assert_eq!(Solver::default().solve(&position, 6_000_000), Outcome::Win(Some(401)));
}
