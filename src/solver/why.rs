//! The reason for an outcome, in words that a student can follow.

use itertools::join;

use super::infinite::Candidates;
use super::periodicity::{self, Period};
use super::theorems::{Pairing, is_ender, is_quiet_ender, large_prime_factor, quiet_end_reduction};
use super::{Outcome, Solver};
use crate::game::{Gaps, Position};
use crate::text::{counted, grouped, listed};

impl Solver<'_> {
    pub(super) fn why(&self, position: &Position, outcome: Outcome) -> String {
        let sentences = match outcome {
            Outcome::Loss => vec![self.why_lost(position)],
            Outcome::Win(number) => {
                let ender = self
                    .gaps(position)
                    .filter(is_ender)
                    .map(|gaps| self.why_ender(position, &gaps));
                let how = match number {
                    Some(number) => self.why_move_wins(position, number),
                    None => format!(
                        "That proof does not say which move wins, and the search for one {}",
                        self.what_ran_out()
                    ),
                };
                ender.into_iter().chain([how]).collect()
            }
            Outcome::Unknown => vec![self.why_unknown(position)],
        };
        join(sentences, " ")
    }

    fn what_ran_out(&self) -> &'static str {
        match (self.ran_out_of_memory, (self.resources.may_go_on)(self.spent)) {
            (true, _) => "ran out of memory. A larger --memory may settle it.",
            (false, false) => "ran out of time. A larger --time may settle it.",
            (false, true) => "cannot be made, as the position is too large.",
        }
    }

    fn why_unknown(&self, position: &Position) -> String {
        let ran_out = self.what_ran_out();
        match self.gaps(position) {
            Some(gaps) => format!(
                "No theorem settles it, and the search of its {} {ran_out}",
                counted(gaps.count(), "legal move")
            ),
            None if Candidates::of(position).is_short() => format!(
                "It is a short position, so only finitely many moves could win, but their search {ran_out}"
            ),
            None if periodicity::applies_to(position) => format!(
                "Its gcd is 2, so the outcomes of its odd moves eventually repeat, and only finitely many others could win. But the search for a win or a period {ran_out}"
            ),
            None => "It has infinitely many legal moves, so a search can find a win but never rule one out. This one found none. If there is one, a larger --time may find it.".into(),
        }
    }

    fn why_move_wins(&self, position: &Position, number: u32) -> String {
        let child = position.with(number);
        format!("Naming {number} leaves {child}, which is P. {}", self.why_lost(&child))
    }

    fn why_lost(&self, position: &Position) -> String {
        if position.contains(2) && position.contains(3) {
            return "With 2 and 3 gone, only 1 is left, and whoever names it loses.".into();
        }
        if let Some(pairing) = Pairing::of(position).filter(|_| self.is_uncapped(position)) {
            return why_paired(position, pairing);
        }
        let progress = self.infinite.get(position.generators()).filter(|_| self.cap.is_none());
        let basis = progress.and_then(|it| it.rests_on.as_ref()).map(|(below, period)| {
            format!(
                " One line of play leads to {{{}}}, which is P by periodicity: {}.",
                listed(below),
                why_periodic(*period)
            )
        });
        let basis = basis.unwrap_or_default();
        if let Some(period) = progress.and_then(|progress| progress.period) {
            return format!(
                "Its gcd is 2, so by the periodicity theorem the outcomes of its odd moves eventually repeat: {}. Its even moves are finitely many, and the search showed that each of them loses.{basis}",
                why_periodic(period)
            );
        }
        match (self.gaps(position), large_prime_factor(position.gcd())) {
            (Some(gaps), _) => format!(
                "An exact search found a winning reply to each of its {} besides 1.",
                counted(gaps.count() - 1, "legal move")
            ),
            (None, Some(prime)) => format!(
                "Every legal move is coprime to the prime {prime}, and by Hutchings' theorem any two coprime numbers but 2 and 3 are a win for the next player."
            ),
            (None, None) => format!(
                "It is {factor} times the quiet ender {reduced}, which makes it a short position. By the quiet end theorem, a move coprime to {factor} leaves another quiet ender, and so loses, unless it is legal in {reduced}. That leaves finitely many moves to try, and the search showed that each of them loses.{basis}",
                factor = position.gcd(),
                reduced = position.reduced(),
            ),
        }
    }

    fn why_ender(&self, position: &Position, gaps: &Gaps) -> String {
        let t = gaps.largest();
        let quiet = format!(
            "a quiet ender: its largest legal move, {t}, is any other legal move plus a sum of earlier ones, so any other move excludes it"
        );
        let reduction = quiet_end_reduction(position).filter(|_| self.is_uncapped(position));
        let what = match reduction {
            _ if !is_quiet_ender(gaps) => {
                format!("It is an ender: every other legal move excludes its largest, {t}")
            }
            Some(_) if position.generators().len() == 2 => {
                format!("By Hutchings' theorem, two coprime numbers are {quiet}")
            }
            Some((factor, smaller)) => format!(
                "Dividing every number but {} by {factor} gives {{{}}}, a quiet ender. So by the quiet end theorem this too is {quiet}",
                smaller[0],
                join(&smaller, ", ")
            ),
            None => format!("It is {quiet}"),
        };
        format!(
            "{what}. So it is N, by strategy stealing: either {t} wins, or it has a winning reply, and that reply played at once leaves the same position."
        )
    }
}

fn why_periodic(Period { start, length }: Period) -> String {
    let [last, start, length] = [start + length - 2, start, length].map(grouped);
    format!(
        "every odd move up to {last} loses, and from {start} on the replies repeat with a period of {length}"
    )
}

fn why_paired(position: &Position, pairing: Pairing) -> String {
    const MOST_SPELT_OUT: u64 = 41;
    let base = Position::new(&pairing.base());
    let pairs = match position.gaps().filter(|gaps| gaps.count() <= MOST_SPELT_OUT) {
        Some(gaps) => {
            let pairs = gaps.numbers().map(|number| (number, pairing.mate(number)));
            let pairs = pairs.filter(|&(number, mate)| 1 < number && number < mate);
            join(pairs.map(|(number, mate)| format!("({number},{mate})")), ", ")
        }
        None if base.generators() == position.generators() => pairing.pairs().into(),
        None => format!("those that are left of {}", pairing.pairs()),
    };
    format!(
        "By the pairing of {base}, its legal moves besides 1 fall into pairs: {pairs}. Each move can be answered by the other move of its pair, which leaves another P-position, until only 1 is left."
    )
}
