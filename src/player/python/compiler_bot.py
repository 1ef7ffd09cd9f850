"""Imports libraries as a bot would, and writes down the bytecode that Python compiles for them.

It runs in the sandbox, with nothing of any real bot but the names that it imports.
"""

import contextlib
import importlib
import sys
import types
from typing import List

from sylver_harness.bytecode import LOADER, cached_name


def touch(dotted_name: str) -> None:
    """Follows the name for as long as it leads to modules, which a package may load on demand."""
    name, *rest = dotted_name.split(".")
    module = importlib.import_module(name)
    for part in rest:
        if part.startswith("__") or not isinstance(module, types.ModuleType):
            return
        if hasattr(module, part):
            module = getattr(module, part)
        else:
            module = importlib.import_module(module.__name__ + "." + part)


def compile_libraries(names: List[str]) -> None:
    """The judge appends a call to this function."""
    with open("bytecode", "wb", buffering=0) as archive:

        def set_data(loader: object, path: str, data: bytes, **_: object) -> None:
            archive.write(b"%d %s\n%s" % (len(data), cached_name(path).encode(), data))

        LOADER.set_data = set_data
        sys.dont_write_bytecode = False
        for name in names:
            with contextlib.suppress(BaseException):
                touch(name)


def nextMove(movesPlayed: List[int], remainingMoves: List[int]) -> int:
    return 1
