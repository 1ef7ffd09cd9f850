//! Templates that `new` writes out. `dot-` in a name stands for a leading dot.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use crate::error::{Blame, Error, Result, write_failure};
use crate::submission::is_junk_name;

static KITS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/kits");
const SOURCE_PLACEHOLDER: &str = "@JUDGE_GIT@";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kit {
    Starter,
    Gitlab,
    Gradescope,
    Slurm,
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
    /// Writes nothing if any of its files is there already. `source` is the judge's git URL.
    pub fn write(self, folder: &Path, source: &str) -> Result<Vec<PathBuf>> {
        let name = format!("{self:?}").to_lowercase();
        let mut files = Vec::new();
        for file in files_in(KITS.get_dir(&name).expect("each kit has a folder")) {
            let path = file.path().to_string_lossy()[name.len() + 1..].replace("dot-", ".");
            let text = file.contents_utf8().unwrap_or_default().replace(SOURCE_PLACEHOLDER, source);
            files.push((folder.join(path), text.starts_with("#!"), text.into_bytes()));
        }
        if self == Kit::Gradescope {
            let judge = std::env::current_exe()
                .and_then(fs::read)
                .or_judge(|| "cannot read the judge's own binary".into())?;
            files.push((folder.join("sylver-judge"), true, judge));
        }
        if let Some((path, ..)) = files.iter().find(|(path, ..)| path.symlink_metadata().is_ok()) {
            return Err(Error::Input(format!(
                "{} is there already, so nothing was written. Choose another folder",
                path.display()
            )));
        }
        let mut made = Vec::new();
        for (path, is_program, contents) in &files {
            let mut write = || {
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                let mode = if *is_program { 0o777 } else { 0o666 };
                let mut file =
                    File::options().write(true).create_new(true).mode(mode).open(path)?;
                made.push(path);
                file.write_all(contents)
            };
            if let Err(cause) = write() {
                // Half a kit would make the next attempt refuse.
                made.iter().for_each(|path| _ = fs::remove_file(path));
                return Err(write_failure(path, &cause));
            }
        }
        Ok(files.into_iter().map(|(path, ..)| path).collect())
    }
}
