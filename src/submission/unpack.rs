//! Unpacks what somebody opens in the playground, so that they can see and edit each file.

use std::path::{Path, PathBuf};

use super::archive;
use super::code::Content;
use super::code_search::SUBMISSION;
use super::junk::is_junk_in_archive;
use super::listing::{Listing, refusal, unwrap};
use super::source::Item;
use crate::record::{Refusal, RefusalKind};

/// Gives the files of one zip, or else `items` themselves, without junk or a folder around them all.
pub fn unpack(
    subject: &Path,
    mut items: Vec<Item>,
    most_bytes: u64,
    temp_folder: &Path,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Refusal> {
    let refuse = |why| refusal(subject, why);
    if let [(name, Some(source))] = &items[..] {
        if let Content::Zip = Content::read(name, source, None).map_err(refuse)? {
            items = archive::list(source, temp_folder, SUBMISSION).map_err(refuse)?;
        }
    } else {
        items.retain(|(name, _)| !is_junk_in_archive(name));
    }
    unwrap(&mut items);
    let mut listing = Listing::new(subject, Vec::new());
    listing.add_items(items)?;
    if listing.files().fold(0, |sum: u64, (_, file)| sum.saturating_add(file.size())) > most_bytes {
        return Err(refuse(RefusalKind::TooLarge(most_bytes)));
    }
    let read = listing.files().map(|(name, source)| match source.read(most_bytes) {
        Ok(bytes) => Ok((name.to_owned(), bytes)),
        Err(why) => Err(listing.refusal_of(name, why)),
    });
    read.collect()
}
