"""`python -m sylver_judge`, for when the command is not on the path."""

import os
import sys

from ._binary import find

if __name__ == "__main__":
    binary = find()
    os.execv(binary, [binary, *sys.argv[1:]])
