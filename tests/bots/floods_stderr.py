import sys


def nextMove(played, remaining, time):
    print("first words")
    for _ in range(2000):
        sys.stderr.write("x" * 100000)
    print("last words")
    return 1
