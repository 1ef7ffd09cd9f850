//! Refuses a grading whose feedback or reports would land on something that it reads.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Options;
use super::folder::GradingFolder;
use super::lists::has_gradebook;
use super::rubric::Rubric;
use crate::class::Submission;
use crate::error::Result;
use crate::player::BotArg;
use crate::store::inputs::{Inputs, is_judges_output};
use crate::store::outputs::{check_reports, resolved};
use crate::store::{CLASS_PAGE, GRADEBOOK_FILE};

pub fn check_outputs(options: &Options) -> Result<()> {
    if options.gradebook.is_some() && options.out.is_none() {
        refuse!("--gradebook needs an --out folder to write {GRADEBOOK_FILE} into. Add --out DIR");
    }
    let (reports, out) = (&options.play.reports, &options.out);
    let inputs = out.iter().fold(inputs_of(options), |inputs, out| inputs.with_those_of(out));
    inputs.check(reports.iter().chain(out))?;

    let page = out.iter().map(|out| out.join(CLASS_PAGE));
    if let Some(page) = page.into_iter().find(|page| page.exists() && !is_judges_output(page)) {
        refuse!(
            "the class's report would overwrite {}, which the judge did not write. Rename that file, or choose another --out",
            page.display()
        );
    }

    let is_filled = |out: &&PathBuf| {
        options.gradebook.is_some() || has_gradebook(out) || out.join(GRADEBOOK_FILE).exists()
    };
    let filled = out.iter().filter(is_filled).map(|out| out.join(GRADEBOOK_FILE));
    if let Some(input) = filled.clone().find_map(|filled| inputs.find_inside(&filled)) {
        refuse!(
            "the filled gradebook would overwrite {}, which is one of the judge's inputs. Rename that file",
            input.display()
        );
    }
    let at_risk = reports.iter().cartesian_product(out);
    let at_risk = at_risk.flat_map(|(report, out)| GradingFolder::files_at_risk_from(report, out));
    check_reports(reports.iter(), &at_risk.chain(filled).collect_vec())
}

pub fn inputs_of(options: &Options) -> Inputs {
    let inputs = options.play.inputs(&options.bots).with(rubrics_files(options));
    let starters = options.play.inputs(&options.starters).bots;
    inputs.with(options.rubric.iter().chain(&starters)).with(private_inputs(options))
}

/// Gives the real paths of the lists of students and of earlier work, which no bot may read.
pub fn private_inputs(options: &Options) -> impl Iterator<Item = PathBuf> {
    options
        .gradebook
        .iter()
        .chain(&options.roster)
        .chain(&options.compare_with)
        .flat_map(|path| path.canonicalize())
}

/// Gives the real paths of the rubric's opponents and of its puzzle positions.
/// A rubric that cannot be read is reported later. One in a pipe can be read only once.
pub fn rubrics_files(options: &Options) -> Vec<PathBuf> {
    let file = options.rubric.as_deref().filter(|path| path.is_file());
    let Some(rubric) = file.and_then(|file| Rubric::load(file).ok()) else { return Vec::new() };
    let positions = rubric.puzzles.positions_file.iter().flat_map(|file| file.canonicalize());
    rubric.rivals(file).iter().flatten().filter_map(BotArg::real_path).chain(positions).collect()
}

/// Refuses an `out` that holds the class. Each student's feedback would go into their submission
/// or beside it, where the next run would take it for their work. One file may lie there.
pub fn check_apart_from(class: &[Submission], out: &Path) -> Result<()> {
    let real = resolved(out);
    let lies_there = |bot: &&BotArg| match bot {
        BotArg::Path { path, .. } => {
            let folders = [path.with_file_name("."), resolved(path).with_file_name(".")];
            path.file_name().is_some() && folders.iter().any(|folder| resolved(folder) == real)
        }
        _ => bot.real_path().as_ref() == Some(&real),
    };
    let there = class.iter().map(|one| &one.bot).filter(lies_there);
    match there.filter_map(BotArg::real_path).unique().collect_vec()[..] {
        [] => Ok(()),
        [ref only] if only.is_file() => Ok(()),
        _ => Err(input_error!(
            "--out {} contains the submissions, and the feedback must be kept apart from them. Give --out a separate folder, such as feedback",
            out.display()
        )),
    }
}
