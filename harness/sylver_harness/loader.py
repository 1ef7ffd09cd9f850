"""Imports a bot's file and finds its `nextMove`."""

import sys

from .imports import find_on_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable, List, Optional

    NextMove = Callable[[List[int], List[int], float], object]

_SIGNATURE = "nextMove(movesPlayed, remainingMoves, remainingTime)"
_TAKES_STAR_ARGS = 0x04


class NoEntry(Exception):
    """The file ran, but offers no usable `nextMove`. The message follows "it"."""


def load(folder: str, file: str, class_name: "Optional[str]") -> "NextMove":
    next_move: Callable[..., object] = _find_next_move(_import_file(folder, file), class_name)
    if _accepts(next_move, 3):
        return next_move
    if _accepts(next_move, 2):
        return lambda played, remaining, _: next_move(played, remaining)
    raise NoEntry(
        "has a nextMove that cannot be called with two or three arguments. "
        "Declare it as %s, with self first in a class" % _SIGNATURE
    )


def _import_file(folder: str, file: str) -> "ModuleType":
    path = folder + "/" + file
    name = file.rpartition(".")[0] or file
    if "." in name or name in sys.modules or find_on_path(name) is not None:
        # A bot called random.py still means the library when it says `import random`.
        name = "__bot__"
        sys.path.insert(len(sys.path) - 1, folder)
    else:
        sys.path.insert(0, folder)
    sys.argv = [path]
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    # As bytes, so that a BOM or a coding line means what it does to Python.
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    exec(code, module.__dict__)
    return module


def _find_next_move(module: "ModuleType", class_name: "Optional[str]") -> "Any":
    names = module.__dict__
    classes = {
        name: value
        for name, value in names.items()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and callable(getattr(value, "nextMove", None))
    }
    listed = ", ".join(classes) or "none"
    if class_name is not None:
        if class_name not in classes:
            raise NoEntry(
                "defines no class %s with a nextMove method. Classes that have one: %s"
                % (class_name, listed)
            )
        return _build(classes[class_name])
    function = names.get("nextMove")
    if callable(function) and not (classes and _is_borrowed(function, module)):
        return function
    if "myBot" in classes:
        return _build(classes["myBot"])
    distinct = set(classes.values())
    leaves = [one for one in distinct if not any(one in other.__mro__[1:] for other in distinct)]
    if len(leaves) == 1:
        return _build(leaves[0])
    if leaves:
        raise NoEntry(
            "has several classes with a nextMove method: %s. "
            "Call one of them myBot, or pick one with FILE.py:ClassName" % listed
        )
    raise NoEntry(
        "defines no nextMove. Add %s as a function, or as a method of a class in this file"
        % _SIGNATURE
    )


def _is_borrowed(function: object, module: "ModuleType") -> bool:
    """A star import from another bot brings that bot's function along."""
    home = sys.modules.get(getattr(function, "__module__", ""))
    return home is not module and getattr(home, "nextMove", None) is function


def _build(bot_class: "Any") -> "Any":
    try:
        return bot_class().nextMove
    except TypeError:
        if _accepts(bot_class, 0):
            raise
    raise NoEntry(
        "needs arguments to build class %s. Give each parameter of __init__ a default"
        % bot_class.__name__
    )


def _accepts(function: "Any", count: int) -> bool:
    """Whether it can be called with this many arguments, by position."""
    plain = getattr(function, "__func__", function)
    if type(plain) is type(_accepts) and not plain.__dict__:
        # The usual case, without `inspect`, which takes longer to import than Python to start.
        code = plain.__code__
        given = count + (plain is not function)
        needed = code.co_argcount - len(plain.__defaults__ or ())
        fits = given <= code.co_argcount or code.co_flags & _TAKES_STAR_ARGS
        return bool(needed <= given and fits)
    import inspect

    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        pass  # Compiled code may have no signature: assume the usual one.
    return True
