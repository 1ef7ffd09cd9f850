//! One submission's marks, as they are stored and reported.

use serde::{Deserialize, Serialize};

use crate::player::Entrant;
use crate::record::Identity;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Marks {
    pub bot: String,
    /// The submission's file or folder, without its path.
    pub file: String,
    #[serde(flatten)]
    pub identity: Identity,
    /// Out of 100. `None` if the judge could not mark it.
    pub score: Option<f64>,
    /// The first forfeit, or why there is no score.
    pub cause: Option<String>,
    pub sections: Vec<Section>,
}

impl Marks {
    pub fn blank(bot: &Entrant) -> Marks {
        let file = std::path::Path::new(&bot.argument)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Marks {
            bot: bot.name.clone(),
            file,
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
