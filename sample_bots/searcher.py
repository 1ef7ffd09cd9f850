"""Opens by theory, then searches the endgame exactly, within a budget of states.

A budget of states, unlike one of seconds, lets a seed repeat the game on any machine.
A position is an int here, with bit n set while n is legal.
"""

import os
import random

from numericalSemigroupLite import PrimeFactorization, gcd_list

CAP = int(os.environ.get("SYLVER_MAX_MOVE", "1000000"))
LONGEST_SEARCHED = 80
STATES_A_MOVE = 4000
FIRST_REPLIES = {2: 3, 3: 2, 4: 6, 6: 4, 8: 12, 9: 6, 12: 8}


class OverBudget(Exception):
    pass


def after(position: int, move: int) -> int:
    while move < position.bit_length():
        position &= position << move | (1 << move) - 1
        move *= 2
    return position


class Searcher:
    def __init__(self) -> None:
        # The winning move of each position solved so far, or 0 where there is none.
        self.solved: dict[int, int] = {}
        self.states_left = 0

    def nextMove(
        self, movesPlayed: "list[int]", remainingMoves: "list[int]", remainingTime: float
    ) -> int:
        if not remainingMoves:
            return self.open_game(movesPlayed)
        if remainingMoves[1:3] != [2, 3] or len(remainingMoves) == 3:
            return remainingMoves[1]
        if len(remainingMoves) > LONGEST_SEARCHED:
            return remainingMoves[random.randrange(6, 20)]
        self.states_left = STATES_A_MOVE
        try:
            move = self.winning_move(sum(1 << n for n in remainingMoves))
        except OverBudget:
            move = 0
        # With no win in sight, take as little as possible and let the rival go wrong.
        return move or remainingMoves[-1]

    def winning_move(self, position: int) -> int:
        if position not in self.solved:
            self.states_left -= 1
            if self.states_left < 0:
                raise OverBudget
            moves = (n for n in range(2, position.bit_length()) if position >> n & 1)
            wins = (n for n in moves if not self.winning_move(after(position, n)))
            self.solved[position] = next(wins, 0)
        return self.solved[position]

    def open_game(self, played: "list[int]") -> int:
        factor = gcd_list(played)
        known = FIRST_REPLIES.get(factor, 0) if len(played) == 1 else 0
        prime = max(PrimeFactorization(factor), default=0)
        if prime >= 5 and prime not in played:
            known = prime
        legal = [n for n in range(2, min(CAP, 30) + 1) if factor == 0 or n % factor]
        primes = [n for n in legal if n in (5, 7, 11, 13)]
        return known if 0 < known <= CAP else random.choice(primes or legal)
