"""Imports a bot that lies in a subfolder, in a package or in a notebook."""

import posix
import sys

from . import modules
from .imports import find_on_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import List

    from .failed_cells import FailedCell
    from .wire import Message


def import_entry(request: "Message", failed_cells: "List[FailedCell]") -> "ModuleType":
    home, file, layout = request["folder"], request["file"], request.get("layout", {})
    path, parts = home + "/" + file, file.split("/")
    own, *above = ["/".join([home, *parts[:count]]) for count in reversed(range(len(parts)))]
    posix.chdir(home + "/" + layout.get("work", ""))
    package = layout.get("package") or {"names": [], "relative": False}
    names = [name for name in package["names"] if not _is_taken(name, own)]
    if layout.get("notebook"):
        # This comes before the bot's folder is on the path, where a file could hide a library.
        from .notebook import Notebook
    if names or package["relative"]:
        top = (home + "/" + package["folder"]).rstrip("/")
        name = names[0] if names else "__project__"
        _pin_package(name, top)
        inside = path[len(top) + 1 :].rpartition(".")[0]
        if not layout["notebook"] and "." not in inside and file.endswith(".py"):
            # A package's own random.py or types.py hides no library.
            sys.path += [own, *above]
            return _import_member(".".join([name, *inside.split("/")]))
    # The judge makes a notebook a folder of cells.
    is_notebook = posix.access(path + "/", posix.F_OK)
    module = modules.new_module(path, [own], is_notebook)
    if package["relative"]:
        module.__package__ = ".".join([name, *inside.split("/")[:-1]])
    sys.path += above
    if layout.get("notebook"):
        Notebook(module, request, failed_cells).run(path)
    else:
        modules.run(path, module)
    return module


def _is_taken(name: str, folder: str) -> bool:
    """Whether a library or a shared file already has this name."""
    is_shared = any(posix.access(folder + "/" + name + end, posix.F_OK) for end in ("", ".py"))
    return is_shared or find_on_path(name) is not None


def _pin_package(name: str, folder: str) -> None:
    from importlib.machinery import ModuleSpec, SourceFileLoader

    first = folder + "/__init__.py"
    spec = ModuleSpec(name, None, is_package=True)
    if posix.access(first, posix.R_OK):
        spec = ModuleSpec(name, SourceFileLoader(name, first), origin=first, is_package=True)
        spec.has_location = True
    spec.submodule_search_locations = [folder]
    sys.meta_path.insert(1, modules.Pinned(spec))


def _import_member(name: str) -> "ModuleType":
    if name.endswith(".__init__"):
        name = name.rpartition(".")[0]
    modules.stand_in_for_main(name)
    __import__(name)
    return sys.modules[name]
