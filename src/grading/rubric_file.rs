//! Reads a rubric from the disk, with the files that it names.

use std::path::Path;

use super::rubric::{DEFAULT_RUBRIC, Rubric, built_in_rubric};
use super::{Options, own_puzzles};
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::game::parse_openings;
use crate::player::BotArg;
use crate::rules::{Bytes, DEFAULT_CAP};
use crate::seed::Seed;
use crate::store::files::read_file;

const LARGEST_FILE: Bytes = Bytes(1 << 20);

/// Gives the name of the built-in rubric that was typed. A file of that name wins.
fn built_in_name(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| name.starts_with('@') && !path.exists())
}

pub fn rubric_to_print(typed: Option<&Path>) -> Result<&'static str> {
    let name = typed.map_or(Some(DEFAULT_RUBRIC), built_in_name);
    let name = name.ok_or(
        "--print-rubric can print only a built-in rubric. Pass one to --rubric, such as @advanced"
            .into(),
    );
    name.and_then(built_in_rubric).map_err(Error::Input)
}

/// Reads one position a line.
fn read_positions(path: &Path) -> Result<Vec<Vec<u32>>> {
    let file = parse_openings(&read_file(path, LARGEST_FILE)?, DEFAULT_CAP)
        .or_input(|| format!("cannot use the puzzle positions in {}", path.display()))?;
    Ok(file.openings.iter().map(|opening| opening.moves().to_vec()).collect())
}

impl Rubric {
    /// Reads a rubric's file, or the built-in rubric of that name.
    pub fn load(path: &Path) -> Result<Rubric> {
        let built_in = |name| built_in_rubric(name).map(Vec::from).map_err(Error::Input);
        let text = built_in_name(path).map_or_else(|| read_file(path, LARGEST_FILE), built_in)?;
        let mut rubric = Rubric::parse(&text).or_input(|| "the rubric is wrong".into())?;
        if let Some(file) = &mut rubric.puzzles.positions_file {
            *file = path.with_file_name("").join(&file);
            rubric.puzzles.positions = read_positions(file)?;
        }
        Ok(rubric)
    }

    /// Without `--rubric`, a stored grading keeps its own.
    pub(super) fn read(options: &Options, stored: Option<&Rubric>) -> Result<Rubric> {
        let mut rubric = match (&options.rubric, stored) {
            (None, Some(stored)) => {
                stored.validate().or_input(|| "the stored rubric is wrong".into())?;
                stored.clone()
            }
            (None, None) => Rubric::load(Path::new(DEFAULT_RUBRIC))?,
            (Some(path), _) => Rubric::load(path)?,
        };
        if let Some(clock) = options.play.clock {
            (rubric.robustness.clock, rubric.puzzles.clock, rubric.games.clock) =
                (clock, clock, clock);
        }
        rubric.startup = options.play.startup.unwrap_or(rubric.startup);
        Ok(rubric)
    }

    /// Finds the opponents. Their paths are relative to the folder of the rubric's `file`.
    pub fn rivals(&self, file: Option<&Path>) -> Result<Vec<BotArg>> {
        let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
        let locate =
            |name: &String| if name.starts_with('@') { name.into() } else { folder.join(name) };
        let paths = Vec::from_iter(self.games.opponents.iter().map(locate));
        BotArg::parse_all(&paths).or_input(|| "the rubric's games.opponents is wrong".into())
    }

    /// Has the solver check the teacher's own puzzles, as a grading will.
    pub fn check_own_puzzles(&self, cancel: &Cancel) -> Result<()> {
        own_puzzles::solve(Seed::draw()?, &self.puzzles.positions, DEFAULT_CAP, cancel).map(drop)
    }
}
