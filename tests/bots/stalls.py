"""Makes its folder costly to measure, then keeps the judge busy for far longer than its clock."""

import os
import time

deep = "/".join(["d" * 100] * 30)
os.makedirs(deep)
os.chdir(deep)
for number in range(1900):
    os.mkdir(str(number))


class Stall:
    def nextMove(self, played, remaining, left):
        for _ in range(500):
            self.bother()
            time.sleep(0.04)
        return 1


class Drips(Stall):
    def bother(self):
        os.write(1, b".")


class Floods(Stall):
    def bother(self):
        os.write(1, b"." * 200000)


class Churns(Stall):
    def bother(self):
        os.rename("0", "moved")
        os.rename("moved", "0")
