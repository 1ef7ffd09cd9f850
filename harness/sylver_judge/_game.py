"""A game in progress, and the solver."""

import itertools
import operator
from typing import Any, Dict, Iterable, List, Optional, Tuple, Union

from . import _binary, _engine
from ._errors import IllegalMove, InputError
from ._notebook import replay
from ._results import Result, Solution

DEFAULT_CAP = 1_000_000
LARGEST_SENT = 10**18
_ids = itertools.count()


def _as_int(number: Any) -> Optional[int]:
    """A numpy integer will do here, though not from a bot."""
    try:
        whole = operator.index(number)
    except TypeError:
        return None
    return int(whole) if not isinstance(number, bool) and abs(whole) < LARGEST_SENT else None


def _as_move(number: object) -> int:
    whole = _as_int(number)
    if whole is None:
        kind = type(number).__name__
        raise IllegalMove("a move must be an int from 1 to the cap, and this %s is not" % kind)
    return whole


def _listed(moves: Any) -> List[Any]:
    listed = list(moves) if hasattr(moves, "__iter__") else None
    if listed is None or any(hasattr(one, "__len__") and type(one) is not str for one in listed):
        raise InputError("a position must be one flat list of moves, such as [4, 5]")
    return listed


class Game:
    """The position after `moves`, which must be a legal sequence. It can be copied and pickled.

    With `remaining="always"`, `.remaining` lists the legal moves from the first move on.
    """

    _lists_always = False

    def __init__(
        self, moves: Iterable[int] = (), max_move: int = DEFAULT_CAP, remaining: str = "finite"
    ) -> None:
        if remaining not in ("finite", "always"):
            raise InputError('remaining must be "finite" or "always", not %r' % (remaining,))
        self._lists_always = remaining == "always"
        self._moves = [_as_move(number) for number in _listed(moves)]
        self._max_move = max_move
        self._id: Optional[int] = None
        self._state = self._open()

    @property
    def moves(self) -> List[int]:
        """The moves so far, as a bot gets them in `movesPlayed`."""
        return self._moves[:]

    @property
    def max_move(self) -> int:
        return self._max_move

    @property
    def remaining(self) -> List[int]:
        """As a bot's `remainingMoves`: the legal moves with 1, or [] until the gcd is 1."""
        known = self._state["remaining"]
        if known is None or (self._lists_always and not known):
            known = self._ask("list")["remaining"]
        return list(known)

    @property
    def over(self) -> bool:
        """Whether 1 has been named, or is all that is left."""
        return bool(self._state["over"])

    @property
    def winner(self) -> Optional[int]:
        """0 for whoever made the first move, 1 for the other, and None until it is over."""
        return (len(self._moves) + (self._moves[-1] != 1)) % 2 if self.over else None

    def is_legal(self, number: int) -> bool:
        whole, known = _as_int(number), self._state["remaining"]
        if whole is None:
            return False
        return whole in known if known else bool(self._ask("check", whole)["legal"])

    def play(self, number: int) -> None:
        """Makes the move, or raises `IllegalMove` and changes nothing."""
        number = _as_move(number)
        self._state = self._ask("play", number)["state"]
        self._moves.append(number)

    def undo(self) -> int:
        """Takes the last move back, and returns it."""
        if not self._moves:
            raise InputError("there is no move to undo")
        earlier = Game(self._moves[:-1], self._max_move)
        self._id, self._state = earlier._id, earlier._state
        return self._moves.pop()

    def copy(self) -> "Game":
        twin = type(self).__new__(type(self))
        vars(twin).update(self.__getstate__())
        return twin

    def __getstate__(self) -> Dict[str, Any]:
        # The engine's board belongs to the original.
        return {**vars(self), "_moves": self._moves[:], "_id": None}

    def __eq__(self, other: object) -> bool:
        """Two games are equal if they have the same cap, and the same moves in the same order."""
        if not isinstance(other, Game):
            return NotImplemented
        return (self._moves, int(self._max_move)) == (other._moves, int(other._max_move))

    def _repr_html_(self) -> str:
        state = "Player %d is to move." % (len(self._moves) % 2)
        summary = "Player %s has won." % self.winner if self.over else state
        return replay(summary, {"show_moves": {"moves": self._moves, "cap": int(self._max_move)}})

    def __repr__(self) -> str:
        cap = "" if self._max_move == DEFAULT_CAP else ", max_move=%r" % self._max_move
        lists = ", remaining='always'" if self._lists_always else ""
        return "Game(%r%s%s)" % (self._moves, cap, lists)

    def _open(self) -> Any:
        self._id = next(_ids)
        game = {"id": self._id, "cap": str(self._max_move), "moves": self._moves}
        return _legal(_engine.ask({"open": game}))["state"]

    def _ask(self, question: str, *number: int) -> Result:
        # The engine keeps only the latest boards, and may have been started afresh.
        while True:
            if self._id is None:
                self._open()
            game: Tuple[Optional[int], int] = (self._id, len(self._moves))
            reply = _engine.ask({question: (game, *number) if number else game})
            if "forgotten" not in reply:
                return _legal(reply)
            self._id = None


def _legal(reply: Result) -> Result:
    if "illegal" in reply:
        raise IllegalMove("cannot name " + reply["illegal"])
    return reply


Position = Union[Game, Iterable[int], str]


def moves_of(position: Position) -> str:
    if isinstance(position, str):
        return position
    return _binary.word(position.moves if isinstance(position, Game) else _listed(position))


def cap_of(position: Optional[Position]) -> Optional[int]:
    """Gives the cap of a `Game` that sets its own."""
    cap = position.max_move if isinstance(position, Game) else DEFAULT_CAP
    return None if cap == DEFAULT_CAP else cap


def rules_of(position: Position) -> Dict[str, object]:
    """Gives the flags for the rules that a `Game` sets for itself."""
    lists_always = isinstance(position, Game) and position._lists_always
    return {"max_move": cap_of(position), "remaining": "always" if lists_always else None}


def solve(
    position: Position,
    *,
    all: bool = False,
    explain: bool = False,
    max_move: Optional[int] = None,
    time: Optional[float] = None,
    memory: Optional[str] = None,
    threads: Optional[int] = None,
) -> Solution:
    """Who wins, how and why. Each keyword is a flag of `sylver-judge solve`.

    The game has no cap, unless `max_move` or a `Game` sets one of its own. What is learnt is
    kept for later calls, so without `all` the winning move that is found may depend on them.
    """
    max_move = cap_of(position) if max_move is None else max_move
    budget = {"time": time, "memory": memory, "threads": threads}
    flags = _binary.flags({"all": all, "explain": explain, "max_move": max_move, **budget})
    reply = _engine.ask({"solve": {"position": moves_of(position), "flags": flags}})
    return Solution(format=reply["format"], **reply["solution"])
