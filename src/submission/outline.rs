//! A file's code without its comments, docstrings and layout, to tell a starter from a student's work.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::lexer::{Token, logical_line, tokens, with_plain_newlines};

/// The whole body of a `nextMove` that nobody has written yet.
const PLACEHOLDERS: [&str; 5] = ["pass", "...", "return", "return None", "return 1"];

/// A hash of each statement, in order. Gradings store these for their starters.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Outline(Vec<u32>);

/// Each statement's indent and its tokens.
pub struct Statements(Vec<(usize, String)>);

impl Statements {
    /// Strings that stand alone are docstrings or comments, and a formatter may add commas and
    /// brackets, so those are left out.
    pub fn of(source: &str) -> Statements {
        let (source, mut statements) = (with_plain_newlines(source), Vec::new());
        let mut rest = &source[..];
        while !rest.is_empty() {
            let line = logical_line(rest);
            let is_kept = |token: &Token| match token {
                Token::Mark(mark) => !mark.is_whitespace() && !",()".contains(*mark),
                _ => true,
            };
            let kept = tokens(line).map(|(_, token)| token).filter(is_kept).collect_vec();
            if !kept.iter().all(|token| matches!(token, Token::Text(_))) {
                let text = kept.iter().map(|token| match token {
                    Token::Word(text) | Token::Text(text) => text.to_string(),
                    Token::Mark(mark) => mark.to_string(),
                });
                statements
                    .push((line.len() - line.trim_start().len(), text.format(" ").to_string()));
            }
            rest = &rest[line.len()..];
        }
        Statements(statements)
    }

    /// The code under `if __name__ == "__main__":` never runs in a game, so it is left out.
    pub fn outline(&self) -> Outline {
        let hash = |(_, text): &(usize, String)| {
            Sha256::digest(text)[..4].iter().fold(0, |hash, &byte| hash << 8 | u32::from(byte))
        };
        let mut is_guarded = false;
        let runs = |(indent, text): &&(usize, String)| {
            is_guarded =
                text.starts_with("if __name__ = = __main__ :") || (is_guarded && *indent > 0);
            !is_guarded
        };
        Outline(self.0.iter().filter(runs).map(hash).collect())
    }

    /// Whether its `nextMove` does nothing but resign or fail, as that of a starter often does.
    pub fn has_empty_next_move(&self) -> bool {
        let statements = &self.0;
        let last = statements.iter().rposition(|(_, text)| text.starts_with("def nextMove "));
        let Some([(indent, header), rest @ ..]) = last.map(|at| &statements[at..]) else {
            return false;
        };
        let body = rest.iter().take_while(|(own, _)| own > indent).map(|(_, text)| &**text);
        let on_same_line =
            header.rsplit_once(" : ").filter(|_| !header.ends_with(':')).map(|it| it.1);
        body.chain(on_same_line).all(|it| PLACEHOLDERS.contains(&it) || it.starts_with("raise "))
    }
}

impl Outline {
    pub fn of(source: &str) -> Outline {
        Statements::of(source).outline()
    }

    /// Whether it keeps all of `given`, or keeps at least half and adds only a few statements.
    pub fn is_mostly(&self, given: &Outline) -> bool {
        let [own, given] = [self, given].map(|it| BTreeSet::from_iter(&it.0));
        let kept = own.intersection(&given).count();
        let adds_little = 2 * kept >= given.len() && own.len() - kept <= (given.len() / 4).max(3);
        kept > 0 && (kept == given.len() || adds_little)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_docstrings_and_layout_are_not_code() {
        let given =
            Outline::of("import os\ndef nextMove(a, b):\n    c = f(a, 'x')\n    return c\n");
        let same = "'''Mine.'''\r\nimport os # 1001\r\n\r\ndef nextMove(\n a,\n b,\n):\n\t'Moves.'\n\tc=f(a,\"x\")\n\treturn (c)";
        assert_eq!(Outline::of(same), given);
        assert_eq!(Outline::of(&format!("{same}\nif __name__ == '__main__':\n  a\n  b")), given);
        let edited = Outline::of(&same.replace("(c)", "c + 1"));
        assert!(edited != given && edited.is_mostly(&given));
        assert!(!Outline::of("def nextMove(a, b):\n    return b[-1]").is_mostly(&given));
    }

    #[test]
    fn a_next_move_that_only_resigns_or_fails_is_empty() {
        for body in
            [" pass", "\n  'Yours.'\n  raise NotImplementedError('x')\nx = 2", "\n  return 1"]
        {
            assert!(
                Statements::of(&format!("def nextMove(a: int, b):{body}")).has_empty_next_move(),
                "{body}"
            );
        }
        for body in [" return 7", "\n  if b:\n    return b[-1]\n  return 1"] {
            assert!(
                !Statements::of(&format!("def nextMove(a: int, b):{body}")).has_empty_next_move(),
                "{body}"
            );
        }
    }
}
