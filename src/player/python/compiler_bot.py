"""Imports libraries as a bot would, and writes down the bytecode that Python compiles for them.

It runs in the sandbox, with nothing of any real bot but the names that it imports.
"""

import contextlib
import importlib
import sys
import types
from typing import Iterator, List

from sylver_harness.bytecode import LOADER, cached_name


def touch(dotted_name: str) -> Iterator[str]:
    """Follows the name for as long as it leads to modules, which a package may load on demand.

    Yields those that took an import of their own.
    """
    name, *rest = dotted_name.split(".")
    module = importlib.import_module(name)
    yield name
    for part in rest:
        if part.startswith("__") or not isinstance(module, types.ModuleType):
            return
        name += "." + part
        is_new = name not in sys.modules
        if hasattr(module, part):
            module = getattr(module, part)
        else:
            module = importlib.import_module(module.__name__ + "." + part)
        if is_new and name in sys.modules:
            yield name


def import_all(names: List[str]) -> List[str]:
    found: List[str] = []
    for name in names:
        with contextlib.suppress(BaseException):
            found.extend(touch(name))
    return found


def list_modules(names: List[str]) -> None:
    """The judge appends a call to this function, or to the next one."""
    modules = sorted(set(import_all(names)).difference(sys.builtin_module_names))
    with open("/proc/self/status", "rb") as status:
        # Otherwise --preload would refuse them.
        if b"Threads:\t1\n" in status:
            with open("modules", "w") as file:
                file.writelines(module + "\n" for module in modules)


def compile_libraries(names: List[str]) -> None:
    with open("bytecode", "wb", buffering=0) as archive:

        def set_data(loader: object, path: str, data: bytes, **_: object) -> None:
            archive.write(b"%d %s\n%s" % (len(data), cached_name(path).encode(), data))

        LOADER.set_data = set_data
        sys.dont_write_bytecode = False
        import_all(names)


def nextMove(movesPlayed: List[int], remainingMoves: List[int]) -> int:
    return 1
