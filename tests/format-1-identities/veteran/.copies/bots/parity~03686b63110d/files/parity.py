"""Leaves its rival an even number of moves besides 1, and hopes they go two at a time."""

import os
import random

from numericalSemigroupLite import gcd_list

CAP = int(os.environ.get("SYLVER_MAX_MOVE", "1000000"))
LONGEST_COUNTED = 200


def count_after(legal: "list[int]", move: int) -> int:
    """How many numbers stay legal: those whose distance to the move is not a sum, old or new."""
    left: set[int] = set()
    for n in legal:
        if n < move or n - move in left:
            left.add(n)
    return len(left)


def nextMove(movesPlayed: "list[int]", remainingMoves: "list[int]", remainingTime: float) -> int:
    if not remainingMoves:
        factor = gcd_list(movesPlayed)
        if factor in (2, 3) and factor in movesPlayed:
            return 5 - factor
        legal = [n for n in range(2, min(CAP, 30) + 1) if factor == 0 or n % factor]
        return random.choice([n for n in legal if n > 3] or legal)
    # 2 and 3 answer each other, so whoever names the first of them loses.
    if len(remainingMoves) < 4 or remainingMoves[2] != 3:
        return remainingMoves[1]
    if len(remainingMoves) > LONGEST_COUNTED:
        # Too many to count. A small move cuts the list down.
        return remainingMoves[random.randrange(3, 20)]
    safe = remainingMoves[3:]
    return random.choice([m for m in safe if count_after(remainingMoves, m) % 2] or safe)
