"""Searches until a deadline in four ways, and prints what share of each budget it computed for."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime


def search(now, seconds):
    deadline = now() + seconds
    while now() < deadline:
        sum(range(500))


def in_short_steps(seconds):
    for _ in range(10):
        search(time.perf_counter, seconds / 10)


def in_threads(seconds):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(search, [time.monotonic] * 2, [seconds] * 2))


def share_of(seconds, think):
    start = time.process_time()
    think(seconds)
    return (time.process_time() - start) / seconds


def nextMove(played, remaining):
    ways = [
        (0.1, lambda seconds: search(time.time, seconds)),
        (0.1, lambda seconds: search(lambda: datetime.now().timestamp(), seconds)),
        (0.1, in_short_steps),
        (0.4, in_threads),
    ]
    print([share_of(*way) for way in ways])
    return 1
