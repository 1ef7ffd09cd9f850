"""Openings as Python gives them: a level, a file, or a list of positions."""

import os
import tempfile
from contextlib import contextmanager
from typing import Any, Iterable, Iterator, List, Optional, Union

from . import _binary, _engine
from ._errors import InputError
from ._game import DEFAULT_CAP, Game

Openings = Union[str, "os.PathLike[str]", Iterable[Union[Game, Iterable[int]]]]
_MOST_DRAWN = 10_000


def checked(listed: Any, max_move: Any) -> List[List[int]]:
    """Gives the moves of each position, and refuses any that no game can start from."""
    positions = list(listed) if isinstance(listed, Iterable) else []
    if not positions or not all(isinstance(one, (Game, Iterable)) for one in positions):
        raise InputError(
            "openings must be a list of positions, such as [[4, 5], [5, 7]], or a file, or "
            '"@balanced". For one position, write [[4, 5]]'
        )
    openings = []
    for index, position in enumerate(positions):
        try:
            game = Game(position.moves if isinstance(position, Game) else position, max_move)
        except InputError as error:
            raise InputError("openings[%d]: %s" % (index, error)) from None
        if 1 in game.moves:
            raise InputError("openings[%d] names 1, which ends the game. Leave it out" % index)
        openings.append(game.moves)
    return openings


@contextmanager
def as_argument(source: object, max_move: object) -> Iterator[object]:
    """Gives what `--openings` takes. A list is in a file for as long as this lasts."""
    if isinstance(source, (str, os.PathLike)):
        yield source
        return
    lines = ("{%s}\n" % _binary.word(one) for one in checked(source, max_move or DEFAULT_CAP))
    with tempfile.NamedTemporaryFile("w", prefix="openings-") as file:
        file.writelines(lines)
        file.flush()
        yield file.name


def openings(
    source: Union[str, "os.PathLike[str]"] = "@balanced",
    count: int = 20,
    *,
    seed: Optional[int] = None,
    max_move: int = DEFAULT_CAP,
) -> List[List[int]]:
    """The first `count` openings that a match with this seed draws, or all those of a file."""
    if type(count) is not int or not 1 <= count <= _MOST_DRAWN:
        raise InputError("count must be a whole number from 1 to {:,}".format(_MOST_DRAWN))
    if seed is not None and (type(seed) is not int or not 0 <= seed < 2**53):
        raise InputError("a seed must be a whole number from 0 to 2**53 - 1")
    # The engine may have been started in another folder.
    path = os.path.abspath(source) if os.path.exists(source) else os.fspath(source)
    request = {"source": path, "cap": str(max_move), "seed": seed, "count": count}
    drawn: List[List[int]] = _engine.ask({"openings": request})["openings"]
    return drawn
