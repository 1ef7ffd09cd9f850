import time


def nextMove(played, remaining, left):
    time.sleep(0.3)
    return remaining[-1]
