"""Its moves depend on its seed, its string hashing, and every call that it has had."""

import random

calls = []


def nextMove(played, remaining, time):
    calls.append(random.random())
    print("call", len(calls))
    return remaining[1 + (int(sum(calls) * 1000) + hash("salt")) % (len(remaining) - 1)]
