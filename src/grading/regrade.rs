//! `--regrade`: applies a changed rubric or changed rules to everybody in a folder.
//!
//! Each mark is worked out again from the student's stored games, and only the tests that have no
//! stored game are played. All the marks and the new settings are saved as one.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde::Serialize;

use super::Marks;
use super::conditions::Conditions;
use super::folder::GradingFolder;
use super::ledger::{Ledger, Member};
use super::outputs::inputs_of;
use super::settings::Settings;
use super::sitting::{Candidate, Sitting};
use crate::error::{Error, Result};
use crate::player::Entrant;
use crate::store::files::differences;
use crate::store::{Copies, Transaction};
use crate::text::counted;

/// A mark that a regrade has changed.
#[derive(Serialize)]
pub struct Moved {
    pub bot: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

/// The new marks, which count for nothing until they are committed.
struct Draft {
    changes: Transaction,
    marks: Vec<Marks>,
}

/// `originals` are the submissions that were also passed to the command. They are used where a
/// stored copy is missing.
pub fn regrade(
    ledger: &mut Ledger,
    originals: &[Member],
    conditions: &Conditions,
) -> Result<Vec<Moved>> {
    let folder = ledger.folder.as_ref().expect("a regrade has a folder");
    let regrade = Regrade { ledger, folder, copies: Copies::of(folder.path()), conditions };
    let (Draft { mut changes, marks }, settings) = match regrade.without_play()? {
        Some(done) => done,
        None => regrade.with_play(originals)?,
    };
    regrade.copies.keep(conditions.own_opponents(), &[])?;
    let folder = ledger.folder.as_mut().expect("a regrade has a folder");
    inputs_of(conditions.options).remember_in(folder.path())?;
    folder.stored.replace_settings(&settings);
    conditions.remember_in(&mut folder.stored.remembered);
    folder.save_settings(&mut changes)?;
    changes.commit()?;
    folder.end_regrade();

    let mut moved = Vec::new();
    for new in marks.into_iter().sorted_by(|a, b| a.bot.cmp(&b.bot)) {
        let (bot, after) = (new.bot.clone(), new.score);
        let before = ledger.marks.insert(bot.clone(), new).and_then(|old| old.score);
        moved.extend((before != after).then_some(Moved { bot, before, after }));
    }
    Ok(moved)
}

struct Regrade<'a> {
    ledger: &'a Ledger,
    folder: &'a GradingFolder,
    copies: Copies,
    conditions: &'a Conditions<'a>,
}

impl Regrade<'_> {
    /// Gives `None` unless the rubric has changed in a way that needs no new game, and so no Python.
    fn without_play(&self) -> Result<Option<(Draft, Settings)>> {
        let Some(rules) = &self.conditions.unchanged_rules else { return Ok(None) };
        let settings = self.conditions.settings(rules);
        // Imports are read from the students' code.
        let stored = self.folder.stored.settings();
        let has_same_imports = stored.is_ok_and(|it| it.rubric.imports == settings.rubric.imports);
        if self.changes_in(&settings).is_empty() || !has_same_imports {
            return Ok(None);
        }
        let (exam, mut draft) = (self.conditions.exam()?, self.new_draft());
        let sitting = Sitting::without_play(self.conditions, &exam, rules);
        let mut lacks_games = false;
        let marked =
            self.mark(&sitting, &self.candidates(&HashMap::new()), &mut draft, |_, error| {
                lacks_games = true;
                Err(error)
            });
        if lacks_games {
            return Ok(None);
        }
        marked?;
        self.tell_of_changes(&settings);
        self.conditions
            .caller
            .status("Every mark was worked out from the stored games, and nothing was played.");
        Ok(Some((draft, settings)))
    }

    fn with_play(&self, originals: &[Member]) -> Result<(Draft, Settings)> {
        let Regrade { ledger, copies, conditions, .. } = self;
        let originals: HashMap<_, _> =
            originals.iter().map(|(_, bot)| (&*bot.name, *bot)).collect();
        let mut restored = Vec::new();
        for Marks { bot, identity, .. } in ledger.marks.values() {
            conditions.caller.cancel.check()?;
            if originals.get(&**bot).is_none_or(|original| original.identity() != *identity) {
                match copies.restore_bot(bot, identity, conditions.scratch) {
                    Err(Error::Input(_)) => {}
                    copy => restored.push(copy?),
                }
            }
        }
        let mut bots = originals;
        bots.extend(restored.iter().map(|bot| (&*bot.name, bot)));
        bots.retain(|_, bot| bot.refusal().is_none_or(|refusal| !refusal.why.hides_the_bot()));

        let host = conditions.start_host(bots.values().copied())?;
        let (settings, exam) = (conditions.settings(&host.rules), conditions.exam()?);
        let (sitting, mut draft) = (Sitting::new(conditions, &exam, &host), self.new_draft());
        let (playable, stored_only): (Vec<_>, Vec<_>) =
            self.candidates(&bots).into_iter().partition(|candidate| candidate.bot.is_some());
        let mut missing = Vec::new();
        self.mark(&sitting, &stored_only, &mut draft, |candidate, _| {
            missing.extend(candidate.blanks.iter().map(|blank| blank.bot.clone()));
            Ok(())
        })?;
        if !missing.is_empty() {
            refuse!(
                "new games must be played, but {} has no complete copy of the work of {}. Nothing was changed. Pass their submissions in this command too. For work that you graded with --student, first run that command again. To drop a student, remove their folder",
                self.folder.path().display(),
                missing.iter().sorted().join("; ")
            );
        }
        sitting.require_working_opponents()?;
        copies.keep(bots.values().copied(), &host.shared)?;
        self.tell_of_changes(&settings);
        let what = format!("Regrading {}", counted(playable.len(), "submission"));
        sitting.announce(&what, "; only the games that have changed are played");
        let mut failure = None;
        self.mark(&sitting, &playable, &mut draft, |candidate, error| {
            let name = &candidate.blanks[0].bot;
            failure.get_or_insert(judge_error!("no mark was changed, since {name} could not be marked: {error}. When that is fixed, run this again"));
            Ok(())
        })?;
        failure.map_or(Ok((draft, settings)), Err)
    }

    fn new_draft(&self) -> Draft {
        Draft { changes: self.folder.begin(), marks: Vec::new() }
    }

    fn changes_in(&self, settings: &Settings) -> Vec<String> {
        let stored = self.folder.stored.settings();
        stored.map_or(vec!["the rubric is new".into()], |stored| differences(&stored, settings))
    }

    fn tell_of_changes(&self, settings: &Settings) {
        self.conditions.caller.status(match &self.changes_in(settings)[..] {
            [] => "The rubric and the rules are unchanged.".into(),
            changes => format!("What has changed:\n  {}", changes.join("\n  ")),
        });
    }

    /// Gives everybody who has a mark, or whose bot is among `bots` and so may get one now.
    fn candidates<'b>(&self, bots: &HashMap<&str, &'b Entrant>) -> Vec<Candidate<'b>> {
        let mut candidates = BTreeMap::new();
        for (name, marks) in &self.ledger.marks {
            let bot = bots.get(&**name).copied();
            let blank = match bot {
                Some(bot) if bot.identity() != marks.identity => Marks::blank(bot),
                None if marks.judged_score().is_none() => continue,
                _ => {
                    let mut unlisted_imports = marks.unlisted_imports.clone();
                    unlisted_imports.retain(|it| !self.conditions.rubric.allows_import(&it.module));
                    Marks { unlisted_imports, ..marks.blanked() }
                }
            };
            // A group sits the exam once.
            let group = self.folder.group_of(name).ok_or(name);
            let key = (group, serde_json::json!(blank.identity).to_string());
            let candidate = candidates.entry(key).or_insert_with(|| Candidate {
                blanks: Vec::new(),
                argument: self
                    .copies
                    .argument_of(name, &blank.identity)
                    .unwrap_or(&blank.file)
                    .into(),
                bot,
                games_files: self.folder.games_files_of(name),
            });
            candidate.blanks.push(blank);
        }
        candidates.into_values().collect()
    }

    /// Adds the candidates' marks to the draft. `on_failure` hears of those who could not be marked.
    fn mark(
        &self,
        sitting: &Sitting,
        candidates: &[Candidate],
        draft: &mut Draft,
        mut on_failure: impl FnMut(&Candidate, Error) -> Result<()>,
    ) -> Result<()> {
        sitting.run(candidates, |index, result| {
            let candidate = &candidates[index];
            let done = match result {
                Ok(done) => done,
                Err(error) => return on_failure(candidate, error),
            };
            if candidate.bot.is_some() && !done.has_same_games {
                self.folder.keep_for_regrade(&candidate.blanks[0].bot, &done.games.marked)?;
            }
            for (position, mut marks) in done.marks.into_iter().enumerate() {
                self.ledger.label(&mut marks);
                self.ledger.save(&mut draft.changes, &marks)?;
                if position > 0 || !done.has_same_games {
                    self.folder.save_games(&mut draft.changes, &marks.bot, &done.games)?;
                }
                let is_other_work = self.ledger.marks[&marks.bot].identity != marks.identity;
                if let Some(bot) = candidate.bot.filter(|_| is_other_work) {
                    self.folder.save_fingerprint(&mut draft.changes, &marks.bot, bot)?;
                }
                draft.marks.push(marks);
            }
            Ok(())
        })
    }
}
