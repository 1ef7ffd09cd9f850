//! The games that `check` plays. Ordinary ones come first.

use crate::built_in::Script;
use crate::record::Seat;

pub struct Scenario {
    pub name: &'static str,
    rival: &'static str,
    opening: Moves,
    /// The seat of the bot under test.
    pub seat: Seat,
}

enum Moves {
    Listed(&'static [u32]),
    CountDown(u32, u32),
}

impl Scenario {
    pub fn named(name: &str) -> Option<&'static Scenario> {
        SCENARIOS.iter().find(|scenario| scenario.name == name)
    }

    pub fn rival(&self) -> Script {
        self.rival.parse().expect("every scenario's script is valid")
    }

    pub fn opening(&self) -> Vec<u32> {
        match self.opening {
            Moves::Listed(moves) => moves.to_vec(),
            Moves::CountDown(first, last) => (last..=first).rev().collect(),
        }
    }
}

const fn first(name: &'static str, rival: &'static str) -> Scenario {
    Scenario { name, rival, opening: Moves::Listed(&[]), seat: Seat::First }
}

const fn second(name: &'static str, rival: &'static str) -> Scenario {
    Scenario { name, rival, opening: Moves::Listed(&[]), seat: Seat::Second }
}

const fn from(name: &'static str, opening: &'static [u32], rival: &'static str) -> Scenario {
    Scenario { name, rival, opening: Moves::Listed(opening), seat: Seat::First }
}

pub static SCENARIOS: [Scenario; 25] = [
    first("moves first", ""),
    second("rival opens 5", "5"),
    second("rival opens 4", "4"),
    second("rival opens 2", "2"),
    second("rival opens 3", "3"),
    second("rival opens 6", "6"),
    second("rival opens 16", "16"),
    second("rival opens 35", "35"),
    second("rival opens 101", "101"),
    second("rival opens 999983", "999983"),
    second("rival opens 1000000", "1000000"),
    first("rival answers 2", "2"),
    first("rival answers with a huge number", "999983"),
    first("rival takes one number at a time", "43,largest=3000"),
    second("rival keeps the gcd above 1", "720720,shared=100"),
    second("very long lists", "999983,largest=40"),
    second("a long game", "211,largest=3000"),
    from(
        "starts after twelve moves with a gcd of 2",
        &[94, 90, 86, 82, 78, 74, 70, 66, 62, 58, 54, 50],
        "shared=100",
    ),
    from("starts with a million legal moves", &[999983, 1000000], "largest=10"),
    from("starts with 4,800 legal moves", &[97, 101], "largest=3000"),
    from("endgame with 1, 2 and 3 left", &[4, 5, 6, 7], ""),
    from("endgame with 1, 2, 3 and 7 left", &[4, 5, 6], ""),
    from("endgame with 1 and 2 left", &[3, 4, 5], ""),
    from("endgame with 1 and 3 left", &[2, 5], ""),
    // A rival cannot make a game long if the bot names small numbers.
    Scenario {
        name: "starts after 300 moves",
        rival: "largest=3000",
        opening: Moves::CountDown(340, 41),
        seat: Seat::First,
    },
];
