//! What `grade` is asked to do.

use std::path::PathBuf;

use crate::setup::PlayOptions;
use crate::shard::Shard;
use crate::submission::Pick;

pub struct Options {
    /// Exports or single submissions. With none, the marks that `out` holds are given again.
    pub bots: Vec<PathBuf>,
    /// Those of `bots` that the user has said are exports.
    pub exports: Vec<PathBuf>,
    /// The ids of the students to take from an export, or whose the one submission is.
    pub students: Vec<String>,
    pub entries: Vec<(String, Pick)>,
    pub rubric: Option<PathBuf>,
    pub out: Option<PathBuf>,
    /// Whether a changed rubric or changed rules are applied to everybody in `out`.
    pub regrade: bool,
    /// The part of the class that this machine marks.
    pub shard: Option<Shard>,
    /// The folders of shards, whose students are copied into `out`.
    pub merge: Vec<PathBuf>,
    pub gradebook: Option<PathBuf>,
    pub column: Option<String>,
    pub points: Option<f64>,
    /// Whether marks that were typed into the gradebook are replaced.
    pub overwrite: bool,
    pub roster: Option<PathBuf>,
    /// Code that the class was given, which is nobody's work.
    pub starters: Vec<PathBuf>,
    /// Earlier work, which the class is compared with. It is not marked.
    pub compare_with: Vec<PathBuf>,
    /// Whether a student uploaded the one submission to Gradescope.
    pub is_for_gradescope: bool,
    pub play: PlayOptions,
}
