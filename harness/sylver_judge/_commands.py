"""The commands that run bots or read their games. Each call runs the binary once.

A keyword is the command's flag of that name. Bots run on this interpreter, unless `python`
names another. Warnings go to the logger "sylver_judge".
"""

import json
import os
import sys
import tempfile
from contextlib import contextmanager
from typing import Any, Dict, Iterable, Iterator, List, Mapping, Optional, Tuple, Union

from . import _binary, _process
from ._errors import InputError
from ._functions import Function
from ._game import Position, moves_of, rules_of
from ._openings import Openings
from ._records import GameRecord, MatchResult
from ._results import CheckResult, GradeResult, MoveResult, Result, Review, Standings, TuneResult

Path = Union[str, "os.PathLike[str]"]
Bot = Union[Path, Function]
Games = Union[Path, Result, Iterable[Union[Path, Result]]]


def match(
    a: Bot,
    b: Bot,
    *,
    games: Optional[int] = None,
    opening: Optional[Position] = None,
    openings: Optional[Openings] = None,
    seed: Optional[int] = None,
    **flags: object,
) -> MatchResult:
    """Plays one game, or `games` with the seats alternating. `a` moves first."""
    if "@human" in (a, b):
        raise InputError("@human needs a terminal. Run `sylver-judge match` in one")
    flags.update(games=games, opening=opening, openings=openings, seed=seed)
    document, passed = _process.run("match", [a, b], _for_play(flags))
    result = MatchResult(document, games=[GameRecord(game) for game in document["games"]])
    # Not a key, so that the result equals the command's document.
    vars(result)["passed"] = passed
    return result


def move(
    bot: Bot, position: Position = (), *, seed: Optional[int] = None, **flags: object
) -> MoveResult:
    """Asks a bot for one move."""
    moves = moves_of(position)
    flags = _for_play({**rules_of(position), **flags, "seed": seed})
    return MoveResult(_process.run("move", [bot, moves] if moves else [bot], flags)[0])


def check(
    bot: Bot, *, strict: bool = False, seed: Optional[int] = None, **flags: object
) -> CheckResult:
    """Finds out whether a bot will survive a tournament."""
    flags.update(strict=strict, seed=seed)
    return CheckResult(_process.run("check", [bot], _for_play(flags))[0])


def tune(
    bot: Path, *, vary: Mapping[str, Iterable[object]], against: Path, **flags: object
) -> TuneResult:
    """Tries each combination of the values in `vary`, such as {"DEPTH": [1, 2, 4]}."""
    values = {
        key: one.split(",") if isinstance(one, str) else list(one) for key, one in vary.items()
    }
    if any("," in _binary.word(value) for some in values.values() for value in some):
        raise InputError("a value in vary cannot hold a comma. Separate its parts in another way")
    flags.update(vary=values, against=against)
    return TuneResult(_process.run("tune", [bot], _for_play(flags))[0])


def grade(
    *bots: Union[Path, Iterable[Path]],
    rubric: Optional[Path] = None,
    seed: Optional[int] = None,
    **flags: object,
) -> GradeResult:
    """Marks each bot, each in a list of bots, or each in a class's export, from 0 to 100."""
    flags.update(rubric=rubric, seed=seed)
    document, passed = _process.run("grade", _each(bots), _for_play(flags))
    result = GradeResult(document)
    vars(result)["passed"] = passed
    return result


def tournament(
    *bots: Union[Path, Iterable[Path]], out: Optional[Path] = None, **flags: object
) -> Standings:
    """Plays a round robin, or resumes the one in `out`. Without `out` the games are not kept."""
    with tempfile.TemporaryDirectory() as scratch:
        flags["out"] = os.path.join(scratch, "games") if out is None else out
        return Standings(_process.run("tournament", _each(bots), _for_play(flags))[0])


def report(*games: Games, **flags: object) -> Standings:
    """Gives the standings of stored games, or of the results of `match`. `html=`, `site=` and
    `csv=` write them too."""
    with _as_paths(games) as (paths, _):
        return Standings(_process.run("report", paths, flags)[0])


def review(*games: Games, **flags: object) -> Review:
    """Finds the mistakes in stored games, in the result of a `match`, or in some of its games."""
    with _as_paths(games) as (paths, scratch):
        found = Review(_process.run("review", paths, flags)[0])
    for game in found.games:
        for mistake in game["mistakes"] + game["mistakes_without_better"]:
            # That folder is gone, so no command can go back to its games.
            if scratch in (mistake["move_command"] or ""):
                mistake["move_command"] = None
    return found


@contextmanager
def _as_paths(games: Iterable[Games]) -> Iterator[Tuple[List[object], str]]:
    """Gives the paths to read, and the temporary folder in which it has stored any results."""
    paths: List[object] = []
    records: List[Result] = []
    for one in _each(games):
        if isinstance(one, (MatchResult, GameRecord)):
            records += one.get("games", [one])
        elif isinstance(one, (str, os.PathLike)):
            paths.append(one)
        else:
            raise InputError(
                "pass a folder of games, the result of a match or one of its games, not a %s"
                % type(one).__name__
            )
    with tempfile.TemporaryDirectory() as scratch:
        if records:
            with open(os.path.join(scratch, "games.jsonl"), "w") as file:
                file.writelines(json.dumps(record) + "\n" for record in records)
            paths.append(scratch)
        yield paths, scratch


def _each(arguments: Iterable[object]) -> List[Any]:
    """Takes lists apart, so that `f(a, b)` and `f([a, b])` mean the same."""
    lists = (
        one if isinstance(one, Iterable) and not isinstance(one, (str, Mapping)) else [one]
        for one in arguments
    )
    return [item for some in lists for item in some]


def _for_play(flags: Dict[str, Any]) -> Dict[str, object]:
    opening = flags.get("opening")
    if opening is not None:
        flags = {**rules_of(opening), **flags, "opening": moves_of(opening)}
    return {**flags, "python": flags.get("python") or sys.executable}
