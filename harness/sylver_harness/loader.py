"""Imports a bot's file and finds its `nextMove`."""

import sys

from .modules import new_module, run, run_again

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable, Dict, List, Optional

    from .failed_cells import FailedCell
    from .wire import Message

    NextMove = Callable[[List[int], List[int], float], object]

_TAKES_STAR_ARGS = 0x04


class NoEntry(Exception):
    """The file ran, but offers no usable `nextMove`. The judge words the problem."""

    def __init__(self, problem: str, names: str = "") -> None:
        super().__init__(problem, names)
        self.problem, self.names = problem, names


def load(request: "Message", failed_cells: "List[FailedCell]") -> "NextMove":
    path = request["folder"] + "/" + request["file"]
    sys.argv = [path]
    if "layout" in request or "/" in request["file"]:
        from .project import import_entry

        module = import_entry(request, failed_cells)
    else:
        module = new_module(path, [request["folder"]])
        run(path, module)
    return adapted(_find_next_move(module, request["class"]))


def reload(request: "Message") -> "NextMove":
    """Runs a bot that is one plain file again, so that it keeps nothing from its last game."""
    return adapted(_find_next_move(run_again(), request["class"]))


def adapted(next_move: "Callable[..., object]") -> "NextMove":
    """Gives a function of three arguments, whether `next_move` takes three or two."""
    _refuse_misplaced_self(next_move)
    if _accepts(next_move, 3):
        return next_move
    if _accepts(next_move, 2):
        return lambda played, remaining, _: next_move(played, remaining)
    raise NoEntry("wrong_arguments")


def _refuse_misplaced_self(next_move: "Any") -> None:
    """Either slip would shift every argument by one, and fail far from its cause."""
    code = getattr(next_move, "__code__", None)
    first = code.co_varnames[0] if code is not None and code.co_argcount else ""
    if hasattr(next_move, "__func__"):
        if first.lower().startswith(("moves", "played")):
            raise NoEntry("missing_self", first)
    elif first == "self":
        raise NoEntry("stray_self")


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
        if class_name in classes:
            return build(classes[class_name])
        # The name is right, and the fault is the bot's, if its only slip is the method's name.
        if isinstance(names.get(class_name), type) and not classes:
            raise NoEntry("no_next_move", ", ".join(_possible_slips(names)))
        raise NoEntry("no_such_class", listed)
    function = names.get("nextMove")
    if callable(function) and not (classes and _is_borrowed(function, module)):
        return function
    if "myBot" in classes:
        return build(classes["myBot"])
    distinct = set(classes.values())
    if len(distinct) > 1:
        distinct = {one for one in distinct if _is_buildable(one)} or distinct
    leaves = [one for one in distinct if not any(one in other.__mro__[1:] for other in distinct)]
    if len(leaves) == 1:
        return build(leaves[0])
    if leaves:
        raise NoEntry("several_classes", listed)
    raise NoEntry("no_next_move", ", ".join(_possible_slips(names)))


def _possible_slips(names: "Dict[str, Any]") -> "List[str]":
    """The functions and methods whose names the judge may take for a misspelt nextMove."""
    scopes = [names] + [vars(value) for value in names.values() if isinstance(value, type)]
    defined = {name for scope in scopes for name, value in scope.items() if callable(value)}
    stems = ("next", "move")
    slips = (name for name in defined if any(stem in str(name).lower() for stem in stems))
    return sorted(map(str, slips))


def _is_borrowed(function: object, module: "ModuleType") -> bool:
    """A star import from another bot brings that bot's function along."""
    home = sys.modules.get(getattr(function, "__module__", ""))
    return home is not module and getattr(home, "nextMove", None) is function


def _is_buildable(bot_class: "Any") -> bool:
    return bot_class.__init__ is object.__init__ or _accepts(bot_class.__init__, 1)


def build(bot_class: "Any") -> "Any":
    try:
        return bot_class().nextMove
    except TypeError:
        if _is_buildable(bot_class):
            raise
    raise NoEntry("class_needs_arguments", bot_class.__name__)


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

    # A decorator's own parameters count, unless it only passes *args on.
    for follow_wrapped in (False, True):
        try:
            signature = inspect.signature(function, follow_wrapped=follow_wrapped)
            signature.bind(*range(count))
        except TypeError:
            return False
        except ValueError:
            continue  # Compiled code may have no signature.
        if all(p.kind != p.VAR_POSITIONAL for p in signature.parameters.values()):
            break
    return True
