//! `--preload`: what is particular to forked processes. Their promises are tested in `promises`.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::interpreters::{installed, make_venv};
use crate::layers::{LANDLOCK, children_of, is_alive, refusing, without};
use crate::workspace::*;

const STARTS_A_THREAD: &str = "import threading, time\nstart = lambda: threading.Thread(target=time.sleep, args=[60]).start()\n";

/// A workspace whose `--python venv` has these modules.
fn with_modules(modules: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    let packages = make_venv(&workspace, &*PYTHON);
    for (name, source) in modules {
        workspace.write(&format!("{packages}/{name}.py"), source);
    }
    workspace
}

fn outputs(games: &[Value]) -> Vec<&str> {
    games.iter().flat_map(|game| [0, 1].map(|seat| text(&game["bots"][seat]["output"]))).collect()
}

#[test]
fn a_module_is_imported_once_and_what_a_bot_does_to_it_reaches_nobody() {
    let workspace = with_modules(&[("library", "import os\nborn, notes = os.urandom(8), []")]);
    let body = "import library\nprint(library.born, library.notes)\nlibrary.notes.append(1)\nreturn 1 if played else 5";
    workspace.bot("bot.py", body);
    let play = |flag| workspace.games(&format!("bot.py bot.py --games 30 --python venv {flag}"));
    let (forked, fresh) = (play("--preload library"), play(""));
    assert!(outputs(&forked).iter().all(|&it| it == output(&forked[0]) && it.ends_with(" []\n")));
    assert_ne!(output(&fresh[0]), output(&fresh[1]));
}

#[test]
fn each_game_and_seat_is_seeded_as_without_the_flag_and_its_own_seed_repeats_it() {
    let workspace = Workspace::new();
    workspace.bot(
        "bot.py",
        "import random\nprint(random.random(), hash('a'))\nreturn 1 if played else 5",
    );
    let play = |flags: &str| workspace.games(&format!("bot.py bot.py {flags}"));
    let (forked, fresh) = (play("--games 3 --seed 7 --preload random"), play("--games 3 --seed 7"));
    let [(draws, hashes), (fresh_draws, fresh_hashes)]: [(Vec<_>, Vec<_>); 2] = [&forked, &fresh]
        .map(|games| outputs(games).iter().flat_map(|it| it.split_once(' ')).unzip());
    assert_eq!(draws, fresh_draws);
    assert!(draws[0] != draws[1] && draws[0] != draws[2]);
    assert!(hashes.iter().all(|&it| it == hashes[0]) && fresh_hashes[0] != fresh_hashes[1]);
    let rules = [&forked, &fresh]
        .map(|it| json!([it[0]["rules"]["preload"], it[0]["rules"]["preload_hash_seed"]]));
    assert_eq!(rules, [json!([["random"], 1]), json!([[], null])]);
    let again = play(&format!("--seed {} --preload random", forked[2]["seed"]));
    assert_eq!(outputs(&again), outputs(&forked[2..]));
    workspace.run("match crashes.py @parity --games 2 --preload random").prints("--preload random");
}

#[test]
fn a_fork_has_what_a_fresh_process_has_and_nothing_of_another_game() {
    let body = "import os, resource, sys, tempfile\nhome = os.getcwd()\n\
        print(sorted(os.environ), {os.environ['HOME'], os.environ['TMPDIR'], tempfile.gettempdir()} == {home})\n\
        print([n for n in range(256) if os.path.exists('/proc/self/fd/%d' % n)], os.umask(0))\n\
        print([resource.getrlimit(n) for n in range(10)], os.getsid(0) == os.getpid(), sys.path[1:-1])\n\
        print([line for line in open('/proc/self/status') if line.startswith(('Cap', 'NoNew', 'Groups', 'SigIgn', 'SigBlk'))])\n\
        open('mine', 'w').close(), os.chmod('mine', 0o600), open('/dev/stderr', 'a').close()\n\
        def depth():\n    try: return 1 + depth()\n    except RecursionError: return 0\nprint(depth())\nreturn 1";
    for workspace in Workspace::for_each_user("") {
        workspace.bot("bot.py", body);
        let fresh = workspace.game("bot.py @parity");
        let forked = workspace.games("bot.py @parity --games 3 --preload shutil,tempfile");
        assert_eq!(fresh["reason"], "named_one", "{fresh}");
        assert_eq!(
            (output(&forked[2]), &forked[2]["sandbox"]),
            (output(&fresh), &fresh["sandbox"])
        );
    }
}

#[test]
fn a_forks_memory_holds_no_earlier_bots_code_or_seed() {
    let workspace = Workspace::new();
    // It prints how often each text is in its memory, without ever holding one whole.
    let search = "import ctypes, re\nmaps = [line.split() for line in open('/proc/self/maps')]\n\
        spans = [[int(end, 16) for end in line[0].split('-')] for line in maps if line[1] == 'rw-p' and line[4] == '0']\n\
        views = [(ctypes.c_char * (end - start)).from_address(start) for start, end in spans]\n\
        print(*[len({found for view in views for found in re.findall(pattern, view)}) for pattern in (rb'marker-[a-z]{5}-', rb'\"seed\":[0-9]{9,}')])\n\
        return 1 if played else 5";
    for name in ["alpha", "omega"] {
        workspace
            .bot(&format!("{name}.py"), &format!("nextMove.mark = 'marker-{name}-'\n{search}"));
    }
    let games = workspace.games("alpha.py omega.py --games 20 --seed 1 --preload re");
    assert!(
        outputs(&games).iter().all(|it| ["1 1\n", "1 0\n"].contains(it)),
        "{:?}",
        outputs(&games)
    );
}

#[test]
fn a_bot_with_a_module_of_a_preloaded_name_starts_afresh() {
    let workspace =
        with_modules(&[("library", "import helper"), ("helper", "WHOSE = 'installed'")]);
    let body = "import helper\nprint(helper.WHOSE, hash('a'))\nreturn 1 if played else 5";
    workspace
        .bot("own/bot.py", body)
        .write("own/helper.py", "WHOSE = 'own'")
        .bot("plain/bot.py", body);
    let line = "match own plain --python venv --preload library --json";
    let run =
        workspace.run(line).tells("own started afresh in each game, since it has a module helper");
    let printed = run.json()["games"].as_array().unwrap().clone();
    assert_eq!(outputs(&printed)[0].replace("own", "installed"), outputs(&printed)[1]);
    assert_has(outputs(&printed)[0], "own ");
    workspace.write("helper.py", "WHOSE = 'shared'");
    assert_has(
        output(&workspace.game("plain own --python venv --preload library --share helper.py")),
        "shared",
    );
}

#[test]
fn a_module_that_cannot_survive_a_fork_is_refused_by_name() {
    let (starts, restarts) = (
        format!("{STARTS_A_THREAD}start()"),
        format!("{STARTS_A_THREAD}import os\nos.register_at_fork(after_in_child=start)"),
    );
    let modules = [
        ("threads", &*starts, 2, "threads starts a thread"),
        ("opens", "kept = open(__file__)", 2, "opens keeps a file"),
        (
            "maps",
            "import ctypes, os\nopen('f', 'w').write('x')\nf = os.open('f', os.O_RDWR)\nctypes.CDLL(None).mmap(None, 1, 3, 1, f, None)\nos.close(f), os.remove('f')",
            2,
            "maps shared memory",
        ),
        ("writes", "open('cache', 'w').close()", 2, "writes files"),
        ("forks", "import os\nos.fork() or os._exit(0)", 2, "starts a process"),
        ("reads", "open('/etc/passwd')", 2, "PermissionError"),
        ("exits", "raise SystemExit(3)", 2, "cannot import exits: SystemExit"),
        ("large", "block = bytearray(3 << 30)", 2, "Raise --memory"),
        (
            "fills",
            "kept = []\ntry:\n for _ in range(3000): kept.append(bytes(1 << 20))\nexcept MemoryError: del kept[-3:]",
            2,
            "Raise --memory",
        ),
        ("aborts", "import os\nos.abort()", 3, "Python died"),
        ("restarts", &*restarts, 2, "restarts dies, starts a thread"),
        ("dies", "import os\nos.register_at_fork(after_in_child=os.abort)", 2, "in each fork"),
    ];
    let workspace = with_modules(&modules.map(|(name, source, ..)| (name, source)));
    workspace.write("beside.py", "");
    let absent = [
        ("beside", "", 2, "not a bot's own"),
        ("../x", "", 2, "as `import` does"),
        ("venv.__main__", "", 2, "not a library's name"),
    ];
    for (name, _, code, complaint) in modules.into_iter().chain(absent) {
        if complaint == "PermissionError" && !has_landlock() {
            say_skipped();
            continue;
        }
        let run = workspace.run(&format!("match @parity @parity --python venv --preload {name}"));
        assert_eq!(run.exits(code).tells(complaint).stdout, "");
    }
    let many = itertools::join((0..101).map(|number| format!("m{number}")), ",");
    workspace.run(&format!("match @parity @parity --preload {many}")).exits(2).tells("at most 100");
}

#[test]
fn a_layer_that_cannot_go_on_after_a_fork_refuses_the_flag_and_a_missing_one_does_not() {
    use seccompiler::{SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompRule};
    let workspace = Workspace::new();
    let line = "match @parity @parity --preload random";
    workspace
        .finish(without(&[LANDLOCK], workspace.command(line)), "")
        .exits(0)
        .tells("no landlock");
    let adopting = libc::PR_SET_CHILD_SUBREAPER as u64;
    let adopting = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, adopting);
    let rules = [(libc::SYS_prctl, vec![SeccompRule::new(vec![adopting.unwrap()]).unwrap()])];
    let run = workspace.finish(refusing(rules.into(), workspace.command(line)), "");
    assert_eq!(run.exits(3).tells("--preload cannot be used here").stdout, "");

    let breaks =
        "import ctypes\nctypes.CDLL = lambda *_, **__: type('', (), {'syscall': lambda *_: -1})";
    let workspace = with_modules(&[("breaks", breaks)]);
    let run = workspace.run("match @parity @parity --python venv --preload breaks");
    assert_eq!(run.exits(3).tells("--preload cannot be used here").tells("system call").stdout, "");
}

#[test]
fn a_template_that_dies_is_the_judges_fault_and_no_bots() {
    let workspace = Workspace::new();
    let line = "match waits_for_a_file.py @parity --games 1000 --preload random --out results";
    workspace.bot(
        "waits_for_a_file.py",
        "import time\nopen('started', 'w').close()\ntime.sleep(0.2)\nreturn 1",
    );
    let mut judge = workspace.start(line);
    workspace.home_with("started");
    let children = children_of(&judge);
    let is_template = |pid: &&i32| {
        let home = std::fs::read_link(format!("/proc/{pid}/cwd")).unwrap_or_default();
        let leads = nix::unistd::getpgid(Some(Pid::from_raw(**pid))) == Ok(Pid::from_raw(**pid));
        leads && home.to_string_lossy().contains("/template-")
    };
    // A spare that has just been taken can look the same, but it is younger.
    let template = children.iter().filter(is_template).min().unwrap();
    kill(Pid::from_raw(*template), Signal::SIGKILL).unwrap();
    assert_eq!(judge.0.wait().unwrap().code(), Some(3));
    assert!(workspace.stored("results").iter().all(|game| game["reason"] == "named_one"));
    assert!(!children.into_iter().any(is_alive) && workspace.leftovers().is_empty());
}

#[test]
fn many_jobs_share_one_template_and_no_fork_is_lost() {
    let line =
        "largest.py largest.py --opening 4,5 --max-move 99 --games 600 --jobs 6 --preload os";
    let games = Workspace::new().games(line);
    assert!(games.len() == 600 && games.iter().all(|game| game["reason"] == "forced_one"));
}

#[test]
fn a_stored_run_keeps_its_modules_however_they_are_typed() {
    let workspace = Workspace::new();
    let line = "tournament @random_mover @theorist --games 2 --rounds 1 --out league";
    workspace.run(&format!("{line} --preload random,math")).exits(0);
    workspace.run(&format!("{line} --preload 'random; math ' --preload math,")).exits(0);
    workspace.run(line).exits(0).tells("keeping --preload math,random");
    workspace
        .run(&format!("{line} --preload os"))
        .exits(2)
        .tells("preload was [\"math\",\"random\"]");
    workspace.run("tournament @random_mover @theorist @parity --out league --update").exits(0);
    assert!(workspace.stored("league").iter().all(|game| game["rules"]["preload_hash_seed"] == 1));
    workspace.run("replay league 1").exits(0);
    workspace.run("check @parity --preload random --max-move 2000").exits(0);
    workspace.write("rubric.toml", "[puzzles]\nweight = 0\n[games]\nweight = 0");
    let grade = |rest| workspace.run(&format!("grade --rubric rubric.toml --out marks {rest}"));
    grade("resigns.py --preload random").exits(0);
    grade("crashes.py").exits(0).tells("keeping --preload random");
}

#[test]
fn a_run_that_goes_on_imports_suggests_the_flag_and_one_that_goes_on_a_bots_own_start_does_not() {
    let burn =
        "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass\n";
    let workspace =
        with_modules(&[("slow", burn), ("threads", &format!("{burn}{STARTS_A_THREAD}\nstart()"))]);
    let resigns = "def nextMove(a, b): return 1";
    workspace.write("imports.py", format!("import slow, sys\n{resigns}"));
    workspace.write("thinks.py", format!("{burn}{resigns}"));
    let play = |bot: &str| workspace.run(&format!("match {bot} @parity --games 9 --python venv"));
    let advice =
        play("imports.py").tells("A new run would save most of that with --preload ").stderr;
    assert!(advice.contains("slow") && !advice.contains("sys"), "{advice}");
    play("imports.py --preload os").tells("--preload os,").tells("slow");
    workspace.write("unforkable.py", format!("import threads\n{resigns}"));
    for quiet in ["thinks.py", "imports.py --preload slow", "unforkable.py"] {
        assert!(!play(quiet).stderr.contains("--preload"));
    }
}

#[test]
#[ignore = "needs a Python with numpy and scipy in SYLVER_TEST_NUMPY"]
fn numpy_is_seeded_afresh_in_each_fork() {
    let (workspace, python) = (Workspace::new(), installed("SYLVER_TEST_NUMPY"));
    let line = format!("uses_numpy.py @parity --opening 4,5 --games 3 --seed 1 --python {python}");
    let forked = workspace.games(&format!("{line} --preload numpy,scipy.linalg,sklearn"));
    assert_eq!(outputs(&forked), outputs(&workspace.games(&line)));
    assert_ne!(output(&forked[0]), output(&forked[2]));
}

#[test]
fn a_fork_that_is_still_locking_itself_in_dies_with_the_judge() {
    // This holds a fork between the judge's order and the call that sets its parent-death signal.
    let delays = "import os, time\nfrom sylver_harness.template import _Kernel\ncall = _Kernel.call\n\
        def late(*arguments):\n    _Kernel.call, judge = call, os.getppid()\n    \
        open('draft', 'w').write(str(os.getpid()))\n    os.rename('draft', 'pid')\n    \
        [time.sleep(0.01) for _ in range(6000) if os.getppid() == judge]\n    call(*arguments)\n\
        _Kernel.call = late";
    let workspace = with_modules(&[("delays", delays)]);
    let judge = workspace.start("match @parity @parity --python venv --preload delays");
    let pid = std::fs::read_to_string(workspace.home_with("pid").join("pid")).unwrap();
    let pid = pid.parse().unwrap();
    drop(judge);
    let has_died = (0..1000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        !is_alive(pid)
    });
    if !has_died {
        kill(Pid::from_raw(pid), Signal::SIGKILL).unwrap();
    }
    assert!(has_died);
}
