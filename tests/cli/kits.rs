//! The kits that `new` writes, with their own scripts run as their platforms would.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::interpreters::installed;
use crate::layers::{LANDLOCK, without, without_landlock};
use crate::tournament::without_times;
use crate::workspace::*;
use crate::zips::{files, patched, zip};

/// The shell commands of a YAML file: its `run` values, and the items of its `script`.
pub fn commands(yaml: &str) -> Vec<String> {
    use saphyr_parser::{Event, Parser};
    let (mut found, mut key, mut in_script) = (Vec::new(), String::new(), false);
    for (event, _) in Parser::new_from_str(yaml).map(Result::unwrap) {
        match event {
            Event::Scalar(value, ..) => {
                found.extend((in_script || key == "run").then(|| value.to_string()));
                key = value.into();
            }
            Event::SequenceStart(..) => in_script = key == "script",
            _ => in_script = false,
        }
    }
    found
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
        bash(&workspace, &commands(&yaml)[0], &inputs)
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
    bash(&workspace, &commands(&workflow)[0], &[("SYLVER_JUDGE_GIT", "")])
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
#[ignore = "slow"]
fn an_authors_kits_check_their_bot_on_a_runner_without_landlock() {
    let workspace = Workspace::new();
    workspace.run("new .").exits(0);
    workspace.run("new . --kit gitlab").exits(0);
    workspace.write("bot.py", workspace.read("bot.py") + "# Edited, so it is not the judge's.\n");
    let action = format!("{PROJECT}/.github/actions/check");
    let last_command = |file| commands(&workspace.read(file)).pop().unwrap();
    // The GitLab job runs twice, since its report lies in the bot's folder.
    let files = [".github/workflows/check.yml", ".gitlab-ci.yml", ".gitlab-ci.yml"];
    for script in files.map(last_command).into_iter().chain([format!("bash {action}/check.sh")]) {
        let mut command = workspace.program("bash");
        command.args(["-ec", &script]).envs([("BOT", "."), ("PYTHON", "python3")]);
        command.envs([("STRICT", "true"), ("JUNIT", ""), ("RUNNER_TEMP", "runner")]);
        without_landlock(&workspace, command, "").exits(0).tells("no landlock layer");
    }
}

#[test]
#[ignore = "needs /usr/bin/python3, as on Gradescope"]
fn the_gradescope_kit_fits_its_limits_and_guards_its_folders_without_landlock() {
    let workspace = Workspace::new();
    workspace.run("new autograder/source --kit gradescope").exits(0);
    let root = workspace.path("autograder");
    let peeks = format!(
        "try: open('{}/source/seed.txt')\nexcept OSError: return 1\nraise SystemExit('it was read')",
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
fn the_gradescope_kit_holds_the_teachers_files_and_marks_only_with_its_seed() {
    let workspace = Workspace::new();
    let elsewhere = workspace.path("elsewhere.py");
    let rubric = format!(
        "# Week 3\n[robustness]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 8\n[games]\nper_opponent = 1\n\
        opponents = ['@parity', 'rivals/near.py', '../far:a.py', '{}']",
        elsewhere.display()
    );
    let random = "import random\nreturn random.choice(remaining[1:])";
    for bot in
        ["course/rivals/near.py", "far/a.py", "far/b.py", "elsewhere.py", "g/submission/bot.py"]
    {
        workspace.bot(bot, random);
    }
    workspace.write("course/hw.toml", rubric);
    let new = "new g/source --kit gradescope --rubric course/hw.toml";
    workspace.run(new).exits(0).tells("Gradescope's default limits");
    let with_ours =
        format!("new other --kit gradescope --rubric {PROJECT}/src/kits/gradescope/rubric.toml");
    assert_eq!(workspace.run(&with_ours).exits(0).stderr, "");
    assert_ne!(workspace.read("g/source/seed.txt"), workspace.read("other/seed.txt"));
    let seed = workspace.path("g/source/seed.txt");
    assert_eq!(seed.metadata().unwrap().permissions().mode() & 0o77, 0);
    assert_has(&workspace.read("g/source/rubric.toml"), "# Week 3");

    // The script falls back on /usr/bin/python3, which need not be there.
    let prepare = "rm -r course far elsewhere.py; mkdir -p g-libraries/bin\n\
        ln -s \"$(python3 -c 'import sys; print(sys.executable)')\" g-libraries/bin/python";
    bash(&workspace, prepare, &[]).exits(0);
    let mark = |code: i32| {
        bash(&workspace, "AUTOGRADER=$PWD/g g/source/run_autograder", &[]).exits(code);
        serde_json::from_str::<Value>(&workspace.read("g/results/results.json")).unwrap()
    };
    let games = |results: Value| (results["score"].clone(), results["tests"][1]["score"].clone());
    let first = games(mark(0));
    assert!(first.1.is_number() && first == games(mark(0)), "{first:?}");
    std::fs::remove_file(seed).unwrap();
    assert_has(text(&mark(2)["output"]), "seed.txt is missing");
}

#[test]
#[ignore = "needs the folder of actionlint and shellcheck in SYLVER_TEST_LINTERS"]
fn the_workflows_the_action_and_the_scripts_pass_their_linters() {
    let workspace = Workspace::new();
    workspace.run("new .").exits(0);
    for kit in ["gradescope --kit gradescope", ". --kit slurm", ". --kit matrix"] {
        workspace.run(&format!("new {kit}")).exits(0);
    }
    workspace.write(
        ".github/workflows/action.yml",
        "on: push\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: ./.github/actions/check\n        with:\n          bot: .\n",
    );
    let script = format!(
        "export PATH={}:$PATH; git init -q; cp -r {PROJECT}/.github .\n\
         actionlint\n\
         shellcheck tournament.sbatch grade.sbatch gradescope/setup.sh gradescope/run_autograder .github/actions/check/check.sh {PROJECT}/src/playground/build.sh\n\
         sed -i 's/bot: \\./robot: ./' .github/workflows/action.yml; ! actionlint",
        installed("SYLVER_TEST_LINTERS")
    );
    // The last step shows that actionlint really read the action.
    bash(&workspace, &script, &[]).exits(0).prints("input \"robot\" is not defined");
}

#[test]
#[ignore = "slow"]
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
    let [_build, _requirements, play, report] = &commands(&workflow)[..] else {
        panic!("four commands")
    };
    bash(&workspace, "cp \"$(command -v sylver-judge)\" .", &[]).exits(0);
    for shard in ["1", "2"] {
        bash(&workspace, play, &[("SEED", "9"), ("GAMES", "4"), ("SHARD", shard), ("SHARDS", "2")])
            .exits(0);
    }
    bash(&workspace, report, &[("GITHUB_STEP_SUMMARY", "summary.md")]).exits(0);
    assert_has(&workspace.read("summary.md"), "2 bots, 12 games.");
    let upload_of_shards = workflow.split("- uses:").find(|step| step.contains("name: shard-"));
    assert_has(upload_of_shards.unwrap(), "include-hidden-files: true");
    assert_eq!(merged(), whole);
}

/// pip takes it without a network.
fn wheel(workspace: &Workspace, name: &str, file: &str, contents: &str) -> String {
    let (wheel, info) = (format!("{name}-9-py3-none-any.whl"), format!("{name}-9.dist-info"));
    let files = files![
        file => contents,
        format!("{info}/METADATA") => format!("Metadata-Version: 2.1\nName: {name}\nVersion: 9\n"),
        format!("{info}/WHEEL") => "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        format!("{info}/RECORD") => "",
    ];
    // A regular file that all may run, in the last entry's attributes.
    let files = Vec::from_iter(files.into_iter().rev());
    let made_on_unix = patched(zip(files), 4, &[20, 3]);
    workspace.write(&wheel, patched(made_on_unix, 38, &(0o100755_u32 << 16).to_le_bytes()));
    workspace.path(&wheel).display().to_string()
}

#[test]
#[ignore = "needs pip and venv, for python3 and /usr/bin/python3"]
fn each_kit_installs_the_wheel_that_it_is_given_and_the_requirements() {
    let workspace = Workspace::new();
    let stand_in = format!(
        "#!/bin/sh\necho from the wheel >&2\nexec {} \"$@\"",
        env!("CARGO_BIN_EXE_sylver-judge")
    );
    let judge =
        wheel(&workspace, "sylver_judge", "sylver_judge-9.data/scripts/sylver-judge", &stand_in);
    let library = wheel(&workspace, "needed", "needed.py", "");
    let bot = "import needed\ndef nextMove(played, remaining, time): return 1";
    let action = format!("{PROJECT}/.github/actions/check");
    let variables = [
        ("BOT", "."),
        ("SYLVER_JUDGE_WHEEL", "./.sylver-judge/sylver_judge-9-py3-none-any.whl"),
        ("PIP_NO_INDEX", "1"),
    ];
    for (kit, file) in [("starter", ".github/workflows/check.yml"), ("gitlab", ".gitlab-ci.yml")] {
        workspace.run(&format!("new {kit} --kit {kit} --judge-wheel {judge}")).exits(0);
        workspace
            .write(&format!("{kit}/bot.py"), bot)
            .write(&format!("{kit}/requirements.txt"), &library);
        let yaml = workspace.read(&format!("{kit}/{file}"));
        assert_has(&yaml, &variables[1].1[2..]);
        let steps = commands(&yaml).join("\n");
        let script =
            format!("python3 -m venv {kit}-env; . {kit}-env/bin/activate; cd {kit}\n{steps}");
        bash(&workspace, &script, &variables).exits(0).tells("from the wheel").prints("0 failures");
    }
    let inputs = format!(
        "mkdir runner; RUNNER_TEMP=$PWD/runner BOT=gitlab/bot.py WHEEL={judge} PYTHON=python3 STRICT= JUNIT="
    );
    let run = bash(&workspace, &format!("{inputs} bash {action}/check.sh"), &variables);
    run.exits(0).tells("from the wheel").prints("0 failures");

    workspace.run(&format!("new grader/source --kit gradescope --judge-wheel {judge}")).exits(0);
    workspace
        .write("grader/source/requirements.txt", &library)
        .write("grader/source/seed.txt", "4242\r\n")
        .write("grader/submission/bot.py", bot);
    let script =
        "export AUTOGRADER=$PWD/grader; bash grader/source/setup.sh; grader/source/run_autograder";
    let run =
        bash(&workspace, script, &variables).exits(0).tells("from the wheel").tells("seed 4242");
    assert!(!run.stdout.contains("could not be loaded"), "{}", run.stdout);
}

#[test]
fn without_landlock_a_seed_belongs_in_a_file() {
    let workspace = Workspace::new();
    workspace.write("seed", "7\n").write("empty", "");
    let league = |seed: &str| {
        let line = format!(
            "tournament @parity @theorist --games 1 --rounds 1 --sandbox best-effort --out out --shard 1/1 {seed}"
        );
        workspace.finish(without(&[LANDLOCK], workspace.command(&line)), "")
    };
    league("--seed 7").exits(0).tells("Use --seed-file");
    assert!(
        !league("--seed-file seed").exits(0).tells("with seed 7").stderr.contains("--seed-file")
    );
    league("--seed-file empty").exits(2).tells("it must hold only a seed");
}
