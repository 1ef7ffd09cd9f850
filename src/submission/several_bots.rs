//! Tells a plain folder or zip of several people's work from one person's.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::code_search::CodeSearch;
use super::entry::{self, USUAL_NAMES};
use super::find::Search;
use super::listing::Listing;
use super::names::{self, pattern};
use super::parts::{parts_of, under};
use super::source::{FileSource, Item};
use crate::text::one_line;

/// This many are enough to recognise a class of any size.
const MOST_PARTS_TRIED: usize = 40;

/// Matches the names that one person gives to their own folders.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:(?:v|ver|version|attempt|try|draft|part|task|final|new)[ _.-]*[\d.]*|src|source|lib)$",
    )
});

pub struct SeveralBots {
    /// The folder that holds them; `None` in a zip.
    pub folder: Option<PathBuf>,
    pub names: Vec<String>,
}

impl Search<'_> {
    pub fn several_bots_at(&self, path: &Path) -> Option<SeveralBots> {
        let folder = path.is_dir().then(|| self.unwrapped(path.to_owned()));
        let (_, parts, _) =
            parts_of(&FileSource::Disk(folder.clone().unwrap_or(path.into())), self.temp_folder)?;
        if USUAL_NAMES.iter().any(|&usual| parts.contains_key(usual)) {
            return None;
        }
        let entry =
            self.find(path, None).ok().map(|found| PathBuf::from(found.chosen.unwrap_or_default()));
        let is_own = |name: &str| VERSION.is_match(name) || names::side_parts(Path::new(name)) > 0;
        let top = entry.as_ref().and_then(|entry| entry.iter().next()?.to_str());
        if top.is_some_and(is_own) {
            return None;
        }
        let parts = parts.into_iter().filter(|(name, _)| !is_own(name)).take(MOST_PARTS_TRIED);
        let names: Vec<String> =
            parts.filter_map(|(name, items)| self.bot_in(path, name, items)).collect();
        let is_another_pack =
            |name: &&String| name.split_once('/').is_some_and(|(pack, _)| Some(pack) != top);
        // One person may well keep two bots in one folder.
        let is_class = names.iter().filter(is_another_pack).count() >= 2
            || (entry.is_none() && names.len() >= 3);
        is_class.then_some(SeveralBots { folder, names })
    }

    fn bot_in(&self, subject: &Path, name: String, items: Vec<Item>) -> Option<String> {
        let mut listing = Listing::new(subject, self.withheld.to_vec());
        listing.add_items(under(name.into(), items)).ok()?;
        let search = CodeSearch::of(&listing, None, self.temp_folder).ok()?;
        let bots = search.codes.iter().filter(|code| entry::is_a_bot(code));
        let bot = bots.min_by_key(|code| names::side_parts(&code.name))?;
        Some(one_line(&bot.name.to_string_lossy(), 200))
    }
}
