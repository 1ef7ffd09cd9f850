//! The table of `--names`: on each row somebody's id or name, and the name to publish for them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::ids::{holds_word, looks_like_an_id};
use super::people::Person;
use crate::class::names::{sorted_words, squashed};
use crate::class::sheet::{Sheet, plain, plain_id};
use crate::error::{Blame, Result};
use crate::rules::Bytes;
use crate::store::files::read_file;
use crate::submission::folded;
use crate::text::one_line;

const LARGEST_FILE: Bytes = Bytes(4 << 20);
const MOST_COLUMNS: usize = 200;
const LONGEST_NAME: usize = 80;
const MOST_NAMED_IN_A_MESSAGE: usize = 10;
/// A heading with one of these words is over the names to publish.
const SHOWN_WORDS: [&str; 9] = [
    "show",
    "shown",
    "display",
    "public",
    "publish",
    "published",
    "pseudonym",
    "nickname",
    "alias",
];
/// A column with one of these words in its heading is never published.
const ID_WORDS: [&str; 8] = ["id", "sid", "login", "username", "email", "e-mail", "mail", "number"];
const OTHER_HEADINGS: [&str; 6] = ["name", "full name", "student", "bot", "entrant", "team"];
const EXAMPLE: &str =
    "Write one row for each student: their id or name, a comma, and the name to show";

pub struct NamesFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

/// Gives the same text for all the ways to write one key.
type Spelling = fn(&str) -> String;

/// Finds people, by their place in the list, from what a teacher may call them.
struct Directory {
    /// The first of these ways to spell a key that finds anybody decides.
    ways: [(Spelling, HashMap<String, Vec<usize>>); 5],
}

impl Directory {
    /// `usual` are the names that would be published without a file.
    fn of(people: &[Person], usual: &[String]) -> Directory {
        let own = people.iter().map(|person| Vec::from_iter(person.own_name())).collect_vec();
        let way = |spell: Spelling, keys: &dyn Fn(usize) -> Vec<String>| {
            let keys = |index| keys(index).into_iter().map(move |key| (spell(&key), index));
            let pairs = (0..people.len()).flat_map(keys).filter(|(key, _)| !key.is_empty());
            (spell, pairs.unique().into_group_map())
        };
        Directory {
            ways: [
                way(folded, &|index| vec![people[index].stored_name.clone()]),
                way(plain_id, &|index| people[index].ids.iter().cloned().collect()),
                way(|name| sorted_words(name).join(" "), &|index| own[index].clone()),
                // Canvas writes "Lee, Ann" as leeann.
                way(squashed, &|index| own[index].clone()),
                way(folded, &|index| vec![usual[index].clone()]),
            ],
        }
    }

    fn find(&self, key: &str) -> &[usize] {
        self.ways.iter().find_map(|(spell, known)| known.get(&spell(key))).map_or(&[], |it| it)
    }
}

fn has_word(heading: &str, words: &[&str]) -> bool {
    heading.split(' ').any(|word| words.contains(&word))
}

fn is_header(cells: &[String], directory: &Directory) -> bool {
    let is_heading = |cell: &String| {
        has_word(cell, &SHOWN_WORDS)
            || has_word(cell, &ID_WORDS)
            || OTHER_HEADINGS.contains(&&**cell)
    };
    let filled = cells.iter().filter(|cell| !cell.is_empty()).collect_vec();
    // "4711, Public Enemy" is a student's row.
    filled.len() > 1
        && filled.iter().copied().any(is_heading)
        && filled.iter().all(|cell| is_heading(cell) || directory.find(cell).is_empty())
        && !filled[0].starts_with(|first: char| first.is_ascii_digit())
}

impl NamesFile {
    pub fn read(path: &Path) -> Result<NamesFile> {
        Ok(NamesFile { path: path.into(), bytes: read_file(path, LARGEST_FILE)? })
    }

    /// Gives the names to show, by place in `people`.
    pub(super) fn assign(
        &self,
        people: &[Person],
        usual: &[String],
    ) -> Result<HashMap<usize, String>> {
        let directory = Directory::of(people, usual);
        let names =
            rows(&self.bytes, &directory).and_then(|rows| assign(&rows, people, &directory));
        names.or_input(|| format!("cannot use the names in {}", self.path.display()))
    }
}

/// Gives the key and the name to show of each row.
fn rows(bytes: &[u8], directory: &Directory) -> Result<Vec<[String; 2]>, String> {
    // Without a header, the table starts at the first row that names somebody.
    let sheet = Sheet::read(bytes, |cells, _| match is_header(cells, directory) {
        true => 3,
        false => 1 + usize::from(cells.iter().any(|cell| !directory.find(cell).is_empty())),
    })?;
    let sheet = sheet.ok_or(format!("it has no row with two columns. {EXAMPLE}"))?;
    if sheet.has_open_quote {
        return Err("a quotation mark in it is never closed. Remove that mark".into());
    }
    let mut headings = sheet.headings();
    let width = sheet.body().map(|row| sheet.width(row)).fold(headings.len(), usize::max);
    if width > MOST_COLUMNS {
        return Err(format!("it has more than the limit of {MOST_COLUMNS} columns. {EXAMPLE}"));
    }
    let cells = |row| (0..sheet.width(row)).map(|column| sheet.cell(row, column)).collect_vec();
    let mut table = sheet.body().map(cells).collect_vec();
    if !is_header(&headings, directory) {
        table.insert(0, (0..width).map(|column| sheet.heading_as_written(column)).collect());
        headings.clear();
    } else if let Some(row) = sheet.body().find(|&row| sheet.is_too_wide(row)) {
        return Err(format!(
            "the row that starts with {} has more cells than the header. Put quotation marks around a name that has a comma",
            one_line(sheet.cell(row, 0), LONGEST_NAME)
        ));
    }
    let [key, shown] = columns(&table, &headings, width, directory)?;
    let pairs = table.iter().map(|row| [key, shown].map(|column| cell(row, column).to_owned()));
    Ok(pairs.filter(|pair| *pair != ["", ""]).collect())
}

fn cell<'a>(row: &[&'a str], column: usize) -> &'a str {
    row.get(column).copied().unwrap_or_default()
}

/// Gives the column that says who is meant, and the column to publish.
fn columns(
    table: &[Vec<&str>],
    headings: &[String],
    width: usize,
    directory: &Directory,
) -> Result<[usize; 2], String> {
    let heading = |column: usize| headings.get(column).map_or("", String::as_str);
    let is_used = |&column: &usize| {
        !heading(column).is_empty() || table.iter().any(|row| !cell(row, column).is_empty())
    };
    let used = (0..width).filter(is_used).collect_vec();
    let is_of_ids = |column: usize| has_word(heading(column), &ID_WORDS);
    let labelled = used.iter().copied().filter(|&it| has_word(heading(it), &SHOWN_WORDS));
    let shown = match (&labelled.collect_vec()[..], &used[..]) {
        ([only], _) => Some(*only),
        ([], &[first, second]) => Some(if is_of_ids(second) { first } else { second }),
        _ => None,
    };
    let shown = shown.filter(|&column| !is_of_ids(column)).ok_or(
        "it is not clear which column holds the names to publish. Give that column alone the heading \"show as\"",
    )?;
    let found = |&column: &usize| {
        let people = table.iter().map(|row| directory.find(cell(row, column)));
        people.filter(|found| found.len() == 1).unique().count()
    };
    let key = used.into_iter().rev().filter(|&column| column != shown).max_by_key(found);
    Ok([key.ok_or(format!("it has only one column. {EXAMPLE}"))?, shown])
}

fn assign(
    rows: &[[String; 2]],
    people: &[Person],
    directory: &Directory,
) -> Result<HashMap<usize, String>, String> {
    let brief = |text: &str| format!("\"{}\"", one_line(text, LONGEST_NAME));
    let unknown = rows.iter().filter(|[key, _]| directory.find(key).is_empty()).collect_vec();
    if !unknown.is_empty() {
        let keys =
            unknown.iter().take(MOST_NAMED_IN_A_MESSAGE).map(|[key, _]| brief(key)).join(", ");
        let more = match unknown.len().saturating_sub(MOST_NAMED_IN_A_MESSAGE) {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        return Err(format!(
            "nobody in these results has the id or name {keys}{more}. Correct or remove each such row. `sylver-judge report DIR` lists everybody"
        ));
    }
    let (mut earlier_rows, mut owners) = (HashMap::<usize, &[String; 2]>::new(), HashMap::new());
    let mut names = HashMap::new();
    for row @ [key, shown] in rows {
        let &[index] = directory.find(key) else {
            let all = directory.find(key).iter().take(MOST_NAMED_IN_A_MESSAGE);
            let all = all.map(|&index| brief(&people[index].stored_name)).join(" or ");
            return Err(format!("{} could be {all}. Write one of those in its place", brief(key)));
        };
        let (person, who) = (&people[index], brief(&people[index].stored_name));
        // Each member of a group may have a row, if the rows agree.
        if earlier_rows
            .insert(index, row)
            .is_some_and(|it| it[1] != *shown || plain(&it[0]) == plain(key))
        {
            return Err(format!("{who} has two rows. Remove one of them"));
        }
        if shown.is_empty() {
            continue;
        }
        if shown.chars().count() > LONGEST_NAME || shown.contains('\n') {
            return Err(format!(
                "the name for {who} is not one line of at most {LONGEST_NAME} characters. Shorten it"
            ));
        }
        let holds = |id: &String| *id == *shown || (id.len() > 2 && holds_word(shown, id));
        let has_known_id = person.ids.iter().filter(|id| !id.contains(' ')).any(holds);
        // The name of a file such as mcts_100000.py only looks like an id, and may be kept.
        if has_known_id
            || (looks_like_an_id(shown) && (*shown != person.stored_name || !person.ids.is_empty()))
        {
            return Err(format!(
                "the name to show for {who} is {}, which looks like an id or an email address. Put the id in the first column, and a name without it in the second",
                brief(shown)
            ));
        }
        if let Some(other) = owners.insert(folded(&plain(shown)), index).filter(|&it| it != index) {
            let other = brief(&people[other].stored_name);
            return Err(format!(
                "{other} and {who} would both be shown as {}. Change one of them",
                brief(shown)
            ));
        }
        names.insert(index, one_line(shown, LONGEST_NAME));
    }
    match names.is_empty() {
        true => Err(format!("it gives no name to show. {EXAMPLE}")),
        false => Ok(names),
    }
}
