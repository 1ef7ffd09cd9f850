//! Finds what a bot imports before it runs any code of its own.

use std::path::Path;

use super::Snapshot;
use super::lexer::{Token, logical_line, tokens, with_plain_newlines};
use super::scan::imported;

/// How many of the bot's own modules are followed, each imported first by the one before.
const DEEPEST: usize = 10;
const MOST_IMPORTS: usize = 200;
const MOST_TOKENS_A_LINE: usize = 2000;

/// `import module`, or `from module import members`.
#[derive(Debug, PartialEq)]
pub struct Import {
    pub module: String,
    pub members: Vec<String>,
}

/// Gives the imports that run first when `file` is loaded, in order. If one is of a module in
/// `folder`, the list goes on with the first imports of that module, and ends there.
pub fn leading_imports(files: &Snapshot, file: &Path, folder: &Path) -> Vec<Import> {
    let (mut found, mut file) = (Vec::new(), file.to_owned());
    for _ in 0..DEEPEST {
        let own_file = |import: &Import| folder.join(format!("{}.py", import.module));
        let mut imports = at_the_top_of(&files.text_of(&file)).into_iter().peekable();
        found.extend(std::iter::from_fn(|| imports.next_if(|it| !files.contains(&own_file(it)))));
        let Some(own) = imports.next() else { break };
        file = own_file(&own);
    }
    found
}

fn at_the_top_of(source: &str) -> Vec<Import> {
    use Token::*;
    let source = with_plain_newlines(source);
    let (mut rest, mut found) = (source.trim_start_matches('\u{feff}'), Vec::new());
    while !rest.is_empty() && found.len() < MOST_IMPORTS {
        let line;
        (line, rest) = rest.split_at(logical_line(rest).len());
        let words = tokens(line).map(|(_, token)| token).filter(|token| *token != Mark('\n'));
        let words = Vec::from_iter(words.take(MOST_TOKENS_A_LINE));
        let names = |list| imported(list).0.into_iter().map(|(name, _)| name.to_owned());
        for statement in words.split(|token| *token == Mark(';')) {
            match statement {
                [] | [Text(_)] | [Word("r"), Text(_)] => {}
                [Word("import"), list @ ..] => {
                    found.extend(names(list).map(|module| Import { module, members: Vec::new() }))
                }
                [Word("from"), Word(module), Word("import"), list @ ..] => {
                    found.push(Import { module: (*module).into(), members: names(list).collect() })
                }
                _ => return found,
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(source: &str) -> String {
        let shown = |it: Import| [vec![it.module], it.members].concat().join(":");
        itertools::join(at_the_top_of(source).into_iter().map(shown), " ")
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
