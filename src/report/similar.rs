//! The pairs of submissions that are alike, in words.

use itertools::Itertools;
use serde::Serialize;

use crate::class::similar::{Likeness, Origin, Passage, Side};
use crate::text::{counted, one_line};

const MOST_PASSAGES_NAMED: usize = 3;
/// Code that this many more submissions have may well have been handed out.
const MANY_OTHERS: usize = 3;
/// The terminal shows only this many pairs, so that the warnings after them are seen.
const MOST_PAIRS_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct SimilarPair {
    pub bots: [String; 2],
    pub score: f64,
    pub why: String,
}

impl SimilarPair {
    pub fn of(Likeness { score, sides, others }: &Likeness) -> SimilarPair {
        let [a, b] = sides.each_ref().map(evidence);
        let mut why = format!("{a} matches {b}");
        if *others > 0 {
            why += &format!(
                ". They are also linked, through other similar pairs, to {}",
                counted(others, "more submission")
            );
        }
        if *others >= MANY_OTHERS {
            why += ". If you handed this code out, pass it with --starter";
        }
        SimilarPair { bots: sides.each_ref().map(|side| side.name.clone()), score: *score, why }
    }
}

fn evidence(Side { name, origin, share, passages, .. }: &Side) -> String {
    let whose = match origin {
        Origin::Student => format!("{name}'s own code"),
        Origin::EarlierWork => format!("the earlier work {name}"),
        Origin::Sample => format!("the sample bot {name}"),
    };
    let length = |&at: &usize| passages[at].last.saturating_sub(passages[at].first);
    let longest = (0..passages.len()).k_largest_by_key(MOST_PASSAGES_NAMED, length);
    let longest = longest.sorted().map(|at| &passages[at]).collect_vec();
    let in_one_file = |passages: &[&Passage]| {
        let ranges =
            passages.iter().map(|it| [it.first, it.last].iter().dedup().join("-")).join(", ");
        let noun = if ranges.contains([',', '-']) { "lines" } else { "line" };
        format!("{} {noun} {ranges}", one_line(&passages[0].file, 200))
    };
    let shown = longest.chunk_by(|a, b| a.file == b.file).map(in_one_file).join("; ");
    let more = if passages.len() > MOST_PASSAGES_NAMED { ", …" } else { "" };
    format!("{:.0}% of {whose} ({shown}{more})", (share * 100.0).floor())
}

/// `pairs` has the highest score first.
pub fn list(pairs: &[SimilarPair]) -> String {
    if pairs.is_empty() {
        return String::new();
    }
    let line = |SimilarPair { bots: [a, b], score, why }: &SimilarPair| {
        format!("  {score:.2}  {a} and {b}: {why}\n")
    };
    let mut text = format!(
        "\nSimilar code, with a score from 0 to 1. It changes no mark, and is not proof of copying:\n{}",
        pairs.iter().take(MOST_PAIRS_SHOWN).map(line).format("")
    );
    if pairs.len() > MOST_PAIRS_SHOWN {
        text += &format!(
            "  … and {}. To see them all, open report.html in the --out folder, or add --json.\n",
            counted(pairs.len() - MOST_PAIRS_SHOWN, "more pair")
        );
    }
    text
}
