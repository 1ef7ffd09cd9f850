//! The static playground, in Chromium.

use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use crate::bench::*;

/// Each pair is a time in the static site, and its baseline.
#[derive(Deserialize)]
struct Figures {
    bytes: u64,
    solver: Vec<(String, [f64; 2])>,
    start: [f64; 2],
    python: [f64; 2],
}

pub fn site(bench: &Bench) {
    let Some(python) = std::env::var_os("SYLVER_TEST_PLAYWRIGHT") else {
        return println!("to time the static playground, set SYLVER_TEST_PLAYWRIGHT");
    };
    let (project, site) = (Path::new(env!("CARGO_MANIFEST_DIR")), bench.folder.path().join("play"));
    bench.output(Command::new("bash").arg(project.join("src/playground/build.sh")).arg(&site));
    let judge = Path::new(env!("CARGO_BIN_EXE_sylver-judge")).with_file_name("");
    let others = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([judge].into_iter().chain(std::env::split_paths(&others)));
    let mut measure = Command::new(python);
    measure.arg("-B").arg(project.join("tests/browser/static_times.py"));
    measure.arg(project.join("target/playground/node_modules/pyodide"));
    measure.env("SYLVER_TEST_SITE", site).env("PATH", path.unwrap());
    let Figures { bytes, solver, start, python } =
        serde_json::from_slice(&bench.output(&mut measure)).unwrap();
    report_count("bytes loaded by the champion's first move", bytes, 999_999);
    report_ratio("a fresh interpreter / Pyodide's cold start", start[0], start[1], 0.25);
    for (position, [browser, native]) in solver {
        report_ratio(&format!("a hint on {position} / from serve"), browser, native, 4.0);
    }
    report_ratio("a bot's own Python code / from serve", python[0], python[1], 4.0);
}
