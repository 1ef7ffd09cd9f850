//! Tells a plain folder or zip of several people's work from one person's.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::code::Code;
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
        let found = self.find(path, None).ok();
        let own_code = found.as_ref().map_or(&[][..], |found| &found.arranged.code);
        let entry =
            found.as_ref().map(|it| Path::new(it.chosen.as_ref().unwrap_or(&it.arranged.entry)));
        let is_own = |name: &str| VERSION.is_match(name) || names::side_parts(Path::new(name)) > 0;
        let top = entry.and_then(|entry| entry.iter().next()?.to_str());
        if top.is_some_and(is_own) {
            return None;
        }
        let parts = parts.into_iter().filter(|(name, _)| !is_own(name)).take(MOST_PARTS_TRIED);
        let names: Vec<String> =
            parts.filter_map(|(name, items)| self.bot_in(path, name, items)).collect();
        let is_another = |name: &&String| {
            let first = name.split('/').next().unwrap_or_default();
            top.is_none_or(|top| names::stem(top.as_ref()) != names::stem(first.as_ref()))
                && !own_code.contains(&name.into())
        };
        let others = names.iter().filter(is_another);
        let packs = others.clone().filter(|name| name.contains('/'));
        let is_usual = |name: &&String| names::rank_as_entry(name.as_ref()).is_some();
        // One person may well keep two bots in one folder, and three if the main one is bot.py.
        let is_class = match top.is_some_and(|top| USUAL_NAMES.contains(&top)) {
            true => packs.filter(is_usual).count() >= 2 || others.count() >= 3,
            false => packs.count() >= 2 || others.count() + usize::from(top.is_some()) >= 3,
        };
        is_class.then_some(SeveralBots { folder, names })
    }

    fn bot_in(&self, subject: &Path, name: String, items: Vec<Item>) -> Option<String> {
        let mut listing = Listing::new(subject, self.withheld.to_vec());
        listing.add_items(under(name.into(), items)).ok()?;
        let search = CodeSearch::of(&listing, None, self).ok()?;
        // A student who has not started still has the starter in their folder.
        let is_a_starter = |code: &Code| {
            code.is_handout
                && code.name.iter().count() > 1
                && names::rank_as_entry(&code.name).is_some()
        };
        let bots = search.codes.iter().filter(|code| entry::is_a_bot(code) || is_a_starter(code));
        let bot = bots.min_by_key(|code| names::side_parts(&code.name))?;
        Some(one_line(&bot.name.to_string_lossy(), 200))
    }
}
