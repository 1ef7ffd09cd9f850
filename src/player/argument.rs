//! How a bot is named on the command line, and what it is called in results.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::join;

use crate::built_in::Script;
use crate::error::{Blame, Error, Result};
use crate::submission::handouts::SAMPLES;
use crate::submission::{Pick, Upload};
use crate::text::one_line;
use crate::verdict::FUNCTION_PREFIX;

const LONGEST_NAME: usize = 80;
/// The built-ins that try to win, the weakest first.
pub const LADDER: [&str; 5] = ["@random_mover", "@parity", "@theorist", "@searcher", "@champion"];

#[derive(Clone)]
pub enum BotArg {
    Awkward(Script),
    Champion,
    Function(Function),
    Human,
    Sample {
        name: &'static str,
        source: &'static [u8],
    },
    /// A file or a folder, which exists.
    Path {
        path: PathBuf,
        pick: Pick,
    },
    /// A submission inside the class export at `export`.
    Upload {
        upload: Arc<Upload>,
        export: PathBuf,
        /// The student's or the group's name, and then that name with an id.
        names: [String; 2],
        pick: Pick,
    },
}

/// A function or a class in the process of the Python program that started the judge.
#[derive(Clone)]
pub struct Function {
    /// The index of this function among those that the caller passed.
    pub slot: u8,
    /// The hash of the function's source code.
    pub sha256: String,
    pub name: String,
}

impl Function {
    #[cfg(unix)]
    fn parse(text: &str) -> Option<Function> {
        let (slot, rest) = text.strip_prefix(FUNCTION_PREFIX)?.split_once(':')?;
        let (sha256, name) =
            rest.split_once(':').filter(|_| super::python::FunctionBot::has_a_caller())?;
        Some(Function { slot: slot.parse().ok()?, sha256: sha256.into(), name: name.into() })
    }
}

impl BotArg {
    pub fn built_ins() -> impl Iterator<Item = BotArg> {
        let samples = SAMPLES.files().filter_map(|file| {
            let name = file.path().to_str()?.strip_suffix(".py")?;
            Some(BotArg::Sample { name, source: file.contents() })
        });
        samples.chain([BotArg::Champion, BotArg::Awkward(Script::default()), BotArg::Human])
    }

    pub fn parse(typed: &Path) -> Result<BotArg> {
        let text = typed.to_string_lossy();
        if let Some(built_in) = BotArg::built_ins().find(|bot| bot.to_string() == text) {
            return Ok(built_in);
        }
        #[cfg(unix)]
        if let Some(function) = Function::parse(&text) {
            return Ok(BotArg::Function(function));
        }
        if let Some(steps) = text.strip_prefix("@awkward:") {
            return steps
                .parse()
                .map(BotArg::Awkward)
                .or_input(|| format!("{} is not a valid rival", one_line(&text, 300)));
        }
        // A dangling link exists as far as a glob is concerned, and is that bot's problem.
        let Err(cause) = typed.symlink_metadata() else {
            return Ok(BotArg::Path { path: typed.to_owned(), pick: Pick::default() });
        };
        for (colon, _) in text.rmatch_indices(':') {
            let (path, pick) = (Path::new(&text[..colon]), &text[colon + 1..]);
            if path.exists() && !pick.is_empty() {
                return Ok(BotArg::Path { path: path.into(), pick: Pick::parse(pick) });
            }
        }
        let shown = one_line(&text, 300);
        let built_ins = join(BotArg::built_ins(), ", ");
        let near = [format!("{text}.py"), format!("@{text}")];
        let is_a_bot = |it: &&String| {
            Path::new(it).exists() || BotArg::built_ins().any(|name| name.to_string() == **it)
        };
        if let Some(meant) = near.iter().find(is_a_bot) {
            refuse!("cannot find the bot {shown}. Did you mean {}?", one_line(meant, 300));
        }
        Err(Error::Input(match text.starts_with('@') {
            true => format!("there is no built-in bot {shown}. Choose from {built_ins}"),
            false => format!(
                "cannot find the bot {shown}: {cause}. Pass a .py file, a notebook, a folder, a zip, or one of {built_ins}"
            ),
        }))
    }

    /// For commands in which nobody is there to type moves.
    pub fn parse_unattended(typed: &Path) -> Result<BotArg> {
        match BotArg::parse(typed)? {
            BotArg::Human => Err(input_error!("@human can play only in `match`. Pass a bot here")),
            bot => Ok(bot),
        }
    }

    pub fn parse_all<'a>(typed: impl IntoIterator<Item = &'a PathBuf>) -> Result<Vec<BotArg>> {
        typed.into_iter().map(|path| BotArg::parse_unattended(path)).collect()
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            BotArg::Path { path, .. } => Some(path),
            _ => None,
        }
    }

    /// Gives the real path of the file, folder or export that holds the bot. No bot may read it.
    pub fn real_path(&self) -> Option<PathBuf> {
        match self {
            BotArg::Path { path, .. } | BotArg::Upload { export: path, .. } => {
                path.canonicalize().ok()
            }
            _ => None,
        }
    }

    pub fn file(&self) -> String {
        match self {
            BotArg::Path { path, pick } => {
                format!("{}{pick}", path.file_name().unwrap_or_default().display())
            }
            _ => self.to_string(),
        }
    }

    pub fn pick(&self) -> Pick {
        match self {
            BotArg::Path { pick, .. } | BotArg::Upload { pick, .. } => pick.clone(),
            _ => Pick::default(),
        }
    }

    pub fn pick_mut(&mut self) -> Option<&mut Pick> {
        match self {
            BotArg::Path { pick, .. } | BotArg::Upload { pick, .. } => Some(pick),
            _ => None,
        }
    }

    /// Whether both name the same bot, however their paths were typed.
    pub fn is_same_as(&self, other: &BotArg) -> bool {
        match (self, other) {
            (BotArg::Path { pick, .. }, BotArg::Path { pick: other_pick, .. }) => {
                pick == other_pick && self.real_path() == other.real_path()
            }
            (BotArg::Upload { upload, .. }, BotArg::Upload { upload: other, .. }) => {
                Arc::ptr_eq(upload, other)
            }
            (BotArg::Path { .. } | BotArg::Upload { .. }, _) => false,
            _ => self.to_string() == other.to_string(),
        }
    }

    /// Gives its plain name, and then longer ones that may tell it from a bot of the same name.
    pub fn possible_names(&self) -> Vec<String> {
        let names = match self {
            BotArg::Path { path, pick } => names_of_path(path, pick),
            BotArg::Upload { names, .. } => names.to_vec(),
            BotArg::Function(function) => vec![function.name.clone()],
            _ => vec![self.to_string()[1..].to_owned()],
        };
        names.iter().map(|name| as_name(name)).collect()
    }
}

/// A line of output may start with a name, and one that starts with :: is a CI command.
pub fn as_name(text: &str) -> String {
    one_line(text, LONGEST_NAME).replace("::", "__")
}

fn names_of_path(path: &Path, pick: &Pick) -> Vec<String> {
    let full =
        if path.file_name().is_some() { std::path::absolute(path) } else { path.canonicalize() };
    let full = full.unwrap_or_else(|_| path.to_owned());
    let last = if full.is_dir() { full.file_name() } else { full.file_stem() };
    let stem = last.map_or("bot".into(), |stem| stem.to_string_lossy());
    let with_class = (*pick != Pick::default()).then(|| format!("{stem}{pick}"));
    let parent = full.parent().and_then(Path::file_name);
    let with_parent = parent.map(|parent| format!("{}/{stem}", parent.to_string_lossy()));
    let with_ending = full
        .file_name()
        .map(|name| name.to_string_lossy().into_owned())
        .filter(|name| *name != stem);
    [Some(stem.into_owned()), with_class, with_parent, with_ending].into_iter().flatten().collect()
}

impl std::fmt::Display for BotArg {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            BotArg::Awkward(script) => script.fmt(f),
            BotArg::Champion => f.write_str("@champion"),
            BotArg::Function(Function { slot, sha256, name }) => {
                write!(f, "{FUNCTION_PREFIX}{slot}:{sha256}:{name}")
            }
            BotArg::Human => f.write_str("@human"),
            BotArg::Sample { name, .. } => write!(f, "@{name}"),
            BotArg::Path { path, pick } => write!(f, "{}{pick}", path.display()),
            BotArg::Upload { upload, pick, .. } => write!(f, "{}{pick}", upload.as_typed()),
        }
    }
}

/// Gives each bot its shortest name that no other could have, or else its plain name and a number.
pub fn unique_names(bots: &[BotArg]) -> Vec<String> {
    let possible: Vec<Vec<String>> = bots.iter().map(BotArg::possible_names).collect();
    let mut claims: HashMap<&str, usize> = HashMap::new();
    for name in possible.iter().flatten() {
        *claims.entry(name).or_default() += 1;
    }
    let mut numbered = HashSet::new();
    let mut choose = |names: &Vec<String>| {
        let own = names.iter().find(|name| claims[name.as_str()] == 1).cloned();
        own.unwrap_or_else(|| {
            let others = (2..).map(|number| format!("{}-{number}", names[0]));
            let others = others.filter(|name| !claims.contains_key(name.as_str()));
            let mut candidates = [names[0].clone()].into_iter().chain(others);
            candidates
                .find(|name| numbered.insert(name.clone()))
                .expect("the numbers never run out")
        })
    };
    possible.iter().map(&mut choose).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(typed: &[&str]) -> Vec<String> {
        let bot = |typed: &&str| {
            let (path, class) =
                typed.split_once(':').map_or((*typed, None), |(p, c)| (p, Some(c.into())));
            BotArg::Path { path: path.into(), pick: Pick { file: None, class } }
        };
        unique_names(&typed.iter().map(bot).collect::<Vec<_>>())
    }

    #[test]
    fn namesakes_are_told_apart() {
        assert_eq!(names(&["/a/bot.py", "/b/bot.py", "/b/x.py"]), ["a/bot", "b/bot", "x"]);
        assert_eq!(names(&["/a/bot.py:Old", "/a/bot.py:New"]), ["bot:Old", "bot:New"]);
        assert_eq!(names(&["/a/x.py", "/a/x.py", "/a/x-2.py"]), ["x", "x-3", "x-2"]);
    }
}
