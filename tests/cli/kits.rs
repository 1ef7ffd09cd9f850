//! The kits that `new` writes, with their own scripts run as their platforms would.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::interpreters::installed;
use crate::sandbox::{LANDLOCK, without};
use crate::tournament::without_times;
use crate::workspace::*;

/// The shell commands of a YAML file: its one-line `run:` values, or the items after `script:`.
pub fn commands(yaml: &str) -> Vec<&str> {
    let script = yaml
        .lines()
        .skip_while(|line| line.trim() != "script:")
        .skip(1)
        .map_while(|line| line.trim().strip_prefix("- "));
    script
        .chain(
            yaml.lines()
                .filter_map(|line| line.trim().trim_start_matches("- ").strip_prefix("run: ")),
        )
        .collect()
}

pub fn bash(workspace: &Workspace, script: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = workspace.program("bash");
    command.args(["-ec", script]).envs(variables.iter().copied());
    workspace.finish(command, "")
}

#[test]
fn the_starter_passes_strictly_through_the_action_and_is_never_overwritten() {
    let workspace = Workspace::new();
    workspace.run("new 'my bot'").exits(0).prints("sylver-judge check 'my bot'");
    let action = format!("{PROJECT}/.github/actions/check");
    let yaml = std::fs::read_to_string(format!("{action}/action.yml")).unwrap();
    let run = |bot| {
        let inputs = [
            ("BOT", bot),
            ("STRICT", "true"),
            ("JUNIT", "out.xml"),
            ("PYTHON", "python3"),
            ("RUNNER_TEMP", "runner"),
            ("GITHUB_ACTION_PATH", &action),
        ];
        bash(&workspace, commands(&yaml)[0], &inputs)
    };
    run("my bot").exits(0).prints("0 failures and 0 warnings");
    assert_has(&workspace.read("out.xml"), "failures=\"0\"");
    workspace
        .write("my bot/bot.py", "mine")
        .run("new 'my bot'")
        .exits(2)
        .tells("nothing was written");
    assert_eq!(workspace.read("my bot/bot.py"), "mine");
    run("my bot").exits(1);
    let workflow = workspace.read("my bot/.github/workflows/check.yml");
    bash(&workspace, commands(&workflow)[0], &[("SYLVER_JUDGE_GIT", "")])
        .tells("set this repository variable");
}

#[test]
fn the_gitlab_job_fails_a_bad_bot_and_leaves_its_report() {
    let workspace = Workspace::new();
    workspace.run("new . --kit gitlab --judge-git https://example.org/judge.git").exits(0);
    let yaml = workspace.write("bot.py", "").read(".gitlab-ci.yml");
    assert_has(&yaml, "SYLVER_JUDGE_GIT: \"https://example.org/judge.git\"");
    bash(&workspace, &commands(&yaml).join("\n"), &[("BOT", "bot.py")]).exits(1);
    assert_has(&workspace.read("check.xml"), "defines no nextMove");
}

#[test]
#[ignore = "needs /usr/bin/python3, as on Gradescope"]
fn the_gradescope_kit_fits_its_limits_and_guards_its_folders_without_landlock() {
    let workspace = Workspace::new();
    workspace.run("new autograder/source --kit gradescope").exits(0);
    let root = workspace.path("autograder");
    let peeks = format!(
        "try: open('{}/source/rubric.toml')\nexcept OSError: return 1\nraise SystemExit('it was read')",
        root.display()
    );
    workspace.bot("autograder/submission/project/mine.py", &peeks);
    bash(&workspace, "bash autograder/source/setup.sh", &[("AUTOGRADER", root.to_str().unwrap())])
        .exits(0);
    let mut grader = workspace.program("bash");
    grader.args(["-c", "autograder/source/run_autograder"]).env("AUTOGRADER", &root);
    let run =
        workspace.finish(without(&[LANDLOCK], grader), "").exits(0).tells("no landlock layer");
    // Half a CPU doubles it, and Gradescope allows ten.
    assert!(
        run.stderr.contains("this takes 4 minutes") || run.stderr.contains("this takes 3 minutes"),
        "{}",
        run.stderr
    );
    let results: Value =
        serde_json::from_str(&workspace.read("autograder/results/results.json")).unwrap();
    assert_eq!(results["tests"].as_array().unwrap().len(), 3);
    assert_eq!(text(&results["output"]).contains("it was read"), !nix::unistd::geteuid().is_root());
    assert_eq!(root.metadata().unwrap().permissions().mode() & 0o77, 0);
}

#[test]
#[ignore = "needs the folder of actionlint and shellcheck in SYLVER_TEST_LINTERS"]
fn the_workflows_the_action_and_the_scripts_pass_their_linters() {
    let workspace = Workspace::new();
    workspace.run("new .").exits(0);
    for kit in ["gradescope --kit gradescope", ". --kit slurm", ". --kit matrix"] {
        workspace.run(&format!("new {kit}")).exits(0);
    }
    let script = format!(
        "export PATH={}:$PATH; git init -q; mkdir .sylver-judge; cp -r {PROJECT}/.github .sylver-judge\n\
         actionlint\n\
         shellcheck tournament.sbatch gradescope/setup.sh gradescope/run_autograder .sylver-judge/.github/actions/check/check.sh\n\
         sed -i 's/bot: \\./robot: ./' .github/workflows/check.yml; ! actionlint",
        installed("SYLVER_TEST_LINTERS")
    );
    // The last step shows that actionlint really read the action.
    bash(&workspace, &script, &[]).exits(0).prints("input \"robot\" is not defined");
}

#[test]
fn the_slurm_and_matrix_scripts_play_shards_that_merge() {
    let workspace = Workspace::new();
    workspace.run("new . --kit slurm").exits(0);
    workspace.run("new . --kit matrix").exits(0);
    workspace
        .bot("bots/a.py", "return 1")
        .bot("bots/b.py", "import random\nreturn 1 if played else random.randint(1, 2)");
    let whole = without_times(
        workspace
            .run("tournament bots/a.py bots/b.py --games 4 --seed 9 --out whole --json")
            .json(),
    );
    let merged = || {
        without_times(
            bash(&workspace, "sylver-judge report shards/* --json; rm -r shards", &[]).json(),
        )
    };
    for shard in ["1", "2", "3"] {
        let slurm = [("SEED", "9"), ("SLURM_ARRAY_TASK_ID", shard), ("SLURM_ARRAY_TASK_MAX", "3")];
        bash(&workspace, "./tournament.sbatch bots/* --games 4", &slurm).exits(0);
    }
    assert_eq!(merged(), whole);

    let workflow = workspace.read(".github/workflows/tournament.yml");
    let [_build, play, report] = commands(&workflow)[..] else {
        panic!("three jobs, each with one command")
    };
    bash(&workspace, "cp \"$(command -v sylver-judge)\" .", &[]).exits(0);
    for shard in ["1", "2"] {
        bash(&workspace, play, &[("SEED", "9"), ("GAMES", "4"), ("SHARD", shard), ("SHARDS", "2")])
            .exits(0);
    }
    bash(&workspace, report, &[("GITHUB_STEP_SUMMARY", "summary.md")]).exits(0);
    assert_has(&workspace.read("summary.md"), "2 bots, 12 games");
    assert_eq!(merged(), whole);
}
