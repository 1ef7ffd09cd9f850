"""What both environments share: the openings, and the game in progress."""

import operator
import os
from typing import Any, Dict, List, Mapping, Optional

import numpy as np
import sylver_rules
from gymnasium import spaces
from numpy.typing import NDArray

from .. import _engine, _openings
from .._errors import InputError

Flags = NDArray[np.int8]
DEFAULT_CAP = 100
_LARGEST_CAP = 1_000_000
_ONLY_ONE = 0b10
_RESULTS = {True: "wins", False: "loses", None: "unknown"}


def draw_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**53))


class Table:
    """One game after another. Naming 1 or an illegal number loses, and changes nothing else."""

    def __init__(
        self, max_move: int, openings: Optional[_openings.Openings], verdicts: bool
    ) -> None:
        if not isinstance(max_move, (int, np.integer)) or not 3 <= max_move <= _LARGEST_CAP:
            raise InputError("max_move must be a whole number from 3 to {:,}".format(_LARGEST_CAP))
        self.max_move, self._gives_verdicts = int(max_move), verdicts
        self._level: Optional[str] = None
        self._openings: List[List[int]] = [[]]
        if isinstance(openings, (str, os.PathLike)):
            # For a level this only checks the name and the cap.
            listed = _openings.openings(openings, 1, seed=0, max_move=self.max_move)
            if os.path.exists(openings):
                self._openings = self._playable(listed)
            else:
                self._level = os.fspath(openings)
        elif openings is not None:
            self._openings = self._playable(openings)
        self.moves: List[int] = []
        self._legal = 0
        self.is_over = True

    def _playable(self, listed: object) -> List[List[int]]:
        openings = _openings.checked(listed, self.max_move)
        for opening in openings:
            if sylver_rules._legal_bits(opening, self.max_move) == _ONLY_ONE:
                raise InputError("the opening %r leaves no move but 1. Leave it out" % opening)
        return openings

    def flags_space(self) -> "spaces.Space[Any]":
        return spaces.Box(0, 1, (self.max_move + 1,), np.int8)

    def start(self, generator: np.random.Generator, options: Optional[Mapping[str, Any]]) -> None:
        if options and "openings" in options:
            raise InputError('a game has one opening, so write options={"opening": [4, 5]}')
        if options and "opening" in options:
            opening = self._playable([options["opening"]])[0]
        elif self._level is None:
            opening = self._openings[generator.integers(len(self._openings))]
        else:
            draw = {"level": self._level, "cap": self.max_move, "seed": draw_seed(generator)}
            opening = _engine.ask({"draw": draw})["openings"][0]
        self.moves, self.is_over = list(opening), False
        self._legal = sylver_rules._legal_bits(opening, self.max_move)

    def is_legal(self, number: int) -> bool:
        return number > 0 and bool(self._legal >> number & 1)

    def play(self, action: Any, info: Dict[str, Any], prefix: str = "") -> float:
        """Gives the mover's reward, and adds what there is to say about the move to `info`."""
        if self.is_over:
            raise InputError("no game is in progress. Call reset()")
        try:
            number = operator.index(action)
        except TypeError:
            raise InputError("an action must be one whole number, not %r" % (action,)) from None
        if not self.is_legal(number):
            info[prefix + "illegal"], self.is_over = number, True
            return -1.0
        if self._gives_verdicts:
            info[prefix + "verdict"] = self._verdict(number)
        self.moves.append(number)
        if number == 1:
            self.is_over = True
            return -1.0
        self._legal = sylver_rules._without(self._legal, number)
        self.is_over = self._legal == _ONLY_ONE
        return float(self.is_over)

    def _verdict(self, number: int) -> Dict[str, Any]:
        question = {"moves": self.moves, "cap": self.max_move, "number": number}
        found = _engine.ask({"appraise": question})["appraisal"]
        wins, better = (found.wins, found.better) if found.holds_under_cap else (None, None)
        # A vector environment gathers each key into an array, so its type must never change.
        return {"move": number, "result": _RESULTS[wins], "better": better or 0}

    def flags(self) -> Flags:
        return np.frombuffer(bytearray(sylver_rules._as_flags(self._legal, self.max_move)), np.int8)

    def legal_moves(self) -> List[int]:
        return sylver_rules._as_numbers(self._legal)

    def render(self, mode: Optional[str]) -> Optional[str]:
        text = "Moves: %s\nLegal: %s" % (self.moves, self.legal_moves())
        if mode == "human":
            print(text)
        return text if mode == "ansi" else None


def checked_render_mode(mode: Optional[str]) -> Optional[str]:
    if mode not in (None, "ansi", "human"):
        raise InputError('render_mode must be None, "ansi" or "human", not %r' % (mode,))
    return mode
