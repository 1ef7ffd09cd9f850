"""The commands that run bots or read their games. Each call runs the binary once.

A keyword is the command's flag of that name. Bots run on this interpreter, unless `python`
names another. Warnings go to the logger "sylver_judge".
"""

import json
import os
import sys
import tempfile
from typing import Any, Dict, Iterable, List, Mapping, Optional, Union

from . import _process
from ._errors import InputError
from ._functions import Function
from ._game import Position, cap_of, moves_of
from ._openings import Openings
from ._records import GameRecord, MatchResult
from ._results import CheckResult, GradeResult, MoveResult, Result, Review, Standings, TuneResult

Path = Union[str, "os.PathLike[str]"]
Bot = Union[Path, Function]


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
    flags = _for_play({"max_move": cap_of(position), **flags, "seed": seed})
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
    flags.update(vary=vary, against=against)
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


def report(*folders: Union[Path, Iterable[Path]], **flags: object) -> Standings:
    """Gives the standings of stored games. `html=`, `site=` and `csv=` write them too."""
    return Standings(_process.run("report", _each(folders), flags)[0])


def review(*games: Union[Path, Result, Iterable[Union[Path, Result]]], **flags: object) -> Review:
    """Finds the mistakes in stored games, in the result of a `match`, or in some of its games."""
    sources = _each(games)
    results = [one for one in sources if isinstance(one, Mapping)]
    paths = [one for one in sources if not isinstance(one, Mapping)]
    records = [game for one in results for game in one.get("games", [one])]
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
        file.flush()
        found = Review(_process.run("review", paths + [file.name] * bool(records), flags)[0])
    for game in found.games:
        for mistake in game["mistakes"] + game["mistakes_without_better"]:
            # That file is gone, so no command can go back to its games.
            if file.name in (mistake["move_command"] or ""):
                mistake["move_command"] = None
    return found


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
        flags = {"max_move": cap_of(opening), **flags, "opening": moves_of(opening)}
    return {**flags, "python": flags.get("python") or sys.executable}
