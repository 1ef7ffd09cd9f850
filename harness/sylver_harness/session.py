"""One bot's answers to the judge's requests, as docs/protocol.md describes them."""

import builtins
import posix
import sys

from . import BUILTINS, files, imports, loader
from .clock import CLOCK, thread_time
from .lists import Lists
from .wire import json_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import Any, Callable, Dict, List, Optional

    from .failed_cells import FailedCell
    from .inspection import Inspector
    from .wire import Message
else:
    try:
        import _signal as signal
    except ImportError:
        import signal

__builtins__ = BUILTINS  # type: ignore[assignment]
GREETING = b'{"protocol":1}\n'
_LARGEST_SENT = 10**18
_BYTES_FOR_REPORTING = 8 << 20
_FILES_FOR_REPORTING = 2
_LONGEST_DETAIL = 200
_MOST_EMPTY_READS = 1000


class _NoMove(BaseException):
    """It holds what the bot returned in place of a move."""


class Session:
    """Each of `load`, `play` and `fault` gives the line to send to the judge."""

    def __init__(self) -> None:
        self._lists = Lists()
        self._folder = ""
        self.turn = 0
        self.inspector: Optional[Inspector] = None
        self.failed_cells: List[FailedCell] = []
        # The last turn in which the bot read its empty stdin, and how often it did.
        self._empty_reads = (-1, 0)
        self._turn_of_overlong_file: Optional[int] = None
        # Libraries report a file that passed the limit in many ways, but the kernel in one.
        signal.signal(signal.SIGXFSZ, self._note_overlong_file)

    def _note_overlong_file(self, *_: object) -> None:
        self._turn_of_overlong_file = self.turn

    def wrote_overlong_file(self) -> bool:
        return self._turn_of_overlong_file == self.turn

    def _watch_stdin(self, folder: str) -> None:
        """In CPython, every way to read `sys.stdin` ends in one of these two methods."""
        raw: Any = sys.stdin.buffer.raw  # type: ignore[union-attr]

        def watched(read: "Callable[..., object]", *args: object) -> object:
            result = read(*args)
            if not result:
                turn, count = self._empty_reads
                self._empty_reads = (self.turn, count + 1 if turn == self.turn else 1)
                if self._empty_reads[1] > _MOST_EMPTY_READS:
                    from .interrupt import stop

                    stop(EOFError("it keeps asking for input, and there is none"), folder)
            return result

        read_into, read_all = raw.readinto, raw.readall
        raw.readinto = lambda buffer: watched(read_into, buffer)
        raw.readall = lambda: watched(read_all)

    def asked_for_input(self) -> bool:
        return self._empty_reads[0] == self.turn

    def failed_cells_field(self) -> bytes:
        """Gives the field to add to the reply to `load`."""
        if self.turn or not self.failed_cells:
            return b""
        return b',"failed_cells":[%s]' % b",".join(cell.as_json() for cell in self.failed_cells)

    def load(self, load: "Message") -> bytes:
        self._folder, self._load = load["folder"], load
        self._seeder = imports.prepare(load)
        files.allow_own(self._folder)
        CLOCK.start(load["excused"])
        if "inspection" in load:
            from . import inspection

            self.inspector = inspection.start(load, show_stack_when_asked)
        self._watch_stdin(self._folder)
        self._next_move = loader.load(load, self.failed_cells)
        if self.inspector:
            self.inspector.loaded()
        return _end_turn(b'{"turn":0,"ready":true%s}\n' % self.failed_cells_field())

    def play(self, request: "Message") -> bytes:
        """Whatever this raises ends the bot's game, and is then given to `fault`."""
        self.turn = turn = request["turn"]
        if "reload" in request:
            self._seeder.reseed(request["seed"])
            self._next_move = loader.reload(self._load)
            return _end_turn(b'{"turn":%d,"ready":true}\n' % turn)
        if "reset" in request:
            self._lists = Lists()
            if "seed" in request:
                self._seeder.reseed(request["seed"])
        if self.inspector and "inspect" in request:
            self._next_move = self.inspector.begin(self._next_move)
        started = thread_time() if "credit" in request else None
        handed = self._lists.hand_over(request)
        upkeep = b"" if started is None else b',"upkeep":%.7f' % (thread_time() - started)
        if handed is None:
            return b'{"turn":%d,"resend":true%s}\n' % (turn, upkeep)
        if CLOCK.is_used:
            CLOCK.switch(is_turn=True)
        if "warm_up" in request:
            try:
                self._next_move(handed[0], handed[1], request["time"])
            except Exception:
                pass  # Its answer is unused, and so is its failure to give one.
            return _end_turn(b'{"turn":%d,"ready":true}\n' % turn)
        move = self._next_move(handed[0], handed[1], request["time"])
        if type(move) is not int or not -_LARGEST_SENT < move < _LARGEST_SENT:
            raise _NoMove(move)
        return _end_turn(b'{"turn":%d,"move":%d%s}\n' % (turn, move, upkeep))

    def fault(self, error: BaseException, reserve: "Reserve") -> bytes:
        was_raised = type(error) is not _NoMove
        ending = error if was_raised else error.args[0]
        try:
            if self.inspector and was_raised:
                self.inspector.failed(error)
        except BaseException:
            pass  # However the debugger was left, the bot's own fault is the one to report.
        try:
            search_path = getattr(sys, "path", [])
            reserve.release()
            fault = _describe(self, ending, was_raised, self._folder, search_path)
        except BaseException:
            name = type(ending).__name__[:80]
            fault = {"kind": "not_an_integer", "value": "<%s object>" % name, "type": name}
            if was_raised:
                kind = "memory" if isinstance(ending, MemoryError) else "exception"
                fault = {"kind": kind, "summary": name, "exception": name}
        cells = self.failed_cells_field()
        return b'{"turn":%d,"fault":%s%s}\n' % (self.turn, json_object(fault), cells)


def _end_turn(reply: bytes) -> bytes:
    if CLOCK.is_used:
        CLOCK.switch(is_turn=False)
    return reply


class Reserve:
    """What describing a fault needs, and a bot may have used up or changed."""

    def __init__(self, smaller_by: int = 0) -> None:
        """A template takes its own needs out of the reserve, so that they cost a bot no memory."""
        size = max(_BYTES_FOR_REPORTING - smaller_by, _BYTES_FOR_REPORTING // 2)
        self._memory: List[bytes] = [bytes(size)]
        self._files: List[int] = []
        self._recursion_limit = sys.getrecursionlimit()
        self._sys = sys.__dict__.copy()
        self._import_lists = {
            name: self._sys[name][:] for name in ("path", "meta_path", "path_hooks")
        }
        self._modules = sys.modules.copy()

    def hold_files(self) -> None:
        self._files = [posix.dup(0) for _ in range(_FILES_FOR_REPORTING)]

    def release(self) -> None:
        self._memory.clear()
        builtins.__dict__.update(BUILTINS)
        sys.__dict__.update(self._sys)
        sys.__dict__.update(self._import_lists)
        sys.modules.update(self._modules)
        posix.closerange(min(self._files), max(self._files) + 1)
        sys.setrecursionlimit(self._recursion_limit)


def show_stack_when_asked() -> None:
    """The judge sends this signal once the flag has fallen. It is heard even in a C loop."""
    try:
        import faulthandler
    except ImportError:
        return
    faulthandler.register(signal.SIGUSR2, posix.dup(2), all_threads=False, chain=True)


def _describe(
    session: Session, ending: object, was_raised: bool, folder: str, search_path: "List[str]"
) -> "Dict[str, str]":
    from . import faults

    if not was_raised or not isinstance(ending, BaseException):
        return faults.wrong_answer(ending)
    fault = faults.exception(ending, folder, session.wrote_overlong_file())
    handled = ending.__context__
    # A bot may catch the error of a missing library, and then exit or fail in its own words.
    if fault["kind"] in ("exception", "exit") and isinstance(handled, ModuleNotFoundError):
        fault = {**faults.exception(handled, folder, False), "traceback": fault["traceback"]}
        ending = handled
    if fault["kind"] in ("exception", "missing_module"):
        try:
            fault.update(_cause(session, ending, folder, search_path))
        except Exception:
            pass  # The fault is still worth reporting without its cause.
    return fault


def _cause(
    session: Session, error: BaseException, folder: str, search_path: "List[str]"
) -> "Dict[str, str]":
    from .causes import explain, lacked_input
    from .failed_cells import inherited_cause

    cause = inherited_cause(error, session.failed_cells) or explain(error, folder, search_path)
    if not cause and lacked_input(error, folder, session.asked_for_input()):
        return {"kind": "keyboard"}
    return {key: text[:_LONGEST_DETAIL] for key, text in cause.items()}
