"""The rules of Sylver Coinage for a bot, and the observation that `sylver_judge.env` gives.

Every bot can import this, wherever it is judged. It needs nothing else, and has no solver.

>>> after([1, 2, 3, 6, 7, 11], 6)
[1, 2, 3, 7]
>>> legal_moves([4, 5], 20)
[1, 2, 3, 6, 7, 11]
>>> observation([4, 5], 7)
[0, 1, 1, 1, 0, 0, 1, 1]
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterable, List

__all__ = ["after", "legal_moves", "observation"]

_DIGITS_AS_BYTES = bytes.maketrans(b"01", b"\0\1")


def observation(moves: "Iterable[int]", max_move: int) -> "List[int]":
    """A 1 for each legal number from 0 to `max_move`, and a 0 for each of the others."""
    return list(_as_flags(_legal_bits(moves, max_move), max_move))


def legal_moves(moves: "Iterable[int]", max_move: int) -> "List[int]":
    """The legal moves up to `max_move`, ascending, 1 included. The gcd need not be 1."""
    return _as_numbers(_legal_bits(moves, max_move))


def after(remaining: "Iterable[int]", move: int) -> "List[int]":
    """A new list of the moves that are still legal after `move`. `remaining` must hold them all."""
    numbers = sorted(remaining)
    if move not in numbers:
        advice = "" if numbers else ". Until the gcd is 1, get the list from legal_moves()"
        raise ValueError("%r is not among the remaining moves%s" % (move, advice))
    # A number becomes a sum exactly if what is left of it after one `move` is a sum.
    kept = set()
    for number in numbers:
        if number < move or number - move in kept:
            kept.add(number)
    return [number for number in numbers if number in kept]


def _legal_bits(moves: "Iterable[int]", max_move: int) -> int:
    """Bit n is set while n is legal."""
    legal = (2 << int(max_move)) - 2
    for move in moves:
        legal = _without(legal, int(move))
    return legal


def _without(legal: int, move: int) -> int:
    if move < 1:
        raise ValueError("a move must be a positive number, not %r" % move)
    while move < legal.bit_length():
        legal &= legal << move | (1 << move) - 1
        move *= 2
    return legal


def _as_flags(legal: int, max_move: int) -> bytes:
    return format(legal, "0%db" % (max_move + 1)).encode()[::-1].translate(_DIGITS_AS_BYTES)


def _as_numbers(legal: int) -> "List[int]":
    return [number for number, flag in enumerate(_as_flags(legal, 0)) if flag]
