//! A Python bot's files and entry point, and what was left out of them.

use std::fs;
use std::path::{Path, PathBuf};

use super::entry::MOST_CANDIDATES_NAMED;
use super::find::{Found, Neighbours, Origin, Search};
use super::fingerprint::Fingerprint;
use super::junk::holds_python;
use super::layout::{Arranged, Layout};
use super::leading_imports::{Import, leading_imports};
use super::listing::refusal;
use super::names;
use super::snapshot::Snapshot;
use super::source::Item;
use crate::error::Result;
use crate::record::{Hint, Identity, Refusal, RefusalKind};
use crate::sandbox::Scratch;
use crate::text::one_line;

/// What somebody has chosen, where a submission holds several bots.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Pick {
    pub file: Option<String>,
    pub class: Option<String>,
}

impl Pick {
    /// Reads `FILE`, `Class` or `FILE:Class`. A class's name has no dot.
    pub fn parse(text: &str) -> Pick {
        let is_class = |name: &str| !name.contains(['.', '/']);
        match text.rsplit_once(':') {
            Some((file, class)) if is_class(class) => {
                Pick { file: Some(file.into()), class: Some(class.into()) }
            }
            None if is_class(text) => Pick { file: None, class: Some(text.into()) },
            _ => Pick { file: Some(text.into()), class: None },
        }
    }
}

/// It is shown with its colons, ready to follow a path.
impl std::fmt::Display for Pick {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        [&self.file, &self.class].into_iter().flatten().try_for_each(|part| write!(f, ":{part}"))
    }
}

/// The files of one submission in a class's export, which have no path of their own.
pub struct Upload {
    pub name: String,
    /// The files under the names that the student gave them, or why there are none.
    pub files: Result<Vec<Item>, RefusalKind>,
}

impl Upload {
    pub fn as_typed(&self) -> String {
        match self.files.as_deref() {
            Ok([(name, _)]) if names::may_hold_a_bot(name) => names::file_name(name),
            _ => ".".into(),
        }
    }
}

pub struct Bundle {
    pub files: Snapshot,
    pub entry: String,
    pub class: Option<String>,
    pub layout: Layout,
    /// The entry's path as it was handed in, unless it has one of the usual names.
    pub chosen: Option<String>,
    /// The entry, and the files that it imports.
    code: Vec<PathBuf>,
    origin: Option<Origin>,
}

/// All that a bundle needs, beside its files, to play as it did.
#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Recipe {
    entry: String,
    class: Option<String>,
    layout: Layout,
    is_folder: bool,
}

impl Bundle {
    /// `None` if the recipe names what the files lack, such as a path outside them.
    pub fn of_recipe(recipe: &Recipe, files: Snapshot) -> Option<Bundle> {
        let (entry, layout) = (recipe.entry.clone(), recipe.layout.clone());
        let is_inside = |name: &str| name.is_empty() || files.contains(Path::new(name));
        let folder = Path::new(&entry).parent()?.to_str()?;
        (is_inside(folder) && is_inside(&layout.work)).then(|| Bundle {
            files,
            code: vec![entry.clone().into()],
            entry,
            class: recipe.class.clone(),
            layout,
            chosen: None,
            origin: Some(Origin { is_one_file: !recipe.is_folder, ..Origin::default() }),
        })
    }

    /// What it imports before it runs any code of its own, in order.
    pub fn leading_imports(&self) -> Vec<Import> {
        // A package's `__init__.py` runs before the entry. A notebook's entry is a folder of cells.
        let code = self.code.iter().filter(|_| self.layout.package.is_none());
        let code = code.take_while(|file| file.starts_with(&self.entry));
        leading_imports(&self.files, code, &Path::new(&self.entry).with_file_name(""))
    }

    pub fn recipe(&self) -> Recipe {
        let (entry, class, layout) = (self.entry.clone(), self.class.clone(), self.layout.clone());
        Recipe { entry, class, layout, is_folder: self.is_folder() }
    }

    pub fn of_source(scratch: &Scratch, name: &str, source: &[u8]) -> Result<Bundle> {
        let entry = format!("{name}.py");
        let files = Snapshot::of_text(scratch, &entry, source)?;
        let (code, layout) = (vec![entry.clone().into()], Layout::default());
        Ok(Bundle { files, entry, class: None, layout, chosen: None, code, origin: None })
    }

    pub fn of_path(
        scratch: &Scratch,
        search: &Search,
        path: &Path,
        pick: &Pick,
    ) -> Result<Result<Bundle, Refusal>> {
        let found = search.find(path, pick.file.as_deref()).map_err(|own| {
            // A whole class is past the limits of one bot, and must not get that bot's 0.
            let is_excess =
                matches!(own.why, RefusalKind::TooManyFiles(_) | RefusalKind::TooLarge(_));
            let class = is_excess.then(|| search.several_bots_at(path));
            let names = class.flatten().map(|it| it.names.into_iter().take(MOST_CANDIDATES_NAMED));
            names.map_or(own, |it| refusal(path, RefusalKind::SeveralEntryFiles(it.collect())))
        });
        Bundle::of(scratch, found, pick)
    }

    pub fn of_upload(
        scratch: &Scratch,
        search: &Search,
        upload: &Upload,
        pick: &Pick,
    ) -> Result<Result<Bundle, Refusal>> {
        let subject = Path::new(&upload.name);
        let found = match &upload.files {
            Ok(items) => search.among(subject, items.clone(), pick.file.as_deref()),
            Err(why) => Err(refusal(subject, why.clone())),
        };
        Bundle::of(scratch, found, pick)
    }

    pub fn of_items(
        scratch: &Scratch,
        subject: &Path,
        items: Vec<Item>,
        pick: &Pick,
    ) -> Result<Result<Bundle, Refusal>> {
        let search = Search {
            neighbours: Neighbours::None,
            withheld: &[],
            all_bots: &[],
            temp_folder: scratch.path(),
            starters: None,
        };
        Bundle::of(scratch, search.in_memory(subject, items, pick.file.as_deref()), pick)
    }

    fn of(
        scratch: &Scratch,
        found: Result<Found, Refusal>,
        pick: &Pick,
    ) -> Result<Result<Bundle, Refusal>> {
        let Found { listing, arranged: Arranged { entry, layout, code }, chosen, origin } =
            match found {
                Ok(found) => found,
                Err(refusal) => return Ok(Err(refusal)),
            };
        let (class, origin) = (pick.class.clone(), Some(origin));
        let files = Snapshot::of_listing(scratch, &listing)?;
        Ok(files.map(|files| Bundle { files, entry, class, layout, chosen, code, origin }))
    }

    /// The neighbours that were taken along, and whether each is itself a bot.
    pub fn imported(&self) -> &[(PathBuf, bool)] {
        self.origin.as_ref().map_or(&[], |origin| &origin.imported)
    }

    /// The other files in the submission that could have been the bot.
    pub fn passed_over(&self) -> &[String] {
        self.origin.as_ref().map_or(&[], |origin| &origin.passed_over)
    }

    /// Gives the code of a bot that was handed out: its entry, and each of its scripts.
    pub fn sources(&self) -> impl Iterator<Item = String> {
        let of_entry = self.code.iter().filter(|name| name.starts_with(&self.entry));
        let cells = of_entry.map(|name| self.files.text_of(name) + "\n");
        self.files.sources().chain([cells.collect()])
    }

    /// The folders that need a copy of the shared files: for paths, `__file__` and `import`.
    pub fn own_folders(&self) -> impl Iterator<Item = &Path> {
        let beside_entry = Path::new(&self.entry)
            .parent()
            .filter(|&folder| folder != Path::new(&self.layout.work));
        [Path::new(&self.layout.work)].into_iter().chain(beside_entry)
    }

    /// Gives the name and the text of the entry, and of each file that it imports.
    pub fn code_files(&self) -> impl Iterator<Item = (String, String)> {
        self.code.iter().map(|name| (name.display().to_string(), self.files.text_of(name)))
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.code_files())
    }

    pub fn identity(&self) -> Identity {
        Identity {
            sha256: Some(self.files.sha256().to_owned()),
            entry: Some(self.entry.clone()),
            class: self.class.clone(),
            ..Identity::default()
        }
    }

    pub fn is_one_script(&self) -> bool {
        let is_plain = self.layout == Layout::default() && !self.entry.contains('/');
        is_plain && self.files.file_names().filter(|name| names::is_script(name)).count() == 1
    }

    /// Whether the bot came from a folder or a zip, and not from a single file.
    pub fn is_folder(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| !origin.is_one_file)
    }

    pub fn is_embedded(&self) -> bool {
        self.origin.is_none()
    }

    /// What lies beside the bot but was not copied, if Python's error shows that it wanted that.
    pub fn left_out(&self, module: Option<&str>, error: &str) -> Option<Hint> {
        let origin = self.origin.as_ref()?;
        let folder = origin.folder.as_ref()?;
        let module = module.and_then(|module| module.split('.').next());
        let is_missing = error.contains("No such file") || error.contains("not found");
        let mentions = [("'", "'"), ("'", "/"), ("/", "'"), ("./", "/"), (" ", " not found")];
        let is_wanted = |name: &str| match module {
            Some(module) => {
                // The bot may have put a neighbouring folder on sys.path.
                let inside = folder.join(name).join(format!("{module}.py"));
                name.strip_suffix(".py").unwrap_or(name) == module
                    || (!module.contains('/') && inside.is_file())
            }
            None => {
                is_missing && mentions.iter().any(|(a, b)| error.contains(&[a, name, b].concat()))
            }
        };
        let entries = fs::read_dir(folder).ok()?.flatten();
        let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let Some(name) =
            names.find(|name| !self.files.contains(Path::new(name)) && is_wanted(name))
        else {
            let module = module.filter(|_| !error.contains("cannot import name"))?;
            return spelling_in(folder, module).map(|name| Hint::WrongCase(one_line(&name, 80)));
        };
        let shown = one_line(&name, 80);
        Some(if origin.rivals.contains(&folder.join(&name)) {
            Hint::WantsRival(shown)
        } else if !origin.is_one_file || folder.join(&name).is_symlink() {
            Hint::WantsJunk(shown)
        } else {
            Hint::WantsNeighbour(shown)
        })
    }
}

/// Finds the module in `folder` whose name differs from `module` only in its letter case.
fn spelling_in(folder: &Path, module: &str) -> Option<String> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let name = names::composed(entry.file_name().to_str()?);
        let stem = name.strip_suffix(".py").unwrap_or(&name);
        let is_module = || stem != name || holds_python(&entry.path());
        let is_it = stem != module && names::folded(stem) == names::folded(module) && is_module();
        is_it.then(|| stem.to_owned())
    })
}
