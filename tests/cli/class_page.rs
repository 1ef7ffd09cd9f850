//! report.html, the teacher's page about the class, and the students' own pages.

use std::os::unix::fs::PermissionsExt;

use crate::classroom::*;
use crate::tournament::browse;
use crate::workspace::*;

const HOSTILE: &str = "<img src=x onerror=alert(1)>";

fn marked_class() -> Workspace {
    let workspace = classroom();
    let games =
        "[games]\nopponents = ['@champion']\nper_opponent = 2\nstarts = [12]\npaired_starts = []";
    let rubric = RUBRIC.replace("[games]\nweight = 0", games);
    workspace.write("rubric.toml", format!("playground = 'https://example.org/'\n{rubric}"));
    let script = "</script></pre><script>alert(2)</script><!--";
    let copied = format!("# {script}\n{}", perfect());
    workspace
        .write("ann.py", &copied)
        .write("bo.py", copied.replace("left", "rest"))
        .bot("cy.py", "import random\nreturn random.randrange(0)")
        .bot("di.py", "import random\n\nreturn random.randrange(5, 2)")
        .bot("ed.py", "return remaining[-1] if remaining else 5")
        .bot(&format!("{HOSTILE}.py"), &format!("print({script:?})\nraise ValueError({script:?})"))
        .write("needs.py", "import not_installed_here");
    let bots = format!("ann.py bo.py cy.py di.py ed.py needs.py '{HOSTILE}.py'");
    workspace.run(&format!("{GRADE} {bots} --out out")).exits(0).tells("open out/report.html");
    workspace
}

#[test]
#[ignore = "slow"]
fn the_report_is_private_has_the_whole_class_and_replaces_nothing_of_the_teachers() {
    let workspace = marked_class();
    workspace.write("late.py", RESIGNS).run(&format!("{GRADE} late.py --out out")).exits(0);
    let page = workspace.read("out/report.html");
    for wanted in [
        "8 students, 7 with a mark",
        "2 students: ValueError in randrange",
        "1 student: named 1 while other moves were legal",
        "ann and bo</summary>",
    ] {
        assert_has(&page, wanted);
    }
    assert!(!page.contains(HOSTILE) && !page.contains("<script>alert"));
    for secret in ["out/report.html", "out/ann/games.jsonl", "out/ann/marks.json"] {
        assert_eq!(workspace.path(secret).metadata().unwrap().permissions().mode() & 0o077, 0);
    }

    workspace.run("grade --out out --csv out/report.html").exits(2).tells("would overwrite");
    workspace.write("mine/report.html", "<p>My own report</p>");
    workspace.run(&format!("{GRADE} ann.py --out mine")).exits(2).tells("the judge did not write");
    assert_eq!(workspace.read("mine/report.html"), "<p>My own report</p>");
}

#[test]
#[ignore = "needs Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn the_report_and_the_feedback_work_in_a_browser() {
    let workspace = marked_class();
    browse(&workspace, "class_pages.py", &[workspace.path("out").display().to_string()]);
}
