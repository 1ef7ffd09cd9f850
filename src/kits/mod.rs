//! Templates that `new` writes out. `dot-` in a name stands for a leading dot.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use crate::error::{Blame, Result};
use crate::store::files::Writing;
use crate::submission::is_junk_name;

static KITS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/kits");
/// Where a repository keeps its wheel. It is hidden, so that it is not part of the bot.
const WHEEL_FOLDER: &str = ".sylver-judge";

/// Where a kit gets the judge. All of it must be safe between quotes in YAML and in a shell.
pub struct Judge {
    pub git: Option<String>,
    pub wheel: Option<Wheel>,
}

#[derive(Clone)]
pub enum Wheel {
    Url(String),
    File { name: String, contents: Vec<u8> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Kit {
    /// A bot that passes `check`, with a GitHub workflow
    Starter,
    /// A GitLab job that checks a bot
    Gitlab,
    /// A Gradescope autograder, with a copy of this judge
    Gradescope,
    /// A Slurm job array that plays a tournament in shards
    Slurm,
    /// A GitHub Actions matrix that does the same
    Matrix,
}

fn files_in(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
    let inside = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) if inner.path().file_name().is_some_and(is_junk_name) => Vec::new(),
        DirEntry::Dir(inner) => files_in(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(inside).collect()
}

impl Kit {
    /// Writes nothing if any of its files is there already.
    pub fn write(self, folder: &Path, judge: Judge) -> Result<Vec<PathBuf>> {
        let name = format!("{self:?}").to_lowercase();
        let mut files = Vec::new();
        let wheel = match judge.wheel {
            Some(_) if self == Kit::Slurm => {
                refuse!("the Slurm kit uses the judge on your path. Leave --judge-wheel out");
            }
            Some(Wheel::Url(url)) => url,
            Some(Wheel::File { name, contents }) => {
                let place = if self == Kit::Gradescope { "." } else { WHEEL_FOLDER };
                let path = format!("{place}/{name}");
                // Another kit in this repository may have brought it.
                if fs::read(folder.join(&path)).ok().as_ref() != Some(&contents) {
                    files.push((folder.join(&path).components().collect(), false, contents));
                }
                path
            }
            None => String::new(),
        };
        for file in files_in(KITS.get_dir(&name).expect("each kit has a folder")) {
            let path = file.path().to_string_lossy()[name.len() + 1..].replace("dot-", ".");
            let text = file.contents_utf8().unwrap_or_default().replace("@JUDGE_WHEEL@", &wheel);
            let text = text.replace("@JUDGE_GIT@", judge.git.as_deref().unwrap_or_default());
            files.push((folder.join(path), text.starts_with("#!"), text.into_bytes()));
        }
        if self == Kit::Gradescope && wheel.is_empty() {
            let judge = std::env::current_exe()
                .and_then(fs::read)
                .or_judge(|| "cannot read the judge's own binary".into())?;
            files.push((folder.join("sylver-judge"), true, judge));
        }
        if let Some((path, ..)) = files.iter().find(|(path, ..)| path.symlink_metadata().is_ok()) {
            refuse!(
                "{} is there already, so nothing was written. Choose another folder",
                path.display()
            );
        }
        for (done, (path, is_program, contents)) in files.iter().enumerate() {
            let mode = if *is_program { 0o777 } else { 0o666 };
            Writing { mode, may_replace: false }.write(path, &contents[..]).inspect_err(|_| {
                // Half a kit would make the next attempt refuse.
                files[..done].iter().for_each(|(path, ..)| _ = fs::remove_file(path));
            })?;
        }
        Ok(files.into_iter().map(|(path, ..)| path).collect())
    }
}
