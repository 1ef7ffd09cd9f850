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


class _NoEntryPoints:
    @staticmethod
    def resolve_name(*_: object, **__: object) -> object:
        return object


def _set_up_paths() -> None:
    """Does what Python does at start-up."""
    # Only to save time: should `site` run its hooks some other way, no harm is done.
    site.__dict__.update(exec=lambda *_: None, pkgutil=_NoEntryPoints)
    site.main()
    # -I leaves out `pip install --user`, which a venv hides too unless it shares the system's.
    user_packages = site.getusersitepackages()
    if sys.base_prefix in site.PREFIXES and os.path.isdir(user_packages):
        system_paths = sys.path[:]
        site.addsitedir(user_packages)
        # As in Python itself, they come after the standard library and before the system's.
        sys.path.sort(key=lambda path: "-packages" in path and path in system_paths)
        sys.path.sort(key=lambda path: "-packages" in path)


def _lines(path: str) -> "List[str]":
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return [line.strip() for line in file if line.strip() and line.strip()[0] != "#"]
    except OSError:
        return []


def _hooks(folder: str) -> "Iterator[str]":
    """The statements that this folder's .pth and .start files would have Python run."""
    names = sorted(name for name in os.listdir(folder) if not name.startswith("."))
    starts = [name for name in names if name.endswith(".start") and sys.version_info >= (3, 15)]
    for name in names:
        if name.endswith(".pth") and name[:-4] + ".start" not in starts:
            lines = _lines(os.path.join(folder, name))
            yield from (line for line in lines if line.startswith(("import ", "import\t")))
    for name in starts:
        for line in _lines(os.path.join(folder, name)):
            yield "import pkgutil; pkgutil.resolve_name(%r)()" % line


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
    _set_up_paths()
    paths = [p for p in sys.path if p in standard_library or _is_installed(p)]
    paths = [path for path in paths if os.path.exists(path)]
    yield "version", ".".join(map(str, sys.version_info[:3]))
    yield "executable", sys.executable
    yield "prefix", sys.prefix
    for path in paths:
        yield "path", path
    yield "cache_tag", sys.implementation.cache_tag or ""
    settings = os.path.join(sys.prefix, "pyvenv.cfg")
    time_zones = os.path.join(sys.base_prefix, "share/zoneinfo")
    for path in {*paths, *_library_folders(), *_loaded_libraries(), settings, time_zones}:
        yield "readable", path
    site_folders = {*site.getsitepackages(), site.getusersitepackages()}
    for folder in filter(site_folders.__contains__, paths):
        for line in _hooks(folder):
            yield "hook_folder", folder
            yield "hook", line


def _try_the_harness() -> "Iterator[Tuple[str, str]]":
    """Fails on an interpreter that cannot run it, and leaves its bytecode for every game."""
    sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))
    for name in ("numericalSemigroupLite", "sylver_rules", "sylver_harness.main"):
        __import__(name)
    from sylver_harness import lists, wire

    request = wire.json_scanner()('{"played":[2,5],"remaining_bits":"a"}', 0)[0]
    if lists.Lists().hand_over(request) != ([2, 5], [1, 3]):
        raise RuntimeError("the harness makes wrong lists")
    if not lists.CAN_LEND:
        yield "copies_lists", ""


if __name__ == "__main__":
    facts = [*_facts(), *_try_the_harness()]
    with open(sys.argv[1], "wb") as answer:
        answer.write(b"\0".join(os.fsencode(field) for fact in facts for field in fact))
