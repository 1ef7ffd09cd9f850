use super::*;

const EMPTY_OVERRIDES: &str = "student,mark out of 100,reason\n";

fn read(text: impl AsRef<[u8]>) -> Result<Vec<(String, f64, String)>, String> {
    let rows = parse(text.as_ref(), &Assignment::default())?.entries.into_iter();
    Ok(rows.filter_map(|one| one.set.map(|set| (one.student, set.score, set.reason))).collect())
}

#[test]
fn a_table_is_read_as_typed_or_as_saved() {
    let wanted = vec![
        ("Zoë".into(), 85.5, "ill, with a doctor’s note".into()),
        ("7".into(), 0.0, "très en retard".into()),
    ];
    let typed =
        format!("{EMPTY_OVERRIDES}Zoë, 85.5, ill, with a doctor’s note\n\n7,0,très en retard");
    let saved = "Appeals;;\r\nReason;Student;Mark\r\n\"ill,\nwith a doctor’s note\";Zoë;85,5 %\r\n;;\r\ntrès en retard;7;0\r\n";
    let utf16 = "\u{feff}".encode_utf16().chain(typed.encode_utf16());
    for bytes in [
        typed.clone().into_bytes(),
        format!("\u{feff}{saved}").into_bytes(),
        encoding_rs::WINDOWS_1252.encode(saved).0.into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(read(bytes).unwrap(), wanted);
    }
    let russian = format!("{EMPTY_OVERRIDES}7,50,сдано после болезни");
    let russian = read(encoding_rs::WINDOWS_1251.encode(&russian).0).unwrap();
    assert_eq!(russian[0].2, "сдано после болезни");
}

#[test]
fn a_mark_is_scaled_from_what_it_is_out_of() {
    for (header, mark, score) in [
        ("student,mark,reason", "33.333", 33.333),
        ("student,HW3 marks,mark HW3,reason", ",17", 17.0),
        ("student,Mark out of 20,reason", "17", 85.0),
        ("student,mark/20,reason", "17", 85.0),
        ("student,grade (20),reason", "17", 85.0),
        ("student,score (0-20),reason", "17", 85.0),
        ("student,marks [max. 12.5],reason", "5", 40.0),
        ("Marks out of 20,,\nstudent,mark,reason", "17", 85.0),
        ("student,mark out of 20,reason", "17%", 17.0),
        ("student,mark out of 100,reason", "17/20", 85.0),
    ] {
        assert_eq!(read(format!("{header}\n7,{mark},why")).unwrap()[0].1, score, "{header}");
    }
}

#[test]
fn a_wrong_row_is_refused_by_name() {
    for (rows, cause) in [
        ("bob,101,x", "mark of bob is \"101\""),
        ("bob,8 5,x", "mark of bob is \"8 5\""),
        ("bob,8.5.1,x", "Give one number"),
        ("bob,5/0,x", "Give one number"),
        ("bob,+5,x", "cannot add or take away"),
        ("bob,-5,x", "cannot add or take away"),
        ("bob,5,", "no reason"),
        ("bob,8,5,x", "decimal comma"),
        ("bob,85,\"agreed\neve,0,copied\n", "the row of bob opens a quote"),
        ("bob,85,\"agreed\neve,none,copied\n", "the row of bob opens a quote"),
        ("bob,85,\"agreed\neve,0,\"copied\n", "the row of bob opens a quote"),
    ] {
        let refusal = read(format!("{EMPTY_OVERRIDES}{rows}")).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    for (table, cause) in [
        ("bob,5,x", "has no header row"),
        ("student,mark out of 20,reason\nbob,85,x", "from 0 to 20"),
        ("student,mark 20,reason\nbob,17,x", "not clear what \"mark 20\" is out of"),
        ("student,score,mark,reason\nbob,1,2,x", "both \"score\" and \"mark\""),
    ] {
        let refusal = read(table).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

fn course(name: &str, weight: f64, marks: f64) -> Assignment {
    Assignment { manual: Some(ManualPart { name: name.into(), weight, marks }), has_due_date: true }
}

#[test]
fn the_teachers_part_is_found_under_any_likely_heading() {
    let assignment = course("Part 2", 20.0, 20.0);
    for (heading, cell) in [
        ("manual", "15"),
        ("Report", "15"),
        ("part 2", "15"),
        ("Mark for part 2", "15"),
        ("Part 2 (out of 40)", "30"),
        ("report %", "75"),
        ("manual mark", "3/4"),
    ] {
        let text = format!("student,mark,reason,{heading}\n7,,well argued,{cell}\n8,,,");
        let entries = parse(text.as_bytes(), &assignment).unwrap().entries;
        let [Entry { set: None, manual: Some(75.0), comment: Some(comment), .. }] = &entries[..]
        else {
            panic!("{heading}")
        };
        assert_eq!(comment, "well argued");
    }
}

#[test]
fn an_extension_is_a_length_of_time_or_a_date() {
    let read = |heading: &str, cell: &str| {
        let text = format!("student,{heading}\n7,{cell}");
        parse(text.as_bytes(), &course("report", 1.0, 1.0))
            .map(|it| it.entries[0].extension.unwrap())
    };
    for (heading, cell) in [
        ("extension", "2"),
        ("extension", "+2 days"),
        ("extension", "48h"),
        ("Extension (hours)", "48"),
    ] {
        assert_eq!(read(heading, cell), Ok(Extension::Minutes(2 * 24 * 60)), "{cell}");
    }
    let date = Moment::typed("2026-03-14").unwrap();
    assert_eq!(read("extension", "14 March 2026"), Ok(Extension::Until(date)));
    for cell in ["-2", "46095", "3/4/2026", "yes"] {
        assert!(read("extension", cell).unwrap_err().contains("the extension of 7"), "{cell}");
    }
}

#[test]
fn a_cell_that_may_be_misread_is_refused() {
    let assignment = course("report", 20.0, 16.67);
    let blank = template(&assignment, &[("7".into(), "Ann".into())]);
    assert!(parse(&blank, &assignment).unwrap().entries.is_empty());
    let header = decoded(&blank).lines().next().unwrap().to_owned();
    for (text, cause) in [
        ("student,report\n7,15".to_owned(), "not clear what \"report\" is out of"),
        ("student,report/20\n7,21".into(), "from 0 to 20"),
        ("student,report/20\n7,8,5".into(), "more cells than the header"),
        ("student,report/20,comment\n7,8,5".into(), "decimal comma"),
        (format!("{header}\n7,15,,,,,,Ann"), "move it to the column \"report\""),
        (format!("{header}\n7,,15,,,,,Ann"), "but no mark"),
        (format!("{header}\n7,,,8,5"), "decimal comma"),
        (format!("{header}\n,,,8"), "has no student"),
    ] {
        let refusal = parse(text.as_bytes(), &assignment).err().unwrap();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}
