//! feedback.zip and Moodle's comments, checked against the rules that the importers follow.

use std::fs;

use itertools::Itertools;

use crate::classroom::*;
use crate::workspace::*;
use crate::zips::*;

const ZIP: &str = "out/feedback.zip";

/// Gives the user and the upload that Canvas finds in a name, if the course has no group of that name.
fn canvas_reads(name: &str) -> String {
    let parts = name.split('_').filter(|&part| part != "LATE").collect_vec();
    assert!(!parts.last().unwrap().starts_with("link") && !name.starts_with("._"), "{name}");
    match parts[0] {
        "anon" => parts[1..3].join("/"),
        _ => parts.iter().filter(|it| it.parse::<u64>().is_ok()).take(2).join("/"),
    }
}

/// Gives the number that Moodle finds in a name.
fn moodle_reads(name: &str) -> String {
    let parts = name.splitn(5, '_').collect_vec();
    assert!(!name.starts_with(['.', '~']) && parts[2..4] == ["assignsubmission", "file"], "{name}");
    assert!(["feedback.txt", "feedback.html"].contains(&parts[4]), "{name}");
    parts[1].parse::<u64>().unwrap().to_string()
}

/// Gives whom the importer finds for each result whose feedback is in the zip, as `WHO=RESULT`.
fn delivered(workspace: &Workspace, zip: &str, reads: fn(&str) -> String) -> String {
    let folders =
        fs::read_dir(workspace.path("out")).unwrap().map(|it| it.unwrap().path()).collect_vec();
    let files = unzipped(workspace, zip).into_iter().map(|(name, text)| {
        let page = &name[name.rfind("feedback.").unwrap()..];
        let owners = folders
            .iter()
            .filter(|it| fs::read_to_string(it.join(page)).is_ok_and(|it| it == text));
        format!("{}={}", reads(&name), owners.map(|it| it.file_name().unwrap().display()).join("+"))
    });
    files.sorted().dedup().join(" ")
}

#[test]
fn canvas_gets_each_students_feedback_under_their_own_upload() {
    let workspace = classroom();
    let mut export = files![
        "ann_1001_7001_bot.py" => perfect(), "ann_1001_7002_report.pdf" => "%PDF",
        "zoë_LATE_1002_7003_2_bot.py" => RESIGNS, "team_7_1003_7004_bot.py" => RESIGNS,
        "di_1004_text.html" => "<p>hello</p>", "ed_1005_7005_bot.rar" => "Rar!",
    ];
    let line = format!("{GRADE} all.zip --out out");
    workspace.write("out/overrides.csv", "id,mark,reason\n1004,0,no bot");
    let run = workspace
        .write("all.zip", zip(export.clone()))
        .run(&line)
        .exits(0)
        .tells("Re-Upload Submissions");
    run.tells("does not cover di, since the export has no file")
        .tells("cover ed, since they have no mark");
    let whole = "1001/7001=ann 1002/7003=zoë 1003/7004=team_7";
    assert_eq!(delivered(&workspace, ZIP, canvas_reads), whole);

    let bytes = fs::read(workspace.path(ZIP)).unwrap();
    fs::remove_file(workspace.path(ZIP)).unwrap();
    workspace
        .write("late.py", RESIGNS)
        .run("grade late.py --student 1006 --out out")
        .exits(0)
        .tells("cover 1006; di,");
    assert_eq!(fs::read(workspace.path(ZIP)).unwrap(), bytes);
    assert!(!workspace.path("out/feedback-changes.zip").exists());

    // Changes add up until their zip is deleted.
    export.extend(files!["fay_LATE_1007_7010_bot.py" => RESIGNS]);
    workspace
        .write("all.zip", zip(export))
        .run(&line)
        .exits(0)
        .tells("upload out/feedback-changes.zip instead");
    let changes = |table: &str| {
        workspace
            .write("out/overrides.csv", format!("id,mark,reason\n1004,0,no bot\n{table}"))
            .run("grade --out out")
            .exits(0);
        let changes = delivered(&workspace, "out/feedback-changes.zip", canvas_reads);
        fs::remove_file(workspace.path("out/feedback-changes.zip")).unwrap();
        changes
    };
    assert_eq!(changes("1001,5,copied"), "1001/7001=ann 1007/7010=fay");
    assert_eq!(changes("1001,5,copied\n1002,9,appeal"), "1002/7003=zoë");
    assert_eq!(delivered(&workspace, ZIP, canvas_reads), format!("{whole} 1007/7010=fay"));

    let everybody = "id,mark,reason\n1001,1,a\n1002,2,b\n1003,3,c\n1007,4,d\n1004,0,no bot";
    let run = workspace.write("out/overrides.csv", everybody).run("grade --out out");
    run.exits(0).tells("Everybody's feedback has changed");

    // The earlier releases kept no record of the uploads.
    fs::remove_file(workspace.path("out/.copies/returns.json")).unwrap();
    workspace.run("grade --out out").exits(0).tells("Pass the export again");
}

#[test]
fn canvas_gives_a_group_one_copy_and_never_a_members_own_mark() {
    let workspace = classroom();
    let export = files![
        "anon_a1B2c_701_bot.py" => RESIGNS, "anon_b1B2c_701_bot.py" => RESIGNS, "anon_x9Y8z_702_bot.py" => RESIGNS,
    ];
    workspace.write("all.zip", zip(export)).run(&format!("{GRADE} all.zip --out out")).exits(0);
    let readers = || unzipped(&workspace, ZIP).keys().map(|it| canvas_reads(it)).dedup().join(" ");
    assert_eq!(readers(), "a1B2c/701 x9Y8z/702");
    workspace.write("out/overrides.csv", "id,mark,reason\na1B2c,50,was ill");
    workspace.run("grade --out out").exits(0).tells("does not cover a1B2c; b1B2c");
    assert_eq!(readers(), "x9Y8z/702");
}

#[test]
fn moodle_gets_files_by_participant_and_keeps_typed_comments() {
    let workspace = classroom();
    let crashes = "def nextMove(a, b): raise ValueError('<img src=x>')\n";
    let export = files![
        "~Zoë_9_Ng_1_assignsubmission_file/bot.py" => crashes, "Bo_2_assignsubmission_file/bot.py" => perfect(),
    ];
    let book = |comment| {
        worksheet(&[
            (1, "Zoë 9 Ng", "", "-", comment),
            (2, "Bo", "", "-", "<p>See me, Bo</p>"),
            (3, "Cy", "", "-", ""),
        ])
    };
    workspace.write("all.zip", zip(export)).write("book.csv", book("")).write("late.py", RESIGNS);
    workspace
        .run(&format!("{GRADE} all.zip --out out --gradebook book.csv"))
        .exits(0)
        .tells("you typed: Bo (2)");
    let comments = || {
        let book = workspace.read("out/gradebook.csv");
        let rows = csv::Reader::from_reader(book.as_bytes()).into_records().map(Result::unwrap);
        rows.map(|row| row.get(4).unwrap_or("no column").to_owned()).collect_vec()
    };
    let [ours, typed] = comments().try_into().unwrap();
    assert!(ours.starts_with("<p>") && ours.contains("0") && !ours.contains("<img"), "{ours}");
    assert_eq!(typed, "<p>See me, Bo</p>");
    workspace.run("grade late.py --student Cy --out out").exits(0);
    assert_eq!(delivered(&workspace, ZIP, moodle_reads), "1=~Zoë_9_Ng 2=Bo 3=Cy");

    // Our own comment follows the mark, until the teacher adds to it.
    workspace.write("out/overrides.csv", "id,mark,reason\n1,50,a second chance");
    workspace.write("book.csv", book(&ours)).run("grade --out out --gradebook book.csv").exits(0);
    assert_has(&comments()[0], "50");
    let added = format!("{ours}<p>Come and see me</p>");
    workspace.write("book.csv", book(&added)).run("grade --out out --gradebook book.csv").exits(0);
    assert_eq!(comments()[0], added);
}

#[test]
fn a_moodle_group_is_never_named_by_a_number_that_could_be_anothers() {
    let workspace = classroom();
    let row = |(id, group)| format!("Participant {id},Person {id},{group},,100.00,-\n");
    let rows = [(11, "A"), (12, "B"), (13, "A"), (14, "B")].map(row).concat();
    workspace.write(
        "book.csv",
        format!("Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n{rows}"),
    );
    let export = files!["A_12_assignsubmission_file/bot.py" => perfect(), "B_5_assignsubmission_file/bot.py" => RESIGNS];
    workspace
        .write("all.zip", zip(export))
        .write("out/overrides.csv", "id,mark,reason\n13,50,did less");
    let run = workspace.run(&format!("{GRADE} all.zip --out out --gradebook book.csv"));
    run.exits(0).tells("does not cover A, since the course system could mistake their number");
    assert_eq!(delivered(&workspace, ZIP, moodle_reads), "11=A 13= 14=B 5=B");
    let files = unzipped(&workspace, ZIP).into_iter();
    let private = files.filter(|(_, text)| text.contains("did less")).map(|it| moodle_reads(&it.0));
    assert_eq!(private.dedup().collect_vec(), ["13"]);
}

#[test]
fn brightspace_gets_its_own_names_and_any_other_class_gets_folders() {
    let workspace = classroom();
    let prefix = |name: &str| name[..name.rfind("feedback.").unwrap()].to_owned();
    workspace.write("all.zip", zip(files![
        "1-9 - Ann - Mar 9, 2026 900 AM/bot.py" => RESIGNS, "1-9 - Ann - Mar 10, 2026 900 AM/bot.py" => perfect(),
        "2-9 - Bo - Mar 9, 2026 900 AM - bot.py" => RESIGNS,
    ]));
    workspace.run(&format!("{GRADE} all.zip --out out")).exits(0).tells("Add Feedback Files");
    assert_eq!(
        delivered(&workspace, ZIP, prefix),
        "1-9 - Ann - Mar 10, 2026 900 AM/=Ann 2-9 - Bo - Mar 9, 2026 900 AM - =Bo"
    );

    let workspace = classroom();
    workspace.write("ann.py", perfect()).write("bo.py", RESIGNS).write(ZIP, "the teacher's own");
    workspace.run(&format!("{GRADE} ann.py bo.py --out out")).exits(0).tells("was not replaced");
    assert_eq!(workspace.read(ZIP), "the teacher's own");
    fs::remove_file(workspace.path(ZIP)).unwrap();
    workspace.run("grade --out out").exits(0);
    assert_eq!(delivered(&workspace, ZIP, prefix), "ann/=ann bo/=bo");
}
