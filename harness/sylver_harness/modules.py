"""Makes the module that a bot's code runs in."""

import sys

from .imports import find_on_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, List, Optional, Tuple

# The code and the module of the last file that was run.
_last_run: "List[Tuple[Any, ModuleType]]" = []


class Pinned:
    """Gives one name its module, whatever else is on the path."""

    def __init__(self, spec: "ModuleSpec") -> None:
        self._spec = spec

    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "Optional[ModuleSpec]":
        return self._spec if name == self._spec.name else None


def new_module(path: str, search_first: "List[str]", is_notebook: bool = False) -> "ModuleType":
    file = path.rpartition("/")[2]
    # In a notebook called bot.ipynb, `import bot` means bot.py.
    name = "__bot__" if is_notebook else file.rpartition(".")[0] or file
    library = None if "." in name or name in sys.modules else find_on_path(name)
    if library is not None:
        # A bot called random.py still means the library when it says `import random`.
        sys.meta_path.insert(1, Pinned(library))
    if library is not None or "." in name or name in sys.modules:
        name = "__bot__"
    sys.path[:0] = search_first
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    stand_in_for_main(name)
    return module


def stand_in_for_main(name: str) -> None:
    """What a bot pickled when it was run as a script names its classes `__main__.X`."""

    class Main(type(sys)):  # type: ignore[misc]
        def __getattr__(self, attribute: str) -> object:
            if attribute.startswith("__"):
                raise AttributeError(attribute)
            return getattr(sys.modules.get(name), attribute)

    sys.modules["__main__"] = Main("__main__")


def run(path: str, module: "ModuleType") -> None:
    # As bytes, so that a BOM or a coding line means what it does to Python.
    with open(path, "rb") as opened:
        source = opened.read()
    code = compile(source, path, "exec", dont_inherit=True)
    _last_run[:] = [(code, module)]
    exec(code, module.__dict__)


def run_again() -> "ModuleType":
    """Runs the last file again, in a new module of the same name."""
    code, earlier = _last_run[0]
    module = sys.modules[earlier.__name__] = type(sys)(earlier.__name__)
    module.__file__ = code.co_filename
    _last_run[:] = [(code, module)]
    exec(code, module.__dict__)
    return module
