def divide(n):
    return n // 0


def nextMove(played, remaining, time):
    print("about to divide")
    return divide(5)
