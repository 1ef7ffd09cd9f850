"""The one process that answers every `Game` and every `solve`."""

import atexit
import json
import os
import subprocess
import threading
from typing import Any, Dict, Optional

from . import _binary
from ._errors import InputError, JudgeError
from ._results import Result, parse

_encode = json.JSONEncoder(separators=(",", ":")).encode


class _Engine:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: Any = None

    def ask(self, request: object) -> Result:
        line = (_encode(request) + "\n").encode()
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.end()
                # In a session of its own, so that a Ctrl-C that the caller survives spares it.
                pipe = subprocess.PIPE
                self._process = _binary.start(
                    ["engine"], stdin=pipe, stdout=pipe, start_new_session=True
                )
            answer = b""
            try:
                self._process.stdin.write(line)
                self._process.stdin.flush()
                answer = self._process.stdout.readline()
            except BrokenPipeError:
                pass
            finally:
                # After an interruption its answer would be taken for the next question's.
                if not answer.endswith(b"\n"):
                    self.end()
        if not answer.endswith(b"\n"):
            raise JudgeError("the judge's engine died, perhaps from a lack of memory. Try again")
        reply: Result = parse(answer.decode())
        if "error" in reply:
            raise InputError(reply["error"])
        return reply

    def end(self) -> None:
        process: Optional[subprocess.Popen[bytes]] = self._process
        self._process = None
        if process is not None:
            process.kill()
            try:
                with process:
                    pass
            except BrokenPipeError:
                process.wait()


# By process id: a forked child must not talk on its parent's pipes, nor wait for its lock.
_engines: Dict[int, _Engine] = {}


def ask(request: object) -> Result:
    pid = os.getpid()
    return (_engines.get(pid) or _engines.setdefault(pid, _Engine())).ask(request)


@atexit.register
def _end() -> None:
    _engines.get(os.getpid(), _Engine()).end()
