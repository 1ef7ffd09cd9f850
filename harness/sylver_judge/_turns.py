"""What a function needs for one turn in its caller's process: a clock, and a bot's surroundings."""

import os
import random
import signal
import sys
import threading
import time
from typing import Any, Optional

# A function may catch the exception that stops it, so it is raised again this often.
_REMINDER_SECONDS = 0.1
_cpu_time = getattr(time, "thread_time", time.process_time)


class OutOfTime(BaseException):
    """Stops a function whose time has run out."""


def _time_waited() -> float:
    """The seconds for which this thread has waited for a core. Only Linux tells."""
    try:
        with open("/proc/thread-self/schedstat", "rb", buffering=0) as figures:
            return int(figures.read(100).split()[1]) / 1e9
    except (OSError, IndexError):
        return 0.0


class Stopwatch:
    """Times a turn as the judge would, and stops it at the end of its time if that is possible."""

    def __init__(self, allowed: float, counts_cpu_time: bool) -> None:
        self._allowed, self._counts_cpu_time = allowed, counts_cpu_time
        self._is_running = False
        self.seconds = 0.0

    def _read(self) -> float:
        return _cpu_time() if self._counts_cpu_time else time.perf_counter() - _time_waited()

    def _ring(self, *_: object) -> None:
        if self._is_running and self._read() - self._start >= self._allowed:
            raise OutOfTime("its time ran out here")

    def __enter__(self) -> None:
        # Only the main thread hears signals, and a test runner may be using the alarm already.
        self._has_alarm = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
            and signal.getitimer(signal.ITIMER_REAL)[0] == 0
        )
        if self._has_alarm:
            signal.signal(signal.SIGALRM, self._ring)
            signal.setitimer(signal.ITIMER_REAL, max(self._allowed, 1e-3), _REMINDER_SECONDS)
        self._start, self._is_running = self._read(), True

    def __exit__(self, *_: object) -> None:
        self._is_running = False
        self.seconds = max(self._read() - self._start, 0.0)
        if self._has_alarm:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)


class Surroundings:
    """Inside it, as in a bot's own process, SYLVER_MAX_MOVE holds the cap, and `random` and numpy's
    global generator follow a seed. Outside it they are the caller's, and are not disturbed."""

    def __init__(self, seed: int, max_move: int) -> None:
        self._seed = seed
        # Each of these holds whichever value is not in use.
        self._cap: Optional[str] = str(max_move)
        self._random = random.Random(seed).getstate()
        self._numpy: Any = None

    def _swap(self, *_: object) -> None:
        cap, self._cap = self._cap, os.environ.pop("SYLVER_MAX_MOVE", None)
        if cap is not None:
            os.environ["SYLVER_MAX_MOVE"] = cap
        state, self._random = self._random, random.getstate()
        random.setstate(state)
        numpy: Any = sys.modules.get("numpy.random")
        if numpy is not None:
            state, self._numpy = self._numpy, numpy.get_state()
            if state is None:
                numpy.seed(self._seed % 2**32)
            else:
                numpy.set_state(state)

    __enter__ = __exit__ = _swap
