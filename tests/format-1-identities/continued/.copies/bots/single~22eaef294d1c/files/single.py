def nextMove(played, remaining, time):
    return remaining[-1] if remaining else 7 if played == [5] else 5 if not played else 1
