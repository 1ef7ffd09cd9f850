import os
import sys


def nextMove(played, remaining, time):
    # The new program stays alive, because an exit would look like a crash.
    os.execv(sys.executable, [sys.executable, "-S", "-c", "import time; time.sleep(60)"])
