"""An asyncio event loop for a cell that uses `await`. The usual one needs a socket."""

import asyncio
import os
from asyncio.selector_events import BaseSelectorEventLoop
from contextlib import suppress
from functools import lru_cache


class _LoopWithPipe(BaseSelectorEventLoop):
    """Other threads wake it through a pipe. It lasts as long as the process."""

    def __init__(self) -> None:
        super().__init__()
        reader, self._waker = os.pipe()
        os.set_blocking(self._waker, False)
        self.add_reader(reader, os.read, reader, 4096)

    def _make_self_pipe(self) -> None:
        """The base class would open its pair of sockets here."""

    def _write_to_self(self) -> None:
        # A full pipe wakes the loop just as well.
        with suppress(BlockingIOError):
            os.write(self._waker, b"\0")

    def close(self) -> None:
        pass


@lru_cache(maxsize=None)
def event_loop() -> asyncio.AbstractEventLoop:
    loop = _LoopWithPipe()
    asyncio.set_event_loop(loop)
    return loop
