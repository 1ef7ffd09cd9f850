//! A class that is marked in shards, and merged into one folder.

use serde_json::json;

use crate::classroom::*;
use crate::workspace::*;

const MERGE: &str = "grade --out out --json --merge";

fn with_class() -> Workspace {
    let workspace = classroom();
    let games =
        "[games]\nopponents = ['rival.py']\nper_opponent = 2\nstarts = [12]\npaired_starts = []";
    workspace.write("rubric.toml", RUBRIC.replace("[games]\nweight = 0", games));
    workspace.write("rival.py", perfect());
    for (file, code) in [
        ("ann_1_701_bot.py", perfect()),
        ("bo_2_702_bot.py", RESIGNS.into()),
        ("cy_3_703_bot.py", perfect()),
        ("di_4_704_bot.py", "import not_installed_here".into()),
    ] {
        workspace.write(&format!("class/{file}"), code);
    }
    workspace
}

#[test]
#[ignore = "slow"]
fn the_slurm_kit_marks_shards_that_merge_into_the_same_marks() {
    let workspace = with_class();
    workspace.run("new . --kit slurm").exits(0);
    // There are more shards than students, so that one is empty.
    let mut shell = workspace.program("bash");
    shell.env("SLURM_ARRAY_TASK_MAX", "5").args([
        "-ec",
        "for i in 1 2 3 4 5; do SLURM_ARRAY_TASK_ID=$i ./grade.sbatch class --rubric rubric.toml --sandbox best-effort & ids+=($!); done\n\
         for id in ${ids[@]}; do wait $id; done",
    ]);
    workspace.finish(shell, "").exits(0);
    let shards = itertools::join((1..=5).map(|it| format!("grading-shards/{it}")), " ");
    let merged = workspace.run(&format!("{MERGE} {shards} --gradebook book.csv --column HW3"));
    let merged = merged.exits(0).tells("Merged 4 students from 5 shards").json();
    assert_eq!(imported(&workspace), "1=20.00 2=0.00 3=20.00");
    assert_eq!(merged["similar"][0]["bots"], json!(["ann", "cy"]));

    let zip = std::fs::read(workspace.path("out/feedback.zip")).unwrap();
    let zip = String::from_utf8_lossy(&zip);
    assert!(["ann_1_701_", "bo_2_702_", "cy_3_703_"].iter().all(|it| zip.contains(it)));

    let line = "grade class --rubric rubric.toml --sandbox best-effort --json --out whole";
    let whole = workspace.run(&format!("{line} --seed-file grading-shards/.seed")).exits(0).json();
    for key in ["/bot", "/student", "/score", "/summary", "/sections/0/tests/1/name"] {
        assert_eq!(column(&merged, key), column(&whole, key));
    }
    assert_eq!(workspace.read("out/bo/feedback.html"), workspace.read("whole/bo/feedback.html"));

    // Merging again must not undo late work, and the folder needs neither the shards nor the class.
    workspace.write("late.py", perfect());
    workspace.run("grade late.py --student 2 --out out --sandbox best-effort").exits(0);
    let again = workspace
        .run(&format!("{MERGE} {shards}"))
        .exits(0)
        .tells("have different marks: bo")
        .json();
    assert_eq!(column(&again, "/score"), json!([100.0, 100.0, 100.0, null]));
    for gone in ["grading-shards", "class"] {
        std::fs::remove_dir_all(workspace.path(gone)).unwrap();
    }
    std::fs::remove_file(workspace.path("rival.py")).unwrap();
    let regraded =
        workspace.run("grade --out out --regrade --memory 1G --sandbox best-effort --json");
    assert_eq!(column(&regraded.exits(0).json(), "/score"), column(&again, "/score"));
}

#[test]
fn a_merged_folder_remembers_the_roster_and_the_starter() {
    let workspace = classroom();
    workspace.write("roster.csv", "id,name\n1,ann\n2,bo\n3,cy\n").write("given.py", perfect());
    for name in ["ann", "bo"] {
        workspace.write(&format!("class/{name}.py"), perfect());
    }
    for shard in [1, 2] {
        let flags =
            format!("--roster roster.csv --starter given.py --shard {shard}/2 --out {shard}");
        workspace.run(&format!("{GRADE} class {flags}")).exits(0);
    }
    workspace.write("out/overrides.csv", "student,mark,reason\n3,0,absent\n");
    let merged = workspace.run(&format!("{MERGE} 1 2")).exits(0).json();
    assert_eq!(column(&merged, "/student/id"), json!(["1", "2", "3"]));
    assert_eq!(merged["similar"], json!([]));
}

#[test]
#[ignore = "slow"]
fn a_merge_that_would_lose_a_student_or_mix_two_exams_is_refused() {
    let workspace = with_class();
    let shard =
        |flags: &str| workspace.run(&format!("{} {flags}", GRADE.replace("--seed 1", "class")));
    shard("--shard 1/2 --out a").exits(2).tells("the same --seed-file");
    shard("--shard 1/2 --out a --seed 1").exits(0);
    shard("--shard 2/2 --out a --seed 1").exits(2).tells("is not shard 2/2 of this class");
    shard("--shard 1/2 --out twin --seed 1").exits(0);
    shard("--shard 2/2 --out other-seed --seed 2").exits(0);
    shard("--shard 2/2 --out unfinished --seed 1").exits(0);
    std::fs::remove_dir_all(workspace.path("unfinished/bo")).unwrap();
    workspace.write("class/al_9_709_bot.py", RESIGNS);
    shard("--shard 2/2 --out other-class --seed 1").exits(0);
    for (shards, cause) in [
        ("a", "shards are missing: 2"),
        ("a ./a", "shards are missing: 2"),
        ("a twin", "two of the folders are shard 1/2"),
        ("a other-seed", "seed was 1"),
        ("a unfinished", "it has no marks for 1 student"),
        ("a other-class", "shards of different classes"),
        ("a class", "class is not a shard"),
        ("a out", "both a shard and --out"),
    ] {
        workspace.run(&format!("{MERGE} {shards}")).exits(2).tells(cause);
    }
    assert!(!workspace.path("out").exists());
}
