"""Bytecode that the judge keeps for libraries that were installed without any."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# SourceFileLoader, without the cost of importing importlib.
LOADER: "Any" = type(sys.modules[__name__].__loader__)


def cached_name(path: str) -> str:
    """Short enough for a file's name. Python still checks the bytecode against its source."""
    return path.encode("ascii", "backslashreplace").decode().replace("/", "%")[-200:]


def read_from(cache: str) -> None:
    read = LOADER.get_data

    def get_data(loader: object, path: str) -> "Any":
        if isinstance(path, str) and path.endswith(".pyc"):
            try:
                return read(loader, cache + "/" + cached_name(path))
            except OSError:
                pass
        return read(loader, path)

    LOADER.get_data = get_data
