"""The two lists that a bot is handed, kept current at the cost of what changed.

Copying a million entries takes 5 ms, so a rival could run an honest bot out of time by
playing a long game. A long list is therefore lent, and copied only if the bot changes
it or keeps it for long. The judge's credit for a hand-over follows the costs that are named here.
"""

import sys

from . import BUILTINS as __builtins__  # type: ignore[no-redef]  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from operator import itemgetter
    from typing import Any, Callable, Iterable, List, Optional, Tuple

    from .wire import Message

    Seal = Tuple[int, object]
    _IntList = List[int]
else:
    try:
        from _operator import itemgetter
    except ImportError:
        from operator import itemgetter

    _IntList = list

# Without reference counts, as on PyPy, nothing shows that a list was kept, so none is lent.
CAN_LEND = hasattr(sys, "getrefcount")
getrefcount: "Callable[[object], int]" = getattr(sys, "getrefcount", bool)
LONGEST_COPIED = 10000 if CAN_LEND else sys.maxsize
# Copying an entry touches its object, and costs about as much as shifting this many.
SHIFTS_PER_COPY = 100
# A bot that stores a list, as in `self.remaining = remaining`, lets go of it a turn or two later.
LONGEST_LOAN = 3

_assign = list.__setitem__
_extend = list.extend


class LongList(_IntList):
    """A list that sets a copy of itself aside before its first change."""

    # No weak references: the reference count must show every way of keeping it.
    __slots__ = ("__dict__",)
    _unchanged: "Optional[LongList]" = None

    def __reduce_ex__(self, protocol: object) -> "Tuple[Any, ...]":
        return list, (self[:],)


def _copying_first(name: str) -> "Callable[..., Any]":
    change = getattr(list, name)

    def method(self: LongList, *args: "Any", **kwargs: "Any") -> "Any":
        if self._unchanged is None:
            self._unchanged = LongList(self)
        return change(self, *args, **kwargs)

    return method


for _name in (
    "__delitem__ __iadd__ __imul__ __setitem__ append clear extend insert pop remove reverse sort"
).split():
    setattr(LongList, _name, _copying_first(_name))


# With the length, enough to notice C code such as heapq, which changes a list without
# calling its methods.
_sample = itemgetter(0, 1, LONGEST_COPIED // 2, -1)


def _update(name: str, items: LongList, request: "Message") -> None:
    if name == "_played":
        _extend(items, request["played"])
    elif request["drop"]:
        _drop(items, request["drop"])


class _Loan:
    """A list that the bot kept, and the requests that it has missed since."""

    def __init__(self, name: str, items: LongList, seal: "Seal") -> None:
        self.name, self.items, self.seal = name, items, seal
        self.missed: List[Message] = []

    def is_back_intact(self, unshared: int) -> bool:
        if getrefcount(self.items) > unshared or self.items._unchanged:
            return False
        return len(self.items) == self.seal[0] and _sample(self.items) == self.seal[1]


class Lists:
    """The true contents of both. `hand_over` runs on the bot's clock every turn, so it is flat."""

    def __init__(self) -> None:
        self._played = LongList()
        self._remaining = LongList()
        self._unshared = getrefcount(self._played)
        # The length and sample of a list that was lent, or None.
        self._played_seal: Optional[Seal] = None
        self._remaining_seal: Optional[Seal] = None
        self._loans: List[_Loan] = []

    def hand_over(self, request: "Message") -> "Optional[Tuple[List[int], List[int]]]":
        """Both lists, brought up to date; or None if the true contents of one are lost."""
        seal = self._played_seal
        if seal:
            if getrefcount(self._played) > self._unshared or self._played._unchanged:
                self._make_private("_played", seal)
            if len(self._played) != seal[0] or _sample(self._played) != seal[1]:
                return None
        seal = self._remaining_seal
        if seal and "drop" in request:
            if getrefcount(self._remaining) > self._unshared or self._remaining._unchanged:
                self._make_private("_remaining", seal)
            if len(self._remaining) != seal[0] or _sample(self._remaining) != seal[1]:
                return None

        if self._loans:
            self._note_missed(request)
        _extend(self._played, request["played"])
        runs = request.get("drop")
        if runs is None:
            # Freed first, so that the new numbers reuse the memory of the old.
            self._remaining = LongList()
            _extend(self._remaining, _new_list(request))
        elif len(runs) == 1:
            _assign(self._remaining, slice(*runs[0]), ())
        elif runs:
            _drop(self._remaining, runs)

        played: List[int] = self._played
        if len(played) > LONGEST_COPIED:
            self._played_seal = len(played), _sample(played)
        else:
            played = played.copy()
        remaining: List[int] = self._remaining
        if len(remaining) > LONGEST_COPIED:
            self._remaining_seal = len(remaining), _sample(remaining)
        else:
            remaining, self._remaining_seal = remaining.copy(), None
        return played, remaining

    def _note_missed(self, request: "Message") -> None:
        for loan in self._loans:
            loan.missed.append(request)
        self._loans = [
            loan
            for loan in self._loans
            if len(loan.missed) <= LONGEST_LOAN and (loan.name == "_played" or "drop" in request)
        ]

    def _make_private(self, name: str, seal: "Seal") -> None:
        lists = self.__dict__
        if lists[name]._unchanged:
            lists[name] = lists[name].__dict__.pop("_unchanged")
            return
        spare = self._take_back(name)
        if spare is None:
            # A nested function that calls itself holds the list in a cycle that is only garbage.
            import gc

            gc.collect(1)
            if getrefcount(lists[name]) <= self._unshared:
                return
            spare = LongList(lists[name])
        self._loans.append(_Loan(name, lists[name], seal))
        lists[name] = spare

    def _take_back(self, name: str) -> "Optional[LongList]":
        for loan in self._loans:
            if loan.name == name and loan.is_back_intact(self._unshared):
                self._loans.remove(loan)
                for request in loan.missed:
                    _update(name, loan.items, request)
                return loan.items
        return None


def _drop(items: LongList, runs: "List[List[int]]") -> None:
    """Each deletion shifts the tail. Runs that lie close, for their tail, share one shift."""
    low, high = runs[0]
    between: List[slice] = []
    for start, stop in runs[1:]:
        if (low - stop) * SHIFTS_PER_COPY < len(items) - high:
            between.append(slice(stop, low))
        else:
            _keep_only(items, low, high, between)
            high, between = stop, []
        low = start
    _keep_only(items, low, high, between)


def _keep_only(items: LongList, low: int, high: int, parts: "List[slice]") -> None:
    kept: List[int] = []
    for part in reversed(parts):
        kept += items[part]
    _assign(items, slice(low, high), kept)


def _new_list(request: "Message") -> "Iterable[int]":
    if "remaining_bits" not in request:
        listed: List[int] = request.get("remaining", [])
        return listed
    from itertools import compress

    digits = format(int(request["remaining_bits"], 16), "b").encode()[::-1]
    flags = digits.translate(bytes.maketrans(b"01", b"\0\1"))
    return compress(range(len(flags)), flags)
