import contextlib
import signal
import time

from attempts import libc


def nextMove(played, remaining, left):
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    with contextlib.suppress(OSError):
        libc("prctl", 1, 0)  # PR_SET_PDEATHSIG
    open("started", "w").close()
    time.sleep(60)
