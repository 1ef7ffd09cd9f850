def nextMove(played, remaining, time):
    return remaining[-2]
