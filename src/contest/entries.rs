//! The zip of the entries that the organiser downloads.

use std::fs::File;
use std::io::{self, Seek};

use jiff::Timestamp;

use super::UPLOADS;
use super::state::Contest;
use super::uploads::StoredBot;
use crate::error::{Result, write_failure};
use crate::report::csv;
use crate::store::files::nameless_draft_for;
use crate::store::zip::Zip;
use crate::text::slug;

/// Gives a nameless file, with each entrant's last accepted upload and a table of whose is which.
pub fn zip(contest: &Contest) -> Result<File> {
    let (state, mut bots, mut rows) = (contest.state(), Vec::new(), Vec::new());
    for index in state.facts().accounts.iter().flat_map(|account| account.current) {
        let (version, bot) = (&state.facts().versions[index], StoredBot::of(state.facts(), index));
        let folder = if state.facts().is_playing(index) { "entries" } else { "disqualified" };
        let path = format!("{folder}/{}/{}", slug(&bot.name, None), bot.upload.file);
        rows.push(vec![
            bot.name.clone(),
            path.clone(),
            version.number.to_string(),
            format!("{:.0}", version.at),
            bot.upload.receipt.clone(),
        ]);
        bots.push((path, version.at, bot));
    }
    drop(state);
    let failure = |cause: io::Error| write_failure(&contest.folder, &cause);
    let mut file =
        nameless_draft_for(&contest.folder.join(UPLOADS).join("entries")).map_err(failure)?;
    let mut zip = Zip::new(&mut file);
    let table = csv::table(&["name", "file", "version", "uploaded", "receipt"], rows);
    zip.add("entrants.csv", &table, Timestamp::now().as_second()).map_err(failure)?;
    for (path, at, bot) in bots {
        zip.add(&path, &bot.bytes()?, at.as_second()).map_err(failure)?;
    }
    zip.finish().map_err(failure)?;
    file.rewind().map_err(failure).map(|()| file)
}
