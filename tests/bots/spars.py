"""Searchers without a book, which differ in their opening, their guess and how far they see."""

import random
import sys
from functools import reduce
from math import gcd
from time import process_time

sys.setrecursionlimit(10_000)


class TooDeep(Exception):
    pass


def after(legal, move):
    while move < legal.bit_length():
        legal &= legal << move | (1 << move) - 1
        move *= 2
    return legal


class Plain:
    prime, reply, longest_searched = 5, 100_003, 400
    states_a_move, states_a_game = 60_000, 400_000

    def __init__(self):
        self.wins = {}
        self.spent = self.limit = self.deadline = 0

    def search(self, legal):
        if legal not in self.wins:
            self.spent += 1
            if self.spent > self.limit or process_time() > self.deadline:
                raise TooDeep
            untried, win = legal & ~15, 0
            while untried and not win:
                move = (untried & -untried).bit_length() - 1
                reply = self.search(after(legal, move))
                win = 0 if reply else move
                untried &= ~(1 << move | 1 << reply)
            self.wins[legal] = win
        return self.wins[legal]

    def guess(self, remaining):
        return remaining[-1]

    def nextMove(self, played, remaining, seconds):
        if not played:
            return self.prime
        if not remaining:
            return self.reply + (self.reply % reduce(gcd, played) == 0)
        if remaining[1:3] != [2, 3] or len(remaining) == 3:
            return remaining[1]
        if len(remaining) > self.longest_searched:
            return self.guess(remaining)
        is_fresh = self.spent < self.states_a_game
        self.limit = self.spent + self.states_a_move // (1 if is_fresh else 20)
        # So that it loses on the board, if it must.
        self.deadline = process_time() + (seconds - 2) / 8
        try:
            return self.search(sum(1 << n for n in remaining)) or self.guess(remaining)
        except TooDeep:
            return self.guess(remaining)


class Deep(Plain):
    prime, reply, longest_searched = 7, 1009, 700
    states_a_move, states_a_game = 600_000, 4_000_000


class Wide(Plain):
    prime, reply = 13, 53

    def guess(self, remaining):
        return random.choice(remaining[max(3, len(remaining) * 3 // 4) :])


class Blunt(Plain):
    prime, reply = 101, 211

    def guess(self, remaining):
        return random.choice(remaining[3:60])


class Depth1(Plain):
    states_a_move, states_a_game = 30, 10**9

    def __init__(self):
        super().__init__()
        self.prime, self.reply = random.choice([5, 7]), random.randrange(8, 30)


class Depth2(Depth1):
    states_a_move = 150


class Depth3(Depth1):
    states_a_move = 750


class Depth4(Depth1):
    states_a_move = 3750


class Depth5(Depth1):
    states_a_move = 18_750
