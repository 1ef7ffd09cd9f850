//! A practice mark: a student sits an exam like the real one, drawn from a seed of their own.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::attempt::Attempt;
use super::exam::Exam;
use super::played::Played;
use super::{Marks, Rubric};
use crate::cancel::Cancel;
use crate::class::overrides::Entry;
use crate::error::{Error, Result};
use crate::player::{Entrant, Host};
use crate::seed::Seed;
use crate::text::in_words;
use crate::workers::Slots;

pub struct PracticeMark {
    pub rubric: Rubric,
    opponents: Vec<Entrant>,
    /// How it differs from the real exam, in sentences.
    differences: Vec<String>,
}

impl PracticeMark {
    /// `opponents` are the rubric's, with `None` for each that is not at hand.
    pub fn new(mut rubric: Rubric, opponents: Vec<Option<Entrant>>) -> Result<PracticeMark> {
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
        let named = rubric.games.opponents.iter().zip(&opponents);
        let absent = Vec::from_iter(named.filter(|(_, it)| it.is_none()).map(|(name, _)| name));
        if !absent.is_empty() && rubric.games.weight > 0.0 {
            let names = in_words(&absent);
            if absent.len() == opponents.len() {
                refuse!(
                    "this site does not have the rubric's opponents: {names}. Please tell your teacher. Each is either a file beside rubric.toml, or a built-in with an @, such as @parity"
                );
            }
            differences.push(format!(
                "The real games are also against {names}, which this site does not have."
            ));
        }
        Ok(PracticeMark {
            rubric,
            opponents: opponents.into_iter().flatten().collect(),
            differences,
        })
    }

    /// The examples in the feedback link to `playground`. `progress` is told the tests that are
    /// done, and the most that there can be. The marks come with notes on how far to trust them.
    pub fn mark(
        &self,
        bot: &Entrant,
        host: &Host,
        (seed, playground): (Seed, Option<String>),
        cancel: &Cancel,
        progress: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<(Marks, Vec<String>)> {
        let (rubric, rules) = (&Rubric { playground, ..self.rubric.clone() }, &host.rules);
        let exam = Exam::new(rubric, seed, &self.opponents, rules.max_move, cancel)?;
        exam.require_working_opponents(host, cancel).map_err(|error| match error {
            Error::Interrupted => error,
            error => input_error!("one of your teacher's opponents cannot play here, so please tell your teacher\n{error}"),
        })?;
        let (done, most) = (AtomicUsize::new(0), exam.most_tests(true));
        progress(0, most)?;
        let on_test = &|| progress(most.min(done.fetch_add(1, Ordering::Relaxed) + 1), most);
        let identity = bot.identity();
        let played = &Played::new(&identity, &bot.argument, &[], true);
        let attempt = Attempt {
            rules,
            played,
            live: Some((bot, host)),
            jobs: 1,
            slots: &Slots::new(1),
            cancel,
            on_test,
        };
        let result = exam.sit(&attempt, Some(played))?;
        let unlisted_imports =
            bot.bundle().map_or(Vec::new(), |it| rubric.unlisted_imports(it, &host.shared));
        let mut marks = Marks { unlisted_imports, ..Marks::blank(bot) }.filled(&exam, &result, &[]);
        if let Some(cause) = marks.cause.as_ref().filter(|_| marks.score.is_none()) {
            refuse!("{cause}");
        }
        marks.set_total(rubric.manual_part().as_ref(), &Entry::default(), None);
        let gift = result.opponent_forfeit().map(|verdict| {
            format!("An opponent forfeited a game, so this mark may be too high. Please tell your teacher: {verdict}.")
        });
        Ok((marks, self.differences.iter().cloned().chain(gift).collect()))
    }
}
