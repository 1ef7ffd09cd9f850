//! What each argument of `grade` or `tournament` seems to be: a submission, or a class's export.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::export::Export;
use super::reader::shown;
use super::{Expects, Reader, Submission};
use crate::error::{Error, Result};
use crate::player::BotArg;
use crate::store::inputs::is_judges_output;
use crate::store::outputs::resolved;
use crate::submission::names::is_document;
use crate::submission::{Pick, why_no_submission};
use crate::text::{counted, one_line};

/// An argument, or the files of an unzipped export that a glob has named one by one.
pub enum Found {
    Bot(BotArg),
    /// The roster has said whose these are.
    OfRoster(Vec<Submission>),
    /// It looks like an export, but an entrant can make their own upload look like one.
    Export(BotArg, Export),
    Unzipped {
        folder: PathBuf,
        export: Export,
        parts: Vec<BotArg>,
    },
}

impl Reader<'_> {
    /// Says what each argument seems to be, and leaves out those that are no submissions.
    pub(super) fn look_at(
        &self,
        mut bots: Vec<BotArg>,
        own_files: &[PathBuf],
        others: usize,
    ) -> Result<Vec<Found>> {
        // A glob may match an export that `--export` names too.
        let mut seen = HashSet::new();
        bots.retain(|bot| !self.is_named_as_export(bot) || seen.insert(bot.real_path()));
        let finds_classes = self.expects != Expects::OneBot;
        let mut found = if finds_classes { self.take_unzipped(&mut bots)? } else { Vec::new() };
        if let Some(roster) = self.roster.filter(|_| finds_classes) {
            let class = self.take_by_roster(roster, &mut bots, own_files)?;
            found.extend((!class.is_empty()).then_some(Found::OfRoster(class)));
        }
        let paths = bots.iter().map(BotArg::path).collect_vec();
        let is_glob = bots.len() + found.len() + others > 1;
        let is_a_list = is_glob
            || (self.expects == Expects::Students
                && paths.iter().flatten().any(|it| is_document(it)));
        let reasons = why_no_submission(&paths, own_files, is_a_list);
        for (reason, bot) in reasons.into_iter().zip(bots) {
            let is_named = self.is_named_as_export(&bot);
            let is_output = is_glob && bot.path().is_some_and(is_judges_output);
            let reason = is_output.then_some("an earlier run of the judge wrote it").or(reason);
            if let Some(reason) = reason.filter(|_| !is_named) {
                self.caller.note(format!("skipped {}: {reason}", one_line(&bot.to_string(), 300)));
                continue;
            }
            let path = bot.path().filter(|_| is_named || (finds_classes && !self.has_pick(&bot)));
            match path.map(|path| Export::at(path, &self.search())).transpose()?.flatten() {
                Some(export) => found.push(Found::Export(bot, export)),
                None => found.push(Found::Bot(bot)),
            }
        }
        let is_false_export =
            |one: &&Found| matches!(one, Found::Bot(bot) if self.is_named_as_export(bot));
        if let Some(Found::Bot(bot)) = found.iter().find(is_false_export) {
            refuse!(
                "--export {} is not an export from Canvas, Moodle, Blackboard, Brightspace or Gradescope. If it is one submission, pass it without --export",
                one_line(&bot.to_string(), 300)
            );
        }
        Ok(found)
    }

    pub(super) fn is_named_as_export(&self, bot: &BotArg) -> bool {
        self.exports.iter().any(|path| bot.path().map(resolved) == Some(resolved(path)))
    }

    /// Whether the user has picked a file or a class in it, which says that it is one submission.
    fn has_pick(&self, bot: &BotArg) -> bool {
        bot.pick() != Pick::default()
            || self.entries.iter().any(|(who, _)| is_called(bot, who))
            || (self.recall)(&Submission::named(bot.clone())).is_some()
    }

    /// Takes out of `bots` the files of an export that a glob has named one by one.
    fn take_unzipped(&self, bots: &mut Vec<BotArg>) -> Result<Vec<Found>> {
        let is_plain =
            |bot: &&BotArg| bot.pick() == Pick::default() && !self.is_named_as_export(bot);
        let plain = bots.iter().filter(is_plain).filter_map(BotArg::path);
        let folders = plain.map(|path| (path.parent().unwrap_or(path), path)).into_group_map();
        let (mut found, mut taken) = (Vec::new(), HashSet::new());
        for (folder, paths) in folders.into_iter().sorted_by_key(|(folder, _)| {
            bots.iter().position(|bot| bot.path().and_then(Path::parent) == Some(folder))
        }) {
            let export = Export::of_paths(&paths, &self.search())?;
            let Some(export) = export
                .filter(|export| export.hand_ins.len() > 1 || self.expects != Expects::Entrants)
            else {
                continue;
            };
            let strays: HashSet<PathBuf> =
                export.strays.iter().map(|name| folder.join(name)).collect();
            let paths =
                paths.into_iter().filter(|&path| !strays.contains(path)).map(Path::to_owned);
            taken.extend(paths.clone());
            let parts = paths.map(|path| BotArg::Path { path, pick: Pick::default() }).collect();
            found.push(Found::Unzipped { folder: folder.to_owned(), export, parts });
        }
        bots.retain(|bot| bot.path().is_none_or(|path| !taken.contains(path)));
        Ok(found)
    }
}

pub fn export_among_others(bot: &BotArg, Export { system, hand_ins, .. }: &Export) -> Error {
    let quoted = |word: &str| shell_words::quote(&one_line(word, 300)).into_owned();
    let path = quoted(&bot.to_string());
    input_error!(
        "{path} looks like a {system:?} export of {}, but you passed other submissions too.\n\
        If it is your class's export, add --export {path}\n\
        If it is one person's work, pick the file that is their bot with --entry {path}=FILE",
        counted(hand_ins.len(), "submission"),
    )
}

pub fn unzipped_among_others(folder: &Path, Export { system, hand_ins, .. }: &Export) -> Error {
    let folder = if folder.as_os_str().is_empty() { ".".into() } else { shown(folder) };
    let example = hand_ins.iter().flat_map(|hand_in| &hand_in.parts).next();
    input_error!(
        "{} in {folder} are named as in a {system:?} export, but you passed other submissions too.\n\
        If they are your class's export, pass the folder with --export {} instead of its files\n\
        If each file is a submission of its own, rename those that look like {}",
        counted(hand_ins.len(), "submission"),
        shell_words::quote(&folder),
        example.map(|name| shown(name)).unwrap_or_default(),
    )
}

/// Whether `--entry` means this bot, by its name or its path.
pub fn is_called(bot: &BotArg, who: &String) -> bool {
    bot.possible_names().contains(who) || bot.path() == Some(Path::new(who))
}
