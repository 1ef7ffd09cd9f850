//! The folder of a tournament that is too large to play in a test.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Three rounds among sorted `names`. `course` gives a record for an id, whose own bots are
/// called A and B.
pub fn write_tournament(
    folder: &Path,
    names: &[String],
    games: u64,
    course: impl Fn(u64) -> Value,
) {
    fs::create_dir_all(folder).unwrap();
    let bots: Value = names.iter().map(|name| (name, "0")).collect();
    let plan = json!({"format": 1, "bots": bots, "games": games, "rounds": 3, "gauntlet": null,
        "openings": [[]], "rules": {}, "seed": 1, "shard": "1/1"});
    fs::write(folder.join("tournament.json"), plan.to_string()).unwrap();
    let mut file = BufWriter::new(File::create(folder.join("games.jsonl")).unwrap());
    let matches = (0..3).cartesian_product(names.iter().array_combinations::<2>());
    for (id, ((round, pair), game)) in (1..).zip(matches.cartesian_product(0..games)) {
        let digest = Sha256::digest(format!("sylver-judge 1 tournament game {id}"));
        let mut record = course(id);
        record["id"] = id.into();
        record["seed"] = (u64::from_be_bytes(digest[..8].try_into().unwrap()) % (1 << 53)).into();
        let [first, second] =
            [0, 1].map(|seat| json!(pair[(round * games + game + seat) as usize % 2]));
        let line = record.to_string().replace("\"A\"", &first.to_string());
        writeln!(file, "{}", line.replace("\"B\"", &second.to_string())).unwrap();
    }
}
