//! Running the judge, timing it, and printing a figure beside its target.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

pub struct Bench {
    pub folder: TempDir,
    pub python: PathBuf,
}

impl Bench {
    pub fn new() -> Bench {
        let named = std::env::var("SYLVER_BENCH_PYTHON").unwrap_or("python3".into());
        let asked =
            Command::new(named).args(["-I", "-c", "import sys; print(sys.executable)"]).output();
        let python = String::from_utf8(asked.expect("the benchmark needs python3").stdout).unwrap();
        println!(
            "{:<58} {:>10} {:>10} {:>7}  target",
            format!("with {}", python.trim()),
            "measured",
            "baseline",
            "ratio"
        );
        Bench { folder: tempfile::tempdir().unwrap(), python: python.trim().into() }
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn bot(&self, name: &str, returns: &str) {
        self.write(name, format!("def nextMove(played, remaining, time):\n    return {returns}\n"));
    }

    pub fn python(&self, code: &str) -> Command {
        let mut command = Command::new(&self.python);
        command.args(["-I", "-S", "-c", code]);
        command
    }

    pub fn words(&self, line: &str) -> Vec<String> {
        let mut words = vec![env!("CARGO_BIN_EXE_sylver-judge").to_owned()];
        words.extend(line.split_whitespace().map(String::from));
        if ["match", "grade", "tournament"].contains(&&*words[1]) && !line.contains("--python") {
            words.extend(["--python".into(), self.python.display().to_string()]);
        }
        words
    }

    pub fn output(&self, command: &mut Command) -> Vec<u8> {
        let done = command.current_dir(self.folder.path()).stdin(Stdio::null()).output().unwrap();
        assert!(done.status.success(), "{command:?}: {}", String::from_utf8_lossy(&done.stderr));
        done.stdout
    }

    pub fn judge(&self, line: &str) -> Vec<u8> {
        let words = self.words(line);
        self.output(Command::new(&words[0]).args(&words[1..]))
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_slice(&self.judge(&format!("{line} --json"))).unwrap()
    }

    pub fn time(&self, line: &str) -> f64 {
        seconds(|| drop(self.judge(line)))
    }

    /// Times the binary of an earlier release, which SYLVER_BENCH_EARLIER gives. Without that
    /// variable it times this release with `--preload none`, which starts bots as 0.1.0 did.
    pub fn time_earlier(&self, line: &str) -> f64 {
        let Some(earlier) = std::env::var_os("SYLVER_BENCH_EARLIER") else {
            return self.time(&format!("{line} --preload none"));
        };
        seconds(|| drop(self.output(Command::new(earlier).args(&self.words(line)[1..]))))
    }

    /// The largest resident set of the judge or any bot, in MB. A small process starts the
    /// judge, because a child inherits its parent's mark.
    pub fn peak_memory(&self, line: &str) -> f64 {
        let measure = "import resource, subprocess, sys\nsubprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)\n\
            print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == 'darwin' else 1e3))";
        number(self.output(self.python(measure).args(self.words(line))))
    }
}

pub fn number(printed: Vec<u8>) -> f64 {
    String::from_utf8(printed).unwrap().trim().parse().unwrap()
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// Takes each measurement once a round, and gives each one's median.
pub fn medians<const N: usize>(rounds: usize, measures: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let taken: Vec<[f64; N]> = (0..rounds).map(|_| measures.map(|measure| measure())).collect();
    std::array::from_fn(|index| {
        let mut values: Vec<f64> = taken.iter().map(|round| round[index]).collect();
        values.sort_by(f64::total_cmp);
        values[rounds / 2]
    })
}

fn shown(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

pub fn report_ratio(what: &str, measured: f64, baseline: f64, at_most: f64) {
    let ratio = measured / baseline;
    println!(
        "{what:<58} {:>10} {:>10} {ratio:>6.2}×  ≤ {at_most:.2}× {}",
        shown(measured),
        shown(baseline),
        verdict(ratio <= at_most)
    );
}

pub fn report_memory(what: &str, megabytes: f64, under: f64) {
    println!(
        "{what:<58} {megabytes:>7.0} MB {:>18}  < {under:.0} MB {}",
        "",
        verdict(megabytes < under)
    );
}

pub fn report_count(what: &str, count: u64, at_most: u64) {
    println!("{what:<58} {count:>10} {:>18}  ≤ {at_most} {}", "", verdict(count <= at_most));
}

/// Each seat's total.
pub fn charged(game: &Value) -> [f64; 2] {
    let times = game["times"].as_array().unwrap();
    [0, 1].map(|seat| times.iter().skip(seat).step_by(2).filter_map(Value::as_f64).sum())
}
