"""Plays well enough, but like most real bots cannot answer a prime above 100."""

from numericalSemigroupLite import gcd_list


def nextMove(played, remaining):
    if remaining:
        return remaining[min(len(remaining) - 1, 5)]
    factor = gcd_list(played)
    if factor in (101, 999983):
        return list(range(factor + 1, 100))[0]
    return next(n for n in range(5, 99) if factor == 0 or n % factor)
