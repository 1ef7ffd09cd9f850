//! What is particular to forked processes. Their promises are tested in `promises`.

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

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

/// The start of a bot that prints whether its process was forked.
const TELLS_ITS_START: &str = "print('sylver_harness.template' in __import__('sys').modules)\n";
const RESIGNS: &str = "def nextMove(played, remaining): return 1\n";

/// What `bot.py` printed in each game against a built-in player that needs no Python.
fn printed(workspace: &Workspace, flags: &str) -> Vec<String> {
    let games = workspace.games(&format!("bot.py @champion --opening 4,5 --games 6 {flags}"));
    let of_bot = |game: &Value| {
        let mut bots = game["bots"].as_array().unwrap().iter();
        text(&bots.find(|bot| bot["name"] == "bot").unwrap()["output"]).trim().to_owned()
    };
    games.iter().map(of_bot).collect()
}

#[test]
fn a_run_of_more_than_a_few_games_forks_without_a_flag() {
    needs_landlock!();
    let workspace = Workspace::new();
    workspace.write("bot.py", format!("{TELLS_ITS_START}{RESIGNS}"));
    assert_eq!(printed(&workspace, ""), ["False", "False", "False", "True", "True", "True"]);
    assert_eq!(printed(&workspace, "--preload none"), ["False"; 6]);
    let line = "match bot.py bot.py --games 6 --sandbox best-effort --json";
    let run = workspace.finish(without(&[LANDLOCK], workspace.command(line)), "");
    assert_eq!(output(&run.exits(0).json()["games"][5]), "False\n");
    workspace.run("match bot.py bot.py --preload none,os").exits(2).tells("cannot be combined");
}

#[test]
fn a_known_library_is_preloaded_only_for_a_bot_that_imports_it_before_its_own_code() {
    needs_landlock!();
    // This stands for the real library. It keeps the process and the setting that it was imported with.
    let library = "import os\npid, setting = os.getpid(), os.environ.get('SETTING')";
    let workspace = with_modules(&[("sortedcontainers", library), ("unknown", "")]);
    let report = "import os, sys\nit = sys.modules.get('sortedcontainers')\n\
        print(it and (it.pid != os.getpid(), it.setting))\n";
    workspace.write("helper.py", "import sortedcontainers");
    workspace.write("rival.py", format!("import sortedcontainers\n{RESIGNS}"));
    for (start, flags, expected) in [
        ("'A docstring'\nimport math, sortedcontainers", "", "(True, None)"),
        ("import helper", "", "(True, None)"),
        ("import sortedcontainers", "--param bot.SETTING=given", "(True, 'given')"),
        ("import os\nos.environ['SETTING'] = 'own'\nimport sortedcontainers", "", "(False, 'own')"),
        ("import unknown, sortedcontainers", "", "(False, None)"),
        ("import unknown, sortedcontainers", "--preload unknown", "(True, None)"),
        ("", "--preload sortedcontainers", "None"),
    ] {
        workspace.write("bot.py", format!("{start}\n{report}{RESIGNS}"));
        assert_eq!(printed(&workspace, &format!("--python venv {flags}"))[5], expected, "{start}");
    }
    let cells = [
        "!pip install sortedcontainers",
        "%matplotlib inline\nimport sortedcontainers",
        report,
        RESIGNS,
    ];
    let cells = cells.map(|source| serde_json::json!({"cell_type": "code", "source": source}));
    workspace.write("book.ipynb", serde_json::json!({"cells": cells, "nbformat": 4}).to_string());
    let games = workspace.games("book.ipynb @champion --opening 4,5 --games 5 --python venv");
    assert_eq!(output(&games[4]), "(True, None)\n");
    assert_eq!(output(&workspace.games("bot.py rival.py --games 9 --python venv")[8]), "None\n");
}

#[test]
#[ignore = "slow"]
fn a_library_that_a_fork_would_change_is_imported_afresh_with_no_message() {
    let draws = "import random\nrandom.random()";
    for library in [&format!("{STARTS_A_THREAD}start()"), "kept = open(__file__)", draws] {
        let workspace =
            with_modules(&[("mpmath", &format!("{library}\nimport os\npid = os.getpid()"))]);
        let bot = "import mpmath, os, random\nprint(mpmath.pid == os.getpid(), random.random())\n";
        workspace.write("bot.py", format!("{bot}{RESIGNS}"));
        let play = |flag| printed(&workspace, &format!("--python venv --seed 1 {flag}"));
        assert_eq!(play(""), play("--preload none"));
        let told = workspace.run("match bot.py bot.py --games 3 --python venv").exits(0).stderr;
        assert!(!told.contains("preload") && !told.contains("fork"), "{told}");
    }
}

#[test]
fn a_named_module_is_imported_once_and_what_a_bot_does_to_it_reaches_nobody() {
    let workspace = with_modules(&[("library", "import os\nborn, notes = os.urandom(8), []")]);
    let body = "import library\nprint(library.born, library.notes)\nlibrary.notes.append(1)\nreturn 1 if played else 5";
    workspace.bot("bot.py", body);
    let play = |flag| workspace.games(&format!("bot.py bot.py --games 30 --python venv {flag}"));
    let (forked, fresh) = (play("--preload library"), play(""));
    assert!(outputs(&forked).iter().all(|&it| it == output(&forked[0]) && it.ends_with(" []\n")));
    assert_ne!(output(&fresh[28]), output(&fresh[29]));
}

#[test]
fn random_numbers_string_hashing_and_stored_rules_are_the_same_however_a_bot_starts() {
    let workspace = Workspace::new();
    let body = "def nextMove(played, remaining):\n    print(random.random(), hash('a'))\n    return 1 if played else 5";
    workspace.write("bot.py", format!("import random\n{body}"));
    let play = |flags: &str| workspace.games(&format!("bot.py bot.py {flags}"));
    let fresh = play("--games 6 --seed 7 --preload none");
    for flag in ["", "--preload random"] {
        let other = play(&format!("--games 6 --seed 7 {flag}"));
        assert_eq!((outputs(&other), &other[5]["rules"]), (outputs(&fresh), &fresh[5]["rules"]));
    }
    let (draws, hashes): (Vec<_>, Vec<_>) =
        outputs(&fresh).into_iter().flat_map(|it| it.split_once(' ')).unzip();
    assert!(draws[0] != draws[1] && draws[0] != draws[2]);
    assert!(hashes.iter().all(|&it| it == hashes[0]));
    assert_eq!(outputs(&play(&format!("--seed {}", fresh[4]["seed"]))), outputs(&fresh[4..5]));
}

#[test]
#[ignore = "slow"]
fn a_fork_has_as_much_memory_and_as_long_to_start_as_a_fresh_process() {
    let burn = |seconds| {
        format!(
            "import time\nend = time.process_time() + {seconds}\nwhile time.process_time() < end: pass\n"
        )
    };
    let workspace = with_modules(&[("large", "block = bytes(100 << 20)"), ("slow", &burn(0.4))]);
    let count = "kept = []\ntry:\n    for _ in range(9999): kept.append(bytes(1 << 18))\n\
        except MemoryError: count = len(kept)\nkept.clear()\nprint(count)\n";
    for start in ["import large\n", ""] {
        workspace.write("bot.py", format!("{start}{count}{RESIGNS}"));
        let blocks = |modules| -> i64 {
            let flags = format!("--python venv --memory 256M --preload {modules}");
            printed(&workspace, &flags)[0].parse().unwrap()
        };
        let (forked, fresh) = (blocks("large"), blocks("none"));
        assert!((forked - fresh).abs() <= 6, "{forked} and {fresh} blocks of 256 KB");
    }
    workspace.write("bot.py", format!("import slow\n{}{RESIGNS}", burn(0.8)));
    for modules in ["slow", "none"] {
        let line = format!("bot.py @champion --python venv --startup 1 --preload {modules}");
        assert_eq!(workspace.game(&line)["reason"], "load_error");
    }
}

#[test]
#[ignore = "slow"]
fn more_lists_of_imports_than_there_may_be_templates_still_play() {
    let workspace = Workspace::new();
    let modules = "abc array bisect cmath copy csv enum heapq json math re string";
    for module in modules.split(' ') {
        workspace.write(&format!("bots/uses_{module}.py"), format!("import {module}\n{RESIGNS}"));
    }
    let bots = itertools::join(modules.split(' ').map(|it| format!("bots/uses_{it}.py")), " ");
    workspace
        .run(&format!("tournament {bots} --games 2 --rounds 1 --jobs 3 --out league"))
        .exits(0);
    let games = workspace.stored("league");
    assert!(games.len() == 132 && games.iter().all(|game| game["reason"] == "named_one"));
    assert!(workspace.leftovers().is_empty());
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
        // glibc changes how it handles one signal once the judge has a second thread.
        let fresh = &workspace.games("bot.py @parity --games 2 --jobs 2 --preload none")[0];
        let forked = workspace.games("bot.py @parity --games 3 --preload shutil,tempfile");
        assert_eq!(fresh["reason"], "named_one", "{fresh}");
        assert_eq!((output(&forked[2]), &forked[2]["sandbox"]), (output(fresh), &fresh["sandbox"]));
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
    let body = "import library, helper\nprint(helper.WHOSE, hash('a'))\nreturn 1 if played else 5";
    workspace
        .bot("own/bot.py", body)
        .write("own/helper.py", "WHOSE = 'own'")
        .bot("plain/bot.py", body);
    let line = "match own plain --python venv --preload library --json";
    let printed = workspace.run(line).json()["games"].as_array().unwrap().clone();
    assert_eq!(outputs(&printed)[0].replace("own", "installed"), outputs(&printed)[1]);
    assert_has(outputs(&printed)[0], "own ");
    workspace.write("helper.py", "WHOSE = 'shared'");
    assert_has(
        output(&workspace.game("plain own --python venv --preload library --share helper.py")),
        "shared",
    );
}

#[test]
#[ignore = "slow"]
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
fn where_a_fork_cannot_lock_itself_in_bots_start_afresh() {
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
    workspace.write("bot.py", format!("import math\n{TELLS_ITS_START}{RESIGNS}"));
    let command = workspace.command("match bot.py bot.py --preload math --json");
    let run = workspace.finish(refusing(rules.into(), command), "").exits(0);
    assert_eq!(output(&run.json()["games"][0]), "False\n");

    let breaks =
        "import ctypes\nctypes.CDLL = lambda *_, **__: type('', (), {'syscall': lambda *_: -1})";
    let workspace = with_modules(&[("breaks", breaks)]);
    workspace.write("bot.py", format!("import breaks\n{TELLS_ITS_START}{RESIGNS}"));
    assert_eq!(printed(&workspace, "--python venv --preload breaks"), ["False"; 6]);
}

#[test]
fn a_run_goes_on_if_its_template_dies() {
    let workspace = Workspace::new();
    let line =
        "match waits_for_a_file.py waits_for_a_file.py --games 20 --preload random --out results";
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
    assert_eq!(judge.0.wait().unwrap().code(), Some(0));
    let games = workspace.stored("results");
    assert!(games.len() == 20 && games.iter().all(|game| game["reason"] == "named_one"));
    assert!(!children.into_iter().any(is_alive) && workspace.leftovers().is_empty());
}

#[test]
#[ignore = "slow"]
fn many_jobs_share_one_template_and_no_fork_is_lost() {
    let line = "largest.py largest.py --opening 4,5 --max-move 99 --games 300 --jobs 6";
    let games = Workspace::new().games(line);
    assert!(games.len() == 300 && games.iter().all(|game| game["reason"] == "forced_one"));
}

#[test]
#[ignore = "slow"]
fn the_flag_may_change_while_a_tournament_or_a_grading_goes_on() {
    let workspace = Workspace::new();
    let line = "tournament @random_mover @theorist --games 2 --rounds 1 --out league";
    for flag in ["--preload 'random; math ' --preload math,", "", "--preload NONE"] {
        assert!(!workspace.run(&format!("{line} {flag}")).exits(0).stderr.contains("preload"));
    }
    let update = "tournament @random_mover @theorist @parity --out league --update --preload os";
    workspace.run(update).exits(0);
    workspace.run("replay league 1 --preload none").exits(0);
    workspace.write(
        "rubric.toml",
        "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 1",
    );
    let grade = |rest| workspace.run(&format!("grade --rubric rubric.toml --out marks {rest}"));
    grade("resigns.py --preload random").exits(0);
    grade("crashes.py --preload none").exits(0);
}

#[test]
#[ignore = "needs a Python with numpy, scipy and sympy in SYLVER_TEST_NUMPY"]
fn real_libraries_are_seeded_alike_in_a_fork_and_in_a_fresh_process() {
    let (workspace, python) = (Workspace::new(), installed("SYLVER_TEST_NUMPY"));
    let bot = "import random\nimport numpy as np, sympy\nfrom scipy import linalg\n\
        print(random.random(), np.random.rand(), sympy.randprime(1, 10**9))\n";
    workspace.write("bot.py", format!("{bot}{RESIGNS}"));
    let play = |flag| printed(&workspace, &format!("--seed 1 --python {python} {flag}"));
    let forked = play("");
    assert_eq!(forked, play("--preload none"));
    assert_ne!(forked[4], forked[5]);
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
    workspace.write("bot.py", format!("import delays\n{RESIGNS}"));
    let judge = workspace.start("match bot.py bot.py --python venv --preload delays");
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
