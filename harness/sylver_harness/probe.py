"""Run once by the judge, outside the sandbox: writes down where this interpreter keeps things.

The answer is a list of NUL-separated fields: a key, its value, the next key, and so on.
"""

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterator, List, Tuple

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
# What every game imports; the rest is compiled when it is needed.
_PRECOMPILED = ("__init__", "imports", "lists", "loader", "main", "wire")


def _set_up_paths() -> "List[Tuple[str, str]]":
    """Does what Python does at start-up, but returns the .pth hooks instead of running them."""
    hooks = []

    def note_hook(line: str, *_: object) -> None:
        hooks.append((sys._getframe(1).f_locals.get("sitedir", ""), line))

    site.__dict__["exec"] = note_hook
    site.main()
    # -I leaves out `pip install --user`, which a venv hides too unless it shares the system's.
    user_packages = site.getusersitepackages()
    if sys.base_prefix in site.PREFIXES and os.path.isdir(user_packages):
        system_paths = sys.path[:]
        site.addsitedir(user_packages)
        # As in Python itself, they come after the standard library and before the system's.
        sys.path.sort(key=lambda path: "-packages" in path and path in system_paths)
        sys.path.sort(key=lambda path: "-packages" in path)
    return hooks


def _library_folders() -> "List[str]":
    prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
    return [os.path.join(p, lib) for p in sorted(prefixes) for lib in ("lib", "lib64")]


def _is_installed(path: str) -> bool:
    """False for an editable install, which may be a folder of submissions or results."""
    return any(part in _PACKAGE_FOLDERS for part in path.split("/")) or any(
        path.startswith(folder + "/") for folder in _library_folders()
    )


def _loaded_libraries() -> "Iterator[str]":
    if os.path.exists("/proc/self/maps"):
        with open("/proc/self/maps", "rb") as maps:
            for line in maps:
                path = os.fsdecode(line.split(None, 5)[-1].rstrip(b"\n"))
                if path.startswith("/") and ".so" in path:
                    yield path


def _facts() -> "Iterator[Tuple[str, str]]":
    standard_library = sys.path[:]
    hooks = _set_up_paths()
    paths = [p for p in sys.path if p in standard_library or _is_installed(p)]
    paths = [path for path in paths if os.path.exists(path)]
    yield "version", ".".join(map(str, sys.version_info[:3]))
    yield "executable", sys.executable
    yield "prefix", sys.prefix
    for path in paths:
        yield "path", path
    settings = os.path.join(sys.prefix, "pyvenv.cfg")
    for path in {*paths, *_library_folders(), *_loaded_libraries(), settings}:
        yield "readable", path
    for folder, line in dict.fromkeys(hooks):
        yield "hook", folder + "\n" + line


def _precompile() -> None:
    here = os.path.dirname(__file__)
    # This script's own loader class caches bytecode, and costs no import.
    loader_class = type(globals()["__loader__"])
    for name in (*_PRECOMPILED, "../numericalSemigroupLite"):
        loader_class(name, os.path.join(here, name + ".py")).get_code(name)


if __name__ == "__main__":
    with open(sys.argv[1], "wb") as answer:
        answer.write(b"\0".join(os.fsencode(f) for fact in _facts() for f in fact))
    _precompile()
