//! Whose marks each name in a grading stands for. A submission is known by where it lies, since
//! its content may change and its plain name may be anybody's.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::marks::Marks;
use crate::player::{BotArg, Entrant};
use crate::store::outputs::resolved;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Source {
    /// From the grading's folder, so that both can be moved together; or a built-in's name.
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
}

impl Source {
    fn of(bot: &BotArg, folder: &Path) -> Source {
        let BotArg::Path { path, class } = bot else {
            return Source { path: bot.to_string(), class: None };
        };
        let real = resolved(path);
        let path = pathdiff::diff_paths(&real, folder).unwrap_or(real);
        Source { path: path.to_string_lossy().into_owned(), class: class.clone() }
    }
}

/// By name. The first release kept none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster(BTreeMap<String, Source>);

impl Roster {
    /// Gives each student the name that they had here, or else one that holds nobody else's marks.
    pub fn assign_names(
        &mut self,
        folder: &Path,
        bots: &[BotArg],
        students: &mut [Entrant],
        stored: impl Fn(&str) -> Option<Marks>,
    ) {
        let folder = resolved(folder);
        let sources: Vec<Source> = bots.iter().map(|bot| Source::of(bot, &folder)).collect();
        let mut assigned = HashSet::new();
        let mut newcomers = Vec::new();
        for (index, student) in students.iter_mut().enumerate() {
            let own = self
                .0
                .iter()
                .filter(|&(name, source)| *source == sources[index] && !assigned.contains(name));
            match own.map(|(name, _)| name).min_by_key(|&name| *name != student.name) {
                Some(name) => {
                    student.name.clone_from(name);
                    assigned.insert(name.clone());
                }
                None => newcomers.push(index),
            }
        }
        let plain_names: HashSet<String> =
            students.iter().map(|student| student.name.clone()).collect();
        for index in newcomers {
            let student = &mut students[index];
            let marks = stored(&student.name);
            let may_keep_name = !assigned.contains(&student.name)
                && marks.as_ref().is_none_or(|marks| self.may_claim(marks, student, &folder));
            if !may_keep_name {
                let numbered = (2..).map(|number| format!("{}-{number}", student.name));
                let mut others = bots[index].possible_names().into_iter().skip(1).chain(numbered);
                let is_free = |name: &String| {
                    !assigned.contains(name)
                        && !plain_names.contains(name)
                        && stored(name).is_none()
                };
                student.name = others.find(is_free).expect("the numbers never run out");
            }
            assigned.insert(student.name.clone());
            // Marks that were claimed from a path that has gone might yet be somebody else's.
            if !(may_keep_name && marks.is_some() && self.0.contains_key(&student.name)) {
                self.0.insert(student.name.clone(), sources[index].clone());
            }
        }
    }

    /// For marks under the student's own name, but not from their path.
    fn may_claim(&self, marks: &Marks, student: &Entrant, folder: &Path) -> bool {
        let file = |marks: &Marks| marks.file.split(':').next().map(String::from);
        match self.0.get(&student.name) {
            None => file(marks) == file(&Marks::blank(student)),
            // It was only moved.
            Some(source) => {
                !folder.join(&source.path).exists()
                    && marks.identity.is_same_as(&student.identity())
            }
        }
    }
}
