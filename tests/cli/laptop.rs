//! A bot that works on its author's machine but not here is told why.

use serde_json::{Value, json};

use crate::interpreters::installed;
use crate::workspace::*;

const SEVEN: &str = "def nextMove(a, b): return 7\n";

/// Gives the cause of the first seat's forfeit, or null.
fn cause(workspace: &Workspace, arguments: &str) -> Value {
    workspace.game(&format!("{arguments} resigns.py"))["bots"][0]["cause"].take()
}

#[test]
fn reading_the_keyboard_is_explained() {
    let workspace = Workspace::new();
    for reads in [
        "n = input('n? ')",
        "import sys; n = int(sys.stdin.readline())",
        "import sys; n = sys.stdin.read().split()[0]",
        "while True:\n  try: n = int(input())\n  except: pass",
    ] {
        let game = workspace.write("a.py", format!("{reads}\n{SEVEN}")).game("a.py resigns.py");
        assert_lost(&game, "load_error", "under `if __name__ == \"__main__\":`");
        assert_lost(
            &workspace.bot("a.py", reads).game("a.py resigns.py"),
            "crash",
            "Remove input()",
        );
    }
    let earlier = "import sys\nsys.stdin.read()\ndef nextMove(a, b): return int('x')";
    for source in [earlier, "import pickle\npickle.loads(b'')"] {
        let cause = cause(workspace.write("a.py", source), "a.py");
        assert!(cause["kind"] == "raised" && cause["hint"].is_null(), "{cause}");
    }
}

#[test]
fn a_file_in_another_encoding_is_explained() {
    let workspace = Workspace::new();
    let utf16 = "\u{feff}n = 7\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for source in [b"n = 'caf\xe9'\n".to_vec(), b"\xb2\xdf\xc2\xd4 = 7\n".to_vec(), utf16] {
        workspace.write("a.py", &source).write("b/helper.py", &source);
        assert_eq!(cause(&workspace, "a.py")["hint"], json!({"source_encoding": "a.py"}));
        let game =
            workspace.write("b/bot.py", format!("import helper\n{SEVEN}")).game("b resigns.py");
        assert_lost(&game, "load_error", "helper.py is not saved as UTF-8");
    }
    workspace.write("a.py", b"# coding: cp1252\nn = 'caf\xe9' +\n");
    assert_eq!(cause(&workspace, "a.py")["hint"], Value::Null);
    workspace.write("c/book.txt", b"caf\xe9").bot("c/bot.py", "open('book.txt').read()");
    assert_lost(&workspace.game("c resigns.py"), "crash", "Save the data file as UTF-8");
}

#[test]
#[ignore = "slow"]
fn a_module_in_the_wrong_case_is_not_taken_for_a_missing_library() {
    let workspace = Workspace::new();
    workspace.write("b/tactics.py", "").write("b/pack/__init__.py", "").write("b/pack/Book.py", "");
    for (import, spelling) in [
        ("import Tactics", "tactics"),
        ("import Random", "random"),
        ("from Math import gcd", "math"),
        ("import Numpy as np", "numpy"),
        ("import numericalsemigrouplite", "numericalSemigroupLite"),
        ("import PACK.Book", "pack"),
        ("import pack.book", "pack.Book"),
        ("from pack import book", "pack.Book"),
    ] {
        workspace.write("b/bot.py", format!("{import}\n{SEVEN}"));
        for path in ["b", "b/bot.py"] {
            let cause = cause(&workspace, path);
            assert_eq!(cause["hint"], json!({"wrong_case": spelling}), "{import} in {path}");
            assert_eq!(cause.get("module"), None);
        }
    }
    let cause = cause(workspace.bot("a.py", "import no_such_library.part"), "a.py");
    assert!(cause["hint"]["not_installed"].is_string() && cause["module"] == "no_such_library");
}

/// Code, and the minor version of Python that it needs.
const FEATURES: [(&str, u8); 27] = [
    ("from __future__ import annotations", 7),
    ("import dataclasses", 7),
    ("if (n := 1): pass", 8),
    ("def f(a, /): pass", 8),
    ("n = 1; f'{n=}'", 8),
    ("from math import isqrt", 8),
    ("import functools\n@functools.lru_cache\ndef f(): pass", 8),
    ("with (open(__file__) as a,\n      open(__file__) as b): pass", 9),
    ("def f(moves: list[int]): pass\nf.__annotations__", 9),
    ("import math; math.gcd(2, 4, 6)", 9),
    ("import functools; functools.cache", 9),
    ("match 1:\n    # A comment\n    case 1: pass", 10),
    ("n = int | None", 10),
    ("(5).bit_count()", 10),
    ("zip([], [], strict=True)", 10),
    ("try: pass\nexcept* OSError: pass", 11),
    ("import tomllib", 11),
    ("from typing import Self", 11),
    ("type Moves = int", 12),
    ("def f[T](a: T): pass", 12),
    ("class A[T]: pass", 12),
    ("d = {'a': 1}; f\"{d[\"a\"]}\"", 12),
    ("f\"{'\\n'.join([])}\"", 12),
    ("from itertools import batched", 12),
    ("class A[T = int]: pass", 13),
    ("n = t'{1}'", 14),
    ("try: pass\nexcept OSError, KeyError: pass", 14),
];
/// No version of Python accepts these.
const SLIPS: [&str; 6] = [
    "print 'match x:' # (n := 1)",
    "print(f\"{1\", f\"{2}\")",
    "n = list[0] + 1",
    "try: pass\nexcept OSError, e pass",
    "import math; math.gdc",
    "n = 'don't'",
];

fn assert_newer_features_are_named(python: &str) {
    let workspace = Workspace::new();
    let play = |code: &str| {
        workspace.write("a.py", format!("{code}\n{SEVEN}"));
        workspace.game(&format!("a.py resigns.py --python {python}"))
    };
    for (code, needed) in FEATURES {
        let game = play(code);
        let (found, cause) = (text(&game["rules"]["python"]), &game["bots"][0]["cause"]);
        let is_older = found.split('.').nth(1).unwrap().parse::<u8>().unwrap() < needed;
        let hint = json!({"needs_newer_python": {"needed": format!("3.{needed}"), "found": found}});
        assert!(if is_older { cause["hint"] == hint } else { cause.is_null() }, "{code}: {cause}");
    }
    SLIPS.iter().for_each(|code| assert_lost(&play(code), "load_error", "Fix the line"));
}

#[test]
#[ignore = "slow"]
fn a_feature_newer_than_this_python_is_explained() {
    assert_newer_features_are_named("python3");
}

#[test]
#[ignore = "needs Python 3.6 and the newest Python"]
fn a_newer_feature_is_explained_only_where_it_is_missing() {
    assert_newer_features_are_named(&installed("SYLVER_TEST_PYTHON36"));
    assert_newer_features_are_named(&installed("SYLVER_TEST_NEWEST"));
}
