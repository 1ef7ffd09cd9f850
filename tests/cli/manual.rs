//! What the README and the docs tell users to type, and what earlier versions stored.

use std::path::Path;

use serde_json::json;

use crate::desk::*;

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
fn readers_desk() -> Desk {
    let desk = Desk::new();
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/bots.md")).unwrap();
    desk.write("mybot.py", page.split("```").nth(1).unwrap().strip_prefix("python").unwrap());
    std::os::unix::fs::symlink(format!("{PROJECT}/sample_bots"), desk.path("sample_bots")).unwrap();
    desk
}

fn run_page(page: &Path) -> usize {
    let desk = readers_desk();
    let mut ran = 0;
    for command in commands_in(page) {
        let Some(line) = command
            .strip_prefix("sylver-judge ")
            .or(command.strip_prefix("cargo run --release -- "))
        else {
            // The tests cannot run themselves; .ci/run runs these.
            assert!(
                ["cargo test", "cargo bench", "cargo install", "bash .ci/run"]
                    .iter()
                    .any(|start| command.starts_with(start)),
                "{command}"
            );
            continue;
        };
        if line.starts_with("serve") {
            let mut server = desk.start(line);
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
            // A gate may fail by chance, since these commands draw their seeds.
            let run = desk.finish(desk.command(line), "1\n");
            assert!(
                run.code == 0
                    || (run.code == 1 && (line.contains("--min-score") || line.contains("--sprt"))),
                "{command}: {run:?}"
            );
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
    assert!(
        pages
            .filter(|page| page.extension().is_some_and(|kind| kind == "md"))
            .map(|page| run_page(&page))
            .sum::<usize>()
            >= 20
    );
}

#[test]
fn every_command_has_an_example_and_completes() {
    let desk = Desk::new();
    let help = desk.run("--help").stdout;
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
    assert_eq!(commands.len(), 12);
    let completions = desk.run("completions zsh").exits(0).stdout;
    for command in commands {
        desk.run(&format!("{command} --help")).prints(&format!("\n  sylver-judge {command} "));
        assert_has(&completions, &format!("({command})"));
    }
}

/// tests/format-1 is a real run, and is never written again: every later version must open it.
#[test]
fn a_run_stored_in_format_1_opens_whole() {
    let (desk, stored) = (Desk::new(), format!("'{PROJECT}/tests/format-1'"));
    desk.run(&format!("verify {stored}")).exits(0).prints("30 games");
    desk.run(&format!("review {stored}")).exits(0).prints("threw away {5, 7} with 1; 8 wins");
    let report = desk.run(&format!("report {stored} --json --html page.html")).exits(0).json();
    let last = &report["standings"][5];
    assert_eq!(
        json!([report["games"], report["complete"], last["bot"], last["forfeits"]]),
        json!([30, true, "broken", {"load_error": 10}])
    );
}
