//! What is charged to a bot, and what is not. Bounds are loose where a busy machine could
//! stretch them; the exact arithmetic has unit tests.

use std::time::Duration;

use nix::sys::signal::Signal;

use crate::desk::*;

fn seconds(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn an_endless_loop_loses_when_its_clock_ends() {
    let game = Desk::new().game("loops.py largest.py --clock 0.5");
    assert_lost(&game, "timeout", "it has 0.5 s for the whole game");
    assert!((0.5..2.0).contains(&seconds(&game["forfeit"]["time"])), "{game}");
    assert_eq!(output(&game), "thinking\n");
}

#[test]
fn the_clock_runs_for_the_whole_game_and_counts_sleep() {
    let game = Desk::new().game("sleeps.py largest.py --opening 11,13 --clock 1");
    assert_lost(&game, "timeout", "ran out of time");
    assert!(!game["moves"].as_array().unwrap().is_empty());
}

#[test]
fn loading_is_off_the_clock() {
    let desk = Desk::new();
    desk.write("bot.py", "import time\ntime.sleep(1.2)\ndef nextMove(a, b): return 1");
    assert_eq!(desk.game("bot.py largest.py --clock 1")["reason"], "named_one");
}

#[test]
fn the_third_argument_is_the_time_left_or_the_time_used() {
    let desk = Desk::new();
    desk.bot("bot.py", "print(time)\nreturn 11 if len(played) == 2 else 1");
    for (flag, at_start, sign) in [("", 30.0, -1.0), ("--time-arg used", 0.0, 1.0)] {
        let game = desk.game(&format!("bot.py largest.py --opening 4,5 {flag}"));
        let seen: Vec<f64> = output(&game).lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(seen[0], at_start);
        assert!((seen[1] - at_start - sign * seconds(&game["times"][0])).abs() < 1e-9);
    }
}

#[cfg(target_os = "linux")]
mod with_cpu_time {
    use super::*;

    #[test]
    fn the_cpu_clock_does_not_charge_sleep_but_has_a_backstop() {
        let desk = Desk::new();
        assert_eq!(
            desk.game("sleeps.py largest.py --opening 4,5 --clock 0.5 --clock-kind cpu")["reason"],
            "forced_one"
        );
        assert_lost(
            &desk.game("loops.py largest.py --clock 0.2 --clock-kind cpu"),
            "timeout",
            "ran out of time",
        );
        assert_lost(
            &desk.game("hangs.py largest.py --clock 0.2 --clock-kind cpu"),
            "timeout",
            "slept or blocked",
        );
    }

    #[test]
    fn threads_are_charged_all_their_cpu_time() {
        let game = Desk::new().game("hashes_in_threads.py largest.py");
        let used: f64 = output(&game).trim().parse().unwrap();
        assert!(seconds(&game["times"][0]) > 0.9 * used, "{game}");
    }

    #[test]
    fn a_crowded_core_costs_a_bot_nothing() {
        let desk = Desk::new();
        // The judge, both bots and five busy loops share one core, so that 0.2 s of thought
        // takes longer than the whole allowance, at start-up and on the clock.
        let think =
            "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass\n";
        desk.bot("bot.py", &format!("{think}return 1"))
            .write("bot.py", format!("{think}{}", desk.read("bot.py")));
        let on_one_core = |code: &str| {
            let mut command = desk.program(&*PYTHON);
            command.args(["-c", &format!("import os, time\nos.sched_setaffinity(0, [max(os.sched_getaffinity(0))])\n{code}")]);
            command
        };
        let spin = "os.setsid()\nend = time.time() + 60\nwhile time.time() < end: pass";
        let _crowd: Vec<Started> =
            (0..5).map(|_| Started(on_one_core(spin).spawn().unwrap())).collect();
        let judge = on_one_core(
            "os.execvp('sylver-judge', 'x match bot.py @parity --clock 0.8 --startup 0.8 --json'.split())",
        );
        assert_eq!(desk.finish(judge, "").json()["games"][0]["reason"], "named_one");
    }
}

#[test]
fn a_suspended_judge_costs_a_bot_nothing() {
    let desk = Desk::new();
    let mut judge = desk.start("match waits_for_a_file.py largest.py --clock 2 --json");
    let home = desk.home_with("started");
    judge.signal(Signal::SIGSTOP);
    std::fs::write(home.join("go"), "").unwrap();
    std::thread::sleep(Duration::from_millis(2500));
    judge.signal(Signal::SIGCONT);
    let document: serde_json::Value =
        serde_json::from_reader(judge.0.stdout.take().unwrap()).unwrap();
    assert_eq!(document["games"][0]["reason"], "named_one", "{document}");
}
