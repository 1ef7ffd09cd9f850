//! The sample bots.

use crate::workspace::*;

const SAMPLES: [&str; 4] = ["random_mover", "parity", "theorist", "searcher"];

#[test]
#[ignore = "slow"]
fn each_sample_is_clearly_stronger_than_the_last() {
    let workspace = Workspace::new();
    for pair in SAMPLES.windows(2) {
        workspace
            .run(&format!(
                "match @{} @{} --games 60 --seed 1 --keep-alive --min-score 0.65",
                pair[1], pair[0]
            ))
            .exits(0);
    }
}

#[track_caller]
fn assert_none_is_forfeited(games: Vec<serde_json::Value>) {
    for game in games {
        assert_eq!(game["reason"], "forced_one", "{} {}", game["detail"], game["opening"]);
    }
}

#[test]
#[ignore = "slow"]
fn no_sample_forfeits_under_odd_rules() {
    let workspace = Workspace::new();
    for sample in SAMPLES {
        for flags in
            ["--max-move 3", "--max-move 4", "--max-move 11", "--remaining always --max-move 30000"]
        {
            assert_none_is_forfeited(
                workspace.games(&format!("@{sample} @random_mover --games 8 --keep-alive {flags}")),
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn no_sample_forfeits_against_an_awkward_rival() {
    let workspace = Workspace::new();
    let openings = "1000000\n999983\n101\n16\n2\n3\n999983 1000000\n2 999999\n3 1000000\n6 9 1000000\n8 12 999998\n4 6 999999\n30 42\n2 5\n3 4";
    workspace.write("openings", openings);
    let stalls = "import math, functools\nif remaining: return remaining[-1]\n\
        factor = functools.reduce(math.gcd, played, 0)\nreturn next(n for n in range(999999, 0, -1) if n % factor)";
    workspace.bot("awkward.py", stalls);
    for sample in SAMPLES {
        assert_none_is_forfeited(
            workspace.games(&format!("@{sample} awkward.py --openings openings --keep-alive")),
        );
    }
}

#[test]
fn the_theorist_keeps_to_a_pairing() {
    for opening in ["4,6,21", "8,12,18", "6,9,100"] {
        let games = Workspace::new().games(&format!("@theorist @searcher --opening {opening}"));
        assert_eq!(games[0]["winner"], "theorist", "{opening}");
    }
}
