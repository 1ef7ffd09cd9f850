//! Mangled input for every parser that we wrote: none may panic, and what one accepts must be
//! sound. The seed is fixed; PROPTEST_CASES and PROPTEST_RNG_SEED make a longer, different run.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::game::{Opening, parse_numbers, parse_openings};
use crate::grading::Rubric;
use crate::player::understands;
use crate::referee::verify;
use crate::review::Reviewer;
use crate::store;
use crate::text::joined;

const STORED_GAMES: &str = include_str!("../tests/format-1/games.jsonl");
const SPLINTERS: [&str; 24] = [
    "",
    "0",
    "1",
    "-",
    "7",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "1e-9",
    "null",
    "true",
    "\"",
    "\\",
    ",",
    ";",
    "[",
    "]",
    "{",
    "}",
    "\n",
    "\r",
    "#",
    "\0",
    "é",
];

/// A sample with a few stretches replaced by awkward text or stray bytes.
fn mangled(samples: Vec<&'static str>) -> impl Strategy<Value = Vec<u8>> {
    let splinter = prop_oneof![4 => select(&SPLINTERS[..]).prop_map(|text| text.as_bytes().to_vec()), 1 => prop::collection::vec(any::<u8>(), 1..4)];
    let edits = prop::collection::vec((any::<Index>(), 0usize..4, splinter), 1..4);
    (select(samples), edits).prop_map(|(sample, edits)| {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, length, splinter) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), splinter);
        }
        bytes
    })
}

fn settings() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    ProptestConfig { cases: usual.cases.max(3000), rng_seed, ..usual }
}

proptest! {
    #![proptest_config(settings())]

    #[test]
    fn a_reply_is_understood_only_if_it_is_json(line in mangled(vec![r#"{"turn":0,"move":11}"#, r#"{"turn":0,"fault":{"kind":"exit"}}"#, r#"{"protocol":1}"#])) {
        prop_assert!(!understands(&line) || serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_ok());
    }

    #[test]
    fn a_position_that_is_read_can_be_written_and_read_again(text in mangled(vec!["{4, 5}", "[16,23,36]", "4.0;5"])) {
        if let Ok(numbers) = parse_numbers(&String::from_utf8_lossy(&text)) {
            prop_assert!(!numbers.contains(&0));
            prop_assert_eq!(parse_numbers(&joined(&numbers, ",")), Ok(numbers));
        }
    }

    #[test]
    fn openings_are_legal_or_refused_by_their_line(file in mangled(vec!["\u{feff}moves\r\n4,5 # short\r\n\r\n{6, 9}\r\n"])) {
        match parse_openings(&file, 100) {
            Ok(file) => prop_assert!(file.openings.iter().all(|opening| Opening::replay(opening.moves(), 100).is_ok())),
            Err(refusal) => prop_assert!(refusal.starts_with("line ") || refusal.contains("no opening")),
        }
    }

    #[test]
    fn a_stored_game_that_holds_can_be_reviewed_and_stored_again(line in mangled(STORED_GAMES.lines().collect())) {
        for record in store::parse(&line).unwrap_or_default().iter().filter(|record| verify(record).is_ok()) {
            prop_assert!(Reviewer::new(0).review(record).iter().all(|mistake| mistake.index < record.moves.len()));
            prop_assert_eq!(&store::parse(&store::line_of(record)).unwrap()[0].moves, &record.moves);
        }
    }

    #[test]
    fn an_accepted_rubric_has_a_worst_case(text in mangled(vec!["startup = 1\n[puzzles]\nweight = 0\nclock = 5\ntiers = [7]\nper_tier = 2"])) {
        if let Ok(rubric) = Rubric::parse(&text) {
            prop_assert!(!rubric.worst_case().is_zero());
        }
    }
}
