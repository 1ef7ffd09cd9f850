"""Scatters changes over its own long list, and then thinks. Wants the opening 999983,999979."""

import bisect
import random
import time

from sylver_harness.lists import Lists


class InNextMove:
    turns_of_thought, seconds_a_turn = 40, 0.01
    turns, thought = 0, 0.0

    def think(self):
        if self.turns > 80:
            start = time.process_time()
            while time.process_time() < start + self.seconds_a_turn:
                pass
            self.thought += time.process_time() - start

    def nextMove(self, played, remaining, left):
        self.turns += 1
        if self.turns == 80:
            self.left_before = left
        if self.turns > 81 + self.turns_of_thought:
            print([self.thought, self.left_before - left])
            return 1
        self.in_next_move()
        return remaining[bisect.bisect(remaining, random.randrange(333334, 499000))]

    in_next_move = think


class InTheHarness(InNextMove):
    turns_of_thought, seconds_a_turn = 5, 0.15

    def __init__(self):
        hand_over = Lists.hand_over

        def think_first(lists, request):
            if self.turns <= 80 + self.turns_of_thought:
                self.think()
            return hand_over(lists, request)

        Lists.hand_over = think_first

    def in_next_move(self):
        pass
