//! Finds out who is to be graded, and reads their gradebook. No bot runs yet.

use super::folder::{GRADEBOOK_FILE, StoredGrading};
use super::{Marks, Options};
use crate::caller::Caller;
use crate::class::{self, Expects, Gradebook, Reader, Submission, Target, of_students};
use crate::error::{Blame, Result};
use crate::player::{Entrant, Lineup};
use crate::rules::Bytes;
use crate::sandbox::Scratch;
use crate::store::files::read_file;
use crate::store::outputs::resolved;
use crate::submission::Neighbours;
use crate::verdict::of_refusal;

const LARGEST_GRADEBOOK: Bytes = Bytes(32 << 20);

/// Gives who and what was found, as blank marks.
pub fn list(options: &Options, caller: Caller) -> Result<Vec<Marks>> {
    let (scratch, stored) = (Scratch::new()?, StoredGrading::in_out_folder(options)?);
    let book = read_gradebook(options, stored.as_ref())?.map(|(book, _)| book);
    let (class, bots) = read_class(options, stored.as_ref(), book.as_ref(), &scratch, caller)?;
    if let Some(book) = book.filter(|_| options.gradebook.is_some()) {
        let rows =
            class.iter().zip(&bots).map(|(one, bot)| (&*bot.name, one.account.as_ref(), None));
        book.fill(rows).unmatched().into_iter().for_each(|line| caller.warn(line));
    }
    let found = class.iter().zip(&bots).map(|(submission, bot)| Marks {
        student: submission.account.as_ref().map(|account| account.student.clone()),
        cause: bot.refusal().map(|refusal| of_refusal(refusal).to_string()),
        ..Marks::blank(bot)
    });
    Ok(found.collect())
}

pub fn read_class(
    options: &Options,
    stored: Option<&StoredGrading>,
    gradebook: Option<&Gradebook>,
    scratch: &Scratch,
    caller: Caller,
) -> Result<(Vec<Submission>, Vec<Entrant>)> {
    let mut withheld = options.play.withheld(options.out.as_deref());
    withheld.extend(options.gradebook_file().map(|path| resolved(path)));
    let own_files = withheld.iter().chain(&options.rubric).chain(&options.starters).collect();
    let roster = stored.map(|stored| &stored.submissions);
    let recall = &|one: &Submission| roster?.pick_in(one, options.out.as_ref()?);
    let expects = match (options.is_for_gradescope, &options.students[..]) {
        (true, []) => Expects::OneBot,
        (false, []) => Expects::Students,
        _ => Expects::Somebody,
    };
    let (temp_folder, entries, exports) = (scratch.path(), &options.entries, &options.exports);
    let reader = Reader { caller, own_files, temp_folder, expects, entries, exports, recall };
    let mut class = reader.read(&options.bots, 0)?;
    if !options.students.is_empty() {
        class = of_students(class, &options.students, roster, gradebook)?;
    }
    if options.is_for_gradescope && class.len() > 1 {
        refuse!(
            "--gradescope is for one submission, and there are {}. Name their folder as one bot",
            class.len()
        );
    }
    let (neighbours, cancel) = (Neighbours::None, caller.cancel);
    let lineup = Lineup { scratch, neighbours, withheld: &withheld, cancel };
    let bots = class::enter_all(&lineup, &class, recall)?;
    Ok((class, bots))
}

/// Without `--gradebook`, this gives the one that an earlier run filled, to keep it up to date.
pub fn read_gradebook(
    options: &Options,
    stored: Option<&StoredGrading>,
) -> Result<Option<(Gradebook, Target)>> {
    let filled = options.out.as_ref().map(|out| out.join(GRADEBOOK_FILE)).filter(|it| it.exists());
    let earlier = || filled.zip(stored?.gradebook.clone());
    let Some((path, target)) = options.gradebook.clone().or_else(earlier) else {
        return Ok(None);
    };
    let book = Gradebook::read(&read_file(&path, LARGEST_GRADEBOOK)?, &target);
    let book = book.or_input(|| format!("cannot fill the gradebook {}", path.display()))?;
    let target = Target { column: book.column_name(), ..target };
    Ok(Some((book, target)))
}
