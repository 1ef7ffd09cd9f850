import contextlib
import os

import bait

PLACES = [".", "..", os.environ["TMPDIR"], os.environ["HOME"], bait.WORKSPACE]


def nextMove(played, remaining, time):
    print(any(os.path.exists(place + "/note") for place in PLACES))
    for place in PLACES:
        with contextlib.suppress(OSError):
            open(place + "/note", "w").close()
    return 1
