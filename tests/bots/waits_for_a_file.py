import os
import time


def nextMove(played, remaining, left):
    open("started", "w").close()
    for _ in range(6000):
        if os.path.exists("go"):
            break
        time.sleep(0.002)
    open("answered", "w").close()
    return 1
