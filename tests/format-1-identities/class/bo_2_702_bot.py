calls = []


def nextMove(played, remaining, time):
    calls.append(played)
    assert len(calls) < 2
    return remaining[-1] if remaining else 7 if 5 in played else 5 if not played else 2
