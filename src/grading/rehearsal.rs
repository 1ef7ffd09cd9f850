//! A practice mark: a student sits an exam like the real one, drawn from a seed of their own.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::attempt::Attempt;
use super::exam::Exam;
use super::played::Played;
use super::{Marks, Rubric};
use crate::cancel::Cancel;
use crate::class::overrides::Entry;
use crate::error::Result;
use crate::player::{Entrant, Host};
use crate::seed::Seed;

pub struct Rehearsal {
    rubric: Rubric,
    opponents: Vec<Entrant>,
    /// How it differs from the real exam, in sentences.
    pub differences: Vec<String>,
}

impl Rehearsal {
    /// `opponents` are the rubric's, with `None` for each that is not at hand.
    pub fn new(mut rubric: Rubric, opponents: Vec<Option<Entrant>>) -> Result<Rehearsal> {
        let mut differences = Vec::new();
        // The teacher's own positions are the secret of the real exam.
        let puzzles = &mut rubric.puzzles;
        if puzzles.positions_file.take().is_some() && puzzles.weight > 0.0 {
            puzzles.positions.clear();
            if puzzles.count() == 0 {
                let usual = Rubric::parse(b"base = '@default'").expect("it is valid").puzzles;
                (puzzles.tiers, puzzles.per_tier) = (usual.tiers, usual.per_tier);
            }
            differences.push("Your teacher has chosen the real puzzles, which may be easier or harder than these.".into());
        }
        let absent = opponents.iter().filter(|opponent| opponent.is_none()).count();
        if absent > 0 && rubric.games.weight > 0.0 {
            if absent == opponents.len() {
                refuse!(
                    "none of the rubric's opponents is on this site. Ask your teacher to put their files beside rubric.toml"
                );
            }
            let all = opponents.len();
            differences.push(format!(
                "The real games are against {all} opponents, and this site has only {} of them.",
                all - absent
            ));
        }
        Ok(Rehearsal { rubric, opponents: opponents.into_iter().flatten().collect(), differences })
    }

    /// The examples in the feedback link to `playground`. `progress` is told the tests that are
    /// done, and the most that there can be.
    pub fn mark(
        &self,
        bot: &Entrant,
        host: &Host,
        (seed, playground): (Seed, Option<String>),
        cancel: &Cancel,
        progress: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<Marks> {
        let (rubric, rules) = (&Rubric { playground, ..self.rubric.clone() }, &host.rules);
        let exam = Exam::new(rubric, seed, &self.opponents, rules.max_move, cancel)?;
        exam.require_working_opponents(host, cancel)?;
        let (done, most) = (AtomicUsize::new(0), exam.most_tests());
        progress(0, most)?;
        let on_test = &|| progress(most.min(done.fetch_add(1, Ordering::Relaxed) + 1), most);
        let identity = bot.identity();
        let played = &Played::new(&identity, &bot.argument, &[], true);
        let attempt = Attempt { rules, played, live: Some((bot, host)), jobs: 1, cancel, on_test };
        let result = exam.sit(&attempt, Some(played))?;
        let unlisted_imports =
            bot.bundle().map_or(Vec::new(), |it| rubric.unlisted_imports(it, &host.shared));
        let mut marks = Marks { unlisted_imports, ..Marks::blank(bot) }.filled(&exam, &result, &[]);
        if let Some(cause) = marks.cause.as_ref().filter(|_| marks.score.is_none()) {
            refuse!("{cause}");
        }
        marks.set_total(rubric.manual_part().as_ref(), &Entry::default(), None);
        Ok(marks)
    }
}
