//! Finds what a bot imports before it runs any code of its own.

use std::path::{Path, PathBuf};

use super::Snapshot;
use super::lexer::{Token, logical_line, tokens, with_plain_newlines};
use super::scan::imported;

/// How many of the bot's own modules are followed, each imported first by the one before.
const DEEPEST: usize = 10;
const MOST_CELLS: usize = 20;
const MOST_IMPORTS: usize = 200;
const MOST_TOKENS_A_LINE: usize = 2000;

/// `import module`, or `from module import members`.
#[derive(Debug, PartialEq)]
pub struct Import {
    pub module: String,
    pub members: Vec<String>,
}

/// Gives the imports that run first when `code` is run, which is one script or a notebook's cells.
/// If one is of a module in `folder`, the list goes on with that module's first imports, and ends.
pub fn leading_imports<'a>(
    files: &Snapshot,
    code: impl Iterator<Item = &'a PathBuf>,
    folder: &Path,
) -> Vec<Import> {
    let (mut found, mut next) = (Vec::new(), Vec::new());
    for file in code.take(MOST_CELLS) {
        if !add_first_imports(&files.text_of(file), &mut next) {
            break;
        }
    }
    for _ in 0..DEEPEST {
        let own_file = |import: &Import| folder.join(format!("{}.py", import.module));
        let mut imports = std::mem::take(&mut next).into_iter().peekable();
        found.extend(std::iter::from_fn(|| imports.next_if(|it| !files.contains(&own_file(it)))));
        let Some(own) = imports.next() else { break };
        add_first_imports(&files.text_of(&own_file(&own)), &mut next);
    }
    found
}

/// Says whether the source has nothing but imports.
fn add_first_imports(source: &str, found: &mut Vec<Import>) -> bool {
    use Token::*;
    let source = with_plain_newlines(source);
    let mut rest = source.trim_start_matches('\u{feff}');
    while !rest.is_empty() && found.len() < MOST_IMPORTS {
        let line;
        (line, rest) = rest.split_at(logical_line(rest).len());
        let words = tokens(line).map(|(_, token)| token).filter(|token| *token != Mark('\n'));
        let words = Vec::from_iter(words.take(MOST_TOKENS_A_LINE));
        let names = |list| imported(list).0.into_iter().map(|(name, _)| name.to_owned());
        for statement in words.split(|token| *token == Mark(';')) {
            match statement {
                [] | [Text(_)] | [Word("r"), Text(_)] => {}
                [
                    Word("get_ipython"),
                    _,
                    _,
                    Word(".run_line_magic" | ".system"),
                    _,
                    Text(call),
                    ..,
                ] if does_nothing_in_a_game(call) => {}
                [Word("import"), list @ ..] => {
                    found.extend(names(list).map(|module| Import { module, members: Vec::new() }))
                }
                [Word("from"), Word(module), Word("import"), list @ ..] => {
                    found.push(Import { module: (*module).into(), members: names(list).collect() })
                }
                _ => return false,
            }
        }
    }
    rest.is_empty()
}

/// Many notebooks start with a magic or a shell command such as `!pip install numpy`.
fn does_nothing_in_a_game(call: &str) -> bool {
    let name = call.split_whitespace().next().unwrap_or_default();
    ["pip", "pip3", "conda", "matplotlib", "load_ext", "autoreload", "config"].contains(&name)
        && !call.contains([';', '&'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(source: &str) -> String {
        let shown = |it: Import| [vec![it.module], it.members].concat().join(":");
        let mut imports = Vec::new();
        add_first_imports(source, &mut imports);
        itertools::join(imports.into_iter().map(shown), " ")
    }

    #[test]
    fn comments_and_docstrings_are_skipped_and_any_other_code_ends_the_list() {
        let top = "\u{feff}#!/bin/python\r\n'''import no\n'''\n\nimport a.b as c, d  # why\n\
            from e import (f,\n g as h); import i\nfrom j import *\n";
        for code in ["x = 1", "try: import no", "f'{x}'", "os.environ['A'] = 'b'; import no"] {
            assert_eq!(found(&format!("{top}{code}\nimport no")), "a.b d e:f:g i j");
        }
    }
}
