//! One submission's marks, as they are stored and reported.

use serde::{Deserialize, Serialize};

use super::overrides::Override;
use crate::player::Entrant;
use crate::record::Identity;
use crate::submission::Student;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Marks {
    pub bot: String,
    /// The submission's file or folder, without its path.
    pub file: String,
    /// Where an export or the teacher has said whose it is.
    pub student: Option<Student>,
    /// The file that was taken for the bot, unless that goes without saying.
    pub chosen: Option<String>,
    #[serde(flatten)]
    pub identity: Identity,
    /// Out of 100. `None` if the judge could not mark it.
    pub score: Option<f64>,
    /// The first forfeit, or why there is no score.
    pub cause: Option<String>,
    /// Where `score` is the teacher's.
    #[serde(rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Overridden>,
    /// Never stored, since such a bot is marked afresh in every run.
    #[serde(skip)]
    pub never_loaded: bool,
    /// The main reasons for what was lost, and last what to try next.
    #[serde(default)]
    pub summary: Vec<String>,
    pub sections: Vec<Section>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overridden {
    pub reason: String,
    /// The score that the judge gave.
    pub judged: Option<f64>,
}

impl Marks {
    pub fn judged_score(&self) -> Option<f64> {
        self.overridden.as_ref().map_or(self.score, |overridden| overridden.judged)
    }

    /// Sets the teacher's mark, or takes an earlier one back. Gives whether anything changed.
    pub fn set_override(&mut self, wanted: Option<&Override>) -> bool {
        let (before, judged) = ((self.score, self.overridden.clone()), self.judged_score());
        self.score = wanted.map(|wanted| wanted.score).or(judged);
        self.overridden = wanted.map(|wanted| Overridden { reason: wanted.reason.clone(), judged });
        before != (self.score, self.overridden.clone())
    }

    pub fn blank(bot: &Entrant) -> Marks {
        Marks {
            bot: bot.name.clone(),
            file: bot.file.clone(),
            student: None,
            chosen: bot.bundle().and_then(|bundle| bundle.chosen.clone()),
            overridden: None,
            never_loaded: false,
            summary: Vec::new(),
            identity: bot.identity(),
            score: None,
            cause: None,
            sections: Vec::new(),
        }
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
    /// From 0 to 1.
    pub credit: f64,
    /// Why marks were lost.
    pub detail: String,
    /// The id of the game behind it, if it was played.
    pub game: Option<u64>,
    pub time: f64,
}
