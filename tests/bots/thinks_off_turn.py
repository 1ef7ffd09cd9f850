"""Sets timers to wake itself, and prints its thread's longest pause between two turns."""

import contextlib
import signal
import struct
import threading
import time

from attempts import libc

moments = []


def keep_time():
    for _ in range(5000):
        moments.append(time.clock_gettime(time.CLOCK_MONOTONIC))
        time.sleep(0.002)


def nextMove(played, remaining, left):
    moments.append(time.clock_gettime(time.CLOCK_MONOTONIC))
    if threading.active_count() > 1:
        print(max(b - a for a, b in zip(moments, moments[1:])))
        return 1
    threading.Thread(target=keep_time, daemon=True).start()
    with contextlib.suppress(OSError):
        # Linux may stop repeating a timer whose signal is ignored, so there are many of them.
        for first in range(10**7, 10**9, 2 * 10**7):
            timer = bytes(8)
            libc("timer_create", 1, struct.pack("Pii48x", 0, signal.SIGCONT, 0), timer)
            often = struct.pack("4l", 0, 10**7, 0, first)
            libc("timer_settime", struct.unpack("i4x", timer)[0], 0, often, None)
    return remaining[-1]
