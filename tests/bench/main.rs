//! `cargo bench [-- NAME...]`: each speed target beside its baseline, through the release binary.
//!
//! The two sides of a ratio take turns, and their medians are compared, so that a noisy
//! machine disturbs both alike. SYLVER_BENCH_PYTHON picks the interpreter.

mod api;
mod batches;
mod bench;
mod class;
mod clock;
mod contest;
mod games;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../cli/contest/http.rs"]
mod http;
#[path = "../cli/made_up.rs"]
mod made_up;
mod playground;
mod skill;
mod solver;
mod training;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../cli/zips.rs"]
mod zips;

use bench::Bench;

type Section = fn(&Bench);

const SECTIONS: [(&str, Section); 32] = [
    ("moves", games::moves),
    ("start", games::start),
    ("forks", games::forks),
    ("lists", games::lists),
    ("longest", games::longest),
    ("rivals", clock::rivals),
    ("time", clock::time),
    ("flags", clock::flags),
    ("openings", games::openings),
    ("bytecode", games::bytecode),
    ("memory", games::memory),
    ("class", class::many),
    ("uneven", class::slow_student),
    ("export", class::export),
    ("similar", class::similar),
    ("regrade", class::regrade),
    ("seeds", class::seeds),
    ("jobs", batches::jobs),
    ("report", batches::report),
    ("site", batches::site),
    ("contest", contest::crowded),
    ("playground", playground::site),
    ("api", api::loops),
    ("env", training::steps),
    ("training", training::example),
    ("solver", solver::threads),
    ("periodicity", solver::periodicity),
    ("proofs", solver::proofs),
    ("champion", skill::champion),
    ("compiled", skill::compiled),
    ("ladder", skill::ladder),
    ("advanced", skill::advanced),
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let bench = Bench::new();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section(&bench);
        }
    }
}
