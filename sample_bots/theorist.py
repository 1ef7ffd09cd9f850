"""Plays what is proved: primes, and the pairings of {4, 6}, {8, 12} and {6, 9}.

A position is an int here, with bit n set while n is legal.
"""

import os
import random

from numericalSemigroupLite import NumericalSemigroup, PrimeFactorization, gcd_list

CAP = int(os.environ.get("SYLVER_MAX_MOVE", "1000000"))
LONGEST_STUDIED = 80
FIRST_REPLIES = {2: 3, 3: 2, 4: 6, 6: 4, 8: 12, 9: 6, 12: 8}


def mate_by_fours(n: int) -> int:
    """(2, 3), (4, 6), (4j+1, 4j+3) and (8j+2, 8j+6)."""
    return {2: 3, 3: 2, 4: 6, 6: 4}.get(n, n ^ 2 if n % 2 else n ^ 4 if n % 4 else 0)


def mate_by_threes(n: int) -> int:
    """(2, 3), (4, 11), (5, 8), (7, 10), then (3k+1, 3k+2)."""
    small = {2: 3, 3: 2, 4: 11, 11: 4, 5: 8, 8: 5, 7: 10, 10: 7}
    return small.get(n, (0, n + 1, n - 1)[n % 3])


# Whoever must break a pair loses, since the rival answers with its mate.
PAIRINGS = {(4, 6): mate_by_fours, (8, 12): mate_by_fours, (6, 9): mate_by_threes}


def numbers(position: int) -> "list[int]":
    return [n for n in range(2, position.bit_length()) if position >> n & 1]


def after(position: int, move: int) -> int:
    """A number stays legal only if it is still legal with any multiple of the move taken off."""
    while move < position.bit_length():
        position &= position << move | (1 << move) - 1
        move *= 2
    return position


def is_paired(position: int) -> bool:
    legal = numbers(position)
    mates = (mate_by_fours, mate_by_threes)
    return any(all(position >> mate(n) & 1 for n in legal) for mate in mates)


def merit(position: int) -> int:
    """How good it is to hand this position to the rival."""
    if is_paired(position):
        return 3
    if any(is_paired(after(position, reply)) for reply in numbers(position)):
        return 0
    return 1 if len(numbers(position)) % 2 else 2


def open_game(played: "list[int]") -> int:
    """A move while the moves share a factor."""
    factor = gcd_list(played)
    if len(played) == 1 and FIRST_REPLIES.get(factor, CAP + 1) <= CAP:
        return FIRST_REPLIES[factor]
    # Hutchings: a lone prime from 5 up wins, and naming a common factor leaves just that.
    prime = max(PrimeFactorization(factor), default=0)
    if prime >= 5 and prime not in played:
        return prime
    legal = [n for n in range(2, min(CAP, 30) + 1) if factor == 0 or n % factor]
    return random.choice([n for n in legal if n in (5, 7, 11, 13)] or legal)


def nextMove(movesPlayed: "list[int]", remainingMoves: "list[int]", remainingTime: float) -> int:
    if 2 < len(movesPlayed) < 200:
        mate = PAIRINGS.get((min(movesPlayed[:2]), max(movesPlayed[:2])))
        reply = mate(movesPlayed[-1]) if mate else 0
        if 1 < reply <= CAP and reply not in NumericalSemigroup(movesPlayed):
            return reply
    if not remainingMoves:
        return open_game(movesPlayed)
    if len(remainingMoves) > LONGEST_STUDIED:
        # A small move cuts the list down, so that no rival can drag the game out.
        two_and_three_left = remainingMoves[2] == 3
        return remainingMoves[random.randrange(6, 20) if two_and_three_left else 1]
    position = sum(1 << n for n in remainingMoves)
    return max(numbers(position), key=lambda m: (merit(after(position, m)), random.random()))
