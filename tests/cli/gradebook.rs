//! The file that a teacher imports: it sets this grading's cells, and no other.

use std::fs;

use serde_json::json;

use crate::classroom::*;
use crate::workspace::*;
use crate::zips::*;

const BOOK: &str = "--out out --gradebook book.csv --column HW3";

fn export(bots: &[&str]) -> Vec<u8> {
    let named = ["ann", "bo", "cy", "di"].into_iter().zip(1..).zip(bots);
    zip(named
        .map(|((name, id), &bot)| (format!("{name}_{id}_70{id}_bot.py"), bot.into()))
        .collect())
}

fn with_cells(cells: [&str; 4]) -> String {
    let filled = GRADEBOOK.lines().skip(2).zip(cells).map(|(row, cell)| format!("{row}{cell}\n"));
    GRADEBOOK.split_inclusive('\n').take(2).map(String::from).chain(filled).collect()
}

#[test]
fn other_columns_excuses_and_typed_marks_are_left_out() {
    let (workspace, good) = (classroom(), &perfect());
    let line = format!("{GRADE} all.zip {BOOK}");
    workspace.write("all.zip", export(&[good; 4].map(String::as_str)));
    workspace.write("book.csv", with_cells(["", "EX", "12.34", "complete"]));
    let run = workspace.run(&line).exits(0).tells("Oz, Bo (2) has EX").tells("ready to import");
    run.tells("Pi, Cy (3) has 12.34; Qi, Di (4) has complete").tells("--overwrite");
    assert_eq!(
        workspace.read("out/gradebook.csv"),
        "Student,ID,SIS Login ID,Section,HW3 Bot (42)\n    Points Possible,,,,20.00\n\"Ng, Ann\",1,ann,A,20.00\n"
    );
    workspace.run(&format!("{line} --overwrite")).exits(0).tells("(2) has EX").tells("same export");
    assert_eq!(imported(&workspace), "1=20.00 3=20.00 4=20.00");
}

#[test]
fn late_work_gives_a_file_with_only_the_late_marks() {
    let (workspace, good) = (classroom(), &perfect());
    workspace.write("all.zip", export(&[good, RESIGNS])).write("late.py", good);
    workspace.run(&format!("{GRADE} all.zip {BOOK}")).exits(0);
    workspace.run("grade --out out").exits(0).tells("do not import it a second time");
    assert_eq!(imported(&workspace), "1=20.00 2=0.00");
    workspace
        .run("grade late.py --student cy --out out")
        .exits(0)
        .tells("only the marks that have changed");
    assert_eq!(imported(&workspace), "3=20.00");
    // The first command, on a later download but with the old export.
    workspace.write("all.zip", export(&[good, RESIGNS, good, RESIGNS]));
    workspace
        .run(&format!("{GRADE} all.zip {BOOK}"))
        .exits(0)
        .tells("these marks already: Pi, Cy (3)");
    assert_eq!(imported(&workspace), "3=20.00 4=0.00");

    // A new export holds our own marks, which may change, and one that the teacher has changed.
    workspace.write("book.csv", with_cells(["15", "0.00", "20", ""]));
    let run = workspace.run("grade late.py --student 2 --out out --gradebook book.csv");
    run.exits(0).tells("Ng, Ann (1) has 15").tells("1 other mark already");
    assert_eq!(imported(&workspace), "2=20.00 4=0.00");
}

#[test]
fn a_withdrawn_mark_leaves_the_file_and_an_absent_student_can_be_given_one() {
    let workspace = classroom();
    workspace.write("all.zip", export(&[RESIGNS; 3]));
    workspace.write("out/overrides.csv", "student,mark out of 20,reason\ndi,1,ill\nbo,17,appeal\n");
    let marks = workspace.run(&format!("{GRADE} all.zip {BOOK} --csv marks.csv")).exits(0).json();
    assert_eq!(column(&marks, "/score"), json!([0.0, 85.0, 0.0, 5.0]));
    assert_eq!(imported(&workspace), "1=0.00 2=17.00 3=0.00 4=1.00");
    assert_has(&workspace.read("marks.csv"), "\"Qi, Di\",5.00");

    let run = workspace.write("late.py", perfect()).run("grade late.py --student 4 --out out");
    run.exits(0).tells("earns 100.00, but overrides.csv sets their mark to 5.00");
    fs::remove_dir_all(workspace.path("out/ann")).unwrap();
    workspace.write("locked.rar", "Rar!").run("grade locked.rar --student 3 --out out").exits(0);
    workspace.run("grade --out out").exits(0).tells("withdrawn: Ng, Ann (1); Pi, Cy (3)");
    assert_eq!(imported(&workspace), "2=17.00 4=1.00");

    workspace.write("out/overrides.csv", "student,mark,reason\n9,1,typo\n");
    workspace.run("grade --out out").exits(2).tells("the id or the name \"9\"");
}

#[test]
fn a_gradebook_that_nobody_matches_is_an_error_that_says_why() {
    let workspace = classroom();
    workspace.write("x.py", RESIGNS).write("y.py", RESIGNS);
    for (files, cause) in [
        (
            files!["anon_a1B2c_701_bot.py" => RESIGNS, "anon_x9Y8z_702_bot.py" => RESIGNS],
            "is anonymous",
        ),
        (files!["ed_8_701_bot.py" => RESIGNS, "fay_9_702_bot.py" => RESIGNS], "such as ed (8)"),
    ] {
        workspace.write("all.zip", zip(files));
        workspace.run(&format!("{GRADE} all.zip {BOOK}")).exits(2).tells(cause);
        workspace.run(&format!("{GRADE} all.zip {BOOK} --list")).exits(0).tells(cause);
    }
    workspace.run(&format!("{GRADE} x.py y.py {BOOK}")).exits(2).tells("--roster");
    assert!(!workspace.path("out/gradebook.csv").exists());
}

#[test]
fn a_moodle_groups_number_is_never_a_students() {
    let workspace = classroom();
    let row = |(id, group)| {
        format!("Teilnehmer/in{id},Person {id},Abgegeben,Gruppe {group},,\"20,00\",-,alt\n")
    };
    let header = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Kommentar\n";
    workspace.write(
        "book.csv",
        header.to_owned() + &[(11, "A"), (12, "B"), (13, "A")].map(row).concat(),
    );
    workspace
        .write("all.zip", zip(files!["Gruppe A_12_assignsubmission_file/bot.py" => perfect()]));
    let rows = || {
        let book = workspace.read("out/gradebook.csv");
        Vec::from_iter(book.lines().skip(1).map(|row| row.replace("Teilnehmer/in", "")))
    };
    workspace.run(&format!("{GRADE} all.zip --out out --gradebook book.csv")).exits(0);
    assert_eq!(rows(), ["11,Person 11,20.00,-", "13,Person 13,20.00,-"]);

    workspace
        .write("late.py", RESIGNS)
        .write("out/overrides.csv", "id,mark,reason\n13,50,did less\n");
    workspace.run("grade late.py --student 12 --out out").exits(0).tells("Allow updating records");
    assert_eq!(rows(), ["12,Person 12,0.00,-", "13,Person 13,10.00,-"]);
    workspace.write("out/overrides.csv", "id,mark,reason\n12,50,appeal\nGruppe A,75,late\n");
    workspace.run("grade --out out").exits(0);
    assert_eq!(rows(), ["11,Person 11,15.00,-", "12,Person 12,10.00,-", "13,Person 13,15.00,-"]);
}

#[test]
fn a_later_upload_with_no_code_takes_no_mark_away() {
    let workspace = classroom();
    workspace
        .write("all.zip", export(&[&perfect(), RESIGNS]))
        .run(&format!("{GRADE} all.zip {BOOK}"))
        .exits(0);
    workspace.write(
        "all.zip",
        zip(files!["ann_1_801_report.pdf" => "%PDF", "bo_2_702_bot.py" => RESIGNS]),
    );
    let run = workspace
        .run("grade all.zip --out out --json")
        .exits(0)
        .tells("ann keeps their earlier mark");
    assert_eq!(column(&run.json(), "/score"), json!([100.0, 0.0]));
    workspace.run("grade all.zip --student 'Ng, Ann' --out out").exits(0);
    assert_eq!(imported(&workspace), "1=0.00");
}
