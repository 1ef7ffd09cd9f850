//! `tournament`: a round robin that can be resumed, updated and split across machines.

mod archive;
mod entrants;
mod field;
mod folder;
mod names;
mod openings;
mod plan;
mod play;
mod prepared;
mod public;
pub mod replay;
mod run;
mod schedule;
mod standings;
mod versions;

use std::path::PathBuf;

pub use archive::{Archive, Ladder, Results};
pub use plan::StoredPlan;
pub use prepared::{Format, follow, prepare};
pub use public::{NamesFile, People, PublicNames};
pub use run::run;
pub use schedule::MOST_BOTS;
pub use standings::{Ranking, Standing};

use crate::matches::OpeningOptions;
use crate::setup::PlayOptions;
use crate::shard::Shard;
use crate::store::inputs::Inputs;
use crate::submission::Pick;

#[derive(Default)]
pub struct Options {
    /// With none, the tournament in `out` goes on from its own copies.
    pub bots: Vec<PathBuf>,
    /// Those of `bots` that the user has said are exports.
    pub exports: Vec<PathBuf>,
    pub out: PathBuf,
    /// Another folder of the same tournament, from which `out` takes its bots, rules and seed.
    pub from: Option<PathBuf>,
    /// Whether `bots` may differ from the stored field, and then replace it.
    pub update: bool,
    pub games: Option<u64>,
    pub rounds: Option<u64>,
    pub gauntlet: Option<PathBuf>,
    pub shard: Option<Shard>,
    pub entries: Vec<(String, Pick)>,
    pub openings: OpeningOptions,
    pub play: PlayOptions,
}

impl Options {
    pub fn inputs(&self) -> Inputs {
        self.play.inputs(self.bots.iter().chain(&self.gauntlet)).with(&self.openings.file)
    }

    /// Whether a flag that is left out has its stored value, and not its default.
    fn inherits(&self) -> bool {
        self.update || self.bots.is_empty()
    }
}
