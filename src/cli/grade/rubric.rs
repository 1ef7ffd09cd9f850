//! The rubric that a command means, and its opponents.

use std::path::Path;

use super::Args;
use crate::cli::console;
use crate::cli::inputs::read_file;
use crate::error::{Blame, Error, Result};
use crate::grading::{DEFAULT_RUBRIC, Rubric, StoredGrading, built_in_rubric};
use crate::player::BotArg;
use crate::rules::Bytes;

/// A file of that name wins.
fn built_in_name(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| name.starts_with('@') && !path.exists())
}

pub fn text_to_print(args: &Args) -> Result<&'static str> {
    let name = args.rubric.as_deref().map_or(Some(DEFAULT_RUBRIC), built_in_name);
    let name =
        name.ok_or("--print-rubric prints a built-in one. Give --rubric such as @advanced".into());
    name.and_then(built_in_rubric).map_err(Error::Input)
}

/// Without `--rubric`, a stored grading keeps the built-in one that it began with.
pub fn read_rubric(args: &Args, stored: Option<&StoredGrading>) -> Result<Rubric> {
    let stored = stored.map(StoredGrading::rubric);
    let built_in = |name| built_in_rubric(name).map(Vec::from).map_err(Error::Input);
    let text = match &args.rubric {
        None => built_in(stored.map_or(DEFAULT_RUBRIC, |rubric| &rubric.base)),
        Some(path) => built_in_name(path).map_or_else(|| read_file(path, Bytes(1 << 20)), built_in),
    };
    let mut rubric = Rubric::parse(&text?).or_input(|| "the rubric is wrong".into())?;
    if let Some(clock) = args.rules.clock {
        (rubric.robustness.clock, rubric.puzzles.clock, rubric.games.clock) = (clock, clock, clock);
    }
    rubric.startup = args.rules.startup.unwrap_or(rubric.startup);
    Ok(stored.filter(|stored| stored.sets_same_exam_as(&rubric)).cloned().unwrap_or(rubric))
}

pub fn rivals_of(rubric: &Rubric, args: &Args) -> Result<Vec<BotArg>> {
    let folder = args.rubric.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let locate = |name: &String| {
        let path = if name.starts_with('@') { name.into() } else { folder.join(name) };
        let mut rival = BotArg::parse_unattended(&path)?;
        if rubric.has_first_champion() && rival.keep_first_champion() {
            console::note(
                "note: in a rubric on @classic, @champion is the one that is now @veteran, so that no mark shifts. Today's is @champion:2",
            );
        }
        Ok(rival)
    };
    let rivals = rubric.games.opponents.iter().map(locate).collect::<Result<_>>();
    rivals.or_input(|| "the rubric's games.opponents is wrong".into())
}
