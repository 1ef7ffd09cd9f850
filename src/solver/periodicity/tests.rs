//! The shapes against the finite search, wherever both can reach.

use proptest::prelude::*;

use super::*;

const PLENTY: u64 = 4_000_000_000;

fn finite() -> Solver<'static> {
    Solver { periodicity: None, ..Solver::default() }
}

/// Every odd move up to `last`, with no theorem on either side but the one on enders.
fn assert_agrees(evens: &[u32], last: u32) {
    let (position, mut finite, mut table) = (Position::new(evens), finite(), Table::default());
    let shape = Shape::after_first_odd(&position).unwrap();
    let mut search = Search::new(&mut table, usize::MAX, &|_| true);
    for anchor in (5..=last).step_by(2) {
        let node = Node { id: search.table.id(shape.settled(anchor)), anchor };
        let is_lost = search.ask(|search| search.is_lost(node)).ok().unwrap();
        let child = position.with(anchor);
        let searched = finite.search_finite(&child, &child.gaps().unwrap(), u64::MAX);
        assert_eq!(is_lost, searched == Outcome::Loss, "{child}");
    }
}

#[test]
fn every_odd_move_has_the_value_that_the_finite_search_gives_it() {
    assert_agrees(&[8, 10, 22], 1501);
    assert_agrees(&[8, 30, 34], 701);
    assert_agrees(&[8, 34, 36, 62], 661);
    assert_agrees(&[12, 16, 20, 22, 26, 30], 201);
    assert_agrees(&[10, 16, 24], 201);
}

/// The values are from the tables of rudi-cilibrasi/sylver-coinage.
#[test]
#[ignore = "slow"]
fn the_published_long_positions_are_decided() {
    let solve = |moves: &[u32]| Solver::default().solve(&Position::new(moves), PLENTY);
    for lost in [&[8, 10, 22][..], &[10, 16, 24], &[8, 34, 36], &[8, 30, 34, 49_337]] {
        assert_eq!(solve(lost), Outcome::Loss, "{lost:?}");
    }
    assert_eq!(solve(&[8, 30, 34]), Outcome::Win(Some(49_337)));
}

#[test]
fn past_its_budget_or_its_memory_it_claims_nothing() {
    let position = Position::new(&[8, 30, 34]);
    assert_eq!(Solver::default().odd_moves(&position, 1_000_000), None);
    let mut cramped =
        Solver::new(crate::solver::Resources { bytes: 1 << 20, ..Default::default() });
    assert_eq!((cramped.odd_moves(&position, PLENTY), cramped.ran_out_of_memory), (None, true));
}

fn even_position() -> impl Strategy<Value = Position> {
    let doubled = prop::collection::vec((2u32..14).prop_map(|half| 2 * half), 2..6);
    doubled.prop_map(|moves| Position::new(&moves)).prop_filter("narrow, with a gcd of 2", |it| {
        Shape::after_first_odd(it).is_some_and(|shape| shape.evens.count_ones() <= 8)
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn a_first_win_is_the_first_and_a_period_hides_none(position in even_position()) {
        let found = Solver::default().odd_moves(&position, 3_000_000);
        let mut finite = finite();
        let mut wins = |&odd: &u32| finite.solve(&position.with(odd), PLENTY) == Outcome::Loss;
        let first = (5..250).step_by(2).find(&mut wins);
        match found {
            Some(OddMoves::FirstWin(win)) => prop_assert_eq!(first, Some(win).filter(|&win| win < 250)),
            _ => prop_assert_eq!(first, None),
        }
    }

    #[test]
    fn a_long_position_has_the_value_and_a_winning_move_of_the_finite_search(
        evens in even_position(),
        odds in prop::collection::vec((40u32..50).prop_map(|half| 2 * half + 1), 1..4),
    ) {
        let position = Position::new(&[evens.generators(), &odds].concat());
        let mut finite = finite();
        match Solver::default().solve_long(&position, PLENTY) {
            Some(Outcome::Win(Some(number))) => {
                prop_assert!(!position.contains(number));
                prop_assert_eq!(finite.solve(&position.with(number), PLENTY), Outcome::Loss);
            }
            found => prop_assert_eq!((found, finite.solve(&position, PLENTY)), (Some(Outcome::Loss), Outcome::Loss)),
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_winning_moves_of_a_long_position_are_listed_in_full() {
    let wanted = crate::solver::Wanted { all_moves: true, explanation: false };
    for moves in
        [&[8, 10][..], &[6, 20, 22], &[8, 14, 18], &[6, 16, 26], &[10, 12, 14], &[8, 30, 34]]
    {
        let position = Position::new(moves);
        let analysis = Solver::default().analyse(&position, wanted, PLENTY);
        assert!(analysis.complete, "{position}");
        let mut solver = Solver::default();
        let mut wins = |number: &u32| {
            !position.contains(*number)
                && solver.outcome(&position.with(*number), PLENTY) == Outcome::Loss
        };
        let one_by_one: Vec<u32> = (2..400).chain(49_300..49_500).filter(&mut wins).collect();
        assert_eq!(analysis.winning_moves, one_by_one, "{position}");
    }
}
