use super::*;
use crate::class::System;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (41),HW10 Bot (42),HW10 Essay (43),Bot Current Score\n\
    ,,,,,,Manual Posting,,\n    Points Possible,,,,,10.00,20.00,5.00,(read only)\n\
    \"Ng, Zoë\",1001,1002,zoe,A,EX,,,\n=Bob,1002,007,bob,A,7.00,3.00,,\n";

fn open(text: impl AsRef<[u8]>, column: &str) -> Result<Gradebook, String> {
    Gradebook::read(text.as_ref(), &Target { column: column.into(), points: None })
}

fn fill(text: impl AsRef<[u8]>, column: &str, account: Account) -> Filled {
    open(text, column).unwrap().fill([("row", Some(&account), Some(62.5))].into_iter())
}

fn filled(text: &str, column: &str, id: &str, system: System) -> String {
    String::from_utf8(fill(text, column, Account::new("somebody", id, Some(system))).bytes).unwrap()
}

#[test]
fn one_cell_changes_in_each_systems_own_gradebook() {
    let moodle = "\u{feff}Identifier,Full name,Grade,Maximum Grade,Grade can be changed,Feedback comments\r\nParticipant 501,Zoë,#,40.00,Yes,\"a\nb\"\r\n";
    let blackboard =
        "\"Last Name\",\"Username\",\"HW3 [Total Pts: 1,000 Score] |7\"\n\"Ng\",\"Zoe\",\"#\"\n";
    let gradescope =
        "Name,SID,Email,HW3,HW3 - Max Points,HW3 - Submission Time\nZoë,7,z@example.edu,#,8.0,\n";
    for (text, column, id, system, mark) in [
        (&*CANVAS.replace("EX,", "EX,#"), "bot", "1001", System::Canvas, "12.50"),
        (moodle, "grade", "501", System::Moodle, "25.00"),
        (blackboard, "HW3", "zoe", System::Blackboard, "625.00"),
        (gradescope, "hw3", "007", System::Gradescope, "5.00"),
    ] {
        assert_eq!(filled(&text.replace('#', ""), column, id, system), text.replace('#', mark));
    }
}

#[test]
fn it_may_have_been_saved_again_by_a_spreadsheet() {
    let saved =
        "Marks for the term;;\n;;\nStudent;id ;HW3 (4)\nPoints Possible;;20,00\n;;\nZoë;1.001";
    assert_eq!(filled(saved, "HW3", "1001", System::Canvas), format!("{saved};12,50\n"));
    let moved = "HW3,Section,ID,Student\n2E+01,,,Points Possible\n#,A,1001,Zoë\n";
    assert_eq!(
        filled(&moved.replace('#', ""), "HW3", "1001", System::Canvas),
        moved.replace('#', "12.50")
    );
    let zoe = || Account::new("zoe", "1001", Some(System::Canvas));
    let old_code_page = b"Student,ID,HW3\nPoints Possible,,20\nZo\xeb,1001.0,";
    assert_eq!(fill(old_code_page, "HW3", zoe()).bytes, [&old_code_page[..], b"12.50\n"].concat());
    let tabs = "\u{feff}Student\tID\tHW3\r\nPoints Possible\t\t20\r\nZoë\t1001\t";
    let utf16: Vec<u8> = tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(fill(utf16, "HW3", zoe()).bytes, format!("{tabs}12.50\r\n").as_bytes());
}

#[test]
fn an_id_is_compared_only_with_ids_of_its_kind() {
    let absent = |account| fill(CANVAS, "bot", account).absent;
    assert_eq!(absent(Account::new("x", "1002", Some(System::Canvas))), ["Ng, Zoë (1001)"]);
    assert_eq!(absent(Account::new("x", "1002", Some(System::Gradescope))), ["=Bob (1002)"]);
    assert_eq!(absent(Account::new("x", "1002", Some(System::Moodle))).len(), 2);
    let by_email = Account {
        email: Some("BOB@example.edu".into()),
        ..Account::new("x", "9", Some(System::Gradescope))
    };
    assert_eq!(absent(by_email), ["Ng, Zoë (1001)"]);
}

#[test]
fn a_groups_mark_goes_to_its_members_and_not_to_whoever_has_its_number() {
    let text = "Identifier,Group,Grade,Maximum Grade\nParticipant 1,Red_team,#,8\nParticipant 2,Blue,,8\nParticipant 3,Red_team,#,8\n";
    let bytes =
        fill(text.replace('#', ""), "Grade", Account::new("Red team", "2", Some(System::Moodle)))
            .bytes;
    assert_eq!(String::from_utf8(bytes).unwrap(), text.replace('#', "5.00"));
}

#[test]
fn a_cell_is_left_alone_without_a_mark_or_with_two() {
    let of = |id, score| (Account::new("x", id, None), score);
    let class =
        [of("1001", Some(1.0)), of("zoe", Some(2.0)), of("bob", None), of("eve", Some(3.0))];
    let filled = open(CANVAS, "bot")
        .unwrap()
        .fill(class.iter().map(|(account, score)| ("row", Some(account), *score)));
    assert_eq!((&filled.bytes[..], filled.count, filled.absent.len()), (CANVAS.as_bytes(), 0, 0));
    assert_eq!([filled.contested, filled.unknown], [["Ng, Zoë (1001)"], ["row (eve)"]]);
}

#[test]
fn what_is_unclear_is_refused_with_the_choices() {
    assert_eq!(open(CANVAS, "hw1").unwrap().column_name(), "HW1 (41)");
    for (text, column, cause) in [
        (CANVAS, "HW10", "in full:\n  | HW10 Bot (42)\n  | HW10 Essay (43)"),
        (CANVAS, "Section", "Choose from:\n  | HW1 (41)\n  | HW10 Bot (42)\n  | HW10 Essay (43)"),
        ("ID,HW10\n1,", "HW1", "matches none"),
        ("ID,HW1\n1,", "HW1", "does not say what HW1 is marked out of"),
        ("Name,ID,HW1\nPoints Possible,,1.000\nA,1,", "HW1", "out of \"1.000\" points"),
        ("Name,ID,HW1\nNg, Zoë,1,5", "HW1", "the row of Ng has more cells"),
        ("Name,HW1\nA,1", "HW1", "no column of ids"),
        ("PK\x03\x04", "HW1", "Save it as CSV"),
    ] {
        let refusal = open(text, column).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
