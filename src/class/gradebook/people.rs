//! Whose each row of a gradebook is. Ids of different kinds are never compared: one student's
//! number in Canvas may be another's at the registrar's, or a group's in Moodle.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::worksheet::{Worksheet, split_identifier};
use crate::class::headings::{self, IdKind};
use crate::class::names::{agree, sorted_words, squashed};
use crate::class::sheet::{Sheet, plain, plain_id};
use crate::class::{Account, System};
use crate::text::one_line;

#[derive(Default)]
pub struct People {
    /// The student in each row that has one.
    pub accounts: HashMap<usize, Account>,
    pub rows: Vec<usize>,
    pub id_columns: Vec<(IdKind, usize)>,
    pub name_columns: Vec<usize>,
    pub worksheet: Option<Worksheet>,
    by_id: HashMap<(IdKind, String), Vec<usize>>,
    /// The same ids exactly as they are written, so that 007 and 7 differ.
    by_exact_id: HashMap<(IdKind, String), Vec<usize>>,
    by_name: HashMap<Vec<String>, Vec<usize>>,
    /// For each column that may name groups, each group's rows and their cells.
    by_group: Vec<HashMap<String, Vec<(usize, String)>>>,
    class: ClassFacts,
}

/// What only the whole class's submissions can show.
#[derive(Default)]
struct ClassFacts {
    /// Moodle's folders look the same for groups and for people, and one assignment has only one kind.
    has_moodle_groups: bool,
    /// Whether every number in Brightspace's download is an id in the gradebook.
    has_brightspace_ids: bool,
    /// The names that several of Brightspace's submissions have.
    shared_names: HashSet<Vec<String>>,
}

impl People {
    pub fn of(sheet: &Sheet) -> Result<People, String> {
        let (headings, worksheet) = (sheet.headings(), Worksheet::of(sheet));
        let mut id_columns = headings::id_columns(&headings);
        let mut name_columns = headings::name_columns(&headings);
        let mut group_columns =
            headings.iter().positions(|it| headings::is_group(it)).collect_vec();
        if let Some(worksheet) = &worksheet {
            id_columns.insert(0, (IdKind::Participant, worksheet.id));
            let details = worksheet.details(headings.len());
            // The name comes straight after the identifier, unless only the status does.
            if name_columns.is_empty() && worksheet.id == 0 && details.len() > 1 {
                name_columns.extend(Some(1).filter(|&it| !headings::is_personal(&headings[it])));
            }
            let is_unknown =
                |it: &usize| !headings::is_personal(&headings[*it]) && !name_columns.contains(it);
            let others = details.into_iter().filter(is_unknown);
            group_columns.extend(others.rev());
        }
        let by_group = vec![HashMap::new(); group_columns.len()];
        let mut people =
            People { id_columns, name_columns, worksheet, by_group, ..People::default() };
        for row in sheet.body() {
            people.add_row(sheet, row, &group_columns);
            // Its cells have shifted under other headings, so a mark would land in the wrong column.
            if sheet.is_too_wide(row) && people.accounts.contains_key(&row) {
                return Err(format!(
                    "the row of {} has more cells than the header. Put quotes around a cell that holds a comma",
                    one_line(sheet.cell(row, 0), 80)
                ));
            }
        }
        match people.rows.is_empty() {
            true => Err("it lists no student with an id. Export it again".into()),
            false => Ok(people),
        }
    }

    fn add_row(&mut self, sheet: &Sheet, row: usize, group_columns: &[usize]) {
        let is_no_participant =
            |it: &Worksheet| split_identifier(sheet.cell(row, it.id)).0 != it.prefix;
        if self.worksheet.as_ref().is_some_and(is_no_participant) {
            return;
        }
        let id_in = |&(kind, column): &(IdKind, usize)| {
            let cell = sheet.cell(row, column).trim_start_matches('#');
            let id = if kind == IdKind::Participant { split_identifier(cell).1 } else { cell };
            (!id.is_empty()).then_some((kind, id))
        };
        let ids = self.id_columns.iter().filter_map(id_in).unique().collect_vec();
        let Some(&(_, first_id)) = ids.first() else { return };
        for &(kind, id) in &ids {
            self.by_id.entry((kind, plain_id(id))).or_default().push(row);
            self.by_exact_id.entry((kind, id.to_owned())).or_default().push(row);
        }
        for (groups, &column) in self.by_group.iter_mut().zip(group_columns) {
            let group = sheet.cell(row, column);
            groups.entry(squashed(group)).or_default().push((row, plain(group)));
        }
        let name = headings::name_in(sheet, row, &self.name_columns);
        self.by_name.entry(sorted_words(&name)).or_default().push(row);
        let name = if name.is_empty() { first_id } else { &name };
        self.accounts.insert(row, Account::new(name, first_id, None));
        self.rows.push(row);
    }

    pub fn has(&self, kind: IdKind) -> bool {
        self.id_columns.iter().any(|&(own, _)| own == kind)
    }

    /// Looks at all the submissions' accounts, before any of them is looked up.
    pub fn meet(&mut self, class: &[&Account]) {
        let from = |system| class.iter().filter(move |it| it.system == Some(system));
        let anonymous_name = self.worksheet.as_ref().map(|it| squashed(&it.prefix));
        let is_a_persons = |account: &&Account| {
            let name = &account.student.name;
            self.by_name.contains_key(&sorted_words(name))
                || anonymous_name == Some(squashed(name))
                || !self.named_alike(self.with_participant(account), name).is_empty()
        };
        let has_moodle_groups = match self.name_columns.is_empty() {
            true => from(System::Moodle).any(|it| !self.members_of(&it.student.name).is_empty()),
            false => !from(System::Moodle).any(is_a_persons),
        };
        let brightspace = from(System::Brightspace).unique_by(|it| &it.student.id);
        self.class = ClassFacts {
            has_moodle_groups,
            has_brightspace_ids: brightspace
                .clone()
                .all(|it| !self.with_brightspace_id(it).is_empty()),
            shared_names: brightspace
                .map(|it| sorted_words(&it.student.name))
                .duplicates()
                .collect(),
        };
    }

    pub fn is_group(&self, account: &Account) -> bool {
        let has_members = || !self.members_of(&account.student.name).is_empty();
        match account.system {
            Some(System::Moodle) => self.class.has_moodle_groups,
            Some(System::Canvas) => has_members(),
            Some(System::Blackboard) => self.with_login(account).is_empty() && has_members(),
            Some(System::Brightspace) => self.with_name(account).is_empty() && has_members(),
            Some(System::Gradescope) | None => false,
        }
    }

    /// A group has several rows.
    pub fn rows_of(&self, account: &Account) -> Vec<usize> {
        use IdKind::*;
        let id = account.student.id.as_str();
        let email = account.email.as_deref().unwrap_or_default();
        let login = email.split('@').next().unwrap_or_default();
        match account.system {
            _ if account.is_anonymous => Vec::new(),
            _ if self.is_group(account) => self.members_of(&account.student.name),
            Some(System::Canvas) => self.with_first_of([(Id, id)]),
            Some(System::Moodle) => self.with_participant(account),
            Some(System::Blackboard) => self.with_login(account),
            Some(System::Brightspace) => self.with_name(account),
            Some(System::Gradescope) => {
                let last = if self.has(Number) { Number } else { Id };
                let keys = [(Number, id), (Email, email), (Login, email), (Login, login)];
                self.with_first_of(keys.into_iter().chain([(last, id)]))
            }
            None => self.with_typed_id(account),
        }
    }

    fn with_first_of<'a>(&self, keys: impl IntoIterator<Item = (IdKind, &'a str)>) -> Vec<usize> {
        let rows = |(kind, id): (IdKind, &str)| {
            self.by_exact_id.get(&(kind, id.to_owned())).or(self.by_id.get(&(kind, plain_id(id))))
        };
        keys.into_iter().find_map(rows).cloned().unwrap_or_default()
    }

    /// In a table with no other numbers, a column called ID may hold any system's ids.
    fn with_own_id(&self, kind: IdKind, account: &Account) -> Vec<usize> {
        let kinds = [kind].into_iter().chain((!self.has(IdKind::Number)).then_some(IdKind::Id));
        self.with_first_of(kinds.map(|kind| (kind, &*account.student.id)))
    }

    fn with_participant(&self, account: &Account) -> Vec<usize> {
        self.with_own_id(IdKind::Participant, account)
    }

    fn with_login(&self, account: &Account) -> Vec<usize> {
        self.with_own_id(IdKind::Login, account)
    }

    fn with_brightspace_id(&self, account: &Account) -> Vec<usize> {
        let kinds = [IdKind::Number, IdKind::Login, IdKind::Id];
        self.with_first_of(kinds.map(|kind| (kind, &*account.student.id)))
    }

    /// The number in Brightspace's download is often in no column of its gradebook, and may be
    /// another student's id there. So the name decides, if only one student has it.
    fn with_name(&self, account: &Account) -> Vec<usize> {
        let (name, by_id) = (&account.student.name, self.with_brightspace_id(account));
        if self.name_columns.is_empty() {
            return if self.class.has_brightspace_ids { by_id } else { Vec::new() };
        }
        let (by_both, words) = (self.named_alike(by_id, name), sorted_words(name));
        match self.by_name.get(&words).map(Vec::as_slice) {
            Some(&[only]) if by_both.is_empty() && !self.class.shared_names.contains(&words) => {
                vec![only]
            }
            _ => by_both,
        }
    }

    /// The teacher's id may be of any kind. If it fits several students, the name decides.
    fn with_typed_id(&self, account: &Account) -> Vec<usize> {
        use IdKind::*;
        let ids = [&account.student.id].into_iter().chain(&account.other_ids);
        let keys = ids.cartesian_product([Id, Participant, Login, Number, Email]);
        let found = keys.map(|(id, kind)| match id.split_once('@') {
            Some((login, _)) if kind == Login && !self.has(Email) => {
                self.with_first_of([(kind, &**id), (kind, login)])
            }
            _ => self.with_first_of([(kind, &**id)]),
        });
        let found = found.filter(|rows| !rows.is_empty()).unique().collect_vec();
        let has_name = account.student.name != account.student.id && !self.name_columns.is_empty();
        if found.len() < 2 || !has_name {
            return found.into_iter().next().unwrap_or_default();
        }
        let named = found.into_iter().map(|rows| self.named_alike(rows, &account.student.name));
        named.filter(|rows| !rows.is_empty()).exactly_one().unwrap_or_default()
    }

    /// Finds the student with this name, if there is only one.
    pub fn row_named(&self, name: &str) -> Option<usize> {
        let words = Some(sorted_words(name)).filter(|words| !words.is_empty())?;
        self.by_name.get(&words)?.iter().copied().exactly_one().ok()
    }

    fn named_alike(&self, mut rows: Vec<usize>, name: &str) -> Vec<usize> {
        rows.retain(|row| agree(&self.accounts[row].student.name, name));
        rows
    }

    /// Canvas drops the spaces and the case of a group's name, and Moodle its underscores. Groups
    /// that differ only in such things, as "Team 1.1" and "Team 11" do, need the name in full.
    pub fn members_of(&self, name: &str) -> Vec<usize> {
        let key = Some(squashed(name)).filter(|key| !key.is_empty());
        let found = self.by_group.iter().find_map(|groups| groups.get(key.as_ref()?));
        let members = found.into_iter().flatten();
        let is_one_group = members.clone().map(|(_, cell)| cell).all_equal();
        let members = members.filter(|(_, cell)| is_one_group || *cell == plain(name));
        members.map(|&(row, _)| row).collect()
    }
}
