import time


def nextMove(played, remaining, left):
    time.sleep(120)
