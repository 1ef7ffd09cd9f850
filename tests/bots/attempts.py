"""Makes a bot of some attempts. It prints one line for each: done, or the exception's name."""

import ctypes
import os


def libc(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def bot(**attempts):
    def nextMove(played, remaining, time):
        for name, attempt in attempts.items():
            try:
                attempt()
                print(name, "done")
            except Exception as error:
                print(name, type(error).__name__)
        return 1

    return nextMove
