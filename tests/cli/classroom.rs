//! What the tests of a class's grading share: a quick rubric, a good and a bad bot, and a gradebook.

use serde_json::Value;

use crate::workspace::*;

pub const RUBRIC: &str =
    "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 2";
pub const GRADE: &str = "grade --rubric rubric.toml --sandbox best-effort --seed 1 --json";
pub const RESIGNS: &str = "def nextMove(a, b): return 1\n";
pub const GRADEBOOK: &str = "Student,ID,SIS Login ID,Section,HW2 (41),HW3 Bot (42)\n    Points Possible,,,,10.00,20.00\n\
    \"Ng, Ann\",1,ann,A,7.00,\n\"Oz, Bo\",2,bo,A,7.00,\n\"Pi, Cy\",3,cy,A,7.00,\n\"Qi, Di\",4,di,A,7.00,\n";
pub const SOLVER: &str = "def wins(left):\n    return next((m for m in left[1:] if not wins(after(left, m))), 0)\n\
    def after(left, m):\n    return [n for n in left if all(n - k in left for k in range(m, n + 1, m))]\n";

/// Earns every puzzle.
pub fn perfect() -> String {
    format!("{SOLVER}def nextMove(played, left):\n    return wins(left) if left else 5\n")
}

pub fn classroom() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("rubric.toml", RUBRIC).write("book.csv", GRADEBOOK);
    workspace
}

pub fn column(document: &Value, path: &str) -> Value {
    let rows = document["results"].as_array().unwrap().iter();
    rows.map(|row| row.pointer(path).cloned().unwrap_or_default()).collect()
}

/// Gives what importing out/gradebook.csv into Canvas would set, as `ID=POINTS`.
pub fn imported(workspace: &Workspace) -> String {
    let book = workspace.read("out/gradebook.csv");
    let rows = csv::Reader::from_reader(book.as_bytes()).into_records().map(Result::unwrap).skip(1);
    itertools::join(rows.map(|row| format!("{}={}", &row[1], &row[row.len() - 1])), " ")
}
