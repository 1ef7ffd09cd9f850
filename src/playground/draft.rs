//! The visitor's bot: its files, and what they are called on their own disk.

use std::path::{Component, Path};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::request::Refusal;
use crate::error::Result;
use crate::player::{Entrant, as_name};
use crate::rules::Bytes;
use crate::sandbox::Scratch;
use crate::submission::Pick;
use crate::submission::lexer::bare_code;
use crate::submission::source::{FileSource, Item};
use crate::text::one_line;

pub const LARGEST_BOT: Bytes = Bytes(20 << 20);
/// The length is in bytes, as file systems count it.
pub const LONGEST_FILE_NAME: usize = 255;
const ENDING: &str = ".py";

/// A bot in a request: either `source` with its `file`, or `files` with their folder's `name`.
#[derive(Deserialize)]
pub struct SentBot {
    source: Option<String>,
    file: Option<String>,
    files: Option<Vec<SentFile>>,
    name: Option<String>,
    /// The file or the class that is the bot, written as on a command line.
    pick: Option<String>,
}

/// A file has either a `text` or its bytes in `base64`.
#[derive(Deserialize)]
struct SentFile {
    name: String,
    #[serde(default)]
    text: String,
    base64: Option<String>,
}

pub struct Draft {
    /// Each name is only ever given to a new file in a private folder.
    files: Vec<(String, Arc<[u8]>)>,
    /// The name of its only file, or of its folder, if the visitor has given one.
    path: Option<String>,
    pick: Pick,
}

fn stem(file: &str) -> Option<&str> {
    let (stem, ending) = file.split_at_checked(file.len().checked_sub(ENDING.len())?)?;
    (!stem.is_empty() && ending.eq_ignore_ascii_case(ENDING)).then_some(stem)
}

fn fault_in_path(path: &str) -> Option<String> {
    if path.split('/').any(|part| part.len() > LONGEST_FILE_NAME) {
        Some(format!("may be at most {LONGEST_FILE_NAME} bytes long"))
    } else if one_line(path, usize::MAX) != path {
        // A command would show it escaped, and so name another file.
        Some("may not contain control characters, or ##[".into())
    } else {
        let stays_inside =
            Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        (path.is_empty() || !stays_inside).then(|| "must stay inside the bot's folder".into())
    }
}

fn fault_in_script_name(file: &str) -> Option<String> {
    if file.contains('/') {
        return Some("may not include a folder".into());
    }
    stem(file).map_or(Some(format!("must be a name followed by {ENDING}")), |_| fault_in_path(file))
}

impl SentBot {
    /// Gives `None` if the request holds no bot.
    pub fn checked(self) -> Result<Option<Draft>, Refusal> {
        let misnamed = |fault| Refusal::bad(format!("A bot's file name {fault}. Rename it."));
        let (files, path) = match (self.files, self.source) {
            (Some(files), _) => {
                let only = files.first().filter(|_| files.len() == 1).map(|it| it.name.clone());
                (files, only.or(self.name))
            }
            (None, Some(text)) => {
                self.file
                    .as_deref()
                    .and_then(fault_in_script_name)
                    .map(misnamed)
                    .map_or(Ok(()), Err)?;
                let name = self.file.clone().unwrap_or("bot.py".into());
                (vec![SentFile { name, text, base64: None }], self.file)
            }
            (None, None) => return Ok(None),
        };
        let mut names = files.iter().map(|file| &*file.name).chain(path.as_deref());
        names.find_map(fault_in_path).map(misnamed).map_or(Ok(()), Err)?;
        let decode = |SentFile { name, text, base64 }| {
            let bytes = base64.map_or(Ok(text.into_bytes()), |it| BASE64_STANDARD.decode(it));
            let damaged =
                |_| Refusal::bad(format!("{name} was not received completely. Open it again."));
            let bytes = Arc::from(bytes.map_err(damaged)?);
            Ok::<_, Refusal>((name, bytes))
        };
        let files: Vec<(String, Arc<[u8]>)> =
            files.into_iter().map(decode).collect::<Result<_, _>>()?;
        if files.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() > LARGEST_BOT.0 {
            let text = format!(
                "A bot may be at most {LARGEST_BOT} here. Use the command line for a larger one."
            );
            return Err(Refusal(Refusal::TOO_LARGE, text));
        }
        Ok(Some(Draft {
            files,
            path,
            pick: self.pick.as_deref().map(Pick::parse).unwrap_or_default(),
        }))
    }
}

impl Draft {
    pub fn new(path: String, files: Vec<(String, Arc<[u8]>)>, pick: Pick) -> Draft {
        Draft { files, path: Some(path), pick }
    }

    pub fn path(&self) -> &str {
        self.path.as_deref().unwrap_or(if self.files.len() == 1 { "bot.py" } else { "bot" })
    }

    pub fn pick(&self) -> &Pick {
        &self.pick
    }

    pub fn name(&self) -> Option<String> {
        let path = Path::new(self.path.as_ref()?);
        Some(as_name(&path.file_stem()?.to_string_lossy()))
    }

    pub fn items(&self) -> Vec<Item> {
        let item = |(name, bytes): &(String, _)| {
            (name.into(), Some(FileSource::Memory(Arc::clone(bytes))))
        };
        self.files.iter().map(item).collect()
    }

    /// It is found and run as on the command line, so it behaves and fails as it does there.
    pub fn enter(&self, scratch: &Scratch) -> Result<Entrant> {
        // Without the ./ a command would take the file for a built-in.
        let path =
            format!("{}{}", if self.path().starts_with('@') { "./" } else { "" }, self.path());
        Entrant::of_items(
            scratch,
            (self.name().as_deref().unwrap_or("bot"), &path),
            self.items(),
            &self.pick,
        )
    }

    /// Whether the two differ only in comments, empty lines and spaces between words.
    pub fn has_same_code_as(&self, other: &Draft) -> bool {
        let contents = |draft: &Draft| {
            let content = |(name, bytes): &(String, Arc<[u8]>)| match stem(name) {
                Some(_) => bare_code(&String::from_utf8_lossy(bytes)).into(),
                None => bytes.to_vec(),
            };
            let mut contents = Vec::from_iter(draft.files.iter().map(content));
            contents.sort();
            contents
        };
        self.pick == other.pick && contents(self) == contents(other)
    }
}
