//! Runs the bot of the judge's own that imports another's libraries, to compile or to time them.

use std::fs::{self, File};
use std::time::Duration;

use super::{Host, Owner, PythonBot};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::referee::Player;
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
    import("compile_libraries", names, Owner::Compiler, host, cancel, archive)
}

/// The modules behind these names, and the CPU time that a bot's process takes to start with
/// them. `None` if they could not be preloaded.
pub fn time_imports(
    names: &[String],
    host: &Host,
    cancel: &Cancel,
) -> Result<Option<(Vec<String>, Duration)>> {
    import("list_modules", names, Owner::Trial, host, cancel, |process| {
        let listed = fs::read_to_string(process.home().join("modules")).ok()?;
        Some((listed.lines().map(String::from).collect(), process.cpu_time()))
    })
}

/// What goes wrong with an import here will go wrong again for the bot, which is then told.
fn import<T>(
    function: &str,
    names: &[String],
    owner: Owner,
    host: &Host,
    cancel: &Cancel,
    read: impl FnOnce(&mut Process) -> T,
) -> Result<T> {
    let source = format!("{COMPILER_BOT}\n{function}({})\n", serde_json::json!(names));
    let bundle = Bundle::of_source(host.scratch, "compiler", source.as_bytes())?;
    let startup = host.rules.import_allowance();
    let disk = if owner == Owner::Compiler { Bytes(1 << 30) } else { host.rules.disk };
    let rules = Rules { startup, disk, warm_up: false, ..host.rules.clone() };
    let mut compiler = PythonBot::new(host, &bundle, "compiler", cancel);
    compiler.start(Seed::draw()?, &rules, owner)?;
    compiler.load()?;
    Ok(read(compiler.process()))
}
