"""The commands that run bots. Each call runs the binary once.

A keyword is the command's flag of that name. Bots run on this interpreter, unless `python`
names another. Warnings go to the logger "sylver_judge".
"""

import logging
import os
import re
import subprocess
import sys
from typing import Dict, Iterable, Optional, Type, TypeVar, Union

from . import _binary
from ._errors import InputError, JudgeError
from ._game import Position, cap_of, moves_of
from ._results import CheckResult, GradeResult, MatchResult, MoveResult, Result, parse

Bot = Union[str, "os.PathLike[str]"]
_Kind = TypeVar("_Kind", bound=Result)
_log = logging.getLogger("sylver_judge")
_GATE_FAILED, _WRONG_INPUT = 1, 2


def match(
    a: Bot,
    b: Bot,
    *,
    games: Optional[int] = None,
    opening: Optional[Position] = None,
    seed: Optional[int] = None,
    **flags: object,
) -> MatchResult:
    """Plays one game, or `games` with the seats alternating. `a` moves first."""
    flags.update(games=games, opening=None if opening is None else moves_of(opening), seed=seed)
    if "@human" in (a, b):
        raise InputError("@human needs a terminal. Run `sylver-judge match` in one")
    flags.setdefault("max_move", cap_of(opening))
    return _run(MatchResult, "match", [a, b], flags)


def move(
    bot: Bot, position: Position = (), *, seed: Optional[int] = None, **flags: object
) -> MoveResult:
    """Asks a bot for one move."""
    moves = moves_of(position)
    flags.setdefault("max_move", cap_of(position))
    return _run(MoveResult, "move", [bot, moves] if moves else [bot], {**flags, "seed": seed})


def check(
    bot: Bot, *, strict: bool = False, seed: Optional[int] = None, **flags: object
) -> CheckResult:
    """Finds out whether a bot will survive a tournament."""
    return _run(CheckResult, "check", [bot], {**flags, "strict": strict, "seed": seed})


def grade(
    *bots: Union[Bot, Iterable[Bot]],
    rubric: Optional[Bot] = None,
    seed: Optional[int] = None,
    **flags: object,
) -> GradeResult:
    """Marks each bot, each in a list of bots, or each in a class's export, from 0 to 100."""
    lists = (
        one if isinstance(one, Iterable) and not isinstance(one, str) else [one] for one in bots
    )
    each = [bot for some in lists for bot in some]
    return _run(GradeResult, "grade", each, {**flags, "rubric": rubric, "seed": seed})


def _run(
    kind: Type[_Kind], command: str, arguments: Iterable[object], flags: Dict[str, object]
) -> _Kind:
    if flags.get("debug"):
        raise InputError("debug needs a terminal. Run `sylver-judge move --debug` in one")
    flags = {**flags, "python": flags.get("python") or sys.executable, "json": True}
    words = [command, *_binary.flags(flags), "--", *map(_binary.word, arguments)]
    pipe = subprocess.PIPE
    with _binary.start(words, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as judge:
        try:
            stdout, stderr = judge.communicate()
        except BaseException:
            # Not a kill, so that it ends its bots and removes their copies.
            judge.terminate()
            judge.wait()
            raise
    told, _, error = ("\n" + stderr.decode(errors="replace")).partition("\nerror: ")
    notes, *warnings = re.split(r"\nwarning: ", told)
    if notes.strip():
        _log.info("%s", notes.strip())
    for warning in warnings:
        _log.warning("%s", warning.strip())
    if judge.returncode not in (0, _GATE_FAILED):
        cause = error.strip() or "sylver-judge ended with status %d" % judge.returncode
        raise InputError(cause) if judge.returncode == _WRONG_INPUT else JudgeError(cause)
    result = kind(parse(stdout.decode()))
    if kind in (MatchResult, GradeResult):
        # Not a key, so that the result equals the command's document.
        vars(result)["passed"] = judge.returncode == 0
    return result
