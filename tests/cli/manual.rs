//! What the README and the docs tell users to type.

use std::path::Path;

use crate::workspace::*;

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
        let is_contest = line.starts_with("contest") && !line.contains("--");
        if is_contest && !has_landlock() {
            say_skipped();
        } else if line.starts_with("serve") || is_contest {
            let free_port = if is_contest { "--listen 127.0.0.1:0" } else { "--port 0" };
            let mut server = workspace.start(&format!("{line} {free_port}"));
            assert_eq!(
                std::io::Read::bytes(std::io::BufReader::new(server.0.stdout.take().unwrap()))
                    .next()
                    .unwrap()
                    .unwrap(),
                b'h'
            );
            server.signal(nix::sys::signal::Signal::SIGINT);
            server.0.wait().unwrap();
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

#[test]
fn the_commands_of_the_readme_work() {
    assert!(run_page(&Path::new(PROJECT).join("README.md")) >= 7);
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
