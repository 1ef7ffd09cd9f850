//! A whole class: from the download to the gradebook, and the week after.

use serde_json::{Value, json};

use crate::classroom::*;
use crate::workspace::*;
use crate::zips::*;

/// Ann's two files, Bo's one, which wants Ann's, and Cy's text.
fn exports() -> [(&'static str, Files, Value); 5] {
    let ann = "from tactics import wins\ndef nextMove(a, b): return wins(b) if b else 5";
    let (old, new) =
        ("HW_3_ann_x_attempt_2026-03-01-09-00-00", "HW_3_ann_x_attempt_2026-03-02-08-00-00");
    let metadata = "---\nsubmission_9:\n  :submitters:\n  - :name: Ann\n    :sid: '1'\n  :created_at: 2026-03-02 08:00:00 Z\n  \
        :results:\n    output: |\n      :submitters:\n    tests: [{name: a}]\n...\n\
        submission_10:\n  :submitters:\n  - :name: Ann\n    :sid: '1'\n  :created_at: 2026-03-01 09:00:00 Z\n\
        submission_11:\n  :submitters:\n  - {\":name\": Bo, \":sid\": 2}\n  - :name: \"Cy\"\n    :sid: \n    :email: cy@example.edu\n";
    [
        (
            "canvas",
            files![
                "ng_ann_LATE_1_700_bot.py" => RESIGNS, "ng_ann_LATE_1_705_bot-1.py" => ann,
                "ng_ann_LATE_1_706_tactics-0f8fad5b-d9cb-469f-a165-70867728950e.py" => SOLVER,
                "ozbo_2_702_bot.py" => ann, "picy_3_link.html" => "<a>",
            ],
            json!(["1", "2", "3"]),
        ),
        (
            "moodle",
            files![
                "Ann_1_assignsubmission_file/bot.py" => ann, "Ann_1_assignsubmission_file/tactics.py" => SOLVER,
                "Ann_1_assignsubmission_onlinetext/onlinetext.html" => "", "Bo_2_assignsubmission_file_/bot.py" => ann,
                "Cy_3_assignsubmission_onlinetext/onlinetext.html" => "",
            ],
            json!(["1", "2", "3"]),
        ),
        (
            "flat",
            files![
                "Ann_1_assignsubmission_file_bot.py" => ann, "Ann_1_assignsubmission_file_tactics.py" => SOLVER,
                "Bo_2_assignsubmission_file_bot.py" => ann, "Cy_3_assignsubmission_onlinetext_onlinetext.html" => "",
            ],
            json!(["1", "2", "3"]),
        ),
        (
            "blackboard",
            files![
                format!("{old}.txt") => "", format!("{old}_bot.py") => RESIGNS,
                format!("{new}.txt") => format!("Name: Ann Ng (ann_x)\r\nFiles:\r\n\tOriginal filename: tactics.py\r\n\tFilename: {new}_t0.py\r\n"),
                format!("{new}_mine.py") => ann, format!("{new}_t0.py") => SOLVER,
                "HW_3_bo_attempt_2026-03-01-09-00-00_bot.py" => ann, "HW_3_cy_attempt_2026-03-01-09-00-00.txt" => "Name: Cy (cy)",
            ],
            json!(["ann_x", "bo", "cy"]),
        ),
        (
            "gradescope",
            files![
                "submission_metadata.yml" => metadata, "submission_9/bot.py" => ann, "submission_9/tactics.py" => SOLVER,
                "submission_10/bot.py" => RESIGNS, "submission_11/bot.py" => ann,
            ],
            json!(["1", "2", "cy@example.edu"]),
        ),
    ]
}

#[test]
#[ignore = "slow"]
fn each_systems_export_is_read_zipped_unzipped_or_through_a_glob() {
    let workspace = classroom();
    for (system, files, ids) in exports() {
        files
            .iter()
            .for_each(|(name, bytes)| _ = workspace.write(&format!("{system}/all/{name}"), bytes));
        let wrapped = files.into_iter().map(|(name, bytes)| (format!("export/{name}"), bytes));
        workspace.write(&format!("{system}.zip"), zip(wrapped.collect()));
        let marks = workspace.run(&format!("{GRADE} {system}.zip")).exits(0).json();
        assert_eq!(
            [column(&marks, "/student/id"), column(&marks, "/score")],
            [ids.clone(), json!([100.0, null, null])],
            "{system}"
        );
        assert_eq!(marks["results"][0]["student"]["late"], system == "canvas");
        assert_has(text(&marks["results"][1]["cause"]), "No module named 'tactics'");
        let kind = [("canvas", "a link"), ("gradescope", "tactics")]
            .into_iter()
            .find(|(own, _)| *own == system);
        assert_has(
            text(&marks["results"][2]["cause"]),
            kind.map_or("a text entry", |(_, cause)| cause),
        );
        for typed in [system.to_owned(), format!("{system}/all/*")] {
            let mut shell = workspace.program("sh");
            shell.args(["-c", &format!("sylver-judge grade {typed} --list --json --python none")]);
            let listed = workspace.finish(shell, "").exits(0).json();
            assert!(
                ["/student", "/sha256"]
                    .iter()
                    .all(|key| column(&listed, key) == column(&marks, key)),
                "{typed}: {listed}"
            );
        }
    }
    let line = "tournament --games 2 --rounds 1 --opening 4,5 --sandbox best-effort --json";
    let standings = workspace.run(&format!("{line} gradescope.zip --out t")).exits(0).json();
    assert_eq!([0, 1].map(|rank| &standings["standings"][rank]["bot"]), ["Ann", "Bo & Cy"]);
    workspace
        .run(&format!("{line} canvas.zip --out u"))
        .exits(0)
        .tells("skipped picy, who handed in no file");
}

#[test]
fn gradescopes_metadata_is_read_as_ruby_writes_it() {
    let workspace = classroom();
    let metadata = b"---\nsubmission_1:\n  :submitters: &team\n  - :name: \"Zo\\xEB\"\n    :sid: 007\n  \
        :created_at: 2026-03-02 08:00:00.000000000 Z\n  :results:\n    output: !binary |-\n      /w==\n  \
        :history:\n  - :submitters: *team\n    :time: !ruby/object:ActiveSupport::TimeWithZone {utc: 1}\n\
        submission_2:\n  :submitters:\n  - :name: No\n    :sid: 1e3\n  :score: .nan\n";
    workspace.write("g/submission_1/bot.py", RESIGNS).write("g/submission_2/bot.py", RESIGNS);
    let list = |metadata: &[u8]| {
        workspace.write("g/submission_metadata.yml", metadata).run("grade g --list --json")
    };
    let listed = list(metadata).exits(0).json();
    assert_eq!(
        [column(&listed, "/bot"), column(&listed, "/student/id")],
        [json!(["No", "Zoë"]), json!(["1e3", "007"])]
    );
    // An editor on Windows may save it in a code page.
    let resaved = list(b"submission_1:\n  :submitters:\n  - :name: Zo\xEB\n    :sid: 5\n");
    assert_eq!(resaved.exits(0).json()["results"][0]["student"]["id"], "5");
    list(b"submission_1: [").exits(2).tells("submission_metadata.yml cannot be read");
}

#[test]
fn a_students_own_files_are_not_taken_for_an_export() {
    let workspace = classroom();
    workspace
        .write("ann/bot.py", RESIGNS)
        .write("ann/run_1_1000_log.txt", "")
        .write("ann/log_2_1001_a.txt", "");
    workspace.write("mcts_5_1000_a.py", RESIGNS).write("mcts_6_2000_a.py", RESIGNS);
    for (typed, names) in [
        ("ann", json!(["ann"])),
        ("mcts_5_1000_a.py mcts_6_2000_a.py", json!(["mcts_5_1000_a", "mcts_6_2000_a"])),
    ] {
        let listed = workspace.run(&format!("grade {typed} --list --json")).exits(0).json();
        assert!(
            column(&listed, "/bot") == names && listed["results"][0]["student"].is_null(),
            "{listed}"
        );
    }
}

#[test]
fn a_plain_class_is_never_marked_as_one_bot() {
    let workspace = classroom();
    let inner = zip(files!["bot.py" => RESIGNS]);
    for (index, files) in [
        files!["all/ann/bot.py" => RESIGNS, "all/bo/src/mine.py" => RESIGNS],
        files!["ann.py" => RESIGNS, "bo.py" => RESIGNS, "cy.ipynb" => notebook(&[RESIGNS])],
        files!["ann.py" => RESIGNS, "bo.zip" => inner, "cy.zip" => inner],
        (0..1100).map(|number| (format!("s{number}/bot.py"), RESIGNS.into())).collect(),
    ]
    .into_iter()
    .enumerate()
    {
        files
            .iter()
            .for_each(|(name, bytes)| _ = workspace.write(&format!("c{index}/{name}"), bytes));
        workspace
            .run(&format!("{GRADE} c{index}"))
            .exits(2)
            .tells("looks like a class")
            .tells("/*");
        workspace
            .write("c.zip", zip(files))
            .run("tournament c.zip @parity --out t")
            .exits(2)
            .tells("unzip it");
    }
    workspace
        .run(&format!("{GRADE} c0"))
        .tells("ann/bot.py, bo/src/mine.py")
        .tells("pass c0/all/*");
    // Beside others it may be one student's, so it waits for the teacher.
    let marks = workspace.run(&format!("{GRADE} c0 c1 c3")).exits(0).json();
    assert_eq!(column(&marks, "/score"), json!([null, null, null]));
}

#[test]
fn marks_go_back_into_the_gradebook_and_the_week_after_loses_nothing() {
    let workspace = classroom();
    let two = zip(files!["a.py" => RESIGNS, "b.py" => perfect()]);
    let mut export = files!["ann_LATE_1_701_bot.py" => "def nextMove(", "bo_2_702_hw.zip" => two, "cy_3_703_bot.py" => RESIGNS, "ed_5_705_bot.py" => RESIGNS];
    let all =
        format!("{GRADE} all.zip --out out --csv marks.csv --gradebook book.csv --column hw3");
    workspace.write("all.zip", zip(export.clone()));
    workspace.run(&all.replace("hw3", "HW")).exits(2).tells("HW2 (41)\n  | HW3 Bot (42)");
    assert!(!workspace.path("out").exists());
    workspace
        .run(&all)
        .exits(0)
        .tells("with no submission: Qi, Di (4)")
        .tells("not in the gradebook: ed (5)")
        .prints("hw.zip/a.py, hw.zip/b.py");
    assert_eq!(imported(&workspace), "1=0.00 3=0.00");

    let first_feedback = workspace.read("out/ann/feedback.txt");
    let repaired = workspace
        .write("bot.py", perfect())
        .run(&format!("{GRADE} bot.py --student ann --out out --csv marks.csv --pass 99"));
    assert_eq!(
        column(&repaired.exits(0).json(), "/student"),
        json!([{"name": "ann", "id": "1", "late": true}])
    );
    assert_eq!(workspace.read("out/ann/earlier/1/feedback.txt"), first_feedback);
    // Another student's file, saved under the same name, and known by their login.
    workspace
        .write("bot.py", RESIGNS)
        .run(&format!("{GRADE} bot.py --student di --out out --csv marks.csv"))
        .exits(0);
    assert_eq!(imported(&workspace), "1=20.00 4=0.00");
    assert_eq!(workspace.read("marks.csv").lines().count(), 6);

    workspace.write(
        "out/overrides.csv",
        workspace.read("out/overrides.csv") + "3,50,ill, with a note\n",
    );
    for flags in ["--entry 2=b.py", ""] {
        let marks =
            workspace.run(&format!("{all} {flags}")).exits(0).tells("ann keeps the mark").json();
        assert_eq!(column(&marks, "/score"), json!([100.0, 100.0, 50.0, 0.0]));
        assert_eq!(imported(&workspace), "1=20.00 2=20.00 3=10.00 4=0.00");
    }

    export[0].1 = RESIGNS.into();
    export[2].1 = perfect().into();
    export.extend(files!["qidi_4_704_bot.py" => perfect()]);
    workspace.write("all.zip", zip(export)).run(&all).exits(0);
    assert_eq!(imported(&workspace), "1=0.00 4=20.00");
    assert_eq!(workspace.read("marks.csv").lines().count(), 6);
    let told = "cy: 50.00 of 100\nYour teacher set this mark. The judge gave 100.00. The teacher's reason: ill, with a note\n";
    assert!(workspace.read("out/cy/feedback.txt").starts_with(told));
    workspace
        .write("out/overrides.csv", "")
        .run(&format!("{GRADE} all.zip --student 5 --out out"))
        .exits(0);
    assert!(
        imported(&workspace) == "1=0.00 3=20.00 4=20.00"
            && workspace.read("out/cy/feedback.txt").starts_with("cy: 100.00")
    );
}

#[test]
fn a_slip_with_student_or_the_gradebook_is_refused() {
    let workspace = classroom();
    workspace
        .write("all.zip", zip(files!["ann_1_701_bot.py" => RESIGNS, "bo_2_702_bot.py" => RESIGNS]));
    for (flags, cause) in [
        ("all.zip --student 9", "nobody with the id 9"),
        ("largest.py resigns.py --student 9", "needs exactly one submission"),
        ("all.zip --gradebook book.csv --column HW3", "Add --out"),
        ("all.zip --gradebook book.csv --column HW3 --out o --csv book.csv", "would overwrite"),
        (
            "all.zip --gradebook book.csv --column HW3 --out o --csv o/gradebook.csv",
            "would overwrite",
        ),
    ] {
        workspace.run(&format!("{GRADE} {flags}")).exits(2).tells(cause);
    }
    assert_eq!(workspace.read("book.csv"), GRADEBOOK);
}

#[test]
fn a_copy_is_found_weeks_later_and_a_group_is_no_copy() {
    let workspace = classroom();
    let copy = notebook(&["# Mine.", &perfect().replace("left", "pool").replace("wins", "best")]);
    workspace
        .write("team.py", perfect())
        .write("cy.ipynb", copy)
        .write("given/solver.py", perfect());
    let team = workspace
        .run(&format!("{GRADE} team.py --student 1 --student 2 --out out"))
        .exits(0)
        .json();
    assert_eq!(
        [column(&team, "/score"), team["similar"].clone()],
        [json!([100.0, 100.0]), json!([])]
    );
    let late = workspace.run(&format!("{GRADE} cy.ipynb --out out")).exits(0).json();
    assert_eq!(
        (&late["similar"][0]["bots"], &late["results"][0]["score"]),
        (&json!(["1", "cy"]), &json!(100.0))
    );
    assert_has(
        text(&late["similar"][0]["why"]),
        "100% of cy's own code (cy.ipynb/cell 3.py lines 1-6)",
    );
    for flag in ["--starter given", "--share given"] {
        assert_eq!(
            workspace.run(&format!("{GRADE} team.py cy.ipynb {flag}")).json()["similar"],
            json!([])
        );
    }
}

#[test]
fn gradescope_can_hide_the_tests_but_not_that_a_bot_cannot_load() {
    let workspace = classroom();
    let results = |body: &str| -> Value {
        workspace
            .bot("bot.py", body)
            .run(&format!("{GRADE} bot.py --gradescope r.json --visibility after_published"))
            .exits(0);
        serde_json::from_str(&workspace.read("r.json")).unwrap()
    };
    let hidden = results("raise ValueError(played)");
    assert!(
        hidden["tests"][0]["visibility"] == "after_published" && hidden["leaderboard"].is_null()
    );
    assert!(!text(&hidden["output"]).contains("ValueError"));
    let lacking = results("if played: __import__('secret%d' % played[0])");
    assert!(
        text(&lacking["output"]).contains("not marked")
            && !text(&lacking["output"]).contains("secret")
    );
    assert_has(text(&results("(")["output"]), "SyntaxError");
}
