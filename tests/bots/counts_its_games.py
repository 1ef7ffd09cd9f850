class Counter:
    games = 0

    def nextMove(self, played, remaining):
        self.games += 1
        print(self.games, played, remaining)
        return 0 if self.games == 2 else 1
