"""The conversation with the judge, in a browser. Pyodide runs it in a worker, which cannot wait
for a request, so the worker calls `serve` with each one.

It is imported once, before the snapshot from which every game's interpreter starts.
"""

import importlib
import os
import signal
import sys
from typing import Callable, Tuple

from . import BUILTINS as __builtins__  # type: ignore[no-redef]  # noqa: F401
from .session import GREETING, Reserve, Session
from .wire import json_scanner

# Pyodide compiles a module each time that it is imported. These are in the snapshot, so that
# neither a fault's report nor the usual imports of a bot wait for that.
_COMPILED_ONCE = """.causes .failed_cells .faults .interrupt .notebook .project
    bisect collections copy dataclasses fractions heapq json pickle random traceback""".split()
for _name in _COMPILED_ONCE:
    importlib.import_module(_name, __package__)


def _forget_namesakes(folder: str) -> None:
    """Pyodide starts with many modules imported, which would hide a bot's own queue.py."""
    for _, folders, files in os.walk(folder):
        for name in folders + [file[:-3] for file in files if file.endswith(".py")]:
            spec = getattr(sys.modules.get(name), "__spec__", None)
            if spec and spec.has_location:
                del sys.modules[name]


def _add_timers(set_alarm: "Callable[[int, float, float], float]") -> None:
    """Pyodide has none. Bots keep deadlines with them, and so does the loading of a notebook."""
    signals = [signal.SIGALRM, signal.SIGVTALRM, signal.SIGPROF]

    def setitimer(which: int, seconds: float, interval: float = 0.0) -> "Tuple[float, float]":
        return set_alarm(int(signals[which]), seconds, interval), 0.0

    def alarm(seconds: int) -> int:
        return round(setitimer(0, seconds)[0])

    vars(signal).update(setitimer=setitimer, alarm=alarm)


def start(
    home: str, cap: int, set_alarm: "Callable[[int, float, float], float]"
) -> "Callable[[str], str]":
    _add_timers(set_alarm)
    os.chdir(home)
    os.environ.update(HOME=home, TMPDIR=home, SYLVER_MAX_MOVE=str(cap))
    # The real judge has no modules that lead to JavaScript.
    sys.meta_path[:] = [it for it in sys.meta_path if type(it).__name__ != "JsFinder"]
    for name in [name for name in sys.modules if name.partition(".")[0] in ("js", "pyodide_js")]:
        del sys.modules[name]
    _forget_namesakes(home)
    harness = __file__.rsplit("/", 2)[0]
    installed = [folder for folder in sys.path if folder not in ("", harness)]
    sys.path[:] = [harness, *installed]
    reserve, session, scan = Reserve(), Session(), json_scanner()
    reserve.hold_files()

    def serve(line: str) -> str:
        if not line:
            return GREETING.decode()
        request = scan(line, 0)[0]
        try:
            if "load" not in request:
                return session.play(request).decode()
            load = {**request["load"], "path": installed, "prefix": sys.prefix}
            return session.load(load).decode()
        except BaseException as error:
            ending = error
        return session.fault(ending, reserve).decode()

    return serve
