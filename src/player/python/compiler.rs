//! Runs the bot of the judge's own that compiles another's libraries.

use std::fs::File;

use super::{Host, PythonBot};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::Player;
use crate::rules::{Bytes, Rules};
use crate::seed::Seed;
use crate::submission::Bundle;

const COMPILER_BOT: &str = include_str!("compiler_bot.py");
/// Compiling takes several times as long as the import that --startup is meant for.
const ALLOWANCE_IN_STARTUPS: f64 = 5.0;
const LEAST_ALLOWANCE: f64 = 60.0;

pub fn compile_libraries_of(bundle: &Bundle, host: &Host, cancel: &Cancel) -> Result<()> {
    let shared = host.shared.iter().map(|shared| &shared.files);
    shared.chain([&bundle.files]).try_for_each(|files| {
        let compile = |names: &[String]| compile(names, host, cancel);
        host.bytecode.prepare_for(files, &host.interpreter, host.scratch, compile)
    })
}

/// What goes wrong with an import here will go wrong again for the bot, which is then told.
fn compile(names: &[String], host: &Host, cancel: &Cancel) -> Result<Option<File>> {
    let source = format!("{COMPILER_BOT}\ncompile_libraries({})\n", serde_json::json!(names));
    let bundle = Bundle::of_source(host.scratch, "compiler", source.as_bytes())?;
    let startup = (host.rules.startup * ALLOWANCE_IN_STARTUPS).max(LEAST_ALLOWANCE);
    let rules = Rules { startup, disk: Bytes(1 << 30), warm_up: false, ..host.rules.clone() };
    let mut compiler = PythonBot::new(host, &bundle, "compiler", cancel);
    compiler.start(Seed::draw()?, &rules, false)?;
    compiler.load()?;
    Ok(File::open(compiler.process().home().join("bytecode")).ok())
}
