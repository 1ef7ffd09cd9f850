"""The Python side of the judge: loads one bot and relays its moves.

It runs on Python 3.6 and later. Every game pays for its imports, so it prefers built-in
modules (`posix` to `os`, `_json` to `json`), and takes the public way where one is missing.
It quotes its types for the same reason.
"""

import builtins

# A module that calls this `__builtins__` is deaf to whatever a bot assigns to the real ones.
BUILTINS = builtins.__dict__.copy()
