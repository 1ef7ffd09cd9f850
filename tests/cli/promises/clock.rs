//! What is charged to a bot, and what is not. Bounds are loose where a busy machine could
//! stretch them; the exact arithmetic has unit tests.

use std::time::Duration;

use nix::sys::signal::Signal;

use super::FLAGS;
use crate::workspace::*;

/// A machine with a CPU quota would choose the other kind, which does not charge sleep.
const WALL: &str = "--clock-kind wall";

fn seconds(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn an_endless_loop_loses_when_its_clock_ends() {
    let game = Workspace::with(FLAGS).game("loops.py largest.py --clock 0.5");
    assert_lost(&game, "timeout", "it has 0.5 s for the whole game");
    assert!((0.5..2.0).contains(&seconds(&game["forfeit"]["time"])), "{game}");
    assert_eq!(output(&game), "thinking\n");
}

#[test]
fn the_clock_runs_for_the_whole_game_and_counts_sleep() {
    let game = Workspace::with(FLAGS)
        .game(&format!("sleeps.py largest.py --opening 11,13 --clock 1 {WALL}"));
    assert_lost(&game, "timeout", "ran out of time");
    assert!(!game["moves"].as_array().unwrap().is_empty());
}

#[test]
#[ignore = "slow"]
fn the_judges_work_on_a_bots_files_and_prints_excuses_no_time() {
    for class in ["Drips", "Floods", "Churns"] {
        let game = Workspace::with(FLAGS)
            .game(&format!("stalls.py:{class} largest.py --clock 0.5 {WALL}"));
        assert_lost(&game, "timeout", "it has 0.5 s for the whole game");
    }
}

#[test]
fn a_rival_cannot_run_a_quick_bot_out_of_time_with_costly_lists() {
    // Without the credit, the hand-overs of this game would take about 1.5 s.
    let workspace = Workspace::with(FLAGS);
    let game = workspace
        .game("strains_lists.py:ScattersDensely largest.py --max-move 500000 --opening 499999,500000 --clock 0.6");
    assert_lost(&game, "named_one", "strains_lists");
    assert!(game["moves"].as_array().unwrap().len() > 1000);
}

#[test]
fn a_bot_that_stores_its_latest_lists_does_not_pay_for_a_copy_on_every_turn() {
    // Those copies would take about 25 s.
    let workspace = Workspace::with(FLAGS);
    let body =
        "nextMove.last = played, remaining\nreturn remaining[-1] if len(played) < 10000 else 1";
    workspace.bot("keeps.py", body);
    let game = workspace.game("keeps.py largest.py --opening 999983,1000000 --clock 4");
    assert_lost(&game, "named_one", "keeps");
}

#[test]
fn a_credit_that_was_not_needed_buys_no_later_turn() {
    let workspace = Workspace::with(FLAGS);
    workspace.run("match strains_lists.py --help");
    // It skips its lists, so it spends none of the credit of a hundred scattered changes.
    let body = "import strains_lists, time\nself.turns = getattr(self, 'turns', 0) + 1\n\
        time.sleep(1.5 if self.turns == 100 else 0)\nreturn 999999 - self.turns";
    let method = body.replace('\n', "\n        ");
    workspace.write(
        "saver.py",
        format!("class Saver:\n    def nextMove(self, *_):\n        {method}\n"),
    );
    let rival = "strains_lists.py:ScattersDensely";
    workspace.write("rival/strains_lists.py", workspace.read("strains_lists.py"));
    let game = workspace
        .game(&format!("rival/{rival} saver.py --opening 999999,1000000 --clock 1 {WALL}"));
    assert_eq!((text(&game["reason"]), text(&game["winner"])), ("timeout", "strains_lists"));
    assert_eq!(game["moves"].as_array().unwrap().len(), 199);
}

/// What a bot thought and what it was charged, when it thinks at `place` on turns with much credit.
fn thought_and_charged(place: &str) -> [f64; 2] {
    let game = Workspace::with(FLAGS)
        .game(&format!("thinks_on_credit.py:{place} largest.py --opening 999983,999979"));
    assert_lost(&game, "named_one", "thinks_on_credit");
    serde_json::from_str(output(&game)).unwrap()
}

#[test]
fn thinking_on_a_turn_with_a_credit_is_charged() {
    let [thought, charged] = thought_and_charged("InNextMove");
    assert!(thought >= 0.4 && charged > 0.9 * thought, "{thought} {charged}");
}

#[test]
fn a_bot_that_thinks_inside_the_harness_gains_no_more_than_the_bound() {
    let [thought, charged] = thought_and_charged("InTheHarness");
    assert!(thought >= 0.75 && charged > thought - 5.0 * 0.1, "{thought} {charged}");
}

#[test]
fn a_bots_time_counts_its_sleep_but_not_its_rivals_turn() {
    let workspace = Workspace::with(FLAGS);
    workspace.bot("slow.py", "import time\ntime.sleep(1.5)\nreturn remaining[-1]");
    for kind in ["wall", "cpu"].iter().take(if cfg!(target_os = "linux") { 2 } else { 1 }) {
        let game =
            workspace.game(&format!("reads_the_time.py slow.py --opening 4,5 --clock-kind {kind}"));
        assert_eq!(game["reason"], "named_one", "{}", game["bots"]);
        let passed = printed_numbers(&game);
        assert!(
            passed.len() >= 4 && passed.iter().all(|it| (0.25..1.2).contains(it)),
            "{passed:?}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_loss_on_time_shows_where_the_bot_was() {
    let workspace = Workspace::with(FLAGS);
    let stack = |body: &str| {
        workspace.write(
            "Zoë.py",
            format!("def think():\n    {body}\n\ndef nextMove(a, b):\n    think()\n"),
        );
        let game = workspace.game(&format!("Zoë.py largest.py --clock 0.2 {WALL}"));
        assert_lost(&game, "timeout", "ran out of time");
        assert_eq!(output(&game), "");
        game["bots"][0]["traceback"].as_str().unwrap_or_default().to_owned()
    };
    for body in ["while True: pass", "import time; time.sleep(99)", "sum(range(10**11))"] {
        let wanted = format!(
            "Stack when time ran out (most recent call last):\n  File \"Zoë.py\", line 5, in nextMove\n    think()\n  File \"Zoë.py\", line 2, in think\n    {body}\n"
        );
        assert_eq!(stack(body), wanted);
    }
    let deaf =
        "import signal as s, time; s.pthread_sigmask(s.SIG_BLOCK, [s.SIGUSR2]); time.sleep(99)";
    assert!(stack(deaf).starts_with("No stack:") && stack(deaf).contains(" 1 turn"));
    let helped = "import threading, time; threading.Thread(target=lambda: [time.sleep(0) for _ in range(10**8)]).start(); time.sleep(99)";
    (0..4).for_each(|_| assert_has(&stack(helped), "in nextMove"));

    workspace.write("rubric.toml", "[puzzles]\nweight = 0");
    workspace
        .run("check loops.py --clock 0.1 --fail-fast")
        .exits(1)
        .prints("Stack when time ran out");
    workspace.run("grade loops.py --clock 0.1 --rubric rubric.toml --out marks").exits(0);
    assert_has(&workspace.read("marks/loops/feedback.txt"), "Stack when time ran out");
}

#[test]
fn loading_is_off_the_clock() {
    let workspace = Workspace::with(FLAGS);
    workspace.write("bot.py", "import time\ntime.sleep(1.2)\ndef nextMove(a, b): return 1");
    assert_eq!(workspace.game("bot.py largest.py --clock 1")["reason"], "named_one");
}

#[test]
fn the_third_argument_is_the_time_left_or_the_time_used() {
    let workspace = Workspace::with(FLAGS);
    workspace.bot("bot.py", "print(time)\nreturn 11 if len(played) == 2 else 1");
    for (flag, at_start, sign) in [("", 30.0, -1.0), ("--time-arg used", 0.0, 1.0)] {
        let game = workspace.game(&format!("bot.py largest.py --opening 4,5 {flag}"));
        let seen: Vec<f64> = output(&game).lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(seen[0], at_start);
        assert!((seen[1] - at_start - sign * seconds(&game["times"][0])).abs() < 1e-9);
    }
}

#[cfg(target_os = "linux")]
mod with_cpu_time {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn the_cpu_clock_does_not_charge_sleep_but_has_a_backstop() {
        let workspace = Workspace::with(FLAGS);
        assert_eq!(
            workspace.game("sleeps.py largest.py --opening 4,5 --clock 0.5 --clock-kind cpu")["reason"],
            "forced_one"
        );
        assert_lost(
            &workspace.game("loops.py largest.py --clock 0.2 --clock-kind cpu"),
            "timeout",
            "ran out of time",
        );
        assert_lost(
            &workspace.game("hangs.py largest.py --clock 0.2 --clock-kind cpu"),
            "timeout",
            "slept or blocked",
        );
    }

    #[test]
    fn a_resumed_run_keeps_its_kind_of_clock() {
        let workspace = Workspace::with(FLAGS);
        workspace.write("rubric.toml", "[puzzles]\nweight = 0\n[games]\nweight = 0");
        for run in [
            "tournament @parity @theorist --games 2 --out t",
            "grade resigns.py --rubric rubric.toml --out g",
        ] {
            workspace.run(&format!("{run} --clock-kind cpu")).exits(0);
            let stderr = workspace.run(run).exits(0).stderr;
            assert!(
                stderr.contains("and keeps it") || stderr.contains("CPU time only"),
                "{stderr}"
            );
            workspace.run(&format!("{run} {WALL}")).exits(2).tells("clock_kind was \"cpu\"");
        }
    }

    #[test]
    fn threads_are_charged_all_their_cpu_time() {
        let game = Workspace::with(FLAGS).game("hashes_in_threads.py largest.py");
        let used: f64 = output(&game).trim().parse().unwrap();
        assert!(seconds(&game["times"][0]) > 0.9 * used, "{game}");
    }

    #[test]
    #[ignore = "slow"]
    fn a_crowded_core_costs_a_bot_nothing() {
        let workspace = Workspace::with(FLAGS);
        // The judge, both bots and five busy loops share one core, so that 0.2 s of thought
        // takes longer than the whole allowance, at start-up and on the clock.
        let think =
            "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass\n";
        workspace
            .bot("bot.py", &format!("{think}return 1"))
            .write("bot.py", format!("{think}{}", workspace.read("bot.py")));
        let game = on_a_crowded_core(&workspace, "bot.py @parity --clock 0.8 --startup 0.8");
        assert_eq!(game["reason"], "named_one");
    }

    #[test]
    #[ignore = "slow"]
    fn a_crowded_core_takes_no_time_from_a_bot_that_watches_its_own_deadline() {
        let workspace = Workspace::with(FLAGS);
        workspace.run("match keeps_deadlines.py --help");
        let game = on_a_crowded_core(&workspace, "keeps_deadlines.py @parity");
        // By the real time, it would get a sixth of each.
        let shares = printed_numbers(&game);
        assert!(shares.len() == 4 && shares.iter().all(|it| (0.6..1.2).contains(it)), "{shares:?}");
    }

    #[test]
    fn over_many_short_turns_a_bots_time_agrees_with_its_clock() {
        let workspace = Workspace::with(FLAGS);
        let body = "import time as t\nstart, left = vars(nextMove).setdefault('start', (t.time(), time))\n\
            if len(played) > 400: print([t.time() - start, left - time]); return 1\n\
            end = t.time() + 0.002\nwhile t.time() < end: pass\nreturn remaining[-1]";
        let game = workspace.bot("bot.py", body).game("bot.py largest.py --opening 101,103");
        let [seen, charged] = printed_numbers(&game)[..] else { panic!("{game}") };
        assert!(seen >= 0.4 && seen < 1.3 * charged, "{seen} {charged}");
    }

    fn on_a_crowded_core(workspace: &Workspace, arguments: &str) -> serde_json::Value {
        let on_one_core = |code: &str| {
            let mut command = workspace.program(&*PYTHON);
            command.args(["-c", &format!("import os, time\nos.sched_setaffinity(0, [max(os.sched_getaffinity(0))])\n{code}")]);
            command
        };
        let spin = "os.setsid()\nend = time.time() + 60\nwhile time.time() < end: pass";
        let _crowd: Vec<Started> =
            (0..5).map(|_| Started(on_one_core(spin).spawn().unwrap())).collect();
        let judge = on_one_core(&format!(
            "os.execvp('sylver-judge', 'x match {arguments} --json {FLAGS}'.split())"
        ));
        workspace.finish(judge, "").json()["games"][0].clone()
    }
}

#[test]
fn a_suspended_judge_costs_a_bot_nothing() {
    let workspace = Workspace::with(FLAGS);
    let mut judge = workspace.start("match waits_for_a_file.py largest.py --clock 2 --json");
    let home = workspace.home_with("started");
    judge.signal(Signal::SIGSTOP);
    std::fs::write(home.join("go"), "").unwrap();
    std::thread::sleep(Duration::from_millis(2500));
    judge.signal(Signal::SIGCONT);
    let document: serde_json::Value =
        serde_json::from_reader(judge.0.stdout.take().unwrap()).unwrap();
    assert_eq!(document["games"][0]["reason"], "named_one", "{document}");
}
