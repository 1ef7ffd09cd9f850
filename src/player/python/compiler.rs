//! Runs the bot of the judge's own that imports another's libraries, to compile or to time them.

use std::fs::{self, File};
use std::time::Duration;

use super::{Host, Owner, PythonBot};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::player::Player;
use crate::rules::{Bytes, Rules};
use crate::sandbox::Process;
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

fn compile(names: &[String], host: &Host, cancel: &Cancel) -> Result<Option<File>> {
    let archive = |process: &mut Process| File::open(process.home().join("bytecode")).ok();
    import("compile_libraries", names, host, cancel, archive)
}

/// The modules behind these names, and the CPU time that a process takes to start with them.
pub fn time_imports(
    names: &[String],
    host: &Host,
    cancel: &Cancel,
) -> Result<(Vec<String>, Duration)> {
    import("list_modules", names, host, cancel, |process| {
        let listed = fs::read_to_string(process.home().join("modules")).unwrap_or_default();
        (listed.lines().map(String::from).collect(), process.cpu_time())
    })
}

/// What goes wrong with an import here will go wrong again for the bot, which is then told.
fn import<T>(
    function: &str,
    names: &[String],
    host: &Host,
    cancel: &Cancel,
    read: impl FnOnce(&mut Process) -> T,
) -> Result<T> {
    let source = format!("{COMPILER_BOT}\n{function}({})\n", serde_json::json!(names));
    let bundle = Bundle::of_source(host.scratch, "compiler", source.as_bytes())?;
    let startup = host.rules.import_allowance();
    let rules = Rules { startup, disk: Bytes(1 << 30), warm_up: false, ..host.rules.clone() };
    let mut compiler = PythonBot::new(host, &bundle, "compiler", cancel);
    compiler.start(Seed::draw()?, &rules, Owner::Compiler)?;
    compiler.load()?;
    Ok(read(compiler.process()))
}
