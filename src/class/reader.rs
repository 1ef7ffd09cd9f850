//! From the paths that `grade` and `tournament` are given to the submissions in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::arguments::{Found, export_among_others, is_called, unzipped_among_others};
use super::export::{Export, HandIn};
use super::{Account, Arrival, Recall, Roster, Submission, System};
use crate::caller::Caller;
use crate::error::Result;
use crate::player::BotArg;
use crate::submission::names::is_document;
use crate::submission::{Neighbours, Pick, Search, SeveralBots, Starters};
use crate::text::{counted, first_few, one_line};

pub struct Reader<'a> {
    pub caller: Caller<'a>,
    /// The command's other inputs and outputs.
    pub own_files: Vec<&'a PathBuf>,
    pub temp_folder: &'a Path,
    pub expects: Expects,
    /// What `--entry` picked, and the name or id of the submission that it is in.
    pub entries: &'a [(String, Pick)],
    /// The paths that `--export` named.
    pub exports: &'a [PathBuf],
    pub recall: Recall<'a>,
    pub roster: Option<&'a Roster>,
    /// Whether a path that the roster does not know is left out. It is not if the roster is only
    /// remembered from an earlier run.
    pub needs_owners: bool,
    pub starters: Option<&'a Starters>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expects {
    /// Each member of a group gets a submission.
    Students,
    /// A group gets one submission, and those who handed in no file get none.
    Entrants,
    /// The teacher has named the student, so anything but an export is that student's work.
    Somebody,
    /// A student made the upload, so it is never read as a class, whatever it looks like.
    OneBot,
}

pub(super) fn shown(path: &Path) -> String {
    one_line(&path.to_string_lossy(), 300)
}

impl Reader<'_> {
    /// `others` counts the bots that the command names too, and that need no reading.
    pub fn read(&self, typed: &[PathBuf], others: usize) -> Result<Vec<Submission>> {
        let own_files: Vec<PathBuf> =
            self.own_files.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut found = self.look_at(BotArg::parse_all(typed)?, &own_files, others)?;
        if let Some(roster) = self.roster.filter(|_| self.needs_owners) {
            let path_of = |one: &Found| match one {
                Found::Bot(bot) => bot.path().map(Path::to_owned),
                _ => None,
            };
            found.iter().filter_map(path_of).for_each(|path| self.warn_of_no_owner(roster, &path));
            found.retain(|one| path_of(one).is_none());
            if found.is_empty() {
                refuse!(
                    "the roster matches none of those files and folders, or those inside them. Add a column with the heading submission to the roster, with the name of each student's file or folder"
                );
            }
        }
        let is_plain_path = |one: &&Found| matches!(one, Found::Bot(bot) if bot.path().is_some());
        let plain_paths = found.iter().filter(is_plain_path).count();
        let is_mix = plain_paths + others > 0;
        let is_alone =
            others == 0 && plain_paths == 1 && found.iter().all(|one| matches!(one, Found::Bot(_)));
        let mut class = Vec::new();
        for one in found {
            match one {
                Found::Bot(bot) => {
                    let may_be_a_class =
                        matches!(self.expects, Expects::Students | Expects::Entrants)
                            && is_alone
                            && self.entries.is_empty()
                            && bot.pick() == Pick::default();
                    if let Some(path) = bot.path().filter(|_| may_be_a_class) {
                        self.refuse_a_whole_class(path, &own_files)?;
                    }
                    class.push(Submission::named(bot));
                }
                Found::OfRoster(theirs) => class.extend(theirs),
                Found::Export(bot, export) if !is_mix || self.is_named_as_export(&bot) => class
                    .extend(self.unpack(export, bot.path().unwrap_or(".".as_ref()), &own_files)),
                // A student may hand in a file under the name that Canvas once gave it.
                Found::Export(bot, Export { system: System::Canvas, hand_ins, .. })
                    if hand_ins.len() == 1 =>
                {
                    class.push(Submission::named(bot))
                }
                Found::Export(bot, export) => return Err(export_among_others(&bot, &export)),
                Found::Unzipped { folder, export, .. } if !is_mix => {
                    class.extend(self.submissions_in(&folder, export.hand_ins))
                }
                Found::Unzipped { export, parts, .. } if export.hand_ins.len() == 1 => {
                    class.extend(parts.into_iter().map(Submission::named))
                }
                Found::Unzipped { folder, export, .. } => {
                    return Err(unzipped_among_others(&folder, &export));
                }
            }
        }
        if class.len() + others == 0 {
            refuse!("none of those is a bot. Pass files or folders that define nextMove");
        }
        let mut class = with_latest_only(class, self.caller);
        apply_picks(self.entries, &mut class)?;
        Ok(class)
    }

    /// Gives the submissions among the files and folders that lie in `folder`.
    pub(super) fn submissions_in(&self, folder: &Path, hand_ins: Vec<HandIn>) -> Vec<Submission> {
        let of_hand_in = |hand_in: HandIn| {
            // A single argument keeps the name that any other argument would get.
            let is_single = hand_in.upload.files.is_ok() && hand_in.owners.len() == 1;
            let only =
                hand_in.parts.iter().exactly_one().ok().filter(|it| is_single && !is_document(it));
            let only =
                only.map(|name| BotArg::Path { path: folder.join(name), pick: Pick::default() });
            let submissions = self.submissions_of(hand_in, &Path::new(".").join(folder));
            let named =
                move |one: Submission| Submission { bot: only.clone().unwrap_or(one.bot), ..one };
            submissions.into_iter().map(named)
        };
        hand_ins.into_iter().flat_map(of_hand_in).collect()
    }

    fn unpack(&self, export: Export, path: &Path, own_files: &[PathBuf]) -> Vec<Submission> {
        let system = export.system;
        let count = counted(export.hand_ins.len(), "submission");
        self.caller.status(format!("{} is a {system:?} export of {count}.", shown(path)));
        let is_own = |name: &&PathBuf| {
            path.join(name).canonicalize().is_ok_and(|real| own_files.contains(&real))
        };
        for stray in export.strays.iter().filter(|name| !is_own(name)) {
            self.caller.note(format!("skipped {} in it: {system:?} does not use such names for submissions. If it is a student's work, grade it with --student",
                shown(stray)
            ));
        }
        export.hand_ins.into_iter().flat_map(|one| self.submissions_of(one, path)).collect()
    }

    pub(super) fn submissions_of(
        &self,
        HandIn { upload, owners, note, receipt, .. }: HandIn,
        export: &Path,
    ) -> Vec<Submission> {
        let (upload, is_entrant) = (Arc::new(upload), self.expects == Expects::Entrants);
        if is_entrant && upload.files.is_err() {
            self.caller.note(format!("skipped {}, who handed in no file", upload.name));
            return Vec::new();
        }
        note.iter().for_each(|note| self.caller.note(format!("{} {note}", upload.name)));
        let ids = owners.iter().map(|owner| &owner.student.id);
        let group = (owners.len() > 1).then(|| ids.sorted().join(" "));
        let submission = |account: Account| {
            let name = if is_entrant { &upload.name } else { &account.student.name };
            let names = [name.clone(), format!("{name} ({})", account.student.id)];
            let (upload, export) = (upload.clone(), export.to_owned());
            let bot = BotArg::Upload { upload, export, names, pick: Pick::default() };
            let (account, group) = (Some(account), group.clone());
            let (arrival, receipt) = (Arrival::Exported, receipt.clone());
            Submission { bot, account, group, arrival, pick: None, receipt }
        };
        owners.into_iter().take(if is_entrant { 1 } else { usize::MAX }).map(submission).collect()
    }

    pub(super) fn search(&self) -> Search<'_> {
        let (neighbours, temp_folder) = (Neighbours::None, self.temp_folder);
        Search { neighbours, withheld: &[], all_bots: &[], temp_folder, starters: self.starters }
    }

    fn refuse_a_whole_class(&self, path: &Path, withheld: &[PathBuf]) -> Result<()> {
        let search = Search { withheld, ..self.search() };
        let Some(SeveralBots { folder, names }) = search.several_bots_at(path) else {
            return Ok(());
        };
        let each = match folder {
            Some(folder) => format!("pass {}/*", shell_words::quote(&shown(&folder))),
            None => "unzip it, and pass the unzipped folder as FOLDER/*".into(),
        };
        let or_roster = match self.expects {
            Expects::Students => ", or match them to students with --roster FILE",
            _ => "",
        };
        Err(input_error!(
            "{0} looks like a class, not like one bot. It contains {1}. To treat each as a separate submission, {each}{or_roster}. If it is one person's work, pick the bot, as in {0}:{2}",
            shown(path),
            first_few(&names, 12, ", "),
            names[0],
        ))
    }
}

/// If two exports in one command hold the same student, the later export counts.
fn with_latest_only(mut class: Vec<Submission>, caller: Caller) -> Vec<Submission> {
    let mut seen = HashSet::new();
    class.reverse();
    class.retain(|one| {
        let Some(account) = &one.account else { return true };
        let is_latest = seen.insert(account.key());
        if !is_latest {
            caller.note(format!(
                "{} was passed twice, so only the later submission is used",
                account.student.name
            ));
        }
        is_latest
    });
    class.reverse();
    class
}

fn apply_picks(entries: &[(String, Pick)], class: &mut [Submission]) -> Result<()> {
    for (who, pick) in entries {
        let has_id = |one: &&Submission| {
            one.account.as_ref().is_some_and(|account| account.student.id == *who)
        };
        let has_name = |one: &&Submission| is_called(&one.bot, who);
        let found = class.iter().find(has_id).or(class.iter().filter(has_name).exactly_one().ok());
        let Some(bot) = found.map(|one| one.bot.clone()) else {
            refuse!(
                "--entry: the name or id {} does not match exactly one submission. `grade --list` shows the names and ids",
                one_line(who, 200)
            );
        };
        class
            .iter_mut()
            .filter(|one| one.bot.is_same_as(&bot))
            .for_each(|one| one.pick = Some(pick.clone()));
    }
    Ok(())
}
