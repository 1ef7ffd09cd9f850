//! Splits Python source into tokens. It takes any text, since a notebook's magics and a student's
//! syntax errors must not stop it, and it never recurses.

#[derive(Debug, PartialEq, Clone, Copy)]
pub enum Token<'a> {
    /// A name, dotted or not, a keyword or a number.
    Word(&'a str),
    /// What a string holds between its quotes, escapes and all.
    Text(&'a str),
    Mark(char),
}

pub fn with_plain_newlines(source: &str) -> String {
    source.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// Each token, with where it starts. Comments and blanks are left out, but newlines are not.
pub fn tokens(source: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, (length, token)) = (at, first_token(&source[at..])?);
            at += length;
            if let Some(token) = token {
                return Some((start, token));
            }
        }
    })
}

fn first_token(source: &str) -> Option<(usize, Option<Token<'_>>)> {
    Some(match source.chars().next()? {
        ' ' | '\t' => (1, None),
        '\\' if source.starts_with("\\\n") => (2, None),
        '#' => (source.find('\n').unwrap_or(source.len()), None),
        '"' | '\'' => {
            let quote =
                ["\"\"\"", "'''", "\"", "'"].into_iter().find(|&mark| source.starts_with(mark))?;
            let text = string_body(&source[quote.len()..], quote);
            ((text.len() + 2 * quote.len()).min(source.len()), Some(Token::Text(text)))
        }
        first if is_in_word(first) => {
            let length = source.find(|c| !is_in_word(c)).unwrap_or(source.len());
            (length, Some(Token::Word(&source[..length])))
        }
        first => (first.len_utf8(), Some(Token::Mark(first))),
    })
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

/// The first statement's lines, through any brackets and long strings, with its newline.
pub fn logical_line(source: &str) -> &str {
    let mut depth = 0usize;
    for (at, token) in tokens(source) {
        match token {
            Token::Mark('(' | '[' | '{') => depth += 1,
            Token::Mark(')' | ']' | '}') => depth = depth.saturating_sub(1),
            Token::Mark('\n') if depth == 0 => return &source[..=at],
            _ => {}
        }
    }
    source
}

/// Keeps each line's tokens and how deeply it is indented.
pub fn bare_code(source: &str) -> String {
    let source = with_plain_newlines(source);
    let (mut bare, mut line_start, mut indents) = (String::new(), Some(0), Vec::new());
    for (at, token) in tokens(&source) {
        if token == Token::Mark('\n') {
            line_start = Some(at + 1);
            continue;
        }
        if let Some(indent) = line_start.take().map(|start| at - start) {
            indents.truncate(indents.partition_point(|&outer| outer < indent));
            indents.push(indent);
            bare += &format!("\n{}", indents.len());
        }
        match token {
            Token::Word(word) => bare.extend([" ", word]),
            Token::Text(text) => bare.extend([" \"", text, "\""]),
            Token::Mark(mark) => bare.push(mark),
        }
    }
    bare
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_and_comments_change_nothing_and_code_does() {
        let code = bare_code("if a:\n    b = '#'\n    c(1)\n");
        assert_eq!(code, bare_code("# v2\r\nif a :\r\n\r\n\tb=\"#\" # why\r\n\tc( 1 )"));
        for other in ["if a:\n    b = '#'\nc(1)\n", "if a:\n    b = '# '\n    c(1)\n"] {
            assert_ne!(code, bare_code(other));
        }
    }
}
