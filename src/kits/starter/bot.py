"""A Sylver Coinage bot. Check it with `sylver-judge check .`."""

import os
import random

from numericalSemigroupLite import gcd_list

CAP = int(os.environ.get("SYLVER_MAX_MOVE", "1000000"))


class myBot:
    def nextMove(
        self, movesPlayed: "list[int]", remainingMoves: "list[int]", remainingTime: float
    ) -> int:
        """Returns a number that is not a sum of the moves played. Naming 1 loses."""
        if not remainingMoves:
            # The moves share a factor, so there is no list. Whatever lacks the factor is legal.
            factor = gcd_list(movesPlayed)
            legal = [n for n in range(2, min(CAP, 20) + 1) if factor == 0 or n % factor]
        else:
            # The list can hold a million numbers, so do not go through it on every turn.
            legal = remainingMoves[1:20]
        # Your ideas go here. Whoever names 2 or 3 first loses to the other, so avoid them.
        return random.choice([n for n in legal if n > 3] or legal)
