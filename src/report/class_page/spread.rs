//! How the marks are spread: a histogram of the totals, and the quartiles of each part.

use itertools::Itertools;
use serde::Serialize;

use crate::grading::Marks;

const BINS: usize = 10;

/// A section of the exam, or the part that the teacher marks.
pub struct Part {
    pub name: String,
    max: f64,
}

/// Gives each part's name, its marks if it has any yet, and its maximum.
fn parts_of(marks: &Marks) -> impl Iterator<Item = (&String, Option<f64>, f64)> {
    let sections = marks.sections.iter().map(|it| (&it.name, Some(it.score), it.max));
    sections.chain(marks.manual.iter().map(|it| (&it.name, it.score, it.max)))
}

pub fn parts(class: &[&Marks]) -> Vec<Part> {
    let fullest = class.iter().max_by_key(|marks| parts_of(marks).count());
    let parts = fullest.into_iter().flat_map(|marks| parts_of(marks));
    parts.map(|(name, _, max)| Part { name: name.clone(), max }).collect()
}

impl Part {
    pub fn score_in(&self, marks: &Marks) -> Option<f64> {
        parts_of(marks).find(|&(name, _, max)| (name, max) == (&self.name, self.max))?.1
    }
}

#[derive(Serialize)]
pub struct Histogram {
    /// It is false if nobody has a total yet, and the bots' own marks are counted instead.
    has_totals: bool,
    bins: Vec<Bin>,
}

#[derive(Serialize)]
struct Bin {
    from: usize,
    to: usize,
    count: usize,
    /// It is a percentage of the tallest bar's.
    height: usize,
}

impl Histogram {
    pub fn of(class: &[&Marks]) -> Histogram {
        let has_totals = class.iter().any(|marks| marks.score.is_some());
        let scores =
            class.iter().filter_map(|it| if has_totals { it.score } else { it.judged_score() });
        let width = 100 / BINS;
        let counts = scores.counts_by(|score| (score as usize / width).min(BINS - 1));
        let tallest = counts.values().copied().max().unwrap_or(1);
        let bin = |index: usize| {
            let count = counts.get(&index).copied().unwrap_or(0);
            Bin {
                from: index * width,
                to: (index + 1) * width,
                count,
                height: 100 * count / tallest,
            }
        };
        Histogram { has_totals, bins: (0..BINS).map(bin).collect() }
    }
}

#[derive(Serialize)]
pub struct Spread<'a> {
    name: &'a str,
    max: String,
    mean: String,
    /// The lowest mark, the three quartiles and the highest mark.
    marks: [String; 5],
    /// The five values of `marks`, as percentages of the maximum.
    places: [f64; 5],
}

pub fn of_each_part<'a>(class: &[&Marks], parts: &'a [Part]) -> Vec<Spread<'a>> {
    let total = Spread::of("total", 100.0, class.iter().filter_map(|marks| marks.score));
    let of_part = |part: &'a Part| {
        Spread::of(&part.name, part.max, class.iter().filter_map(|marks| part.score_in(marks)))
    };
    total.into_iter().chain(parts.iter().filter_map(of_part)).collect()
}

impl<'a> Spread<'a> {
    fn of(name: &'a str, max: f64, scores: impl Iterator<Item = f64>) -> Option<Spread<'a>> {
        let scores = scores.sorted_by(f64::total_cmp).collect_vec();
        let last = scores.len().checked_sub(1)?;
        // A quartile that falls between two marks is interpolated, as a spreadsheet does it.
        let five = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let place = share * last as f64;
            let [below, above] = [place.floor(), place.ceil()].map(|it| scores[it as usize]);
            below + (above - below) * place.fract()
        });
        let shown = |mark: f64| format!("{mark:.1}");
        Some(Spread {
            name,
            max: shown(max),
            mean: shown(scores.iter().sum::<f64>() / scores.len() as f64),
            marks: five.map(shown),
            places: five.map(|mark| if max > 0.0 { (100.0 * mark / max).round() } else { 0.0 }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_are_interpolated_and_full_marks_fall_in_the_last_bin() {
        let class = [Some(0.0), Some(10.0), None, Some(39.9), Some(100.0)];
        let class = class.map(|score| Marks { score, ..Marks::default() });
        let class = class.iter().collect_vec();
        let total = &of_each_part(&class, &[])[0];
        assert_eq!(total.marks, ["0.0", "7.5", "24.9", "54.9", "100.0"]);
        let counts = Histogram::of(&class).bins.iter().map(|bin| bin.count).collect_vec();
        assert_eq!(counts, [1, 1, 0, 1, 0, 0, 0, 0, 0, 1]);
    }
}
