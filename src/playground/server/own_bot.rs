//! The bot that `serve` was given first, which the page opens in its editor.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Blame, Result};
use crate::player::{BotArg, Lineup};
use crate::playground::draft::Draft;
use crate::submission::Shared;
use crate::verdict::of_refusal;

/// Reads it afresh, since its author may have changed it in another editor.
pub fn read(bot: &BotArg, lineup: &Lineup) -> Result<Draft> {
    let path = bot.path().ok_or_else(|| judge_error!("{bot} has no files"))?;
    let entrant = lineup.enter(std::slice::from_ref(bot))?.remove(0);
    let neighbours =
        entrant.imported_neighbours().iter().map(|(name, _)| path.with_file_name(name));
    let (mut files, mut names) = (Vec::new(), Vec::new());
    for path in [PathBuf::from(path)].into_iter().chain(neighbours) {
        let copy = Shared::of_path(lineup.scratch, &path, lineup.withheld)?;
        let copy = copy.map_err(|refusal| input_error!("{}", of_refusal(&refusal)))?;
        for name in copy.files.file_names() {
            let bytes = copy.files.bytes_of(name).or_judge(|| lineup.scratch.write_failure())?;
            files.push((name.display().to_string(), Arc::from(bytes)));
        }
        names.push(copy.name);
    }
    let mut pick = bot.pick();
    // A neighbour may be a bot too.
    if names.len() > 1 {
        pick.file = Some(names[0].clone());
    }
    Ok(Draft::new(names.swap_remove(0), files, pick))
}
