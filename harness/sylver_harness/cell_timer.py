"""Stops a notebook's slow cell before the time for loading the bot runs out."""

import signal

from . import interrupt
from .clock import CLOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Callable, Optional

# These are shares of the time allowed for loading. No cell is stopped before the first. After
# that, each cell gets half of what is left before the second, and at least the third.
_FIRST_STOP = 0.8
_LAST_STOP = 0.95
_SHORTEST_CELL = 0.002
# A bot may take over one of these for its own deadlines, and the other then still works.
_TIMERS = {signal.SIGALRM: signal.ITIMER_REAL, signal.SIGPROF: signal.ITIMER_PROF}


class TooSlow(KeyboardInterrupt):
    """Libraries let it through, as they do when somebody presses Jupyter's stop button."""


class CellTimer:
    def __init__(self, allowance: float, folder: str, may_stop: "Callable[[], bool]") -> None:
        self._allowance, self._folder, self._may_stop = allowance, folder, may_stop
        self._started = CLOCK.cpu_and_wall()
        self._deadline = 0.0
        for number in _TIMERS:
            signal.signal(number, self._on_alarm)

    def run(self, work: "Callable[[], None]") -> None:
        self._set_deadline()
        try:
            _call(work)
        finally:
            interrupt.resume()
            for timer in _TIMERS.values():
                signal.setitimer(timer, 0)

    def close(self) -> None:
        for number in _TIMERS:
            if signal.getsignal(number) == self._on_alarm:
                signal.signal(number, signal.SIG_DFL)

    def _used(self) -> float:
        return max(now - start for now, start in zip(CLOCK.cpu_and_wall(), self._started))

    def _set_deadline(self) -> None:
        used = self._used() / self._allowance
        share = max(_FIRST_STOP, (used + _LAST_STOP) / 2, used + _SHORTEST_CELL)
        self._deadline = share * self._allowance
        self._set_alarms()

    def _set_alarms(self) -> None:
        for number, timer in _TIMERS.items():
            if signal.getsignal(number) == self._on_alarm:
                signal.setitimer(timer, max(self._deadline - self._used(), 0.001))

    def _on_alarm(self, number: int, frame: "Optional[FrameType]") -> None:
        if not any(caller.f_code is _call.__code__ for caller in interrupt.callers(frame)):
            return
        # The time that it spent waiting for a core does not count.
        if self._used() < self._deadline:
            self._set_alarms()
            return
        self._set_deadline()
        if self._may_stop():
            interrupt.stop(
                TooSlow("stopped, because the time to start was nearly up"), self._folder
            )


def _call(work: "Callable[[], None]") -> None:
    """While this is on the stack, a cell is running and may be stopped."""
    work()
