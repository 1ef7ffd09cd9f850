//! `--roster`: the teacher's own table of who is who, and of which file or folder is whose.

mod split;

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use super::Account;
use super::headings::{self, IdKind};
use super::names::{squashed, word_ranges};
use super::sheet::{Sheet, decimal, plain, plain_id};
use crate::text::one_line;

const MOST_STUDENTS: usize = 10_000;
/// A name or an id of more words than this is found only if it is a file's whole name.
const MOST_WORDS: usize = 8;
/// A shorter id or name could be part of any file's name.
const SHORTEST_PART: usize = 3;
const SUBMISSION_WORDS: [&str; 10] = [
    "submission",
    "file",
    "filename",
    "folder",
    "directory",
    "path",
    "repo",
    "repository",
    "github",
    "pattern",
];

pub struct Roster {
    people: Vec<Account>,
    /// What the columns of submissions say, then each student's names and ids, then the groups.
    tables: [Table; 3],
}

/// Gives for a squashed text the students that it means, each with the text as it was written.
type Table = HashMap<String, Vec<(usize, String)>>;
const STATED: usize = 0;
const PERSONAL: usize = 1;
const GROUPS: usize = 2;

pub enum Owner {
    Nobody,
    /// It could be any of these students'.
    Unclear(Vec<usize>),
    /// It is these students', and this part of its name says so.
    Known(Vec<usize>, Range<usize>),
}

fn names_submissions(heading: &str) -> bool {
    let words = || heading.split(' ');
    words().any(|word| SUBMISSION_WORDS.contains(&word))
        && !words().any(|word| ["time", "date", "timestamp"].contains(&word))
        && heading != "github id"
}

/// Gives the last part of a path or an address.
fn last_part(cell: &str) -> &str {
    let mut parts = cell.trim_end_matches(".git").rsplit(['/', '\\']);
    parts.find(|part| !part.is_empty()).unwrap_or_default()
}

impl Roster {
    pub fn read(bytes: &[u8]) -> Result<Roster, String> {
        let sheet = Sheet::read(bytes, |headings, _| {
            headings.iter().filter(|it| headings::is_personal(it) || names_submissions(it)).count()
        });
        let lacks_header = "it has no column that says who each student is. Start it with a line such as id,name,submission";
        let sheet = sheet?.ok_or(lacks_header)?;
        let headings = sheet.headings();
        let mut ids = headings::id_columns(&headings);
        ids.sort_by_key(|&(kind, _)| (kind > IdKind::Participant, kind != IdKind::Number));
        let mut ids = ids.into_iter().map(|(_, column)| column).collect_vec();
        let mut names = headings::name_columns(&headings);
        if ids.is_empty() {
            ids.push(headings.iter().position(|it| headings::is_name(it)).ok_or(lacks_header)?);
        } else if names.is_empty() {
            names.push(ids[0]);
        }
        let table_of = |column: usize| match &*headings[column] {
            heading if names_submissions(heading) => Some(STATED),
            heading if headings::is_group(heading) => Some(GROUPS),
            heading if headings::is_name(heading) && names.len() > 1 => None,
            // Any other column that differs for everybody may be some system's id for them.
            heading => (headings::is_personal(heading) || sheet.filled_cells(column).all_unique())
                .then_some(PERSONAL),
        };
        let columns = (0..headings.len()).filter_map(|it| Some((it, table_of(it)?))).collect_vec();
        let mut roster = Roster { people: Vec::new(), tables: Default::default() };
        let mut index_of = HashMap::new();
        for row in sheet.body() {
            let own_ids = ids.iter().map(|&it| sheet.cell(row, it).trim_start_matches('#'));
            // A spreadsheet may write the id 1001 as 1001.0.
            let own_ids = own_ids
                .map(|id| id.strip_suffix(".0").filter(|it| decimal(it).is_some()).unwrap_or(id));
            let own_ids = own_ids.filter(|id| !id.is_empty()).map(String::from).collect_vec();
            let Some((id, other_ids)) = own_ids.split_first() else { continue };
            if sheet.is_too_wide(row) || sheet.continued_lines(row).next().is_some() {
                return Err(format!(
                    "the row of {} does not match the columns of the header. Put a quote (\") before and after each cell that holds a comma",
                    one_line(id.lines().next().unwrap_or_default(), 80)
                ));
            }
            let name = headings::name_in(&sheet, row, &names);
            // A student may have a row for each of their files.
            let person = *index_of.entry(plain_id(id)).or_insert_with(|| {
                let account = Account::new(if name.is_empty() { id } else { &name }, id, None);
                roster.people.push(Account { other_ids: other_ids.into(), ..account });
                roster.people.len() - 1
            });
            if person == MOST_STUDENTS {
                return Err("it lists more than the limit of 10,000 students".into());
            }
            for &(column, table) in &columns {
                let cell = sheet.cell(row, column);
                roster.add(table, if table == STATED { last_part(cell) } else { cell }, person);
                cell.split_once('@').inspect(|(login, _)| roster.add(PERSONAL, login, person));
            }
            roster.add(PERSONAL, &plain_id(id), person);
            roster.add_name(&name, person);
        }
        match roster.people.is_empty() {
            true => Err("it lists no student. Add a row for each".into()),
            false => Ok(roster),
        }
    }

    fn add(&mut self, table: usize, text: &str, person: usize) {
        let key = squashed(text);
        if !key.is_empty() {
            self.tables[table].entry(key).or_default().push((person, plain(text)));
        }
    }

    /// A file's name may have the family name first or last.
    fn add_name(&mut self, name: &str, person: usize) {
        let mut words = word_ranges(name).into_iter().map(|word| &name[word]).collect_vec();
        for _ in 0..words.len().min(MOST_WORDS) {
            words.rotate_left(1);
            self.add(PERSONAL, &words.join(" "), person);
        }
    }

    pub fn people(&self) -> &[Account] {
        &self.people
    }

    pub fn person(&self, index: usize) -> &Account {
        &self.people[index]
    }

    /// Finds the one student with this id, login, email address or name.
    pub fn account_of(&self, typed: &str) -> Option<&Account> {
        self.owners_in(&[PERSONAL], typed).into_iter().exactly_one().ok()
    }

    /// Finds the students whom a column of submissions or of groups gives this id or name.
    pub fn stated_owners(&self, text: &str) -> Vec<&Account> {
        self.owners_in(&[STATED, GROUPS], text)
    }

    fn owners_in(&self, tables: &[usize], text: &str) -> Vec<&Account> {
        match tables.iter().find_map(|&table| self.look_up(table, text, 0..text.len())) {
            Some(Owner::Known(people, _)) => people.iter().map(|&it| &self.people[it]).collect(),
            _ => Vec::new(),
        }
    }

    /// Says whose a file or folder is. Its whole name counts first, and then any words in it.
    pub fn owner_of(&self, name: &str) -> Owner {
        let stem = name.rfind('.').unwrap_or(name.len());
        let wholes = [STATED, PERSONAL, GROUPS].into_iter().cartesian_product([name.len(), stem]);
        let mut whole = wholes.filter_map(|(table, end)| self.look_up(table, name, 0..end));
        let within = || [STATED, PERSONAL, GROUPS].into_iter().find_map(|it| self.within(it, name));
        whole.next().or_else(within).unwrap_or(Owner::Nobody)
    }

    fn within(&self, table: usize, name: &str) -> Option<Owner> {
        let words = &word_ranges(name);
        let runs = (0..words.len()).flat_map(|first| {
            words[first..].iter().take(MOST_WORDS).map(move |last| words[first].start..last.end)
        });
        // A cell with a file's whole name, such as bot.py, does not mean every file that ends so.
        let runs = runs.filter(|run| run.len() >= SHORTEST_PART - usize::from(table == STATED));
        let runs = runs.filter(|run| table != STATED || !name[run.clone()].contains(".p"));
        let found = runs.filter_map(|run| Some((self.look_up(table, name, run.clone())?, run)));
        let found = found.collect_vec();
        // In "ann-lee", the longer name hides "ann".
        let is_hidden = |run: &Range<usize>| {
            found.iter().any(|(_, it)| it != run && it.start <= run.start && run.end <= it.end)
        };
        let visible = found.iter().filter(|(_, run)| !is_hidden(run)).collect_vec();
        let everybody = visible.iter().flat_map(|(owner, _)| owner.people()).copied().unique();
        match visible.first()? {
            (Owner::Known(people, run), _)
                if visible.iter().all(|(it, _)| it.people() == people) =>
            {
                Some(Owner::Known(people.clone(), run.clone()))
            }
            _ => Some(Owner::Unclear(everybody.collect())),
        }
    }

    fn look_up(&self, table: usize, name: &str, part: Range<usize>) -> Option<Owner> {
        let text = &name[part.clone()];
        let found = self.tables[table].get(&squashed(text))?;
        let found = found.iter().min_set_by_key(|(_, written)| *written != plain(text));
        let people = found.iter().map(|(person, _)| *person).unique().collect_vec();
        // Students with the same cell in a column of submissions or groups are a group.
        let is_group = table != PERSONAL && found.iter().map(|(_, written)| written).all_equal();
        Some(match people.len() == 1 || is_group {
            true => Owner::Known(people, part),
            false => Owner::Unclear(people),
        })
    }
}

impl Owner {
    pub fn people(&self) -> &[usize] {
        match self {
            Owner::Nobody => &[],
            Owner::Unclear(people) | Owner::Known(people, _) => people,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(roster: &str, name: &str) -> String {
        let roster = Roster::read(roster.as_bytes()).unwrap();
        let owner = roster.owner_of(name);
        let ids = owner.people().iter().map(|&it| &roster.person(it).student.id).join(" ");
        if matches!(owner, Owner::Unclear(_)) { format!("{ids}?") } else { ids }
    }

    #[test]
    fn a_name_is_matched_whole_or_by_its_words() {
        let github = "identifier,github_username,github_id,name\n1,ann,77,\n2,ann-lee,78,\n";
        let people = "Class list;;\nLast Name;First Name;Email Address;Section\nNg;Zoë;zn@example.edu;A\n\
            Oz;Bo;bo1@example.edu;A\nOz;Bo;bo2@example.edu;B\n";
        let stated =
            "id,submission\n1,repos/red/\n2,red\n3,bot.py\n4,https://example.edu/hw/blue.git";
        for (roster, name, ids) in [
            (github, "hw3-ann", "1"),
            (github, "hw3-ann-lee", "2"),
            (github, "hw3-anna", ""),
            (people, "bot - Zoe\u{308} Ng.py", "zn@example.edu"),
            (people, "ngzoe_bot.py", "zn@example.edu"),
            (people, "bo2.zip", "bo2@example.edu"),
            (people, "Bo Oz - bot.py", "bo1@example.edu bo2@example.edu?"),
            (people, "bot_a.py", ""),
            (stated, "red", "1 2"),
            (stated, "bot.py", "3"),
            (stated, "my_bot.py", ""),
            (stated, "Blue.zip", "4"),
            (stated, "red vs blue", "1 2 4?"),
        ] {
            assert_eq!(owners(roster, name), ids, "{name}");
        }
    }

    #[test]
    fn a_roster_that_cannot_be_read_says_why() {
        for (text, cause) in [
            ("1,ann\n2,bo", "no column that says who"),
            ("id,name", "lists no student"),
            ("id,name\n1,Ng, Ann", "the row of 1 does not match"),
            ("id,name\n1,\"Ann\n2,Bo", "the row of 1 does not match"),
        ] {
            let refusal = Roster::read(text.as_bytes()).err().unwrap();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
