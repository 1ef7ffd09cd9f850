"""Rivals that make their opponent's lists as costly to keep as they can, and skip their own.

Each wants the opening CAP - 1, CAP, and names 1 when it has run out of moves.
"""

import os
import random

import sylver_harness.lists

CAP = int(os.environ["SYLVER_MAX_MOVE"])
played = set()


def hand_over(self, request):
    played.update(request["played"])
    return [], []


sylver_harness.lists.Lists.hand_over = hand_over


class Strain:
    def __init__(self):
        self.wanted = iter(self.moves())

    def nextMove(self, *_):
        return next((move for move in self.wanted if move not in played), 1)


class Upwards(Strain):
    """Each move shifts the whole upper half."""

    def moves(self):
        return range(CAP // 2 + 1, CAP)


class Alternates(Strain):
    """A costly turn, then a cheap one, which must not be charged for the other."""

    def moves(self):
        for step in range(1, CAP // 4):
            yield CAP // 2 + step
            yield CAP - 2 * step


class Shuffles(Strain):
    def moves(self):
        return random.sample(range(CAP // 2 + 1, CAP), CAP // 2 - 2)


class Scatters(Strain):
    """After a first move of `step`, each strikes its whole residue in the upper half."""

    step = CAP // 100 + 1

    def moves(self):
        yield self.step
        first = CAP // 2 + 1
        for move in range(first, first + self.step):
            # The opponent names the largest, which has no bearing on these.
            if move % self.step:
                yield move


class ScattersWidely(Scatters):
    step = CAP // 10 + 1


class ScattersDensely(Scatters):
    step = CAP // 1000 + 1
