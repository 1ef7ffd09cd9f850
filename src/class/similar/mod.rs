//! Finds the pairs of submissions that share much of their own code, and ranks them.

mod score;
mod weights;

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;

use crate::submission::{Fingerprint, Sources};
use score::Weighed;
use weights::{Owners, Weights};

/// A pair with a lower score is not listed.
const LEAST_SCORE: f64 = 0.4;
/// Each student is scored against this many others: those with the most runs in common.
const MOST_CANDIDATES: usize = 20;
/// Past this many pairs for one student, a pair is listed only if no chain of listed pairs joins
/// its two sides yet. So everybody in a ring appears, and the list grows only with the class.
const MOST_PAIRS_EACH: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Student,
    /// Work that was passed with `--compare-with`.
    EarlierWork,
    /// It is one of the judge's sample bots.
    Sample,
}

pub struct Work {
    pub name: String,
    pub origin: Origin,
    /// Members of one group are not compared.
    pub group: Option<String>,
    pub code: Fingerprint,
}

pub struct Likeness {
    /// How similar the two works are, from 0 to 1.
    pub score: f64,
    /// The two works. The first is always a student's.
    pub sides: [Side; 2],
    /// How many more submissions are joined to these two by a chain of pairs.
    pub others: usize,
}

pub struct Side {
    pub name: String,
    pub origin: Origin,
    /// The fraction of its own code that the other side has too.
    pub share: f64,
    /// The lines that match. They are in the order of the files and the lines, and do not overlap.
    pub passages: Vec<Passage>,
    /// It is empty if the grading has no copy of this work.
    pub sources: Arc<Sources>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    pub file: String,
    /// Lines are counted from 1, and `last` is included.
    pub first: u32,
    pub last: u32,
}

/// Two works, by their indexes.
struct Pair {
    score: f64,
    works: [usize; 2],
}

/// Gives the pairs with the highest score first, and with no sources. `given` is the code that was
/// handed out. Only the pairs that `is_wanted` accepts are listed.
pub fn find(
    works: &[&Work],
    given: &[Fingerprint],
    is_wanted: impl Fn(&Work, &Work) -> bool,
) -> Vec<Likeness> {
    let (samples, class) =
        works.iter().copied().partition::<Vec<&Work>, _>(|it| it.origin == Origin::Sample);
    let mut found = among_class(&class, &samples, given, &is_wanted);
    found.extend(copies_of_samples(&class, &samples, given, &is_wanted));
    rank(&mut found);
    found
}

/// Puts the highest score first. Ties are in the order of the names.
pub fn rank(pairs: &mut [Likeness]) {
    fn names(pair: &Likeness) -> [&String; 2] {
        pair.sides.each_ref().map(|side| &side.name)
    }
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| names(a).cmp(&names(b))));
}

/// The samples count for nothing here, so two copies of one are not listed with each other.
fn among_class(
    class: &[&Work],
    samples: &[&Work],
    given: &[Fingerprint],
    is_wanted: impl Fn(&Work, &Work) -> bool,
) -> Vec<Likeness> {
    let mut weights = Weights::without(given.iter().chain(samples.iter().map(|it| &it.code)));
    weights.discount_common(class.iter().map(|work| &work.code));
    let weighed = class.iter().map(|work| Weighed::new(&work.code, &weights)).collect_vec();
    let hashes = class.iter().map(|work| weights.counted_hashes(&work.code)).collect_vec();
    let mut owners = Owners::default();
    hashes.iter().enumerate().for_each(|(index, hashes)| owners.add(index, hashes));

    let candidates_for = |a: usize| {
        let is_candidate = |&(b, shared): &(usize, usize)| {
            let is_one_group = class[a].group.is_some() && class[a].group == class[b].group;
            shared > 0 && a != b && !is_one_group && is_wanted(class[a], class[b])
        };
        let all =
            owners.count(&hashes[a], class.len()).into_iter().enumerate().filter(is_candidate);
        all.k_smallest_by_key(MOST_CANDIDATES, |&(b, shared)| (Reverse(shared), b)).map(
            move |(b, _)| {
                if b < a && class[b].origin == Origin::Student { [b, a] } else { [a, b] }
            },
        )
    };
    let students = class.iter().positions(|work| work.origin == Origin::Student);
    let candidates = students.flat_map(candidates_for).sorted().dedup();
    let scored =
        candidates.map(|[a, b]| Pair { score: weighed[a].score_with(&weighed[b]), works: [a, b] });
    let alike = scored.filter(|pair| pair.score >= LEAST_SCORE);
    let listed =
        limit_pairs_per_work(alike.sorted_by(|a, b| b.score.total_cmp(&a.score)), class.len());
    let likeness = |(Pair { score, works }, others)| Likeness {
        others,
        ..Likeness::new(score, works.map(|index| (class[index], &weighed[index])))
    };
    listed.into_iter().map(likeness).collect()
}

/// Applies `MOST_PAIRS_EACH` to pairs that come best first. Gives each pair that is kept, with the
/// number of other works in its ring.
fn limit_pairs_per_work(pairs: impl Iterator<Item = Pair>, works: usize) -> Vec<(Pair, usize)> {
    let (mut ring_of, mut listed) = ((0..works).collect_vec(), vec![0; works]);
    let mut kept = Vec::new();
    for pair in pairs {
        let [ring, other_ring] = pair.works.map(|work| ring_of[work]);
        if ring != other_ring {
            ring_of.iter_mut().filter(|it| **it == other_ring).for_each(|it| *it = ring);
        } else if pair.works.iter().any(|&work| listed[work] >= MOST_PAIRS_EACH) {
            continue;
        }
        pair.works.iter().for_each(|&work| listed[work] += 1);
        kept.push(pair);
    }
    let sizes = ring_of.iter().counts();
    let others = kept.iter().map(|pair| sizes[&ring_of[pair.works[0]]] - 2).collect_vec();
    kept.into_iter().zip(others).collect()
}

/// Lists each student with the closest sample. It makes no difference how many others copied it.
fn copies_of_samples(
    class: &[&Work],
    samples: &[&Work],
    given: &[Fingerprint],
    is_wanted: impl Fn(&Work, &Work) -> bool,
) -> Vec<Likeness> {
    let weights = Weights::without(given);
    let samples = samples.iter().map(|&it| (it, Weighed::new(&it.code, &weights))).collect_vec();
    let closest = |&student: &&Work| {
        let own = Weighed::new(&student.code, &weights);
        let wanted = samples.iter().filter(|(sample, _)| is_wanted(student, sample));
        // The smallest sample adds only a line to the starter, which is too little to score.
        let scored = wanted.map(|(sample, code)| {
            (if own.is_same_as(code) { 1.0 } else { own.score_with(code) }, *sample, code)
        });
        let (score, sample, code) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (score >= LEAST_SCORE).then(|| Likeness::new(score, [(student, &own), (sample, code)]))
    };
    class.iter().filter(|work| work.origin == Origin::Student).filter_map(closest).collect()
}

impl Likeness {
    fn new(score: f64, [a, b]: [(&Work, &Weighed); 2]) -> Likeness {
        let side = |(work, own): (&Work, &Weighed), other: &Weighed| Side {
            name: work.name.clone(),
            origin: work.origin,
            share: own.share_in(other),
            passages: own.passages_in(other),
            sources: Arc::default(),
        };
        let score = (score * 1000.0).round() / 1000.0;
        Likeness { score, sides: [side(a, b.1), side(b, a.1)], others: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HELPER: &str = "def score(move, legal):\n    \
        return sum(1 for x in legal if x % move == 0) * 3 - len(legal) // move\n";
    const MAIN: &str = "def nextMove(played, legal, left):\n    if not legal:\n        \
        return 11 + 2 * len(played)\n    best = max(legal[1:], key=lambda m: score(m, legal))\n    \
        return best if best > 3 else legal[-1]\n";

    fn pairs_among(sources: &[String]) -> Vec<Likeness> {
        let work = |(index, source): (usize, &String)| Work {
            name: index.to_string(),
            origin: Origin::Student,
            group: None,
            code: Fingerprint::of([("bot.py".into(), source.clone())].into_iter()),
        };
        let works = sources.iter().enumerate().map(work).collect_vec();
        find(&works.iter().collect_vec(), &[], |_, _| true)
    }

    #[test]
    fn the_passages_are_the_matching_lines_and_no_others() {
        let own = "def other(a):\n    while a & 1 or a ** 2 in a:\n        yield [a, a]\n";
        let found =
            pairs_among(&[format!("{HELPER}{MAIN}"), format!("# Mine.\r\n{MAIN}{own}{HELPER}")]);
        let lines = |side: &Side| side.passages.iter().map(|it| (it.first, it.last)).collect_vec();
        assert_eq!(found[0].sides.each_ref().map(lines), [vec![(1, 7)], vec![(2, 6), (10, 11)]]);
    }

    #[test]
    fn a_large_ring_is_listed_whole_in_a_list_that_grows_no_faster() {
        let found = pairs_among(&vec![format!("{HELPER}{MAIN}"); 200]);
        let names = found.iter().flat_map(|pair| &pair.sides).map(|side| &side.name);
        assert_eq!((names.unique().count(), found[0].others), (200, 198));
        assert!(found.len() < 250, "{}", found.len());
    }
}
