"""Bots that are functions or classes, and so run in this process.

The judge sends the requests of its usual protocol over a socket. This answers them with the same
code that a bot's own process uses for its lists and its faults.
"""

import hashlib
import inspect
import json
import os
import socket
from contextlib import suppress
from typing import Any, Callable, Dict, List, Optional, Union

from sylver_harness import faults, loader
from sylver_harness.lists import Lists
from sylver_harness.wire import json_object

from ._errors import InputError
from ._game import LARGEST_SENT
from ._turns import Stopwatch, Surroundings

Function = Union[Callable[..., object], type]
NextMove = Callable[[List[int], List[int], float], object]
_PACKAGE = os.path.dirname(__file__)


def is_function(bot: object) -> bool:
    if isinstance(bot, type) and not hasattr(bot, "nextMove"):
        raise InputError("the class %s has no method nextMove. Give it one" % bot.__name__)
    return callable(bot) or hasattr(bot, "nextMove")


def name_of(function: object) -> str:
    owner = getattr(function, "__self__", None)
    if getattr(function, "__name__", "") == "nextMove" and owner is not None:
        return type(owner).__name__
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def build(bot: Any) -> NextMove:
    """Gives what to call in one game. A class is built anew, and an instance is used as it is."""
    is_class = isinstance(bot, type)
    return loader.adapted(loader.build(bot) if is_class else getattr(bot, "nextMove", bot))


def _code_of(function: Any) -> str:
    """Tells versions apart. A notebook keeps the source of a method, but not that of its class."""
    members = vars(function if isinstance(function, type) else type(function)).values()
    texts = []
    for part in [function, *filter(inspect.isfunction, members)]:
        try:
            texts.append(inspect.getsource(part))
        except (OSError, TypeError):
            texts.append(repr(getattr(getattr(part, "__code__", None), "co_code", "")))
    return "\n".join(texts)


class FunctionBot:
    """One function's side of its games."""

    def __init__(self, function: Any, slot: int) -> None:
        self._function = function
        sha256 = hashlib.sha256(_code_of(function).encode(errors="replace")).hexdigest()
        self.argument = "@function:%d:%s:%s" % (slot, sha256, name_of(function))
        self._lists = Lists()
        self._load: Dict[str, Any] = {}

    def answer(self, request: Dict[str, Any], allowed: float) -> bytes:
        """Gives the seconds taken, and then the reply."""
        turn, load = request.get("turn", 0), request.get("load")
        if load or "reset" in request:
            self._lists = Lists()
        self._load = load or self._load
        if "seed" in (load or request):
            self._surroundings = Surroundings((load or request)["seed"], self._load["max_move"])
        lists = ([], []) if load else self._lists.hand_over(request)
        if lists is None:
            return b'0 {"turn":%d,"resend":true}\n' % turn
        watch, move = Stopwatch(allowed, self._load["clock_kind"] == "cpu"), None
        fault: Optional[Dict[str, str]] = None
        try:
            with self._surroundings, watch:
                if load:
                    self._next_move = build(self._function)
                else:
                    move = self._next_move(lists[0], lists[1], request["time"])
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if "warm_up" not in request or not isinstance(error, Exception):
                fault = faults.exception(error, _PACKAGE, False, (_PACKAGE,))
                fault.pop("place", None)
        if fault is None and (load or "warm_up" in request):
            reply = b'"ready":true'
        elif fault is None and type(move) is int and abs(move) < LARGEST_SENT:
            reply = b'"move":%d' % move
        else:
            reply = b'"fault":' + json_object(fault or faults.wrong_answer(move))
        return b'%.6f {"turn":%d,%s}\n' % (watch.seconds, turn, reply)


def serve(connection: socket.socket, bots: List[FunctionBot]) -> None:
    """Answers the judge until it ends."""
    # If the judge goes away in mid-game, its exit code and its stderr say why.
    with connection.makefile("rb") as requests, suppress(ConnectionError):
        for line in requests:
            slot, allowed, request = line.split(b" ", 2)
            connection.sendall(bots[int(slot)].answer(json.loads(request), float(allowed)))
