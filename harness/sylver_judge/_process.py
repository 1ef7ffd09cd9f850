"""Runs one command of the binary, and turns what it says into a document, warnings or an error."""

import logging
import os
import re
import socket
import tempfile
from contextlib import ExitStack
from typing import Dict, Iterable, List, Tuple

from . import _binary, _functions, _openings
from ._errors import InputError, JudgeError
from ._results import Result, parse

log = logging.getLogger("sylver_judge")
_GATE_FAILED, _WRONG_INPUT = 1, 2


def hear(stderr: bytes, status: int) -> None:
    """Logs the notes and warnings of a command that has ended, and raises its error."""
    told, _, error = ("\n" + stderr.decode(errors="replace")).partition("\nerror: ")
    notes, *warnings = re.split(r"\nwarning: ", told)
    if notes.strip():
        log.info("%s", notes.strip())
    for warning in warnings:
        log.warning("%s", warning.strip())
    if status not in (0, _GATE_FAILED):
        cause = error.strip() or "sylver-judge ended with status %d" % status
        raise InputError(cause) if status == _WRONG_INPUT else JudgeError(cause)


def run(command: str, arguments: Iterable[object], flags: Dict[str, object]) -> Tuple[Result, bool]:
    """Gives the JSON document, and whether every gate was passed."""
    functions: List[_functions.FunctionBot] = []

    def word(bot: object) -> object:
        if not _functions.is_function(bot):
            return bot
        if command not in ("match", "check", "move"):
            raise InputError(
                "%s needs each bot as a file, and %s is not one. Save it in a .py file, and pass "
                "the path" % (command, _functions.name_of(bot))
            )
        functions.append(_functions.FunctionBot(bot, len(functions)))
        return functions[-1].argument

    if flags.get("debug"):
        raise InputError("debug needs a terminal. Run `sylver-judge move --debug` in one")
    words = [_binary.word(word(argument)) for argument in arguments]
    flags = {**flags, "against": word(flags.get("against")), "json": True}
    if functions and command != "move":
        if flags.get("jobs") not in (None, 1):
            raise InputError("a function plays one game at a time. Leave jobs out")
        flags["jobs"] = 1
    with ExitStack() as stack:
        if flags.get("openings") is not None:
            cap = flags.get("max_move")
            flags["openings"] = stack.enter_context(_openings.as_argument(flags["openings"], cap))
        stdout, stderr = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
        ours, theirs = map(stack.enter_context, socket.socketpair())
        words = [command, *_binary.flags(flags), "--", *words]
        stdin = theirs if functions else stack.enter_context(open(os.devnull, "rb"))
        with _binary.start(words, stdin=stdin, stdout=stdout, stderr=stderr) as judge:
            theirs.close()
            try:
                _functions.serve(ours, functions)
                judge.wait()
            except BaseException:
                # Not a kill, so that it ends its bots and removes their copies.
                judge.terminate()
                ours.close()
                judge.wait()
                raise
        stderr.seek(0)
        hear(stderr.read(), judge.returncode)
        stdout.seek(0)
        return parse(stdout.read().decode()), judge.returncode == 0
