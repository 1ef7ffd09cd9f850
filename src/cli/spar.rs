//! `spar`: the opponent of the Python package's training environment, a JSON line each way.
//!
//! The command is hidden and may change freely, since the package and the binary come in one wheel.

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use super::Exit;
use super::options::{ParamFlags, RuleFlags};
use crate::caller::Caller;
use crate::error::{Blame, Result};
use crate::setup::PlayOptions;
use crate::sparring::{self, Answer, Channel, Request};

#[derive(clap::Args)]
pub struct Args {
    bot: PathBuf,
    #[arg(long)]
    keep_alive: bool,
    #[command(flatten)]
    params: ParamFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Default)]
struct Pipes {
    line: String,
}

impl Channel for Pipes {
    fn receive(&mut self) -> Result<Request> {
        self.line.clear();
        match io::stdin()
            .lock()
            .read_line(&mut self.line)
            .or_input(|| "cannot read stdin".into())?
        {
            0 => Ok(Request::Quit),
            _ => serde_json::from_str(&self.line)
                .or_judge(|| "sylver-judge and its Python package have different versions. Install the wheel again".into()),
        }
    }

    fn send(&mut self, answer: &Answer) -> Result<()> {
        let mut line = serde_json::to_vec(answer).expect("an answer is plain data");
        line.push(b'\n');
        io::stdout().lock().write_all(&line).or_judge(|| "cannot write to stdout".into())
    }
}

pub fn run(Args { bot, keep_alive, params, rules }: Args, caller: Caller) -> Result<Exit> {
    let play = PlayOptions { keep_alive, assignments: params.param, ..rules.resolve(None)? };
    sparring::run(bot, play, &mut Pipes::default(), caller).map(|()| Exit::Success)
}
