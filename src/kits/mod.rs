//! Templates that `new` writes out. `dot-` in a name stands for a leading dot.

mod gradescope;
mod handout;

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use itertools::Itertools;

use crate::caller::Caller;
use crate::error::{Blame, Result};
use crate::grading::Rubric;
use crate::store::files::Writing;
use crate::store::outputs::resolved;
use crate::submission::is_junk_name;
use crate::text::grouped;

static KITS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/kits");
/// Where a repository keeps its wheel. It is hidden, so that it is not part of the bot.
const WHEEL_FOLDER: &str = ".sylver-judge";
const PROGRAM_MODE: u32 = 0o777;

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
    /// Slurm job arrays that play a tournament or mark a class in shards
    Slurm,
    /// A GitHub Actions matrix that plays a tournament in shards
    Matrix,
    /// The settings of an open contest, for `sylver-judge contest`
    Contest,
    /// Two scripts that train a bot with `sylver_judge.env`
    Training,
}

fn files_in(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
    let inside = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) if inner.path().file_name().is_some_and(is_junk_name) => Vec::new(),
        DirEntry::Dir(inner) => files_in(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(inside).collect()
}

struct KitFile {
    /// It is relative to the kit's folder.
    path: PathBuf,
    mode: u32,
    contents: Vec<u8>,
}

impl KitFile {
    fn new(path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> KitFile {
        let contents = contents.into();
        let mode = if contents.starts_with(b"#!") { PROGRAM_MODE } else { Writing::USUAL.mode };
        KitFile { path: path.as_ref().into(), mode, contents }
    }
}

impl Kit {
    /// Writes nothing if any of its files is there already. `rubric` is a file, or a name such as
    /// `@advanced`. With one, the starter becomes the assignment's handout.
    pub fn write(
        self,
        folder: &Path,
        judge: Judge,
        rubric: Option<&Path>,
        caller: Caller,
    ) -> Result<Vec<PathBuf>> {
        let has_ci = judge.git.is_some() || judge.wheel.is_some();
        let check_flags = if rubric.is_some() { " --rubric rubric.toml" } else { "" };
        let mut own =
            rubric.map_or(Ok(Vec::new()), |it| self.files_of_rubric(it, folder, caller))?;
        if self == Kit::Gradescope {
            own.push(gradescope::seed()?);
        }
        // A workflow that cannot install the judge would fail on every student's push.
        let is_plain_handout = self == Kit::Starter && rubric.is_some() && !has_ci;
        let mut files = if is_plain_handout {
            Vec::new()
        } else {
            self.usual_files(folder, judge, check_flags)?
        };
        files.retain(|usual| own.iter().all(|file| file.path != usual.path));
        write_all(folder, files.into_iter().chain(own))
    }

    fn files_of_rubric(self, path: &Path, folder: &Path, caller: Caller) -> Result<Vec<KitFile>> {
        let load =
            || Rubric::load(path).and_then(|it| it.check_own_puzzles(caller.cancel).map(|()| it));
        match self {
            Kit::Starter if path.is_file() && resolved(path).starts_with(resolved(folder)) => {
                refuse!(
                    "your rubric is inside {}, so the students would get it with the handout. Write the handout to a separate folder",
                    folder.display()
                )
            }
            Kit::Starter => {
                let files = handout::files(&load()?)?;
                Ok(files.map(|(name, text)| KitFile::new(name, text)).into())
            }
            Kit::Gradescope => {
                let seconds = gradescope::most_seconds(&load()?);
                let files = gradescope::rubric_with_its_files(path, folder)?;
                if seconds > gradescope::MOST_SECONDS {
                    caller.warn(format!(
                        "with this rubric a slow bot takes up to {} minutes to mark, but Gradescope's default limits allow only {}. Lower the rubric's startup, clocks or counts. Or raise the limits on Gradescope, and the timeout in run_autograder",
                        grouped((seconds / 60.0).ceil()),
                        gradescope::MOST_SECONDS / 60.0
                    ));
                }
                Ok(files)
            }
            _ => {
                refuse!("only the starter and the Gradescope kit use a rubric. Leave --rubric out")
            }
        }
    }

    fn usual_files(self, folder: &Path, judge: Judge, check_flags: &str) -> Result<Vec<KitFile>> {
        let name = format!("{self:?}").to_lowercase();
        let mut files = Vec::new();
        let wheel = match judge.wheel {
            Some(_) if matches!(self, Kit::Slurm | Kit::Training) => {
                refuse!(
                    "the {self:?} kit uses the sylver-judge on your PATH. Leave --judge-wheel out"
                );
            }
            Some(_) if self == Kit::Contest => {
                refuse!("a contest uses the judge that serves it. Leave --judge-wheel out");
            }
            Some(Wheel::Url(url)) => url,
            Some(Wheel::File { name, contents }) => {
                let place = if self == Kit::Gradescope { "." } else { WHEEL_FOLDER };
                let path = format!("{place}/{name}");
                // Another kit in this repository may have brought it.
                if fs::read(folder.join(&path)).ok().as_ref() != Some(&contents) {
                    files.push(KitFile::new(&path, contents));
                }
                path
            }
            None => String::new(),
        };
        for file in files_in(KITS.get_dir(&name).expect("each kit has a folder")) {
            let path = file.path().to_string_lossy()[name.len() + 1..].replace("dot-", ".");
            let text = file.contents_utf8().unwrap_or_default().replace("@JUDGE_WHEEL@", &wheel);
            let text = text.replace("@JUDGE_GIT@", judge.git.as_deref().unwrap_or_default());
            let text = text.replace("@OPENS@", &day_in(1)).replace("@DEADLINE@", &day_in(30));
            files.push(KitFile::new(path, text.replace("@CHECK_FLAGS@", check_flags)));
        }
        if self == Kit::Gradescope && wheel.is_empty() {
            let contents = std::env::current_exe()
                .and_then(fs::read)
                .or_judge(|| "cannot read the judge's own binary".into())?;
            files.push(KitFile { path: "sylver-judge".into(), mode: PROGRAM_MODE, contents });
        }
        Ok(files)
    }
}

fn day_in(days: i64) -> String {
    let then = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * days);
    then.strftime("%F").to_string()
}

fn write_all(folder: &Path, files: impl Iterator<Item = KitFile>) -> Result<Vec<PathBuf>> {
    let placed = |file: KitFile| (folder.join(&file.path).components().collect::<PathBuf>(), file);
    // Two opponents may be classes in one file.
    let (paths, files): (Vec<_>, Vec<_>) = files.map(placed).unique_by(|it| it.0.clone()).unzip();
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        refuse!("{} already exists, so nothing was written. Choose another folder", path.display());
    }
    for (done, KitFile { mode, contents, .. }) in files.into_iter().enumerate() {
        Writing { mode, may_replace: false }.write(&paths[done], &contents[..]).inspect_err(
            |_| {
                // Half a kit would make the next attempt refuse.
                paths[..done].iter().for_each(|path| _ = fs::remove_file(path));
            },
        )?;
    }
    Ok(paths)
}
