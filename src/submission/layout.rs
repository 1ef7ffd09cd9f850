//! Arranges a bot's files so that it finds them as it did on its author's machine.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::code::{Code, Form};
use super::listing::Listing;
use super::names::{self, non_ascii_words};
use super::notebook::Notebook;
use super::source::FileSource;

const MOST_ALIASES: usize = 100;
/// Everybody has the same copy of this library, so it is nobody's own work.
pub(super) const LIBRARY: &str = "numericalSemigroupLite";

/// How the harness starts a bot. The default is a script at the top of its folder.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Its working directory, in its private copy.
    pub work: String,
    pub package: Option<Package>,
    /// Whether it expects what Jupyter and Colab provide.
    pub notebook: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub folder: String,
    /// The names that the code may import it by. An installed library of that name wins.
    pub names: Vec<String>,
    pub relative: bool,
}

pub struct Arranged {
    pub entry: String,
    pub layout: Layout,
    /// The files that the bot is made of: its entry, and what that imports.
    pub code: Vec<PathBuf>,
}

pub fn arrange(listing: &mut Listing, entry: &Code, codes: &[Code]) -> Arranged {
    let reached = reached_from(entry, codes);
    let (entry_name, mut code) = place_entry(listing, entry);
    for helper in &reached[1..] {
        if let Form::Notebook(notebook) = &helper.form {
            code.extend(place_cells(listing, &helper.name, notebook));
            continue;
        }
        // Copy it to the name that it is imported by, since a browser may have renamed it.
        let name = helper.name.with_file_name(names::plain(&helper.name));
        if let Some(source) = listing.entries.get(&helper.name).cloned() {
            listing.entries.entry(name.clone()).or_insert(source);
        }
        code.extend(Some(name).filter(|_| helper.module() != LIBRARY));
    }
    let literals = reached.iter().flat_map(|code| &code.scan.literals).collect::<BTreeSet<_>>();
    add_aliases(listing, &literals);
    add_composed_names(listing, &reached);
    let layout = Layout {
        work: text(working_folder(listing, entry.folder(), &literals)),
        package: package(listing, entry, &reached),
        notebook: !matches!(entry.form, Form::Script),
    };
    Arranged { entry: text(&entry_name), layout, code: code.into_iter().unique().collect() }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Gives the entry file, followed by the code that it reaches: any script whose stem is imported,
/// in any folder, and any notebook that a `%run` names.
fn reached_from<'a>(entry: &'a Code, codes: &'a [Code]) -> Vec<&'a Code> {
    let (notebooks, scripts): (Vec<_>, Vec<_>) =
        codes.iter().filter(|code| code.name != entry.name).partition(|code| code.is_notebook());
    let scripts = scripts.into_iter().filter(|code| names::is_script(&code.name));
    let mut scripts = scripts.into_group_map_by(|code| names::composed(&code.module()));
    let mut notebooks =
        notebooks.into_iter().into_group_map_by(|code| names::file_name(&code.name));
    let (mut reached, mut done) = (vec![entry], 0);
    while let Some(code) = reached.get(done).copied() {
        let modules = code.scan.modules.iter();
        reached.extend(modules.filter_map(|module| scripts.remove(module)).flatten());
        if let Form::Notebook(notebook) = &code.form {
            let files = notebook.runs.iter().map(|path| names::file_name(Path::new(path)));
            reached.extend(files.filter_map(|file| notebooks.remove(&file)).flatten());
        }
        done += 1;
    }
    reached
}

/// Gives the entry's name in the private copy, and the files that hold its code.
fn place_entry(listing: &mut Listing, entry: &Code) -> (PathBuf, Vec<PathBuf>) {
    let Form::Notebook(notebook) = &entry.form else {
        let source = listing.entries.remove(&entry.name).flatten();
        let plain = entry.name.with_file_name(format!("{}.py", names::stem(&entry.name)));
        let is_free = !listing.entries.contains_key(&plain);
        let name = if is_free && names::is_code(&entry.name) { plain } else { entry.name.clone() };
        let source =
            if let Form::Exported(script) = &entry.form { from_text(script) } else { source };
        listing.entries.insert(name.clone(), source);
        return (name.clone(), vec![name]);
    };
    (entry.name.clone(), place_cells(listing, &entry.name, notebook))
}

fn from_text(text: &str) -> Option<FileSource> {
    Some(FileSource::Memory(text.as_bytes().into()))
}

/// A notebook becomes a folder of cells, so that Python's own tracebacks name the cell and show
/// its lines. Gives the names of the cells' files.
fn place_cells(listing: &mut Listing, folder: &Path, notebook: &Notebook) -> Vec<PathBuf> {
    listing.entries.insert(folder.to_owned(), None);
    let cells = notebook.cells.iter().map(|(number, code)| {
        let name = folder.join(format!("cell {number}.py"));
        listing.entries.insert(name.clone(), from_text(code));
        name
    });
    cells.collect()
}

/// macOS opens a file whether its accents are composed or decomposed, and often stores them
/// decomposed. Such a file gets a copy under its composed path, if the code has a word of that.
fn add_composed_names(listing: &mut Listing, reached: &[&Code]) {
    let spelt = reached.iter().flat_map(|code| code.scan.literals.iter().chain(&code.scan.modules));
    let words: BTreeSet<&str> = spelt.flat_map(|text| non_ascii_words(text)).collect();
    let copies = listing.entries.iter().filter_map(|(name, source)| {
        let name = name.to_str()?;
        let is_wanted = non_ascii_words(name).any(|word| {
            let composed = names::composed(word);
            composed != word && words.contains(&*composed)
        });
        is_wanted.then(|| (PathBuf::from(names::composed(name)), source.clone()))
    });
    for (name, source) in copies.collect_vec() {
        if !listing.entries.contains_key(&name) {
            listing.insert(name, source);
        }
    }
}

/// Windows and macOS open `Data\\Book.txt` for data/book.txt, and a browser may have saved that as
/// `book (1).txt`. A file that the code names in such a way gets a copy under that name.
fn add_aliases(listing: &mut Listing, literals: &BTreeSet<&String>) {
    let key = |part: &Path| names::folded(&names::plain(part));
    let files = listing.entries.iter().filter(|(_, source)| source.is_some());
    let by_name: HashMap<String, Vec<_>> = files.into_group_map_by(|(name, _)| key(name));
    let aliases = literals.iter().filter(|literal| literal.contains('.')).flat_map(|literal| {
        let literal = literal.trim_start_matches("./");
        let stays_inside =
            Path::new(literal).components().all(|part| matches!(part, Component::Normal(_)));
        let parts = literal.split(['/', '\\']).filter(|&part| part != ".");
        let wanted: Vec<String> = parts.rev().map(|part| key(Path::new(part))).collect();
        let files = wanted.first().and_then(|name| by_name.get(name)).filter(|_| stays_inside);
        files.into_iter().flatten().filter_map(move |&(name, source)| {
            let base = name.ancestors().nth(wanted.len())?;
            let is_meant = name.ancestors().zip(&wanted).all(|(part, wanted)| key(part) == *wanted);
            is_meant.then(|| (base.join(literal), source.clone()))
        })
    });
    let aliases = aliases.filter(|(alias, _)| !listing.entries.contains_key(alias));
    for (alias, source) in aliases.take(MOST_ALIASES).collect_vec() {
        listing.insert(alias, source);
    }
}

/// The entry's folder or one above it: that from which the code names the most files. An editor
/// runs a script from the project's top, and a terminal from wherever its author stood.
fn working_folder<'a>(
    listing: &Listing,
    start: &'a Path,
    literals: &BTreeSet<&String>,
) -> &'a Path {
    let evidence = |folder: &Path, literal: &str| {
        let fixed =
            literal.split(['{', '%', '*']).next().unwrap_or_default().trim_start_matches("./");
        let path = folder.join(fixed);
        match listing.entries.range(path.clone()..).next() {
            _ if fixed.len() < 3 || names::is_code(&path) => 0,
            Some((name, Some(_))) if *name == path => 10,
            Some((name, _)) if *name == path || fixed != literal => {
                usize::from(text(name).starts_with(&text(&path)))
            }
            _ => 0,
        }
    };
    if start == Path::new("") {
        return start;
    }
    let total =
        |folder: &Path| literals.iter().map(|literal| evidence(folder, literal)).sum::<usize>();
    start.ancestors().min_by_key(|folder| std::cmp::Reverse(total(folder))).unwrap_or(start)
}

fn package(listing: &Listing, entry: &Code, reached: &[&Code]) -> Option<Package> {
    let has = |path: PathBuf| listing.entries.contains_key(&path);
    let levels = entry.scan.relative_levels;
    let least = entry.folder().ancestors().take(levels.max(1)).last()?;
    let above = least.ancestors().skip(1).take_while(|folder| has(folder.join("__init__.py")));
    let folder = above.last().unwrap_or(least);
    let is_top = folder == Path::new("");
    // The top folder's own name was lost with its wrapper, or in an upload of loose files.
    let calls_it = |dotted: &'_ String| {
        let (name, rest) = dotted.split_once('.')?;
        let member = rest.split('.').next()?;
        let is_it = match is_top {
            true => {
                !has(name.into())
                    && !has(format!("{name}.py").into())
                    && (has(member.into()) || has(format!("{member}.py").into()))
            }
            false => folder.ends_with(name),
        };
        is_it.then(|| name.to_owned())
    };
    let dotted = reached.iter().flat_map(|code| &code.scan.dotted_names);
    let names = dotted.filter_map(calls_it).unique().take(MOST_ALIASES).collect_vec();
    (levels > 0 || !names.is_empty()).then(|| Package {
        folder: text(folder),
        names,
        relative: levels > 0,
    })
}
