//! How the first release found a bot. Frozen: the hashes and the runs that it stored rest on this.

use std::path::Path;

use super::entry::MOST_CANDIDATES_NAMED;
use super::find::{Found, Origin};
use super::layout::{Arranged, Layout};
use super::listing::Listing;
use super::scan::Scan;
use crate::record::{Refusal, RefusalKind};
use crate::text::one_line;

const ENTRY_NAMES: [&str; 2] = ["bot.py", "myOwnBot.py"];
pub const MOST_WRAPPERS: usize = 3;

/// `file` is the entry, where a file was named and not a folder.
pub fn find<'a>(
    listing: Listing<'a>,
    file: Option<&Path>,
    origin: Origin,
) -> Result<Found<'a>, Refusal> {
    listing.check_size()?;
    let entry = match file {
        Some(file) => file.to_string_lossy().into_owned(),
        None => entry_file(&listing).map_err(|why| listing.refusal(why))?,
    };
    let arranged = Arranged { code: vec![entry.clone().into()], entry, layout: Layout::default() };
    Ok(Found { listing, arranged, chosen: None, origin })
}

fn entry_file(listing: &Listing) -> Result<String, RefusalKind> {
    let top_level = || listing.python_files().filter(|(name, _)| name.components().count() == 1);
    let is_there = |wanted: &&str| top_level().any(|(name, _)| name == Path::new(wanted));
    if let Some(name) = ENTRY_NAMES.into_iter().find(is_there) {
        return Ok(name.to_owned());
    }
    let bots = top_level().filter(|(_, source)| Scan::of_file(source).defines_next_move);
    let bots = bots.filter_map(|(name, _)| name.to_str()).take(MOST_CANDIDATES_NAMED);
    match bots.collect::<Vec<_>>()[..] {
        [only] => Ok(only.to_owned()),
        [] => Err(RefusalKind::NoEntryFile),
        ref several => Err(RefusalKind::SeveralEntryFiles(
            several.iter().map(|name| one_line(name, 80)).collect(),
        )),
    }
}
