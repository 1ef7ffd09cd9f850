"""The time that a bot reads, which advances as its clock does.

Most bots stop searching when `time.time()` passes a deadline. The judge does not charge a bot for
its waits for a core, so its own deadline must not count them either. Nor does it count the time
in which the bot is stopped for its rival's turn.
"""

import posix
import sys
import time
from _thread import RLock
from time import monotonic as real_time
from time import process_time

from . import BUILTINS as __builtins__  # type: ignore[no-redef]  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, List, Optional, Tuple

# Bots read the time at every node of a search, so the waits are looked up only this often.
_SECONDS_BETWEEN_UPDATES = 0.0005
# Time never stands still, since bots divide by the time that has passed.
_SLOWEST_RATE = 1 / 16
_NEVER = float("inf")


def thread_time() -> float:
    """`time.thread_time` needs Python 3.7, and on macOS 3.10."""
    if hasattr(time, "CLOCK_THREAD_CPUTIME_ID"):
        return time.clock_gettime(time.CLOCK_THREAD_CPUTIME_ID)
    return process_time()


class _Clock:
    """Its methods replace the functions in `time`.

    A bot may keep `time.time` as an attribute of a class. A plain function would then be called
    with an extra `self`, but a bound method is not, so it behaves like the real one.
    """

    def __init__(self) -> None:
        # This is (until, rate, shift). While the real time is below `until`, the bot's time is
        # `real * rate + shift`. After that, the formula is worked out again.
        self._formula = (_NEVER, 1.0, 0.0)
        self._epoch = time.time() - real_time()
        # The bot's time, its CPU time and its charged wall time when a turn last began or ended.
        self._at_switch = (0.0, 0.0, 0.0)
        self._cpu_and_wall = (0.0, 0.0)
        # Each is an open file, and the index of the word in it that totals the excused nanoseconds.
        self._sources: List[Tuple[int, int]] = []
        self._excused = [0, 0]
        self._is_turn = True
        self._lock = RLock()
        self.is_used = False

    def __reduce__(self) -> str:
        return "CLOCK"

    def monotonic(self) -> float:
        until, rate, shift = self._formula
        now = real_time()
        return now * rate + shift if now < until else self._update()

    def time(self) -> float:
        until, rate, shift = self._formula
        now = real_time()
        return (now * rate + shift if now < until else self._update()) + self._epoch

    def monotonic_ns(self) -> int:
        return int(self.monotonic() * 1e9)

    def time_ns(self) -> int:
        return int(self.time() * 1e9)

    def start(self, judges_file: str) -> None:
        """The kernel reports the main thread's waits at once, and the judge all the others."""
        try:
            self._sources.append((posix.open(judges_file, posix.O_RDONLY), 0))
            posix.unlink(judges_file)
            self._sources.append((posix.open("/proc/self/schedstat", posix.O_RDONLY), 1))
        except OSError:
            pass  # Some kernels report no waits, and no failure here may be blamed on the bot.
        self._formula = (-_NEVER, 1.0, 0.0)

    def switch(self, is_turn: bool) -> None:
        """Begins or ends a turn. Between turns, only CPU time counts."""
        with self._lock:
            value = self._update()
            self._at_switch, self._is_turn = (value, *self._cpu_and_wall), is_turn
            if not is_turn:
                self._formula = (0.0, 0.0, value)

    def _read_excused(self) -> float:
        for index, (file, word) in enumerate(self._sources):
            try:
                self._excused[index] = int(posix.pread(file, 80, 0).split()[word])
            except (OSError, IndexError, ValueError):
                pass  # Nothing has been excused yet, or the bot has closed the file.
        return sum(self._excused) / 1e9

    def _read(self) -> "Tuple[float, float, float]":
        # Under a limit on CPU time, the process's total is stale until the thread's is read.
        thread_time()
        # In this order, a wait between two of the readings cannot make the time jump ahead.
        cpu, now = process_time(), real_time()
        return cpu, now - self._read_excused(), now

    def cpu_and_wall(self) -> "Tuple[float, float]":
        """Gives the CPU time, and the real time less the waits that the judge does not charge."""
        return self._read()[:2]

    def _update(self) -> float:
        with self._lock:
            cpu, wall, now = self._read()
            self._cpu_and_wall = cpu, wall
            if not self.is_used:
                self.is_used, self._at_switch = True, (now, cpu, wall)
            start, cpu_at_start, wall_at_start = self._at_switch
            due = start + max(cpu - cpu_at_start, wall - wall_at_start if self._is_turn else 0.0)
            # Time must not go back when a wait is reported late. It runs slowly to catch up.
            until, rate, shift = self._formula
            now = real_time()
            value = max(due, min(now, until) * rate + shift)
            rate = max(_SLOWEST_RATE, 1 - (value - due) / _SECONDS_BETWEEN_UPDATES)
            self._formula = (now + _SECONDS_BETWEEN_UPDATES, rate, value - now * rate)
            return value


CLOCK = _Clock()


def install() -> None:
    """Call this before any library is imported, since many keep these functions for themselves."""
    vars(time).update(time=CLOCK.time, monotonic=CLOCK.monotonic, perf_counter=CLOCK.monotonic)
    if sys.version_info >= (3, 7):
        in_nanoseconds = CLOCK.monotonic_ns
        vars(time).update(
            time_ns=CLOCK.time_ns, monotonic_ns=in_nanoseconds, perf_counter_ns=in_nanoseconds
        )


def adjust_datetime(module: "ModuleType") -> None:
    """`datetime.now` asks the system itself. A subclass in its place would break `isinstance`."""
    if not hasattr(module, "datetime_CAPI") or sys.implementation.name != "cpython":
        return  # It is the bot's own module, or is written in Python and calls `time.time`.
    import gc

    def now(cls: "Any", tz: "Optional[object]" = None) -> "Any":
        return cls.fromtimestamp(CLOCK.time(), tz)

    def utcnow(cls: "Any") -> "Any":
        return now(cls, module.timezone.utc).replace(tzinfo=None)

    # The class is immutable, but the dictionary behind its read-only view is not.
    methods = gc.get_referents(vars(module.datetime))[0]
    methods.update(now=classmethod(now), utcnow=classmethod(utcnow))
