//! `new`: writes a starter bot, or another kit.

use std::path::PathBuf;

use itertools::join;

use super::{Exit, console};
use crate::error::Result;
use crate::kits::Kit;
use crate::text::printable;

/// Write a starter bot with a GitHub workflow, or another kit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sylver-judge new mybot\n  sylver-judge new autograder --kit gradescope"
)]
pub struct Args {
    /// Where to write; nothing there is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to write
    #[arg(long, default_value = "starter")]
    kit: Kit,
    /// The git URL from which CI builds the judge [default: CI's variable SYLVER_JUDGE_GIT]
    #[arg(long, value_name = "URL", value_parser = git_url)]
    judge_git: Option<String>,
}

/// It goes between quotes in YAML and in shell scripts.
fn git_url(typed: &str) -> Result<String, String> {
    let is_plain = typed.chars().all(|c| c.is_ascii_alphanumeric() || "+-./:@_~%".contains(c));
    if is_plain {
        Ok(typed.into())
    } else {
        Err("give a URL of letters, digits and + - . / : @ _ ~ %".into())
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let written = args.kit.write(&args.folder, args.judge_git.as_deref().unwrap_or_default())?;
    let folder = shell_words::quote(&args.folder.to_string_lossy()).into_owned();
    let next = match args.kit {
        Kit::Starter => format!("Edit bot.py, then run: sylver-judge check {folder}"),
        Kit::Gradescope => format!(
            "Edit rubric.toml, then upload the zip that this makes: cd {folder} && zip -r ../autograder.zip ."
        ),
        _ => "The comment at the top of the file says how to use it.".to_owned(),
    };
    console::print(&printable(&format!(
        "{}{next}\n",
        join(written.iter().map(|path| format!("Wrote {}\n", path.display())), "")
    )))?;
    Ok(Exit::Success)
}
