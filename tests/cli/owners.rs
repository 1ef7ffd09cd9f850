//! Whose each submission is, and which of its files is marked.

use serde_json::{Value, json};

use crate::classroom::*;
use crate::workspace::*;
use crate::zips::*;

const CALLER: &str = "from tactics import wins\ndef nextMove(a, b): return wins(b) if b else 5";

fn ids_and_scores(run: &Run) -> [Value; 2] {
    ["/student/id", "/score"].map(|key| column(&run.json(), key))
}

fn write_all(workspace: &Workspace, folder: &str, files: &Files) {
    files.iter().for_each(|(name, bytes)| _ = workspace.write(&format!("{folder}/{name}"), bytes));
    workspace.write(&format!("{folder}.zip"), zip(files.clone()));
}

fn run_in_shell(workspace: &Workspace, line: &str) -> Run {
    let mut shell = workspace.program("sh");
    shell.args(["-c", &format!("sylver-judge {line}")]);
    workspace.finish(shell, "")
}

#[test]
fn a_number_in_a_canvas_name_is_told_from_a_number_in_a_files_name() {
    let workspace = classroom();
    for (names, ids) in [
        (&["team_7_1009_5009_bot.py", "team_8_1010_5011_bot.py"][..], json!(["1009", "1010"])),
        (&["lab_2026_1009_5009_bot.py", "lab_2027_1010_5011_bot.py"], json!(["1009", "1010"])),
        (&["red_101_1009_5009_bot.py", "red_101_1009_5010_notes.txt"], json!(["1009"])),
        (&["team_7_LATE_1009_5009_bot.py", "team_8_1010_text.html"], json!(["1009", "1010"])),
        (&["blue_1008_5008_bot.py", "red_204_1009_5009_bot.py"], json!(["1008", "1009"])),
        (&["ann_1001_5001_20231234_hw.py", "bo_1002_5002_20231235_hw.py"], json!(["1001", "1002"])),
        (&["ann_1_5001_20231234_hw.py", "bo_2_5002_bot.py"], json!(["1", "2"])),
    ] {
        workspace
            .write("all.zip", zip(names.iter().map(|&it| (it.into(), RESIGNS.into())).collect()));
        let listed = workspace.run("grade all.zip --list --json").exits(0).json();
        assert_eq!(column(&listed, "/student/id"), ids, "{names:?}");
    }
}

#[test]
fn no_canvas_file_is_dropped() {
    let (workspace, good) = (classroom(), &perfect());
    let needs_both = format!("open('part-2.py')\n{good}");
    let files = files![
        "ann_1_701_part-1.py" => needs_both, "ann_1_702_part-2.py" => "print('experiments')",
        "bo_2_703_bot.py" => RESIGNS, "bo_2_704_bot-1.py" => good,
        "cy_3_705_hw.py" => good, "cy_3_706_hw-2.py" => "print('experiments')",
        "di_4_707_bot-1.py" => good, "di_4_708_bot-2.py" => RESIGNS,
    ];
    let run = workspace.write("all.zip", zip(files)).run(&format!("{GRADE} all.zip")).exits(0);
    let marks = run.tells("bot-1.py is used in place of bot.py").json();
    assert_eq!(column(&marks, "/score"), json!([100.0, 100.0, 100.0, null]));
    assert_eq!(marks["results"][0]["chosen"], "part-1.py");
}

#[test]
fn brightspace_is_read_flat_or_in_folders_and_fills_its_gradebook() {
    let (workspace, good) = (classroom(), &perfect());
    let book = "OrgDefinedId,Username,Last Name,First Name,HW3 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n\
        #102,#ann,Ng,Ann,,#\n#101,#bo,Oz,Bo,,#\n#5,#cy,Pi,Cy,,#\n";
    workspace.write("book.csv", book);
    for (folder, joint) in [("flat", " - "), ("folders", "/")] {
        let name = |who: &str, time: &str, file: &str| format!("{who} - {time}{joint}{file}");
        let (ann, bo, cy) = ("101-9 - Ann Ng", "102-9 - Bo Oz", "103-9 - Cy Pi");
        let files = files![
            "index.html" => "<html>",
            name(ann, "Jan 9, 2026 905 PM", "bot.py") => good,
            name(ann, "Jan 10, 2026 1205 AM", "new - final.py") => RESIGNS,
            name(bo, "Dec 30, 2025 1159 PM", "bot.py") => RESIGNS,
            name(bo, "Dec 30, 2025 1159 PM", "tactics.py") => SOLVER,
            name(bo, "Apr 2, 2026 900 AM", "bot.py") => CALLER,
            name(cy, "Jan 5, 2026 900 AM", "bot.py") => good,
            name(cy, "Jan 5, 2026 1000 AM", "report.pdf") => "%PDF",
        ];
        write_all(&workspace, folder, &files);
        for typed in [format!("{folder}.zip"), folder.into(), format!("{folder}/*")] {
            let line = format!("{GRADE} {typed} --out out --gradebook book.csv --column HW3");
            let run =
                run_in_shell(&workspace, &line).exits(0).tells("from earlier ones: tactics.py");
            assert_eq!(
                ids_and_scores(&run),
                [json!(["101", "102", "103"]), json!([0.0, 100.0, 100.0])]
            );
            let rows = workspace.read("out/gradebook.csv");
            assert!(
                rows.ends_with("Indicator\n#102,#ann,0.00,#\n#101,#bo,20.00,#\n#5,#cy,20.00,#\n"),
                "{rows}"
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_roster_says_whose_each_repository_or_loose_file_is() {
    let (workspace, good) = (classroom(), &perfect());
    workspace.write(
        "repos.csv",
        "identifier,github_username,github_id,name\n1,ann,71,\n2,ann-lee,72,\n3,cy,73,\n",
    );
    workspace.write("loose.csv", "Name;Username\nAnn Ng;ann\nBo Oz;bo\nCy Pi;cy\n");
    let repos = files![
        "hw3-ann/bot.py" => good, "hw3-ann-lee/src/bot.py" => RESIGNS, "hw3-cy/bot.py" => good,
        "hw3-mary-cy/bot.py" => RESIGNS, "report.pdf" => "%PDF",
    ];
    let loose = files![
        "Ann Ng - bot.py" => CALLER, "Ann Ng - tactics.py" => SOLVER, "Ann Ng - report.pdf" => "%PDF",
        "bot - Bo Oz.py" => RESIGNS, "cy.ipynb" => notebook(&[good]), "mary.py" => RESIGNS, "report.pdf" => "%PDF",
    ];
    for (folder, files, ids) in
        [("repos", repos, ["1", "2", "3"]), ("loose", loose, ["ann", "bo", "cy"])]
    {
        write_all(&workspace, folder, &files);
        workspace.run(&format!("{GRADE} {folder}")).exits(2).tells("--roster");
        for typed in [format!("{folder}.zip"), folder.into(), format!("{folder}/*")] {
            let _ = std::fs::remove_dir_all(workspace.path("out"));
            let line = format!(
                "{GRADE} {typed} --roster {folder}.csv --out out --gradebook book.csv --column HW3"
            );
            let run = run_in_shell(&workspace, &line).exits(0).tells("mary").tells("report.pdf");
            assert_eq!(ids_and_scores(&run), [json!(ids), json!([100.0, 0.0, 100.0])], "{typed}");
            assert_eq!(imported(&workspace), "1=20.00 2=0.00 3=20.00", "{typed}");
        }
        // The folder remembers the roster.
        workspace.run(&format!("grade {folder} --out out")).exits(0).tells("3 marked already");
    }
    workspace.write("other.csv", "id,name\n9,Ed Ra\n");
    workspace
        .run("grade repos --roster other.csv --list")
        .exits(2)
        .tells("the roster matches none");
}

#[test]
fn a_roster_gives_a_canvas_group_its_members() {
    let workspace = classroom();
    workspace.write("roster.csv", "id,group\n1,Team 7\n2,Team 8\n3,Team 7\n");
    workspace.write(
        "all.zip",
        zip(files!["team_7_3_701_bot.py" => perfect(), "team_8_2_702_bot.py" => RESIGNS]),
    );
    workspace.run(&format!("{GRADE} all.zip --out out --gradebook book.csv --column HW3")).exits(0);
    assert_eq!(imported(&workspace), "2=0.00 3=20.00");
    workspace.write("out/overrides.csv", "student,mark,reason\n3,50,did less\n");
    workspace.run("grade --out out --roster roster.csv --gradebook book.csv").exits(0);
    assert_eq!(imported(&workspace), "1=20.00 2=0.00 3=10.00");
    // Late work from a group that has handed in before, and from one that has not.
    workspace
        .write("late.py", perfect())
        .write("roster.csv", workspace.read("roster.csv") + "4,Team 9\n");
    workspace.run("grade late.py --student 'Team 8' --out out --roster roster.csv").exits(0);
    workspace.run("grade late.py --student 'Team 9' --out out").exits(0);
    assert_eq!(imported(&workspace), "2=20.00 4=20.00");
}

#[test]
fn a_class_is_not_one_bot_even_if_one_file_stands_out() {
    let workspace = classroom();
    let bot = |number: u32| format!("def nextMove(a, b): return {number}");
    let starter = std::fs::read(format!("{PROJECT}/src/kits/starter/bot.py")).unwrap();
    for files in [
        files!["bot.py" => bot(2), "ann/bot.py" => bot(3), "bo/bot.py" => bot(4)],
        files!["bot.py" => bot(2), "ann.py" => bot(3), "bo.py" => bot(4), "cy.py" => bot(5)],
        files!["bot.py" => bot(2), "bot(1).py" => bot(3), "bot(2).py" => bot(4)],
        files!["ann.py" => bot(2), "bo.ipynb" => notebook(&[&bot(3)]), "cy/bot.py" => bot(4)],
        files!["ann/bot.py" => bot(2), "bo/bot.py" => starter, "cy/bot.py" => starter],
    ] {
        workspace
            .write("all.zip", zip(files))
            .run("grade all.zip --list")
            .exits(2)
            .tells("like a class");
    }
}

#[test]
fn a_file_with_no_code_is_never_a_student() {
    let workspace = classroom();
    workspace
        .write("ann.py", RESIGNS)
        .write("report.pdf", "%PDF nextMove")
        .write("notes.txt", "Hello");
    workspace.write("marks.xlsx", zip(files!["a.xml" => ""])).write("bo.txt", RESIGNS);
    let run = workspace.run("grade ann.py bo.txt marks.xlsx notes.txt report.pdf --list --json");
    assert_eq!(
        column(&run.exits(0).tells("skipped report.pdf").json(), "/bot"),
        json!(["ann", "bo"])
    );
    workspace.run("grade report.pdf --list").exits(2).tells("none of those is a bot");
}

#[test]
fn a_starter_is_known_by_its_code_and_never_marked_in_place_of_the_work() {
    let (workspace, good) = (classroom(), &perfect());
    let ours = std::fs::read_to_string(format!("{PROJECT}/src/kits/starter/bot.py")).unwrap();
    let given =
        "'''Homework 3.'''\ndef nextMove(a, b):\n    last = b[-1] if b else 5\n    return last\n";
    workspace.write("handout/bot.py", given);
    let class = [
        ("ann", format!("# Student 1\n{ours}")),
        ("bo", given.replace("Homework 3", "Bo's").replace("    ", "\t") + "# Mine\n"),
        ("cy", given.replace("    return", "    print(last)\n    return")),
        ("di", "def nextMove(a, b):\n    raise NotImplementedError\n".into()),
        ("ed", "def nextMove(played, left):\n    return left[-1] if left else 5\n".into()),
    ];
    for (name, starter) in &class {
        workspace.write(&format!("{name}/bot.py"), starter).write(&format!("{name}/mine.py"), good);
    }
    workspace
        .write("handout.ipynb", notebook(&["%matplotlib inline", "def nextMove(a, b): return 7"]));
    let commented = notebook(&["%matplotlib inline", "# Mine\ndef nextMove(a, b): return 7"]);
    workspace.write("fay/bot.ipynb", commented).write("fay/mine.ipynb", notebook(&[good]));
    workspace.run("grade fay --starter handout.ipynb --list").exits(0).prints("fay  mine.ipynb");
    workspace.write("gus/bot.py", given).write("gus/final_test.py", good);
    workspace.run("grade gus --starter handout --list").exits(0).prints("bot.py, final_test.py");
    // The second run remembers the starter.
    for flag in ["--starter handout", ""] {
        let run = workspace.run(&format!("{GRADE} ann bo cy di ed --out out {flag}")).exits(0);
        let marks = run.tells("ed: bot.py, and not mine.py").json();
        assert_eq!(column(&marks, "/score"), json!([100.0, 100.0, null, null, 0.0]));
        assert_eq!(marks["results"][1]["chosen"], "mine.py");
        assert_has(text(&marks["results"][2]["cause"]), "bot.py, mine.py");
    }
}

#[test]
fn what_this_machine_lacks_gives_no_mark_and_one_warning() {
    let workspace = classroom();
    let exits =
        "try: import no_such_library.part\nexcept ImportError: raise SystemExit('Install it')";
    workspace.write("ann.py", format!("{exits}\n{RESIGNS}"));
    workspace
        .bot("bo.py", "if remaining: import no_such_library\nreturn 5")
        .write("cy.py", RESIGNS);
    let run = workspace
        .run(&format!("{GRADE} ann.py bo.py cy.py --out out --gradebook book.csv --column HW3"));
    let run = run.exits(0).tells("the module no_such_library: ann; bo\n");
    assert_eq!(run.stderr.matches("no_such_library").count(), 1, "{}", run.stderr);
    assert_eq!(column(&run.json(), "/score"), json!([null, null, 0.0]));
    assert_eq!(imported(&workspace), "3=0.00");

    // A regrade tries them again, from their copies.
    workspace.write("no_such_library/part.py", "");
    let run = workspace.run("grade --out out --regrade --share no_such_library --json").exits(0);
    assert_eq!(column(&run.json(), "/score"), json!([0.0, 0.0, 0.0]));
}

#[test]
fn a_last_attempt_that_is_only_the_starter_does_not_replace_the_solution() {
    let (workspace, good) = (classroom(), &perfect());
    let given = "def nextMove(a, b):\n    return b[-1] if b else 5\n";
    let ours = std::fs::read_to_string(format!("{PROJECT}/src/kits/starter/bot.py")).unwrap();
    workspace.write("handout/bot.py", given);
    for (student, last) in [("ann", &*format!("# Ann\n{given}")), ("bo", &ours), ("cy", RESIGNS)] {
        for (day, code) in [(1, &**good), (2, last)] {
            let attempt = format!("class/HW3_{student}_attempt_2026-03-0{day}-09-00-00");
            workspace.write(&format!("{attempt}.txt"), format!("Name: {student} ({student})"));
            workspace.write(&format!("{attempt}_bot.py"), code);
        }
    }
    let run = workspace.run(&format!("{GRADE} class --starter handout")).exits(0);
    let run = run.tells("ann made 2 attempts, and only the last one that is not just the starter");
    assert_eq!(column(&run.json(), "/score"), json!([100.0, 100.0, 0.0]));
}

#[test]
fn a_script_does_not_win_over_a_different_notebook_by_its_ending_alone() {
    let workspace = classroom();
    workspace.write("two/ann.py", perfect());
    workspace.write("two/bo.ipynb", notebook(&["def nextMove(a, b): return 7"]));
    let marks = workspace.run(&format!("{GRADE} two")).exits(0).json();
    assert_eq!(column(&marks, "/score"), json!([null]));
    assert_has(text(&marks["results"][0]["cause"]), "ann.py, bo.ipynb");
}

#[test]
fn a_name_that_two_students_have_never_picks_one_of_them() {
    let workspace = classroom();
    let rows = [(1, "Sam Lee", "", "-", ""), (2, "Sam Lee", "", "-", "")];
    let upload = |id: u32| (format!("Sam Lee_{id}_assignsubmission_file/bot.py"), RESIGNS.into());
    workspace.write("sheet.csv", worksheet(&rows)).write("late.py", perfect());
    workspace
        .write("one.zip", zip(vec![upload(1)]))
        .write("both.zip", zip(vec![upload(1), upload(2)]));
    let refusal = "several students are called lee, sam. Give the id instead: 1 or 2";
    for (out, class) in [("listed", "one.zip --gradebook sheet.csv"), ("marked", "both.zip")] {
        workspace.run(&format!("{GRADE} {class} --out {out}")).exits(0);
        let late =
            |who: &str| workspace.run(&format!("{GRADE} late.py --out {out} --student {who}"));
        late("'lee, sam'").exits(2).tells(refusal);
        late("2").exits(0);
        let all = workspace.run(&format!("grade --out {out} --json")).exits(0);
        assert_eq!(ids_and_scores(&all), [json!(["1", "2"]), json!([0.0, 100.0])]);
        workspace
            .write(&format!("{out}/overrides.csv"), "student,mark,reason\n\"lee, sam\",5,ill\n");
        workspace.run(&format!("grade --out {out}")).exits(2).tells(refusal);
    }
    workspace.run("grade --out marked --entry 1=bot.py").exits(2).tells("pass the submissions too");
}
