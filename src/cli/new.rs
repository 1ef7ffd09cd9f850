//! `new`: writes a starter bot, or another kit.

use std::path::{Path, PathBuf};

use itertools::join;

use super::{Exit, console};
use crate::caller::Caller;
use crate::error::Result;
use crate::kits::{Judge, Kit, Wheel};
use crate::rules::Bytes;
use crate::store::files::read_file;
use crate::text::printable;

/// Create a starter bot, an assignment's handout or a contest
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sylver-judge new mybot\n  sylver-judge new handout --rubric rubric.toml\n  sylver-judge new autograder --kit gradescope\n  sylver-judge new cup --kit contest"
)]
pub struct Args {
    /// The folder to create; existing files are never overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to create
    #[arg(long, default_value = "starter")]
    kit: Kit,
    /// Your rubric, or a name such as @advanced. It turns the starter into a handout for your students, and sets how the Gradescope kit marks
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// A wheel of the judge for CI to install: a URL, or a file to copy into the kit [default: CI's variable SYLVER_JUDGE_WHEEL]
    #[arg(long, value_name = "WHEEL", value_parser = wheel)]
    judge_wheel: Option<Wheel>,
    /// The git URL from which CI builds the judge, if it has no wheel [default: CI's variable SYLVER_JUDGE_GIT]
    #[arg(long, value_name = "URL", value_parser = plain)]
    judge_git: Option<String>,
}

/// It goes between quotes in YAML and in shell scripts.
fn plain(typed: &str) -> Result<String, String> {
    let is_plain = typed.chars().all(|c| c.is_ascii_alphanumeric() || "+-./:@_~%".contains(c));
    if is_plain {
        Ok(typed.into())
    } else {
        Err("use only letters, digits and + - . / : @ _ ~ %".into())
    }
}

fn wheel(typed: &str) -> Result<Wheel, String> {
    let name = typed.rsplit('/').next().unwrap_or_default();
    // pip goes by the name.
    if !name.starts_with("sylver_judge-") || !name.ends_with(".whl") {
        return Err("give a file or a URL that ends in sylver_judge-….whl, as it was built".into());
    }
    if typed.contains("://") {
        return plain(typed).map(Wheel::Url);
    }
    let contents =
        read_file(Path::new(typed), Bytes(100 << 20)).map_err(|error| error.to_string())?;
    Ok(Wheel::File { name: plain(name)?, contents })
}

fn warn_of_another_platform(wheel: &Wheel, caller: Caller) {
    let (Wheel::Url(name) | Wheel::File { name, .. }) = wheel;
    if !name.ends_with("x86_64.whl") || name.contains("macosx") {
        caller.warn("the kit runs on x86-64 Linux, and this wheel is for another platform");
    }
}

pub fn run(args: Args, caller: Caller) -> Result<Exit> {
    args.judge_wheel.iter().for_each(|wheel| warn_of_another_platform(wheel, caller));
    let judge = Judge { git: args.judge_git, wheel: args.judge_wheel };
    let written = args.kit.write(&args.folder, judge, args.rubric.as_deref(), caller)?;
    let folder = shell_words::quote(&args.folder.to_string_lossy()).into_owned();
    let next = match args.kit {
        Kit::Starter if args.rubric.is_some() => {
            format!("Read README.md, then give the whole folder {folder} to your students.")
        }
        Kit::Starter => format!("Edit bot.py, then run: sylver-judge check {folder}"),
        Kit::Gradescope => format!(
            "seed.txt decides the tests, so keep the kit and its zip away from your students.\nEdit rubric.toml and requirements.txt, then upload the zip that this makes: cd {folder} && zip -r ../autograder.zip ."
        ),
        Kit::Contest => {
            format!("Set the title and the deadline there, then run: sylver-judge contest {folder}")
        }
        Kit::Training => format!(
            "Install the wheel with its extra `env`, then run: cd {folder} && python3 train.py"
        ),
        Kit::Slurm => "The comment at the top of each file says how to use it.".to_owned(),
        _ => "The comment at the top of the file says how to use it.".to_owned(),
    };
    console::print(&printable(&format!(
        "{}{next}\n",
        join(written.iter().map(|path| format!("Wrote {}\n", path.display())), "")
    )))?;
    Ok(Exit::Success)
}
