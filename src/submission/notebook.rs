//! Reads a notebook's code cells, in the form in which the harness runs them.

use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use super::lexer::{is_in_word, with_plain_newlines};
use super::magics::{as_python, without_margin};
use super::names::{self, pattern};
use super::source::read_failure;
use crate::record::RefusalKind;
use crate::text::decoder;

/// How many cell magics may follow one another at the top of a cell.
const MOST_CELL_MAGICS: usize = 8;

/// Finds the file of a `%run`, after any options. Its name may be in quotes.
static RUN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m)(?:^[ \t]*(?:%time +)?%|\A\s*)run +(?:-\w+ +)*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s=(]\S*))"#,
    )
});

#[derive(Default)]
pub struct Notebook {
    /// Each code cell, with its number among all the cells, counted from 1.
    pub cells: Vec<(usize, String)>,
    /// The paths that its `%run` lines name.
    pub runs: Vec<String>,
    /// The Python in its cells and in the files that they write.
    python: String,
}

#[derive(Deserialize)]
struct Document {
    cells: Option<Vec<Cell>>,
    /// nbformat 3 keeps its cells here.
    worksheets: Option<Vec<Document>>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(alias = "input")]
    source: Option<Lines>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
}

impl Notebook {
    pub fn read(bytes: impl Read) -> Result<Notebook, RefusalKind> {
        let document: Document = serde_json::from_reader(BufReader::new(decoder(bytes)))
            .map_err(|error| read_failure(error.into()))?;
        let old = document.worksheets.and_then(|sheets| sheets.into_iter().next()?.cells);
        let cells = document.cells.or(old).ok_or(RefusalKind::Damaged("it has no cells".into()))?;
        let mut notebook = Notebook::default();
        for (number, cell) in (1..).zip(cells).filter(|(_, cell)| cell.cell_type == "code") {
            let source = match cell.source {
                Some(Lines::Joined(source)) => source,
                Some(Lines::Apart(lines)) => lines.concat(),
                None => continue,
            };
            notebook.add(number, &with_plain_newlines(&source));
        }
        Ok(notebook)
    }

    /// A cell magic that the harness must carry out stays at the top of its cell, as it was typed.
    fn add(&mut self, number: usize, source: &str) {
        let (mut magics, mut body) = (String::new(), without_margin(source));
        if body.trim().is_empty() {
            return;
        }
        for _ in 0..MOST_CELL_MAGICS {
            let Some(magic) = body.trim_start().strip_prefix("%%") else { break };
            let (line, rest) = magic.split_once('\n').unwrap_or((magic, ""));
            magics.extend(body[..body.len() - magic.len()].matches('\n'));
            match line.split_whitespace().next().unwrap_or_default() {
                "time" | "prun" | "python" | "python3" => magics.push('\n'),
                "capture" | "timeit" => magics += &format!("%%{line}\n"),
                "writefile" | "file" | "bash" | "sh" | "shell" | "system" | "sx" | "!" => {
                    if line.trim_end().trim_end_matches(['"', '\'']).ends_with(".py") {
                        self.python += &format!("\n{rest}\n");
                    }
                    return self.cells.push((number, format!("{magics}%%{line}\n{rest}")));
                }
                _ => return,
            }
            body = without_margin(rest);
        }
        let python = as_python(&body);
        self.python.extend(magics.matches('\n').chain([&*python, "\n"]));
        self.note_runs(&body);
        self.cells.push((number, magics + &python));
    }

    /// `%run helper.py` needs the same files as `from helper import *`, so it is scanned as that.
    fn note_runs(&mut self, cell: &str) {
        for found in RUN.captures_iter(cell) {
            let Some(path) = found.iter().skip(1).flatten().next() else { continue };
            let file = Path::new(path.as_str().trim_start_matches("./"));
            let module = file.with_file_name(names::stem(file)).to_string_lossy().replace('/', ".");
            if module.chars().all(is_in_word) && !module.starts_with('.') {
                self.python += &format!("from {module} import *\n");
            }
            self.runs.push(path.as_str().to_owned());
        }
    }

    pub fn code(&self) -> String {
        self.python.clone()
    }

    /// Gives all that the cells hold, with their shell commands and the data that they write.
    pub fn all_text(&self) -> String {
        self.cells.iter().flat_map(|(_, text)| [text, "\n"]).collect()
    }
}

/// Rewrites the magics in a script that Colab or Jupyter exported. Any other gives `None`.
pub fn cleaned_export(script: &str) -> Option<String> {
    let is_colabs = script.contains("\nAutomatically generated by Colab");
    if !is_colabs && !script.contains("\n# In[") {
        return None;
    }
    // Colab comments out the whole of a cell that is timed.
    let mut is_timed = false;
    let script = with_plain_newlines(script);
    let lines = script.split_inclusive('\n').map(|line| {
        is_timed =
            is_colabs && (line.trim_end() == "# %%time" || (is_timed && line.starts_with('#')));
        line.strip_prefix("# ").filter(|_| is_timed).unwrap_or(line)
    });
    Some(as_python(&lines.collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notebook_of(cells: &[&str]) -> Notebook {
        let mut notebook = Notebook::default();
        (1..).zip(cells).for_each(|(number, cell)| notebook.add(number, cell));
        notebook
    }

    #[test]
    fn only_the_python_in_a_cell_magic_counts_as_code() {
        let cells = ["%%time\n a = 1", "%%html\nb", "%%writefile c.py\nc = 1", "%%file d.txt\n!d"];
        let notebook = notebook_of(&cells);
        let kept = [(1, "\na = 1".into()), (3, cells[2].into()), (4, cells[3].into())];
        assert_eq!(notebook.cells, kept);
        assert_eq!(notebook.code(), "\na = 1\n\nc = 1\n");
    }

    #[test]
    fn a_file_that_is_run_counts_as_imported() {
        let notebook = notebook_of(&["%run -i ./lib/a.py 5", "run 'my b.ipynb'", "run = 1"]);
        assert_eq!(notebook.runs, ["./lib/a.py", "my b.ipynb"]);
        assert!(notebook.code().contains("\nfrom lib.a import *\n"));
    }
}
