def nextMove(played, remaining, time):
    return remaining[-1] if remaining else 4 if 5 in played else 5
