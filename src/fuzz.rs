//! Mangled input for every parser that we wrote: none may panic, and what one accepts must be
//! sound. The seed is fixed; PROPTEST_CASES and PROPTEST_RNG_SEED make a longer, different run.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{FileFailurePersistence::Direct, RngSeed};

use itertools::join;

use crate::class::{Filling, Gradebook, History, Lists, Roster, Target, overrides};
use crate::contest::Settings;
use crate::game::{Opening, parse_numbers, parse_openings};
use crate::grading::Rubric;
use crate::player::move_in;
use crate::referee::verify;
use crate::review::Reviewer;
use crate::store::{self, migrate::Migration};
use crate::submission::Fingerprint;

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
    let failure_persistence = Some(Box::new(Direct("tests/fuzz-regressions.txt")) as _);
    ProptestConfig { cases: usual.cases.max(3000), rng_seed, failure_persistence, ..usual }
}

proptest! {
    #![proptest_config(settings())]

    #[test]
    fn a_reply_is_a_move_just_when_it_names_an_integer_for_this_turn(line in mangled(vec![r#"{"turn":0,"move":11}"#, r#"{"turn":10,"move":11}"#, r#"{"turn":0,"fault":{"kind":"exit"}}"#])) {
        let json: serde_json::Value = serde_json::from_slice(&line).unwrap_or_default();
        prop_assert_eq!(move_in(&line), json["move"].as_i64().filter(|_| json["turn"].as_u64() == Some(0)));
    }

    #[test]
    fn a_position_that_is_read_can_be_written_and_read_again(text in mangled(vec!["{4, 5}", "[16,23,36]", "4.0;5"])) {
        if let Ok(numbers) = parse_numbers(&String::from_utf8_lossy(&text)) {
            prop_assert!(!numbers.contains(&0));
            prop_assert_eq!(parse_numbers(&join(&numbers, ",")), Ok(numbers));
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
        for record in store::parse(&line, &Migration::of([])).unwrap_or_default().iter().filter(|record| verify(record).is_ok()) {
            prop_assert!(Reviewer::new(0).review(record).mistakes.iter().all(|mistake| mistake.index < record.moves.len()));
            prop_assert_eq!(&store::parse(&store::line_of(record), &Migration::of([])).unwrap()[0].moves, &record.moves);
        }
    }

    #[test]
    fn a_file_to_import_holds_the_marks_that_were_written(text in mangled(vec!["Student,ID,HW (4)\r\n    Points Possible,,20\r\n\"A, é\",7,\r\nB,8,1", "ID;Name;HW;Maximum\nTeilnehmer/in7;A;;2,5\n"])) {
        let target = Target { column: "HW".into(), points: None };
        let lists = Lists { gradebook: Gradebook::read(&text, &target).ok(), ..Lists::default() };
        if let Some(book) = &lists.gradebook {
            let how = Filling { is_first: true, overwrites: true };
            let filled = book.fill(&[lists.claim(("7", None), Some(50.0))], &mut History::default(), how);
            let lines = String::from_utf8(filled.bytes).unwrap().replace(',', ".");
            let mark = format!("{:.2}", book.points / 2.0);
            prop_assert!(lines.matches(&mark).count() >= filled.written.len());
        }
    }

    #[test]
    fn a_roster_that_is_read_can_be_asked_about_any_name(text in mangled(vec!["id,name,submission\n7,\"Ng, Zoë\",hw/é.py\n8,Bo,\n"]), name in "[ a7éZo.-]{0,12}") {
        if let Ok(roster) = Roster::read(&text) {
            // An id or a name means its student as a file's name too.
            prop_assert!(roster.account_of(&name).is_none() || !roster.owner_of(&name).people().is_empty());
        }
    }

    #[test]
    fn an_accepted_override_is_a_mark_with_a_reason(text in mangled(vec!["student,mark,reason\n7,85.5,ill, é\n"])) {
        let all = overrides::parse(&text, &Default::default()).unwrap_or_default().entries;
        prop_assert!(all.iter().flat_map(|it| &it.set).all(|one| (0.0..=100.0).contains(&one.score) && !one.reason.is_empty()));
    }

    #[test]
    fn a_fingerprint_names_only_lines_that_there_are(text in mangled(vec!["def é(a, b):\r\n  '\\'é' # x\n  return f'{a}' if b else \\\n 1.5"])) {
        let text = String::from_utf8_lossy(&text).into_owned();
        let lines = text.matches(['\n', '\r']).count() as u32 + 1;
        let code = Fingerprint::of([(String::new(), text)].into_iter());
        prop_assert!(code.runs.iter().all(|run| 1 <= run.2 && run.2 <= run.3 && run.3 <= lines));
    }

    #[test]
    fn accepted_settings_of_a_contest_keep_to_the_stated_limits(text in mangled(vec!["[dates]\ndeadline = 2027-03-14T23:59:59Z", "[final]\nentrants = 8", "[quotas]\nupload_size = '10M'"])) {
        if let Ok(settings) = Settings::parse(&String::from_utf8_lossy(&text), "cup".as_ref()) {
            prop_assert!((2..=100).contains(&settings.final_round.entrants) && settings.quotas.upload_size.0 <= 100 << 20);
            prop_assert!(settings.deadline.is_none_or(|deadline| settings.in_words(deadline).ends_with("(UTC)")));
        }
    }

    #[test]
    fn an_accepted_rubric_keeps_to_the_stated_limits(text in mangled(vec!["[puzzles]\nclock = 5", "[puzzles]\ntiers = [17]", "[games]\nweight = 1", "[games]\nper_opponent = 2"])) {
        if let Ok(Rubric { puzzles, games, .. }) = Rubric::parse(&text) {
            prop_assert!((0.001..=86_400.0).contains(&puzzles.clock) && (0.0..=1e6).contains(&games.weight));
            prop_assert!(!puzzles.tiers.is_empty() && puzzles.tiers.iter().all(|tier| (10..=80).contains(tier)));
            prop_assert!((1..=1000).contains(&games.per_opponent));
        }
    }
}
