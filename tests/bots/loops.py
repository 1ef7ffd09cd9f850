import time


def nextMove(played, remaining, left):
    print("thinking")
    end = time.monotonic() + 120
    while time.monotonic() < end:
        pass
