//! Pairs of submissions whose code is the same but for names, comments and layout.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use crate::submission::{Fingerprint, Run, handouts};

/// With fewer runs of its own, a bot is a line or two that anybody might write.
const LEAST_RUNS: usize = 25;
/// How much of the shorter bot must be shared, and of the longer unless the shared part is long.
const LEAST_SHARES: [f64; 2] = [0.9, 0.8];
const LONG: usize = 150;
/// Whoever is like more than this many is listed with the closest only, or the list could be
/// as long as the square of the class.
const MOST_PAIRS_EACH: usize = 10;

pub struct Work {
    pub name: String,
    /// Members of one group are not compared.
    pub group: Option<String>,
    pub code: Fingerprint,
}

pub struct Likeness {
    pub sides: [Side; 2],
    /// How many more submissions resemble the second one, but are not listed.
    pub others: usize,
}

pub struct Side {
    pub name: String,
    /// The fraction of its own code that the other side has too.
    pub share: f64,
    /// Each file, with the first and the last line that is shared.
    pub passages: Vec<(String, u32, u32)>,
}

/// `given` is code that everybody had, beside the judge's own starter and samples.
pub fn find(mut class: Vec<Work>, given: &[Fingerprint]) -> Vec<Likeness> {
    let ours = Fingerprint::of(handouts::all().map(|source| (String::new(), source.to_owned())));
    let given: HashSet<u64> =
        given.iter().chain([&ours]).flat_map(|code| &code.runs).map(|run| run.0).collect();
    class.iter_mut().for_each(|work| work.code.runs.retain(|run| !given.contains(&run.0)));
    class.retain(|work| work.code.runs.len() >= LEAST_RUNS);
    let mut owners: HashMap<u64, Vec<u32>> = HashMap::new();
    let mut pairs = Vec::new();
    for (index, work) in class.iter().enumerate() {
        let mut shared = vec![0; index];
        for run in &work.code.runs {
            let owners = owners.entry(run.0).or_default();
            owners.iter().for_each(|&other| shared[other as usize] += 1);
            owners.push(index as u32);
        }
        let earlier = class.iter().zip(shared);
        let mut alike =
            earlier.filter(|(other, shared)| are_alike(other, work, *shared)).collect_vec();
        let mut others = 0;
        if alike.len() > MOST_PAIRS_EACH {
            others = alike.len() - 1;
            let closest = alike.into_iter().min_by_key(|&(_, shared)| std::cmp::Reverse(shared));
            alike = Vec::from_iter(closest);
        }
        let sides = alike.into_iter().map(|(other, _)| [side(other, work), side(work, other)]);
        pairs.extend(sides.map(|sides| Likeness { sides, others }));
    }
    pairs
}

fn are_alike(a: &Work, b: &Work, shared: usize) -> bool {
    let (a_runs, b_runs) = (a.code.runs.len(), b.code.runs.len());
    let [of_shorter, of_longer] =
        [a_runs.min(b_runs), a_runs.max(b_runs)].map(|runs| shared as f64 / runs as f64);
    of_shorter >= LEAST_SHARES[0]
        && (of_longer >= LEAST_SHARES[1] || shared >= LONG)
        && (a.group.is_none() || a.group != b.group)
}

fn side(work: &Work, other: &Work) -> Side {
    let is_shared = |run: &&Run| other.code.runs.binary_search_by_key(&run.0, |run| run.0).is_ok();
    let (mut passages, mut count) = (BTreeMap::new(), 0);
    for &Run(_, file, first, last) in work.code.runs.iter().filter(is_shared) {
        let lines: &mut (u32, u32) = passages.entry(file).or_insert((first, last));
        (*lines, count) = ((lines.0.min(first), lines.1.max(last)), count + 1);
    }
    let passage = |(file, (first, last))| (work.code.files[usize::from(file)].clone(), first, last);
    let share = f64::from(count) / work.code.runs.len() as f64;
    Side { name: work.name.clone(), share, passages: passages.into_iter().map(passage).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HELPER: &str = "def score(move, legal):\n    return sum(1 for x in legal if x % move == 0) * 3 - len(legal) // move\n";
    const MAIN: &str = "def nextMove(played, legal, left):\n    if not legal:\n        return 11 + 2 * len(played)\n    \
        best = max(legal[1:], key=lambda m: score(m, legal))\n    return best if best > 3 else legal[-1]\n";

    fn code(source: &str) -> Fingerprint {
        Fingerprint::of([("bot.py".into(), source.into())].into_iter())
    }

    fn pairs(sources: &[String], given: &[Fingerprint]) -> Vec<String> {
        let work = |(index, source): (usize, &String)| Work {
            name: index.to_string(),
            group: None,
            code: code(source),
        };
        let found = find(sources.iter().enumerate().map(work).collect(), given);
        found.iter().map(|pair| pair.sides.iter().map(|side| &side.name).join("")).collect()
    }

    #[test]
    fn names_comments_layout_and_order_hide_nothing() {
        let disguised =
            format!("\"\"\"Mine.\"\"\"\r\nimport math\n{MAIN}\n\n# Scores a move.\n{HELPER}")
                .replace("legal", "list")
                .replace("score", "f")
                .replace("    ", "\t")
                .replace("11 + 2 * len(played)", "(11+2*\n  len(played,))  # odd");
        let other =
            format!("{HELPER}{MAIN}").replace("max", "min").replace("== 0) * 3", "> 2) + move");
        assert_eq!(pairs(&[format!("{HELPER}{MAIN}"), other, disguised], &[]), ["02"]);
    }

    #[test]
    fn what_everybody_was_given_counts_for_nothing() {
        let copies =
            handouts::all().flat_map(|source| [source.to_owned(), source.replace("legal", "ok")]);
        assert_eq!(pairs(&copies.collect_vec(), &[]), [""; 0]);
        let twice = [format!("{HELPER}{MAIN}"), format!("{HELPER}{MAIN}")];
        assert_eq!(pairs(&twice, &[code(&twice[0])]), [""; 0]);
        // Handed-out code must not hide the shared code beside it, either.
        let padded = handouts::all().take(2).map(|source| format!("{source}{HELPER}"));
        assert_eq!(pairs(&padded.collect_vec(), &[]), ["01"]);
    }

    #[test]
    fn many_copies_give_a_list_that_grows_with_them_and_no_faster() {
        assert_eq!(pairs(&vec![MAIN.to_owned(); 200], &[]).len(), 55 + 189);
    }
}
