from numericalSemigroupLite import gcd_list


class Bot:
    def nextMove(self, played, remaining):
        if len(played) < 2:
            self.index = 5
        if remaining:
            return remaining[min(len(remaining) - 1, self.index)]
        factor = gcd_list(played)
        return next(n for n in range(5, 99) if factor == 0 or n % factor)
