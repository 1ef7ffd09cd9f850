//! Rewrites the lines of a cell that only IPython understands. Every line keeps its number.
//!
//! A magic or a shell command becomes the call that IPython would make, such as
//! `get_ipython().system("ls")`. The harness decides what each call does.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::lexer::{Token, logical_line, tokens};
use super::names::pattern;

/// Commands that are accepted without their `%` on any line. In a cell of one line, the harness
/// accepts every magic that way.
static BARE_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(?:pip3?|conda) +[a-z-]+ +[^=]|(?:cd|ls|cat) +[\w/~.]+$|(?:ls|pwd)$)")
});
static FIRST_PROMPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:>>>|In \[\d+\]: )"));
static ANY_PROMPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:>>>|In \[\d+\]:|\.{3,}:|\.\.\.) ?"));

/// Removes what comes with pasted code: the prompts of a console, and an indent.
pub fn without_margin(cell: &str) -> String {
    let mut cell = textwrap::dedent(cell);
    if statements(&cell).any(|statement| FIRST_PROMPT.is_match(statement)) {
        cell = textwrap::dedent(&ANY_PROMPT.replace_all(&cell, ""));
    }
    // Before version 9, IPython also accepts a cell in which only the first lines are indented.
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let indent = if first.trim_start().starts_with('#') { "" } else { indent_of(first) };
    cell.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line)).collect()
}

fn statements(mut source: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let statement;
        (statement, source) = source.split_at(logical_line(source).len());
        Some(statement).filter(|statement| !statement.is_empty())
    })
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn as_python(mut source: &str) -> String {
    let mut python = String::new();
    while !source.is_empty() {
        let indent = indent_of(source);
        let (length, rewritten) = match start_of_command(source) {
            Some(start) => {
                let (length, command) = joined_lines(&source[start..]);
                let is_assigned = start > indent.len();
                let call = call_for(&command, is_assigned).unwrap_or_else(|| match is_assigned {
                    true => "None".into(),
                    false => nothing(indent).into(),
                });
                (start + length, format!("{}{call}", &source[..start]))
            }
            None => {
                let statement = logical_line(source);
                if !asks_for_help(statement) {
                    python += statement;
                    source = &source[statement.len()..];
                    continue;
                }
                (statement.len(), format!("{indent}{}", nothing(indent)))
            }
        };
        let lines = source[..length].split_inclusive('\n').count();
        python += &rewritten;
        python += &"\n".repeat(lines - rewritten.matches('\n').count());
        source = &source[length..];
    }
    python
}

/// An indented line may be all that its block holds, so it must stay a statement.
fn nothing(indent: &str) -> &'static str {
    if indent.is_empty() { "" } else { "pass" }
}

/// Finds a command at the start of the first statement, or after its first `=`.
fn start_of_command(source: &str) -> Option<usize> {
    let line = source.lines().next()?;
    let text = line.trim_start_matches([' ', '\t']);
    if text.starts_with(['%', '!', '?', ',', ';', '/']) || BARE_COMMAND.is_match(text.trim_end()) {
        return Some(indent_of(line).len());
    }
    let mut depth = 0usize;
    for (at, token) in tokens(source) {
        match token {
            Token::Mark('(' | '[' | '{') => depth += 1,
            Token::Mark(')' | ']' | '}') => depth = depth.saturating_sub(1),
            Token::Mark('\n') if depth == 0 => break,
            Token::Mark('=') if depth == 0 => {
                let start = at + 1 + indent_of(&source[at + 1..]).len();
                return source[start..].starts_with(['%', '!']).then_some(start);
            }
            _ => {}
        }
    }
    None
}

fn asks_for_help(statement: &str) -> bool {
    let tokens = tokens(statement).filter(|(_, token)| *token != Token::Mark('\n'));
    statement.trim_end().ends_with('?')
        && tokens.last().is_some_and(|(_, last)| last == Token::Mark('?'))
}

/// Joins the lines that end in a backslash. Gives their length in `source` too.
fn joined_lines(source: &str) -> (usize, String) {
    let lines = source.split_inclusive('\n').take_while_inclusive(|line| line.ends_with("\\\n"));
    let length = lines.map(str::len).sum();
    (length, source[..length].replace("\\\n", " ").trim_end().to_owned())
}

/// Gives `None` for a command that only shows help.
fn call_for(mut command: &str, is_assigned: bool) -> Option<String> {
    // What `%time` measures stays ordinary code, so that its imports and its file names are seen.
    while let Some(timed) = command.strip_prefix("%time ").map(str::trim_start) {
        if !timed.starts_with(['%', '!']) {
            return Some(timed.to_owned());
        }
        command = timed;
    }
    let quoted = |text: &str| serde_json::json!(text).to_string();
    let (escape, rest) = match command.strip_prefix(['%', '!', '?', ',', ';', '/']) {
        Some(rest) => (&command[..1], rest),
        None => ("%", command),
    };
    let (name, arguments) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
    Some(match escape {
        "!" => match rest.strip_prefix('!') {
            Some(rest) => format!("get_ipython().getoutput({})", quoted(rest)),
            None if is_assigned => format!("get_ipython().getoutput({})", quoted(rest)),
            None => format!("get_ipython().system({})", quoted(rest)),
        },
        "%" if !name.starts_with('%') && !name.ends_with('?') => {
            format!("get_ipython().run_line_magic({}, {})", quoted(name), quoted(arguments))
        }
        "," => format!("{name}({})", arguments.split_whitespace().map(quoted).join(", ")),
        ";" => format!("{name}({})", quoted(arguments)),
        "/" => format!("{name}({})", arguments.split_whitespace().join(", ")),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_become_calls_and_every_line_keeps_its_number() {
        let cell = "!echo a \\\n b's\nif x:\n    %cd (\n    f?\nd['='] = !ls\n%time t = f()\nx = %time f()\n%%time";
        let python = r#"get_ipython().system("echo a   b's")

if x:
    get_ipython().run_line_magic("cd", "(")
    pass
d['='] = get_ipython().getoutput("ls")
t = f()
x = f()

"#;
        assert_eq!(as_python(cell), python);
    }

    #[test]
    fn python_that_looks_like_a_magic_or_a_prompt_stays() {
        let cell = "a = (n\n  % 2\n  != 0)\nb = '''\n!ls\n>>> 1\n%d'''\nc = n \\\n % 3\nls = 1\npip = 2\n# why?\nd = 1 # so?\ne %= 2\nf(x=\n1)\n...";
        assert_eq!(as_python(&without_margin(cell)), cell);
    }

    proptest::proptest! {
        #[test]
        fn no_cell_gains_or_loses_a_line(cell in "([%!?,;/'\"\\\\\n ()#é]|x = |%time |>>> ){0,30}\n") {
            let python = as_python(&without_margin(&cell));
            proptest::prop_assert_eq!(python.matches('\n').count(), cell.matches('\n').count());
        }
    }
}
