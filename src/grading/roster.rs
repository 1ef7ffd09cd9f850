//! Whose marks each name in a grading stands for. A submission is known by where it lies, since
//! its content may change and its plain name may be anybody's.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::marks::Marks;
use crate::player::{BotArg, Entrant};
use crate::store::outputs::resolved;

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Source {
    /// In full; or a built-in's name.
    path: String,
    /// From the grading's folder, for when both have been moved together.
    relative_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
}

impl Source {
    fn of(bot: &BotArg, folder: &Path) -> Source {
        let BotArg::Path { path, class } = bot else {
            return Source { path: bot.to_string(), relative_path: bot.to_string(), class: None };
        };
        // A link is the same submission wherever it points.
        let full = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => resolved(&Path::new(".").join(parent)).join(name),
            _ => resolved(path),
        };
        let relative = pathdiff::diff_paths(&full, folder).unwrap_or(full.clone());
        let [path, relative_path] = [full, relative].map(|path| path.display().to_string());
        Source { path, relative_path, class: class.clone() }
    }

    fn is_same_as(&self, other: &Source) -> bool {
        self.class == other.class
            && (self.path == other.path || self.relative_path == other.relative_path)
    }

    fn has_gone(&self, folder: &Path) -> bool {
        [&self.path, &self.relative_path].iter().all(|path| !folder.join(path).exists())
    }
}

/// What a name's folder holds.
pub enum Occupant {
    Nobody,
    Marks(Box<Marks>),
    /// Files that marking would replace, and that no finished marking wrote.
    Stranger,
}

/// By name. The first release kept none.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Roster(BTreeMap<String, Source>);

impl Roster {
    /// Gives each student the name that they had here, or else one that holds nobody else's work.
    pub fn assign_names(
        &mut self,
        folder: &Path,
        bots: &[BotArg],
        students: &mut [Entrant],
        occupant: impl Fn(&str) -> Occupant,
    ) {
        let folder = resolved(folder);
        let sources: Vec<Source> = bots.iter().map(|bot| Source::of(bot, &folder)).collect();
        let plain_names: HashSet<&String> = students.iter().map(|student| &student.name).collect();
        let usual_names = |index: usize| {
            [students[index].name.clone()].into_iter().chain(bots[index].possible_names())
        };
        let at_same_path = |index: usize| -> Names {
            let own = self.0.iter().filter(|(_, source)| source.is_same_as(&sources[index]));
            let own = own.map(|(name, _)| name.clone());
            Box::new(own.sorted_by_key(|name| *name != students[index].name))
        };
        let moved_unchanged = |index: usize| -> Names {
            let (identity, occupant, roster, folder) =
                (students[index].identity(), &occupant, &self.0, &folder);
            Box::new(usual_names(index).filter(move |name| {
                roster.get(name).is_none_or(|source| source.has_gone(folder))
                    && matches!(occupant(name), Occupant::Marks(marks) if marks.identity.is_same_as(&identity))
            }))
        };
        let own_name = |index: usize| -> Names {
            let student = &students[index];
            let file = |marks: &Marks| marks.file.split(':').next().map(String::from);
            let is_free = match occupant(&student.name) {
                Occupant::Nobody => true,
                // Without a path, they can be claimed only by name.
                Occupant::Marks(marks) => {
                    !self.0.contains_key(&student.name)
                        && file(&marks) == file(&Marks::blank(student))
                }
                Occupant::Stranger => false,
            };
            Box::new(is_free.then(|| student.name.clone()).into_iter())
        };
        let longer_name = |index: usize| -> Names {
            let name = &students[index].name;
            let numbered = (2..).map(move |number| format!("{name}-{number}"));
            let names = bots[index].possible_names().into_iter().skip(1).chain(numbered);
            Box::new(names.filter(|name| {
                !plain_names.contains(name) && matches!(occupant(name), Occupant::Nobody)
            }))
        };
        // Everyone's stronger claim comes before anyone's weaker one.
        let claims: [&dyn Fn(usize) -> _; 4] =
            [&at_same_path, &moved_unchanged, &own_name, &longer_name];
        let (mut names, mut taken) = (vec![None; students.len()], HashSet::new());
        for (claim, index) in claims.into_iter().cartesian_product(0..students.len()) {
            if names[index].is_none() {
                names[index] = claim(index).find(|name| taken.insert(name.clone()));
            }
        }
        for ((student, name), source) in students.iter_mut().zip(names).zip(sources) {
            student.name = name.expect("the numbers never run out");
            self.0.insert(student.name.clone(), source);
        }
    }
}

type Names<'a> = Box<dyn Iterator<Item = String> + 'a>;
