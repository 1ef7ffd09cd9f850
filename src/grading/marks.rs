//! One submission's marks, as they are stored and reported.

use serde::{Deserialize, Serialize};

use super::late::Penalty;
use super::lesson::Lesson;
use super::timing::Timing;
use super::total::ManualMark;
use crate::class::Student;
use crate::player::Entrant;
use crate::record::Identity;
use crate::submission::imports::UnlistedImport;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Marks {
    pub bot: String,
    /// The submission's file or folder, without its path.
    pub file: String,
    /// Whose it is, if an export or the teacher has said so.
    pub student: Option<Student>,
    /// The file that was taken for the bot, unless it has one of the usual names.
    pub chosen: Option<String>,
    #[serde(flatten)]
    pub identity: Identity,
    /// The final mark out of 100. It is `None` if the bot or the teacher's part has no mark yet.
    pub score: Option<f64>,
    /// What the bot earned, where the teacher's part or a penalty applies. Read it with `judged_score`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub manual: Option<ManualMark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Penalty>,
    #[serde(default, rename = "handed_in", skip_serializing_if = "Timing::is_empty")]
    pub timing: Timing,
    /// The result whose work this is, for a group's member with a mark of their own. They have no folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The first forfeit, or why there is no score.
    pub cause: Option<String>,
    #[serde(rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Overridden>,
    /// What the bot needs and this machine lacks, such as "the module numpy". It then has no mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// This is not stored, since such a bot is marked again in every run.
    #[serde(skip)]
    pub never_loaded: bool,
    /// The main reasons for what was lost, and last what to try next.
    #[serde(default)]
    pub summary: Vec<String>,
    pub sections: Vec<Section>,
    /// The modules that the bot imports although the rubric does not list them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlisted_imports: Vec<UnlistedImport>,
    /// What the student may be told about their tests. Marks from the first release have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<Lesson>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overridden {
    pub reason: String,
    pub judged: Option<f64>,
}

pub(super) fn to_hundredths(marks: f64) -> f64 {
    (marks * 100.0).round() / 100.0
}

impl Marks {
    /// Whether both are for the same work, and have the same marks and the same maximum marks.
    pub fn is_same_result(&self, other: &Marks) -> bool {
        let parts = |marks: &Marks| {
            Vec::from_iter(marks.sections.iter().map(|it| (it.score, it.max, it.tests.len())))
        };
        self.identity == other.identity
            && self.judged_score() == other.judged_score()
            && parts(self) == parts(other)
    }

    /// Gives blank marks for the same submission.
    pub fn blanked(&self) -> Marks {
        let (bot, file, chosen) = (self.bot.clone(), self.file.clone(), self.chosen.clone());
        Marks { bot, file, chosen, identity: self.identity.clone(), ..Marks::default() }
    }

    pub fn blank(bot: &Entrant) -> Marks {
        let (file, identity) = (bot.file.clone(), bot.identity());
        let chosen = bot.bundle().and_then(|bundle| bundle.chosen.clone());
        Marks { bot: bot.name.clone(), file, chosen, identity, ..Marks::default() }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Section {
    pub name: String,
    pub score: f64,
    pub max: f64,
    pub tests: Vec<TestMark>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TestMark {
    pub name: String,
    /// The share of the test's marks that was earned, from 0 to 1.
    pub credit: f64,
    pub detail: String,
    /// The id of the game behind it, if it was played.
    pub game: Option<u64>,
    pub time: f64,
}
