"""Names any legal number but 1. The simplest bot that never forfeits."""

import os
import random

from numericalSemigroupLite import gcd_list

CAP = int(os.environ.get("SYLVER_MAX_MOVE", "1000000"))


def nextMove(movesPlayed: "list[int]", remainingMoves: "list[int]", remainingTime: float) -> int:
    if remainingMoves:
        # The list is ascending, so 1 comes first. A slice would copy up to a million entries.
        return remainingMoves[random.randrange(1, len(remainingMoves))]
    # There is no list while the moves share a factor, but whatever lacks the factor is legal.
    factor = gcd_list(movesPlayed)
    return random.choice([n for n in range(2, min(CAP, 30) + 1) if factor == 0 or n % factor])
