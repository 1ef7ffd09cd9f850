"""The two lists that a bot is handed, kept current at the cost of what changed.

Copying a million entries takes 5 ms, so a rival could run an honest bot out of time by
playing a long game. A long list is therefore lent, and copied only if the bot changes
or keeps it.
"""

from sys import getrefcount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterable, List, Optional, Tuple

    _IntList = List[int]
else:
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


def _sample(items: LongList) -> "List[int]":
    """Enough to notice C code, such as heapq, that changes a list without its methods."""
    return [len(items), *items[:: len(items) // 8 + 1], *items[-1:]]


class Ledger:
    """The true contents of one list."""

    def __init__(self) -> None:
        self._items = LongList()
        self._references_when_unshared = getrefcount(self._items)
        self._sample_when_lent: Optional[List[int]] = None

    def lend(self) -> "List[int]":
        items = self._items
        if len(items) <= LONGEST_COPIED:
            return items[:]
        self._sample_when_lent = _sample(items)
        return items

    def reclaim(self) -> bool:
        """Makes the list private again. False if its true contents are lost."""
        expected = self._sample_when_lent
        if expected is None:
            return True
        self._sample_when_lent = None
        if self._items._unchanged is not None:
            self._items = self._items.__dict__.pop("_unchanged")
        elif getrefcount(self._items) > self._references_when_unshared:
            self._items = LongList(self._items)
        return _sample(self._items) == expected

    def replace(self, numbers: "Iterable[int]") -> None:
        self._sample_when_lent = None
        # Freed first, so that the new numbers reuse the memory of the old.
        self._items = LongList()
        _extend(self._items, numbers)

    def extend(self, numbers: "List[int]") -> None:
        _extend(self._items, numbers)

    def drop(self, runs: "List[List[int]]") -> None:
        """Deletes runs of indices, each [start, stop), given from last to first."""
        items = self._items
        if len(runs) <= MOST_RUNS_DELETED_IN_PLACE:
            for start, stop in runs:
                _delete(items, slice(start, stop))
            return
        self._items = kept = LongList()
        resume = 0
        for start, stop in reversed(runs):
            _extend(kept, items[resume:start])
            resume = stop
        _extend(kept, items[resume:])


def numbers_in(hexadecimal: str) -> "Iterable[int]":
    """The positions of the set bits, ascending."""
    from itertools import compress

    digits = format(int(hexadecimal, 16), "b").encode()[::-1]
    flags = digits.translate(bytes.maketrans(b"01", b"\0\1"))
    return compress(range(len(flags)), flags)
