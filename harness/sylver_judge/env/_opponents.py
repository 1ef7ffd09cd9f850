"""The opponents of the Gymnasium environment: a judged bot in its own process, or a function."""

import functools
import json
import math
import os
import subprocess
import sys
import tempfile
import weakref
from typing import IO, Any, Dict, Optional, Union

from sylver_harness.loader import NoEntry

from .. import _binary, _functions, _process
from .._errors import InputError, JudgeError
from .._turns import Surroundings
from ._table import Table

_USUAL_CLOCK = 30.0
_FLAGS = """clock clock_kind disk keep_alive max_threads memory param preload python remaining
    sandbox share startup time_arg warm_up""".split()


class Forfeit(Exception):
    """The opponent has lost by its own fault."""

    def __init__(self, why: str, traceback: Optional[str] = None) -> None:
        super().__init__(why + "\n" + traceback if traceback else why)
        self.why = why


class FunctionOpponent:
    """It has no clock, and what it raises reaches the caller."""

    def __init__(self, function: Any, table: Table, flags: Dict[str, Any]) -> None:
        self._function, self._table = function, table
        self._lists_always = flags.get("remaining") == "always"
        self._clock = float(flags.get("clock", _USUAL_CLOCK))
        unused = sorted(set(flags) - {"remaining", "clock"})
        if unused:
            raise InputError("%s has no meaning for a function. Leave it out" % unused[0])
        self._next_move: Optional[_functions.NextMove] = None

    def __getstate__(self) -> Dict[str, Any]:
        """A copy builds its own."""
        return {**vars(self), "_next_move": None}

    def start(self, seed: int, agent_is_first: bool) -> None:
        self._surroundings = Surroundings(seed, self._table.max_move)
        self._next_move = None

    def _build(self) -> _functions.NextMove:
        try:
            return _functions.build(self._function)
        except NoEntry:
            raise InputError(
                "%s cannot play. A function must take (movesPlayed, remainingMoves, "
                "remainingTime), and a class must need no arguments"
                % _functions.name_of(self._function)
            ) from None

    def move(self) -> int:
        table = self._table
        is_listed = self._lists_always or functools.reduce(math.gcd, table.moves, 0) == 1
        remaining = table.legal_moves() if is_listed else []
        with self._surroundings:
            self._next_move = self._next_move or self._build()
            number = self._next_move(table.moves[:], remaining, self._clock)
        if type(number) is not int or not table.is_legal(number):
            name = _functions.name_of(self._function)
            raise Forfeit("%s returned %.80r, which is not a legal int" % (name, number))
        return number

    def close(self) -> None:
        """There is nothing to release."""


def _end(judge: "subprocess.Popen[bytes]", stderr: IO[bytes], owner: int) -> None:
    # A forked child has the same objects, but the process is not its own.
    if os.getpid() == owner:
        judge.terminate()
        # That child may also hold the pipe open, so closing it would not be enough.
        judge.communicate(b"null\n")
        stderr.close()


class JudgedOpponent:
    """A built-in or a file. One run of the judge serves all its games."""

    def __init__(self, bot: object, table: Table, flags: Dict[str, Any]) -> None:
        flags = {"python": sys.executable, **flags, "max_move": table.max_move}
        self._words = ["spar", *_binary.flags(flags), "--", _binary.word(bot)]
        self._folder, self._table = os.getcwd(), table
        self._owner: Optional[int] = None

    def __getstate__(self) -> Dict[str, Any]:
        """A copy starts a process of its own."""
        kept = {name: vars(self)[name] for name in ("_words", "_folder", "_table")}
        return {**kept, "_owner": None}

    def start(self, seed: int, agent_is_first: bool) -> None:
        is_new = self._owner != os.getpid()
        if is_new:
            self._launch()
        game = {"opening": self._table.moves, "seed": seed, "agent_is_first": agent_is_first}
        answer = self._ask(json.dumps(game).encode() + b"\n")
        # Where the agent is first, this only says that the bot has loaded.
        self._first_answer = None if agent_is_first else answer
        if is_new:
            self._hear(0)
        if isinstance(answer, dict) and answer["is_of_loading"]:
            raise InputError(answer["forfeit"])

    def move(self) -> int:
        if self._owner != os.getpid():
            raise InputError("this copy of the environment has no game in progress. Call reset()")
        answer, self._first_answer = self._first_answer, None
        answer = answer or self._ask(b"%d\n" % self._table.moves[-1])
        if isinstance(answer, dict):
            raise Forfeit(answer["forfeit"], answer["traceback"])
        return int(answer)

    def close(self) -> None:
        if self._owner == os.getpid():
            self._owner = None
            self._finalizer()

    def _launch(self) -> None:
        # In a session of its own, so that a Ctrl-C that the caller survives spares it.
        pipe, self._stderr = subprocess.PIPE, tempfile.TemporaryFile()
        streams = {"stdin": pipe, "stdout": pipe, "stderr": self._stderr}
        self._judge: Any = _binary.start(
            self._words, cwd=self._folder, start_new_session=True, **streams
        )
        self._owner = os.getpid()
        self._finalizer = weakref.finalize(self, _end, self._judge, self._stderr, self._owner)

    def _hear(self, status: int) -> None:
        _process.hear(os.pread(self._stderr.fileno(), 1 << 16, 0), status)

    def _ask(self, line: bytes) -> Any:
        try:
            try:
                self._judge.stdin.raw.write(line)
            except BrokenPipeError:
                pass  # It has ended, and its stderr says why.
            answer = self._judge.stdout.readline()
            if not answer:
                self._hear(self._judge.wait())
                raise JudgeError("the opponent's judge has ended. Call reset()")
        except BaseException:
            # After an interruption its answer would be taken for the next question's.
            self.close()
            raise
        return int(answer) if answer[:1].isdigit() else json.loads(answer)


def opponent_for(
    bot: object, table: Table, flags: Dict[str, Any]
) -> Union[FunctionOpponent, JudgedOpponent]:
    for unknown in sorted(set(flags) - set(_FLAGS)):
        raise InputError(
            "there is no keyword %s. Choose from max_move, openings, agent_first, seed, verdicts, "
            "render_mode, %s" % (unknown, ", ".join(_FLAGS))
        )
    if _functions.is_function(bot):
        return FunctionOpponent(bot, table, flags)
    if not isinstance(bot, (str, os.PathLike)):
        raise InputError(
            'opponent must be a path, a built-in such as "@parity", a function or a class'
        )
    return JudgedOpponent(bot, table, flags)
