//! What the README and the docs tell users to type.

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::workspace::*;
use crate::zips::{files, zip};

/// The lines of a page's `sh` blocks.
fn commands_in(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks
        .flat_map(str::lines)
        .map(|line| line.split(" #").next().unwrap().trim().to_owned())
        .collect()
}

/// The bot on the page about bots, and the samples where a clone has them.
fn readers_workspace() -> Workspace {
    let workspace = Workspace::new();
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/bots.md")).unwrap();
    workspace.write("mybot.py", page.split("```").nth(1).unwrap().strip_prefix("python").unwrap());
    std::os::unix::fs::symlink(format!("{PROJECT}/sample_bots"), workspace.path("sample_bots"))
        .unwrap();
    workspace
}

fn run_page(page: &Path) -> usize {
    let workspace = readers_workspace();
    let mut ran = 0;
    for command in commands_in(page) {
        let Some(line) = command
            .strip_prefix("sylver-judge ")
            .or(command.strip_prefix("cargo run --release -- "))
        else {
            // The tests cannot run themselves; .ci/run runs these.
            assert!(
                ["cargo test", "cargo bench", "cargo install", "pip ", "bash .ci/run"]
                    .iter()
                    .any(|start| command.starts_with(start)),
                "{command}"
            );
            continue;
        };
        if line.starts_with("serve") {
            assert_has(&first_line_of_server(&workspace, &format!("{line} --port 0")), "http://");
        } else {
            // Unseeded, a gate could fail by chance.
            let is_gated = line.contains("--min-score") || line.contains("--sprt");
            let seeded = format!("{line}{}", if is_gated { " --seed 1" } else { "" });
            let run = workspace.finish(workspace.command(&seeded), "1\n").exits(0);
            assert!(!run.stdout.trim().is_empty(), "{command} shows nothing");
        }
        ran += 1;
    }
    ran
}

/// Times, seeds and marks differ from run to run, and so do the widths of their columns.
fn without_numbers(text: &str) -> String {
    let words =
        text.split_whitespace().map(|word| word.replace(|it: char| it.is_ascii_digit(), ""));
    itertools::join(words, " ")
}

/// Runs a guide's `console` blocks, and looks for each line that they show. `…` stands for any text.
fn follow_guide(name: &str, workspace: &Workspace) -> usize {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/{name}.md")).unwrap();
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("$ ").skip(1)));
    for (command, shown) in steps.iter().map(|step| step.split_once('\n').unwrap()) {
        let printed = if command == "sylver-judge contest cup" {
            first_line_of_server(workspace, "contest cup --listen 127.0.0.1:0")
        } else if let Some(line) = command.strip_prefix("sylver-judge ") {
            let run = workspace.run(line).exits(0);
            run.stdout + &run.stderr
        } else {
            assert!(workspace.program("sh").args(["-c", command]).status().unwrap().success());
            String::new()
        };
        for piece in shown.split(['\n', '…']) {
            assert_has(&without_numbers(&printed), &without_numbers(piece));
        }
    }
    steps.len()
}

fn first_line_of_server(workspace: &Workspace, line: &str) -> String {
    let (mut server, mut first) = (workspace.start(line), String::new());
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
    server.signal(nix::sys::signal::Signal::SIGINT);
    server.0.wait().unwrap();
    first
}

#[test]
#[ignore = "slow, and needs the whole sandbox"]
fn the_guides_show_real_commands_and_their_real_output() {
    let workspace = readers_workspace();
    let guide = std::fs::read_to_string(format!("{PROJECT}/docs/for-teachers.md")).unwrap();
    let rubric = guide.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let (works, crashes) = (workspace.read("mybot.py"), "def nextMove(a, b): return b[-1]");
    let export = files![
        "studentone_1001_7001_bot.py" => works.clone(),
        "studenttwo_1002_7002_bot.py" => "def nextMove(a, b): return 1",
        "studentthree_1003_7003_bot.py" => crashes,
    ];
    let gradebook = "Student,ID,SIS Login ID,Section,HW3 (55)\nPoints Possible,,,,20\n\
        One,1001,s1,A,\nTwo,1002,s2,A,\nThree,1003,s3,A,\n";
    workspace.write("rubric.toml", rubric).write("submissions.zip", zip(export));
    workspace.write("export.csv", gradebook).write("late.py", works);
    for guide in ["for-authors", "for-teachers", "for-organisers"] {
        assert!(follow_guide(guide, &workspace) >= 6, "{guide}");
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let pages = glob::glob(&format!("{PROJECT}/docs/*.md")).unwrap().flatten();
    for page in pages.chain(["README.md", "CHANGELOG.md"].map(|it| Path::new(PROJECT).join(it))) {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let as_anchor = |heading: &str| {
                let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
                words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
            };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(as_anchor);
            let is_there = anchor.is_empty() || anchors.any(|it| it == anchor);
            assert!(target.exists() && is_there, "{link} in {}", page.display());
        }
    }
}

#[test]
fn short_help_shows_only_the_usual_flags() {
    let workspace = Workspace::new();
    let short = workspace.run("grade -h").exits(0).prints("--gradebook").stdout;
    assert!(!short.contains("--max-threads") && short.lines().count() < 40, "{short}");
    workspace.run("grade --help").prints("--max-threads");
}

#[test]
fn the_commands_of_the_readme_work() {
    assert!(run_page(&Path::new(PROJECT).join("README.md")) >= 6);
}

#[test]
#[ignore = "slow, and needs the whole sandbox"]
fn the_commands_of_the_docs_work() {
    let pages =
        std::fs::read_dir(format!("{PROJECT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        Vec::from_iter(pages.filter(|page| page.extension().is_some_and(|kind| kind == "md")));
    let ran = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter(pages.chunks(7).map(|pages| {
                scope.spawn(|| pages.iter().map(|page| run_page(page)).sum::<usize>())
            }));
        threads.into_iter().map(|thread| thread.join().unwrap()).sum::<usize>()
    });
    assert!(ran >= 20);
}

#[test]
fn the_example_of_the_python_api_works() {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/python.md")).unwrap();
    let example = page.split("```").nth(1).unwrap().strip_prefix("python").unwrap();
    let workspace = readers_workspace();
    let mut python = crate::python::with_the_package(&workspace, "python3");
    python.args(["-c", &format!("{example}\ntest_my_bot()")]);
    workspace.finish(python, "").exits(0);
}

#[test]
fn every_command_has_an_example_and_completes() {
    let workspace = Workspace::new();
    let help = workspace.run("--help").stdout;
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = commands
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert_eq!(commands.len(), 16);
    let completions = workspace.run("completions zsh").exits(0).stdout;
    for command in commands {
        workspace.run(&format!("{command} --help")).prints(&format!("\n  sylver-judge {command} "));
        assert_has(&completions, &format!("({command})"));
    }
}

#[test]
fn the_example_of_a_proof_holds() {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/proofs.md")).unwrap();
    let example = page.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    Workspace::new().write("proof", example).run("verify proof").exits(0).prints("the rules alone");
}
