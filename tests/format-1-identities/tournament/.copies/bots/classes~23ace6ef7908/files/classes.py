class A:
    def nextMove(self, played, remaining, time):
        return remaining[len(remaining) // 2]


class B(A):
    pass
