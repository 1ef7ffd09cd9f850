"""Compares both lists with its own reckoning on every turn, then mistreats them."""

import collections
import copy
import heapq
import os
import pickle
import random

CAP = int(os.environ["SYLVER_MAX_MOVE"])
kept = []
stored = collections.deque(maxlen=4)


def legal_moves(played):
    sums = 1
    for move in played:
        while move <= CAP:
            sums |= sums << move & (2 << CAP) - 1
            move *= 2
    return [n for n, bit in enumerate(bin(sums)[:1:-1].ljust(CAP + 1, "0")) if bit == "0"]


ABUSES = [
    lambda items: None,
    lambda items: kept.append((items, list(items))),
    *[lambda items: stored.append((items, list(items)))] * 7,
    lambda items: items.pop(),
    lambda items: items.clear(),
    lambda items: items.__setitem__(len(items) // 3, -7),
    lambda items: items.sort(reverse=True),
    lambda items: heapq.heappop(items),
    lambda items: list.reverse(items),
    lambda items: (items.append(0), kept.append((items, list(items)))),
    lambda items: copy.copy(items).clear(),
    lambda items: pickle.loads(pickle.dumps(items)).clear(),
]


class Checker:
    history = ()

    def nextMove(self, played, remaining, time):
        assert isinstance(time, float)
        assert played[: len(self.history)] == list(self.history)
        assert not self.history or len(played) == len(self.history) + 1
        assert remaining == legal_moves(played)
        for items in (played, remaining):
            assert type(items) is list or (len(items) > 10000 and isinstance(items, list))
        assert all(items == as_it_was for items, as_it_was in [*kept, *stored])
        turn = len(played) // 2
        low = CAP // 3 if turn % 4 else CAP // 200
        move = random.choice([n for n in remaining if n > low] or remaining[-1:])
        self.history = (*played, move)
        for items in (played, remaining):
            ABUSES[turn % len(ABUSES)](items)
        return move if turn < 38 else 1
