//! The part of the mark that the teacher gives.

use serde_json::json;

use crate::classroom::*;
use crate::workspace::*;
use crate::zips::*;

/// The bot is worth 80 marks, and the essay 20.
fn with_essay() -> Workspace {
    let workspace = classroom();
    workspace.write("rubric.toml", format!("{RUBRIC}\n[manual]\nweight = 9\nname = 'essay'"));
    let export = files!["ann_1_701_bot.py" => perfect(), "bo_2_702_bot.py" => RESIGNS];
    workspace.write("all.zip", zip(export));
    workspace
}

#[test]
fn there_is_no_total_until_the_teachers_mark_is_entered() {
    let workspace = with_essay();
    let line = format!("{GRADE} all.zip --out out --gradebook book.csv --column HW3 --junit j.xml");
    let marks = workspace.run(&line).exits(0).tells("no total for 2 students (ann; bo)").json();
    assert_eq!(column(&marks, "/score"), json!([null, null]));
    assert_eq!(column(&marks, "/judged"), json!([80.0, 0.0]));
    assert_eq!(imported(&workspace), "");
    assert!(!workspace.path("out/feedback.zip").exists());
    assert_has(&workspace.read("j.xml"), "<skipped");
    assert!(!workspace.read("j.xml").contains("<error"));
    workspace
        .run("grade --out out --pass 90")
        .exits(1)
        .tells("1 submission scored below --pass, and --pass cannot be decided for 1 ");
    workspace.run("grade --out out --pass 0").exits(0);

    let offered = workspace.read("out/overrides.csv");
    assert_eq!(
        offered,
        "student,mark out of 100,reason,essay out of 20,essay comment,name\n1,,,,,ann\n2,,,,,bo\n"
    );
    let filled = offered.replace("1,,,,,", "1,,,15,Well argued,");
    let run = workspace.write("out/overrides.csv", &filled).run("grade --out out --csv m.csv");
    run.exits(0).tells("nothing is played").tells("no total for 1 student (bo)");
    assert_eq!(
        (imported(&workspace), workspace.read("out/overrides.csv")),
        ("1=19.00".into(), filled)
    );
    assert_has(&workspace.read("m.csv"), ",essay\nann,95.00,80.00,,1,15.00\n");
    let zip = unzipped(&workspace, "out/feedback.zip");
    assert!(zip.keys().all(|name| name.starts_with("ann_1_701_")));
    assert_has(&zip["ann_1_701_feedback.txt"], "Well argued");

    // The file to import keeps the marks of the first sitting.
    workspace
        .write("out/overrides.csv", "student,manual\n1,15\n2,5\n")
        .run("grade --out out")
        .exits(0);
    assert_eq!(imported(&workspace), "1=19.00 2=1.00");

    // An override is the whole mark, and a mark that is taken back leaves no total.
    workspace.write("out/overrides.csv", "student,mark,reason\nbo,40,appeal\n");
    let marks = workspace.run("grade --out out --json").exits(0).json();
    assert_eq!(column(&marks, "/score"), json!([null, 40.0]));
    assert_eq!(column(&marks, "/judged"), json!([80.0, 0.0]));
    assert_has(&workspace.read("out/bo/feedback.txt"), "The judge gave your bot 0.00");
}

#[test]
fn a_regrade_adds_and_removes_the_part_without_play() {
    let workspace = with_essay();
    workspace.write("plain.toml", RUBRIC);
    workspace
        .run(&format!("{} all.zip --out out", GRADE.replace("rubric.toml", "plain.toml")))
        .exits(0);
    let regrade = |rubric: &str| {
        let run = workspace.run(&format!("grade --out out --regrade --json --rubric {rubric}"));
        run.exits(0).tells("nothing was played")
    };
    assert_eq!(column(&regrade("rubric.toml").json(), "/score"), json!([null, null]));
    assert_has(&workspace.read("out/overrides.csv"), "essay out of 20");
    workspace.write("out/overrides.csv", "student;report/10\nann;7,5\nbo;10\n");
    let marks = workspace.run("grade --out out --json").exits(0).json();
    assert_eq!(column(&marks, "/score"), json!([95.0, 20.0]));
    let marks = regrade("plain.toml").tells("\"report/10\" is not used").json();
    assert_eq!(column(&marks, "/score"), json!([100.0, 0.0]));
}

#[test]
fn a_groups_member_may_have_a_mark_of_their_own() {
    let workspace = with_essay();
    workspace.write(
        "book.csv",
        "Student,ID,Group,HW3 (4)\n    Points Possible,,,100\nAnn,1,Red,\nBo,2,Red,\n",
    );
    workspace.write("all.zip", zip(files!["red_1_701_bot.py" => perfect()]));
    workspace.write(
        "out/overrides.csv",
        "student,essay/20,comment\nRed,10,for both\n1,20,a private word\n",
    );
    let run =
        workspace.run(&format!("{GRADE} all.zip --out out --gradebook book.csv --column HW3"));
    run.exits(0).tells("does not cover Ann, since the course system gives a whole group");
    assert_eq!(imported(&workspace), "1=100.00 2=90.00");
    let zip = unzipped(&workspace, "out/feedback.zip");
    assert_has(&zip["red_1_701_feedback.txt"], "for both");
    assert!(zip.values().all(|text| !text.contains("a private word")));
}
