"""A rival for @champion: search.c, and a book of the positions that some proofs show to be lost.

PRIME is its first move, and REPLY its answer to a prime. A move gets 1/PARTS of the time left.
GUESS is what it names when it finds no win: the `largest` number, the `next` one that it has not
refuted, or a `random` large one. With ENDERS it passes over what the ender theorem settles.
"""

import ctypes
import os
import random
import time
from array import array
from functools import reduce
from math import gcd

from sylver_rules import legal_moves

LOST, UNKNOWN, WIDEST, LARGEST = 0, -1, 32, 30_000
setting = os.environ.get
search = ctypes.CDLL("./search.so")
with open("book.bin", "rb") as file:
    book = file.read()
search.learn(book, ctypes.c_long(len(book) // 2))


def solve(moves, seconds):
    numbers = sorted(move for move in moves if move <= LARGEST)
    if numbers[0] > WIDEST or reduce(gcd, numbers) > 1:
        return UNKNOWN
    return search.solve(array("H", numbers).tobytes(), len(numbers), ctypes.c_double(seconds))


def is_ender(moves):
    legal = legal_moves(moves, LARGEST)
    return len(legal) == legal[-1] // 2 + 1


def nextMove(played, remaining, seconds):
    if not played:
        return int(setting("PRIME", 5))
    if not remaining:
        reply = int(setting("REPLY", 614))
        return reply + (reply % reduce(gcd, played) == 0)
    if remaining[1:3] != [2, 3] or len(remaining) == 3:
        return remaining[1]
    deadline = time.process_time() + (seconds - 3) / float(setting("PARTS", 3))
    moves = remaining[3:2000]
    guess = random.choice(moves[len(moves) * 3 // 4 :]) if setting("GUESS") == "random" else 0
    is_early, smallest = len(played) < 20, min(played)
    # Only the least move of each residue matters.
    played = list({move % smallest: move for move in sorted(played, reverse=True)}.values())
    for move in moves if is_early else []:
        if solve([*played, move], 0) == LOST:
            return move
    for move in moves:
        if setting("ENDERS") and is_early and is_ender([*played, move]):
            continue
        reply = solve([*played, move], deadline - time.process_time())
        if reply == LOST:
            return move
        if reply == UNKNOWN:
            guess = move if setting("GUESS") == "next" else guess
            break
    return guess or remaining[-1]
