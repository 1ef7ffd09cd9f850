//! The zip of the entries that the organiser downloads.

use std::fs::File;
use std::io::{self, Seek, Write};

use jiff::Timestamp;
use rawzip::ZipArchiveWriter;
use rawzip::time::UtcDateTime;

use super::UPLOADS;
use super::state::Contest;
use super::uploads::StoredBot;
use crate::error::{Result, write_failure};
use crate::report::csv;
use crate::store::files::nameless_draft_for;
use crate::text::slug;

fn add(
    zip: &mut ZipArchiveWriter<&mut File>,
    path: &str,
    bytes: &[u8],
    at: Timestamp,
) -> Result<(), rawzip::Error> {
    let file = zip.new_file(path).last_modified(UtcDateTime::from_unix(at.as_second()));
    let (mut entry, config) = file.unix_permissions(0o100644).start()?;
    let mut writer = config.wrap(&mut entry);
    writer.write_all(bytes)?;
    let (_, descriptor) = writer.finish()?;
    entry.finish(descriptor).map(drop)
}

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
    let zip_failure = |cause: rawzip::Error| failure(io::Error::other(cause));
    let mut file =
        nameless_draft_for(&contest.folder.join(UPLOADS).join("entries")).map_err(failure)?;
    let mut zip = ZipArchiveWriter::new(&mut file);
    let table = csv::table(&["name", "file", "version", "uploaded", "receipt"], rows);
    add(&mut zip, "entrants.csv", &table, Timestamp::now()).map_err(zip_failure)?;
    for (path, at, bot) in bots {
        add(&mut zip, &path, &bot.bytes()?, at).map_err(zip_failure)?;
    }
    zip.finish().map_err(zip_failure)?;
    file.rewind().map_err(failure).map(|()| file)
}
