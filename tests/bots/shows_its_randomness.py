import random


def nextMove(played, remaining, time):
    print(random.random(), hash("text"))
    return 1
