import ctypes
import os
import sys

print('{"turn":0,"ready":true}')


def nextMove(played, remaining, time):
    print('{"turn":1,"move":1}', repr(sys.stdin.read()))
    os.write(1, b"\xff\xfe not UTF-8 \x1b[2J\n::error::from a bot\n")
    ctypes.CDLL(None).puts(b"from C")
    return remaining[-1]
