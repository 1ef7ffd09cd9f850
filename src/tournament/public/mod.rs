//! The names under which a tournament's bots are published. None of them holds a student's id.
//!
//! The stored names never change, since the games are known by them. They may hold ids, so they
//! appear only in the organiser's own folder and reports.

mod ids;
mod names_file;
mod people;

use std::collections::{HashMap, HashSet};

pub use names_file::NamesFile;
pub use people::{People, StudentIds};

use crate::error::Result;
use crate::submission::folded;
use people::Person;

#[derive(Default)]
pub struct PublicNames {
    by_stored_name: HashMap<String, PublicName>,
    /// Whether the organiser chose them, with `--names`.
    pub are_given: bool,
}

pub struct PublicName {
    pub shown: String,
    /// Whether the names of this bot's files and classes could say whose it is.
    pub is_personal: bool,
    /// Whether it got a number because the file of names leaves it out.
    pub is_left_out: bool,
    person: Person,
    hides_real_name: bool,
}

impl PublicNames {
    pub fn new(people: People, file: Option<&NamesFile>) -> Result<PublicNames> {
        let usual = choose(&people.0, |person| person.own_name(), &HashMap::new());
        let given = file.map(|file| file.assign(&people.0, &usual)).transpose()?;
        // Somebody who is missing from a list of pseudonyms must not be the one real name.
        let own_name = |person: &Person| person.own_name().filter(|_| person.is_built_in());
        let shown = given.as_ref().map_or(usual, |given| choose(&people.0, own_name, given));
        let name = |(index, (person, shown)): (usize, (Person, String))| {
            let is_renamed = shown != person.stored_name;
            let name = PublicName {
                is_personal: is_renamed || !person.ids.is_empty(),
                is_left_out: given.as_ref().is_some_and(|given| !given.contains_key(&index))
                    && !person.is_built_in(),
                hides_real_name: is_renamed && given.is_some(),
                shown,
                person,
            };
            (name.person.stored_name.clone(), name)
        };
        let by_stored_name = people.0.into_iter().zip(shown).enumerate().map(name).collect();
        Ok(PublicNames { by_stored_name, are_given: file.is_some() })
    }

    /// For a contest, whose entrants' names are public already.
    pub fn unchanged(people: People) -> PublicNames {
        let name = |person: Person| {
            let (shown, key) = (person.stored_name.clone(), person.stored_name.clone());
            let (is_personal, is_left_out, hides_real_name) = (false, false, false);
            (key, PublicName { shown, is_personal, is_left_out, person, hides_real_name })
        };
        PublicNames { by_stored_name: people.0.into_iter().map(name).collect(), are_given: false }
    }

    pub fn of(&self, stored_name: &str) -> Option<&PublicName> {
        self.by_stored_name.get(stored_name)
    }

    pub fn shown(&self, stored_name: &str) -> &str {
        self.of(stored_name).map_or("Entrant", |name| &name.shown)
    }
}

/// Gives everybody a different name. `given` holds the organiser's choices, by place in `people`.
///
/// A number depends only on those who joined earlier, so an update changes nobody's name.
fn choose(
    people: &[Person],
    own_name: impl Fn(&Person) -> Option<String>,
    given: &HashMap<usize, String>,
) -> Vec<String> {
    let mut taken: HashSet<String> = given.values().cloned().collect();
    let name = |(index, person): (usize, &Person)| {
        if let Some(name) = given.get(&index) {
            return name.clone();
        }
        let own = own_name(person).unwrap_or_else(|| format!("Entrant {}", index + 1));
        let mut choices = [own.clone()].into_iter().chain((2..).map(|n| format!("{own} {n}")));
        choices.find(|name| taken.insert(name.clone())).expect("the numbers never run out")
    };
    people.iter().enumerate().map(name).collect()
}

impl PublicName {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.person.ids.iter()
    }

    /// Takes what could say whose bot it is out of a text that the bot wrote or caused.
    /// `entry` is the bot's file, which students often name after themselves.
    pub fn hide_in(&self, text: &str, entry: Option<&str>) -> String {
        let text = entry.map_or(text.into(), |entry| ids::with_plain_file_name(text, entry));
        let real_name = self.person.own_name().filter(|_| self.hides_real_name).unwrap_or_default();
        let shown = folded(&self.shown);
        let words = real_name.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| !shown.contains(&folded(word)));
        ids::hidden(&text, self.ids().map(String::as_str).chain(words))
    }
}
