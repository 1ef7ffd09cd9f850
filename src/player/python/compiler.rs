//! Runs a bot of the judge's own that imports another's libraries, to compile them.

use std::fs::File;

use super::{Host, Owner, PythonBot};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::referee::Player;
use crate::rules::{Bytes, Rules};
use crate::seed::Seed;
use crate::submission::Bundle;

const COMPILER_BOT: &str = include_str!("compiler_bot.py");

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
    let startup = host.rules.import_allowance();
    let rules = Rules { startup, disk: Bytes(1 << 30), warm_up: false, ..host.rules.clone() };
    let mut compiler =
        PythonBot { owner: Owner::Compiler, ..PythonBot::new(host, &bundle, "compiler", cancel) };
    compiler.start(Seed::draw()?, &rules)?;
    compiler.load()?;
    Ok(File::open(compiler.process().home().join("bytecode")).ok())
}
