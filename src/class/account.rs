//! A student, as a course system knows them.

use serde::{Deserialize, Serialize};

use crate::text::one_line;

const LONGEST_NAME: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    pub id: String,
    /// Only Canvas's export says whether work was late.
    pub late: bool,
}

/// A student, with the other details that can find them in a gradebook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Account {
    #[serde(flatten)]
    pub student: Student,
    /// The system that the id comes from, or `None` if the teacher typed it.
    pub system: Option<System>,
    pub email: Option<String>,
    /// The other ids, logins and addresses that the roster has for this student.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_ids: Vec<String>,
    /// Whether the id is one that Canvas made up to hide the student.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_anonymous: bool,
    /// Whether the gradebook or the roster shows that this is a group, whose id must not be taken for a student's.
    #[serde(skip)]
    pub is_group: bool,
}

impl Account {
    /// Gives a key that is the same in every export that holds this student.
    pub fn key(&self) -> String {
        let email = self.email.as_deref().unwrap_or_default();
        format!("{:?} {} {email}", self.system, self.student.id)
    }

    pub fn new(name: &str, id: &str, system: Option<System>) -> Account {
        let [name, id] = [name, id].map(|text| one_line(text.trim(), LONGEST_NAME));
        Account {
            student: Student { name, id, late: false },
            system,
            email: None,
            other_ids: Vec::new(),
            is_anonymous: false,
            is_group: false,
        }
    }
}
