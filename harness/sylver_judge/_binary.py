"""Finds and starts the binary, and turns arguments into its words."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any, Iterable, List, Mapping

from ._errors import JudgeError

# These take a list by being repeated. The others take it with commas.
_REPEATED = ("share", "student", "starter", "entry", "param", "bot_clock", "vary", "export")


def find() -> str:
    """Finds the binary. It never searches PATH, where another version may come first."""
    named = os.environ.get("SYLVER_JUDGE")
    if named:
        return named
    packages = Path(__file__).absolute().parents[1]
    # PREFIX/lib/pythonX.Y/site-packages, or else `pip install --target`.
    prefix = packages.parent.parent.parent if packages.name.endswith("-packages") else packages
    for folder in (str(prefix / "bin"), sysconfig.get_path("scripts")):
        binary = os.path.join(folder, "sylver-judge")
        if os.path.isfile(binary):
            return binary
    raise JudgeError(
        "cannot find the sylver-judge binary. Install the wheel again, or set SYLVER_JUDGE to "
        "the binary's path"
    )


def start(words: List[str], **options: Any) -> "subprocess.Popen[bytes]":
    if "sylver_harness.session" in sys.modules and "SYLVER_MAX_MOVE" in os.environ:
        raise JudgeError(
            "a bot cannot use sylver_judge while it is being judged. It can import sylver_rules, "
            "which makes moves and observations"
        )
    binary = find()
    try:
        return subprocess.Popen([binary, *words], env={**os.environ, "NO_COLOR": "1"}, **options)
    except OSError as error:
        raise JudgeError("cannot start %s: %s" % (binary, error)) from error


def word(value: object) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    return ",".join(map(str, value)) if isinstance(value, Iterable) else str(value)


def _pairs(mapping: Mapping[object, object]) -> List[str]:
    """{"mine": {"DEPTH": 3}} gives mine.DEPTH=3. None takes a parameter away."""
    pairs = []
    for key, value in mapping.items():
        if isinstance(value, Mapping):
            pairs += [word(key) + "." + pair for pair in _pairs(value)]
        else:
            pairs.append(word(key) + "=" + ("" if value is None else word(value)))
    return pairs


def flags(options: Mapping[str, object]) -> List[str]:
    """`max_move=100` is `--max-move=100`, `pass_=50` is `--pass=50`, and
    `vary={"DEPTH": [1, 2]}` is `--vary=DEPTH=1,2`."""
    words = []
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Mapping):
            words += [flag + "=" + pair for pair in _pairs(value)]
        elif name in _REPEATED and isinstance(value, (list, tuple, set)):
            words += [flag + "=" + word(one) for one in value]
        elif value is not None and value is not False and not (name == "preload" and not value):
            words.append(flag + "=" + word(value))
    return words
