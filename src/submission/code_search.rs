//! Reads a submission's code, and opens the zips in it only while no bot has turned up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::archive::{self, LARGEST_INNER_ZIP, ZipLimits};
use super::code::{Code, Content};
use super::listing::{Listing, MOST_BYTES, MOST_ENTRIES};
use super::scan::MOST_BYTES_SCANNED;
use super::source::{FileSource, Item};
use super::{Search, Starters, entry, names};
use crate::record::{Refusal, RefusalKind};

pub const SUBMISSION: ZipLimits = ZipLimits { entries: 200_000, kept: MOST_ENTRIES };
const DEEPEST_ZIP: usize = 5;
const MOST_ZIPS: usize = 20;

#[derive(Default)]
pub struct CodeSearch {
    /// A file in a zip has the zip's path before its own.
    pub codes: Vec<Code>,
    /// What each opened zip holds.
    zips: BTreeMap<PathBuf, Vec<Item>>,
    /// The first file that might have been the bot, and could not be read.
    pub first_refusal: Option<Refusal>,
    bytes_read: u64,
    bytes_copied_out: u64,
    zips_tried: usize,
}

impl Search<'_> {
    /// Whether these files of `subject` hold code, and all of it was handed out.
    pub fn holds_only_handouts(&self, subject: &Path, files: &[Item]) -> bool {
        let mut listing = Listing::new(subject, self.withheld.to_vec());
        listing.add_items(files.iter().cloned()).is_ok()
            && CodeSearch::of(&listing, None, self).is_ok_and(|found| {
                found.first_refusal.is_none()
                    && !found.codes.is_empty()
                    && found.codes.iter().all(|code| code.is_handout)
            })
    }
}

impl CodeSearch {
    pub fn of(
        listing: &Listing,
        wanted: Option<&str>,
        &Search { temp_folder, starters, .. }: &Search,
    ) -> Result<CodeSearch, Refusal> {
        let mut search = CodeSearch::default();
        let mut level =
            listing.files().map(|(name, source)| (name.to_owned(), source.clone())).collect_vec();
        for depth in 0.. {
            let (mut zips, mut others) = (Vec::new(), Vec::new());
            for file in level {
                if names::may_hold_a_bot(&file.0) {
                    zips.extend(search.read(listing, file, true, starters)?);
                } else if ["", "txt", "json"].contains(&&*names::ending(&file.0)) {
                    others.push(file);
                }
            }
            // Code is sometimes saved as plain text, or with no ending at all.
            for file in others {
                if !search.has(wanted) && !names::stem(&file.0).eq_ignore_ascii_case("readme") {
                    zips.extend(search.read(listing, file, false, starters)?);
                }
            }
            if search.has(wanted) || zips.is_empty() {
                break;
            }
            level = Vec::new();
            for (name, source) in zips {
                match search.open(&name, &source, depth, temp_folder) {
                    Ok(files) => level.extend(files),
                    Err(why) => {
                        _ = search.first_refusal.get_or_insert(listing.refusal_of(&name, why))
                    }
                }
            }
        }
        Ok(search)
    }

    fn has(&self, wanted: Option<&str>) -> bool {
        match wanted {
            Some(wanted) => entry::named(&self.codes, wanted).is_ok(),
            None => self.codes.iter().any(entry::is_surely_the_bot),
        }
    }

    /// Gives the file back if it is a zip.
    fn read(
        &mut self,
        listing: &Listing,
        (name, source): (PathBuf, FileSource),
        is_named_so: bool,
        starters: Option<&Starters>,
    ) -> Result<Option<(PathBuf, FileSource)>, Refusal> {
        if names::is_zip(&name) {
            return Ok(Some((name, source)));
        }
        self.bytes_read += source.size().min(MOST_BYTES_SCANNED);
        if self.bytes_read > MOST_BYTES {
            return Err(listing.refusal(RefusalKind::TooLarge(MOST_BYTES)));
        }
        match Content::read(&name, &source, starters) {
            Ok(Content::Zip) => return Ok(Some((name, source))),
            Ok(Content::Code(code)) => {
                if code.is_notebook() {
                    self.bytes_read += source.size().saturating_sub(MOST_BYTES_SCANNED);
                }
                if is_named_so || code.scan.surely_defines_next_move {
                    self.codes.push(*code);
                }
            }
            // If the machine cannot read some of the code, nothing can be said of the submission.
            Err(why @ RefusalKind::Unreadable(_)) => return Err(listing.refusal_of(&name, why)),
            Err(why) => _ = self.first_refusal.get_or_insert(listing.refusal_of(&name, why)),
        }
        Ok(None)
    }

    fn open(
        &mut self,
        name: &Path,
        source: &FileSource,
        depth: usize,
        temp_folder: &Path,
    ) -> Result<Vec<(PathBuf, FileSource)>, RefusalKind> {
        self.zips_tried += 1;
        if depth >= DEEPEST_ZIP {
            return Err(RefusalKind::ZipsTooDeep(DEEPEST_ZIP));
        }
        if self.zips_tried > MOST_ZIPS {
            return Err(RefusalKind::TooManyZips(MOST_ZIPS));
        }
        if source.on_disk().is_none() {
            self.bytes_copied_out = self.bytes_copied_out.saturating_add(source.size());
            if self.bytes_copied_out > LARGEST_INNER_ZIP {
                return Err(RefusalKind::TooLarge(LARGEST_INNER_ZIP));
            }
        }
        let items = archive::list(source, temp_folder, SUBMISSION)?;
        if items.len() > MOST_ENTRIES {
            return Err(RefusalKind::TooManyFiles(MOST_ENTRIES));
        }
        // Of two entries with one name the later counts, as when one is added to a zip again.
        let items: BTreeMap<_, _> =
            items.into_iter().map(|(inner, source)| (name.join(inner), source)).collect();
        let files = items.iter().filter_map(|(name, source)| Some((name.clone(), source.clone()?)));
        let files = files.collect();
        self.zips.insert(name.to_owned(), items.into_iter().collect());
        Ok(files)
    }

    /// The listing's items, with each zip around `entry` replaced by what it holds. Any other
    /// may be the bot's data, and stays whole.
    pub fn items_around(&mut self, entry: &Path, listing: &mut Listing) -> Vec<Item> {
        let mut items = std::mem::take(&mut listing.entries);
        for folder in entry.ancestors().collect_vec().into_iter().rev() {
            if let Some(inside) = self.zips.remove(folder) {
                items.remove(folder);
                items.extend(inside);
            }
        }
        items.into_iter().collect()
    }
}
