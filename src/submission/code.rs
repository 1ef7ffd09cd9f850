//! One file that may be a bot, read for what it is and not for what it is called.

use std::path::{Path, PathBuf};

use super::listing::MOST_BYTES;
use super::notebook::{Notebook, cleaned_export};
use super::outline::{Outline, Statements};
use super::scan::{MOST_BYTES_SCANNED, Scan};
use super::source::FileSource;
use super::{Starters, archive, handouts, names};
use crate::record::RefusalKind;
use crate::text::decoded;

pub struct Code {
    pub name: PathBuf,
    pub form: Form,
    pub scan: Scan,
    pub outline: Outline,
    /// Whether its code is that of a starter or a sample, whatever its comments say.
    pub is_handout: bool,
    /// Whether it is a handout with a few changes, or has a `nextMove` that does nothing.
    pub may_be_a_starter: bool,
}

pub enum Form {
    Script,
    /// A script that was made from a notebook, less the magics.
    Exported(String),
    Notebook(Notebook),
}

pub enum Content {
    Code(Box<Code>),
    Zip,
}

impl Content {
    pub fn read(
        name: &Path,
        source: &FileSource,
        starters: Option<&Starters>,
    ) -> Result<Content, RefusalKind> {
        let start = source.read(if names::is_zip(name) { 4 } else { MOST_BYTES_SCANNED })?;
        if names::is_zip(name) || archive::is_zip(&start) {
            return Ok(Content::Zip);
        }
        if names::is_other_archive(name) {
            return Err(RefusalKind::UnknownPacking(names::ending(name)));
        }
        let text = decoded(&start);
        let is_json = text.trim_start().starts_with('{') && text.contains("\"cell_type\"");
        let is_mislabelled =
            || text.lines().any(|line| line.trim_start().starts_with("def nextMove"));
        let form = if is_json || (names::is_notebook(name) && !is_mislabelled()) {
            if source.size() > MOST_BYTES {
                return Err(RefusalKind::TooLarge(MOST_BYTES));
            }
            Form::Notebook(Notebook::read(source.open()?)?)
        } else {
            let is_whole = source.size() <= MOST_BYTES_SCANNED && !text.contains('\u{fffd}');
            cleaned_export(&text).filter(|_| is_whole).map_or(Form::Script, Form::Exported)
        };
        let mut text = match &form {
            Form::Script => text,
            Form::Exported(script) => script.clone(),
            Form::Notebook(notebook) => notebook.code(),
        };
        while text.len() as u64 > MOST_BYTES_SCANNED {
            text.pop();
        }
        let statements = Statements::of(&text);
        let outline = statements.outline();
        let is_mostly_given = handouts::outlines(starters).any(|given| outline.is_mostly(given));
        Ok(Content::Code(Box::new(Code {
            name: name.to_owned(),
            form,
            scan: Scan::of_source(&text),
            is_handout: handouts::outlines(starters).any(|given| *given == outline),
            may_be_a_starter: is_mostly_given || statements.has_empty_next_move(),
            outline,
        })))
    }
}

impl Code {
    pub fn folder(&self) -> &Path {
        self.name.parent().unwrap_or(&self.name)
    }

    /// The name by which another file would import it.
    pub fn module(&self) -> String {
        match names::stem(&self.name) {
            stem if stem == "__init__" && self.folder() != Path::new("") => {
                names::file_name(self.folder())
            }
            stem => stem,
        }
    }

    pub fn is_notebook(&self) -> bool {
        matches!(self.form, Form::Notebook(_))
    }
}
