//! The code that a grading's folder keeps for the similarity check.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::grading::Marks;
use crate::grading::folder::FINGERPRINT_FILE;
use crate::player::BotArg;
use crate::sandbox::Scratch;
use crate::store::files::{Writing, read_document};
use crate::store::{COPIES, Copies, migrate};
use crate::submission::{Fingerprint, Sources};

/// All that is known of one submission's code.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Text(Sources),
    /// Only a fingerprint of the code, which is all that an earlier release stored.
    OldFingerprint(Fingerprint),
}

/// Reads the work of a grading's students. It changes nothing in the grading's folder.
pub struct StoredWork<'a> {
    grading: &'a Path,
    scratch: &'a Scratch,
    /// Many runs need no copy at all, so these are listed only when the first is wanted.
    copies: OnceLock<Copies>,
}

impl<'a> StoredWork<'a> {
    pub fn new(grading: &'a Path, scratch: &'a Scratch) -> StoredWork<'a> {
        StoredWork { grading, scratch, copies: OnceLock::new() }
    }

    /// Gives these files from the student's copy, if the folder has a copy that is whole.
    pub fn sources(&self, marks: &Marks, files: &[String]) -> Option<Sources> {
        let copies = self.copies.get_or_init(|| Copies::of(self.grading));
        let bot = copies.restore_bot(&marks.bot, &marks.identity, self.scratch).ok()?;
        let copy = &bot.bundle()?.files;
        let read = |name: &String| {
            copy.contains(name.as_ref()).then(|| (name.clone(), copy.text_of(name.as_ref())))
        };
        files.iter().map(read).collect()
    }

    /// `folder` is the student's own. Gives `None` if nothing is left of their code.
    pub fn code(&self, marks: &Marks, folder: &Path) -> Option<Code> {
        #[derive(Deserialize)]
        struct Listed {
            files: Vec<String>,
        }
        let fingerprint = folder.join(FINGERPRINT_FILE);
        let listed = read_document(&fingerprint).ok().flatten().map(|it: Listed| it.files);
        let files = listed.unwrap_or_else(|| Vec::from_iter(marks.identity.entry.clone()));
        let sources = self.sources(marks, &files);
        let text = sources.filter(|all| all.iter().any(|(_, text)| !text.is_empty()));
        text.map(Code::Text)
            .or_else(|| migrate::old_fingerprint_in(&fingerprint).map(Code::OldFingerprint))
    }
}

/// Whether these are the marks of code that somebody handed in, and not those of a built-in bot.
pub fn is_handed_in(marks: &Marks) -> bool {
    marks.identity.sha256.is_some() && !BotArg::built_ins().any(|it| it.to_string() == marks.file)
}

/// Some items that one flag gave, and what identifies them.
pub struct Batch<T> {
    pub key: String,
    pub items: Vec<T>,
}

#[derive(Serialize, Deserialize)]
struct Document<T> {
    items: T,
}

impl<T: Serialize + DeserializeOwned> Batch<T> {
    pub fn key_of(contents: &impl Serialize) -> String {
        let json = serde_json::to_vec(contents).expect("code is plain data");
        hex::encode(&Sha256::digest(json)[..12])
    }

    /// Saves the batches in a private folder called `kind`, and gives their items with those that
    /// earlier runs saved there. If there is no grading's folder, it only gives the items.
    pub fn with_remembered(
        new: Vec<Batch<T>>,
        grading: Option<&Path>,
        kind: &str,
    ) -> Result<Vec<T>> {
        let new = new.into_iter().filter(|it| !it.items.is_empty()).unique_by(|it| it.key.clone());
        let Some(grading) = grading else { return Ok(new.flat_map(|it| it.items).collect()) };
        let folder = grading.join(COPIES).join(kind);
        for Batch { key, items } in new {
            // This makes the folder of copies, which only its owner can enter.
            Copies::of(grading).keep([], &[])?;
            Writing::PRIVATE.write_document(&folder.join(key + ".json"), &Document { items })?;
        }
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut all = Vec::new();
        for file in files.filter(|file| file.extension() == Some("json".as_ref())).sorted() {
            all.extend(read_document(&file)?.into_iter().flat_map(|it: Document<Vec<T>>| it.items));
        }
        Ok(all)
    }
}
