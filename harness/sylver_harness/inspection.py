"""The debugger and the profiler of `sylver-judge move`."""

import posix
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, List, Sequence

    from .loader import NextMove
    from .wire import Message

_HARNESS_FOLDER = __file__.rpartition("/")[0]
_MOST_FUNCTIONS = 20


class Inspector:
    def loaded(self) -> None:
        """The turns that come next only lead up to the one in question."""

    def begin(self, next_move: "NextMove") -> "NextMove":
        return next_move

    def failed(self, error: BaseException) -> None:
        """Called when the bot raises an exception, in any turn or while it loads."""


class _Debugger(Inspector):
    def __init__(self, console: "Sequence[int]", folder: str) -> None:
        import pdb

        self._pdb: Any = pdb
        self._set_trace = pdb.Pdb.set_trace
        self._console, self._log = console, [posix.dup(stream) for stream in range(3)]
        self._folder = folder
        self._switch(self._console, self._set_trace)

    def _switch(self, streams: "Sequence[int]", set_trace: "Callable[..., None]") -> None:
        self._pdb.Pdb.set_trace = set_trace
        for stream, source in enumerate(streams):
            posix.dup2(source, stream)

    def loaded(self) -> None:
        self._switch(self._log, lambda *args, **kwargs: None)

    def begin(self, next_move: "NextMove") -> "NextMove":
        self._switch(self._console, self._set_trace)
        return next_move

    def failed(self, error: BaseException) -> None:
        from .faults import is_debuggers_exit

        entry = error.__traceback__
        while entry and not entry.tb_frame.f_code.co_filename.startswith(self._folder):
            entry = entry.tb_next
        if entry is None or is_debuggers_exit(error):
            return
        self._switch(self._console, self._set_trace)
        print("The bot raised %r. The debugger is at that line; type q to quit." % error)
        self._pdb.post_mortem(entry)


class _Profiler(Inspector):
    """Writes its findings when the judge ends the bot, as it does when the flag falls too."""

    def __init__(self, file: str, folder: str, show_stack_first: "Callable[[], None]") -> None:
        import faulthandler
        import json
        from cProfile import Profile

        self._profile: Any = Profile()
        self._dumps, self._folder = json.dumps, folder + "/"
        self._file = self._folder + file
        faulthandler.unregister(signal.SIGUSR2)
        signal.signal(signal.SIGUSR2, self._write)
        show_stack_first()

    def begin(self, next_move: "NextMove") -> "NextMove":
        def profiled(*args: "Any") -> object:
            self._profile.enable()
            try:
                return next_move(*args)
            finally:
                self._profile.disable()

        return profiled

    def _name(self, code: "Any") -> str:
        if isinstance(code, str):
            return code
        file = code.co_filename
        file = file[len(self._folder) :] if file.startswith(self._folder) else file
        return "%s (%s:%d)" % (code.co_name, "/".join(file.split("/")[-3:]), code.co_firstlineno)

    def _write(self, *_: object) -> None:
        self._profile.disable()
        entries = sorted(self._profile.getstats(), key=lambda entry: -entry.inlinetime)
        lines: List[object] = [
            [self._name(entry.code)[:200], entry.callcount, entry.inlinetime, entry.totaltime]
            for entry in entries
            if not getattr(entry.code, "co_filename", "").startswith(_HARNESS_FOLDER)
            and "_lsprof." not in str(entry.code)
        ]
        with open(self._file, "w") as file:
            file.write(self._dumps(lines[:_MOST_FUNCTIONS]))
        posix._exit(1)


def start(load: "Message", show_stack_when_asked: "Callable[[], None]") -> Inspector:
    order, folder, before = load["inspection"], load["folder"], set(sys.modules)
    inspector: Inspector
    if "debug" in order:
        inspector = _Debugger(order["debug"], folder)
    else:
        inspector = _Profiler(order["profile"], folder, show_stack_when_asked)
    # In a game the bot's own code.py or token.py is the one that it imports, so it is here too.
    beside = posix.listdir(folder + "/" + load["file"].rpartition("/")[0])
    own = {name.partition(".py")[0] for name in beside}
    for name in set(sys.modules) - before:
        if name.partition(".")[0] in own:
            del sys.modules[name]
    return inspector
