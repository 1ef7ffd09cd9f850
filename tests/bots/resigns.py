def nextMove(played, remaining, time):
    return 1
