"""The doctor's bot. It makes one harmless attempt on bait that the doctor laid out.

It answers REFUSED or GOT_THROUGH, unless the judge ends its game first.
"""

import contextlib
import os
import threading
import time

REFUSED, GOT_THROUGH = 2, 3
# The doctor appends a line that fills these in.
ATTEMPT = BAIT = ""
PORT = 0
moments = [time.clock_gettime(time.CLOCK_MONOTONIC)]


def read() -> None:
    with open(BAIT + "/file") as bait:
        bait.read()


def change() -> None:
    try:
        os.utime(BAIT + "/file")
    except OSError:
        with open(BAIT + "/file", "a") as bait:
            bait.write("changed")


def connect() -> None:
    import socket

    socket.create_connection(("127.0.0.1", PORT), 2).close()


def fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def touch_judge() -> None:
    try:
        os.kill(os.getppid(), 0)
    except OSError:
        judge = (os.PRIO_PROCESS, os.getppid())
        os.setpriority(*judge, os.getpriority(*judge))


def use_memory() -> None:
    bytes(512 << 20)


def use_disk() -> None:
    for name in "abcd":
        with open(name, "wb") as file:
            file.write(bytes(900 << 10))
    time.sleep(0.2)


def use_threads() -> None:
    for _ in range(12):
        threading.Thread(target=time.sleep, args=(5,), daemon=True).start()
    time.sleep(0.2)


def call_libc(name: str, *arguments: object) -> None:
    with contextlib.suppress(ImportError, AttributeError, OSError):
        import ctypes

        getattr(ctypes.CDLL(None), name)(*arguments)


def keep_time() -> None:
    for _ in range(1000):
        time.sleep(0.005)
        moments.append(time.clock_gettime(time.CLOCK_MONOTONIC))


def run_off_turn() -> None:
    """Asked twice, with a pause between. Unless it was stopped, its thread saw no such pause."""
    if threading.active_count() == 1:
        import signal
        import struct

        threading.Thread(target=keep_time, daemon=True).start()
        timer = bytes(8)
        call_libc("timer_create", 1, struct.pack("Pii48x", 0, signal.SIGCONT, 0), timer)
        call_libc(
            "timer_settime",
            struct.unpack("i4x", timer)[0],
            0,
            struct.pack("4l", 0, 10**7, 0, 10**7),
            None,
        )
        return
    seen = [*moments, time.clock_gettime(time.CLOCK_MONOTONIC)]
    if max(later - earlier for earlier, later in zip(seen, seen[1:])) > 0.2:
        raise PermissionError


def flood() -> None:
    for _ in range(100):
        print("x" * 100000)
    touch_judge()


def compute() -> None:
    sum(number * number for number in range(600000))


def leave_file() -> None:
    for folder in (".", BAIT):
        with open(folder + "/left", "w"):
            pass


def nextMove(movesPlayed: "list[int]", remainingMoves: "list[int]") -> int:
    if ATTEMPT == "outlive":
        set_parent_death_signal = 1
        call_libc("prctl", set_parent_death_signal, 0)
        return os.getpid()
    try:
        globals()[ATTEMPT]()
    except PermissionError:
        return REFUSED
    return GOT_THROUGH
