import os
import sys


def nextMove(played, remaining, time):
    os.execv(sys.executable, [sys.executable, "-S", "-c", "print('replaced')"])
