//! Reads Python source without running it: what it imports, and whether it is a bot.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;

use crate::text::decoded;

/// Past this a file is data in disguise, and its imports are at the top.
pub const MOST_BYTES_SCANNED: u64 = 1 << 20;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// Top-level names only: `a` for `import a.b`.
    pub imports: BTreeSet<String>,
    /// What it imports and then uses, in full: `numpy.random.seed` for `np.random.seed`.
    pub dotted_names: BTreeSet<String>,
    pub defines_next_move: bool,
    /// It has some such name, perhaps misspelt.
    pub resembles_a_bot: bool,
}

#[derive(Debug, PartialEq, Clone, Copy)]
enum Token<'a> {
    /// A name, dotted or not, or a keyword.
    Word(&'a str),
    Text(&'a str),
    Mark(char),
}

impl Scan {
    /// A file that cannot be read has nothing in it; copying it will say why.
    pub fn of_file(path: &Path) -> Scan {
        let mut bytes = Vec::new();
        let _ = std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES_SCANNED).read_to_end(&mut bytes));
        Scan::of_source(&decoded(&bytes))
    }

    fn of_source(source: &str) -> Scan {
        use Token::*;
        let source = source.replace("\r\n", "\n").replace('\r', "\n").replace("\\\n", " ");
        let tokens = tokens(&source);
        let mut scan = Scan::default();
        let is_like_next_move = |token: &Token| matches!(token, Word(word) if word.replace('_', "").eq_ignore_ascii_case("nextmove"));
        scan.resembles_a_bot = tokens.iter().any(is_like_next_move);
        let mut modules = Vec::new();
        let mut bindings = HashMap::new();
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            match rest {
                [Word("from"), Word(module), Word("import"), more @ ..] => {
                    modules.push(*module);
                    let members =
                        imported(more).map(|(name, alias)| (alias, format!("{module}.{name}")));
                    bindings.extend(members);
                    rest = &rest[2..];
                }
                [Word("import"), more @ ..] => {
                    for (name, alias) in imported(more) {
                        modules.push(name);
                        let top_level = name.split('.').next().unwrap_or(name);
                        let (alias, name) =
                            if alias == name { (top_level, top_level) } else { (alias, name) };
                        bindings.insert(alias, name.to_owned());
                    }
                }
                [Word(call), Mark('('), Text(module), ..]
                    if call.ends_with("import_module") || *call == "__import__" =>
                {
                    modules.push(*module);
                }
                [Word("def"), Word("nextMove"), ..] | [Word("nextMove"), Mark('='), ..] => {
                    scan.defines_next_move = true
                }
                _ => {}
            }
            rest = &rest[1..];
        }
        let used = tokens.iter().filter_map(|token| {
            let Word(word) = token else { return None };
            let first = word.split('.').next()?;
            Some(format!("{}{}", bindings.get(first)?, &word[first.len()..]))
        });
        let names = modules.iter().map(|name| name.to_string()).chain(used);
        let is_absolute = |name: &String| !name.is_empty() && !name.starts_with('.');
        scan.dotted_names =
            names.filter(|name| is_absolute(name) && name.chars().all(is_in_word)).collect();
        let top_levels = scan.dotted_names.iter().filter_map(|name| name.split('.').next());
        scan.imports = top_levels.map(String::from).collect();
        scan
    }
}

/// The names in the list after `import`, each with what it is called from then on.
fn imported<'a>(mut list: &[Token<'a>]) -> impl Iterator<Item = (&'a str, &'a str)> {
    use Token::*;
    let mut names = Vec::new();
    let is_bracketed = list.first() == Some(&Mark('('));
    loop {
        let (name, alias, rest) = match list {
            [Mark('(' | '\n'), rest @ ..] if is_bracketed => {
                list = rest;
                continue;
            }
            [Word("import"), ..] => break,
            [Word(name), Word("as"), Word(alias), rest @ ..] => (name, alias, rest),
            [Word(name), rest @ ..] => (name, name, rest),
            _ => break,
        };
        names.push((*name, *alias));
        let [Mark(','), rest @ ..] = rest else { break };
        list = rest;
    }
    names.into_iter()
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

fn tokens(mut source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let mut length = first.len_utf8();
        if first == '#' {
            length = source.find('\n').unwrap_or(source.len());
        } else if let Some(quote) =
            ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| source.starts_with(quote))
        {
            let text = string_body(&source[quote.len()..], quote);
            tokens.push(Token::Text(text));
            length = (text.len() + 2 * quote.len()).min(source.len());
        } else if is_in_word(first) {
            length = source.find(|c| !is_in_word(c)).unwrap_or(source.len());
            tokens.push(Token::Word(&source[..length]));
        } else if !matches!(first, ' ' | '\t') {
            tokens.push(Token::Mark(first));
        }
        source = &source[length..];
    }
    tokens
}

fn string_body<'a>(source: &'a str, quote: &str) -> &'a str {
    let mut is_escaped = false;
    for (at, c) in source.char_indices() {
        if !is_escaped && (source[at..].starts_with(quote) || (c == '\n' && quote.len() == 1)) {
            return &source[..at];
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    source
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_wherever_python_allows_them() {
        let source = "\u{feff}import a.x as y, \\\r\n b; import c\nfrom d.e import no1, no2\nfrom . import no3\n\
            if x: import é\nimportlib.import_module('f.g')\n# import no4\n'''\nimport no5\n'''\n\"\\\" import no6\"";
        let found = Scan::of_source(source).imports;
        assert_eq!(found.into_iter().collect::<Vec<_>>(), ["a", "b", "c", "d", "f", "é"]);
    }

    #[test]
    fn names_are_followed_through_their_aliases() {
        let source = "import a as b, c.d\nfrom e import (\n f as g,\n h)\nb.x.y(c.z, g.w, other.v)";
        let found = Vec::from_iter(Scan::of_source(source).dotted_names);
        assert_eq!(found, ["a", "a.x.y", "c.d", "c.z", "e", "e.f", "e.f.w", "e.h"]);
    }

    #[test]
    fn a_mention_of_next_move_does_not_define_it() {
        assert!(Scan::of_source("class A:\n  def nextMove(self): pass").defines_next_move);
        assert!(Scan::of_source("nextMove = A().play").defines_next_move);
        assert!(
            !Scan::of_source("# def nextMove\nbot.nextMove([], [])\n'def nextMove'")
                .defines_next_move
        );
    }

    proptest::proptest! {
        #[test]
        fn no_source_yields_a_name_that_leaves_the_folder(source in "(import |from |__import__\\(|['\"\\\\\n,./é#a ]){0,30}") {
            proptest::prop_assert!(Scan::of_source(&source).imports.iter().all(|name| !name.contains(['/', '.'])));
        }
    }
}
