"""The two lists that a bot is handed, kept current at the cost of what changed.

Copying a million entries takes 5 ms, so a rival could run an honest bot out of time by
playing a long game. A long list is therefore lent, and copied only if the bot changes
or keeps it.
"""

from sys import getrefcount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from operator import itemgetter
    from typing import Any, Callable, Iterable, List, Optional, Tuple

    from .wire import Message

    Seal = Tuple[int, object]
    _IntList = List[int]
else:
    from _operator import itemgetter

    _IntList = list

LONGEST_COPIED = 10000
# Deleting a run moves the list's tail; past this many runs one rebuild is cheaper.
MOST_RUNS_DELETED_IN_PLACE = 32

_delete = list.__delitem__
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


class Lists:
    """The true contents of both. `hand_over` runs on the bot's clock every turn, so it is flat."""

    def __init__(self) -> None:
        self._played = LongList()
        self._remaining = LongList()
        self._unshared = getrefcount(self._played)
        # The length and sample of a list that was lent, or None.
        self._played_seal: Optional[Seal] = None
        self._remaining_seal: Optional[Seal] = None

    def hand_over(self, request: "Message") -> "Optional[Tuple[List[int], List[int]]]":
        """Both lists, brought up to date; or None if the true contents of one are lost."""
        seal = self._played_seal
        if seal:
            if getrefcount(self._played) > self._unshared or self._played._unchanged:
                self._make_private("_played")
            if len(self._played) != seal[0] or _sample(self._played) != seal[1]:
                return None
        seal = self._remaining_seal
        if seal and "drop" in request:
            if getrefcount(self._remaining) > self._unshared or self._remaining._unchanged:
                self._make_private("_remaining")
            if len(self._remaining) != seal[0] or _sample(self._remaining) != seal[1]:
                return None

        _extend(self._played, request["played"])
        runs = request.get("drop")
        if runs is None:
            # Freed first, so that the new numbers reuse the memory of the old.
            self._remaining = LongList()
            _extend(self._remaining, _new_list(request))
        elif len(runs) <= MOST_RUNS_DELETED_IN_PLACE:
            for start, stop in runs:
                _delete(self._remaining, slice(start, stop))
        else:
            self._remaining = _without(self._remaining, runs)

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

    def _make_private(self, name: str) -> None:
        lists = self.__dict__
        if lists[name]._unchanged:
            lists[name] = lists[name].__dict__.pop("_unchanged")
            return
        # A nested function that calls itself holds the list in a cycle that is only garbage.
        import gc

        gc.collect(1)
        if getrefcount(lists[name]) > self._unshared:
            lists[name] = LongList(lists[name])


def _without(items: LongList, runs: "List[List[int]]") -> LongList:
    kept = LongList()
    resume = 0
    for start, stop in reversed(runs):
        _extend(kept, items[resume:start])
        resume = stop
    _extend(kept, items[resume:])
    return kept


def _new_list(request: "Message") -> "Iterable[int]":
    if "remaining_bits" not in request:
        listed: List[int] = request.get("remaining", [])
        return listed
    from itertools import compress

    digits = format(int(request["remaining_bits"], 16), "b").encode()[::-1]
    flags = digits.translate(bytes.maketrans(b"01", b"\0\1"))
    return compress(range(len(flags)), flags)
