//! Finds out who is to be graded, and which file is each one's bot. No bot runs yet.

use itertools::Itertools;

use super::lists::ClassLists;
use super::outputs::private_inputs;
use super::settings::StoredGrading;
use super::{Marks, Options};
use crate::caller::Caller;
use crate::class::{
    self, Expects, Filling, History, Lists, Named, Reader, Submission, of_students,
};
use crate::error::Result;
use crate::player::{BotArg, Entrant, Lineup};
use crate::sandbox::Scratch;
use crate::setup;
use crate::submission::{Neighbours, Starters};
use crate::text::{counted, one_line};
use crate::verdict::of_refusal;

const MOST_CHOICES_SHOWN: usize = 20;

#[derive(Default)]
pub struct Class {
    pub submissions: Vec<Submission>,
    pub bots: Vec<Entrant>,
    /// The starters that this command names.
    pub given: Vec<Entrant>,
    /// Their code, with that of the starters that earlier runs named.
    pub starters: Starters,
}

/// Gives who and what was found, as blank marks.
pub fn list(options: &Options, caller: Caller) -> Result<Vec<Marks>> {
    let scratch = Scratch::new()?;
    let mut stored = options.out.as_deref().map_or(Ok(None), StoredGrading::read)?;
    let mut lists = ClassLists::read(options, stored.as_ref())?.lists;
    let class = Class::read(options, stored.as_mut(), &mut lists, &scratch, caller)?;
    let members = class.submissions.iter().zip(&class.bots);
    if let Some(book) = lists.gradebook.as_ref().filter(|_| options.gradebook.is_some()) {
        let named: Vec<Named> =
            members.clone().map(|(one, bot)| (&*bot.name, one.account.as_ref())).collect();
        let claims = named.iter().map(|&it| lists.claim(it, None)).collect_vec();
        let how = Filling { is_first: true, overwrites: false };
        match lists.why_nobody_matches(&named) {
            Some(why) => {
                caller.warn(format!("no submission matches a student in the gradebook: {why}"))
            }
            None => book
                .fill(&claims, &mut History::default(), how)
                .warnings()
                .for_each(|it| caller.warn(it)),
        }
    }
    let found = members.map(|(submission, bot)| Marks {
        student: submission.account.as_ref().map(|account| account.student.clone()),
        cause: bot.refusal().map(|refusal| of_refusal(refusal).to_string()),
        ..Marks::blank(bot)
    });
    Ok(found.collect())
}

impl Class {
    /// This also lets the lists see whose the submissions are, the stored ones included.
    pub fn read(
        options: &Options,
        mut stored: Option<&mut StoredGrading>,
        lists: &mut Lists,
        scratch: &Scratch,
        caller: Caller,
    ) -> Result<Class> {
        let given = setup::enter_own(&BotArg::parse_all(&options.starters)?, scratch, &[], caller)?;
        let mut starters =
            stored.as_ref().map(|it| it.remembered.starters.clone()).unwrap_or_default();
        let sources = given.iter().filter_map(Entrant::bundle).flat_map(|bundle| bundle.sources());
        sources.for_each(|source| starters.add(&source));
        if !given.is_empty() && options.bots.is_empty() {
            caller.note(
                "--starter changes which file is marked only if you pass the submissions too",
            );
        }
        let mut withheld = options.play.withheld(options.out.as_deref());
        withheld.extend(private_inputs(options));

        let mut submissions = Vec::new();
        if !options.bots.is_empty() {
            let reader = Reader {
                caller,
                own_files: withheld
                    .iter()
                    .chain(&options.rubric)
                    .chain(&options.starters)
                    .collect(),
                temp_folder: scratch.path(),
                expects: expects(options),
                entries: &options.entries,
                exports: &options.exports,
                recall: &|one| stored.as_ref()?.earlier_pick_in(one),
                roster: lists.roster.as_ref(),
                needs_owners: options.roster.is_some() && expects(options) == Expects::Students,
                starters: Some(&starters),
            };
            submissions = reader.read(&options.bots, 0)?;
        }
        let enrolled = stored.iter_mut().flat_map(|stored| stored.submissions.accounts_mut());
        lists.meet(
            enrolled.chain(submissions.iter_mut().filter_map(|it| it.account.as_mut())).collect(),
        );
        if !options.students.is_empty() {
            let enrolled = stored.as_ref().map(|stored| &stored.submissions);
            submissions = of_students(submissions, &options.students, enrolled, lists)?;
        }
        if options.is_for_gradescope && submissions.len() > 1 {
            refuse!(
                "--gradescope is for one submission, and there are {}. If they are the files of one bot, pass the folder that contains them",
                submissions.len()
            );
        }
        let (neighbours, cancel) = (Neighbours::None, caller.cancel);
        let lineup =
            Lineup { scratch, neighbours, withheld: &withheld, starters: Some(&starters), cancel };
        let recall = &|one: &Submission| stored.as_ref()?.earlier_pick_in(one);
        let bots = class::enter_all(&lineup, &submissions, recall)?;
        tell_of_choices(&bots, caller);
        Ok(Class { submissions, bots, given, starters })
    }
}

fn expects(options: &Options) -> Expects {
    match (options.is_for_gradescope, &options.students[..]) {
        (true, []) => Expects::OneBot,
        (false, []) => Expects::Students,
        _ => Expects::Somebody,
    }
}

fn tell_of_choices(bots: &[Entrant], caller: Caller) {
    let choices = bots.iter().filter_map(|bot| {
        let bundle = bot.bundle().filter(|bundle| !bundle.passed_over().is_empty())?;
        let marked = one_line(bundle.chosen.as_ref().unwrap_or(&bundle.entry), 200);
        Some(format!("\n  {}: {marked}, and not {}", bot.name, bundle.passed_over().join(" or ")))
    });
    let choices = choices.collect_vec();
    if !choices.is_empty() {
        caller.note(format!(
            "in {} there is more than one bot, so the judge chose one by its file name. To choose another, add --entry NAME=FILE. If you handed one of them out, add --starter.{}{}",
            counted(choices.len(), "submission"),
            choices.iter().take(MOST_CHOICES_SHOWN).join(""),
            if choices.len() > MOST_CHOICES_SHOWN { "\n  …" } else { "" },
        ));
    }
}
