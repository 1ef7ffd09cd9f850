"""The conversation with the judge, as docs/protocol.md describes it."""

import posix
import sys

from . import imports, loader
from .lists import Lists
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Dict, List

    from .wire import Message

PROTOCOL = 1
_LARGEST_SENT = 10**18
_BYTES_FOR_REPORTING = 8 << 20
_FILES_FOR_REPORTING = 2


class _Session:
    def __init__(self, wire: Wire, load: "Message") -> None:
        self._wire = wire
        self._load = load
        self.turn = 0

    def play(self) -> "Dict[str, str]":
        """Loads the bot and relays its moves, until it returns something else."""
        wire, load = self._wire, self._load
        seeder = imports.prepare(load)
        next_move = loader.load(load["folder"], load["file"], load["class"])
        wire.send_line(b'{"turn":0,"ready":true}\n')
        lists = Lists()
        while True:
            request = wire.receive()
            self.turn = turn = request["turn"]
            if "reset" in request:
                lists = Lists()
                if "seed" in request:
                    seeder.reseed(request["seed"])
            handed = lists.hand_over(request)
            if handed is None:
                wire.send_line(b'{"turn":%d,"resend":true}\n' % turn)
                continue
            if "warm_up" in request:
                try:
                    next_move(handed[0], handed[1], request["time"])
                except Exception:
                    pass  # Its answer is unused, and so is its failure to give one.
                wire.send_line(b'{"turn":%d,"ready":true}\n' % turn)
                continue
            move = next_move(handed[0], handed[1], request["time"])
            # Otherwise the lists would look as if the bot had kept them.
            handed = None
            if type(move) is not int or not -_LARGEST_SENT < move < _LARGEST_SENT:
                from .faults import wrong_answer

                return wrong_answer(move)
            wire.send_line(b'{"turn":%d,"move":%d}\n' % (turn, move))


def serve() -> None:
    wire = Wire()
    # Given back after an exception, so that a bot that used up either can be reported.
    spare_memory: List[bytes] = [bytes(_BYTES_FOR_REPORTING)]
    spare_files = [posix.dup(0) for _ in range(_FILES_FOR_REPORTING)]
    recursion_limit = sys.getrecursionlimit()
    wire.send_line(b'{"protocol":%d}\n' % PROTOCOL)
    load = wire.receive()["load"]
    session = _Session(wire, load)
    try:
        fault = session.play()
    except BaseException as error:
        spare_memory.clear()
        posix.closerange(min(spare_files), max(spare_files) + 1)
        sys.setrecursionlimit(recursion_limit)
        from .faults import exception

        fault = exception(error, load["folder"])
    wire.send_fault(session.turn, fault)
    # The judge looks at the process before it ends it.
    wire.receive()
