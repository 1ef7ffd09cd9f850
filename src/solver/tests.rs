//! The examples of Peng and Ahn's "Sylver Coinage" (2017), and each theorem against a plain search.

use std::collections::HashMap;

use proptest::prelude::*;

use super::search::Allowance;
use super::theorems::*;
use super::*;
use crate::game::gcd;

const PLENTY: u64 = 2_000_000_000;

fn outcome(moves: &[u32]) -> Outcome {
    Solver::default().solve(&Position::new(moves), PLENTY)
}

fn gaps(moves: &[u32]) -> Gaps {
    Position::new(moves).gaps().unwrap()
}

/// Every move of every position, with no theory at all.
#[derive(Default)]
struct Plain(HashMap<Vec<u32>, bool>);

impl Plain {
    fn after(legal: &[u32], number: u32) -> Vec<u32> {
        let mut left = Vec::new();
        for &n in legal {
            if n < number || left.binary_search(&(n - number)).is_ok() {
                left.push(n);
            }
        }
        left
    }

    fn wins(&mut self, legal: &[u32]) -> Vec<u32> {
        legal[1..]
            .iter()
            .copied()
            .filter(|&number| !self.is_win(&Plain::after(legal, number)))
            .collect()
    }

    fn is_win(&mut self, legal: &[u32]) -> bool {
        if !self.0.contains_key(legal) {
            let is_win =
                legal[1..].iter().any(|&number| !self.is_win(&Plain::after(legal, number)));
            self.0.insert(legal.to_vec(), is_win);
        }
        self.0[legal]
    }
}

fn numbers(gaps: &Gaps) -> Vec<u32> {
    gaps.numbers().collect()
}

#[test]
fn the_small_positions_of_the_paper() {
    for lost in [&[2, 3][..], &[4, 6], &[6, 9], &[8, 12], &[4, 5, 11], &[5], &[7], &[999_983]] {
        assert_eq!(outcome(lost), Outcome::Loss, "{lost:?}");
    }
    for (opening, reply) in
        [(2, 3), (3, 2), (4, 6), (6, 4), (8, 12), (9, 6), (12, 8), (10, 5), (77, 11)]
    {
        assert_eq!(outcome(&[opening]), Outcome::Win(Some(reply)));
    }
    assert_eq!(outcome(&[15, 25, 35]), Outcome::Win(Some(5)));
    assert_eq!(outcome(&[4, 5]), Outcome::Win(Some(11)));
    assert_eq!(outcome(&[17, 23]), Outcome::Win(Some(8)));
}

#[test]
fn seven_three_four_makes_quiet_enders() {
    for moves in [[7, 9, 12], [7, 15, 20]] {
        assert_eq!(quiet_end_reduction(&Position::new(&moves)).unwrap().1, [7, 3, 4]);
        assert!(is_quiet_ender(&gaps(&moves)) && matches!(outcome(&moves), Outcome::Win(Some(_))));
    }
    assert!(is_quiet_ender(&gaps(&[7, 3, 4])));
}

#[test]
fn four_five_is_laid_out_in_cliques() {
    let wanted = Wanted { explanation: true, ..Wanted::default() };
    let cliques = Solver::default().analyse(&Position::new(&[4, 5]), wanted, PLENTY).cliques;
    let groups: Vec<_> = cliques.iter().map(|group| (&group.moves[..], group.closes)).collect();
    assert_eq!(groups, [(&[1][..], true), (&[2, 3], true), (&[6, 7], true), (&[11], false)]);
}

#[test]
fn a_cap_can_change_the_outcome() {
    for (moves, cap) in [(&[6, 9][..], 100), (&[5], 30)] {
        let mut solver = Solver::default();
        solver.set_cap(Some(cap));
        assert!(matches!(solver.solve(&Position::new(moves), PLENTY), Outcome::Win(Some(_))));
    }
    assert_eq!(Pairing::SixNine.mate(1_000_000), 1_000_001);
}

#[test]
fn a_search_that_is_cut_off_proves_nothing() {
    let briefly = |moves: &[u32]| Solver::default().solve(&Position::new(moves), 3_000_000);
    assert_eq!(briefly(&[16]), Outcome::Unknown);
    assert_eq!(briefly(&[16, 21, 156]), Outcome::Unknown);
    assert_eq!(briefly(&[19, 23]), Outcome::Win(None));
    // Its first odd winning move is 49,337.
    assert_ne!(briefly(&[8, 30, 34]), Outcome::Loss);
    let mut cramped = Solver::new(Resources { bytes: 1 << 20, ..Resources::default() });
    assert_eq!(cramped.solve(&Position::new(&[16, 23, 36]), PLENTY), Outcome::Unknown);
    assert!(cramped.ran_out_of_memory);
}

/// The values are from the tables of rudi-cilibrasi/sylver-coinage. For {8, 20} those give 26,
/// which the search cannot confirm; 12 wins too, by the pairing of {8, 12}.
#[test]
fn published_positions_are_decided() {
    for lost in [&[16, 23, 36][..], &[16, 26, 33, 62, 89, 102], &[12, 14, 16], &[8, 14]] {
        assert_eq!(outcome(lost), Outcome::Loss, "{lost:?}");
    }
    for (moves, wins) in [(&[10, 16][..], 9), (&[8, 20], 12), (&[12, 14, 16, 22], 47)] {
        let position = Position::new(moves);
        assert!(matches!(outcome(moves), Outcome::Win(Some(_))));
        assert_eq!(Solver::default().solve(&position.with(wins), PLENTY), Outcome::Loss);
    }
}

fn search_with(search: Option<Box<dyn Search>>, gaps: &Gaps, threads: usize) -> (Option<u32>, u64) {
    let allowance = Allowance { states: PLENTY, bytes: 1 << 30, threads, may_go_on: &|_| true };
    let searched = search.unwrap().solve(gaps.counts(), &allowance);
    (searched.answer.unwrap(), searched.states)
}

/// Too large for the property tests, and deep enough to inherit refutations many times over.
#[test]
fn inherited_refutations_change_no_winning_move() {
    for moves in [&[9, 14][..], &[10, 13], &[5, 38], &[12, 17, 19]] {
        let wins = Plain::default().wins(&numbers(&gaps(moves)));
        assert_eq!(Solver::default().all_wins(&Position::new(moves), PLENTY), Some(wins));
    }
}

#[test]
fn threads_and_the_portable_path_agree_on_positions_that_grow_the_tables() {
    for moves in [
        &[13, 16, 140][..],
        &[11, 16, 58],
        &[17, 18, 19, 20],
        &[4, 301],
        &[4, 10, 1101],
        &[12, 16, 20, 37],
    ] {
        let gaps = gaps(moves);
        let shape = Shape::of(gaps.counts()).unwrap();
        let vector = search_with(shape.search(), &gaps, 1);
        // The same count of states is what lets a budget fix the champion's play on any machine.
        assert_eq!(search_with(shape.portable_search(), &gaps, 1), vector, "{moves:?}");
        match search_with(shape.search(), &gaps, 3).0 {
            Some(number) => assert_eq!(outcome(&[moves, &[number]].concat()), Outcome::Loss),
            None => assert_eq!(vector.0, None),
        }
    }
}

fn small_position() -> impl Strategy<Value = Position> {
    let position = prop::collection::vec(4u32..26, 2..7).prop_map(|moves| Position::new(&moves));
    position.prop_filter("small and finite", |position| {
        position.gaps().is_some_and(|gaps| gaps.count() <= 30)
    })
}

proptest! {
    #[test]
    fn the_solver_finds_the_same_winning_moves_as_a_plain_search(position in small_position()) {
        let wins = Plain::default().wins(&numbers(&position.gaps().unwrap()));
        prop_assert_eq!(Solver::default().all_wins(&position, PLENTY), Some(wins));
    }

    #[test]
    fn so_it_does_under_a_cap(moves in prop::collection::vec(2u32..30, 0..4), cap in 3u32..22) {
        let position = Position::new(&moves);
        let mut solver = Solver::default();
        solver.set_cap(Some(cap));
        let wins = Plain::default().wins(&numbers(&position.gaps_up_to(cap)));
        prop_assert_eq!(solver.solve(&position, PLENTY) == Outcome::Loss, wins.is_empty());
        prop_assert_eq!(solver.all_wins(&position, PLENTY), Some(wins));
    }

    /// Any sum can serve as the modulus, which reaches every width with small positions.
    #[test]
    fn every_packing_agrees_with_a_plain_search(position in small_position(), from in 4u32..100, threads in 1usize..3) {
        let legal = numbers(&position.gaps().unwrap());
        let wins = Plain::default().wins(&legal);
        let modulus = (from..).find(|&number| position.contains(number)).unwrap();
        let counts: Vec<u32> = (0..modulus).map(|residue| legal.iter().filter(|&n| n % modulus == residue).count() as u32).collect();
        let shape = Shape::of(&counts).unwrap();
        for search in [shape.search(), shape.portable_search()] {
            let allowance = Allowance { states: PLENTY, bytes: 1 << 30, threads, may_go_on: &|_| true };
            let found = search.unwrap().solve(&counts, &allowance).answer.unwrap();
            prop_assert!(found.map_or(wins.is_empty(), |number| wins.contains(&number)));
        }
    }

    #[test]
    fn enders_are_what_their_definitions_say_and_are_wins(position in small_position()) {
        let gaps = position.gaps().unwrap();
        let (legal, t) = (numbers(&gaps), gaps.largest() as u32);
        prop_assert_eq!(is_ender(&gaps), legal.iter().all(|&number| position.with(number).contains(t)));
        prop_assert_eq!(is_quiet_ender(&gaps), legal.iter().all(|&number| position.contains(t - number)));
        prop_assert!(!is_ender(&gaps) || Plain::default().is_win(&legal));
    }

    #[test]
    fn two_coprime_numbers_are_a_win(a in 2u32..8, b in 4u32..14) {
        if gcd(a, b) == 1 {
            prop_assert!(is_quiet_ender(&gaps(&[a, b])) && Plain::default().is_win(&numbers(&gaps(&[a, b]))));
        }
    }

    #[test]
    fn the_quiet_end_theorem_holds(a in 2u32..30, b in 2u32..8, rest in prop::collection::vec(2u32..20, 1..4)) {
        let scaled = |factor: u32| Position::new(&rest.iter().map(|n| n * factor).chain([a]).collect::<Vec<_>>()).gaps();
        if let (Some(plain), Some(multiplied)) = (scaled(1), scaled(b)) {
            prop_assert_eq!(is_quiet_ender(&plain), is_quiet_ender(&multiplied));
        }
    }

    #[test]
    fn a_pairing_always_has_its_reply_and_the_search_agrees(which in 0usize..3, moves in prop::collection::vec(2u32..34, 1..5)) {
        let pairing = [Pairing::FourSix, Pairing::EightTwelve, Pairing::SixNine][which];
        let mut position = Position::new(&pairing.base());
        for number in moves {
            if !position.contains(number) && Pairing::of(&position) == Some(pairing) {
                prop_assert!(!position.with(number).contains(pairing.mate(number)));
                position = position.with(number).with(pairing.mate(number));
                prop_assert!(Pairing::of(&position).is_some() || (pairing == Pairing::SixNine && number < 12));
                prop_assert!(position.gaps().is_none_or(|gaps| !Plain::default().is_win(&numbers(&gaps))));
            }
        }
    }

    #[test]
    fn whatever_is_called_paired_is_lost(which in 0usize..3, moves in prop::collection::vec(4u32..24, 1..6)) {
        let position = Position::new(&[&[[4, 6], [8, 12], [6, 9]][which][..], &moves].concat());
        let paired = Pairing::move_from(&position).map_or(position.clone(), |number| position.with(number));
        if let Some(gaps) = paired.gaps().filter(|_| Pairing::of(&paired).is_some()) {
            prop_assert!(!Plain::default().is_win(&numbers(&gaps)));
        }
    }

    #[test]
    fn a_move_that_the_candidates_leave_out_loses(factor in 2u32..4, reduced in prop::collection::vec(2u32..6, 1..4), number in 4u32..20) {
        let position = Position::new(&reduced.iter().map(|n| n * factor).collect::<Vec<_>>());
        let is_candidate = infinite::Candidates::of(&position).ending(number).next() == Some(number);
        if let Some(gaps) = position.with(number).gaps().filter(|gaps| !is_candidate && gaps.count() < 40) {
            prop_assert!(Plain::default().is_win(&numbers(&gaps)));
        }
    }
}
